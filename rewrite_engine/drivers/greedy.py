"""Applies rules until none matches.

The promise: an op that has been swept and is not on the worklist is neither dead nor matchable. One sweep visits every
op, regions first. After each firing, the ops whose match could have changed go back on the worklist: those it
touched, the roots above them as far as any source pattern reaches, and those that left a note when they read more.
"""

from __future__ import annotations

from collections import deque
from itertools import count

from rewrite_engine.drivers.progress import Progress
from rewrite_engine.drivers.recording import LimitReached
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.rules.runtime.compiled import ANY_CONSTANT, ANY_OP, ERASE_UNUSED, Stage
from rewrite_engine.rules.runtime.matching import FEW_USES
from rewrite_engine.rules.runtime.run import Run

# Each run marks ops with two numbers of its own, so that no marks need clearing.
_stamps = count(2, 2)


class Greedy:
    def __init__(self, run: Run, stage: Stage, limit: int | None, budget: int) -> None:
        self.run = run
        self.stage = stage
        self.limit = limit
        self.progress = Progress(run, budget)
        self.swept = run.rewriter.stamp = next(_stamps)
        self.queued = self.swept + 1
        self.worklist: deque[Op] = deque()
        self.matchers = stage.matchers
        self.touched = run.rewriter.touched
        self.fallback = stage.matchers.get(ANY_OP)
        self._reach: dict[str, int] = {}
        # The ops that no pattern has below its root, and those that are at most one level below.
        self._unmatched: set[str] = set()
        self._shallow: set[str] = set()
        self._heard = len(run.entries)
        # The limit is checked along with the watchers.
        run.watching = limit is not None

    def drive(self) -> None:
        run = self.run
        self._sweep(run.module.op)
        first, fired = len(run.firings), -1
        while fired != len(run.firings) or run.woken:
            fired = len(run.firings)
            run.woken += [*run.watching_all, *run.rewriter.spared]
            run.watching_all.clear()
            run.rewriter.spared.clear()
            self._wake_watchers()
            self._settle(first)

    def _sweep(self, parent: Op) -> None:
        run, swept, settle = self.run, self.swept, self._settle
        matchers, fallback = self.matchers, self.fallback
        for region in parent.regions:
            for block in _sound_blocks(region) if len(region.blocks) > 1 else region.blocks:
                op = block.end
                while True:
                    op = op.next
                    if op.uses and not op.regions:
                        # `_visit`, written out for the ordinary op. One that has uses has not been erased.
                        op.live = swept
                        match = matchers.get(op.name, fallback)
                        if match is not None and match(run, op):
                            settle()
                        continue
                    if op is block.end:
                        break
                    if op.regions and op.live:
                        self._sweep(op)
                    if op.live:
                        op.live = swept
                        if self._visit(op):
                            settle()

    def _visit(self, op: Op) -> bool:
        """Erase the op if it is dead, or else fire a rule at it. Say whether anything happened."""
        run = self.run
        if not op.uses and run.rewriter.is_dead(op):
            run.firings.append((ERASE_UNUSED, len(run.entries), op, (), ()))
            run.rewriter.erase(op)
            return True
        match = self.matchers.get(op.name, self.fallback)
        return match is not None and match(run, op)

    def _settle(self, first: int | None = None) -> None:
        """Follow up the edits so far until the worklist is empty. They began with the last firing, or the `first`."""
        worklist = self.worklist
        while True:
            for op in self.touched:
                if op.live == self.swept:
                    op.live = self.queued
                    worklist.append(op)
                # Mostly there is nothing to climb, or one level, to one user that the sweep has yet to get to.
                if op.name in self._unmatched:
                    continue
                if op.name not in self._shallow or not isinstance(op.links, Op) or op.links.live == self.swept:
                    self._climb(op)
            self.touched.clear()
            if self.run.watching:
                self._wake_watchers()
            while worklist:
                op = worklist.popleft()
                if op.live:
                    op.live = self.swept
                    if self._visit(op):
                        break
            else:
                return
            first = len(self.run.firings) - 2 if first is None else first
            self.progress.check(self.run.firings[first][1])

    def _reach_of(self, name: str) -> int:
        if name not in self._reach:
            reach, definition = self.stage.reach, self.run.registry.get(name)
            constant = reach.get(ANY_CONSTANT, 0) if definition and definition.constant else 0
            self._reach[name] = max(reach.get(name, 0), reach.get(ANY_OP, 0), constant)
            if self._reach[name] < 2:
                (self._shallow if self._reach[name] else self._unmatched).add(name)
        return self._reach[name]

    def _climb(self, op: Op) -> None:
        """Queue the roots whose source patterns may read this op."""
        swept, level = self.swept, [op]
        for _ in range(self._reach_of(op.name)):
            above = []
            for inner in level:
                for user in inner.users() if inner.outputs is None else _users(inner):
                    if user.live == swept:
                        user.live = self.queued
                        self.worklist.append(user)
                    if user.name not in self._unmatched:
                        above.append(user)
            if not above:
                return
            level = list(dict.fromkeys(above)) if len(above) > 1 else above

    def _wake_watchers(self) -> None:
        """Queue the roots that asked to hear of the edits made since the last call."""
        run = self.run
        if self.limit is not None and len(run.firings) >= self.limit:
            raise LimitReached
        woken, by_op, by_uses, by_few = run.woken, run.watching_op, run.watching_uses, run.watching_for_few
        for entry in run.entries[self._heard :] if run.watching else ():
            op = entry if isinstance(entry, Op) else entry[0]
            if op in by_op:
                woken += by_op.pop(op)
            for value in _affected(entry) if by_uses or by_few else ():
                if value in by_uses:
                    woken += by_uses.pop(value)
                if value in by_few and value.uses <= FEW_USES:
                    woken += by_few.pop(value)
        self._heard = len(run.entries)
        for op in woken:
            if op.live == self.swept:
                op.live = self.queued
                self.worklist.append(op)
        woken.clear()


def _users(op: Op) -> list[Op]:
    return [user for result in op.results for user in result.users()]


def _affected(entry: Op | tuple) -> list[Value]:  # type: ignore[type-arg]
    """The values whose users an edit changed."""
    if isinstance(entry, Op):
        return [value for op in entry.walk() for value in op.operands] if entry.regions else entry.operands
    if len(entry) == 5:
        return [*entry[3], *entry[0].operands]
    user, index, former = entry
    return [former, *user.operands[index : index + 1]]


def _sound_blocks(region: Region) -> list[Block]:
    """The blocks, less those that nothing reaches and that use a value before it is defined, where rules could spin."""
    reached, frontier = {region.blocks[0]}, [region.blocks[0]]
    for block in frontier:
        for successor in block.last.successors if block.last else ():
            if successor not in reached:
                reached.add(successor)
                frontier.append(successor)
    undefined = {op for block in region.blocks if block not in reached for op in block}
    sound = []
    for block in region.blocks:
        tangled = False
        for op in () if block in reached else block:
            tangled |= any(value.producer in undefined for value in op.operands)
            undefined.remove(op)
        sound += [] if tangled else [block]
    return sound
