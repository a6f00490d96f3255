"""Samplers of the memref dialect. Most are those of the tensor dialect's counterparts."""

from __future__ import annotations

from math import prod

from rewrite_engine.dialects.tensor.samplers import (
    cast,
    collapse_shape,
    dim,
    dynamic_sizes,
    expand_shape,
    extract,
    extract_slice,
    hidden,
    holder,
    insert,
    mixed,
    rank_of,
    reshape,
)
from rewrite_engine.ir.affine import AffineMapAttr
from rewrite_engine.sampling.general import by_name
from rewrite_engine.sampling.sketch import (
    Sketch,
)


def _allocate(s: Sketch) -> None:
    dynamic_sizes(s)
    s.operands([])


def _copy(s: Sketch) -> None:
    s.operand(s.operand(holder(s, s.shape, s.element)))


def _transpose(s: Sketch) -> None:
    order = s.draws.permutation(s.rank)
    s.set(permutation=AffineMapAttr.of_dims(s.rank, order))
    s.operand(holder(s, [s.shape[order.index(axis)] for axis in range(s.rank)], s.element))


def _reinterpret_cast(s: Sketch) -> None:
    """The view is dense, transposed, spread out or repeated, and lies within the source."""
    order, gap = s.draws.permutation(s.rank), s.draws.pick((1, 1, 1, 2, 0))
    strides = tuple([gap * prod(s.shape[inner] for inner in order[order.index(axis) + 1 :]) for axis in range(s.rank)])
    (offset,) = s.wanted("static_offsets") or (s.draws.pick((0, 0, 1, 2)),)
    whole = s.shape if gap < 2 and offset == 0 else (max(offset, 0) + 2 * prod(s.shape),)
    s.operand(holder(s, whole, s.element))
    mixed(s, "static_offsets", (max(offset, 0),))
    mixed(s, "static_sizes", s.shape, hidden(s.declared()))
    mixed(s, "static_strides", strides)


SAMPLERS = by_name(
    {
        "cast": cast,
        "rank": rank_of,
        "dim": dim,
        "alloc alloca": _allocate,
        "load": extract,
        "store atomic_rmw": insert,
        "dealloc": lambda s: s.operand(holder(s, s.shape, s.element)),
        "subview": extract_slice,
        "collapse_shape": collapse_shape,
        "expand_shape": expand_shape,
        "transpose": _transpose,
        "reinterpret_cast": _reinterpret_cast,
        "reshape": reshape,
        "copy": _copy,
    }
)
