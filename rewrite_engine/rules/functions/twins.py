"""Finding equal ops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.copying import same_op
from rewrite_engine.ir.ops import Block, Op
from rewrite_engine.rules.runtime.matching import as_op

if TYPE_CHECKING:
    from rewrite_engine.rules.runtime.run import Run


class _Table:
    """The ops asked about so far, by block and by what makes them equal. An entry may be out of date."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.ops: dict[tuple[Block, tuple[Any, ...]], list[Op]] = {}
        # Ops in other blocks that would take a twin from this one, should it get one.
        self.waiting: dict[tuple[Block, tuple[Any, ...]], list[Op]] = {}
        self._blocks: dict[Block, list[Block]] = {}

    def blocks(self, block: Block) -> list[Block]:
        """The block, and the blocks around it whose ops it can use."""
        if block not in self._blocks:
            self._blocks[block] = list(self._outward(block))
        return self._blocks[block]

    def _outward(self, block: Block) -> Iterator[Block]:
        while True:
            yield from dict.fromkeys((block, block.region.blocks[0]))
            holder = block.region.parent
            definition = self.run.registry.get(holder.name)
            if definition is None or definition.open or definition.isolated or holder.parent is None:
                return
            block = holder.block

    def key(self, op: Op) -> tuple[Any, ...]:
        return (op.name, op.attrs, op.type or op.result_types, *op.operands)

    def precedes(self, twin: Op, op: Op) -> bool:
        inner = op
        while inner.block.region is not twin.block.region:
            inner = inner.block.region.parent
        return inner.block is not twin.block or self.run.order.reaches(twin, inner)


def earlier_twin(run: Run, op: Any) -> Op | None:
    """An equal op that is sure to run first, or none. It looks among the ops that it has been asked about."""
    table, found = run.state(_Table), as_op(op)
    key = table.key(found)
    home, *outer = table.blocks(found.block)
    for block in (home, *outer):
        for twin in table.ops.get((block, key), ()):
            if twin is found or not twin.live or table.key(twin) != key:
                continue
            if found.regions and not same_op(twin, found):
                run.watch_all()
                run.watching_all[twin] = None
            elif table.precedes(twin, found):
                return twin
            elif block is home:
                run.woken.append(twin)
    known = table.ops.get((home, key))
    if known is None or found not in known:
        table.ops[home, key] = [found, *(twin for twin in known or () if twin.live)]
        run.woken += table.waiting.pop((home, key), ())
    for block in outer:
        table.waiting.setdefault((block, key), []).append(found)
    return None
