"""Constants."""

from __future__ import annotations

from rewrite_engine.folding.ops import NO_FOLD, fold
from rewrite_engine.folding.questions import PastLimit
from rewrite_engine.ir.attributes import Attribute, FloatAttr, IntegerAttr
from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.ir.dense import DenseAttr, ElementsAttr
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.ir.types import ComplexType, TensorType, Type, element_type
from rewrite_engine.rules.functions.nesting import ops_between
from rewrite_engine.rules.functions.types import Typed, type_of
from rewrite_engine.rules.runtime.coercing import as_op
from rewrite_engine.rules.runtime.dependence import inputs_of
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.questions import ANYTHING, CONSTANTS, OP, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.values import MAX_LENGTH, Data, Declined, Items, Number, constant_of, number

_SITE = Site(None)


def dense(value: Number | Items | Attribute, type: Typed) -> Attribute:
    """The attribute of a constant: from one number, which fills a shaped type, or from a list of every element."""
    return constant_of(value, type_of(type))


def const(new: Draft, value: Number | Items | Attribute, type: Typed = None) -> Op:
    """Builds a constant op from what `dense` takes or gives, by default of the root's type.

    The op is of the root's dialect, unless that has none for the type or a conversion makes it illegal.
    """
    root = new.read.root
    key = new.read.key_for(const, (value, root.name, root.type, type))
    if key.note is NOTHING:
        key.note = _constant(new, value, type)
    name, fields, wanted = key.note
    return new.op(_SITE, name, [], fields, wanted)


def _constant(new: Draft, value: Data, type: Typed) -> tuple[str, dict[str, Attribute], Type]:
    root = new.read.root
    if type is None and isinstance(value, (ElementsAttr, IntegerAttr, FloatAttr)):
        attribute: Attribute = value
        wanted: Type = value.type
    else:
        if type is None and root.outputs is not None:
            raise Declined("the root does not have one type, so write const({}, TYPE)", value)
        wanted = new.read.types.type(root.type) if type is None else type_of(type)
        attribute = constant_of(value, wanted)
    definition = _constant_op(new, wanted)
    return definition.name, {definition.constant: attribute}, wanted


def _constant_op(new: Draft, type: Type) -> OpDef:
    own = new.registry.constant_op(new.read.root.dialect)
    usual = new.registry.constant_op("complex" if isinstance(type, ComplexType) else "")
    fits_own = isinstance(type, TensorType) or own.name in new.registry.declared
    if getattr(element_type(type), "signedness", "signless") == "signless":
        return own if fits_own and (not new.stage.forbids(own.name) or new.stage.forbids(usual.name)) else usual
    if not fits_own or (own is usual and not isinstance(type, TensorType)):
        raise Declined("no constant op holds a value of type {}", type)
    return own


@reads(OP)
def elements(read: Reader, constant: Data) -> tuple[Number, ...]:
    """Every element of a constant op or a dense attribute, as one flat list. Anything else declines."""
    attribute = getattr(constant, "attribute", constant) if isinstance(constant, tuple) else constant
    if isinstance(constant, Value):
        attribute = read.constant_attribute(constant)
    if isinstance(attribute, (IntegerAttr, FloatAttr)):
        return (number(attribute),)
    if not isinstance(attribute, DenseAttr):
        raise Declined("{} is not a constant whose elements can be listed", constant)
    if (attribute.type.size or 0) > MAX_LENGTH:
        raise Declined(f"a list holds at most {MAX_LENGTH:,} elements, and {{}} has more", constant)
    return tuple(map(number, attribute.scalars()))


@reads(OP)
def is_constant(read: Reader, value: Data) -> bool:
    """Whether the value comes from a constant op, splat or not."""
    return isinstance(value, Value) and read.constant_attribute(value) is not None


@reads(OP | CONSTANTS, sieve=Reader.may_fold)
def folded(read: Reader, op: Value) -> tuple[Attribute, ...] | None:
    """The value of each result of a pure op on constants, ready for `const`. Otherwise none.

    It also gives none where the result is undefined, poison, or left to the back end. Past a limit on size it declines,
    as it does for an op with the attribute `rwr.no_fold`.
    """
    found = op if isinstance(op, Op) else as_op(op)
    if not read.may_fold(found):
        return None
    if NO_FOLD in found.attrs.all:
        raise Declined(f"the op has the attribute {NO_FOLD}")
    answer = fold(found, read.registry, read.module.resources, read.watchers.watch_op)
    if isinstance(answer, PastLimit):
        raise Declined(answer.reason)
    return answer


@reads(ANYTHING)
def evaluate(read: Reader, value: Value) -> Attribute:
    """Runs the ops that compute a value from constants of any size, and gives it, ready for `const` or `elements`.

    The rule may have built those ops itself, and they may have regions. It declines if one is undefined or cannot run.
    """
    from rewrite_engine.rules.arrays import evaluated

    type_of(value)
    return evaluated(read.module, {op: inputs_of(op) for op in ops_between.function(read, (), value)}, value)
