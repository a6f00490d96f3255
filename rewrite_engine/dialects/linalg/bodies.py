"""The regions that linalg's named ops imply, built from `loops.py` for the operands' element types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from sys import intern
from typing import NamedTuple

from rewrite_engine.dialects import REGISTRY
from rewrite_engine.dialects.linalg.loops import NAMED, Body, pointwise
from rewrite_engine.ir.attributes import NO_ATTRIBUTES, Attribute, OpAttributes, scalar_attribute
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.interned import memoized
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.types import (
    I1,
    I64,
    INDEX,
    ComplexType,
    FloatType,
    IntegerType,
    MemRefType,
    TensorType,
    Type,
    element_type,
)
from rewrite_engine.numerics.extents import Attrs

YIELD = "linalg.yield"

# The op for each function on floats, integers, booleans and complex numbers.
_BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", None),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", None),
    "max_unsigned": ("arith.maximumf", "arith.maxui", "arith.maxui", None),
    "min_unsigned": ("arith.minimumf", "arith.minui", "arith.minui", None),
    "powf": ("math.powf", None, None, None),
}
_UNARY = {"abs": "math.absf", "negf": "arith.negf"}


class Step(NamedTuple):
    """One op of a region. Its operands are positions among the arguments and then the results of earlier steps."""

    name: str
    operands: tuple[int, ...]
    attrs: OpAttributes
    types: tuple[Type, ...]


def scalar_type(type: Type) -> Type:
    """What a region sees of an operand."""
    return type.element if isinstance(type, (TensorType, MemRefType)) else type


class _Planner:
    def __init__(self, arguments: Sequence[Type], unsigned: bool) -> None:
        self.types = list(arguments)
        self.arguments = len(arguments)
        self.unsigned = unsigned
        self.steps: list[Step] = []

    def emit(self, name: str, operands: Sequence[int], type: Type, **attributes: Attribute) -> int:
        definition = REGISTRY.get(name)
        assert definition
        attrs = definition.attributes_from(attributes)
        self.steps.append(Step(intern(name), tuple(operands), attrs, (type,)))
        self.types.append(type)
        return len(self.types) - 1

    def constant(self, value: float, type: Type) -> int:
        return self.emit("arith.constant", (), type, value=scalar_attribute(value, type))

    def value(self, body: Body) -> int:
        if isinstance(body, int):
            return body % self.arguments
        function, *rest = body
        if function == "constant":
            return self.constant(*rest)
        if function == "index":
            return self.emit("linalg.index", (), INDEX, dim=scalar_attribute(rest[0], I64))
        if function.startswith("cast"):
            target = rest[1] if rest[1:] else self.types[self.arguments - 1]
            return self.cast(self.value(rest[0]), target, self.unsigned or function == "cast_unsigned")
        return self.apply(function, [self.value(argument) for argument in rest])

    def apply(self, function: str, operands: list[int]) -> int:
        type = self.types[operands[-1]]
        if function == "select":
            if element_type(self.types[operands[0]]) is not I1 or self.types[operands[1]] is not type:
                raise Invalid("needs a condition of i1 and two inputs of one element type")
            return self.emit("arith.select", operands, type)
        kinds = (isinstance(type, FloatType), isinstance(type, IntegerType) and type is not I1, type is I1, True)
        name = _BINARY[function][kinds.index(True)] if function in _BINARY else _UNARY.get(function, f"math.{function}")
        supported = isinstance(type, FloatType | IntegerType | ComplexType if function in _BINARY else FloatType)
        if not name or not supported or self.types[operands[0]] is not type:
            raise Invalid(f"cannot apply {function} to {' and '.join([str(self.types[i]) for i in operands])}")
        if function == "reciprocal":
            return self.apply("div", [self.constant(1.0, type), *operands])
        return self.apply("mul", operands * 2) if function == "square" else self.emit(name, operands, type)

    def cast(self, value: int, target: Type, unsigned: bool) -> int:
        source, sign = self.types[value], "ui" if unsigned else "si"
        if source is target:
            return value
        if isinstance(target, ComplexType) and isinstance(source, ComplexType):
            parts = [self.emit(name, [value], source.element) for name in ("complex.re", "complex.im")]
            return self.emit("complex.create", [self.cast(part, target.element, unsigned) for part in parts], target)
        if isinstance(target, ComplexType):
            parts = [self.cast(value, target.element, unsigned), self.constant(0.0, target.element)]
            return self.emit("complex.create", parts, target)
        name = None
        if isinstance(source, IntegerType) and isinstance(target, FloatType):
            name = f"{sign}tofp"
        elif isinstance(source, FloatType) and isinstance(target, IntegerType):
            name = f"fpto{sign}"
        elif source is INDEX and isinstance(target, IntegerType):
            name = "index_cast"
        elif isinstance(source, IntegerType) and isinstance(target, IntegerType) and source.width != target.width:
            name = f"ext{sign}" if target.width > source.width else "trunci"
        elif isinstance(source, FloatType) and isinstance(target, FloatType) and source.width != target.width:
            name = "extf" if target.width > source.width else "truncf"
        if name is None:
            raise Invalid(f"cannot convert {source} to {target}")
        return self.emit(f"arith.{name}", [value], target)


@memoized(512)
def _steps(name: str, kind: str | None, unsigned: bool, arguments: tuple[Type, ...]) -> tuple[Step, ...]:
    # A transpose or a broadcast moves elements as they are, like a fill.
    named = pointwise(kind) if kind else NAMED.get(name, NAMED["linalg.fill"])
    if len(arguments) != named.inputs + 1:
        raise Invalid(f"needs {named.inputs} inputs and one output")
    planner = _Planner(arguments, unsigned)
    result = planner.value(named.body)
    return (*planner.steps, Step(intern(YIELD), (result,), NO_ATTRIBUTES, ()))


def _plan(name: str, op: Op) -> tuple[tuple[Type, ...], tuple[Step, ...]]:
    definition = REGISTRY.get(name)
    assert definition
    attrs: Attrs = definition.plain(OpAttributes(op.attrs.properties))
    arguments = tuple([scalar_type(value.type) for value in op.operands])
    return arguments, _steps(name, attrs.get("kind"), attrs.get("cast") == "cast_unsigned", arguments)


def build_region(arguments: Sequence[Type], steps: Sequence[Step], fresh: Callable[[], str], pos: int) -> Region:
    """A detached region: its ops do not count as users until whoever attaches it activates them."""
    block = Block()
    values: list[Value] = [block.add_argument(type, fresh(), pos) for type in arguments]
    for name, operands, attrs, types in steps:
        inner = Op.create(name, [values[i] for i in operands], attrs, types, [fresh() for _ in types], pos)
        inner.place_before(block.end)
        values.append(inner)
    return Region([block])


def steps_of(region: Region) -> tuple[Step, ...] | None:
    """The inverse of `build_region`, or None for a region that it could not have built."""
    block = region.blocks[0]
    positions: dict[Value, int] = {value: i for i, value in enumerate([*block.arguments, *block])}
    if any(inner.regions or not positions.keys() >= set(inner.operands) for inner in block):
        return None
    return tuple([Step(op.name, tuple([positions[v] for v in op.operands]), op.attrs, op.result_types) for op in block])


def implied_region(name: str, op: Op, fresh: Callable[[], str]) -> Region:
    return build_region(*_plan(name, op), fresh, op.pos)


def has_implied_region(name: str, op: Op) -> bool:
    """A region may have been written out in generic form, or rewritten, and then the name no longer says it all."""
    try:
        return steps_of(op.regions[0]) == _plan(name, op)[1]
    except Invalid:
        return False
