"""Where ops stand: which values an op can use, and what may write between two ops."""

from __future__ import annotations

from rewrite_engine.ir.journal import Moved, Rewired
from rewrite_engine.ir.ops import Argument, Op, Value
from rewrite_engine.ir.rewriter import Rewriter


def is_within(op: Op | None, outer: Op) -> bool:
    while op is not None and op is not outer:
        op = op.parent
    return op is not None


class Placement:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self.order = rewriter.order
        # For an op that a match would carry down, the last op up to which nothing writes.
        self._clear_until: dict[Op, Op] = {}
        self._heard = self._rollbacks = 0

    def is_visible(self, value: Value, at: Op) -> bool:
        """Whether an op in front of `at` could use the value. One that is not in the module yet counts."""
        if isinstance(value, Argument):
            block = value.block
            return block is at.block or not block.region.parent.live or at.ancestor_in(block.region) is not None
        op = value.producer
        if op is None or not op.live:
            return True
        around = None if op.parent is None else at.ancestor_in(op.block.region)
        if around is None:
            return False
        return around.block is not op.block or self.order.precedes(op, around)

    def is_carried(self, op: Op) -> bool:
        """Whether using an op further down could change what it gives. One without results is only looked at."""
        return bool(op.live and op.results) and op.parent is not None and self.rewriter.effects.of(op) != "pure"

    def obstacle(self, op: Op, root: Op) -> Op | None:
        """An op that may write and may run between `op` and the root."""
        around = root.ancestor_in(op.block.region)
        if around is None or around is op:
            return None
        if around.block is not op.block:
            others = [other for block in op.block.region.blocks for other in block if other is not block.last]
            return next((o for o in others if o is not op and o is not root and self.writes(o)), None)
        if around is not root and self.writes(around):
            return around
        return self._writer_between(op, around) if self.order.reaches(op, around) else None

    def writes(self, op: Op) -> bool:
        return self.rewriter.effects.of(op) == "writes"

    def _writer_between(self, early: Op, late: Op) -> Op | None:
        """Remembers how far the way from `early` is clear, so that its many users do not each walk it."""
        self._catch_up()
        number, reached = self.order.number, self._clear_until.get(early, early)
        while not reached.live and reached is not early.block.end:
            reached = reached.prev
        if reached is early.block.end or number(reached) < number(early):
            reached = early
        while number(reached) < number(late) and reached.next is not late and not self.writes(reached.next):
            reached = reached.next
        self._clear_until[early] = reached
        return reached.next if number(reached) < number(late) and reached.next is not late else None

    def _catch_up(self) -> None:
        """Forget the clear ways once an op that writes has been built, or any op has moved."""
        rewriter = self.rewriter
        if self._clear_until and (
            self._rollbacks != rewriter.rollbacks
            or any(
                isinstance(entry, Moved) or (not isinstance(entry, Rewired) and entry.op.live and self.writes(entry.op))
                for entry in rewriter.entries[self._heard :]
            )
        ):
            self._clear_until.clear()
        self._heard, self._rollbacks = len(rewriter.entries), rewriter.rollbacks
