"""Kernels of the vector dialect."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rewrite_engine.dialects.shared.combining import combiner
from rewrite_engine.dialects.vector.checks import POISON
from rewrite_engine.numerics import floats, layout, numbers
from rewrite_engine.numerics.calls import ALL, FIRST, FIRST_TWO, Call, Kernel
from rewrite_engine.numerics.conversions import convert, from_bits, to_bits
from rewrite_engine.numerics.formats import Array, integer_format, wrap


def _position(call: Call, shape: Sequence[int], dynamic: Sequence[Array]) -> tuple[int, ...]:
    position = layout.mixed(call.attrs["static_position"], iter(dynamic))
    inside = all(0 <= at < size for at, size in zip(position, shape, strict=False))
    call.report("poison", not inside, "the position is out of bounds")
    return tuple([at * inside for at in position])


def _extract(call: Call, x: Array, *dynamic: Array) -> Array:
    return x[(*_position(call, x.shape, dynamic), ...)].reshape(call.shape)


def _insert(call: Call, part: Array, whole: Array, *dynamic: Array) -> Array:
    found = call.copy(whole)
    found[(*_position(call, whole.shape, dynamic), ...)] = part
    return found


def _window(offsets: Sequence[int], sizes: Sequence[int]) -> tuple[slice, ...]:
    return tuple([slice(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True)])


def _insert_slice(call: Call, part: Array, whole: Array) -> Array:
    found = call.copy(whole)
    found[_window(call.attrs["offsets"], (1,) * (whole.ndim - part.ndim) + part.shape)] = part
    return found


def _shuffle(call: Call, first: Array, second: Array) -> Array:
    picks = np.array(call.attrs["mask"])
    found = layout.concatenate(call, np.atleast_1d(first, second), 0)[picks]
    call.report("poison", (picks == POISON).reshape(-1, *[1] * (found.ndim - 1)), "the position is -1")
    return found


def _mask(call: Call, sizes: Sequence[Array]) -> Array:
    shape = call.shape or (1,)
    found = np.ones(shape, bool)
    for axis, size in enumerate(sizes):
        found &= layout.positions(shape, axis) < size
    return found.reshape(call.shape)


def _bitcast(call: Call, x: Array) -> Array:
    """Each row is one string of bits, the lowest first."""
    call.reads_bits(x)
    format = integer_format(max(call.input.width, call.output.width), False)
    bits = wrap(to_bits(x, call.input), format)[..., None] >> np.arange(call.input.width).astype(format.dtype) & 1
    placed = bits.reshape(*call.shape, -1) << np.arange(call.output.width).astype(format.dtype)
    return from_bits(np.bitwise_or.reduce(placed, -1), call.output)


def _combined(call: Call, total: Array, term: Array) -> Array:
    """The arith kernel runs on flat arrays, and what it reports takes the shape of the op's result."""
    flat = call.fresh()
    found = combiner(call.attrs["kind"], call.output).run(flat, total.reshape(-1), term.reshape(-1))
    for kind, where, reason in flat.hazards:
        call.report(kind, where.reshape(total.shape) if total.shape == call.shapes[0] else where.any(), reason)
    return found.reshape(total.shape)


def _reduced(call: Call, total: Array, terms: Array) -> Array:
    """`total` combined with each of `terms` in turn."""
    ufunc = combiner(call.attrs["kind"], call.output).reduces
    if ufunc and not call.flags and call.output.width == 8 * call.output.dtype.itemsize:
        return numbers.reduce_leading(ufunc, total, terms)
    for row in range(len(terms)):
        total = _combined(call, total, terms[row, ...])
    return total


def _reduction(call: Call, x: Array, total: Array | None = None) -> Array:
    terms = x.reshape(-1)
    return _reduced(call, terms[0, ...], terms[1:]) if total is None else _reduced(call, total, terms)


def _reduced_over(call: Call, total: Array, x: Array, axes: Sequence[int]) -> Array:
    """The order of the terms is not specified, so a float sum or product must not fold."""
    call.report("unportable", not call.output.integral and call.attrs["kind"] in ("add", "mul"))
    return _reduced(call, total, np.moveaxis(x, axes, range(len(axes))).reshape(-1, *total.shape))


