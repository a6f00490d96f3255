"""Which of two ops comes first, in amortised constant time while ops come and go."""

from __future__ import annotations

from typing import Final

from rewrite_engine.ir.ops import Block, Op

# Room between neighbours for the ops inserted later.
GAP: Final = 1 << 32
# Looking at so many ops is quicker than numbering one.
_NEARBY: Final = 16


class Order:
    """Numbers ops on demand, so that numbers rise along each block. An op that moves or revives must be forgotten."""

    def __init__(self) -> None:
        self._numbers: dict[Op, int] = {}
        # Whether `pos` never falls along a block, stray ops aside, so that it needs no numbers.
        self._as_written: dict[Block, bool] = {}

    def number(self, op: Op) -> int:
        numbers = self._numbers
        known = numbers.get(op)
        if known is not None:
            return known
        end = op.block.end
        before, after, count = op.prev, op.next, 1
        while before is not end and before not in numbers:
            before, count = before.prev, count + 1
        while after is not end and after not in numbers:
            after, count = after.next, count + 1
        low = numbers.get(before, 0)
        # Where the gap is used up, take in more and more following ops until there is room again.
        while after is not end and numbers.get(after, low) - low <= count * count:
            after, count = after.next, count + 1
        step = GAP if after is end else (numbers[after] - low) // (count + 1)
        while (before := before.next) is not after:
            low = numbers[before] = low + step
        return numbers[op]

    def precedes(self, op: Op, other: Op) -> bool:
        """For two ops of one block."""
        first, second = _settled(op), _settled(other)
        if not first.stray and not second.stray and first.pos != second.pos and self._is_as_written(op.block):
            return first.pos < second.pos
        nearby = other
        for _step in range(_NEARBY):
            nearby = nearby.prev
            if nearby is op or not nearby.name:
                return nearby is op
        # Numbering one may renumber the other, so that comes first.
        self.number(other)
        return self.number(op) < self.number(other)

    def _is_as_written(self, block: Block) -> bool:
        found = self._as_written.get(block)
        if found is None:
            op, pos = block.end.next, 0
            while op is not block.end and (op.stray or pos <= op.pos):
                op, pos = op.next, pos if op.stray else op.pos
            found = self._as_written[block] = op is block.end
        return found

    def sorted(self, ops: list[Op]) -> list[Op]:
        for op in ops:
            self.number(op)
        return sorted(ops, key=self.number)

    def forget(self, op: Op) -> None:
        """Its place is about to change, or has."""
        op.stray = True
        if self._numbers:
            self._numbers.pop(op, None)

    def reaches(self, op: Op, user: Op) -> bool:
        """Whether `op` comes earlier in the block of `user` or of an op around it."""
        inner: Op | None = user
        while inner is not None and getattr(inner, "block", None) is not op.block:
            inner = inner.parent
        return inner is not None and self.precedes(op, inner)


def _settled(op: Op) -> Op:
    """The first op from here on that is not stray, if one is near. Otherwise a stray one."""
    for _step in range(_NEARBY):
        if not op.stray or op.next is op.block.end:
            break
        op = op.next
    return op
