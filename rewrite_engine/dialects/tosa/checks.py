"""Verifiers of the tosa dialect. Quantized element types are opaque here, and so agree with any other."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from rewrite_engine.dialects.shared import checks
from rewrite_engine.dialects.shared.checks import Lookup, Verifier, attribute_type, check_count, types_of
from rewrite_engine.dialects.tosa.types import binary, shape_rank
from rewrite_engine.ir.definitions import Invalid, Slot, TypeFunction
from rewrite_engine.ir.dense import DenseAttr
from rewrite_engine.ir.interned import memoized
from rewrite_engine.ir.ops import Op, Region, Value
from rewrite_engine.ir.types import (
    BF16,
    DYNAMIC,
    F16,
    F32,
    I1,
    I8,
    I32,
    DialectType,
    FloatType,
    IntegerType,
    TensorType,
    Type,
    element_type,
)
from rewrite_engine.numerics.extents import Attrs, Shape, check_axes, common, shape_of, shape_text, shaped, total

_BLOCK = 32
_ACCUMULATORS: dict[Type, tuple[Type, ...]] = {I8: (I32,), F16: (F16, F32), BF16: (F32,), F32: (F32,)}


def _check_elements(types: Sequence[Type]) -> None:
    checks.check_elements(*[type for type in types if not isinstance(element_type(type), DialectType)])


def verify_slot(slot: Slot, type: Type) -> None:
    """What a signature does not call a tensor is a `!tosa.shape`."""
    if slot.constraint in ("T", "any"):
        shape_rank(type)
    if not isinstance(type, TensorType):
        return
    if 0 in (type.shape or ()) or not isinstance(type.element, (IntegerType, FloatType, DialectType)):
        raise Invalid(f"needs a tensor of numbers that is not empty as '{slot.name}', not {type}")
    if slot.name.endswith(("_zp", "_const")) and type.shape not in (None, (1,)):
        raise Invalid(f"needs shape [1] in '{slot.name}', not {type}")


def same_elements(operands: slice, result: bool = True) -> Verifier:
    return lambda op, attrs: _check_elements([*types_of(op.operands[operands]), *(op.result_types if result else ())])


def mul(op: Op, attrs: Attrs) -> None:
    """An integer product may be wider than its factors."""
    same_elements(slice(2), result=isinstance(element_type(op.type), FloatType))(op, attrs)
    checks.check_shape(op.operands[2].type, [1])
    binary(types_of(op.operands), attrs)


def broadcast(infer: TypeFunction) -> Verifier:
    """While the ranks differ it is not settled which dimensions pair up, so any shapes will do."""
    check = checks.shaped_like(infer)

    def verify(op: Op, attrs: Attrs) -> None:
        if len({shaped(value.type).rank for value in op.operands}) == 1:
            check(op, attrs)

    return verify


def zero_points(*pairs: tuple[int, int]) -> Verifier:
    """Each pair has the positions, among the operands and results, of a tensor and of its zero point."""

    def verify(op: Op, attrs: Attrs) -> None:
        types = types_of([*op.operands, *op.results])
        for tensor, point in pairs:
            _check_elements([types[tensor], types[point]])

    return verify


def accumulator(op: Op, attrs: Attrs) -> None:
    element, given = element_type(op.operands[0].type), attrs["acc_type"]
    allowed = _ACCUMULATORS.get(element, (I32, IntegerType(48), F16, F32))
    if given not in allowed:
        raise Invalid(f"cannot accumulate {element} in {given}")


def convolution(op: Op, attrs: Attrs) -> None:
    image, weight, bias = types_of(op.operands[:3])
    if isinstance(element_type(image), FloatType) != isinstance(element_type(weight), FloatType):
        raise Invalid("needs floats in both or neither of its input and weight")
    checks.check_shape(bias, [DYNAMIC])
    if shaped(bias).size not in (None, 1) and shaped(op.type).shape:
        common([shape_of(bias)[0], shape_of(op.type)[-1]])


def block_scaled(data: int, scale: int) -> Verifier:
    """The operands or results at these positions are a tensor, and a scale for each block of its last dimension."""

    def verify(op: Op, attrs: Attrs) -> None:
        types = types_of([*op.operands, *op.results])
        if shape := shaped(types[data]).shape:
            if shape[-1] != DYNAMIC and shape[-1] % _BLOCK:
                raise Invalid(f"needs whole blocks of {_BLOCK} in {types[data]}")
            checks.check_shape(types[scale], [*shape[:-1], shape[-1] // _BLOCK])

    return verify


def constant_shapes(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    """Shapes must be known without running the program."""
    for value in op.operands:
        if isinstance(value.type, DialectType) and value.type.text.startswith("!tosa.shape") and not value.producer:
            raise Invalid(f"needs a shape that tosa's shape ops compute, not the argument {value.label}")


def variable(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    declaration, type = lookup(attrs["name"]), (op.operands or op.results)[0].type
    if declaration is None or declaration.name != "tosa.variable":
        raise Invalid(f"refers to @{attrs['name']}, which is not a tosa.variable")
    declared = declaration.attrs.all
    _check_elements([declared["type"].plain(), type])
    if isinstance(sizes := declared["var_shape"], DenseAttr):
        checks.check_shape(type, [max(size, DYNAMIC) for size in sizes.values()])


def resize(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    constant_shapes(op, attrs, lookup)
    scale, offset, border = (_entries(value) or () for value in op.operands[1:])
    if min(scale, default=1) < 1:
        raise Invalid("needs a positive scale")
    shape = shaped(op.operands[0].type).shape
    if shape and len(shape) == len(scale) == 2 * len(offset) == 2 * len(border) == 4:
        sizes = [
            DYNAMIC
            if size in (1, DYNAMIC)
            else ((size - 1) * scale[2 * i] - offset[i] + border[i]) // scale[2 * i + 1] + 1
            for i, size in enumerate(shape[1:3])
        ]
        checks.check_shape(op.type, [DYNAMIC, *sizes, DYNAMIC])


def axis(op: Op, attrs: Attrs) -> None:
    rank = shaped(op.operands[0].type).rank
    if rank is not None:
        check_axes([attrs["axis"]], rank, "axis")


def ranks(*expected: int) -> Verifier:
    """The ranks of the operands and then of the results, as far as they are given."""

    def verify(op: Op, attrs: Attrs) -> None:
        for value, rank in zip([*op.operands, *op.results], expected, strict=False):
            checks.check_shape(value.type, [DYNAMIC] * rank)

    return verify


def windows(infer: TypeFunction) -> Verifier:
    """Like MLIR, this checks the result's spatial dimensions, and neither its batch nor its channels."""

    def verify(op: Op, attrs: Attrs) -> None:
        for type in infer(types_of(op.operands), attrs) or ():
            checks.check_shape(op.type, [DYNAMIC, *shape_of(type)[1:-1], DYNAMIC])

    return verify


