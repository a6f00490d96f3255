"""Samplers of the memref dialect. Most are those of the tensor dialect's counterparts."""

from __future__ import annotations

from rewrite_engine.dialects.tensor.samplers import (
    cast,
    collapse_shape,
    dim,
    dynamic_sizes,
    expand_shape,
    extract,
    extract_slice,
    holder,
    insert,
    rank_of,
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
        "copy": _copy,
    }
)
