"""Checks a caller's arguments against a function's types, and converts them where nothing is lost."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from rewrite_engine.ir.types import (
    DialectType,
    FunctionType,
    IntegerType,
    MemRefType,
    TensorType,
    TupleType,
    Type,
    VectorType,
)
from rewrite_engine.numerics.arrays import declared_shape, format_of
from rewrite_engine.numerics.extents import compatible
from rewrite_engine.numerics.floats import rounded, widen
from rewrite_engine.numerics.formats import Array, Format, Unsupported, integer_format, wrap

_OPAQUE = IntegerType(64, "unsigned")


class Mismatch(Exception):
    """An argument does not fit its type. The caller knows which, and adds it."""


def parts(type: Type) -> tuple[Type, ...] | None:
    """The members of a tuple type. A token is a tuple of none."""
    if isinstance(type, DialectType) and type.text.endswith("hlo.token"):
        return ()
    return type.types if isinstance(type, TupleType) else None


def leaf_types(types: Iterable[Type]) -> list[Type]:
    """The types with tuples flattened, as callers see them."""
    return [leaf for type in types for leaf in ([type] if parts(type) is None else leaf_types(parts(type) or ()))]


def held_as(type: Type) -> Type:
    """The type itself if it has arithmetic. Any other value is held as a number that only tells it from others."""
    with suppress(Unsupported):
        format_of(type)
        return type
    if isinstance(type, FunctionType):
        raise Unsupported("a function is not an array")
    if isinstance(type, MemRefType) and isinstance(type.element, VectorType):
        raise Unsupported("memory cannot hold vectors")
    return type.with_element(_OPAQUE) if isinstance(type, TensorType | MemRefType) else _OPAQUE


def nested(types: Iterable[Type], leaves: Iterator[object]) -> tuple[object, ...]:
    return tuple([next(leaves) if parts(type) is None else nested(parts(type) or (), leaves) for type in types])


def converted(value: object, type: Type, batched: bool = False) -> Array:
    """`value` as the array that holds `type`, after a leading dimension if it is `batched`."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise Mismatch("has rows of different lengths") from None
    if (batched and not array.ndim) or not compatible(array.shape[batched:], declared_shape(type)):
        raise Mismatch(f"has the shape {list(array.shape)}")
    format = format_of(type)
    if array.dtype == format.dtype and (not format.integral or format.width in (1, 8, 16, 32, 64)):
        return array
    if not array.size:
        return np.zeros(array.shape, format.dtype)
    found = _integers(array, format) if format.integral else _floats(array, format, hasattr(value, "dtype"))
    if found is None:
        raise Mismatch(f"has the dtype {array.dtype}")
    return found


def _integers(array: Array, format: Format) -> Array | None:
    """Integers of any dtype will do, if the width holds them as signed or unsigned."""
    if array.dtype.name in ("int2", "int4", "uint2", "uint4"):
        array = array.astype(np.int8)
    if not (array.dtype.kind in "biu" or (array.dtype.hasobject and all(isinstance(x, int) for x in array.flat))):
        return None
    least, most = 0 if format.kind == "uint" else integer_format(format.width).bounds[0], (1 << format.width) - 1
    for extreme in (int(array.min()), int(array.max())):
        if not least <= extreme <= most:
            raise Mismatch(f"holds {extreme}")
    return wrap(array, format)


def _floats(array: Array, format: Format, typed: bool) -> Array | None:
    """Python's numbers are rounded. An array of another dtype must hold only values that the format has."""
    if array.dtype.kind == "V" and array.dtype.type is np.void:
        # A .npy file keeps the bytes of bf16 and the 8-bit floats, but not their dtype.
        raw = array.dtype.names is None and array.itemsize == format.dtype.itemsize
        return array.view(format.dtype) if raw and not issubclass(format.dtype.type, np.inexact) else None
    if array.dtype.kind not in ("biufVc" if format.kind == "complex" else "biufV"):
        return None
    found = rounded(widen(array), format)
    if typed and not np.array_equal(widen(found), widen(array), equal_nan=True):
        raise Mismatch(f"has the dtype {array.dtype}, with values that {format.dtype} would round")
    return found
