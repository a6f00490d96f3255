"""The one way to change IR.

Every edit keeps use counts right, goes into the journal that undo and the trace read, and leaves in `touched` the ops
that were built or whose name, attributes or operands changed. A pure op that loses its last use is erased at once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from rewrite_engine.ir.effects import Effects
from rewrite_engine.ir.journal import Became, Entry, Erased, Inserted, Journal, Moved, Relabelled, Retyped, Rewired
from rewrite_engine.ir.ops import WIDE, Op, Origin, Result, Value
from rewrite_engine.ir.order import Order

if TYPE_CHECKING:
    from mypy_extensions import u8

    from rewrite_engine.ir.attributes import OpAttributes
    from rewrite_engine.ir.definitions import Registry
    from rewrite_engine.ir.types import Type

# What an op's name says about erasing it once it is unused.
_NEVER: Final = 0
_ALWAYS: Final = 1
_DEPENDS: Final = 2


class _Positions:
    """Where each value stands among the operands of a wide op."""

    def __init__(self, operands: list[Value]) -> None:
        self.operands = operands
        self.of: dict[Value, list[int]] = {}
        for index, value in enumerate(operands):
            self.of.setdefault(value, []).append(index)


class Rewriter:
    def __init__(self, registry: Registry, journal: Journal) -> None:
        self.registry = registry
        self.effects = Effects(registry.get, remembering=True)
        self.journal = journal
        self.entries = journal.entries
        self.order = Order()
        self.touched: list[Op] = []
        # What `live` holds in the ops this inserts.
        self.stamp: u8 = 1
        # Unused ops that stayed for the effects in their regions, which a later edit may remove.
        self.spared: dict[Op, None] = {}
        self.rollbacks = 0
        # How often ops or blocks have changed places.
        self.reshapes = 0
        self._erasable: dict[str, int] = {}
        self._positions: dict[Op, _Positions] = {}

    def make(self, entry: Entry) -> None:
        self.entries.append(entry)
        entry.swap()

    def insert(self, op: Op, before: Op) -> None:
        """Add a detached op, with everything nested in it."""
        op.prev = before.prev
        op.next = before
        op.block = before.block
        op.stray = op.pos != before.pos or before.stray or before is before.block.end
        entry = Inserted(op)
        self.entries.append(entry)
        entry.link(self.stamp, self.touched)

    def move(self, op: Op, before: Op, label: str = "") -> None:
        """Put an op of the module in front of another, at a cost that does not depend on what it holds.

        Names are scoped by region, so give a fresh `label` unless the op is sure to pass no namesake.
        """
        if before is op or before is op.next:
            return
        if label:
            self.relabel(op, label)
        self.reshapes += 1
        self.order.forget(op)
        self.make(Moved(op, before))
        self.touched.append(op)

    def relabel(self, op: Op, label: str) -> None:
        """Rename the results of an op that is about to move, or that is inside one."""
        if op.outputs is None:
            self.make(Relabelled(op, op, label))
        else:
            for result in op.outputs:
                self.make(Relabelled(op, result, f"{label}#{result.index}"))

    def update(self, op: Op, name: str, attrs: OpAttributes, operands: list[Value], origin: Origin) -> None:
        """Turn `op` into another op with the same results."""
        former = op.operands
        self.make(Became(op, name, attrs, operands, origin))
        self.touched.append(op)
        self.collect(former)

    def retype(self, value: Value, type: Type) -> None:
        self.make(Retyped(value, type))

    def replace_uses(self, old: Value, new: Value, keep: Op | None = None) -> None:
        """Make every user of `old`, apart from `keep`, use `new`. The producer of `old` stays even if now unused."""
        links = old.links
        if links is None or not old.uses:
            return
        if isinstance(links, Op):
            self._replace_in(links, old, new, keep)
        else:
            # Each use has an entry of its own in `links`.
            for user in links:
                self._replace_in(user, old, new, keep)

    def _replace_in(self, user: Op, old: Value, new: Value, keep: Op | None) -> None:
        if not user.live or user is keep:
            return
        operands = user.operands
        if len(operands) > WIDE:
            self._replace_in_wide(user, old, new)
            return
        for index in range(len(operands)):
            if operands[index] is old:
                self.make(Rewired(user, index, new))
                self.touched.append(user)
                return

    def _replace_in_wide(self, user: Op, old: Value, new: Value) -> None:
        """Find operands through an index, so that replacing each of n operands is not n searches."""
        positions = self._positions.get(user)
        if positions is None or positions.operands is not user.operands:
            positions = self._positions[user] = _Positions(user.operands)
        for index in positions.of.pop(old, []):
            self.make(Rewired(user, index, new))
            positions.of.setdefault(new, []).append(index)
        self.touched.append(user)

    def replace(self, op: Op, values: list[Value]) -> None:
        """Replace each result of `op` by a value, if any are given, and erase it."""
        outputs = op.outputs
        for index in range(len(values)):
            self.replace_uses(op if outputs is None else outputs[index], values[index])
        self.erase(op)

    def erase(self, op: Op) -> None:
        """Remove an op whose results are unused."""
        self.collect(self.unlink(op))

    def unlink(self, op: Op) -> list[Value]:
        """Take `op` out of its block, and return the values that it and its regions used."""
        return self._take_out(op).values()

    def _take_out(self, op: Op) -> Erased:
        entry = Erased(op)
        self.entries.append(entry)
        entry.unlink()
        return entry

    def collect(self, values: list[Value]) -> None:
        """Erase the ops of these values that are dead, then those that this leaves dead, and so on."""
        entries, done = self.entries, len(self.entries)
        while True:
            for value in values:
                if not value.uses:
                    producer = value.op if isinstance(value, Result) else value
                    if isinstance(producer, Op) and producer.live and self.is_dead(producer):
                        self._take_out(producer)
            if done == len(entries):
                return
            values = entries[done].values()
            done += 1

    def is_dead(self, op: Op) -> bool:
        """Whether nothing uses `op` and running it has no effect."""
        if op.uses:
            return False
        if op.outputs is not None:
            for result in op.outputs:
                if result.uses:
                    return False
        if self.is_erasable(op):
            return True
        if op.regions and self._erasable.get(op.name) == _DEPENDS:
            self.spared[op] = None
        return False

    def is_erasable(self, op: Op) -> bool:
        """Whether running `op` has no effect, and it does not end its block."""
        erasable = self._erasable.get(op.name)
        if erasable is None:
            erasable = self._erasable[op.name] = self._judge(op.name)
        return self.effects.of(op) == "pure" if erasable == _DEPENDS else erasable == _ALWAYS

    def _judge(self, name: str) -> int:
        definition = self.registry.get(name)
        if definition is None or definition.terminator:
            return _NEVER
        if definition.effect_of is not None or definition.effect == "nested":
            return _DEPENDS
        return _ALWAYS if definition.effect == "pure" else _NEVER

    def roll_back(self, position: int) -> None:
        """Undo and forget every edit since the journal had this many entries."""
        undone = self.entries[position:]
        self.journal.discard(position)
        for entry in undone:
            self.order.forget(entry.op)
        self.rollbacks += 1
        self.reshapes += 1
        self._positions.clear()
