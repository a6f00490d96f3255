"""What a value is computed from. Answers are kept until an op that they passed through is edited."""

from __future__ import annotations

from rewrite_engine.ir.journal import Erased, Moved, holder_of
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.rewriter import Rewriter


def inputs_of(op: Op) -> list[Value]:
    """An op's operands, and the values from outside that its regions use."""
    if not op.regions:
        return op.operands
    ops = op.nested()
    inside = set(ops)
    return [value for inner in ops for value in inner.operands if holder_of(value) not in inside]


class Dependence:
    """Rules mostly ask about many values and one source, or about one value and many sources. Both take one walk."""

    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        # For each source, whether each op that has been passed depends on it.
        self._verdicts: dict[Value, dict[Op, bool]] = {}
        # The op last asked about and, once it is asked about again, all that it is computed from.
        self._subject: Op | None = None
        self._ancestors: set[Value] | None = None
        self._passed: set[Op] = set()
        self._heard = self._rollbacks = 0

    def depends_on(self, value: Value, source: Value) -> bool:
        op = value.producer
        if op is None or _is_from(value, source):
            return _is_from(value, source)
        self._catch_up()
        if op is not self._subject:
            self._subject, self._ancestors = op, None
        elif source not in self._verdicts and not self._is_near(op, source):
            if self._ancestors is None:
                self._ancestors = self._ancestors_of(op)
            return source in self._ancestors
        return self._search(op, source)

    def _is_near(self, op: Op, source: Value) -> bool:
        """Whether a search is sure to be short, since the source is among the few ops in front of this one."""
        for _ in range(64 if op.live and op.parent is not None else 0):
            op = op.prev
            if op is source.producer:
                return True
        return False

    def _search(self, start: Op, source: Value) -> bool:
        verdicts, stack = self._verdicts.setdefault(source, {}), [(start, False)]
        while stack:
            op, leaving = stack.pop()
            if leaving:
                found = [_is_from(v, source) or verdicts.get(v.producer or op, False) for v in inputs_of(op)]
                verdicts[op] = any(found)
            elif op not in verdicts:
                verdicts[op] = False
                self._passed.add(op)
                if not self._precedes(op, source):
                    stack.append((op, True))
                    stack.extend([(inner, False) for v in inputs_of(op) if (inner := v.producer) is not None])
        return verdicts[start]

    def _precedes(self, op: Op, source: Value) -> bool:
        origin = source.producer
        if origin is None or not origin.live or not op.live or (parent := op.parent) is None:
            return False
        definition = self.rewriter.registry.get(parent.name)
        ordered = definition is not None and not definition.open and not definition.graph
        return ordered and self.rewriter.order.reaches(op, origin)

    def _ancestors_of(self, start: Op) -> set[Value]:
        found: set[Value] = set()
        stack = [start]
        while stack:
            self._passed.add(stack[-1])
            for value in inputs_of(stack.pop()):
                op = value.producer
                if op is not None and op not in found:
                    found.add(op)
                    stack.append(op)
                found.add(value)
        return found

    def _catch_up(self) -> None:
        rewriter = self.rewriter
        stale = self._rollbacks != rewriter.rollbacks
        for entry in rewriter.entries[self._heard :] if self._passed else []:
            # The users of an erased op have entries of their own.
            op = entry.op.parent if isinstance(entry, Erased) else entry.op
            stale = stale or isinstance(entry, Moved)
            while op is not None and not stale:
                stale, op = op in self._passed, op.parent
        if stale:
            self._verdicts, self._ancestors, self._passed = {}, None, set()
        self._heard, self._rollbacks = len(rewriter.entries), rewriter.rollbacks


def _is_from(value: Value, source: Value) -> bool:
    return value is source or value.producer is source