def _scan(call: Call, x: Array, initial: Array) -> tuple[Array, Array]:
    axis, inclusive = call.attrs["reduction_dim"], call.attrs["inclusive"]
    rows = list(np.moveaxis(x, axis, 0)[:, None])
    totals = [rows.pop(0) if inclusive else initial[None]]
    for row in rows if inclusive else rows[:-1]:
        totals.append(_combined(call, totals[-1], row))
    return np.moveaxis(np.concatenate(totals), 0, axis), totals[-1][0, ...]


def _product(call: Call, a: Array, b: Array) -> Array:
    return combiner("mul", call.output).run(call, a, b)


def _outerproduct(call: Call, a: Array, b: Array, total: Array | None = None) -> Array:
    a, b = np.broadcast_arrays(a.reshape(a.shape + (1,) * b.ndim), b)
    if total is None:
        return _product(call, a, b)
    if call.attrs["kind"] == "add" and not call.output.integral:
        return floats.fused_multiply_add(call, a, b, total)
    return _combined(call, _product(call, a, b), total)


def _contract(call: Call, lhs: Array, rhs: Array, total: Array) -> Array:
    """Narrower operands are first extended to the type of the result, integers with their sign."""
    loops = [[result.dim for result in map.results] for map in call.attrs["indexing_maps"]]
    sizes = dict(zip([*loops[0], *loops[1], *loops[2]], (*lhs.shape, *rhs.shape, *total.shape), strict=True))
    order = [*sorted(sizes.keys() - loops[2]), *loops[2]]
    shape = call.reserve([sizes[loop] for loop in order])
    factors = [
        layout.broadcast(convert(x, call.input, call.output), shape, [order.index(loop) for loop in axes])
        for x, axes in zip((lhs, rhs), loops, strict=False)
    ]
    wide = call.fresh()
    wide.input, wide.hazards = call.output, call.hazards
    return _reduced_over(wide, total, _product(wide, *factors), range(len(order) - total.ndim))


KERNELS = {
    "bitcast": Kernel(_bitcast, keeps_nans=True),
    "broadcast": Kernel(lambda call, x: np.broadcast_to(x, call.shapes[0]), moved=FIRST),
    "constant_mask": Kernel(lambda call: _mask(call, call.attrs["mask_dim_sizes"])),
    "contract": Kernel(_contract),
    "create_mask": Kernel(lambda call, *sizes: _mask(call, sizes)),
    "deinterleave": Kernel(lambda call, x: (x[..., 0::2], x[..., 1::2]), moved=FIRST),
    "extract": Kernel(_extract, moved=FIRST, partial=True),
    "extract_strided_slice": Kernel(
        lambda call, x: x[_window(call.attrs["offsets"], call.attrs["sizes"])], moved=FIRST
    ),
    "fma": Kernel(floats.fused_multiply_add, elementwise=True),
    "from_elements": Kernel(lambda call, *elements: np.stack(elements).reshape(call.shape), moved=ALL),
    "insert": Kernel(_insert, moved=FIRST_TWO, partial=True),
    "insert_strided_slice": Kernel(_insert_slice, moved=FIRST_TWO),
    "interleave": Kernel(lambda call, a, b: np.stack([a, b], -1).reshape(call.shape), moved=FIRST_TWO),
    "multi_reduction": Kernel(
        lambda call, x, total: _reduced_over(call, total, x, sorted(call.attrs["reduction_dims"]))
    ),
    "outerproduct": Kernel(_outerproduct),
    "reduction": Kernel(_reduction),
    "scan": Kernel(_scan),
    "shape_cast": Kernel(lambda call, x: x.reshape(call.shapes[0]), moved=FIRST),
    "shuffle": Kernel(_shuffle, moved=FIRST_TWO, partial=True),
    "step": Kernel(lambda call: np.arange(math.prod(call.shape), dtype=np.int64)),
    "to_elements": Kernel(lambda call, x: tuple([x[(*at, ...)] for at in np.ndindex(x.shape)]), moved=FIRST),
    "transpose": Kernel(lambda call, x: x.transpose(call.attrs["permutation"]), moved=FIRST),
}
