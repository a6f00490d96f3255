"""Samplers of CHLO's implicitly broadcasting ops."""

from __future__ import annotations

from rewrite_engine.dialects.stablehlo.samplers import ordering
from rewrite_engine.ir.types import (
    I1,
    TensorType,
)
from rewrite_engine.sampling.general import elements_of, source_elements
from rewrite_engine.sampling.sketch import (
    Sketch,
)


def _implicitly_broadcasting(s: Sketch) -> None:
    """It takes the element types of the op that does the same without broadcasting."""
    name, slots = s.op_name.removeprefix("broadcast_"), s.definition.operands
    plain = s.registry.get(f"chlo.{name}") or s.registry.get(f"stablehlo.{name}") or s.definition
    element = s.draws.element(source_elements(s.registry, plain, s.like((2,)), 0, elements_of(s)))
    whole = s.draws.below(len(slots))
    # The axes of the result that the smaller operand has are the last ones, unless the op lists them.
    listed = "broadcast_dimensions" in s.definition.attributes and s.draws.chance(0.3)
    axes = s.draws.axes(s.rank, s.draws.below(s.rank)) if listed else None
    for index, slot in enumerate(slots):
        part = s.shape[s.draws.below(s.rank + 1) :] if axes is None else tuple([s.shape[axis] for axis in axes])
        shape = s.shape if index == whole else s.draws.narrowed(part)
        s.operand(TensorType(shape, I1 if slot.name == "pred" else element))
    if "compare_type" in s.definition.attributes:
        ordering(s, element)
    if "broadcast_dimensions" in s.definition.attributes:
        s.set(broadcast_dimensions=axes)


_BROADCASTING = (
    "add maximum minimum multiply and or xor atan2 divide next_after power remainder subtract complex compare select"
    " shift_left shift_right_arithmetic shift_right_logical polygamma zeta"
)


SAMPLERS = {f"broadcast_{name}": _implicitly_broadcasting for name in _BROADCASTING.split()}
