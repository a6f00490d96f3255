"""The part of folding that needs NumPy. It never expands a splat, and declines results that would bloat a module."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.dense import DenseAttr, SparseAttr
from rewrite_engine.ir.types import Type
from rewrite_engine.semantics.arrays import to_array, to_attribute
from rewrite_engine.semantics.formats import Array, Unsupported
from rewrite_engine.semantics.kernels import find
from rewrite_engine.semantics.kernels.applying import apply, check_shapes
from rewrite_engine.semantics.kernels.calls import Call, Hazard, Kernel, TooLarge, Undefined

# No kernel computes on, or makes, more elements than this. Splats that stay splats do not count.
MAX_ELEMENTS = 65_536
# A result that is no splat may have this many elements, or `MAX_GROWTH` times as many as its operands store.
SMALL_ELEMENTS = 64
MAX_GROWTH = 2


def compute(
    name: str, attrs: Mapping[str, Any], constants: Sequence[Attribute], types: Sequence[Type], results: Sequence[Type]
) -> list[Attribute] | None:
    kernel = find(name)
    if kernel is None or any(isinstance(constant, SparseAttr) for constant in constants):
        return None
    try:
        with np.errstate(all="ignore"):
            arrays = _results(kernel, Call(attrs, types, results, MAX_ELEMENTS), constants)
        found = [to_attribute(array, type) for array, type in zip(arrays, results, strict=True)]
    except (Undefined, Unsupported, TooLarge, Invalid, ValueError, IndexError):
        return None
    room = max(SMALL_ELEMENTS, MAX_GROWTH * sum(map(_stored, constants)))
    return found if max(map(_stored, found)) <= room else None


def _stored(constant: Attribute) -> int:
    return constant.type.size or 0 if isinstance(constant, DenseAttr) and constant.splat is None else 1


def _results(kernel: Kernel, call: Call, constants: Sequence[Attribute]) -> list[Array]:
    """An array for each result, which is 0-d for a splat."""
    operands = [to_array(constant) for constant in constants]
    if kernel.elementwise and all(_stored(constant) == 1 for constant in constants):
        return apply(kernel, call, [_first(operand) for operand in operands], _judge)
    moves = kernel.moved is not None and not kernel.elementwise
    if kernel.moved and moves:
        splats = {getattr(constant, "splat", constant) for constant in constants[kernel.moved]}
        if len(splats) == 1 and None not in splats:
            if kernel.partial:
                _checked(kernel, call, operands)
            return [_first(operands[kernel.moved][0])]
    if kernel.measures:
        return [_first(found) if found.size else found for found in _checked(kernel, call, operands)]
    for shape in (*call.shapes, *([] if moves else [operand.shape for operand in operands])):
        call.reserve(shape or ())
    return _checked(kernel, call, operands)


def _checked(kernel: Kernel, call: Call, operands: Sequence[Array]) -> list[Array]:
    results = apply(kernel, call, operands, _judge)
    check_shapes(kernel, call, [operand.shape for operand in operands], [result.shape for result in results])
    return results


def _first(array: Array) -> Array:
    return array[(*[0] * array.ndim, ...)]


def _judge(hazard: Hazard) -> int:
    """Either sign will do where the sign is free. Any other hazard leaves the op to run."""
    if hazard.kind != "free sign":
        raise Undefined(hazard.reason)
    return 0
