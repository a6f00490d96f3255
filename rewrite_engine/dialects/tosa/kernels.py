"""Kernels of TOSA's elementwise, data-layout and reducing ops. Integer sums and products wrap."""

from __future__ import annotations

from functools import partial, reduce

import numpy as np

from rewrite_engine.dialects.tosa import quantized_kernels
from rewrite_engine.dialects.tosa.types import shape_rank
from rewrite_engine.numerics import floats, integers, layout, numbers
from rewrite_engine.numerics.calls import ALL, FIRST, SELECT, Call, Function, Kernel, elementwise, plain
from rewrite_engine.numerics.conversions import converted
from rewrite_engine.numerics.formats import Array, Format, wrap
from rewrite_engine.numerics.functions import REAL
from rewrite_engine.numerics.integers import exact
from rewrite_engine.numerics.layout import concatenate
from rewrite_engine.numerics.products import contract, summing


def _extreme(kernel: Kernel, on_floats: Function) -> Function:
    def run(call: Call, a: Array, b: Array) -> Array:
        if call.attrs.get("nan_mode") == "IGNORE" and not call.output.integral:
            return floats.ignoring_nan(on_floats)(a, b)
        return kernel.run(call, a, b)

    return run


_maximum = _extreme(numbers.MAXIMUM, floats.maximum)
_minimum = _extreme(numbers.MINIMUM, floats.minimum)


def _clamp(call: Call, x: Array) -> Array:
    format = call.output
    bounds = (call.attrs["min_val"], call.attrs["max_val"])
    least, most = (wrap(bound, format) if format.integral else floats.rounded(bound, format) for bound in bounds)
    return _minimum(call, _maximum(call, x, least), most)


def _multiply(call: Call, a: Array, b: Array, shift: Array = None) -> Array:
    if not call.output.integral:
        return numbers.MULTIPLY.run(call, a, b)
    amount = 0 if shift is None else shift.item()
    if not 0 <= amount <= 63:
        call.report("undefined", True, f"the shift {amount} is not between 0 and 63")
        amount = 0
    product = exact(a, call.input, True) * exact(b, call.input, True)
    if amount:
        # The specification rounds in 64 bits, where this one product overflows.
        call.report("unportable", (product == 1 << 62) & (amount == 63))
        product = ((product >> (amount - 1)) + 1) >> 1
        call.report("undefined", integers.outside(product, call.output.width, True), "the shifted product overflows")
    return wrap(product, call.output)


def _negate(call: Call, x: Array, *zero_points: Array) -> Array:
    format = call.output
    if not format.integral:
        return np.negative(x)
    offset = sum(point.item() for point in zero_points)
    least, most = format.bounds
    found = np.asarray(offset - exact(x, format, format.kind == "int"))
    call.report("unportable", ((found < least) | (found > most)) & (format.width >= 32))
    return wrap(np.where(found < least, least, np.where(found > most, most, found)), format)


def _shift(direction: str) -> Function:
    def run(call: Call, x: Array, amount: Array) -> Array:
        found, oversized = integers.shift(x, amount, call.output, direction)
        call.report("undefined", oversized, f"the shift amount is not below the width, {call.output.width}")
        if call.attrs.get("round"):
            last_out = integers.shift(x, wrap(amount - 1, call.output), call.output, direction)[0] & 1
            return wrap(found + last_out * (amount > 0), call.output)
        return found

    return run


def _cast(call: Call, x: Array) -> Array:
    if not call.input.integral and call.output.kind in ("int", "uint"):
        call.report("unportable", np.isnan(x))
        x = np.rint(x)
    if call.output.kind == "float" and call.output.width <= 8:
        # Whether these formats saturate is up to the implementation.
        call.report("unportable", np.abs(floats.widen(x)) > float(floats.limits(call.output).max))
    return converted(call, x, call.input)


def _table(call: Call, x: Array, table: Array) -> Array:
    call.report("unportable", call.inputs[1] != call.input)
    x, table = x.astype(np.int64), table.astype(np.int64)
    if call.input.width == 8:
        return wrap(table[x + 128], call.output)
    index = (x + 32768) >> 7
    return wrap((table[index] << 7) + (table[index + 1] - table[index]) * (x & 127), call.output)


