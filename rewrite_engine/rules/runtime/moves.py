"""Whether an op may move to a place, and moving it there."""

from __future__ import annotations

from typing import Final

from rewrite_engine.ir.ops import Block, Op, Value
from rewrite_engine.ir.reshaping import Reshaper
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.rules.runtime.coercing import as_op, as_placed
from rewrite_engine.rules.runtime.dependence import inputs_of
from rewrite_engine.rules.runtime.placement import is_within
from rewrite_engine.rules.runtime.questions import ROOT, Question
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Declined, describe


def _anchor(read: Reader, place: Value | Block, after: bool) -> Op:
    """The op, or the end of a block, to go in front of."""
    if not isinstance(place, Block):
        return as_placed(place).next if after else as_placed(place)
    return place.end if _may_stand_last(read, place) else as_placed(place.end.prev)


def _may_stand_last(read: Reader, block: Block) -> bool:
    kind = read.registry.get(block.region.parent.name)
    return kind is not None and kind.no_terminator


def move(read: Reader, shaper: Reshaper, value: Value, place: Value | Block, after: bool) -> None:
    op, anchor = as_op(value), _anchor(read, place, after)
    if not op.regions or anchor is anchor.block.end:
        shaper.move(op, anchor, not op.regions)
    else:
        shaper.move(op, anchor, is_within(op, anchor) or read.placement.order.reaches(anchor, op))


def _check_move(read: Reader, value: Value, place: Value | Block, after: bool) -> None:
    op, anchor = as_placed(value), _anchor(read, place, after)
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
        key = read.memo.then(CHECK_MOVE).then(around.name)
        if key.note is NOTHING:
            kind = read.registry.get(around.name)
            key.note = kind is None or kind.open or kind.isolated or kind.masks or (kind.no_terminator and kind.graph)
        if key.note:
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
    effects, order = read.effects, read.placement.order
    if op.block is not anchor.block:
        kind = None if op.operands else read.registry.get(op.name)
        # Such as the index of a loop, which may only leave the ops of other dialects.
        is_tied = kind is not None and kind.verify_in_context is not None
        if is_tied and (op.parent is not anchor or anchor.dialect == op.dialect):
            return "it belongs to an op around it"
        return "" if effects.is_speculatable(op) else "it has effects or may trap, and would leave its block"
    if effects.is_speculatable(op):
        return ""
    is_later = anchor is anchor.block.end or order.number(op) < order.number(anchor)
    other, stop = (op.next, anchor) if is_later else (anchor, op)
    writes = effects.of(op) == "writes"
    while other is not stop:
        if not effects.is_speculatable(other) if writes else effects.of(other) == "writes":
            return f"it would pass {other.name}, and one of them may write"
        other = other.next
    return ""


CHECK_MOVE: Final = Question(_check_move, ROOT)
