"""Samplers for tosa."""

from __future__ import annotations

import math

from rewrite_engine.dialects.tosa.types import shape_rank, shape_type
from rewrite_engine.ir.attributes import scalar_attribute
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import F32, I1, I8, I16, I32, FloatType, TensorType, Type
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.floats import limits
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import by_name, elements_of
from rewrite_engine.sampling.sketch import (
    Sketch,
    Step,
    columns,
    concatenating,
    counting,
    inserted,
    padding,
    sliding,
    transposing,
    window,
    with_element,
    with_size,
)


def _shape_operand(s: Sketch, numbers: Shape) -> None:
    s.operand(shape_type(len(numbers)), numbers)


def _const_shape(s: Sketch) -> None:
    s.set(values=s.draws.sizes(shape_rank(s.result)) if s.value is None else s.value)


def _broadcast_operands(s: Sketch, elements: list[Type]) -> None:
    """Now and then the ranks differ, as they do in the input of rules that repair them."""
    whole, unequal = s.draws.below(len(elements)), s.draws.chance(0.25)
    for index, element in enumerate(elements):
        dropped = s.draws.below(s.rank + 1) if unequal else 0
        s.operand(TensorType(s.shape if index == whole else s.draws.narrowed(s.shape[dropped:]), element))


def _own_element(s: Sketch) -> Type:
    if s.element not in elements_of(s):
        raise Invalid(f"it is not used on {s.element}")
    return s.element


def _binary(s: Sketch) -> None:
    _broadcast_operands(s, [_own_element(s)] * 2)


def _mul(s: Sketch) -> None:
    element = s.draws.pick((I8, I16)) if s.element is I32 and s.draws.chance(0.2) else _own_element(s)
    _broadcast_operands(s, [element] * 2)
    s.insists = element is not s.element
    s.operand(TensorType((1,), I8), s.draws.pick((0, 0, 1, 7)) if element is I32 else 0)


def _comparison(s: Sketch) -> None:
    _broadcast_operands(s, [s.draws.element(elements_of(s))] * 2)


def _select(s: Sketch) -> None:
    _broadcast_operands(s, [I1, s.element, s.element])


def _zero_points(s: Sketch, *elements: Type) -> None:
    for element in elements:
        s.operand(TensorType((1,), element), s.draws.pick((0, 0, 5, -128)) if element is I8 else 0)


def _negate(s: Sketch) -> None:
    s.operand(s.result)
    _zero_points(s, _own_element(s), s.element)


def _clamp(s: Sketch) -> None:
    element = _own_element(s)
    s.operand(s.result)
    if isinstance(element, FloatType):
        ends = [-math.inf, math.inf, 0.5, *[sign * float(limits(format_of(element)).max) for sign in (1, -1)]]
    else:
        ends = [-128, 127, *format_of(element).bounds]
    numbers = (0, 1, -1, 6, *ends, *[n + step for n in s.draws.hints.numbers for step in (0, 1, -1)])
    bounds = [scalar_attribute(s.draws.pick(numbers), element) for _ in range(2)]
    low, high = sorted(bounds, key=lambda bound: bound.plain())
    s.set(min_val=low, max_val=high)


def _reduce(s: Sketch) -> None:
    _own_element(s)
    axis = s.draws.below(s.rank) if s.free else s.draws.pick([axis for axis, size in enumerate(s.shape) if size == 1])
    s.set(axis=axis)
    s.shaped_operand(with_size(s.shape, axis, s.draws.size()))


def _argmax(s: Sketch) -> None:
    axis = s.choose("axis", s.draws.below(s.rank + 1))
    s.operand(TensorType(inserted(s.shape, [axis], [s.draws.size()]), s.draws.element(elements_of(s))))


def _reverse(s: Sketch) -> None:
    s.set(axis=s.draws.below(len(s.shaped_operand(s.shape))))


def _reshape(s: Sketch) -> None:
    s.shaped_operand(s.draws.reshaped(s.shape))
    _shape_operand(s, s.shape)


