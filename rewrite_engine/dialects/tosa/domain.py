"""The types that the TOSA specification allows."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import (
    BF16,
    F16,
    F32,
    I1,
    I8,
    I16,
    I32,
    Type,
    element_type,
)
from rewrite_engine.numerics.extents import Shape
from rewrite_engine.sampling.domains import INTEGERS, Domain

_FLOATS = (F32, F16, BF16)
_NUMBERS = (I32, *_FLOATS, I8, I16)
_ELEMENTS = {
    name: elements
    for names, elements in (
        ("ceil floor erf exp log reciprocal rsqrt sigmoid tanh sin cos pow", _FLOATS),
        ("bitwise_not bitwise_and bitwise_or bitwise_xor clz intdiv", INTEGERS),
        ("logical_left_shift logical_right_shift arithmetic_right_shift", INTEGERS),
        ("logical_not logical_and logical_or logical_xor reduce_all reduce_any", (I1,)),
        ("abs add sub mul negate clamp maximum minimum equal greater greater_equal argmax", _NUMBERS),
        ("reduce_sum reduce_product reduce_max reduce_min", _NUMBERS),
        ("max_pool2d avg_pool2d", (*_FLOATS, I8, I16)),
        ("conv2d conv3d depthwise_conv2d transpose_conv2d matmul", (F32, I32)),
        ("table", (I8,)),
        ("rescale", (I8, I16, I32)),
    )
    for name in names.split()
}


class TosaDomain(Domain):
    tensors_only = True
    unordered = (
        "reduce_sum",
        "reduce_product",
        "avg_pool2d",
        "conv2d",
        "conv3d",
        "depthwise_conv2d",
        "transpose_conv2d",
    )

    def elements(self, extra: tuple[Type, ...]) -> tuple[Type, ...]:
        return _ELEMENTS.get(self.op, (*_NUMBERS, I1))

    def fillers(self, type: Type) -> Sequence[str]:
        return ("tosa.logical_xor",) if element_type(type) is I1 else ("tosa.sub", "tosa.maximum")

    def may_be_unranked(self) -> bool:
        return True

    def check(self, types: Sequence[Type], shapes: Sequence[Shape | None]) -> None:
        needs_axes = self.op in ("transpose", "slice", "pad", "tile")
        if any(0 in (shape or ()) for shape in shapes) or (needs_axes and () in shapes):
            raise Invalid("tosa has no empty tensors, and this op no scalars")

    def only_producer(self) -> str | None:
        return "tosa.const_shape" if self.op == "shape" else None


DOMAIN = TosaDomain
