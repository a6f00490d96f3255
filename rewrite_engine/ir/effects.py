"""What running an op may do, its regions included."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.trails import NOTHING, Trail

if TYPE_CHECKING:
    from rewrite_engine.ir.definitions import Effect, OpDef


class _Kind:
    """What a name says. Where the effect or the risk depends on the op, the definition is asked."""

    def __init__(self, definition: OpDef | None, remembering: bool) -> None:
        self.effect: Effect = "writes" if definition is None else definition.effect
        self.may_trap = definition is None or definition.may_trap
        self.varying = definition if definition is not None and definition.effect_of is not None else None
        self.risky = definition if definition is not None and definition.safe_if is not None else None
        # An op that has been opened has the effect of its former definition only if it fits that in every way.
        self.forms = Trail() if remembering and definition is not None and definition.closed is None else None

    def own_effect(self, op: Op) -> Effect:
        if self.varying is None:
            return self.effect
        if self.forms is None:
            return self.varying.own_effect(op)
        key = self.forms.then(op.attrs)
        for value in op.operands:
            key = key.then(value.type)
        key = key.then(op.result_types)
        if key.note is NOTHING:
            key.note = self.varying.own_effect(op)
        effect: Effect = key.note
        return effect


class Effects:
    """One that is `remembering` keeps types and attributes alive, and so should not outlive their module."""

    def __init__(self, find: Callable[[str], OpDef | None], remembering: bool = False) -> None:
        self._remembering = remembering
        self._find = find
        self._kinds: dict[str, _Kind] = {}

    def _kind(self, name: str) -> _Kind:
        kind = self._kinds.get(name)
        if kind is None:
            kind = self._kinds[name] = _Kind(self._find(name), self._remembering)
        return kind

    def of(self, op: Op) -> Effect:
        """Never `nested`."""
        own = self._kind(op.name).own_effect(op)
        if own != "nested":
            return own
        found: Effect = "pure"
        for region in op.regions:
            for block in region.blocks:
                # What writes mostly comes last.
                inner = block.end.prev
                while inner is not block.end:
                    effect = self.of(inner)
                    if effect == "writes":
                        return effect
                    found, inner = effect if effect == "reads" else found, inner.prev
        return found

    def is_speculatable(self, op: Op) -> bool:
        """Whether the op has no effects and may run where the program would not have run it.

        The answer depends on the ops inside it, and on which of their operands and its own are constants.
        """
        return all(self._is_safe(inner) for inner in op.nested()) if op.regions else self._is_safe(op)

    def _is_safe(self, op: Op) -> bool:
        kind = self._kind(op.name)
        if kind.may_trap or kind.own_effect(op) in ("reads", "writes"):
            return False
        risky = kind.risky
        return risky is None or risky.safe_if is None or risky.safe_if(op, risky.plain(op.attrs))