def _slice(s: Sketch) -> None:
    whole, starts, _, _ = window(s, strided=False)
    s.shaped_operand(whole)
    _shape_operand(s, starts)
    _shape_operand(s, s.shape)


def _pad(s: Sketch) -> None:
    inner, low, high, _ = padding(s, general=False)
    s.shaped_operand(inner)
    _shape_operand(s, tuple([size for pair in zip(low, high, strict=True) for size in pair]))
    s.shaped_operand((1,))


def _tile(s: Sketch) -> None:
    multiples = tuple([s.draws.pick([n for n in (1, 1, 2, 3) if size % n == 0]) for size in s.shape])
    s.shaped_operand([size // count for size, count in zip(s.shape, multiples, strict=True)])
    _shape_operand(s, multiples)


def _factors(s: Sketch) -> Type:
    """The element type of what is multiplied. Integers widen."""
    s.insists = True
    return I8 if _own_element(s) is I32 else s.element


def _matmul(s: Sketch) -> None:
    element, inner = _factors(s), s.draws.size()
    batch, height, width = _sized(s, 3)
    s.operand(TensorType((batch, height, inner), element))
    s.operand(TensorType((batch, inner, width), element))
    _zero_points(s, element, element)


def _sized(s: Sketch, rank: int) -> Shape:
    """The shape of the result of an op that has only one rank."""
    if s.free and s.rank != rank:
        s.result = s.like(s.draws.sizes(rank))
    return s.shape


def _windows(s: Sketch, rank: int, dilating: bool) -> tuple[Shape, Shape]:
    """Sets the attributes of a window, and gives the sizes of the image and of the window."""
    rows = [sliding(s, count, dilating) for count in _sized(s, rank + 2)[1:-1]]
    image, sizes, strides, dilations, low, high = columns(rows, 6)
    s.set(stride=strides, pad=tuple([size for pair in zip(low, high, strict=True) for size in pair]))
    s.set(**{"dilation": dilations} if dilating else {"kernel": sizes})
    return image, sizes


def _pool(s: Sketch) -> None:
    image, _ = _windows(s, 2, dilating=False)
    s.shaped_operand((s.shape[0], *image, s.shape[-1]))
    if "acc_type" in s.definition.attributes:
        _zero_points(s, _own_element(s), s.element)
        s.set(acc_type=F32 if isinstance(s.element, FloatType) else I32)


def _convolution(s: Sketch) -> None:
    element, (image, sizes) = _factors(s), _windows(s, 3 if "3d" in s.op_name else 2, dilating=True)
    features = s.shape[-1]
    if "depthwise" in s.op_name:
        channels = s.draws.pick([n for n in (features, 1, 2) if n and features % n == 0])
        weights = (*sizes, channels, features // channels)
    else:
        weights = (features, *sizes, channels := s.draws.size())
    s.operand(TensorType((s.shape[0], *image, channels), element))
    s.operand(TensorType(weights, element))
    s.shaped_operand([s.draws.pick((features, features, 1))])
    _zero_points(s, element, element)
    s.set(acc_type=s.element)


def _scale(s: Sketch, fewer_bits: int) -> tuple[int, int]:
    """A multiplier, and the power of 2 that divides it."""
    multiplier = s.draws.pick((1 << 30, 1 << 30, 3 << 29, 1_518_500_250))
    return multiplier >> fewer_bits, s.draws.pick((30, 31, 32, 29, 37)) - fewer_bits


def _rescale(s: Sketch) -> None:
    draws, element = s.draws, s.draws.element(elements_of(s))
    s.operand(TensorType(s.shape, element))
    wide = s.choose("scale32", not draws.chance(0.2))
    channels = s.shape[-1] if s.choose("per_channel", bool(s.rank) and draws.chance(0.2)) else 1
    multipliers, shifts = columns([_scale(s, 0 if wide else 16) for _ in range(channels)], 2)
    s.operand(TensorType((channels,), I32 if wide else I16), multipliers)
    s.operand(TensorType((channels,), I8), shifts)
    _zero_points(s, element, _own_element(s))
    unsigned = draws.pick(("", "", "", "input", "output")) if I32 not in (element, s.element) else ""
    s.set(input_unsigned=unsigned == "input", output_unsigned=unsigned == "output")
    s.set(rounding_mode=draws.pick(("SINGLE_ROUND", "DOUBLE_ROUND")) if wide else "SINGLE_ROUND")


def _apply_scale(s: Sketch) -> None:
    s.result = with_element(s.result, I32)
    s.operand(s.result)
    for element, number in zip((I32, I8), _scale(s, 0), strict=True):
        s.operand(with_element(s.result, element), number)


def _table(s: Sketch) -> None:
    s.operand(s.result)
    s.shaped_operand([256])


def _cond_if(s: Sketch) -> None:
    s.operand(TensorType((), I1))
    types, s.results = s.operands([s.result] * s.count(1, 2)), s.some_results(1)
    for _ in range(2):
        s.region(types, "tosa.yield", s.results, runs="in order")


def _while_loop(s: Sketch) -> None:
    """It counts down."""
    types, test, steps = counting(s, Step("tosa.greater", ()), "tosa.add", TensorType((), I32), -1)
    s.region(types, "tosa.yield", [TensorType((), I1)], [test], "in order")
    s.region(types, "tosa.yield", types, steps, "in order")


def _gather(s: Sketch) -> None:
    batch, taken, width = _sized(s, 3)
    rows = s.draws.size()
    s.shaped_operand((batch, rows, width))
    s.operand(TensorType((batch, taken), I32), tuple([s.draws.below(rows) for _ in range(batch * taken)]))


def _scatter(s: Sketch) -> None:
    """No row is written twice."""
    batch, rows, width = _sized(s, 3)
    count = 1 + s.draws.below(rows)
    s.operand(s.result)
    places = [row for _ in range(batch) for row in s.draws.shuffled(range(rows))[:count]]
    s.operand(TensorType((batch, count), I32), tuple(places))
    s.shaped_operand((batch, count, width))


def _transpose_convolution(s: Sketch) -> None:
    element, (batch, *sizes, features) = _factors(s), _sized(s, 4)
    rows = []
    for size in sizes:
        stride, kernel = s.draws.pick((1, 1, 2)), 1 + s.draws.below(min(size, 3))
        steps, spare = divmod(size - kernel, stride)
        low = s.draws.below(spare + 1)
        rows.append((steps + 1, kernel, stride, low, spare - low))
    image, kernels, strides, lows, highs = columns(rows, 5)
    s.set(stride=strides, out_pad=(lows[0], highs[0], lows[1], highs[1]), acc_type=s.element)
    s.operand(TensorType((batch, *image, channels := s.draws.size()), element))
    s.operand(TensorType((features, *kernels, channels), element))
    s.shaped_operand([s.draws.pick((features, features, 1))])
    _zero_points(s, element, element)


SAMPLERS = by_name(
    {
        "add sub pow intdiv maximum minimum bitwise_and bitwise_or bitwise_xor": _binary,
        "logical_and logical_or logical_xor logical_left_shift logical_right_shift arithmetic_right_shift": _binary,
        "mul": _mul,
        "equal greater greater_equal": _comparison,
        "select": _select,
        "negate": _negate,
        "clamp": _clamp,
        "reduce_all reduce_any reduce_sum reduce_product reduce_max reduce_min": _reduce,
        "argmax": _argmax,
        "transpose": transposing("perms"),
        "concat": concatenating("axis"),
        "reverse": _reverse,
        "reshape": _reshape,
        "slice": _slice,
        "pad": _pad,
        "matmul": _matmul,
        "max_pool2d avg_pool2d": _pool,
        "conv2d conv3d depthwise_conv2d": _convolution,
        "rescale": _rescale,
        "apply_scale": _apply_scale,
        "table": _table,
        "cond_if": _cond_if,
        "while_loop": _while_loop,
        "gather": _gather,
        "scatter": _scatter,
        "transpose_conv2d": _transpose_convolution,
        "tile": _tile,
        "const_shape": _const_shape,
    },
)
