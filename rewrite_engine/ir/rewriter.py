"""The one way to change IR.

Every edit keeps use counts right, goes into the journal that undo and the trace read, and leaves in `touched` the ops
that were built or whose name, attributes or operands changed. A pure op that loses its last use is erased at once.

Python delivers Ctrl-C only at calls and loops. No call stands between linking or unlinking an op and its entry, so an
interrupted edit can leave use counts wrong, but never the journal.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.ops import WIDE, Location, Op, Value

if TYPE_CHECKING:
    from rewrite_engine.ir.attributes import OpAttributes
    from rewrite_engine.ir.definitions import Registry
    from rewrite_engine.ir.journal import Journal


class Rewriter:
    def __init__(self, registry: Registry, journal: Journal) -> None:
        self.registry = registry
        self.journal = journal
        self.entries = journal.entries
        self.touched: list[Op] = []
        # What `live` holds in the ops this inserts.
        self.stamp = 1
        # Unused ops that stayed for the effects in their regions, which a later edit may remove.
        self.spared: dict[Op, None] = {}
        self._pure: set[str] = set()
        self._positions: dict[Op, tuple[list[Value], dict[Value, list[int]]]] = {}

    def insert(self, op: Op, before: Op) -> None:
        """Add a detached op, with everything nested in it."""
        op.place_before(before)
        op.live = self.stamp
        self.entries.append(op)
        for inner in op.walk() if op.regions else (op,):
            inner.activate(self.stamp)
            self.touched.append(inner)

    def update(self, op: Op, name: str, attrs: OpAttributes, operands: list[Value], loc: Location) -> None:
        """Turn `op` into another op with the same results, so that its users need not change."""
        former = op.operands
        self.entries.append((op, op.name, op.attrs, former, op.loc))
        op.name = name
        op.attrs = attrs
        op.operands = operands
        op.loc = loc
        for value in operands:
            value.add_use(op)
        self.touched.append(op)
        self.release(former)

    def assign(self, target: object, slot: str, content: Any) -> None:
        """Set a field that no use count depends on, such as a value's type."""
        self.entries.append((target, slot, getattr(target, slot)))
        setattr(target, slot, content)

    def replace_uses(self, old: Value, new: Value, keep: Op | None = None) -> None:
        """Make every user of `old`, apart from `keep`, use `new`. The producer of `old` stays even if now unused."""
        links = old.links
        if links is None or not old.uses:
            return
        # Each use has an entry of its own in `links`.
        for user in links if isinstance(links, list) else (links,):
            operands = user.operands
            if len(operands) > WIDE:
                self._replace_in_wide(user, old, new)
            elif user.live and old in operands and user is not keep:
                index = operands.index(old)
                self.entries.append((user, index, old))
                operands[index] = new
                old.uses -= 1
                new.add_use(user)
                self.touched.append(user)

    def _replace_in_wide(self, user: Op, old: Value, new: Value) -> None:
        """Find operands through an index, so that replacing each of n operands is not n searches."""
        if not user.live:
            return
        operands, positions = self._positions.get(user, (None, {}))
        if operands is not user.operands:
            operands, positions = self._positions[user] = user.operands, {}
            for index, value in enumerate(operands):
                positions.setdefault(value, []).append(index)
        for index in positions.pop(old, ()):
            self.entries.append((user, index, old))
            operands[index] = new
            old.uses -= 1
            new.add_use(user)
            positions.setdefault(new, []).append(index)
        self.touched.append(user)

    def replace(self, op: Op, values: Sequence[Value]) -> None:
        """Replace each result of `op` by a value, and erase it."""
        for result, value in zip(op.results, values, strict=True):
            self.replace_uses(result, value)
        self.erase(op)

    def erase(self, op: Op) -> None:
        """Remove an op whose results are unused."""
        self.release(self._unlink(op))

    def _unlink(self, op: Op) -> list[Value]:
        """Take `op` out of its block, and return the values that it and its regions used."""
        op.prev.next = following = op.next
        following.prev = op.prev
        op.live = 0
        self.entries.append(op)
        if not op.regions:
            return op.operands
        used = []
        for inner in op.walk():
            inner.live = 0
            used += inner.operands
        return used

    def release(self, values: list[Any]) -> None:
        """Drop one use of each value, and erase the pure ops that this leaves unused."""
        pure = self._pure
        pending = [*values]
        for value in pending:
            value.uses = uses = value.uses - 1
            if uses:
                continue
            if value.name in pure and value.live and not value.regions:
                # The commonest edit of all, so `_unlink` is written out for it.
                value.prev.next = following = value.next
                following.prev = value.prev
                value.live = 0
                self.entries.append(value)
                pending += value.operands
            elif (op := value.producer) is not None and op.live and self.is_dead(op):
                pending += self._unlink(op)

    def is_dead(self, op: Op) -> bool:
        """Whether nothing uses `op` and running it has no effect."""
        if op.uses or (op.outputs and any(result.uses for result in op.outputs)):
            return False
        definition = self.registry.get(op.name)
        if definition is None or definition.terminator:
            return False
        if definition.effect == "pure" and not definition.effect_of:
            self._pure.add(op.name)
        elif self.registry.effect(op) != "pure":
            if op.regions and (definition.effect != "writes" or definition.effect_of):
                self.spared[op] = None
            return False
        return True

    def roll_back(self, position: int) -> None:
        """Undo and forget every edit since the journal had this many entries."""
        self.journal.discard(position)
        self._positions.clear()
