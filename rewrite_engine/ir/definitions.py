"""What is known about a kind of op, and the registry that finds it by name."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, Literal, NamedTuple, TypeAlias

from rewrite_engine.ir.attributes import NO_ATTRIBUTES, Attribute, OpAttributes, attribute_of
from rewrite_engine.ir.attributes import Invalid as Invalid
from rewrite_engine.ir.effects import Effects
from rewrite_engine.ir.interned import Memo
from rewrite_engine.ir.ops import Op, Region, Value
from rewrite_engine.ir.slots import Arity as Arity
from rewrite_engine.ir.slots import Slot as Slot
from rewrite_engine.ir.slots import group_sizes as group_sizes
from rewrite_engine.ir.slots import split as split
from rewrite_engine.ir.types import Type

# `nested` ops have the effects of the ops in their regions. `writes` covers every effect but reading.
Effect: TypeAlias = Literal["pure", "reads", "writes", "nested"]
# The kinds of float op that round. A `fused` one is a product and a sum, and a `function` is one such as `exp`.
Rounding: TypeAlias = Literal["", "sum", "product", "quotient", "fused", "function", "narrowing"]
# An op's attributes as plain values, whose types depend on how each is declared.
Attrs: TypeAlias = "Mapping[str, Any]"
# Result types from operand types and attributes as plain values. None when they do not determine the types.
TypeFunction: TypeAlias = "Callable[[Sequence[Type], Attrs], Sequence[Type] | None]"
# Finds the op that a symbol names, as seen from some op.
Lookup: TypeAlias = "Callable[[str], Op | None]"

SEGMENT_SIZES = "operandSegmentSizes"
_MAX_CACHED = 1 << 14


class AttributeKind:
    """How a declared attribute maps to and from a plain value.

    Plain values are what rules and kernels see: bool, int, float, str (strings, symbols, enum cases), tuples (arrays,
    sets of flags), dicts (structs), types, and the attribute itself for anything else.
    """

    name = "any"
    # The enum cases or flags, where there is a fixed set.
    choices: tuple[str, ...] = ()

    def accepts(self, attribute: Attribute) -> bool:
        return True

    def is_property(self, attribute: Attribute) -> bool:
        """Whether an op holds this attribute as its own, and not among those that anyone may attach."""
        return True

    def canonical(self, attribute: Attribute) -> Attribute:
        """The one spelling of an accepted attribute, so that equal values are the same object."""
        return attribute

    def decode(self, attribute: Attribute) -> Any:
        return attribute.plain()

    def encode(self, value: object) -> Attribute:
        """The attribute for a plain value. Raises `Invalid` for a value of the wrong kind."""
        return attribute_of(value)


ANY_ATTRIBUTE = AttributeKind()


class AttributeDef(NamedTuple):
    """A declared attribute.

    `default` is its meaning when absent. A `stored` default is written into every op that lacks the attribute, as
    MLIR does for `fastmath`. A `promise`, such as `nsw`, is a claim about one op and does not carry over by itself.
    `variable` is the type variable that the attribute's own type binds.
    """

    kind: AttributeKind = ANY_ATTRIBUTE
    optional: bool = False
    default: Attribute | None = None
    stored: bool = False
    promise: bool = False
    variable: str = ""


class OpDef:
    """The definition of one op. One that is `open` has no signature: any operands, results and attributes will do."""

    def __init__(self, name: str) -> None:
        self.name = sys.intern(name)
        # The op whose kernel, handler and sampler serve this one.
        self.meaning = self.name
        self.open = True
        # Where a bare declaration has opened a known op: that op. Its syntax, checks and kernel serve ops that fit it.
        self.closed: OpDef | None = None
        self.operands: tuple[Slot, ...] = ()
        self.results: tuple[Slot, ...] = ()
        self.regions: tuple[Slot, ...] = ()
        self.successors: tuple[Slot, ...] = ()
        # Holds SEGMENT_SIZES when an attribute gives the sizes of the operand groups.
        self.attributes: dict[str, AttributeDef] = {}
        self.effect: Effect = "writes"
        # Without effects though it is, running it may be undefined or never end.
        self.may_trap = False
        # Whether an op is free of that risk, where it depends on the op's types, attributes or constant operands.
        self.safe_if: Callable[[Op, Attrs], bool] | None = None
        # Its result is a new buffer.
        self.allocates = False
        # Its first result lies in the memory of its first operand.
        self.view = False
        # It reads and writes no memory but that of its memref operands.
        self.accesses = False
        # The first two operands may swap.
        self.commutative = False
        self.terminator = False
        # Its regions use no value from outside.
        self.isolated = False
        # It changes what the ops in its region compute, so they neither fold nor equal any op outside.
        self.masks = False
        # Its regions' ops may use values defined after them.
        self.graph = False
        # Its blocks need no terminator.
        self.no_terminator = False
        # The `sym_name`s of the ops in its region are unique, and symbols refer to them.
        self.symbol_table = False
        # The dialect whose ops may leave out their prefix inside this op.
        self.default_dialect = ""
        # Each result element depends only on the operands' elements at the same position.
        self.elementwise = False
        # How it rounds, which decides what its fast-math flags allow a rule to do.
        self.rounds: Rounding = ""
        # It is there to keep optimisations from reaching across it.
        self.barrier = False
        # For a constant op, the attribute that holds its value.
        self.constant = ""
        # The same for an op that gives a constant operand, though no rule could build one of its type.
        self.holds = ""
        # With constant operands, a constant may take its place.
        self.folds = True
        self.infer: TypeFunction | None = None
        # `infer` looks at more than the type variables of the signature.
        self.has_own_inference = False
        # The effect, where it depends on the op's attributes or the types of its operands and results.
        self.effect_of: Callable[[Op, Attrs], Effect] | None = None
        # Checks beyond the signature, given the op and its attributes as plain values. Raises `Invalid`. It runs once
        # for ops that are written alike, so it looks only at attributes other than the names of symbols, at types, and
        # at the argument types and last op of each block in the op's own regions.
        self.verify: Callable[[Op, Attrs], None] | None = None
        # A check on the type of each operand and result, for what a whole dialect forbids. Raises `Invalid`.
        self.verify_slot: Callable[[Slot, Type], None] | None = None
        # Whether an operand may have the first type where its type variable stands for the second.
        self.stands_for: Callable[[Type, Type], bool] | None = None
        # Checks that need the whole module: parents, successors and symbols. Of ops without regions, it runs once for
        # terminators of one form in parents of one form or with like successors, and once for other ops of one form
        # that refer to a symbol in one table. So it does not look at where the operands of those come from.
        self.verify_in_context: Callable[[Op, Attrs, Lookup], None] | None = None
        # That check looks only at the names and attributes of the ops that give its operands of dialect types.
        self.context_is_operands = False
        # The regions that an op has when none are written, given a source of fresh value labels.
        self.implied_regions: Callable[[Op, Callable[[], str]], Sequence[Region]] | None = None
        # For an op with `means`: a new one-block region that computes its results from its operands. Raises `Invalid`.
        self.expand: Callable[[Op, Registry], Region] | None = None
        # False if its custom syntax, read or printed, depends on which names are equal, or on the ops in a region.
        self.replayable = True
        # The custom syntax, in whatever form the syntax layer keeps it.
        self.syntax: Any = None
        # The function and arguments that make this definition again. Pickling stores these.
        self.recipe: tuple[Callable[..., OpDef | None], tuple[Any, ...]] = (OpDef, (name,))
        self._plain: Memo[OpAttributes, dict[str, Any]] = Memo()

    def __reduce__(self) -> tuple[object, ...]:
        return self.recipe

    @property
    def omitted_dialect(self) -> str:
        """The prefix that printing leaves out inside this op. Other tools may not let a user's op leave out any."""
        return self.default_dialect if self.meaning == self.name else ""

    def mixes_types(self, op: Op) -> bool:
        """Whether some operand of the op only `stands_for` the type of the first."""
        return self.stands_for is not None and len({value.type for value in op.operands}) > 1

    def attributes_from(self, named: Mapping[str, Attribute]) -> OpAttributes:
        """The attributes of an op of this kind: declared ones as properties, with stored defaults filled in."""
        properties = {name: item.default for name, item in self.attributes.items() if item.stored and item.default}
        discardable = {}
        for name, attribute in named.items():
            if name in self.attributes and self.attributes[name].kind.is_property(attribute):
                properties[name] = attribute
            else:
                discardable[name] = attribute
        return OpAttributes(properties, discardable) if properties or discardable else NO_ATTRIBUTES

    def build(
        self,
        operands: Iterable[Value],
        types: Sequence[Type],
        attributes: Mapping[str, Attribute],
        fresh: Callable[[], str],
        pos: int,
        regions: Sequence[Region] = (),
    ) -> Op:
        """A detached op of this kind, with labels from `fresh`."""
        labels = [fresh() for _ in types]
        return Op.create(self.name, list(operands), self.attributes_from(attributes), types, labels, pos, regions)

    def plain(self, attrs: OpAttributes) -> Attrs:
        """Every attribute as a plain value. A declared one that is absent gives its default, or None."""
        values = self._plain.get(attrs)
        if values is None:
            values = {name: item.plain() for name, item in attrs.all.items() if name not in self.attributes}
            for name, declared in self.attributes.items():
                attribute = attrs.all.get(name, declared.default)
                values[name] = None if attribute is None else self.kind_of(name, attribute).decode(attribute)
            if len(self._plain) > _MAX_CACHED:
                self._plain.clear()
            if not attrs.bulky:
                self._plain[attrs] = values
        return values

    def kind_of(self, name: str, attribute: Attribute) -> AttributeKind:
        """The kind of a declared attribute. An open op may hold anything under that name."""
        kind = self.attributes[name].kind
        return kind if not self.open or kind.accepts(attribute) else ANY_ATTRIBUTE

    def can_run_as(self, built_in: "OpDef") -> bool:
        """Whether a user's signature for a built-in op gives its kernel the attributes, and the caution, it needs."""
        needed = {
            (name, item.kind.name)
            for name, item in built_in.attributes.items()
            if not item.optional or (item.stored and not item.promise)
        }
        own = {(name, item.kind.name) for name, item in self.attributes.items()}
        return needed <= own and self.folds <= built_in.folds

    def own_effect(self, op: Op) -> Effect:
        return self.effect_of(op, self.plain(op.attrs)) if self.effect_of else self.effect

    def operand_groups(self, op: Op) -> list[list[Value]]:
        """The operands of a valid op, split by declared slot."""
        if SEGMENT_SIZES in self.attributes:
            sizes = self.plain(op.attrs)[SEGMENT_SIZES]
        else:
            sizes = group_sizes(self.operands, len(op.operands))
        return split(op.operands, sizes)


