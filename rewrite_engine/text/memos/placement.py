"""Which ops need their surroundings checked, when many branches or uses of a symbol are alike."""

from __future__ import annotations

from rewrite_engine.ir.attributes import SymbolRefAttr
from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.ops import Block, Op
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.ir.types import DialectType
from rewrite_engine.text.memos.outline import with_types


class _Needs:
    """Whether the check of an op looks only at the ops that give its `operands`, and whether the op uses `symbols`."""

    def __init__(self, op: Op, registry: Registry) -> None:
        definition = registry.get(op.name)
        self.operands = definition is not None and definition.context_is_operands
        self.symbols = any(isinstance(item, SymbolRefAttr) for item in op.attrs.all.values())


class _Surroundings:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._forms = Trail()
        self._tables: dict[Block, Op | None] = {}

    def trail(self, op: Op) -> Trail | None:
        """Ops with one trail get the same verdict from `verify_placement`."""
        if len(op.regions):
            return None
        named = self._forms.then(op.name).then(op.attrs)
        needs = named.note
        if not isinstance(needs, _Needs):
            needs = named.note = _Needs(op, self._registry)
        branches = len(op.successors) > 0
        if needs.operands and not branches:
            return _with_producers(named, op)
        last = (needs.symbols or branches) and op.next is op.block.end
        trail = with_types(named, op) if (branches if last else needs.symbols) else None
        if trail is None:
            return None
        trail = trail.then(last)
        if needs.symbols:
            trail = trail.then(self._table(op))
        for block in op.successors:
            trail = trail.then(block is op.block.region.blocks[0])
            for argument in block.arguments:
                trail = trail.then(argument.type)
        return trail

    def _table(self, op: Op) -> Op | None:
        """The first op around this one in which a symbol is looked for."""
        if op.block not in self._tables:
            owner = op.parent
            while owner is not None:
                definition = self._registry.get(owner.name)
                if definition is None or definition.open or definition.symbol_table:
                    break
                owner = owner.parent
            self._tables[op.block] = owner
        return self._tables[op.block]


def _with_producers(named: Trail, op: Op) -> Trail | None:
    trail = with_types(named, op)
    if trail is None:
        return None
    places = trail.note
    if not isinstance(places, list):
        places = trail.note = [at for at, value in enumerate(op.operands) if isinstance(value.type, DialectType)]
    for place in places:
        producer = op.operands[place].producer
        trail = trail.then(False) if producer is None else trail.then(producer.name).then(producer.attrs)
    return trail.then(True)


def unlike(ops: list[Op], registry: Registry) -> list[Op]:
    """These ops, without any that must get the same verdict from `verify_placement` as an earlier one."""
    surroundings = _Surroundings(registry)
    kept = []
    for op in ops:
        trail = surroundings.trail(op)
        if trail is None or trail.note is NOTHING:
            kept.append(op)
        if trail is not None:
            trail.note = op
    return kept
