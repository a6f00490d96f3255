"""The syntax tree of a rule file.

Patterns and expressions share one grammar of terms. Where a term stands decides which of the two it is.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias, TypeGuard

from rewrite_engine.diagnostics import Span


class Variable(NamedTuple):
    span: Span
    name: str


class Name(NamedTuple):
    """`_`, a function, an op, a dialect or a scalar type."""

    span: Span
    text: str


class Literal(NamedTuple):
    span: Span
    value: bool | int | float | str | None


class Mlir(NamedTuple):
    """A type or attribute in MLIR's own spelling."""

    span: Span
    text: str
    # The variables inside it, in order.
    holes: tuple[Variable, ...] = ()


class Field(NamedTuple):
    """`name = value`, `name? = value`, or a spread, which has no name."""

    span: Span
    name: str
    value: Term
    optional: bool = False


class Call(NamedTuple):
    span: Span
    head: Name | Variable
    arguments: tuple[Term, ...]
    fields: tuple[Field, ...] = ()
    regions: tuple[Term, ...] = ()


class List(NamedTuple):
    span: Span
    items: tuple[Term, ...]


class Struct(NamedTuple):
    span: Span
    fields: tuple[Field, ...]


class Unary(NamedTuple):
    """The prefixes `not` and `-`, and the suffixes `...` and `?`."""

    span: Span
    operator: str
    operand: Term


class Binary(NamedTuple):
    """An infix operator. `$a[$i]` and `$a.name` have the operator `[]`, and `op(...)#1` has `#`."""

    span: Span
    operator: str
    left: Term
    right: Term


class Clause(NamedTuple):
    """`where value`, `if value`, `let target = value` or `for target in value`."""

    span: Span
    keyword: str
    target: Term | None
    value: Term


class Comprehension(NamedTuple):
    span: Span
    item: Term
    clauses: tuple[Clause, ...]


class Conditional(NamedTuple):
    span: Span
    condition: Term
    then: Term
    otherwise: Term


class Guarded(NamedTuple):
    """Clauses, then `=> result`."""

    span: Span
    clauses: tuple[Clause, ...]
    result: Term


class Region(NamedTuple):
    span: Span
    arguments: tuple[Term, ...]
    body: Term
    is_block: bool = False


class Several(NamedTuple):
    """The roots of a rule that has more than one, or their results."""

    span: Span
    items: tuple[Term, ...]


Term: TypeAlias = (
    "Variable | Name | Literal | Mlir | Call | List | Struct | Unary | Binary"
    " | Comprehension | Conditional | Guarded | Region | Several"
)


def is_spread(term: Term | None) -> TypeGuard[Unary]:
    """Whether it is `term...`."""
    return isinstance(term, Unary) and term.operator == "..."


def is_suffixed(term: Term) -> TypeGuard[Unary]:
    """Whether it is `term...` or `term?`, and so stands for other than one item."""
    return isinstance(term, Unary) and term.operator in ("...", "?")


class Import(NamedTuple):
    span: Span
    target: str
    shipped: bool


class Policy(NamedTuple):
    """`keep annotations`."""

    span: Span


class OpDeclaration(NamedTuple):
    span: Span
    name: Name
    signature: str
    traits: tuple[Name, ...]
    # The `syntax`, `like` and `spelled` parts.
    options: dict[str, str]
    # Its `means`, `infer` and `verify`.
    clauses: tuple[Clause, ...] = ()


class Definition(NamedTuple):
    """A `def` or a `pattern`."""

    span: Span
    keyword: str
    name: Name
    parameters: tuple[Variable, ...]
    body: Term
    clauses: tuple[Clause, ...]


class Rule(NamedTuple):
    span: Span
    name: Name
    doc: str
    benefit: int | None
    approximate: bool
    loops: tuple[Clause, ...]
    source: Term
    clauses: tuple[Clause, ...]
    result: Term
    asserting: bool = False
    tolerance: float | None = None


class TypeRule(NamedTuple):
    span: Span
    source: Term
    clauses: tuple[Clause, ...]
    result: Term


class Cast(NamedTuple):
    span: Span
    value: Term
    type: Term
    clauses: tuple[Clause, ...]
    result: Term


class Legality(NamedTuple):
    span: Span
    legal: bool
    targets: tuple[Term, ...]
    clauses: tuple[Clause, ...]


class Stage(NamedTuple):
    span: Span
    name: Name
    # `greedy`, `partial` or `full`.
    mode: str
    items: tuple[Item, ...]


Item: TypeAlias = "Import | Policy | OpDeclaration | Definition | Rule | TypeRule | Cast | Legality | Stage"
