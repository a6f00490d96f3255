"""The sampler of a call, which makes up its callee too."""

from __future__ import annotations

from rewrite_engine.ir.types import MemRefType
from rewrite_engine.sampling.sketch import Sketch


def _call(s: Sketch) -> None:
    types = [s.result] * s.count(0, 2)
    if types and s.draws.chance(0.3):
        types[-1] = MemRefType(s.shape or (2,), s.element)
    s.operands(types)
    s.callee("callee", s.some_results())


SAMPLERS = {"call": _call}
