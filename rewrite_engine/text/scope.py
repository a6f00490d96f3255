"""The values that names refer to while text is read."""

from __future__ import annotations

from rewrite_engine.diagnostics import Source, Span, VerifyError, note
from rewrite_engine.ir.labels import Labels, number_of
from rewrite_engine.ir.ops import Op, Region, Value
from rewrite_engine.ir.types import Type
from rewrite_engine.ir.verifier import brief
from rewrite_engine.text.names import Names
from rewrite_engine.text.state import Use


def group_labels(groups: list[tuple[str, int]]) -> list[str]:
    """The label of each result, for names such as `%a, %b:2`."""
    return [name if size == 1 else f"{name}#{index}" for name, size in groups for index in range(size)]


class Scope:
    """The names of one isolated region, and of the regions open inside it.

    A name used before its definition gets a stand-in, which is replaced when the defining region ends.
    """

    def __init__(self, source: Source, labels: Labels, outer: Scope | None = None) -> None:
        self.values = Names()
        # How many regions are open inside, and the names that they have defined.
        self._depth = 0
        self._inner: list[str] = []
        # Whether dominance needs more than the order of the text.
        self.irregular = False
        # The body of the outermost function around it, which must not take any of these names for a fresh one.
        self.function: Region | None = None
        self._labels = labels
        self._source = source
        self._outer = outer
        self.forward: dict[str, tuple[Value, int]] = {}

    def _error(self, message: str, pos: int, value: Value | None = None) -> VerifyError:
        producer = value.producer if value else None
        notes = [note(f"'{value!r}' is defined here", Span(self._source, producer.pos))] if producer else []
        return VerifyError(message, Span(self._source, pos), notes)

    def _find(self, label: str) -> Value | None:
        """`%a` and `%a#0` are the same value."""
        value = self.values.get(label)
        return self.values.get(label.removesuffix("#0")) if value is None else value

    def _check_type(self, value: Value, type: Type, use: Use) -> None:
        if value.type is not type:
            message = f"'{use.label}' has type {brief(value.type)}, but is used here as {brief(type)}"
            raise self._error(message, use.pos, value)

    def resolve(self, use: Use, type: Type | None) -> Value:
        value = self._find(use.label)
        if value is None:
            if type is None:
                raise self._undefined(use)
            self.irregular = True
            value = self.forward.setdefault(use.label, (Value(type, use.label), use.pos))[0]
        if type is not None:
            self._check_type(value, type, use)
        return value

    def define(self, name: str, value: Value, pos: int) -> None:
        known = self.values.add(name, value)
        if known is not value:
            raise self._error(f"redefinition of '{name}'", pos, known)
        if ord(name[1]) == ord("r") and (number := number_of(name)) >= 0:
            self._labels.reserve(self.function, number + 1)
        if self._depth:
            self._inner.append(name)

    def define_results(self, op: Op) -> None:
        if op.outputs is None:
            self.define(op.label, op, op.pos)
            return
        for result in op.outputs:
            if result.label.endswith("#0"):
                self.define(result.label[:-2], result, op.pos)
            self.define(result.label, result, op.pos)

    def _settle(self, label: str, value: Value) -> None:
        stand_in, pos = self.forward.pop(label)
        self._check_type(value, stand_in.type, Use(label, pos))
        for user in stand_in.users():
            for index, operand in enumerate(user.operands):
                if operand is stand_in:
                    user.operands[index] = value
                    value.add_use(user)

    def mark(self) -> int:
        """Open a region inside. Give the result to `forget`."""
        self._depth += 1
        return len(self._inner)

    def forget(self, mark: int) -> None:
        """End a region: drop the names defined since the mark."""
        self._depth -= 1
        while len(self._inner) > mark:
            name = self._inner.pop()
            value = self.values.pop(name)
            if self.forward:
                for label in (name, f"{name}#0"):
                    if label in self.forward:
                        self._settle(label, value)

    def close(self) -> None:
        for label, (_, pos) in list(self.forward.items()):
            value = self._find(label)
            if value is None:
                raise self._undefined(Use(label, pos))
            self._settle(label, value)

    def _undefined(self, use: Use) -> VerifyError:
        outer = self._outer
        while outer and not outer._find(use.label):
            outer = outer._outer
        if outer:
            return self._error(f"'{use.label}' is defined outside this region, which is isolated from above", use.pos)
        return self._error(f"undefined value '{use.label}'", use.pos)
