"""Applies rules until none matches.

The promise: an op that has been swept and is not on the worklist is neither dead nor matchable. One sweep visits every
op, regions first. After each firing, the ops whose match could have changed go back on the worklist: those it
touched, the roots above them as far as any source pattern reaches, and those that are watching what it edited.
"""

from __future__ import annotations

from typing import Final

from rewrite_engine.drivers.progress import Progress
from rewrite_engine.drivers.recording import LimitReached
from rewrite_engine.ir.dominance import BlockDominance
from rewrite_engine.ir.ops import WIDE, Block, Op, Region
from rewrite_engine.rules.runtime.editing import Fired
from rewrite_engine.rules.runtime.flow import ops_in
from rewrite_engine.rules.runtime.running import Run
from rewrite_engine.rules.runtime.stages import ANY_CONSTANT, ANY_OP, ERASE_UNUSED

# What `live` holds in an op that the sweep has yet to reach, in one that it has passed, and in one on the worklist.
_AHEAD: Final = 1
_SWEPT: Final = 2
_QUEUED: Final = 3


class _Kind:
    """Whether ops of one name can be roots, and how many levels below a root they can be matched."""

    def __init__(self, run: Run, name: str) -> None:
        reach = run.stage.reach
        constant = reach.get(ANY_CONSTANT, 0) if run.read.holder(name) else 0
        self.reach: int = max(reach.get(name, 0), reach.get(ANY_OP, 0), constant)
        self.has_rules = run.has_rules(name)


class Greedy:
    def __init__(self, run: Run, limit: int | None, budget: int) -> None:
        self.run = run
        self.rewriter = run.rewriter
        self.watchers = run.read.watchers
        self.limit = limit
        self.progress = Progress(run, budget)
        self.worklist: list[Op] = []
        self._sweeping = True
        self._kinds: dict[str, _Kind] = {}
        self.rewriter.stamp = _SWEPT
        self.watchers.enabled = True

    def drive(self) -> None:
        firings, watchers = self.run.firings, self.watchers
        try:
            self._sweep(self.run.module.op)
            self._sweeping = False
            first, fired = len(firings), -1
            while fired != len(firings) or watchers.woken:
                fired = len(firings)
                spared, self.rewriter.spared = self.rewriter.spared, {}
                watchers.woken.extend(watchers.waiting)
                watchers.woken.extend([op for op in spared if op.live and self.rewriter.is_dead(op)])
                watchers.waiting.clear()
                self._settle(first)
        except LimitReached:
            self.run.editor.verify_built()
            raise
        self.run.editor.verify_built()

    def _sweep(self, parent: Op) -> None:
        """The ops are listed first, since firings may move them."""
        parent.live, firings, woken = _AHEAD, self.run.firings, self.watchers.woken
        for op in _regions_first(parent, []):
            first = len(firings)
            if op.live and (self._visit(op) or woken):
                self._settle(first)

    def _visit(self, op: Op) -> bool:
        """Erase the op if it is dead, or else fire a rule at it. Say whether anything happened."""
        op.live = _SWEPT
        if not op.uses and self.rewriter.is_dead(op):
            self.run.firings.append(Fired(ERASE_UNUSED, len(self.rewriter.entries), op, (), ()))
            self.rewriter.erase(op)
            return True
        fired = self.run.visit(op)
        self.watchers.end_try(fired)
        return fired

    def _settle(self, first: int) -> None:
        """Follow up the edits so far until the worklist is empty. They began with the firing of this index."""
        worklist, done = self.worklist, 0
        self._hear()
        while done < len(worklist):
            op = worklist[done]
            done += 1
            if op.live and self._visit(op):
                self.progress.check(self.run.firings[first].start)
                self._hear()
            elif self.watchers.woken:
                self._hear()
        if worklist:
            worklist.clear()

    def _hear(self) -> None:
        """Queue the ops that the last edits concern."""
        touched, woken = self.rewriter.touched, self.watchers.woken
        if self.limit is not None and len(self.run.firings) >= self.limit:
            raise LimitReached
        for op in touched:
            kind = self._kind(op.name)
            if kind.has_rules or not op.uses:
                self._queue(op)
            if kind.reach and (op.uses or op.outputs):
                self._climb(op, kind.reach)
        touched.clear()
        self.watchers.hear()
        if woken:
            for op in woken:
                self._queue(op)
            woken.clear()

    def _queue(self, op: Op) -> None:
        if self._sweeping and len(op.operands) > WIDE and op.live == _SWEPT:
            # Trying it after each neighbour's firing would take quadratic time.
            self.watchers.waiting[op] = None
        elif op.live == _SWEPT:
            op.live = _QUEUED
            self.worklist.append(op)

    def _kind(self, name: str) -> _Kind:
        kind = self._kinds.get(name)
        if kind is None:
            kind = self._kinds[name] = _Kind(self.run, name)
        return kind

    def _climb(self, op: Op, levels: int) -> None:
        """Queue the roots whose source patterns may read this op."""
        links = op.links
        if levels == 1 and isinstance(links, Op):
            self._queue(links)
            return
        level = [op]
        while level and levels:
            above = []
            for inner in level:
                for user in inner.users() if inner.outputs is None else [u for r in inner.outputs for u in r.users()]:
                    self._queue(user)
                    if self._kind(user.name).reach:
                        above.append(user)
            level = list(dict.fromkeys(above)) if len(above) > 1 else above
            levels -= 1


def _regions_first(parent: Op, found: list[Op]) -> list[Op]:
    for region in parent.regions:
        for block in _sound_blocks(region) if len(region.blocks) > 1 else region.blocks:
            op = block.end.next
            while op is not block.end:
                if op.regions:
                    _regions_first(op, found)
                op.live = _AHEAD
                found.append(op)
                op = op.next
    return found


def _sound_blocks(region: Region) -> list[Block]:
    """The blocks, less those that nothing reaches and that use a value before it is defined, where rules could spin."""
    reachable = BlockDominance(region).reachable
    undefined = {op for block in region.blocks if not reachable(block) for op in block}
    sound = []
    for block in region.blocks:
        tangled = False
        for op in [] if reachable(block) else list(block):
            tangled = tangled or any(value.producer in undefined for value in op.operands)
            undefined.remove(op)
        if not tangled:
            sound.append(block)
        for op in ops_in([block]) if tangled else []:
            op.live = _AHEAD
    return sound
