"""Samplers of the ops that give a shape as a tensor."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import F32, INDEX, TensorType
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.sketch import Sketch, shape_in


def _extents(s: Sketch) -> Shape:
    extents = s.value if isinstance(s.value, tuple) else s.draws.shape()
    if min(extents, default=0) < 0:
        raise Invalid("no size is negative")
    s.result, s.insists = TensorType([len(extents)], INDEX), True
    return extents


def _shape_of(s: Sketch) -> None:
    shape = shape_in(s.operand(TensorType(_extents(s), s.draws.element([F32, *s.draws.elements]))))
    s.result = TensorType([len(shape)], INDEX)


SAMPLERS = {"shape_of": _shape_of, "const_shape": lambda s: s.set(shape=_extents(s))}
