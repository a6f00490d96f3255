"""Finding an earlier op that equals a given one."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.ops import Argument, Block, Op
from rewrite_engine.ir.parts import holds_elided
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.rules.runtime.watching import Watchers

if TYPE_CHECKING:
    from rewrite_engine.text.module import Module

# An op's block, then all that equal ops share.
Key: TypeAlias = tuple[object, ...]


class Twins:
    """Keeps the first op of each key among those asked about so far. An entry may be out of date."""

    def __init__(self, module: Module, rewriter: Rewriter, watchers: Watchers) -> None:
        self.module = module
        self.registry = rewriter.registry
        self.order = rewriter.order
        self.watchers = watchers
        self.rewriter = rewriter
        self._asked: Op | None = None
        self._found: Op | None = None
        self._moment = (0, 0)
        self._first: dict[Key, Op] = {}
        # Ops in inner blocks that would take a twin with this key, should one appear.
        self._waiting: dict[Key, list[Op]] = {}
        # What several ops with regions have in common. Only for those is it worth reading the regions.
        self._crowded: dict[Key, Op | None] = {}
        self._outer: dict[Block, list[Block]] = {}
        self._reshapes = rewriter.reshapes
        self._elided: dict[OpAttributes, bool] = {}

    def earlier(self, op: Op, is_constant: bool) -> Op | None:
        """The last twin that was found is kept until the next edit, since a sieve and then its rule both ask."""
        moment = len(self.rewriter.entries), self.rewriter.rollbacks
        if op is not self._asked or self._found is None or moment != self._moment:
            self._asked, self._moment, self._found = op, moment, self._search(op, is_constant)
        return self._found

    def _search(self, op: Op, is_constant: bool) -> Op | None:
        self.watchers.looks_outward = True
        if not op.regions and self._is_only_user(op):
            return None
        key, block, count = self._key(op), op.block, len(self._first)
        if self._first.setdefault(key, op) is not op:
            twin = self._current(key)
            if twin is not None and self.order.precedes(twin, op):
                return twin
            self._first[key] = op
            if twin is not None:
                self.watchers.woken.append(twin)
        if self._waiting and count == len(self._first) and key in self._waiting:
            self.watchers.woken.extend(self._waiting.pop(key))
        if op.operands:
            # No op outside this block can use a value from inside it.
            first = op.operands[0]
            if isinstance(first, (Op, Argument)) and first.block is block:
                return None
        elif not is_constant:
            # An op without operands, such as the index of a loop, may mean something else outside.
            return None
        return self._outer_twin(op, key)

    def _is_only_user(self, op: Op) -> bool:
        """The only user of a value has no twin, and gets no entry until one comes. It stays first among the users."""
        for value in op.operands:
            if value.uses == 1 and op.live:
                value.links = op
                return True
        for value in op.operands:
            links = value.links
            first = links[0] if isinstance(links, list) else op
            alike = first is not op and first.name is op.name and not first.regions and first.operands == op.operands
            if alike and first.live:
                count = len(self._first)
                self._first.setdefault(self._key(first), first)
                if count != len(self._first) and first.block is not op.block:
                    self.watchers.woken.append(first)
        return False

    def _key(self, op: Op) -> Key:
        operands = op.operands
        if len(operands) <= 2 and op.outputs is None and not op.regions:
            first, last = operands[0] if operands else None, operands[1] if len(operands) == 2 else None
            return op.block, op.name, op.attrs, op.type, first, last
        parts: list[object] = [op.block, op.name, op.attrs, op.result_types]
        parts.extend(operands)
        if op.regions and self._is_crowded(tuple(parts[1:]), op):
            self.watchers.watch_all()
            parts.append(_contents(op))
        return tuple(parts)

    def _is_crowded(self, head: Key, op: Op) -> bool:
        alone = self._crowded.setdefault(head, op)
        if alone is not op and alone is not None:
            self._crowded[head] = None
            self.watchers.woken.append(alone)
        return alone is not op

    def _current(self, key: Key) -> Op | None:
        """The op that has this key now, unless it holds a constant that is not known to equal any other."""
        op = self._first.get(key)
        if op is None or not op.live or self._key(op) != key:
            return None
        return None if self.is_unknown(op) else op

    def is_unknown(self, op: Op) -> bool:
        """Whether it holds a constant whose elements were elided."""
        return any(self._holds_elided(inner) for inner in op.nested()) if op.regions else self._holds_elided(op)

    def _holds_elided(self, op: Op) -> bool:
        found = self._elided.get(op.attrs)
        if found is None:
            found = self._elided[op.attrs] = holds_elided(op.attrs, self.module.aliases)
        return found

    def _blocks_around(self, block: Block) -> list[Block]:
        """The other blocks whose ops this one can use."""
        found = [] if block is block.region.blocks[0] else [block.region.blocks[0]]
        holder = block.region.parent
        definition = self.registry.get(holder.name)
        if definition is None or definition.open or definition.isolated or definition.masks or not holder.parent:
            return found
        return [*found, holder.block, *self._blocks_around(holder.block)]

    def _outer_twin(self, op: Op, key: Key) -> Op | None:
        if self._reshapes != self.rewriter.reshapes:
            self._outer, self._reshapes = {}, self.rewriter.reshapes
        blocks = self._outer.get(op.block)
        if blocks is None:
            blocks = self._outer[op.block] = self._blocks_around(op.block)
        for block in blocks:
            outer_key = (block, *key[1:])
            twin = self._current(outer_key)
            around = None if twin is None else op.ancestor_in(block.region)
            if twin is not None and around is not None and (around.block is not block or self.order.reaches(twin, op)):
                return twin
            self._waiting.setdefault(outer_key, []).append(op)
            # So a key without an entry has nobody waiting.
            self._first.setdefault(outer_key, op)
        return None


def _contents(op: Op) -> Key:
    """An op's regions, with the values and blocks that they define replaced by numbers."""
    ops = op.nested()
    blocks = [block for inner in ops for block in inner.blocks()]
    values = [*[value for block in blocks for value in block.arguments], *[v for inner in ops for v in inner.results]]
    numbers: dict[object, object] = {item: number for number, item in enumerate([*blocks, *values])}
    parts: list[object] = [*[value.type for value in values], *[len(block.arguments) for block in blocks]]
    for inner in ops[1:]:
        sizes = tuple([len(region.blocks) for region in inner.regions])
        links = [numbers.get(item, item) for item in [inner.block, *inner.operands, *inner.successors]]
        parts.append((inner.name, inner.attrs, len(inner.results), sizes, *links))
    return tuple(parts)