class _Definitions(dict[str, OpDef | None]):
    """Each op is looked up once."""

    def __init__(self, look_up: Callable[[str], OpDef | None]) -> None:
        self._look_up = look_up

    def __missing__(self, name: str) -> OpDef | None:
        definition = self[name] = self._look_up(name)
        return definition


class Registry:
    """Op definitions by name: the user's own first, then those of the built-in dialects.

    `package` holds the built-in dialects. Each is a folder with an `ops.py`, which has `OPS`, a mapping from op name to
    definition, and may have `CONSTANT`, the op that makes a constant for that dialect. Beside it, `kernels.py` may have
    `KERNELS`, `handlers.py` `HANDLERS`, and so on, by op name without the dialect. Each is imported on first need.
    """

    def __init__(self, package: str, declared: Iterable[OpDef] = ()) -> None:
        self.package = package
        self.declared: dict[str, OpDef] = {}
        # A type or attribute is declared as an op is, with `!` or `#` before its name. These are the ones not open.
        self.parametric: dict[str, OpDef] = {}
        self._found = _Definitions(self._built_in)
        # The definition of an op, or None.
        self.get: Callable[[str], OpDef | None] = self._found.__getitem__
        self._parts: dict[tuple[str, str], ModuleType | None] = {}
        self._start_afresh()
        for definition in declared:
            self.add(definition)

    def _start_afresh(self) -> None:
        self._constants: dict[str, OpDef] = {}
        self._provided: dict[tuple[str, str], Any] = {}
        effects = Effects(self.get)
        self.effect, self.is_speculatable = effects.of, effects.is_speculatable

    def __reduce__(self) -> tuple[object, ...]:
        return Registry, (self.package, list(self.declared.values()))

    def extended(self, definitions: Iterable[OpDef]) -> "Registry":
        return Registry(self.package, [*self.declared.values(), *definitions])

    def add(self, definition: OpDef) -> None:
        """Declare one more op, in a registry that nothing else uses yet."""
        self.declared[definition.name] = self._found[definition.name] = definition
        self._start_afresh()
        if definition.name[0] in "!#" and not definition.open:
            self.parametric[definition.name] = definition

    @cached_property
    def dialects(self) -> Sequence[str]:
        folders = [(root, name) for root in import_module(self.package).__path__ for name in os.listdir(root)]
        return sorted(name for root, name in folders if os.path.exists(os.path.join(root, name, "ops.py")))

    def part(self, dialect: str, part: str) -> ModuleType | None:
        """A module in a dialect's folder, if both exist."""
        if (dialect, part) not in self._parts:
            name = f"{self.package}.{dialect}.{part}"
            self._parts[dialect, part] = import_module(name) if dialect in self.dialects and find_spec(name) else None
        return self._parts[dialect, part]

    def _ops(self, dialect: str) -> Mapping[str, OpDef]:
        return getattr(self.part(dialect, "ops"), "OPS", {})

    def meaning(self, name: str) -> str:
        """The op that this one runs as: itself, or the one that it is declared to be like."""
        definition = self.get(name)
        return definition.meaning if definition else name

    def provided(self, name: str, part: Literal["kernels", "handlers", "samplers", "encodings"]) -> Any:
        """An op's entry in one of its dialect's tables, or None."""
        if (name, part) not in self._provided:
            self._provided[name, part] = self._entry(name, part)
        return self._provided[name, part]

    def _entry(self, name: str, part: str) -> Any:
        meaning = self.meaning(name)
        dialect, _, op = meaning.partition(".")
        found = getattr(self.part(dialect, part), part.upper(), {}).get(op)
        if found and name in self.declared and meaning in self._ops(dialect):
            return found if self.declared[name].can_run_as(self._ops(dialect)[meaning]) else None
        return found

    def _built_in(self, name: str) -> OpDef | None:
        definition = self._ops(name.partition(".")[0]).get(name)
        if definition:
            definition.recipe = (_built_in, (self.package, name))
        return definition

    def names(self) -> list[str]:
        """Every known op. This loads all dialects."""
        own = [name for name in self.declared if name[0] not in "!#"]
        return [*own, *(name for dialect in self.dialects for name in self._ops(dialect))]

    def constant_op(self, dialect: str) -> OpDef:
        """The op that makes constants among ops of this dialect."""
        if dialect not in self._constants:
            own = [d for name, d in self.declared.items() if d.constant and name.partition(".")[0] == dialect]
            definition = own[0] if own else self.get(getattr(self.part(dialect, "ops"), "CONSTANT", "arith.constant"))
            assert definition
            self._constants[dialect] = definition
        return self._constants[dialect]


def _built_in(package: str, name: str) -> OpDef | None:
    return Registry(package).get(name)
