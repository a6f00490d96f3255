"""From types to formats, and between constant attributes and arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from rewrite_engine.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr
from rewrite_engine.ir.dense import BULKY_BYTES, Blob, DenseAttr, SparseAttr, element_bytes
from rewrite_engine.ir.interned import memoized
from rewrite_engine.ir.types import (
    I1,
    ComplexType,
    DialectType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    element_type,
)
from rewrite_engine.numerics.formats import (
    BOOL,
    Array,
    Format,
    Shape,
    Unsupported,
    complex_format,
    float_format,
    integer_format,
    read,
    wrap,
)

MAX_WIDTH = 4096
MAX_RANK = 32
_BAND = 256


@memoized(4096)
def format_of(type: Type) -> Format:
    """The format of a scalar type, or of a shaped type's elements. Raises `Unsupported` when there is none."""
    element = element_type(type)
    if len(declared_shape(type) or ()) > MAX_RANK:
        raise Unsupported(f"ranks above {MAX_RANK} are not supported")
    if element is I1:
        return BOOL
    if isinstance(type, VectorType) and type.scalable:
        raise Unsupported(f"{type} has no fixed size")
    if isinstance(element, (IntegerType, IndexType)) and 0 < element.width <= MAX_WIDTH:
        return integer_format(element.width, element.signedness != "unsigned")
    if isinstance(element, FloatType):
        return float_format(element.name)
    if isinstance(element, ComplexType):
        return complex_format(format_of(element.element))
    if _is_shape(type):
        return integer_format(64)
    raise Unsupported(f"there is no arithmetic for {element}")


def dtype_of(type: Type) -> np.dtype[Any]:
    return format_of(type).dtype


def _is_shape(type: Type) -> bool:
    return isinstance(type, DialectType) and type.text.startswith("!tosa.shape<")


def declared_shape(type: Type) -> Shape | None:
    """The shape of the arrays that hold a type, with `DYNAMIC` for unknown sizes; None when the rank is unknown."""
    if isinstance(type, ShapedType):
        return type.shape
    return None if _is_shape(type) else ()


def to_array(attribute: Attribute) -> Array:
    """The array for a constant, not to be written. A splat takes the memory of one element."""
    if isinstance(attribute, IntegerAttr):
        return np.array(attribute.value, dtype_of(attribute.type))
    if isinstance(attribute, FloatAttr):
        dtype = dtype_of(attribute.type)
        return np.ndarray((), dtype, attribute.bits.to_bytes(dtype.itemsize, "little"))
    if isinstance(attribute, DenseAttr):
        flat = from_bytes(_buffer(attribute.stored), attribute.type.element)
        shape = attribute.type.shape or ()
        return flat.reshape(shape) if attribute.splat is None else np.broadcast_to(flat.reshape(()), shape)
    if isinstance(attribute, SparseAttr) and isinstance(attribute.values, DenseAttr):
        found = np.zeros(attribute.type.shape or (), dtype_of(attribute.type))
        if attribute.indices.type.size:
            found[tuple(to_array(attribute.indices).reshape(-1, found.ndim).T)] = to_array(attribute.values)
        return found
    if isinstance(attribute, ArrayAttr) and [type(item) for item in attribute.items] == [FloatAttr] * 2:
        part: Any = attribute.items[0]
        return to_array(DenseAttr.of_splat(TensorType((), ComplexType(part.type)), attribute))
    raise Unsupported("its constant holds no numbers")


def _buffer(stored: bytes | Blob) -> bytes | memoryview:
    """The bytes, at the cost of one copy if they are still hex, and of none otherwise."""
    if isinstance(stored, bytes):
        return stored
    if not isinstance(stored.held, str):
        return memoryview(stored.held)[stored.start : stored.end]
    buffer, at = np.empty(len(stored), np.uint8).data, 0
    for chunk in stored.chunks():
        buffer[at : at + len(chunk)] = chunk
        at += len(chunk)
    return buffer.toreadonly()


def from_bytes(data: bytes | memoryview, element: Type) -> Array:
    """A flat array from little-endian elements, each padded to whole bytes."""
    format, size = format_of(element), element_bytes(element)
    if not format.integral:
        return np.frombuffer(data, format.dtype)
    if size in (1, 2, 4, 8):
        return wrap(np.frombuffer(data, f"<u{size}"), format)
    numbers = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    return wrap(np.array(numbers, object), format)


def to_attribute(array: Array, type: Type) -> Attribute:
    """The constant of a scalar or statically shaped type. A 0-d array gives a splat."""
    if isinstance(type, (IntegerType, IndexType)):
        return IntegerAttr(array.item(), type)
    if isinstance(type, FloatType):
        return FloatAttr(int.from_bytes(array.tobytes(), "little"), type)
    if not isinstance(type, ShapedType):
        scalar = DenseAttr(TensorType((), type), _to_bytes(array, type)).splat
        assert scalar is not None
        return scalar
    return DenseAttr(type, _to_bytes(array, type.element))


def _to_bytes(array: Array, element: Type) -> bytes | Blob:
    """A large array is kept rather than copied, so it must not be written afterwards."""
    format, size = format_of(element), element_bytes(element)
    array = np.asarray(read(array, format, False) if format.integral else array)
    if array.dtype.itemsize == size and not array.dtype.hasobject:
        if array.nbytes <= BULKY_BYTES:
            return bytes(array.tobytes())
        return Blob(_contiguous(array).reshape(-1).view(np.uint8).data)
    return b"".join([number.to_bytes(size, "little") for number in array.ravel().tolist()])


def _contiguous(array: Array) -> Array:
    """The array in row-major order. A transposed one is copied in bands of columns, which stay in the cache."""
    if array.strides[-1] <= array.itemsize or array.size < _BAND * array.shape[-1]:
        return np.ascontiguousarray(array)
    found = np.empty(array.shape, array.dtype)
    for start in range(0, array.shape[-1], _BAND):
        found[..., start : start + _BAND] = array[..., start : start + _BAND]
    return found
