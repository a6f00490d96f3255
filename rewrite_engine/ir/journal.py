"""The record of a run's edits, which can take the IR back to any point in it and forward again.

An entry holds the state that the IR does not have right now, so making its edit and undoing it are the same swap.

Python delivers Ctrl-C only at calls and loops, and neither stands inside a swap. So an interrupted edit can leave use
counts wrong, which `recount` mends, but each entry always knows whether it is `applied`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, TypeVar

from rewrite_engine.ir.ops import Argument, Block, Op, Origin, Value

if TYPE_CHECKING:
    from mypy_extensions import u8

    from rewrite_engine.ir.attributes import OpAttributes
    from rewrite_engine.ir.types import Type

Found = TypeVar("Found")

# How often a seek starts again after an exception, such as Ctrl-C held down, before it gives way.
_ATTEMPTS: Final = 100


class Entry:
    """One edit to `op`."""

    __slots__ = ("applied", "op")

    op: Op
    applied: bool

    def swap(self) -> None:
        """Make the edit if it is not applied, and otherwise undo it."""
        raise NotImplementedError

    def values(self) -> list[Value]:
        """The values whose users the edit changed."""
        return []


class Presence(Entry):
    """An op comes or goes, with all that it holds. It remembers its neighbours either way."""

    __slots__ = ()

    def __init__(self, op: Op) -> None:
        self.op = op
        self.applied = False

    def link(self, stamp: u8, linked: list[Op]) -> None:
        """Add the op and all that it holds to `linked`."""
        op = self.op
        op.prev.next = op
        op.next.prev = op
        op.live = stamp
        self.applied = not self.applied
        first = len(linked)
        linked.append(op)
        op.add_inner(linked)
        for index in range(first, len(linked)):
            linked[index].activate(stamp)

    def unlink(self) -> None:
        op = self.op
        op.prev.next = op.next
        op.next.prev = op.prev
        op.live = 0
        self.applied = not self.applied
        if op.regions:
            for inner in op.nested():
                inner.live = 0
                _drop_uses(inner.operands)
        else:
            _drop_uses(op.operands)

    def values(self) -> list[Value]:
        op = self.op
        return [value for inner in op.nested() for value in inner.operands] if op.regions else op.operands


class Inserted(Presence):
    __slots__ = ()

    def swap(self) -> None:
        if self.applied:
            self.unlink()
        else:
            self.link(1, [])


class Erased(Presence):
    __slots__ = ()

    def swap(self) -> None:
        if self.applied:
            self.link(1, [])
        else:
            self.unlink()


class Moved(Entry):
    """An op goes in front of `anchor`, with all that it holds."""

    __slots__ = ("anchor",)

    def __init__(self, op: Op, anchor: Op) -> None:
        self.op = op
        self.applied = False
        self.anchor = anchor

    def swap(self) -> None:
        op, anchor = self.op, self.anchor
        op.prev.next = self.anchor = op.next
        op.next.prev = op.prev
        op.prev, op.next, op.block = anchor.prev, anchor, anchor.block
        anchor.prev.next = op
        anchor.prev = op
        self.applied = not self.applied

    def values(self) -> list[Value]:
        return self.op.operands


class Relabelled(Entry):
    """A result of `op`, or an argument of one of its blocks, takes another label, just before it moves."""

    __slots__ = ("label", "value")

    def __init__(self, op: Op, value: Value, label: str) -> None:
        self.op = op
        self.applied = False
        self.value = value
        self.label = label

    def swap(self) -> None:
        self.value.label, self.label = self.label, self.value.label
        self.applied = not self.applied


class Rewired(Entry):
    """One operand changes."""

    __slots__ = ("index", "value")

    def __init__(self, op: Op, index: int, value: Value) -> None:
        self.op = op
        self.applied = False
        self.index = index
        self.value = value

    def swap(self) -> None:
        operands, new = self.op.operands, self.value
        self.value = old = operands[self.index]
        operands[self.index] = new
        self.applied = not self.applied
        old.uses -= 1
        new.add_use(self.op)

    def values(self) -> list[Value]:
        operands = self.op.operands
        return [self.value, operands[self.index]] if self.index < len(operands) else [self.value]


class Became(Entry):
    """An op turns into another with the same results, so that its users need not change."""

    __slots__ = ("attrs", "name", "operands", "origin")

    def __init__(self, op: Op, name: str, attrs: OpAttributes, operands: list[Value], origin: Origin) -> None:
        self.op = op
        self.applied = False
        self.name = name
        self.attrs = attrs
        self.operands = operands
        self.origin = origin

    def swap(self) -> None:
        op = self.op
        op.origin, self.origin = self.origin, op.origin
        op.name, self.name = self.name, op.name
        op.attrs, self.attrs = self.attrs, op.attrs
        op.operands, self.operands = self.operands, op.operands
        self.applied = not self.applied
        for value in op.operands:
            value.add_use(op)
        _drop_uses(self.operands)

    def values(self) -> list[Value]:
        return self.operands + self.op.operands


class Retyped(Entry):
    """A result of `op`, or an argument of one of its blocks, changes its type."""

    __slots__ = ("type", "value")

    def __init__(self, value: Value, type: Type) -> None:
        self.op = holder_of(value)
        self.applied = False
        self.value = value
        self.type = type

    def swap(self) -> None:
        self.value.type, self.type = self.type, self.value.type
        self.applied = not self.applied


class Listed(Entry):
    """An empty block `comes` to a region of `op` at this index, or goes from there."""

    __slots__ = ("block", "comes", "index")

    def __init__(self, block: Block, index: int, comes: bool) -> None:
        self.op = block.region.parent
        self.applied = False
        self.block = block
        self.index = index
        self.comes = comes

    def swap(self) -> None:
        blocks, index = self.block.region.blocks, self.index
        # This comes first, since Ctrl-C may be heard as `insert` returns.
        self.applied = not self.applied
        if self.applied == self.comes:
            blocks.insert(index, self.block)
        else:
            del blocks[index]


class Headed(Entry):
    """A block of `op` takes another label and other arguments."""

    __slots__ = ("arguments", "block", "label")

    def __init__(self, block: Block, label: str, arguments: list[Argument]) -> None:
        self.op = block.region.parent
        self.applied = False
        self.block = block
        self.label = label
        self.arguments = arguments

    def swap(self) -> None:
        block = self.block
        block.label, self.label = self.label, block.label
        block.arguments, self.arguments = self.arguments, block.arguments
        self.applied = not self.applied


def holder_of(value: Value) -> Op:
    """The op that defines a value, or whose block takes it."""
    if isinstance(value, Argument):
        return value.block.region.parent
    producer = value.producer
    assert producer is not None
    return producer


def _drop_uses(values: list[Value]) -> None:
    for value in values:
        value.uses -= 1


class Journal:
    """The edits of one run on the IR under `root`. `later` is the journal of the next run on it."""

    def __init__(self, root: Op, earlier: Journal | None = None) -> None:
        self.root = root
        self.entries: list[Entry] = []
        self.undone = 0
        self.later: Journal | None = None
        if earlier is not None:
            earlier.later = self

    @property
    def position(self) -> int:
        """How many entries the IR reflects."""
        return len(self.entries) - self.undone

    def seek(self, position: int) -> None:
        """Undo or redo until the IR reflects the first `position` entries. Ctrl-C takes effect once it does."""
        _seek_all([(self, position)], damaged=False)

    def undo_all(self, interrupted: bool) -> None:
        """Go back to the start. If the run was `interrupted`, its last edit may have been cut short."""
        _seek_all([(self, 0)], damaged=interrupted)

    def discard(self, position: int) -> None:
        """Undo and forget the entries from `position` on."""
        self.seek(position)
        del self.entries[position:]
        self.undone = 0

    def revisit(self, look: Callable[[], Found]) -> Found:
        """Call `look` with later runs set aside, so that it may `seek`, and then put the module back as it was."""
        chain = [self]
        while (later := chain[-1].later) is not None:
            chain.append(later)
        now = [(journal, journal.position) for journal in chain]
        try:
            _seek_all([(journal, 0) for journal in chain[:0:-1]], damaged=False)
            found = look()
            _seek_all(now, damaged=False)
        except BaseException:
            # Later runs are undone first, in case the exception came before they were all set aside.
            _seek_all([(journal, 0) for journal in chain[:0:-1]] + now, damaged=True)
            raise
        return found

    def step_to(self, position: int) -> None:
        """`seek`, without its guard. It can be repeated after an exception."""
        entries = self.entries
        while (now := len(entries) - self.undone) != position:
            forward = position > now
            entry = entries[now if forward else now - 1]
            if entry.applied != forward:
                entry.swap()
            self.undone += -1 if forward else 1

    def settle(self) -> None:
        """Finish a step that an exception cut between an entry's swap and its count."""
        entries, now = self.entries, self.position
        if now < len(entries) and entries[now].applied:
            self.undone -= 1
        elif now and not entries[now - 1].applied:
            self.undone += 1


def _seek_all(goals: list[tuple[Journal, int]], damaged: bool) -> None:
    """Bring each journal to its position in turn, whatever interrupts, and only then raise that."""
    interruption: BaseException | None = None
    done = attempts = 0
    while attempts < _ATTEMPTS:
        try:
            while done < len(goals):
                journal, position = goals[done]
                if damaged:
                    journal.settle()
                journal.step_to(position)
                done += 1
            if damaged:
                for journal, _ in goals[:1]:
                    recount(journal.root)
            break
        except BaseException as error:
            interruption, damaged = error, True
            attempts += 1
    if interruption is not None:
        raise interruption


def recount(root: Op) -> None:
    """Work out every use afresh."""
    ops = root.nested()
    for op in ops:
        for result in op.results:
            result.uses = 0
        for block in op.blocks():
            for argument in block.arguments:
                argument.uses = 0
    for op in ops:
        op.activate()
