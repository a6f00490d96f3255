"""Checked rules: named patterns are inlined, `for` is expanded, and each expression is Python text.

Variables go by their Python names, which end in an underscore and are unique within a rule.
"""

from __future__ import annotations

import re
from typing import NamedTuple, TypeAlias

from rewrite_engine.diagnostics import Span
from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.lang import tree


class Build(NamedTuple):
    """An op that is given only its operands. `name` and `key` are the Python for its name and its form's key."""

    definition: OpDef
    name: str
    key: str


class Code(NamedTuple):
    """An expression. `operands` are the sides of a comparison or the arguments of a call, for explanations."""

    span: Span
    text: str
    operands: tuple[Code, ...] = ()
    # Known to give one SSA value.
    single: bool = False
    build: Build | None = None


class Anything(NamedTuple):
    span: Span


class Capture(NamedTuple):
    span: Span
    variable: str
    inner: Pattern


class Same(NamedTuple):
    """A repeated variable."""

    span: Span
    variable: str


class Equal(NamedTuple):
    span: Span
    value: Code


class Constant(NamedTuple):
    span: Span
    value: Pattern


class Typed(NamedTuple):
    """`type` matches the list of result types when it is a `Items` pattern, and the one type otherwise."""

    span: Span
    inner: Pattern
    type: Pattern


class Items(NamedTuple):
    """A list: `first`, then `optional` ones that are none when absent, or else any `rest` and then `last`."""

    span: Span
    first: tuple[Pattern, ...]
    optional: tuple[Pattern, ...] = ()
    rest: Pattern | None = None
    last: tuple[Pattern, ...] = ()


class Field(NamedTuple):
    span: Span
    name: str
    value: Pattern
    optional: bool


class Fields(NamedTuple):
    span: Span
    fields: tuple[Field, ...]


class Operation(NamedTuple):
    """An op. With no `definition` it is any op, and `name` matches its name.

    `operands` matches the declared groups when `grouped`. `result` is the index after `#`.
    """

    span: Span
    definition: OpDef | None
    name: Pattern
    operands: Items
    grouped: bool
    attributes: tuple[Field, ...]
    other_attributes: Pattern | None
    regions: Items | None
    result: int | None

    @property
    def commutes(self) -> bool:
        return bool(self.definition and self.definition.commutative and len(self.operands.first) > 1)


class Body(NamedTuple):
    """A region of one block."""

    span: Span
    arguments: Items
    terminator: Pattern


class Either(NamedTuple):
    """`variables` are those that any option binds. The ones that the chosen option does not bind are none."""

    span: Span
    options: tuple[Pattern, ...]
    variables: tuple[str, ...]


class Where(NamedTuple):
    span: Span
    inner: Pattern
    clauses: tuple[Clause, ...]


Pattern: TypeAlias = (
    "Anything | Capture | Same | Equal | Constant | Typed | Items | Fields | Operation | Body | Either | Where"
)


class Clause(NamedTuple):
    """A condition; or, with a `pattern`, a value that must match it; or, with `each`, a list to loop over."""

    span: Span
    value: Code
    pattern: Pattern | None = None
    each: bool = False


class Rule(NamedTuple):
    """One rule, or one instance of a rule with `for`. `fire` names the generated function that ends in its result."""

    name: str
    syntax: tree.Rule
    benefit: int
    source: Pattern
    clauses: tuple[Clause, ...]
    result: Code
    # The user's name for each variable, by Python name: those of the source, and those of the clauses as well.
    parameters: dict[str, str]
    variables: dict[str, str]
    # Needs no context beyond its match: it has no clauses and computes nothing.
    simple: bool
    fire: str
    info: str


class Legality(NamedTuple):
    """`target` is an op, a dialect, or empty for any op. `test` is a condition on `op`, if any."""

    span: Span
    legal: bool
    target: str
    test: Code | None


class Stage(NamedTuple):
    """`rules` and `casts` are in the order in which they are tried. Each of `types` converts `type`, or gives None."""

    name: str
    mode: str
    rules: tuple[Rule, ...]
    legality: tuple[Legality, ...] = ()
    types: tuple[Code, ...] = ()
    casts: tuple[Rule, ...] = ()


def variables_in(python: str) -> list[str]:
    """The words in generated Python that are spelled as variables are, in order and each once."""
    return list(dict.fromkeys(re.findall(r"\w+_\b", python)))


def parts(pattern: Pattern) -> tuple[Pattern, ...]:
    """The patterns directly inside one."""
    match pattern:
        case Capture(inner=inner) | Constant(value=inner) | Where(inner=inner):
            return (inner,)
        case Typed():
            return pattern.inner, pattern.type
        case Items():
            return (*pattern.first, *pattern.optional, *([pattern.rest] if pattern.rest else []), *pattern.last)
        case Fields():
            return tuple(field.value for field in pattern.fields)
        case Operation():
            return (pattern.operands, *([pattern.regions] if pattern.regions else []))
        case Body():
            return pattern.arguments, pattern.terminator
        case Either():
            return pattern.options
    return ()


def op_count(pattern: Pattern) -> int:
    """The ops in a pattern, taking the largest of any alternatives."""
    counts = [op_count(part) for part in parts(pattern)]
    return max(counts) if isinstance(pattern, Either) else sum(counts) + isinstance(pattern, Operation | Constant)


def roots(pattern: Pattern) -> list[Pattern]:
    """What a pattern's alternatives have at the top, seen through names, types and guards."""
    if isinstance(pattern, Either):
        return [root for option in pattern.options for root in roots(option)]
    if isinstance(pattern, Capture) and isinstance(pattern.inner, Anything):
        return [pattern]
    return roots(pattern.inner) if isinstance(pattern, Capture | Typed | Where) else [pattern]
