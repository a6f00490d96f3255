"""New blocks: how they stay apart while a rule builds them, and how they then join a region.

Two placeholders stand among the new ops until then, so that templates need no case for either. `REST` is the one op of
the block that stands for all that follows the root, and takes the values that replace the root's results. `SPLICE`
stands where the ops of one of the root's regions will go, takes that region's arguments and gives what it yields.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Final

from rewrite_engine.ir.definitions import Invalid, Registry
from rewrite_engine.ir.ops import Block, Op, Region, Result, Value
from rewrite_engine.ir.reshaping import Reshaper, next_label
from rewrite_engine.rules.runtime import questions
from rewrite_engine.rules.runtime.questions import Question
from rewrite_engine.rules.runtime.values import Declined, Items

if TYPE_CHECKING:
    from rewrite_engine.rules.runtime.reading import Reader

REST: Final = sys.intern("rwr.rest")
SPLICE: Final = sys.intern("rwr.splice")
# Finding the branches to a block and changing them takes about as long as moving so many ops.
_COST_OF_RETARGETING: Final = 32


class Edit:
    """A result that rearranges what is there. `action` takes the reader, a `Reshaper`, and then the arguments."""

    def __init__(self, action: Callable[..., None], arguments: Items) -> None:
        self.action = action
        self.arguments = arguments

    def __str__(self) -> str:
        return "an edit"


class Flow:
    """What a firing adds to the root's region: `blocks` in order, and the index of the region for each `SPLICE`."""

    def __init__(self, blocks: list[Block], splices: list[tuple[Op, int]]) -> None:
        self.blocks = blocks
        self.splices = splices


def is_rest(block: Block) -> bool:
    return block.end.prev.name is REST


def reached(ops: Sequence[Op], loose: dict[Block, None]) -> list[Block]:
    """The `loose` blocks that these ops lead to, in the order of their making, but with the rest last."""
    found: set[Block] = set()
    stack = [block for op in ops for block in op.successors]
    while stack:
        block = stack.pop()
        if block in loose and block not in found:
            found.add(block)
            stack.extend(block.end.prev.successors)
    return sorted([block for block in loose if block in found], key=is_rest)


def ops_in(blocks: list[Block]) -> list[Op]:
    return [inner for block in blocks for op in block.ops() for inner in op.nested()]


def close_region(region: Region, loose: dict[Block, None]) -> None:
    """Give a new region the blocks that its first leads to."""
    for block in reached([region.blocks[0].end.prev], loose):
        del loose[block]
        block.label = next_label(region)
        region.append(block)
    for block in region.blocks:
        if is_rest(block) or any(target.region is not region for target in block.end.prev.successors):
            raise Invalid("a branch in a new region cannot leave it")


def check_targets(read: Reader, branches: list[Op], blocks: list[Block]) -> None:
    """Decline unless the root's region may hold these new blocks, and the branches may go where they do."""
    if blocks and not read.ask(_TAKES_BLOCKS, ()):
        raise Declined("the region around the op must keep to one block")
    for branch in branches:
        for target in branch.successors:
            if target not in blocks and target not in read.root.successors and not read.ask(_MAY_SKIP_TO, (target,)):
                raise Declined("a branch to {} could pass by the definition of a value", target)


def takes_blocks(registry: Registry, region: Region) -> bool:
    if len(region.blocks) > 1:
        return True
    kind = registry.get(region.parent.name)
    if kind is None or kind.open or kind.graph or kind.no_terminator or not kind.regions:
        return False
    return kind.regions[min(region.parent.regions.index(region), len(kind.regions) - 1)].constraint != "block"


def _takes_blocks(read: Reader) -> bool:
    if takes_blocks(read.registry, read.root.block.region):
        return True
    read.watchers.watch_op(read.root.block.region.parent)
    return False


def _may_skip_to(read: Reader, target: Block) -> bool:
    """Whether a successor of the root leads there, and defines nothing that another block uses."""
    for block in read.root.successors:
        if target in block.end.prev.successors and not is_used_beyond([block]):
            return True
    read.watchers.watch_all()
    return False


