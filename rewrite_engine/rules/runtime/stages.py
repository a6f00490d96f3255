"""The records that a compiled rule set is made of."""

from collections.abc import Callable, Collection
from types import CodeType
from typing import NamedTuple, Self, TypeAlias

from rewrite_engine.diagnostics import Span, suggestion
from rewrite_engine.ir.definitions import Invalid, OpDef, Registry
from rewrite_engine.ir.ops import Op
from rewrite_engine.rules.imports import Imports
from rewrite_engine.rules.runtime.values import Data

# Keys that stand beside op names in a stage's tables.
ANY_OP = "any op"
ANY_CONSTANT = "any constant"
# The op that a conversion leaves between two types, until a `cast` rule replaces it.
CAST = "builtin.unrealized_conversion_cast"

# A function of the generated module.
Generated: TypeAlias = Callable[..., Data]
# What a source needs at a glance: the root's name, then for its first operands the names that may define each, or None.
Outline: TypeAlias = tuple[str, tuple[tuple[str, ...] | None, ...]]


class RuleInfo(NamedTuple):
    """`variables` names the bindings that each firing records. The driver's own steps have no `span`."""

    span: Span | None
    name: str
    doc: str = ""
    approximate: bool = False
    variables: tuple[str, ...] = ()
    tolerance: float | None = None


ERASE_UNUSED = RuleInfo(None, "erase_unused", "A pure op whose results nothing uses is erased.")
CANCEL_CASTS = RuleInfo(None, "cancel_casts", "A conversion's casts that undo or repeat each other are removed.")


class Site:
    """A place in a rule that builds an op. It hashes by identity, which a span does not."""

    __slots__ = ("span",)

    def __init__(self, span: Span | None) -> None:
        self.span = span


class Misbuilt(Invalid):
    """An op that a rule built is invalid."""

    def __init__(self, op: Op | str, reason: object, site: Site) -> None:
        super().__init__(f"it built an invalid {op.name if isinstance(op, Op) else op}: {reason}")
        self.op = op
        self.site = site


class CompiledRule(NamedTuple):
    """A rule, or one member of a family, whose `members` fill in the functions that they share.

    `match` binds the source, tests the guards and asks to fire. `build` runs the other clauses and offers the result.
    It takes the members, then the bindings at the positions in `inputs`. The first `at_hand` of those hold values that
    are sure to be defined in front of the root.

    The rule cannot apply to a root with fewer `regions` and successors, for which its `sieve` gives nothing, or whose
    type fails its `type_test`. The source of a `shallow` rule matches no op below the root that has operands.
    """

    info: RuleInfo
    benefit: int
    match: Generated
    build: Generated
    inputs: tuple[int, ...]
    at_hand: int
    outlines: tuple[Outline, ...]
    members: tuple[Data, ...] = ()
    regions: int = 0
    sieve: Generated | None = None
    type_test: Generated | None = None
    shallow: bool = False


class Stage(NamedTuple):
    """A greedy stage or a conversion. `rules` and `casts` are in the order in which they are tried.

    `reach` says how many levels below a root an op of each kind can be matched. Each entry of `legality` has an op's
    or dialect's name, whether that is legal, and a test of the op or None. A `matcher` stands in for the rules' own,
    and a `cast_matcher` for those of the casts.
    """

    name: str
    mode: str
    rules: tuple[CompiledRule, ...]
    reach: dict[str, int]
    legality: tuple[tuple[str, bool, Generated | None], ...] = ()
    types: tuple[Generated, ...] = ()
    casts: tuple[CompiledRule, ...] = ()
    matcher: Generated | None = None
    cast_matcher: Generated | None = None
    follows_symbols: bool = False

    def lines_about(self, name: str) -> list[tuple[bool, Generated | None]]:
        """The most specific entries of `legality` that cover an op of this name."""
        targets = (name, name.partition(".")[0], "")
        levels = ([(legal, test) for target, legal, test in self.legality if target == each] for each in targets)
        return next(filter(None, levels), [])

    def forbids(self, name: str) -> bool:
        """Whether every op of this name is illegal."""
        lines = self.lines_about(name)
        return lines[0] == (False, None) if lines else self.mode == "full"

    def without(self, names: Collection[str]) -> Self:
        rules, casts = ([r for r in group if r.info.name not in names] for group in (self.rules, self.casts))
        return self._replace(rules=tuple(rules), casts=tuple(casts))


class Compiled(NamedTuple):
    """All that `marshal` must keep of a rule set.

    `files` has the name and text of each source, the main one first. `code` is the generated module, in parts. For a
    line of each part, `spans` gives the index of a file and the start and end of what to blame. `imports` says what
    each import found.
    """

    files: tuple[tuple[str, str], ...]
    code: tuple[CodeType, ...]
    spans: tuple[dict[int, tuple[int, int, int]], ...]
    imports: Imports


class Declaration(NamedTuple):
    """An `op` line."""

    name: str
    signature: str = ""
    traits: tuple[str, ...] = ()
    syntax: str = ""
    like: str = ""
    spelled: str = ""

    def define(self, registry: Registry, **hooks: object) -> OpDef:
        """Raises `Invalid`. Declaring a known op without a signature keeps what is known of it."""
        from rewrite_engine.opdef.declare import declare

        like = registry.get(self.like or self.name) if self.like or not self.signature else None
        if self.like and like is None:
            raise Invalid(f"unknown op '{self.like}'{suggestion(self.like, registry.names())}")
        return declare(self.name, self.signature, self.traits, self.syntax, like, self.spelled, **hooks)