def _const_shape(call: Call) -> Array:
    return np.array(call.attrs["values"], np.int64)[: shape_rank(call.results[0])]


def _matmul(call: Call, a: Array, b: Array, *zero_points: Array) -> Array:
    if call.output.integral and zero_points:
        a, b = (x.astype(np.int64) - point.item() for x, point in zip((a, b), zero_points, strict=True))
    return contract(call, a, b, [[0], [0]], [[2], [1]])


def _reshape(call: Call, x: Array, shape: Array) -> Array:
    return x.reshape(shape.tolist())


def _slice(call: Call, x: Array, start: Array, size: Array) -> Array:
    starts = start.tolist()
    sizes = [whole - at if n == -1 else n for whole, at, n in zip(x.shape, starts, size.tolist(), strict=True)]
    return x[layout.window(x.shape, starts, sizes, [1] * x.ndim)]


def _pad(call: Call, x: Array, padding: Array, fill: Array) -> Array:
    edges = padding.tolist()
    return layout.pad(x, fill.reshape(()), edges[::2], edges[1::2], [0] * x.ndim, call.max_elements)


def _tile(call: Call, x: Array, multiples: Array) -> Array:
    call.reserve([size * times for size, times in zip(x.shape, multiples.tolist(), strict=True)])
    return np.tile(x, multiples.tolist())


def _rows(values: Array, indices: Array) -> tuple[Array, Array]:
    index = (layout.positions(indices.shape, 0), indices)
    layout.check_index(values.shape[:2], index)
    return index


def _gather(call: Call, values: Array, indices: Array) -> Array:
    call.reserve([*indices.shape, values.shape[-1]])
    return values[_rows(values, indices)]


def _scatter(call: Call, values: Array, indices: Array, updates: Array) -> Array:
    call.report("undefined", (np.diff(np.sort(indices)) == 0).any(), "an index is repeated")
    found = call.copy(values)
    found[_rows(values, indices)] = updates
    return found


def _reduction(ufunc: np.ufunc, ignoring_nan: np.ufunc | None = None) -> Kernel:
    def run(call: Call, x: Array) -> Array:
        axis = call.attrs["axis"]
        if ignoring_nan and not call.output.integral:
            # MLIR's lowering starts from the furthest finite number.
            far = -np.inf if ufunc is np.maximum else np.inf
            call.report("unportable", (ignoring_nan.reduce(x, axis) == far).any())
            if call.attrs.get("nan_mode") == "IGNORE":
                x = np.where(np.isnan(x), ignoring_nan.reduce(x, axis, keepdims=True), x)
        rows = np.moveaxis(x, axis, 0)
        initial = rows[0, ...] if ignoring_nan else np.asarray(ufunc.identity).astype(x.dtype)
        found = np.expand_dims(numbers.reduce_leading(ufunc, initial, rows), axis)
        return wrap(found, call.output) if call.output.integral else found

    return Kernel(run)


def _max_pool(call: Call, x: Array) -> Array:
    ignoring = call.attrs["nan_mode"] == "IGNORE"
    least = call.output.bounds[0] if call.output.integral else np.nan if ignoring else -np.inf
    found = reduce(partial(_maximum, call), quantized_kernels.pooled(call, x, least))
    # MLIR's lowering starts from the least finite number.
    call.report("unportable", not call.output.integral and not np.isfinite(floats.widen(found)).all())
    return found


def _argmax(call: Call, x: Array) -> Array:
    if not call.input.integral:
        x = floats.widen(x)
        x = np.where(np.isnan(x), -np.inf, x) if call.attrs.get("nan_mode") == "IGNORE" else x
        # MLIR's lowering starts from the least finite number, and gives 0 if nothing is greater.
        lowest = x.max(call.attrs["axis"]) <= float(floats.limits(call.input).min)
        call.report("unportable", lowest.any())
    return wrap(np.argmax(x, call.attrs["axis"]), call.output)


