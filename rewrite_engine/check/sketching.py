"""Lets an op's sampler build it, while its pattern decides what the operands are and overrides attributes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rewrite_engine import sampling
from rewrite_engine.ir.attributes import UNIT, Attribute, FloatAttr, IntegerAttr, scalar_attribute
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Invalid, OpDef
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.types import DYNAMIC, MemRefType, ShapedType, Type
from rewrite_engine.ir.verifier import verify_op
from rewrite_engine.rules import model
from rewrite_engine.sampling.general import any_value, encoded, fill_attributes, inferred_types
from rewrite_engine.sampling.sketch import Running, Sketch, Step, without_axes

if TYPE_CHECKING:
    from rewrite_engine.check.programs import Builder


def operand_patterns(items: model.Items | None, start: int, count: int, total: int) -> list[model.Pattern | None]:
    """The patterns of `count` items from `start` on, in a list of `total`. None stands for anything."""
    if items is None:
        return [None] * count
    front, end = (*items.first, *items.optional), total - len(items.last)
    return [
        front[i] if i < len(front) else items.last[i - end] if i >= end else None for i in range(start, start + count)
    ]


class PatternSketch(Sketch):
    """With no `pattern`, anything will do. `spelled` is the result type that the rule insists on, if any."""

    def __init__(
        self, builder: Builder, definition: OpDef, pattern: model.Operation | None, result: Type, value: Any
    ) -> None:
        super().__init__(builder.registry, definition, builder.draws, result, value)
        self.builder = builder
        self.pattern = pattern
        self.position = (pattern and pattern.result) or 0
        self.spelled: Type | None = None
        self.groups: list[list[Value]] = []
        self.regions: list[Region] = []
        self._fields = {field.name: field for field in pattern.attributes} if pattern else {}
        self._declared: dict[Type, Type] = {}
        # The types that the last region or callee gives, as it spells them.
        self._yielded: list[Type] = []

    def _items(self) -> tuple[model.Items | None, int, int]:
        """The list that the next group is part of, and how many items it has before and after the group."""
        if self.pattern is None:
            return None, 0, 0
        items, index = self.pattern.operands, len(self.groups)
        if self.pattern.grouped:
            group = items.first[index]
            while isinstance(group, model.Capture | model.Where) and not isinstance(group.inner, model.Anything):
                group = group.inner
            if isinstance(group, model.Items):
                return group, 0, 0
            if self.definition.operands[index].arity == "many":
                return model.Items(group.span, (), rest=group), 0, 0
            return model.Items(group.span, () if isinstance(group, model.Equal) else (group,)), 0, 0
        return items, sum(map(len, self.groups)), sum(s.arity == "one" for s in self.definition.operands[index + 1 :])

    def count(self, least: int, most: int) -> int:
        items, before, after = self._items()
        drawn = least + self.draws.below(most - least + 1)
        if items is None:
            return drawn
        later = sum(slot.arity != "one" for slot in self.definition.operands[len(self.groups) + 1 :])
        sharing = 1 if self.pattern and self.pattern.grouped else 1 + later
        needed = max(len(items.first) + len(items.last) - before - after, 0)
        if items.rest:
            return max(drawn, -(-needed // sharing))
        return -(-(needed + self.draws.below(len(items.optional) + 1)) // sharing)

    def operands(self, types: Sequence[Type], values: Sequence[Any] | None = None) -> list[Type]:
        items, before, after = self._items()
        patterns = operand_patterns(items, before, len(types), before + len(types) + after)
        again = self._repeated(items, before + len(types) + after)
        group: list[Value] = []
        met: dict[Type, Type] = {}
        for index, (pattern, type) in enumerate(zip(patterns, types, strict=True)):
            with self.builder.at(f"{len(self.groups)}.{index}"):
                wanted = values[index] if values and index < len(values) else None
                known = again.get(before + index)
                group.append(known or self.builder.value(pattern, met.get(type, type), wanted, self.definition.name))
            met[type] = self.builder.actual[group[-1]]
        self.groups.append(group)
        return [self.builder.actual[value] for value in group]

    def _repeated(self, items: model.Items | None, total: int) -> dict[int, Value]:
        """The operands that a list such as `$indices...` has bound before, by position."""
        known = items and items.rest and self.builder.demands.known(items.rest)
        if not items or not isinstance(known, tuple) or len(items.first) + len(known) + len(items.last) != total:
            return {}
        return dict(enumerate(known, len(items.first)))

    def shown(self) -> Type:
        return self.groups[-1][-1].type

    def region(
        self,
        arguments: Sequence[Type],
        terminator: str,
        results: Sequence[Type],
        steps: Sequence[Step | None] = (),
        runs: Running = "as a formula",
    ) -> None:
        number = len(self.regions)
        total = max(len(self.definition.regions), number + 1)
        body = operand_patterns(self.pattern and self.pattern.regions, number, 1, total)[0]
        while isinstance(body, model.Capture | model.Where | model.Either):
            body = self.draws.pick(body.options) if isinstance(body, model.Either) else body.inner
        block, body = Block(), body if isinstance(body, model.Body) else None
        computing = runs != "as a formula" and body is None
        with self.builder.at(f"region {number}"), self.builder.inside(block, self._pairs(arguments), computing, False):
            self._fill(block, body, terminator, results, steps, runs)
        if list(arguments) == list(results) and self._yielded != [argument.type for argument in block.arguments]:
            raise Invalid("a loop keeps the types of what it carries")
        self.regions.append(Region([block]))

    def empty_region(self) -> None:
        self.regions.append(Region())

    def callee(self, attribute: str, results: Sequence[Type]) -> None:
        builder, block = self.builder, Block()
        if builder.trusts_names and any(isinstance(self.wanted(name), str) for name in self._fields):
            raise Invalid("the rule knows what it computes")
        types = [(value.type, builder.actual[value]) for group in self.groups for value in group]
        with builder.at("callee"), builder.inside(block, types, True, True):
            self._fill(block, None, "func.return", results, (), "in order")
        builder.surroundings.define(self.choose(attribute, f"callee{len(builder.surroundings.symbols)}"), block)
        self.results = results

    def _pairs(self, types: Sequence[Type]) -> list[tuple[Type, Type]]:
        """Each type as it is spelled by the operand in its place from the end, if that has it, and as it is."""
        operands: list[Value | None] = [*[None] * len(types), *[value for group in self.groups for value in group]]
        return [
            (value.type if value and self.builder.actual[value] is type else type, type)
            for value, type in zip(operands[len(operands) - len(types) :], types, strict=True)
        ]

    def _fill(
        self,
        block: Block,
        body: model.Body | None,
        terminator: str,
        results: Sequence[Type],
        steps: Sequence[Step | None],
        runs: Running,
    ) -> None:
        builder, last, lodger = self.builder, None, None
        steps = [*steps, *[None] * (len(results) - len(steps))]
        if body:
            builder.demands.fit(body.arguments, tuple(block.arguments))
            last = next((root for root in model.roots(body.terminator) if isinstance(root, model.Operation)), None)
        elif runs in ("in order", "in any order"):
            builder.surroundings.leave_mark(runs == "in order")
            if runs == "in order":
                lodger = builder.lodge(results[steps.index(None)] if None in steps else None)
        yielded: list[Value] = []
        for index, pattern in enumerate(operand_patterns(last and last.operands, 0, len(results), len(results))):
            with builder.at(str(index)):
                if pattern is None and (step := steps[index]):
                    yielded.append(self._step(block, step, results[index]))
                elif lodger and index == steps.index(None):
                    yielded.append(lodger)
                else:
                    yielded.append(builder.value(pattern, results[index], None, self.definition.name))
        builder.end(block, last.definition.name if last and last.definition else terminator, yielded)
        self._yielded = [value.type for value in yielded]

    def _step(self, block: Block, step: Step, result: Type) -> Value:
        builder = self.builder
        operands: list[Value] = [block.arguments[position] for position in step.operands]
        if step.number is not None:
            type = operands[0].type if operands else result
            operands.append(builder.value(None, type, step.number, step.name or self.definition.name))
        return builder.simple_op(step.name, operands, step.attributes) if step.name else operands[0]

    def wanted(self, name: str) -> Any:
        return self.builder.demands.known(self._fields[name].value) if name in self._fields else None

    def mentions(self, name: str) -> bool:
        return name in self._fields or name in self.draws.hints.strings

    def declared(self) -> Type:
        if self.result not in self._declared:
            self._declared[self.result] = self.spelled or self.builder.blurred(self.result, self.definition.name)
        return self._declared[self.result]

    def build(self) -> Op:
        """Raises `Invalid` if what was drawn is no valid op."""
        builder, definition = self.builder, self.definition
        sampling.find(self.registry, definition.name)(self)
        if definition.open and self.pattern and self.pattern.regions:
            self.regions = [Region() for _ in self.pattern.regions.first]
        operands = [value for group in self.groups for value in group]
        attributes = self._attributes()
        actual = self._inferred([builder.actual[value] for value in operands], attributes)
        if actual is None or self.insists or any(isinstance(type, ShapedType) and type.size is None for type in actual):
            actual = self._stated()
        if len(actual) > self.position and actual[self.position] is not self.result:
            self.result = actual[self.position]
        builder.surroundings.interfere(operands)
        failure = Invalid()
        for types in self._spellings(actual, operands, attributes):
            op = definition.build(operands, types, attributes, builder.label, 0, self.regions)
            try:
                if definition.implied_regions and not self.regions:
                    op.regions = tuple(definition.implied_regions(op, builder.label))
                    for region in op.regions:
                        region.parent = op
                verify_op(op, self.registry)
            except Invalid as error:
                failure = error
                continue
            return builder.add(op, actual)
        raise failure

    def _inferred(self, types: Sequence[Type], attributes: dict[str, Attribute]) -> Sequence[Type] | None:
        found = inferred_types(self.definition, types, attributes)
        return [without_axes(type, self.dropped) for type in found] if found and self.dropped else found

    def _stated(self) -> Sequence[Type]:
        if self.results is not None:
            return self.results
        if self.definition.open:
            return [self.result] * (self.position + 1)
        return [slot.fixed or self.result for slot in self.definition.results]

    def _spellings(
        self, actual: Sequence[Type], operands: list[Value], attributes: dict[str, Attribute]
    ) -> list[Sequence[Type]]:
        """The result types to try, in order."""
        if self._yielded and not self.regions:
            return [self._yielded]
        blurred = [self.declared() if type is self.result else type for type in actual]
        types = [value.type for value in operands]
        if self.definition.elementwise and not self.definition.infer and types and isinstance(types[0], ShapedType):
            shape = types[0].shape
            blurred = (
                blurred if self.spelled else [t.with_shape(shape) if isinstance(t, ShapedType) else t for t in actual]
            )
        dynamic = any(DYNAMIC in (type.shape or (DYNAMIC,)) for type in types if isinstance(type, ShapedType))
        # The layout of a view follows from its operands.
        follows = dynamic or any(isinstance(type, MemRefType) for type in actual)
        inferred = self._inferred(types, attributes) if follows and not self.insists else None
        if inferred and not self.spelled and not (isinstance(actual[0], ShapedType) and self.draws.chance(0.25)):
            return [inferred, blurred, actual]
        yielded = self._yielded if len(self._yielded) == len(actual) else None
        return [blurred, *filter(None, [inferred, yielded]), *[actual] * (blurred != list(actual))]

    def _attributes(self) -> dict[str, Attribute]:
        definition, plain = self.definition, self.attributes
        fill_attributes(definition, self.draws, plain, self.mentions)
        for name, field in self._fields.items():
            declared = definition.attributes.get(name)
            value = plain.get(name)
            if value is None and declared and declared.default is not None:
                value = declared.kind.decode(declared.default)
            elif value is None and (not field.optional or (not declared and self.draws.chance(0.5))):
                value = any_value(declared.kind, self.draws) if declared else self.draws.below(4)
            typed = value.type if isinstance(value, IntegerAttr | FloatAttr) else None
            value = value.plain() if isinstance(value, Attribute) and (typed or value is UNIT) else value
            fitted = self.builder.demands.fit(field.value, value)
            plain[name] = scalar_attribute(fitted, typed) if typed and isinstance(fitted, int | float) else fitted
        if SEGMENT_SIZES in definition.attributes:
            plain[SEGMENT_SIZES] = tuple(map(len, self.groups))
        return encoded(definition, plain)
