"""Finding an earlier op that equals a given one.

Ops are filed under a digest of their block and of all that equal ops share. Two that are unlike have one digest about
once in 2**60 times, and then a twin may be missed, but no op is ever taken for one.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.copying import same_op
from rewrite_engine.ir.ops import Argument, Block, Op
from rewrite_engine.ir.parts import holds_elided
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.rules.runtime.watching import Watchers

if TYPE_CHECKING:
    from mypy_extensions import i64

    from rewrite_engine.text.module import Module

_MULTIPLIER: Final = 0x1E3779B97F4A7C15
_DIGEST_BITS: Final = (1 << 62) - 1


class _Entry:
    """The first op with a digest among those asked about so far. It may have changed or gone since."""

    def __init__(self, digest: i64, op: Op, following: _Entry | None) -> None:
        self.digest = digest
        self.op = op
        self.following = following
        # Ops in inner blocks that would take a twin with this digest, should one appear.
        self.waiting: list[Op] | None = None


class _Table:
    """Entries by their digests. A dictionary would need an object for each key, and three times as long."""

    def __init__(self) -> None:
        self._chains: list[_Entry | None] = [None] * 64
        self.count = 0

    def entry(self, digest: i64, op: Op) -> _Entry:
        """If there is none yet, one is made for this op."""
        slot = digest & (len(self._chains) - 1)
        first = entry = self._chains[slot]
        while entry is not None:
            if entry.digest == digest:
                return entry
            entry = entry.following
        entry = self._chains[slot] = _Entry(digest, op, first)
        self.count += 1
        if self.count > len(self._chains):
            self._grow()
        return entry

    def _grow(self) -> None:
        chains: list[_Entry | None] = [None] * (8 * len(self._chains))
        for first in self._chains:
            entry = first
            while entry is not None:
                slot, following = entry.digest & (len(chains) - 1), entry.following
                entry.following, chains[slot] = chains[slot], entry
                entry = following
        self._chains = chains


class Twins:
    def __init__(self, module: Module, rewriter: Rewriter, watchers: Watchers) -> None:
        self.module = module
        self.registry = rewriter.registry
        self.order = rewriter.order
        self.watchers = watchers
        self.rewriter = rewriter
        self._asked: Op | None = None
        self._found: Op | None = None
        self._edits = self._rollbacks = 0
        self._table = _Table()
        # Ops with regions, by all but those. Only where several have that in common are the regions worth reading.
        self._heads = _Table()
        self._outer: dict[Block, list[Block]] = {}
        self._reshapes = rewriter.reshapes
        self._elided: dict[OpAttributes, bool] = {}

    def earlier(self, op: Op, is_constant: bool) -> Op | None:
        """The last twin that was found is kept until the next edit, since a sieve and then its rule both ask."""
        edits, rollbacks = len(self.rewriter.entries), self.rewriter.rollbacks
        if op is not self._asked or self._found is None or edits != self._edits or rollbacks != self._rollbacks:
            self._asked, self._edits, self._rollbacks = op, edits, rollbacks
            self._found = self._search(op, is_constant)
        return self._found

    def _search(self, op: Op, is_constant: bool) -> Op | None:
        self.watchers.looks_outward = True
        if len(op.regions) == 0 and self._is_only_user(op):
            return None
        digest, block = _digest(op), op.block
        if len(op.regions):
            if not self._is_crowded(digest, op):
                return None
            self.watchers.watch_inside(op)
            digest = _with_regions(digest, op)
        entry = self._table.entry(_mixed(digest, id(block)), op)
        if entry.op is not op:
            twin = self._current(entry, op, block)
            if twin is not None and self.order.precedes(twin, op):
                return twin
            entry.op = op
            if twin is not None:
                self.watchers.woken.append(twin)
        if entry.waiting is not None:
            self.watchers.woken.extend(entry.waiting)
            entry.waiting = None
        if len(op.operands):
            # No op outside this block can use a value from inside it.
            first = op.operands[0]
            if isinstance(first, (Op, Argument)) and first.block is block:
                return None
        elif not is_constant:
            # An op without operands, such as the index of a loop, may mean something else outside.
            return None
        return self._outer_twin(op, digest)

    def _is_only_user(self, op: Op) -> bool:
        """The only user of a value has no twin, and gets no entry until one comes. It stays first among the users."""
        for value in op.operands:
            if value.uses == 1 and op.live:
                value.links = op
                return True
        for value in op.operands:
            links = value.links
            first = links[0] if isinstance(links, list) else op
            if first is not op and first.name is op.name and first.live and _are_equal(first, op):
                count = self._table.count
                self._table.entry(_mixed(_digest(first), id(first.block)), first)
                if count != self._table.count and first.block is not op.block:
                    self.watchers.woken.append(first)
        return False

    def _is_crowded(self, digest: i64, op: Op) -> bool:
        """`waiting` is there once a second op has come."""
        head = self._heads.entry(digest, op)
        if head.op is not op and head.waiting is None:
            head.waiting = []
            self.watchers.woken.append(head.op)
        return head.waiting is not None

    def _current(self, entry: _Entry, op: Op, block: Block) -> Op | None:
        """The entry's op, if it is still in this block, and is known to equal this one."""
        twin = entry.op
        if not twin.live or twin.block is not block or twin is op or not _are_equal(twin, op):
            return None
        return None if self.is_unknown(twin) else twin

    def is_unknown(self, op: Op) -> bool:
        """Whether it holds a constant whose elements were elided."""
        return any(self.holds_elided(inner) for inner in op.nested()) if op.regions else self.holds_elided(op)

    def holds_elided(self, op: Op) -> bool:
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

    def _outer_twin(self, op: Op, digest: i64) -> Op | None:
        if self._reshapes != self.rewriter.reshapes:
            self._outer, self._reshapes = {}, self.rewriter.reshapes
        blocks = self._outer.get(op.block)
        if blocks is None:
            blocks = self._outer[op.block] = self._blocks_around(op.block)
        for block in blocks:
            entry = self._table.entry(_mixed(digest, id(block)), op)
            twin = self._current(entry, op, block)
            around = None if twin is None else op.ancestor_in(block.region)
            if twin is not None and around is not None and (around.block is not block or self.order.reaches(twin, op)):
                return twin
            if entry.waiting is None:
                entry.waiting = [op]
            else:
                entry.waiting.append(op)
        return None