_ELEMENTWISE = {name: REAL[name] for name in ("ceil", "cos", "erf", "exp", "floor", "log", "rsqrt", "sin", "tanh")} | {
    "abs": numbers.ABSOLUTE,
    "add": numbers.ADD,
    "arithmetic_right_shift": _shift("arithmetic"),
    "bitwise_and": numbers.AND,
    "bitwise_not": numbers.NOT,
    "bitwise_or": numbers.OR,
    "bitwise_xor": numbers.XOR,
    "cast": _cast,
    "clamp": _clamp,
    "clz": integers.leading_zeros,
    "equal": plain(np.equal),
    "greater": plain(np.greater),
    "greater_equal": plain(np.greater_equal),
    "intdiv": integers.division(integers.quotient, True),
    "logical_and": numbers.AND,
    "logical_left_shift": _shift("left"),
    "logical_not": numbers.NOT,
    "logical_or": numbers.OR,
    "logical_right_shift": _shift("logical"),
    "logical_xor": numbers.XOR,
    "maximum": _maximum,
    "minimum": _minimum,
    "mul": _multiply,
    "negate": Kernel(_negate, keeps_nans=True),
    "pow": numbers.power,
    "reciprocal": floats.real(np.reciprocal),
    "select": SELECT,
    "sigmoid": floats.real(floats.logistic),
    "sub": numbers.SUBTRACT,
}

_FIRST_AND_THIRD = slice(0, 3, 2)

_KERNELS = elementwise(_ELEMENTWISE, broadcasts=True) | quantized_kernels.KERNELS
_KERNELS |= {
    "argmax": Kernel(_argmax),
    "concat": Kernel(lambda call, *parts: concatenate(call, parts, call.attrs["axis"]), moved=ALL),
    "const_shape": Kernel(_const_shape),
    "gather": Kernel(_gather, moved=FIRST, partial=True),
    "identity": Kernel(lambda call, x: x, moved=FIRST),
    "matmul": summing(Kernel(_matmul)),
    "max_pool2d": Kernel(_max_pool),
    "pad": Kernel(_pad, moved=_FIRST_AND_THIRD),
    "reduce_all": _reduction(np.bitwise_and),
    "reduce_any": _reduction(np.bitwise_or),
    "reduce_max": _reduction(np.maximum, np.fmax),
    "reduce_min": _reduction(np.minimum, np.fmin),
    "reduce_product": _reduction(np.multiply),
    "reduce_sum": _reduction(np.add),
    "reshape": Kernel(_reshape, moved=FIRST),
    "reverse": Kernel(lambda call, x: np.flip(x, call.attrs["axis"]), moved=FIRST),
    "scatter": Kernel(_scatter, moved=_FIRST_AND_THIRD, partial=True),
    "slice": Kernel(_slice, moved=FIRST, partial=True),
    "table": Kernel(_table),
    "tile": Kernel(_tile, moved=FIRST),
    "transpose": Kernel(lambda call, x: x.transpose(call.attrs["perms"]), moved=FIRST),
}


def _kind(format: Format) -> str:
    return "small" if format.kind == "float" and format.width <= 8 else format.kind


def _specified(kernel: Kernel, signatures: str) -> Kernel:
    """The kernel, with results that fold only for the kinds of first operand and result that TOSA gives a meaning."""
    allowed = {(word.partition(">")[0], word.rpartition(">")[2]) for word in signatures.split()}

    def run(call: Call, *operands: Array) -> Array:
        call.report("unportable", (_kind(call.input), _kind(call.output)) not in allowed)
        return kernel.run(call, *operands)

    return kernel._replace(run=run)


# The verifier lets these ops through on more element types than the specification has.
_SIGNATURES = {
    "ceil cos erf exp floor log pow reciprocal rsqrt sigmoid sin tanh": "float",
    "abs add clamp maximum minimum mul negate reduce_max reduce_min reduce_product reduce_sum sub": "int float",
    "arithmetic_right_shift clz logical_left_shift logical_right_shift table": "int",
    "bitwise_and bitwise_not bitwise_or bitwise_xor": "int bool",
    "reduce_all reduce_any": "bool",
    "equal": "int>bool float>bool bool",
    "greater greater_equal": "int>bool float>bool",
    "argmax": "int float>int small>int",
    "conv2d conv3d depthwise_conv2d matmul transpose_conv2d": "int float small>float",
    "cast": "bool int float bool>int bool>float int>bool int>float float>bool float>int float>small small>float",
}

KERNELS = _KERNELS | {
    name: _specified(_KERNELS[name], signatures) for names, signatures in _SIGNATURES.items() for name in names.split()
}
