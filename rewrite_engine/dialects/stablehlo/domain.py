"""The types that the StableHLO specification allows."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import (
    I1,
    INDEX,
    ComplexType,
    Type,
    element_type,
)
from rewrite_engine.numerics.extents import Shape
from rewrite_engine.sampling.domains import FLOATS, Domain

_WIDTHS = (1, 2, 4, 8, 16, 32, 64)


class HloDomain(Domain):
    tensors_only = True
    unordered = ("dot", "dot_general", "einsum", "convolution", "reduce", "reduce_window")
    lawful = ("sort", "scatter", "select_and_scatter")

    def elements(self, extra: tuple[Type, ...]) -> tuple[Type, ...]:
        if self.op.startswith("batch_norm"):
            return FLOATS
        return tuple([t for t in super().elements(extra) if t is not INDEX and getattr(t, "width", 1) in _WIDTHS])

    def fillers(self, type: Type) -> Sequence[str]:
        names = ("xor", "compare") if element_type(type) is I1 else ("add", "subtract", "multiply", "negate")
        return [f"stablehlo.{name}" for name in names]

    def check(self, types: Sequence[Type], shapes: Sequence[Shape | None]) -> None:
        if self.op == "bitcast_convert" and any(
            t is I1 or isinstance(t, ComplexType) for t in map(element_type, types)
        ):
            raise Invalid("these bits have no portable layout")
        if self.op in ("dot", "dot_general", "convolution") and element_type(types[0]) is not element_type(types[1]):
            raise Invalid("the factors of a product have one element type")


DOMAIN = HloDomain
