"""A module that is being generated, and the ways to add to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from rewrite_engine.check.constants import Constants, constant_attribute
from rewrite_engine.diagnostics import Source
from rewrite_engine.interpreter.arguments import leaf_types
from rewrite_engine.ir.attributes import NO_ATTRIBUTES
from rewrite_engine.ir.definitions import Invalid, OpDef, Registry
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.types import (
    MemRefType,
    ShapedType,
    Type,
)
from rewrite_engine.ir.verifier import verify_op
from rewrite_engine.sampling import domains
from rewrite_engine.sampling.draws import Draws
from rewrite_engine.sampling.general import encoded, inferred_types
from rewrite_engine.sampling.sketch import shape_in
from rewrite_engine.text.module import Module
from rewrite_engine.validation.inputs import Parameter

_SOURCE = Source("", "<generated>")


def is_buffer(value: Value) -> bool:
    return isinstance(value.type, MemRefType)


class Draft:
    """Ops go at the end of `block`. `actual` has the type that each value will have when it runs."""

    def __init__(self, registry: Registry, draws: Draws, approximate: bool) -> None:
        self.registry = registry
        self.draws = draws
        self.module = Module(_SOURCE, registry)
        self.module.op = Op.create("builtin.module", [], NO_ATTRIBUTES, (), (), 0, [Region([Block()])])
        self.module.op.activate()
        self.body = self.block = Block()
        self.function = self.new_function(self.body)
        self.constants = Constants(draws, approximate)
        self.actual: dict[Value, Type] = {}
        self.parameters: list[Parameter] = []
        self.label = map("%{}".format, count()).__next__
        # The values that a later operand may be too, each with the numbers that it must hold, if any.
        self._reusable: list[tuple[Value, Any]] = []
        # Whether the current block cannot see the arguments of `main`, and whether its values may be computed.
        self.isolated = self._computing = False

    @contextmanager
    def at(self, step: str) -> Iterator[None]:
        outer, self.draws.place = self.draws.place, f"{self.draws.place}/{step}"
        yield
        self.draws.place = outer

    def definition(self, name: Any) -> OpDef:
        definition = self.registry.get(name) if isinstance(name, str) else None
        if definition is None or definition.terminator:
            raise Invalid(f"{name} cannot stand in the middle of a function")
        return definition

    def new_function(self, body: Block) -> Op:
        function = Op.create("func.func", [], NO_ATTRIBUTES, (), (), 0, [Region([body])])
        self.module.op.regions[0].blocks[0].append(function)
        self.activate(function)
        return function

    @contextmanager
    def inside(
        self, block: Block, types: Sequence[tuple[Type, Type]], computing: bool, isolated: bool
    ) -> Iterator[None]:
        """`types` has the declared and the actual type of each argument."""
        outer = self.block, self._reusable, self._computing, self.isolated
        for declared, actual in types:
            self.actual[block.add_argument(declared, self.label(), 0)] = actual
        self._reusable = [*([] if isolated else self._reusable), *[(argument, None) for argument in block.arguments]]
        self.block, self._computing, self.isolated = block, computing, isolated or self.isolated
        yield
        self.block, self._reusable, self._computing, self.isolated = outer

    def visible(self, wanted: Callable[[Value], bool]) -> list[Value]:
        return [value for value, _ in self._reusable if wanted(value)]

    def activate(self, op: Op) -> None:
        for inner in op.walk():
            if not inner.live:
                inner.activate()

    def add(self, op: Op, actual: Sequence[Type]) -> Op:
        self._check_sizes(actual)
        domains.check_specified(self.registry, op)
        self.block.append(op)
        self.activate(op)
        self.actual.update(zip(op.results, actual, strict=True))
        self._reusable += [(result, None) for result in op.results if is_buffer(result)]
        return op

    def _check_sizes(self, types: Sequence[Type]) -> None:
        if any(isinstance(type, ShapedType) and (type.size or 0) > self.draws.most_elements for type in types):
            raise Invalid("it is too large")

    def end(self, block: Block, terminator: str, operands: Sequence[Value]) -> None:
        definition = self.registry.get(terminator)
        if definition is None:
            raise Invalid("nothing says how its region ends")
        op = definition.build(operands, [], {}, self.label, 0)
        if definition.implied_regions:
            op = definition.build(operands, [], {}, self.label, 0, definition.implied_regions(op, self.label))
        block.append(op)

    def constant(self, numbers: Any, type: Type, user: str, definition: OpDef | None = None) -> Op:
        attribute = constant_attribute(numbers, type)
        definition = definition or self.registry.constant_op(domains.constant_dialect(user, type))
        op = definition.build([], [type], {definition.constant: attribute}, self.label, 0)
        verify_op(op, self.registry)
        return self.add(op, [type])

    def simple_op(
        self, name: str, operands: Sequence[Value], attributes: Mapping[str, Any], types: Sequence[Type] = ()
    ) -> Op:
        """An op without regions. Its result `types` are static, and are needed only if they cannot be inferred."""
        definition = self.definition(name)
        named = encoded(definition, attributes)
        declared = types or inferred_types(definition, [value.type for value in operands], named) or ()
        op = definition.build(operands, declared, named, self.label, 0)
        verify_op(op, self.registry)
        actual = types or inferred_types(definition, [self.actual[value] for value in operands], named) or ()
        return self.add(op, actual)

    def fresh(self, type: Type) -> Value:
        """A value that is like no other."""
        if self.isolated:
            return self.constant(self.constants.numbers(type), type, "arith")
        return self.argument(type, type, None)

    def argument(self, type: Type, declared: Type, numbers: Any) -> Value:
        self._check_sizes([type])
        argument = self.body.add_argument(declared, f"%arg{len(self.body.arguments)}", 0)
        self.actual[argument] = type
        leaves = zip(leaf_types([declared]), leaf_types([type]), strict=True)
        self.parameters += [Parameter(leaf, shape_in(static), numbers) for leaf, static in leaves]
        self._reusable.append((argument, numbers))
        return argument
