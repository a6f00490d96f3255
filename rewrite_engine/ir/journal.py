"""The record of a run's edits, which can take the IR back to any point in it and forward again.

Each entry holds the state that the IR does not have right now, so playing one both makes an edit and turns the entry
into its own inverse:

    op                                    the op was inserted or erased; it remembers its neighbours either way
    (op, index, value)                    one operand changed
    (op, name, attrs, operands, loc)      the op became another op with the same results
    (object, slot, content)               any other field of a value, block or region changed
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from rewrite_engine.ir.ops import Op

Entry: TypeAlias = "Op | tuple[Any, ...]"


class Journal:
    """The edits of one run. `later` is the journal of the next run on the same module."""

    def __init__(self, earlier: Journal | None = None) -> None:
        self.entries: list[Entry] = []
        self.undone = 0
        self.later: Journal | None = None
        if earlier:
            earlier.later = self

    @property
    def position(self) -> int:
        """How many entries the IR reflects."""
        return len(self.entries) - self.undone

    def seek(self, position: int) -> None:
        """Undo or redo until the IR reflects the first `position` entries."""
        entries, now = self.entries, self.position
        for index in range(now, position) if position > now else range(now - 1, position - 1, -1):
            entries[index] = _play(entries[index])
        self.undone = len(entries) - position

    def discard(self, position: int) -> None:
        """Undo and forget the entries from `position` on."""
        self.seek(position)
        del self.entries[position:]
        self.undone = 0

    @contextmanager
    def revisited(self) -> Iterator[None]:
        """Set later runs aside, so that `seek` is safe, and afterwards put the module back as it was."""
        chain = [self]
        while chain[-1].later:
            chain.append(chain[-1].later)
        positions = [journal.position for journal in chain]
        try:
            for journal in reversed(chain[1:]):
                journal.seek(0)
            yield
        finally:
            for journal, position in zip(chain, positions, strict=True):
                journal.seek(position)


def recount(root: Op) -> None:
    """Work out every use afresh, after an edit that was cut short."""
    ops = list(root.walk())
    for op in ops:
        for value in (*op.results, *(a for block in op.blocks() for a in block.arguments)):
            value.uses = 0
    for op in ops:
        op.activate()


def _play(entry: Entry) -> Entry:
    if isinstance(entry, Op):
        _toggle(entry)
        return entry
    if len(entry) == 5:
        op, name, attrs, operands, loc = entry
        inverse = (op, op.name, op.attrs, op.operands, op.loc)
        _release(op)
        op.name, op.attrs, op.operands, op.loc = name, attrs, operands, loc
        op.activate()
        return inverse
    target, key, content = entry
    if isinstance(key, str):
        current = getattr(target, key)
        setattr(target, key, content)
    else:
        current = target.operands[key]
        current.uses -= 1
        target.operands[key] = content
        content.add_use(target)
    return target, key, current


def _toggle(op: Op) -> None:
    if op.live:
        op.prev.next, op.next.prev = op.next, op.prev
        for inner in op.walk():
            _release(inner)
    else:
        op.prev.next = op.next.prev = op
        for inner in op.walk():
            inner.activate()


def _release(op: Op) -> None:
    op.live = 0
    for value in op.operands:
        value.uses -= 1
