"""Plans kept by form, so that the next match of that form needs no computing, inferring or verifying.

The promise: stamping a template gives the plan that running the rule would, down to the labels of the new values.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, cast

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.labels import label_of, number_of
from rewrite_engine.ir.ops import NO_TYPE, Block, Op, Region, Result, Value
from rewrite_engine.ir.types import DialectType, Type
from rewrite_engine.rules.runtime import flow, keys
from rewrite_engine.rules.runtime.drafting import UNPLACED, Draft
from rewrite_engine.rules.runtime.keys import Seen, Unseen
from rewrite_engine.rules.runtime.planning import Plan
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.values import A_REGION, Data, Items

# Stands for a place or a label that there is none of.
_NONE: Final = -1


class _BlockShape:
    """A new block. Labels count from the first that the firing takes."""

    def __init__(self, label: str, types: list[Type], labels: list[int], located: bool) -> None:
        self.label = label
        self.types = types
        self.labels = labels
        self.located = located

    def stamp(self, seen: Seen, root: Op, first: int) -> None:
        block = Block(self.label)
        seen.add(block)
        for index in range(len(self.types)):
            label = label_of(first + self.labels[index])
            seen.add(block.add_argument(self.types[index], label, root.pos if self.located else UNPLACED))


class _OpShape:
    """A new op, with places in `seen` for all that it refers to."""

    def __init__(
        self, name: str, attrs: OpAttributes, types: tuple[Type, ...], operands: list[int], label: int
    ) -> None:
        self.name = name
        self.attrs = attrs
        self.types = types
        self.operands = operands
        self.label = label
        # The blocks of each region. With none, an op that `inherits` takes the root's regions and successors.
        self.regions: list[list[int]] = []
        self.inherits = False
        self.successors: list[int] = []
        self.block = _NONE
        self.original = _NONE
        self.is_cast = False
        # An op that only tells the root what to become serves again and again.
        self.spare: Op | None = None

    def stamp(self, seen: Seen, root: Op, first: int) -> Op:
        operands = [_value(seen, place) for place in self.operands]
        label = "" if self.label == _NONE else label_of(first + self.label)
        if self.spare is not None:
            op = self.spare
            op.operands = operands
            seen.add(op)
        elif len(self.types) == 1:
            op = Op(self.name, operands, self.attrs, self.types[0], label, UNPLACED)
            seen.add(op)
        else:
            # `Op.create`, spelled out: calling it slows the lowering of loops by a twentieth.
            op = Op(self.name, operands, self.attrs, NO_TYPE, "", UNPLACED)
            seen.add(op)
            op.outputs = (
                tuple(Result(op, at, self.types[at], f"{label}#{at}") for at in range(len(self.types)))
                if self.types
                else ()
            )
            for result in op.outputs:
                seen.add(result)
        if self.inherits:
            op.regions, op.successors = root.regions, root.successors
        elif self.regions:
            op.adopt(tuple(_region(seen, places) for places in self.regions))
        if self.successors:
            op.successors = tuple(_block(seen, place) for place in self.successors)
        if self.block != _NONE:
            op.place_before(_block(seen, self.block).end)
        if self.original != _NONE:
            original = _op(seen, self.original)
            op.pos, op.loc = original.pos, original.loc
        return op


class Template:
    """What a rule did for one form: how many labels it took and, if it `fires`, the shape of its plan."""

    def __init__(self, labels: int, fires: bool) -> None:
        self.labels = labels
        self.fires = fires
        self.blocks: list[_BlockShape] = []
        self.ops: list[_OpShape] = []
        self.built: list[int] = []
        self.top = _NONE
        # Each stamp fills this in anew, since a plan is carried out before the next is made.
        self.plan = Plan([], None, False, [], ())
        self.values: list[int] = []
        self.bindings: object = ()
        self.unverified: list[tuple[int, Site]] = []
        # The places in the plan's flow, if it has one, and its edit with frozen arguments.
        self.flow: tuple[list[int], list[tuple[int, int]]] | None = None
        self.action: Callable[..., None] | None = None
        self.arguments: object = ()

    def stamp(self, new: Draft, seen: Seen) -> Plan | None:
        root, first = new.read.root, new.labels.count
        new.labels.count = first + self.labels
        if not self.fires:
            return None
        for block in self.blocks:
            block.stamp(seen, root, first)
        for shape in self.ops:
            op = shape.stamp(seen, root, first)
            if shape.is_cast:
                new.read.types.casts.add(op)
        plan = self.plan
        if self.built:
            plan.built = [_op(seen, place) for place in self.built]
        if self.values or self.flow is not None:
            plan.values = [_value(seen, place) for place in self.values]
        if self.top != _NONE:
            plan.top = _op(seen, self.top)
        plan.bindings = keys.thawed(self.bindings, seen)
        if self.unverified:
            plan.unverified = {_op(seen, place): site for place, site in self.unverified}
        if self.flow is not None:
            blocks, splices = self.flow
            plan.flow = flow.Flow([_block(seen, at) for at in blocks], [(_op(seen, at), i) for at, i in splices])
        if self.action is not None:
            plan.edit = flow.Edit(self.action, keys.thawed(self.arguments, seen))
        return plan


def template_of(plan: Plan | None, new: Draft, seen: Seen, first: int) -> Template | None:
    """For a plan that has not been carried out, whose labels began at `first`. None if it cannot be repeated."""
    template = Template(new.labels.count - first, plan is not None)
    try:
        if plan is not None:
            _Abstraction(template, new, seen, first).fill(plan)
    except Unseen:
        return None
    return template


class _Abstraction:
    def __init__(self, template: Template, new: Draft, seen: Seen, first: int) -> None:
        self.template = template
        self.new = new
        self.seen = seen
        self.first = first

    def fill(self, plan: Plan) -> None:
        template, root = self.template, self.new.read.root
        outer = [*plan.built, plan.top] if plan.in_place and plan.top is not None else plan.built
        shown = _ops_in(plan.bindings)
        if any(op in self.new.pending and op not in outer for op in shown):
            outer = list(self.new.pending)
        ops = [inner for op in outer for inner in (op.nested() if op.regions is not root.regions else [op])]
        blocks = [] if plan.flow is None else plan.flow.blocks
        # The rest comes last, and a block is made after those whose values it uses.
        ops += flow.ops_in(blocks)
        for block in blocks:
            self._add_block(block)
        if plan.homes is not None or len(ops) > keys.MAX_SEEN:
            raise Unseen
        for op in ops:
            for block in op.blocks() if op.regions is not root.regions else []:
                self._add_block(block)
        for op in ops:
            shape = self._add_op(op)
            shape.block = _NONE if op in outer else self._place(op.block)
            if op is plan.top and op not in shown and len(op.results) == len(root.results):
                # It takes the root's.
                shape.label = _NONE
                if plan.in_place and op.outputs is None and not shape.is_cast:
                    shape.spare = Op(op.name, [], op.attrs, op.type, "", UNPLACED)
            site = None if plan.unverified is None else plan.unverified.get(op)
            if site is not None and not self._speaks_for_all(op, op in outer, blocks):
                template.unverified.append((self._place(op), site))
        template.built = [self._place(op) for op in plan.built]
        template.top = _NONE if plan.top is None else self._place(plan.top)
        template.plan.in_place = plan.in_place
        template.values = [self._place(value) for value in plan.values]
        if plan.flow is not None:
            splices = [(self._place(op), index) for op, index in plan.flow.splices]
            template.flow = [self._place(block) for block in blocks], splices
        if plan.edit is not None:
            template.action, template.arguments = plan.edit.action, keys.frozen(plan.edit.arguments, self.seen)
        template.bindings = keys.frozen(_shown(plan.bindings), self.seen)

    def _speaks_for_all(self, op: Op, outer: bool, blocks: list[Block]) -> bool:
        """Whether all that its check in context reads is new too, as for a terminator in or to new blocks."""
        if op.successors:
            return all(block in blocks for block in op.successors)
        definition = self.new.registry.get(op.name)
        if definition is not None and definition.context_is_operands and not op.regions:
            return all(value in self.new.pending for value in op.operands if isinstance(value.type, DialectType))
        return not outer and not op.results and op.next is op.block.end

    def _place(self, item: object) -> int:
        place = self.seen.place_of(item)
        if place < 0:
            raise Unseen
        return place

    def _label(self, value: Value) -> int:
        label = number_of(value.label) - self.first
        if not 0 <= label < self.template.labels:
            raise Unseen
        return label

    def _add_block(self, block: Block) -> None:
        types, labels = [each.type for each in block.arguments], [self._label(each) for each in block.arguments]
        located = not any(each.loc == UNPLACED for each in block.arguments)
        self.template.blocks.append(_BlockShape(block.label, types, labels, located))
        self.seen.add(block)
        for argument in block.arguments:
            self.seen.add(argument)

    def _add_op(self, op: Op) -> _OpShape:
        root, results = self.new.read.root, op.results
        operands = [self._place(value) for value in op.operands]
        shape = _OpShape(op.name, op.attrs, op.result_types, operands, self._label(results[0]) if results else _NONE)
        shape.inherits = op.regions is root.regions and op.successors is root.successors
        if not shape.inherits:
            if op.regions and op.regions is root.regions:
                raise Unseen
            shape.successors = [self._place(block) for block in op.successors]
            shape.regions = [[self._place(block) for block in region.blocks] for region in op.regions]
        if op.pos != UNPLACED:
            shape.original = self._place(self.new.originals.get(op))
        shape.is_cast = op in self.new.read.types.casts
        self.template.ops.append(shape)
        self.seen.add(op)
        if op.outputs is not None:
            for result in results:
                self.seen.add(result)
        return shape


def _ops_in(data: Data) -> list[Op]:
    if isinstance(data, tuple):
        return [op for item in data for op in _ops_in(item)]
    producer = data.producer if isinstance(data, Value) else None
    return [] if producer is None else [producer]


def _shown(bindings: Items) -> Items:
    """The trace shows every region alike, so any one will do."""
    return tuple([A_REGION if isinstance(item, Region) else item for item in bindings])


def _region(seen: Seen, places: list[int]) -> Region:
    region = Region()
    for place in places:
        region.append(_block(seen, place))
    return region


def _value(seen: Seen, place: int) -> Value:
    return cast(Value, seen.items[place])


def _op(seen: Seen, place: int) -> Op:
    return cast(Op, seen.items[place])


def _block(seen: Seen, place: int) -> Block:
    return cast(Block, seen.items[place])
