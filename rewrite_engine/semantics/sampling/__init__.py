"""How to make up a valid op that gives a wanted type, for tools that need programs and have no input.

A sampler takes a `Sketch`, asks it for operands of suitable types, and sets its attributes. Ops whose shapes and
attributes depend on each other have one in the module for their dialect. Every other op, a user's too, is drawn from
its signature. A sampler may be wrong or give up with `Invalid`: its caller verifies the op and draws again.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module

from rewrite_engine.semantics.sampling.general import from_signature
from rewrite_engine.semantics.sampling.sketch import Sampler

MODULES = {
    **dict.fromkeys(("stablehlo", "mhlo", "chlo", "shape"), "hlo"),
    **dict.fromkeys(("arith", "scf", "tensor", "memref", "linalg"), "core"),
    "tosa": "tosa",
}


@cache
def find(name: str) -> Sampler:
    module = MODULES.get(name.partition(".")[0])
    samplers: dict[str, Sampler] = import_module(f"{__name__}.{module}").SAMPLERS if module else {}
    return samplers.get(name, from_signature)
