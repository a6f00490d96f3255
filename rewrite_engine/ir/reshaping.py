"""Edits to blocks, made of the rewriter's own. Each costs as much as the ops that it moves, whatever they hold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from rewrite_engine.ir.journal import Headed, Listed, Relabelled
from rewrite_engine.ir.labels import Labels
from rewrite_engine.ir.ops import Argument, Block, Op, Region, Value
from rewrite_engine.ir.rewriter import Rewriter

_NEARBY: Final = 8
_BLOCK_LABELS: Final = [f"^bb{number}" for number in range(256)]


class Reshaper:
    def __init__(self, rewriter: Rewriter, labels: Labels) -> None:
        self.rewriter = rewriter
        self.labels = labels
        # Where the last two searches that had to go far ended. The next is likely to end near one of them.
        self._near = [0, 0]

    def index_of(self, block: Block) -> int:
        blocks, near = block.region.blocks, self._near
        if blocks[-1] is block:
            return len(blocks) - 1
        for which in range(2):
            for index in range(max(near[which] - _NEARBY, 0), min(near[which] + _NEARBY, len(blocks))):
                if blocks[index] is block:
                    near[which] = index
                    return index
        self._near = [blocks.index(block), near[0]]
        return self._near[0]

    def add(self, block: Block, region: Region, index: int) -> None:
        """Add an empty block."""
        block.region = region
        block.label = block.label or next_label(region)
        self.rewriter.reshapes += 1
        self.rewriter.make(Listed(block, index, True))

    def remove(self, blocks: Sequence[Block]) -> None:
        """Erase blocks that no other branches to or uses a value of."""
        freed: list[Value] = []
        for block in blocks:
            while block.end.prev is not block.end:
                freed.extend(self.rewriter.unlink(block.end.prev))
        self.rewriter.reshapes += 1
        for block in blocks:
            self.rewriter.make(Listed(block, self.index_of(block), False))
        self.rewriter.collect(freed)

    def set_header(self, block: Block, label: str, like: Sequence[Argument]) -> None:
        """Give a block a label, and new arguments that take over the uses of these. Its others must be unused."""
        arguments = [Argument(block, index, each.type, each.label, each.loc) for index, each in enumerate(like)]
        self.rewriter.make(Headed(block, label, arguments))
        self.substitute(like, arguments)

    def substitute(self, old: Sequence[Value], new: Sequence[Value]) -> None:
        for index in range(len(old)):
            self.rewriter.replace_uses(old[index], new[index])

    def move(self, op: Op, before: Op, backwards: bool) -> None:
        """Move an op under fresh labels. Unless it goes `backwards` in the text, those inside it could clash too."""
        if op.regions and not backwards:
            self._relabel_inside(op)
        self.rewriter.move(op, before, self.labels.take() if op.outputs is None or op.outputs else "")

    def _relabel_inside(self, op: Op) -> None:
        for inner in op.nested():
            for block in inner.blocks():
                for argument in block.arguments:
                    self.rewriter.make(Relabelled(inner, argument, self.labels.take()))
            if inner is not op:
                self.rewriter.relabel(inner, self.labels.take())

    def retarget(self, branch: Op, old: Block, new: Block) -> None:
        labels = [result.label for result in branch.results]
        targets = [new if block is old else block for block in branch.successors]
        twin = Op.create(
            branch.name, list(branch.operands), branch.attrs, branch.result_types, labels, branch.pos, (), targets
        )
        twin.loc = branch.loc
        self.rewriter.insert(twin, branch)
        self.rewriter.replace(branch, list(twin.results))

    def split_before(self, op: Op, branches: Sequence[Op]) -> Block:
        """Give all up to and including `op` to a new block, with the label and arguments, and these branches to it."""
        block, first = op.block, Block(op.block.label)
        for argument in block.arguments:
            first.add_argument(argument.type, argument.label, argument.loc)
        self.add(first, block.region, self.index_of(block))
        while op.block is block:
            self.rewriter.move(block.end.next, first.end)
        self.substitute(block.arguments, first.arguments)
        for branch in branches:
            self.retarget(branch, block, first)
        return first

    def split_after(self, op: Op, second: Block) -> None:
        """Give all that follows `op` to an empty block, which comes next."""
        self.add(second, op.block.region, self.index_of(op.block) + 1)
        while op.next is not op.block.end:
            self.rewriter.move(op.next, second.end)

    def merge(self, branch: Op, values: Sequence[Value]) -> None:
        """Put the ops of a branch's one successor in its place, with these values for the arguments."""
        block = branch.successors[0]
        distance = self.index_of(block) - self.index_of(branch.block)
        self.substitute(block.arguments, values)
        while block.end.next is not block.end:
            if distance == 1:
                self.rewriter.move(block.end.next, branch)
            else:
                self.move(block.end.next, branch, distance > 0)
        self.rewriter.erase(branch)
        self.remove([block])


def next_label(region: Region) -> str:
    """It may be taken, and then the printer picks another."""
    count = len(region.blocks)
    return _BLOCK_LABELS[count] if count < len(_BLOCK_LABELS) else f"^bb{count}"