def is_used_beyond(blocks: Sequence[Block]) -> bool:
    """Whether another block of their region uses a value that one of these defines."""
    inside = set(blocks)
    for block in blocks:
        for value in [*block.arguments, *[result for op in block for result in op.results]]:
            for user in value.users():
                around = user.ancestor_in(block.region)
                if around is None or around.block not in inside:
                    return True
    return False


def _signature(read: Reader, region: Region) -> Items:
    last = region.blocks[0].last if len(region.blocks) == 1 else None
    if last is None or last.successors:
        read.watchers.watch_all()
        raise Declined("only a region of one block can be inlined")
    return tuple([each.type for each in region.blocks[0].arguments]), tuple([value.type for value in last.operands])


# The types that a region of one block takes and yields.
SIGNATURE: Final = Question(_signature, questions.LINKS)
_TAKES_BLOCKS: Final = Question(_takes_blocks, questions.ROOT)
_MAY_SKIP_TO: Final = Question(_may_skip_to, questions.ROOT)


def add_blocks(
    read: Reader, shaper: Reshaper, root: Op, blocks: list[Block], built: list[Op], values: list[Value]
) -> list[Op]:
    """Add the blocks, empty, after that of the root, and give the ops that they held.

    If the last is the rest, its values go into `values`.
    """
    placed, fresh = list[Op](), blocks
    for block in blocks:
        if is_rest(block):
            values.clear()
            values.extend(block.end.prev.operands)
            fresh = blocks[:-1]
        else:
            placed.extend(block.ops())
        block.end.prev = block.end.next = block.end
    if fresh is not blocks:
        _split(read, shaper, root, blocks[-1], built + placed, values)
    index = shaper.index_of(root.block) if fresh else 0
    for block in fresh:
        index += 1
        shaper.add(block, root.block.region, index)
    return placed


def _split(read: Reader, shaper: Reshaper, root: Op, rest: Block, new: list[Op], values: list[Value]) -> None:
    """End the root's block at the root, by moving the cheaper half."""
    block, former = root.block, root.block.arguments
    if root.outputs is None and rest.arguments:
        rest.arguments[0].label = root.label
    branches = _branches_if_first_is_cheaper(read, root)
    if branches is None:
        shaper.split_after(root, rest)
        return
    first = shaper.split_before(root, branches)
    shaper.set_header(block, next_label(block.region), rest.arguments)
    # The old block now stands for the rest, which the new ops have yet to learn.
    renamed = dict[Value, Value](zip(former + rest.arguments, first.arguments + block.arguments, strict=True))
    values[:] = [renamed.get(value, value) for value in values]
    for outer in new:
        for op in outer.nested() if outer.regions else [outer]:
            op.operands = [renamed.get(value, value) for value in op.operands]
        if outer.successors:
            outer.successors = tuple([block if target is rest else target for target in outer.successors])


def _branches_if_first_is_cheaper(read: Reader, root: Op) -> list[Op] | None:
    """The branches to the root's block, if changing them and all up to the root is less work than moving the rest."""
    block, end = root.block, root.block.end
    earlier, later, owed = root, root.next, _COST_OF_RETARGETING
    for argument in block.arguments:
        owed += argument.uses + 1
    while later is not end and (earlier is not end or owed):
        later = later.next
        if earlier is end:
            owed -= 1
        else:
            earlier = earlier.prev
    limit = 2
    while later is not end:
        branches = read.branches.to(block, limit)
        if len(branches) < limit:
            return None if any(branch.regions for branch in branches) else branches
        for _ in range(limit):
            later = later if later is end else later.next
        limit *= 2
    return None


def splice(shaper: Reshaper, placeholder: Op, region: Region, values: list[Value]) -> None:
    """Move the region's ops to the placeholder, and put what it yields in place of the results, in `values` too."""
    block = region.blocks[0]
    last = block.end.prev
    shaper.substitute(block.arguments, placeholder.operands)
    while block.end.next is not last:
        shaper.move(block.end.next, placeholder, True)
    shaper.substitute(placeholder.results, last.operands)
    for index, value in enumerate(values):
        if value.producer is placeholder:
            values[index] = last.operands[value.index if isinstance(value, Result) else 0]
