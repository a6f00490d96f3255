"""Who must hear of which edits: the roots whose rules read beyond their patterns, and the answers that are kept."""

from __future__ import annotations

from typing import Final, TypeAlias, cast

from rewrite_engine.ir.journal import Entry, Erased, Headed, Inserted, Moved, Rewired
from rewrite_engine.ir.ops import Op, Region, Value
from rewrite_engine.rules.runtime import questions
from rewrite_engine.rules.runtime.keys import Seen
from rewrite_engine.rules.runtime.values import Data, Declined

# A guard on uses that cannot hold with more than this many needs no new try until the count is back down.
FEW: Final = 64
_CROWD: Final = 4


class Answer:
    """A kept answer, or the reason why there was none. It listens for edits in place of those who ask for it."""

    def __init__(self, position: int) -> None:
        self.value: Data = None
        self.declined: Declined | None = None
        self.listeners: list[Op | Answer] = []
        self.stale = False
        # It read the root, and so serves no other.
        self.private = False
        # It may have read anything, and so holds only while the journal stays at `position`.
        self.open = False
        self.position = position


_Table: TypeAlias = dict[Value, list[Op | Answer]]


def _enlist(table: _Table, value: Value, listener: Op | Answer) -> None:
    listeners = table.get(value) if value.watched else None
    if listeners is None:
        table[value], value.watched = [listener], True
    elif listeners[-1] is not listener:
        listeners.append(listener)


