"""The ops that a rule builds. They stay detached, in `pending`, until the rule is sure to fire."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from typing import Final

from rewrite_engine.ir.attributes import NO_ATTRIBUTES, Attribute, OpAttributes
from rewrite_engine.ir.copying import Copier, result_labels
from rewrite_engine.ir.definitions import Invalid, OpDef
from rewrite_engine.ir.labels import Labels
from rewrite_engine.ir.mapping import as_several
from rewrite_engine.ir.ops import WIDE, Block, Op, Region, Value
from rewrite_engine.ir.trails import Trail
from rewrite_engine.ir.types import Type
from rewrite_engine.ir.verifier import verify_op
from rewrite_engine.rules.runtime import composing, flow, keys, questions, splitting
from rewrite_engine.rules.runtime.coercing import spread
from rewrite_engine.rules.runtime.questions import Question
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.stages import CAST, Misbuilt, Site, Stage
from rewrite_engine.rules.runtime.values import Data, Declined, Items, describe

# The position of a new op until it takes that of the op it helps to replace.
UNPLACED: Final = -1
MAX_OPERANDS: Final = 1_000_000
_CAST: Final = sys.intern(CAST)


class Form:
    """What ops built alike have in common. It is worked out and verified once.

    `given` holds the attributes that the rule set or dropped. `carried` says that the replaced op's are merged in.
    """

    def __init__(self, attrs: OpAttributes, types: tuple[Type, ...], given: dict[str, Attribute | None], carried: bool):
        self.attrs = attrs
        self.types = types
        self.given = given
        self.carried = carried


class Draft:
    """In a conversion, `converting` lets a result have other types than the root."""

    def __init__(self, read: Reader, labels: Labels, stage: Stage) -> None:
        self.read = read
        self.registry = read.registry
        self.labels = labels
        self.stage = stage
        self.converting = stage.mode != "greedy"
        # In the order of building. A copied op has no form.
        self.pending: dict[Op, Form | None] = {}
        # The op that each copy was made from.
        self.originals: dict[Op, Op] = {}
        # Where a pending op goes, if not in front of the root.
        self.homes: dict[Op, Op] = {}
        # The new ops that can be verified only once they are in place.
        self.unverified: dict[Op, Site] = {}
        # The new blocks that are in no region yet, and each `flow.SPLICE` with the index of its region.
        self.loose: dict[Block, None] = {}
        self.splices: list[tuple[Op, int]] = []
        # The values of the variables that the rule's last clauses bound, for the trace.
        self.bindings: Items = ()
        # Why the last result that was offered could not replace the root.
        self.declined: Declined | None = None
        # Effort that the journal's length does not show, in about the same units.
        self.work = 0
        self._forms = Trail()

    def clear(self) -> None:
        self.pending.clear()
        self.originals.clear()
        self.homes.clear()
        self.loose.clear()
        self.splices.clear()
        self.unverified.clear()
        self.bindings = ()

    def rooted(self, op: Op, work: Callable[[], Data]) -> Data:
        """Do something with another op as the root, from which new ops then take their types and attributes."""
        read = self.read
        read.spoil()
        root, read.root = read.root, op
        try:
            return work()
        finally:
            read.root = root

    def op(
        self,
        site: Site,
        name: str,
        operands: list[Data],
        fields: Mapping[str, Data] | None = None,
        types: Data = None,
        regions: Items | None = None,
        top: bool = False,
    ) -> Op:
        """A new op. The `top` op of a result takes from the root what it does not give itself."""
        definition = self.registry.get(name) or OpDef(name)
        old = self.read.root if top else None
        try:
            given: dict[str, Attribute | None] = {}
            for key, value in fields.items() if fields else ():
                self.work += len(value) // 4 if isinstance(value, tuple) else 0
                given[key] = composing.encoded(self.read, definition, key, value)
            if old is not None and old.name is definition.name and self.read.types.rules:
                splitting.follow_values(self.read.types, definition, old, given)
            values = composing.flattened(definition, operands, given, old)
            if len(values) > MAX_OPERANDS:
                raise Invalid(f"it has more than {MAX_OPERANDS:,} operands")
            self.work += len(values) // 4 if len(values) > WIDE else 0
            return self._make(site, definition, values, given, types, regions, old)
        except Misbuilt:
            raise
        except Invalid as error:
            raise Misbuilt(name, error, site) from None

    def _make(
        self,
        site: Site,
        definition: OpDef,
        operands: list[Value],
        given: dict[str, Attribute | None],
        wanted: Data,
        regions: Items | None,
        old: Op | None,
    ) -> Op:
        operand_types = [value.type for value in operands]
        types = None if wanted is None else composing.as_types(wanted)
        key = self._forms.then(definition.name).then(types)
        if old is not None:
            key = key.then(old.name).then(old.attrs).then(old.type if old.outputs is None else old.result_types)
        key = key.then(None)
        for name, attribute in given.items():
            key = key.then(name).then(attribute)
        for type in operand_types:
            key = key.then(type)
        form = known = key.note if isinstance(key.note, Form) else None
        if form is None:
            attrs = composing.attributes_for(self.read, definition, given, old)
            if types is None and old is not None and (definition.results or not definition.terminator):
                types = self.read.types.flat(old.result_types)
            elif types is None:
                types = composing.inferred(definition, operand_types, attrs)
            form = Form(attrs, types, given, old is not None)
        labels = result_labels(self.labels, len(form.types))
        op = Op.create(definition.name, operands, form.attrs, form.types, labels, UNPLACED)
        if regions or definition.implied_regions or (old is not None and (old.regions or old.successors)):
            self._add_regions(op, definition, regions, old)
        if op.regions or op.successors:
            self._verify_structured(op, site)
        elif known is None:
            verify_op(op, self.registry)
            key.note = form
        if definition.verify_in_context is not None:
            self.unverified[op] = site
        self.pending[op] = form
        return op

    def _verify_structured(self, op: Op, site: Site) -> None:
        keeps_parts = op.regions is self.read.root.regions or bool(op.successors)
        if self.converting and (keeps_parts or self.read.types.rules):
            # The ops in its regions, and its other predecessors, may still be waiting for their turn.
            self.unverified[op] = site
            return
        if op.regions and op.regions is self.read.root.regions:
            self.read.spoil()
        verify_op(op, self.registry)

    def _add_regions(self, op: Op, definition: OpDef, regions: Items | None, old: Op | None) -> None:
        same = old is not None and old.name is op.name
        targets = tuple([part for part in regions or () if isinstance(part, Block)])
        if regions is not None and targets:
            op.successors, regions = targets, regions[: -len(targets)] or None
        elif old is not None and (same or definition.open or definition.successors):
            op.successors = old.successors
            if not same and len(definition.successors) == 1 and len(old.successors) > 1:
                raise Invalid(
                    f"it cannot take all {len(old.successors)} successors of {old.name}; pick one: with $block"
                )
        if regions is None and definition.implied_regions:
            try:
                regions = tuple(definition.implied_regions(op, self.labels.__next__))
            except Invalid:
                if not same:
                    raise
        if regions is None:
            regions = old.regions if old is not None and same else ()
        for region in regions:
            if not isinstance(region, Region):
                raise Invalid(f"expected a region after 'with', not {describe(region)}")
        if old is not None and regions == old.regions and self._has_results_like(op, old):
            # The old op will turn into this one, so its regions stay where they are.
            op.regions = old.regions
        else:
            op.adopt(tuple([self.own(region) for region in regions]))

    def _has_results_like(self, op: Op, old: Op) -> bool:
        return len(op.results) == len(old.results) and not self.read.types.splits(old.results)

    def own(self, region: Region) -> Region:
        """The region itself if it is new, and otherwise a copy. A copy of the root's keeps its labels."""
        if not hasattr(region, "parent"):
            return region
        self.read.spoil()
        copier = Copier({}, None if region.parent is self.read.root else self.labels)
        copy = copier.region(region)
        copier.finish()
        self.work += len(copier.copies)
        return copy

    def region(self, types: Items, body: Callable[..., Data], *inputs: Data) -> Region:
        """A new region of one block. After its inputs, `body` gets an argument or a list of them for each type."""
        region = Region([Block()])
        self._fill(region.blocks[0], types, body, inputs)
        if region.blocks[0].end.prev.successors:
            flow.close_region(region, self.loose)
        return region

    def block(self, types: Items, body: Callable[..., Data], *inputs: Data) -> Block:
        """A new block, which joins the region of whatever branches to it. It stands in place of the first type."""
        block = self.loose_block()
        self._fill(block, types[1:], body, (*inputs, block))
        return block

    def loose_block(self) -> Block:
        block = Region([Block("")]).blocks[0]
        self.loose[block] = None
        return block

    def _fill(self, block: Block, types: Items, body: Callable[..., Data], inputs: Items) -> None:
        arguments: list[Data] = []
        for group in types:
            made = [block.add_argument(t, next(self.labels), self.read.root.pos) for t in composing.as_types(group)]
            arguments.append(tuple(made) if isinstance(group, tuple) else made[0])
        outer, self.pending = self.pending, {}
        try:
            last = body(self.read, self, *inputs, *arguments)
            if not isinstance(last, Op) or last not in self.pending or last.results:
                noun = "block" if block in self.loose else "region"
                raise Invalid(f"a {noun} must end in a new op without results, not {describe(last)}")
            for op in self.needed({last}):
                op.place_before(block.end)
        finally:
            self.pending = outer

    def inline(self, region: Region, arguments: Items, swaps: Mapping[Value, Value] | None = None) -> tuple[Value, ...]:
        """Copy the ops of a one-block region, and give the operands of its terminator. `swaps` replace its values."""
        if self.read.recorder is not None and hasattr(region, "parent") and region.parent.live:
            self.read.ask(_CONTENTS, (region,))
        last = region.blocks[0].last if len(region.blocks) == 1 else None
        if last is None:
            self.read.watchers.watch_all()
            self.read.spoil()
            raise Declined("only a region of one block can be inlined")
        block = region.blocks[0]
        check_arguments(tuple([argument.type for argument in block.arguments]), arguments)
        copier = self.copy([op for op in block if op is not last], dict(zip(block.arguments, arguments, strict=True)))
        if swaps:
            swapped = {copier.mapping.get(old, old): value for old, value in swaps.items()}
            for copy in copier.copies:
                copy.operands = [swapped.get(value, value) for value in copy.operands]
            copier.mapping.update(swaps)
        return tuple([copier.mapping.get(value, value) for value in last.operands])

    def copy(self, ops: list[Op], mapping: dict[Value, Value]) -> Copier:
        """Build these ops again, with other values for those in `mapping`. The caller has asked what they are."""
        copier = Copier(mapping, self.labels)
        for op in ops:
            copy = copier.op(op)
            self.pending[copy] = None
            self.originals[copy] = op
            if op.regions or op.successors:
                self.read.spoil()
        copier.finish()
        self.work += len(copier.copies)
        return copier

    def converted(self, value: Data) -> Data:
        """A value, or a list of them, as a conversion's rule builds with it."""
        if isinstance(value, tuple):
            return tuple([part for item in value for part in spread(self.converted(item))])
        if not isinstance(value, Value) or (wanted := self.read.types.converted(value.type)) is value.type:
            return value
        types = as_several(wanted)
        values = self.read.ask(_CAST_SOURCES, (value,)) if types else ()
        if values is None or tuple([source.type for source in values]) != types:
            values = self.pending_cast([value], types).results
        return values if isinstance(wanted, tuple) else values[0]

    def pending_cast(self, values: list[Value], types: tuple[Type, ...]) -> Op:
        cast = self.cast(values, types)
        self.pending[cast] = None
        return cast

    def cast(self, values: list[Value], types: tuple[Type, ...]) -> Op:
        """A detached placeholder."""
        cast = Op.create(_CAST, values, NO_ATTRIBUTES, types, result_labels(self.labels, len(types)), UNPLACED)
        self.read.types.casts.add(cast)
        return cast

    def needed(self, wanted: set[Value]) -> list[Op]:
        """The pending ops that the `wanted` values depend on or that have effects, in order.

        What those ops use is added to `wanted`.
        """
        kept = []
        for op in reversed(list(self.pending)):
            if op in wanted or (op.outputs and not wanted.isdisjoint(op.outputs)) or self.read.effects.of(op) != "pure":
                kept.append(op)
                users = op.nested() if op.regions and op.regions is not self.read.root.regions else [op]
                if op.successors:
                    users.extend(flow.ops_in(flow.reached([op], self.loose)))
                for inner in users:
                    for value in inner.operands:
                        wanted.add(value)
        kept.reverse()
        return kept


def check_arguments(wanted: tuple[Type, ...], arguments: Items) -> None:
    found = tuple([value.type for value in arguments])
    if wanted != found:
        raise Invalid(f"the region takes {describe(wanted)}, not {describe(found)}")


def _contents(read: Reader, region: Region) -> Data:
    """All that copying a short block depends on. Any other region is not worth a template."""
    if len(region.blocks) != 1:
        return keys.NO_KEY
    block = region.blocks[0]
    parts: list[object] = [block.arguments]
    op = block.end.next
    while op is not block.end:
        if op.regions or len(parts) > 256:
            return keys.NO_KEY
        parts.append(op)
        parts.append(op.name)
        parts.append(op.attrs)
        parts.append(op.operands)
        op = op.next
    return parts


def _cast_sources(read: Reader, value: Value) -> tuple[Value, ...] | None:
    return tuple(value.operands) if isinstance(value, Op) and value in read.types.casts else None


_CONTENTS: Final = Question(_contents, questions.LINKS)
_CAST_SOURCES: Final = Question(_cast_sources, questions.LINKS)
