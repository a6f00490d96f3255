"""The branches of each region. The index catches up with the journal when asked, so edits cost it nothing."""

from __future__ import annotations

from rewrite_engine.ir.dominance import BlockDominance
from rewrite_engine.ir.journal import Listed, Moved, Presence
from rewrite_engine.ir.ops import Argument, Block, Op, Region, Value
from rewrite_engine.ir.rewriter import Rewriter


class Branches:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        # For each region that has been asked about, the ops that have branched in it, by name. Some no longer do.
        self._ops: dict[Region, dict[str, list[Op]]] = {}
        # Likewise the ops that have branched to each block of those regions.
        self._to: dict[Block, list[Op]] = {}
        self._dominance: dict[Region, BlockDominance] = {}
        self._heard = self._rollbacks = 0

    def _index(self, region: Region) -> None:
        self._catch_up()
        if region not in self._ops:
            self._ops[region] = {}
            for block in region.blocks:
                self._note(block.end.prev)

    def to(self, block: Block, limit: int | None) -> list[Op]:
        """The ops that branch to a block, the newest first."""
        self._index(block.region)
        noted, found = self._to.setdefault(block, []), dict[Op, None]()
        while noted and (limit is None or len(found) < limit):
            op = noted.pop()
            if op.live and block in op.successors:
                found[op] = None
        ops = list(found)
        noted.extend(ops[::-1])
        return ops

    def dominates(self, value: Value, at: Op) -> bool:
        """Whether an op in front of `at`, which may be the end of a block, could use the value."""
        if isinstance(value, Argument):
            return self.precedes(value.block.end.next, at)
        op = value.producer
        return op is not None and op.live != 0 and op.parent is not None and self.precedes(op.next, at)

    def precedes(self, first: Op, second: Op) -> bool:
        """Whether a value defined just in front of `first` could be used in front of `second`."""
        region, around = first.block.region, second
        while around.block.region is not region:
            around = around.block.region.parent
            kind = self.rewriter.registry.get(around.name)
            if around.parent is None or (kind is not None and kind.isolated):
                return False
        if around.block is first.block:
            end, order = first.block.end, self.rewriter.order
            return around is first or around is end or (first is not end and order.precedes(first, around))
        self._index(region)
        if region not in self._dominance:
            self._dominance[region] = BlockDominance(region)
        return self._dominance[region].dominates(first.block, around.block)

    def names(self, region: Region) -> tuple[str, ...]:
        self._index(region)
        for name, ops in self._ops[region].items():
            while ops and not (ops[-1].live and ops[-1].name is name and ops[-1].successors):
                ops.pop()
        return tuple([name for name, ops in self._ops[region].items() if ops])

    def _catch_up(self) -> None:
        rewriter = self.rewriter
        if self._rollbacks != rewriter.rollbacks:
            self._ops, self._to, self._dominance = {}, {}, {}
        for entry in rewriter.entries[self._heard :] if self._ops else []:
            if isinstance(entry, Listed):
                self._forget_dominance(entry.block)
            elif entry.op.successors:
                self._note(entry.op)
                if isinstance(entry, (Presence, Moved)):
                    self._forget_dominance(entry.op.block)
        self._heard, self._rollbacks = len(rewriter.entries), rewriter.rollbacks

    def _forget_dominance(self, block: Block) -> None:
        if self._dominance:
            self._dominance.pop(block.region, None)

    def _note(self, op: Op) -> None:
        if op.successors and op.live and op.block.region in self._ops:
            self._ops[op.block.region].setdefault(op.name, []).append(op)
            for block in op.successors:
                self._to.setdefault(block, []).append(op)