class Watchers:
    """What is read is put down to the `answer` being worked out, or else to the `root` being tried.

    `woken` has the roots to try again now, and `waiting` those to try once the worklist is empty.
    """

    def __init__(self, entries: list[Entry], root: Op) -> None:
        self.entries = entries
        self.enabled = False
        # Ops look for twins in the blocks around them, which change when an op that holds it moves.
        self.looks_outward = False
        self.root = root
        self.answer: Answer | None = None
        self.woken: list[Op] = []
        self.waiting: dict[Op, None] = {}
        self._by_op: _Table = {}
        self._by_place: _Table = {}
        self._by_uses: _Table = {}
        self._by_few_uses: _Table = {}
        self._by_inside: _Table = {}
        self._heard = len(entries)
        # What the root has read in this try: tables and values by turns, and whether that might be anything.
        self._read = Seen()
        self._read_anything = False

    def end_try(self, fired: bool) -> None:
        """A root at which a rule has fired is gone or will be tried again, and so need not listen."""
        read = self._read
        if not fired:
            for index in range(0, read.count, 2):
                _enlist(cast(_Table, read.items[index]), cast(Value, read.items[index + 1]), self.root)
            if self._read_anything:
                self.waiting[self.root] = None
        read.count, self._read_anything = 0, False

    def _listen(self, table: _Table, value: Value) -> None:
        read = self._read
        if self.answer is not None:
            _enlist(table, value, self.answer)
        elif not read.count or read.items[read.count - 1] is not value or read.items[read.count - 2] is not table:
            read.add(table)
            read.add(value)

    def watch_op(self, value: Value) -> None:
        """Hear if its op's name, attributes or operands change, or it is erased or moved."""
        self._watch(self._by_op, value)

    def watch_place(self, value: Value) -> None:
        """The same, and also if an op moves or is built next to it. It may be the end of a block."""
        self._watch(self._by_place, value)

    def _watch(self, table: _Table, value: Value) -> None:
        op = value if isinstance(value, Op) else value.producer
        if self.enabled and op is not None and (op is not self.root or self.answer is not None):
            self._listen(table, op)

    def watch_inside(self, op: Op) -> None:
        """Hear of any edit in its regions, once the worklist is empty."""
        if self.enabled:
            self._listen(self._by_inside, op)

    def watch_all(self) -> None:
        if self.answer is not None:
            self.answer.open = True
        elif self.enabled:
            self._read_anything = True

    def watch_argument(self, reads: int, subject: Data) -> None:
        """Listen for what a question declares that it reads, given its first argument."""
        if reads & questions.ANYTHING:
            self.watch_all()
        if reads & questions.ROOT and self.answer is not None:
            self.answer.private = True
        if not reads & (questions.FEW_USES | questions.USES | questions.OP):
            return
        if isinstance(subject, (Op, Value)):
            if reads & (questions.FEW_USES | questions.USES):
                self._watch_uses(subject, bool(reads & questions.USES))
            op = subject.producer
            if op is not None and reads & questions.OP:
                self._watch_parts(reads, op)
        elif isinstance(subject, Region) and reads & questions.OP:
            for block in subject.blocks:
                self.watch_place(block.end.prev)
            if reads & questions.INSIDE and hasattr(subject, "parent"):
                self.watch_inside(subject.parent)

    def _watch_parts(self, reads: int, op: Op) -> None:
        self.watch_op(op)
        if reads & questions.INSIDE and op.regions:
            self.watch_inside(op)
            # The ops inside may use constants from anywhere.
            if reads & questions.CONSTANTS:
                self.watch_all()
        # The driver itself tries the users of an op that turns into a constant.
        if reads & questions.CONSTANTS and (op is not self.root or self.answer is not None):
            for value in op.operands:
                self.watch_op(value)

    def _watch_uses(self, value: Value, exactly: bool) -> None:
        if isinstance(value, Op) and value.outputs is not None:
            for result in value.outputs:
                self._watch_uses(result, exactly)
        elif value.uses <= FEW:
            self._listen(self._by_uses, value)
        else:
            self._listen(self._by_few_uses, value)
            if exactly:
                self.watch_all()

    def watch_found(self, found: Data) -> None:
        if isinstance(found, tuple):
            for item in found:
                self.watch_found(item)
        elif isinstance(found, (Op, Value)):
            self.watch_place(found)

    def follow(self, answer: Answer) -> None:
        """Make whoever is asking depend on all that `answer` does."""
        listener = self.root if self.answer is None else self.answer
        if not answer.listeners or answer.listeners[-1] is not listener:
            answer.listeners.append(listener)
        if answer.open:
            self.watch_all()
        if answer.private and self.answer is not None:
            self.answer.private = True

    def hear(self) -> None:
        """Tell the listeners of the edits made since the last call."""
        entries, start = self.entries, self._heard
        self._heard = len(entries)
        on_uses = bool(self._by_uses) or bool(self._by_few_uses)
        on_inside = bool(self._by_inside)
        if not on_uses and not on_inside and not self._by_op and not self._by_place and not self.looks_outward:
            return
        for index in range(start, len(entries)):
            entry = entries[index]
            op = entry.op
            self._wake_op(op)
            if on_inside:
                self._wake_around(op)
            if isinstance(entry, Rewired) and on_uses and entry.index < len(op.operands):
                self._wake_uses(entry.value)
                self._wake_uses(op.operands[entry.index])
                continue
            if isinstance(entry, Erased) and op.regions:
                for inner in op.nested():
                    self._wake_op(inner)
            elif isinstance(entry, Inserted) and op.live and op.next is op.block.end:
                # Any other new op stands in front of one that the same firing edits.
                self._wake(self._by_place, op.prev)
            elif isinstance(entry, Moved):
                self._wake(self._by_place, op.prev)
                self._wake(self._by_place, op.next)
                self._wake(self._by_place, entry.anchor)
                if on_inside:
                    self._wake_around(entry.anchor)
                if op.regions and self.looks_outward:
                    self.woken.extend(op.nested())
            elif isinstance(entry, Headed):
                self._wake(self._by_place, entry.block.end)
            if on_uses:
                for value in entry.values():
                    self._wake_uses(value)

    def _wake_op(self, op: Op) -> None:
        if op.watched:
            self._wake(self._by_op, op)
            self._wake(self._by_place, op)

    def _wake_uses(self, value: Value) -> None:
        if value.watched:
            self._wake(self._by_uses, value)
            if value.uses <= FEW:
                self._wake(self._by_few_uses, value)

    def _wake_around(self, op: Op) -> None:
        while True:
            if op.watched and len(op.regions) and op in self._by_inside:
                self._tell(self._by_inside.pop(op), True)
            if op.is_top:
                return
            op = op.block.region.parent

    def _wake(self, table: _Table, value: Value) -> None:
        if value.watched and len(table) and value in table:
            self._tell(table.pop(value), False)

    def _tell(self, listeners: list[Op | Answer], later: bool) -> None:
        """A crowd waits, or else all the callers of a function would be tried again after each edit to its body."""
        later = later or len(listeners) > _CROWD
        for listener in listeners:
            if isinstance(listener, Answer):
                if not listener.stale:
                    listener.stale = True
                    self._tell(listener.listeners, later)
            elif later:
                self.waiting[listener] = None
            else:
                self.woken.append(listener)
