"""What one firing did to the module, with each op as it was at the time."""

from __future__ import annotations

from typing import NamedTuple

from rewrite_engine.diagnostics import Span
from rewrite_engine.ir.ops import Op
from rewrite_engine.trace.replay import Replay


class OpView(NamedTuple):
    """An op at one moment. `text` is one line, with regions and large constants left out.

    `location` is where it, or the op that it descends from, stands in the input. `order` sorts ops as the text does.
    """

    name: str
    text: str
    results: tuple[str, ...]
    location: Span
    order: int

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text}>"


class Change(NamedTuple):
    """An op that turned into another in place is both `erased` and `built`."""

    matched: tuple[OpView, ...]
    built: tuple[OpView, ...]
    erased: tuple[OpView, ...]
    updated: tuple[tuple[OpView, OpView], ...]

    def involves(self, word: str) -> bool:
        """Whether an op with this name, or a result with this label, was matched, built or erased."""
        views = (*self.matched, *self.built, *self.erased)
        return any(word == v.name or any(word in (r, r.partition("#")[0]) for r in v.results) for v in views)


def view(replay: Replay, op: Op) -> OpView:
    labels = tuple([result.label for result in op.results])
    return OpView(op.name, replay.brief.line(op), labels, replay.module.span(op), replay.rank[op])


def change_at(replay: Replay, step: int) -> Change:
    edited, matched = replay.edited(step), replay.matched(step)
    ops = sorted(edited, key=replay.rank.__getitem__)
    replay.seek(step - 1)
    before = {op: view(replay, op) for op in dict.fromkeys((*matched, *ops)) if op.live}
    replay.seek(step)
    after = {op: view(replay, op) for op in ops if op.live}
    kept = {op: None for op in after if op in before and "become" not in edited[op]}
    return Change(
        tuple([before[op] for op in matched]),
        tuple([after[op] for op in after if op not in kept]),
        tuple([before[op] for op in ops if op in before and op not in kept]),
        tuple([(before[op], after[op]) for op in kept]),
    )
