"""Moving and cloning ops. An edit must be the rule's result."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Argument, Block, Op, Value
from rewrite_engine.ir.reshaping import Reshaper
from rewrite_engine.rules.runtime.coercing import Values, as_op, as_placed, spread
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.flow import Edit
from rewrite_engine.rules.runtime.moves import CHECK_MOVE, move
from rewrite_engine.rules.runtime.questions import ANYTHING, INSIDE, OP, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Declined, Items, describe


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
    new.read.ask(CHECK_MOVE, (op, place, after))
    return Edit(move, (op, place, after))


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
        first = value.block.end.next if isinstance(value, Argument) else as_placed(value).next
        if value is replacement or not read.branches.dominates(replacement, first):
            raise Declined("{} is not defined before {}", replacement, value)


def _replace(read: Reader, shaper: Reshaper, old: Items, new: Items) -> None:
    shaper.substitute(old, new)
    shaper.rewriter.collect(list(old))
