"""The rule IR: rules as data, which the emitter, the reference matcher and the checker all read.

Named patterns are inlined and each `for` is expanded. A variable's name is unique within its rule or def, is a Python
name, and ends in an underscore or, for the member of a family, starts with `each_`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol, TypeAlias, cast

from rewrite_engine.diagnostics import Span
from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.lang import tree
from rewrite_engine.rules.functions import Builtin


class Node(Protocol):
    """Any part of a rule."""

    @property
    def span(self) -> Span: ...
    def __iter__(self) -> Iterator[object]: ...


class Literal(NamedTuple):
    """One that a family's variable stands for has that variable as its `member`."""

    span: Span
    value: bool | int | float | str | None
    is_op_name: bool = False
    member: str = ""


class Spelled(NamedTuple):
    """A type or attribute in MLIR's spelling."""

    span: Span
    text: str


class Read(NamedTuple):
    span: Span
    variable: str


class Converted(NamedTuple):
    """An operand, or a list of them, with its type converted."""

    span: Span
    value: Expression


class Spread(NamedTuple):
    """`value...`, which stands only among the items of a list, the operands of an op or its regions."""

    span: Span
    value: Expression


class ListOf(NamedTuple):
    span: Span
    items: tuple[Expression, ...]


class Entry(NamedTuple):
    """A field of a struct. One without a name is a struct whose fields all go in."""

    span: Span
    name: str
    value: Expression


class StructOf(NamedTuple):
    span: Span
    entries: tuple[Entry, ...]


class Operator(NamedTuple):
    """`symbol` is `and`, `or`, or a key of `runtime.operators.OPERATORS`."""

    span: Span
    symbol: str
    operands: tuple[Expression, ...]


class Call(NamedTuple):
    """`function` is a built-in, the key of a def, or else the name of a helper."""

    span: Span
    function: Builtin | Span | str
    operands: tuple[Expression, ...]


class Each(NamedTuple):
    """The list of `item`, for each way in which the clauses hold."""

    span: Span
    clauses: tuple[Clause, ...]
    item: Expression


class Choice(NamedTuple):
    """`then`, for the first way in which the clauses hold. With none, and no `otherwise`, it declines."""

    span: Span
    clauses: tuple[Clause, ...]
    then: Expression
    otherwise: Expression | None


class Build(NamedTuple):
    """A new op. The `top` op of a result takes from the root what it does not give itself."""

    span: Span
    name: Expression
    operands: tuple[Expression, ...]
    attributes: StructOf | None
    types: Expression | None
    regions: tuple[Expression, ...]
    top: bool


class Parameter(NamedTuple):
    """An argument of a new region, or with `many` a list of them."""

    span: Span
    variable: str
    type: Expression
    many: bool


class NewRegion(NamedTuple):
    """A region, or a block, whose first parameter is then the block itself."""

    span: Span
    parameters: tuple[Parameter, ...]
    terminator: Expression
    is_block: bool = False


class Rooted(NamedTuple):
    """`value`, worked out with another of the rule's roots as the root."""

    span: Span
    root: Expression
    value: Expression


class Offer(NamedTuple):
    """Gives the plan that replaces the root by `value`, or none if that cannot be done."""

    span: Span
    value: Expression


Expression: TypeAlias = (
    "Literal | Spelled | Read | Converted | Spread | ListOf | StructOf | Operator | Call"
    " | Each | Choice | Build | NewRegion | Rooted | Offer"
)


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
    value: Expression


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
    # The family's variable that names it, if one does.
    member: str = ""
    # The variable for the root that it belongs to, unless that is the one where matching starts.
    root: str = ""

    @property
    def commutes(self) -> bool:
        swaps = self.definition is not None and self.definition.commutative
        return swaps and not self.grouped and len(self.operands.first) > 1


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
    value: Expression
    pattern: Pattern | None = None
    each: bool = False


class Rule(NamedTuple):
    """One rule, or the one with this `number` among those that a `for` makes."""

    syntax: tree.Rule
    number: int
    benefit: int
    source: Pattern
    clauses: tuple[Clause, ...]
    result: Expression
    # The user's name for each variable that a firing records, in the order of binding.
    variables: dict[str, str]
    # With several roots, there is a rule for each that starts there. These are the roots, in the order of matching.
    joined: tuple[Pattern, ...] = ()

    @property
    def name(self) -> str:
        return self.syntax.name.text

    @property
    def key(self) -> tuple[Span, int]:
        return self.syntax.span, self.number


class Function(NamedTuple):
    """A def, or the test of a `legal` or `type` line."""

    span: Span
    name: str
    parameters: tuple[str, ...]
    body: Expression


class Legality(NamedTuple):
    """`target` is an op, a dialect, or empty for any op."""

    span: Span
    legal: bool
    target: str
    test: Function | None


class Stage(NamedTuple):
    """`rules` and `casts` are in the order in which they are tried. Each of `types` converts a type, or declines."""

    name: str
    mode: str
    rules: tuple[Rule, ...]
    legality: tuple[Legality, ...] = ()
    types: tuple[Function, ...] = ()
    casts: tuple[Rule, ...] = ()


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    for part in node:
        if type(part) is tuple:
            found += [item for item in part if type(item) is not str]
        elif type(part) in _NODES:
            found.append(cast(Node, part))
    return found


def walk(*nodes: Node) -> Iterator[Node]:
    """These nodes and all that is in them, in the order of the text."""
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        yield node
        stack += children(node)[::-1]


def bound_in(*nodes: Node) -> list[str]:
    return list(dict.fromkeys(node.variable for node in walk(*nodes) if isinstance(node, Capture | Parameter)))


def free_in(*nodes: Node) -> list[str]:
    """The variables that these nodes read and do not bind."""
    read = (n.variable if isinstance(n, Read | Same) else getattr(n, "member", "") for n in walk(*nodes))
    under = (n.root for n in walk(*nodes) if isinstance(n, Operation))
    bound = {"", *bound_in(*nodes)}
    return [variable for variable in dict.fromkeys((*read, *under)) if variable not in bound]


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


_NODES = {
    Literal, Spelled, Read, Converted, Spread, ListOf, StructOf, Operator, Call, Each, Choice, Build, NewRegion, Rooted,
    Offer, Anything, Capture, Same, Equal, Constant, Typed, Items, Fields, Operation, Body, Either, Where,
}  # fmt: skip
