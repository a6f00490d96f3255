"""Lowers patterns and clauses to straight lists of steps, which print as statements or as one generator expression.

Choices (the order of commutative operands, `|`) are tried depth first, left to right. The first few in a source
pattern are written out as separate variants, so that the decision tree can share their tests; the rest become loops.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import prod
from typing import Literal, NamedTuple

from rewrite_engine.rules.compiler import model
from rewrite_engine.rules.compiler.context import Context

MAX_VARIANTS = 16
# A call, or a test of order, which a complex number declines.
_MAY_DECLINE = re.compile(r"\b(?!float\()\w+\(|[<>]")


class Step(NamedTuple):
    """`case` tests that `target` is the op name `code`. A step with a `path` depends only on the ops above it."""

    kind: Literal["let", "if", "for", "case"]
    target: str
    code: str
    path: str = ""

    @property
    def condition(self) -> str:
        return f"{self.target} is {self.code}" if self.kind == "case" else self.code


def comprehension(item: str, steps: Sequence[Step], separator: str = " ") -> str:
    """A generator expression, without its brackets."""
    parts = [item] if steps and steps[0].kind in ("let", "for") else [item, "for _ in [0]"]
    for step in steps:
        if step.kind in ("let", "for"):
            parts.append(f"for {step.target} in {step.code if step.kind == 'for' else f'[{step.code}]'}")
        else:
            parts.append(f"if {step.condition}")
    return separator.join(parts)


def tuple_of(items: Sequence[str]) -> str:
    return f"({', '.join(items)}{',' if len(items) == 1 else ''})"


class Lowering:
    """Collects the steps of one variant.

    `aliases` says where each variable's value is, and `matched` lists the ops below the root. In a rule's `source`, a
    guard that cannot be evaluated merely fails. Elsewhere the worklist cannot know what is read, so each op is watched.
    """

    def __init__(self, context: Context, source: bool = False, choices: Sequence[int] | None = None) -> None:
        self.context = context
        self.source = source
        self.watching = not source
        self.steps: list[Step] = []
        self.aliases: dict[str, str] = {}
        self.matched: list[str] = []
        # The choices to take, and how many options each choice met had. None once they become loops.
        self.choices = None if choices is None else list(choices)
        self.taken: list[tuple[int, int]] = []
        self._values = {"op"} if source else set[str]()
        self._hoistable = {"op"} if source else set[str]()

    def _choose(self, options: int) -> int | None:
        if self.choices is None or (self.taken and prod(count for _, count in self.taken) * options > MAX_VARIANTS):
            self.choices = None
            return None
        choice = self.choices[len(self.taken)] if len(self.taken) < len(self.choices) else 0
        self.taken.append((choice, options))
        return choice

    def _let(self, target: str, code: str) -> str:
        self.steps.append(Step("let", target, code))
        return target

    def _test(self, code: str, path: str = "") -> None:
        self.steps.append(Step("if", "", code, path))

    def _loop(self, target: str, code: str) -> None:
        self.choices = None
        self._hoistable.clear()
        self.steps.append(Step("for", target, code))

    def use(self, text: str) -> str:
        """Give the variables in some Python their values, and return it."""
        for name in model.variables_in(text):
            if self.aliases.get(name, name) != name:
                self.aliases[name] = self._let(name, self.aliases[name])
        return text

    def clauses(self, clauses: Sequence[model.Clause]) -> None:
        for clause in clauses:
            code = self.use(clause.value.text)
            if clause.pattern is None:
                self._test(f"holds(lambda: {code})" if self.source else code)
                continue
            plain = isinstance(clause.pattern, model.Capture) and isinstance(clause.pattern.inner, model.Anything)
            subject = clause.pattern.variable if plain else self.context.unique("it")  # type: ignore[union-attr]
            if clause.each or self.source:
                self._loop(subject, f"spread({code})" if clause.each else f"attempt(lambda: {code})")
            else:
                self._let(subject, code)
            outer = self.watching, self.matched
            self.watching, self.matched = True, []
            self.pattern(clause.pattern, subject)
            self.watching, self.matched = outer

    def pattern(self, pattern: model.Pattern, subject: str) -> None:
        match pattern:
            case model.Capture():
                self.aliases[pattern.variable] = subject
                self.pattern(pattern.inner, subject)
            case model.Same():
                other = self.aliases.get(pattern.variable, pattern.variable)
                self._test(f"{subject} {'is' if subject in self._values else '=='} {other}")
            case model.Equal():
                test = f"{subject} == {self.use(pattern.value.text)}"
                self._test(f"holds(lambda: {test})" if self.source and _MAY_DECLINE.search(test) else test)
            case model.Typed():
                self.pattern(pattern.inner, subject)
                value = self._as_value(subject)
                if isinstance(pattern.type, model.Items):
                    self.pattern(pattern.type, self._let(f"{value}_types", f"types_of({value})"))
                else:
                    self._test(f"{value}.type is not None")
                    self.pattern(pattern.type, self._let(f"{value}_type", f"{value}.type"))
            case model.Constant():
                value = self._inspect(self._as_value(subject))
                self._test(f"{self._let(f'{value}_const', f'run.constant({value})')} is not None")
                self.pattern(pattern.value, f"{value}_const")
            case model.Items():
                self._test(f"isinstance({subject}, tuple)")
                self._items(pattern, subject, subject)
            case model.Fields():
                self._test(f"isinstance({subject}, dict)")
                for field in pattern.fields:
                    self._field(field, subject, f"{subject}.get({field.name!r})")
            case model.Operation():
                self._operation(pattern, subject)
            case model.Body():
                self._body(pattern, subject)
            case model.Either():
                self._either(pattern, subject)
            case model.Where():
                self.pattern(pattern.inner, subject)
                self.clauses(pattern.clauses)

    def _as_value(self, subject: str) -> str:
        if subject not in self._values:
            self._test(f"isinstance({subject}, Value)")
            self._values.add(subject)
        return subject

    def _inspect(self, op: str) -> str:
        if self.watching:
            self._test(f"run.watch({op})")
        elif op != "op":
            self.matched.append(op)
        return op

    def _field(self, field: model.Field, owner: str, code: str) -> None:
        subject = self._let(f"{owner}_{self.context.constant(f'at_{field.name}', repr(field.name)).lower()}", code)
        if not field.optional:
            self._test(f"{subject} is not None")
        self.pattern(field.value, subject)

    def _operation(self, pattern: model.Operation, subject: str) -> None:
        op, definition = self._as_value(subject), pattern.definition
        if pattern.result is not None:
            op = self._let(f"{subject}_of{pattern.result}", f"producer_of({subject}, {pattern.result})")
            self._as_value(op)
        self._inspect(op)
        path = op if op in self._hoistable and not self.watching else ""
        if definition:
            self.steps.append(Step("case", f"{op}.name", self.context.op_name(definition.name), path))
        else:
            self._test(f"{op}.name", path)
            self.pattern(pattern.name, self._let(f"{op}_name", f"{op}.name"))
        if pattern.grouped:
            self._items(pattern.operands, self._let(f"{op}_groups", f"run.operand_groups({op})"), f"{op}_group")
        else:
            self._operands(pattern, op, path)
        for field in pattern.attributes:
            self._field(field, op, f"run.attribute({op}, {field.name!r})")
        if pattern.other_attributes:
            named = tuple(field.name for field in pattern.attributes)
            self.pattern(pattern.other_attributes, self._let(f"{op}_others", f"other_attributes({op}, {named!r})"))
        if pattern.regions:
            self._items(pattern.regions, f"{op}.regions", f"{op}_region")
        if not (self.source and op == "op") and not (definition and definition.effect == "pure"):
            self._test(f"run.unobstructed({op})")

    def _operands(self, pattern: model.Operation, op: str, path: str) -> None:
        items, definition = pattern.operands, pattern.definition
        exact = not items.rest and not items.optional
        fixed = definition and not definition.open and all(slot.arity == "one" for slot in definition.operands)
        if not (exact and fixed):
            self._length(items, f"{op}.operands", path)
        names = [f"{op}_{index}" for index in range(len(items.first))]
        if names:
            operands = f"{op}.operands" if exact else f"{op}.operands[:{len(names)}]"
            self.steps.append(Step("let", tuple_of(names)[1:-1], operands, path))
        if path:
            self._hoistable.update(names)
        if pattern.commutes:
            choice = self._choose(2)
            if choice is None:
                self._loop(f"{op}_a, {op}_b", f"(({op}_0, {op}_1), ({op}_1, {op}_0))")
            names[:2] = (f"{op}_a", f"{op}_b") if choice is None else (names[choice], names[1 - choice])
        self._values.update(names)
        for item, name in zip(items.first, names, strict=True):
            self.pattern(item, name)
        self._tail(items, f"{op}.operands", op)

    def _length(self, items: model.Items, code: str, path: str = "") -> None:
        least = len(items.first) + len(items.last)
        if items.optional:
            self._test(f"{least} <= len({code}) <= {least + len(items.optional)}", path)
        elif least or not items.rest:
            self._test(f"len({code}) {'>=' if items.rest else '=='} {least}", path)

    def _items(self, items: model.Items, code: str, stem: str) -> None:
        self._length(items, code)
        for index, item in enumerate(items.first):
            self.pattern(item, self._let(f"{stem}_item{index}", f"{code}[{index}]"))
        self._tail(items, code, stem)

    def _tail(self, items: model.Items, code: str, stem: str) -> None:
        for index, item in enumerate(items.optional, len(items.first)):
            value = f"({code}[{index}] if len({code}) > {index} else None)"
            self.pattern(item, self._let(f"{stem}_maybe{index}", value))
        if items.rest and not isinstance(items.rest, model.Anything):
            rest = f"tuple({code}[{len(items.first)}:{-len(items.last) or ''}])"
            self.pattern(items.rest, self._let(f"{stem}_rest", rest))
        for index, item in enumerate(items.last, -len(items.last)):
            self.pattern(item, self._let(f"{stem}_last{-index}", f"{code}[{index}]"))

    def _body(self, pattern: model.Body, subject: str) -> None:
        block = self._let(f"{subject}_block", f"run.only_block({subject})")
        self._test(f"{block} is not None")
        outer, self.watching = self.watching, True
        self._items(pattern.arguments, f"{block}.arguments", block)
        self.pattern(pattern.terminator, self._let(f"{block}_end", f"{block}.last"))
        self.watching = outer

    def _either(self, pattern: model.Either, subject: str) -> None:
        choice = self._choose(len(pattern.options))
        if choice is not None:
            self.aliases |= dict.fromkeys(pattern.variables, "None")
            self.pattern(pattern.options[choice], subject)
            return
        generators = []
        for option in pattern.options:
            inner = Lowering(self.context, self.source)
            inner.watching, inner._values = self.watching, set(self._values)
            inner._hoistable.clear()
            inner.aliases = self.aliases | dict.fromkeys(pattern.variables, "None")
            inner.pattern(option, subject)
            found = [tuple_of(inner.matched), *(inner.aliases[name] for name in pattern.variables)]
            generators.append(f"({comprehension(tuple_of(found), inner.steps)})")
        ops = self.context.unique("ops")
        self._loop(tuple_of([ops, *pattern.variables]), f"chain({', '.join(generators)})")
        self.aliases |= {name: name for name in pattern.variables}
        self.matched.append(f"*{ops}")


def variants(context: Context, source: model.Pattern) -> Iterator[Lowering]:
    """Each way to match a source pattern, in the order to try them, with the tests of op names first."""
    choices: list[int] = []
    while True:
        lowering = Lowering(context, source=True, choices=choices)
        lowering.pattern(source, "op")
        lowering.steps.sort(key=lambda step: (not step.path, step.path))
        yield lowering
        taken = lowering.taken
        while taken and taken[-1][0] + 1 == taken[-1][1]:
            taken.pop()
        if not taken:
            return
        choices = [*(choice for choice, _ in taken[:-1]), taken[-1][0] + 1]
