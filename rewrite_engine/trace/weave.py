"""Every line that the module ever had, each once, with the steps at which it came and went.

The page gets the text, the diff and the graph of any step from this, so it grows with the input plus the edits.
"""

from __future__ import annotations

from typing import Any

from rewrite_engine.ir.ops import Block, Op, Value
from rewrite_engine.trace.brief import ITEMS, LINE, clip
from rewrite_engine.trace.replay import Replay

# Where a line stands: the rank of an op, then a number that puts the lines around that op in order.
Slot = tuple[int, int]


class Weave:
    """A line is `[born, died, depth, text, quiet]`. `died` is 0 for one that stays, and a `quiet` one is in a region
    that custom syntax leaves out. A line that starts an op goes on with `[op, parent, input line, name, results, type,
    operands]`, where ops go by their rank.
    """

    def __init__(self, replay: Replay, first: int, last: int) -> None:
        self.replay = replay
        self.rank = replay.rank
        self._lines: list[tuple[Slot, list[Any]]] = []
        self._current: dict[Op, dict[Slot, list[Any]]] = {}
        # The depth of each block's ops, and whether they are quiet.
        self._inside: dict[Block, tuple[int, int]] = {}
        for op in replay.seek(first - 1).walk():
            self._write(op, 0)
        for step in range(first, last + 1):
            self._step(step)

    def lines(self) -> list[list[Any]]:
        return [line for _, line in sorted(self._lines, key=lambda item: item[0])]

    def _step(self, step: int) -> None:
        self.replay.seek(step)
        edited = self.replay.edited(step)
        for op in sorted(edited, key=self.rank.__getitem__):
            if op.live:
                self._write(op, step, "become" in edited[op])
            else:
                for inner in op.walk():
                    for line in self._current.pop(inner, {}).values():
                        line[1] = step

    def _write(self, op: Op, step: int, anew: bool = False) -> None:
        old, new = self._current.get(op, {}), {}
        for slot, content in self._content(op).items():
            if slot in old and old[slot][2:] == content and not (anew and slot[1] == 0):
                new[slot] = old.pop(slot)
            else:
                new[slot] = [step, 0, *content]
                self._lines.append((slot, new[slot]))
        for line in old.values():
            line[1] = step
        self._current[op] = new

    def _content(self, op: Op) -> dict[Slot, list[Any]]:
        """A block's end has a rank too, after its ops, which places the lines that close it and open the next."""
        brief, rank = self.replay.brief, self.rank
        depth, quiet = self._inside[op.block] if op.parent else (0, 0)
        first, *pieces = brief.pieces(op)
        printed = {region: (header, piece) for (region, header, _), piece in zip(brief.regions, pieces, strict=True)}
        operands = [self._operand(value) for value in op.operands[:ITEMS]]
        results = op.results
        labels = [value.label for value in results[:ITEMS]]
        type = brief.show(results[0].type) if len(results) == 1 else ""
        about = rank[op], rank[op.parent or op], self.replay.module.span(op).line, op.name, labels, type, operands
        content = {(rank[op], 0): [depth, first + "{" * bool(pieces), quiet, *about]}
        place, left = rank[op], len(pieces)
        for number, region in enumerate(op.regions, 1):
            header, piece = printed.get(region, (False, None))
            for block in region.blocks:
                self._inside[block] = depth + 1, int(quiet or piece is None)
                if piece is not None and (header or block is not region.blocks[0]):
                    arguments = ", ".join([brief.parameter(argument) for argument in block.arguments[:ITEMS]])
                    text = clip(f"{block.label}({arguments}):" if arguments else f"{block.label}:", LINE)
                    content[place, 2 * number - 1] = [depth, text, quiet]
                place = rank[block.end]
            if piece is not None:
                left -= 1
                content[place, 2 * number] = [depth, f"}}{piece}{'{' * bool(left)}", quiet]
        return content

    def _operand(self, value: Value) -> int | list[str]:
        """The rank of the producer, or the label and type of a block argument."""
        producer = value.producer
        return self.rank[producer] if producer else [value.label, self.replay.brief.show(value.type)]
