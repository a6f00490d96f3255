"""The part of folding that needs NumPy. It never expands a splat, and declines results that would bloat a module."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from rewrite_engine.folding.questions import Answer, PastLimit, Question
from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.definitions import Invalid, OpDef
from rewrite_engine.ir.dense import DenseAttr
from rewrite_engine.ir.interned import memoized
from rewrite_engine.ir.types import Type
from rewrite_engine.numerics.applying import apply, check_shapes
from rewrite_engine.numerics.arrays import to_array, to_attribute
from rewrite_engine.numerics.calls import Call, Hazard, Kernel, TooLarge, Undefined
from rewrite_engine.numerics.formats import Array, Unsupported
from rewrite_engine.numerics.marks import split

# A result that is no splat may have this many elements, or `MAX_GROWTH` times as many as its operands store.
SMALL_ELEMENTS = 64
MAX_GROWTH = 2
# Past this many elements, a result may take no more bytes than its operands, and no splat is spread out to compute on.
LARGE_ELEMENTS = 65_536
# Elementwise kernels get about this many elements at a time, which bounds their temporary arrays.
SLAB_ELEMENTS = 1 << 17


def compute(question: Question) -> Answer:
    stored = sum(map(_stored, question.operands))
    try:
        with np.errstate(all="ignore"):
            arrays = _results(question, _call(question, max(LARGE_ELEMENTS, MAX_GROWTH * stored)))
        found = tuple(map(to_attribute, arrays, question.result_types))
    except TooLarge as reason:
        return PastLimit(str(reason))
    except (Undefined, Unsupported, Invalid, ValueError, IndexError, OverflowError):
        return None
    size = max(map(_stored, found))
    if size > max(SMALL_ELEMENTS, MAX_GROWTH * stored):
        return PastLimit(
            f"a result of {size:,} elements is past the limit of {SMALL_ELEMENTS}, "
            f"or {MAX_GROWTH} times the {stored:,} that the operands store"
        )
    return found


def _call(question: Question, max_elements: int) -> Call:
    make = _shared_call.__wrapped__ if question.attrs.bulky else _shared_call
    call = make(question.definition, question.attrs, question.operand_types, question.result_types).fresh()
    call.max_elements = max_elements
    return call


@memoized(1024)
def _shared_call(definition: OpDef, attrs: OpAttributes, types: tuple[Type, ...], results: tuple[Type, ...]) -> Call:
    """Shared by every thread, so kernels get a copy to report to."""
    return Call(definition.plain(attrs), types, results, LARGE_ELEMENTS)


def _stored(constant: Attribute | Question) -> int:
    return constant.type.size or 0 if isinstance(constant, DenseAttr) and constant.splat is None else 1


def _array(operand: Attribute | Question) -> Array:
    if isinstance(operand, Attribute):
        return to_array(operand)
    return _checked(operand.kernel, _call(operand, sys.maxsize), list(map(_array, operand.operands)))[0]


def _results(question: Question, call: Call) -> list[Array]:
    """An array for each result, which is 0-d for a splat."""
    kernel, constants = question.kernel, question.operands
    scalars: list[Any] = [None if isinstance(each, Question) else getattr(each, "splat", each) for each in constants]
    if kernel.elementwise and None not in scalars:
        return _run(kernel, call, list(map(to_array, scalars)))
    moves = kernel.moved is not None and not kernel.elementwise
    if kernel.moved and moves:
        splats = set(scalars[kernel.moved])
        if len(splats) == 1 and None not in splats:
            operands = list(map(_array, constants))
            if kernel.partial:
                _checked(kernel, call, operands)
            return [_first(operands[kernel.moved][0])]
    if kernel.measures:
        found = _checked(kernel, call, list(map(_array, constants)))
        return [_first(array) if array.size else array for array in found]
    _check_size(call, constants)
    for shape in () if moves else call.input_shapes:
        call.reserve(shape or ())
    return (_in_slabs if kernel.elementwise else _checked)(kernel, call, list(map(_array, constants)))


def _check_size(call: Call, constants: Sequence[Attribute | Question]) -> None:
    have = sum([len(constant.stored) for constant in constants if isinstance(constant, DenseAttr)])
    for shape, format in zip(call.shapes, call.outputs, strict=True):
        size = math.prod(shape or ())
        need = size * -(-format.width // 8)
        if size > LARGE_ELEMENTS and need > have:
            raise TooLarge(
                f"a result of {size:,} elements is past the limit of {LARGE_ELEMENTS:,} "
                f"for one that takes more bytes ({need:,}) than its operands ({have:,})"
            )


def _in_slabs(kernel: Kernel, call: Call, operands: Sequence[Array]) -> list[Array]:
    """An elementwise kernel's results, worked out for a few rows of one long axis at a time."""
    shape = call.shape
    size = math.prod(shape)
    if size <= SLAB_ELEMENTS or any(x.size > 1 and x.ndim != len(shape) for x in operands):
        return _checked(kernel, call, operands)
    axis = next(axis for axis, extent in enumerate(shape) if extent >= min(16, max(shape)))
    step = max(SLAB_ELEMENTS * shape[axis] // size, 1)
    results = [np.empty(shape, format.dtype) for format in call.outputs]
    for start in range(0, shape[axis], step):
        rows = (*[slice(None)] * axis, slice(start, start + step))
        parts = _run(kernel, call, [x[rows] if x.size > 1 and x.shape[axis] > 1 else x for x in operands])
        for result, part in zip(results, parts, strict=True):
            result[rows] = part
    return results


def _run(kernel: Kernel, call: Call, operands: Sequence[Array]) -> list[Array]:
    return [split(result)[0] for result in apply(kernel, call, operands, _judge)]


def _checked(kernel: Kernel, call: Call, operands: Sequence[Array]) -> list[Array]:
    results = _run(kernel, call, operands)
    check_shapes(kernel, call, [operand.shape for operand in operands], [result.shape for result in results])
    return results


def _first(array: Array) -> Array:
    return array[(*[0] * array.ndim, ...)]


def _judge(hazard: Hazard) -> int:
    """Either sign will do where it is free, and a constant NaN has known bits. Other hazards leave the op to run."""
    if hazard.kind not in ("free sign", "nan bits"):
        raise Undefined(hazard.reason)
    return 0
