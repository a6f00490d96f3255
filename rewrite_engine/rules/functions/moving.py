"""Moving and cloning ops, and where values are defined. An edit must be the rule's result."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Argument, Block, Op, Value
from rewrite_engine.ir.reshaping import Reshaper
from rewrite_engine.rules.functions.regions import Values
from rewrite_engine.rules.runtime.dependence import inputs_of
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.flow import Edit
from rewrite_engine.rules.runtime.placement import is_within
from rewrite_engine.rules.runtime.questions import ANYTHING, INSIDE, OP, ROOT, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Items, as_op, describe, spread


def _placed(value: Data) -> Op:
    op = as_op(value)
    if not op.live or op.parent is None:
        raise Invalid(f"expected an op inside the module, not {describe(value)}")
    return op


@reads(OP | INSIDE)
def inputs(read: Reader, op: Value) -> tuple[Value, ...]:
    """The op's operands, and the values from outside that its regions use."""
    return tuple(inputs_of(as_op(op)))


@reads(ROOT)
def defined_outside(read: Reader, values: Values, op: Value) -> bool:
    """Whether none of the values is defined within the op's regions."""
    outer = as_op(op)
    for value in spread(values):
        read.watchers.watch_op(value)
        if is_within(value.block.region.parent if isinstance(value, Argument) else as_op(value).parent, outer):
            return False
    return True


@reads(ANYTHING)
def dominates(read: Reader, value: Value, op: Value) -> bool:
    """Whether the value, or an op, comes first on every path to this op, and where that could use it."""
    return read.branches.dominates(value, _placed(op))


def move_before(new: Draft, op: Value, anchor: Value) -> Edit:
    """An edit: moves an op, with its regions. It declines if a use would come before its definition.

    Unless the op `is_pure`, it must stay in its block, and not pass an op with effects where either may write.
    """
    return _checked_move(new, op, anchor, False)


def move_after(new: Draft, op: Value, anchor: Value) -> Edit:
    """An edit, like `move_before`."""
    return _checked_move(new, op, anchor, True)


def move_to_end(new: Draft, op: Value, block: Block) -> Edit:
    """An edit, like `move_before` the block's terminator."""
    return _checked_move(new, op, block, False)


def _checked_move(new: Draft, op: Value, place: Value | Block, after: bool) -> Edit:
    new.read.ask(_check_move, (op, place, after))
    return Edit(_move, (op, place, after))


def _anchor(read: Reader, place: Value | Block, after: bool) -> Op:
    """The op, or the end of a block, to go in front of."""
    if not isinstance(place, Block):
        return _placed(place).next if after else _placed(place)
    return place.end if _may_stand_last(read, place) else _placed(place.end.prev)


def _may_stand_last(read: Reader, block: Block) -> bool:
    kind = read.registry.get(block.region.parent.name)
    return kind is not None and kind.no_terminator


def _move(read: Reader, shaper: Reshaper, value: Value, place: Value | Block, after: bool) -> None:
    op, anchor = as_op(value), _anchor(read, place, after)
    shaper.move(op, anchor, not op.regions or is_within(op, anchor) or read.placement.order.reaches(anchor, op))


@reads(ROOT)
def _check_move(read: Reader, value: Value, place: Value | Block, after: bool) -> None:
    op, anchor = _placed(value), _anchor(read, place, after)
    if reason := _misplacement(read, op, anchor) or _broken_use(read, op, anchor) or _conflict(read, op, anchor):
        read.watchers.watch_all()
        raise Declined("{} cannot move there: {}", op.name, reason)


def _misplacement(read: Reader, op: Op, anchor: Op) -> str:
    if anchor is op or anchor is op.next:
        return "it is there already"
    if op.next is op.block.end and not _may_stand_last(read, op.block):
        return "it ends its block"
    if anchor is anchor.block.end and not _may_stand_last(read, anchor.block):
        return "it would follow a terminator"
    if is_within(anchor, op):
        return "it would be inside itself"
    if op.block.region is not anchor.block.region and _scope(read, op) is not _scope(read, anchor):
        return "it would mean something else in that region"
    return ""


def _scope(read: Reader, op: Op) -> Op | None:
    """The nearest op around this one that values do not enter, or that gives meaning to what it holds."""
    around = op.parent
    while around is not None:
        kind = read.registry.get(around.name)
        if kind is None or kind.open or kind.isolated or kind.masks or (kind.no_terminator and kind.graph):
            break
        around = around.parent
    return around


def _broken_use(read: Reader, op: Op, anchor: Op) -> str:
    for value in inputs_of(op):
        if not read.branches.dominates(value, anchor):
            return f"{describe(value)} is not defined yet"
    if is_within(op, anchor):
        return ""
    for result in op.results:
        for user in result.users():
            if not read.branches.precedes(anchor, user):
                return f"{user.name} could no longer use it"
    return ""


def _conflict(read: Reader, op: Op, anchor: Op) -> str:
    registry, order = read.registry, read.placement.order
    if op.block is not anchor.block:
        kind = registry.get(op.name)
        # Such as the index of a loop, which may only leave the ops of other dialects.
        is_tied = kind is not None and kind.verify_in_context is not None and not op.operands
        if is_tied and (op.parent is not anchor or anchor.dialect == op.dialect):
            return "it belongs to an op around it"
        return "" if registry.is_speculatable(op) else "it has effects or may trap, and would leave its block"
    if registry.is_speculatable(op):
        return ""
    is_later = anchor is anchor.block.end or order.number(op) < order.number(anchor)
    other, stop = (op.next, anchor) if is_later else (anchor, op)
    writes = registry.effect(op) == "writes"
    while other is not stop:
        if not registry.is_speculatable(other) if writes else registry.effect(other) == "writes":
            return f"it would pass {other.name}, and one of them may write"
        other = other.next
    return ""


def clone(new: Draft, op: Value, old: Values = None, replacements: Values = None) -> Op:
    """Builds a copy of an op, with its regions and effects, that uses the replacements in place of the old values."""
    before, after = spread(old), spread(replacements)
    if [item.type for item in before] != [item.type for item in after]:
        raise Invalid(f"{describe(after)} do not have the types of {describe(before)}")
    new.read.spoil()
    original = as_op(op)
    new.read.watchers.watch_argument(OP | INSIDE, original)
    return new.copy([original], dict(zip(before, after, strict=True))).copies[-1]


def replace_uses(new: Draft, old: Values, replacements: Values) -> Edit:
    """An edit: the users of each old value use its replacement, which must be of its type and come before them."""
    new.read.ask(_check_replacement, (spread(old), spread(replacements)))
    return Edit(_replace, (spread(old), spread(replacements)))


@reads(ANYTHING)
def _check_replacement(read: Reader, old: Items, new: Items) -> None:
    if [item.type for item in old] != [item.type for item in new]:
        raise Invalid(f"{describe(new)} do not have the types of {describe(old)}")
    if not any(value.uses for value in old):
        raise Declined("nothing uses {}", old)
    for value, replacement in zip(old, new, strict=True):
        first = value.block.end.next if isinstance(value, Argument) else _placed(value).next
        if value is replacement or not read.branches.dominates(replacement, first):
            raise Declined("{} is not defined before {}", replacement, value)


def _replace(read: Reader, shaper: Reshaper, old: Items, new: Items) -> None:
    shaper.substitute(old, new)
    shaper.rewriter.collect(list(old))