def _mixed(digest: i64, number: i64) -> i64:
    digest = ((digest ^ number) * _MULTIPLIER) & _DIGEST_BITS
    return digest ^ (digest >> 31)


def _form_digest(op: Op) -> i64:
    digest = _mixed(_mixed(_mixed(0, id(op.name)), id(op.attrs)), id(op.type))
    if op.outputs is not None:
        for result in op.outputs:
            digest = _mixed(digest, id(result.type))
    return digest


def _digest(op: Op) -> i64:
    digest = _form_digest(op)
    for value in op.operands:
        digest = _mixed(digest, id(value))
    return digest


def _with_regions(digest: i64, op: Op) -> i64:
    """Add what an op holds. The values and blocks that are defined in there count by their numbers."""
    ops = op.nested()
    numbers: dict[object, int] = {}
    for inner in ops:
        for region in inner.regions:
            digest = _mixed(digest, len(region.blocks))
            for block in region.blocks:
                numbers[block] = len(numbers)
                digest = _mixed(digest, len(block.arguments))
                for argument in block.arguments:
                    numbers[argument] = len(numbers)
                    digest = _mixed(digest, id(argument.type))
        for result in inner.results:
            numbers[result] = len(numbers)
    for inner in ops[1:]:
        digest = _mixed(_mixed(digest, _form_digest(inner)), numbers[inner.block])
        for value in inner.operands:
            digest = _mixed(digest, numbers.get(value, id(value)))
        for block in inner.successors:
            digest = _mixed(digest, numbers.get(block, id(block)))
    return digest


def _are_equal(op: Op, other: Op) -> bool:
    if op.outputs is not None or len(op.regions) or len(other.regions):
        return same_op(op, other)
    alike = op.name is other.name and op.attrs is other.attrs and op.type is other.type
    return alike and op.operands == other.operands