def clamp(op: Op, attrs: Attrs) -> None:
    bounds = [attribute_type(op, name) for name in ("min_val", "max_val")]
    if not isinstance(element_type(op.type), DialectType) and set(bounds) != {element_type(op.type)}:
        raise Invalid(f"needs bounds of type {element_type(op.type)}, not {' and '.join(map(str, bounds))}")
    if all(isinstance(type, (IntegerType, FloatType)) for type in bounds) and attrs["min_val"] > attrs["max_val"]:
        raise Invalid("needs a min_val that is at most its max_val")


def const(op: Op, attrs: Attrs) -> None:
    type = attrs["values"].type
    _check_elements([type, op.type])
    checks.check_shape(op.type, type.shape)


def const_shape(op: Op, attrs: Attrs) -> None:
    shape = getattr(attribute_type(op, "values"), "shape", None)
    rank = shape_rank(op.type)
    # Older tools write the empty shape with one unused entry.
    if shape != (rank,) and (rank, shape) != (0, (1,)):
        raise Invalid(f"needs a list of {rank} values")


def _entries(value: Value) -> Shape | None:
    """The entries of a `!tosa.shape`, if it is a constant."""
    values = value.attrs.all.get("values") if isinstance(value, Op) and value.name == "tosa.const_shape" else None
    return _listed(value.type, values)


@memoized(1024)
def _listed(type: Type, values: object) -> Shape | None:
    rank = shape_rank(type)
    return values.values()[:rank] if isinstance(values, DenseAttr) and values.type.size == rank <= 64 else None


def reshape(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    constant_shapes(op, attrs, lookup)
    operand, shape = op.operands
    _check_reshape(operand.type, op.type, shape.type, _entries(shape))


@memoized(1024)
def _check_reshape(operand: Type, reshaped: Type, shape: Type, sizes: Shape | None) -> None:
    source, result = shaped(operand), shaped(reshaped)
    if result.rank is not None:
        check_count(shape_rank(shape), result.rank, "entries in its shape")
    checks.check_size(source, result)
    if sizes is not None:
        checks.check_shape(result, sizes)
        if source.size is not None and min(sizes, default=1) > 0 and prod(sizes) != source.size:
            raise Invalid(f"cannot give {source} the shape {shape_text(sizes)}")


def pad(op: Op, attrs: Attrs, lookup: Lookup) -> None:
    constant_shapes(op, attrs, lookup)
    shape, padding = shaped(op.operands[0].type).shape, _entries(op.operands[1])
    if shape is not None and padding is not None:
        parts = zip(shape, padding[::2], padding[1::2], strict=False)
        checks.check_shape(op.type, [total(part) for part in parts])


def shape_operands(*per_dimension: int) -> Verifier:
    """The result has the rank of the input, and the next operands have so many entries for each dimension."""

    def verify(op: Op, attrs: Attrs) -> None:
        rank = shaped(op.operands[0].type).rank
        if rank is not None:
            checks.check_shape(op.type, [DYNAMIC] * rank)
            for value, count in zip(op.operands[1:], per_dimension, strict=False):
                check_count(shape_rank(value.type), count * rank, "entries in a shape operand")

    return verify


def _check_alike(found: Sequence[Type], expected: Sequence[Type], what: str) -> None:
    check_count(len(found), len(expected), what)
    for a, b in zip(found, expected, strict=True):
        _check_elements([a, b])
        checks.check_shape(a, shaped(b).shape)


def _check_graph(region: Region, inputs: Sequence[Value], outputs: Sequence[Type]) -> None:
    check_count(len(region.blocks), 1, "blocks in a region")
    block = region.blocks[0]
    _check_alike(types_of(block.arguments), types_of(inputs), "arguments in a region")
    if block.last and block.last.name == "tosa.yield":
        _check_alike(types_of(block.last.operands), outputs, "values yielded by a region")


def cond_if(op: Op, attrs: Attrs) -> None:
    for region in op.regions:
        _check_graph(region, op.operands[1:], op.result_types)


def while_loop(op: Op, attrs: Attrs) -> None:
    _check_alike(op.result_types, types_of(op.operands), "results")
    _check_graph(op.regions[0], op.operands, [TensorType(None, I1)])
    _check_graph(op.regions[1], op.operands, op.result_types)
