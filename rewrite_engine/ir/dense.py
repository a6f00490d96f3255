"""Constants of shaped type: dense, sparse and resource elements."""

from __future__ import annotations

import struct
from binascii import a2b_hex, crc32
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self, TypeAlias

from rewrite_engine.ir.attributes import (
    ArrayAttr,
    Attribute,
    FloatAttr,
    IntegerAttr,
    name_text,
    quoted,
    scalar_attribute,
)
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.floats import STRUCT_CODES
from rewrite_engine.ir.interned import Show
from rewrite_engine.ir.tables import intern
from rewrite_engine.ir.types import I1, ComplexType, FloatType, IndexType, IntegerType, ShapedType, Type

# Constants of more bytes than this are bulky.
BULKY_BYTES = 1024
# As in MLIR, constants of more elements than this print in hex.
HEX_ELEMENTS = 100
# A resource begins with its alignment.
ALIGNMENT_BYTES = 4
_CHUNK = 1 << 20

# A file's `{-# ... #-}` part, by section, dialect and key.
Resources: TypeAlias = "Mapping[str, Mapping[str, Mapping[str, Blob | str]]]"


def element_bytes(element: Type) -> int:
    """The bytes that one element takes: each number is padded with zeros to whole bytes, i1 too."""
    if isinstance(element, ComplexType):
        return 2 * element_bytes(element.element)
    if isinstance(element, (IntegerType, IndexType, FloatType)):
        return (element.width + 7) // 8 or 1
    raise Invalid(f"a dense constant cannot hold numbers of type {element}")


def struct_code(element: Type) -> str:
    """The `struct` module's code for this type, or nothing."""
    if isinstance(element, (IntegerType, IndexType)):
        code = "?" if element is I1 else {8: "b", 16: "h", 32: "i", 64: "q"}.get(element.width, "")
        return code.upper() if element.signedness == "unsigned" else code
    return STRUCT_CODES.get(element.name, "") if isinstance(element, FloatType) else ""


def _encode(scalar: Attribute) -> bytes:
    if isinstance(scalar, ArrayAttr):
        return b"".join([_encode(part) for part in scalar.items])
    assert isinstance(scalar, (IntegerAttr, FloatAttr))
    return scalar.bits.to_bytes(element_bytes(scalar.type), "little")


def _decode(data: bytes, element: Type) -> Attribute:
    if isinstance(element, ComplexType):
        half = len(data) // 2
        return ArrayAttr([_decode(data[:half], element.element), _decode(data[half:], element.element)])
    bits = int.from_bytes(data, "little")
    if isinstance(element, FloatType):
        return FloatAttr(bits & (1 << element.width) - 1, element)
    assert isinstance(element, (IntegerType, IndexType))
    return IntegerAttr(bits, element)


def _literal(scalar: Any) -> str:
    return f"({','.join(map(_literal, scalar.items))})" if isinstance(scalar, ArrayAttr) else str(scalar.literal)


def _nested(literals: list[str], shape: Sequence[int]) -> str:
    for extent in reversed(shape):
        literals = [f"[{', '.join(literals[i : i + extent])}]" for i in range(0, len(literals), extent)]
    return literals[0]


class Blob:
    """Many bytes. Those read from hex stay in the source text, between `start` and `end`, until they are needed."""

    __slots__ = ("_hash", "end", "held", "start")

    def __init__(self, held: bytes | memoryview | str, start: int = 0, end: int | None = None) -> None:
        """Nothing is copied or checked: `chunks` raises `ValueError` for text that is not hex."""
        self.held = held
        self.start = start
        self.end = len(held) if end is None else end
        self._hash: int | None = None

    @property
    def _step(self) -> int:
        return 2 if isinstance(self.held, str) else 1

    def __len__(self) -> int:
        return (self.end - self.start) // self._step

    def after(self, count: int) -> Blob:
        """All but the first `count` bytes."""
        return Blob(self.held, min(self.start + count * self._step, self.end), self.end)

    def chunks(self, size: int = _CHUNK) -> Iterator[bytes]:
        held, step = self.held, size * self._step
        for start in range(self.start, self.end, step):
            part = held[start : min(start + step, self.end)]
            yield a2b_hex(part) if isinstance(part, str) else bytes(part)

    def __bytes__(self) -> bytes:
        return b"".join(self.chunks())

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = crc32(next(self.chunks(), b""), len(self))
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Blob) or len(self) != len(other):
            return False
        same_place = self.held is other.held and self.start == other.start
        return same_place or all(a == b for a, b in zip(self.chunks(), other.chunks(), strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return Blob, (bytes(self),)


class ElementsAttr(Attribute):
    """A constant of a shaped type."""

    __slots__ = ("type",)
    type: ShapedType


class DenseAttr(ElementsAttr):
    """`dense<...>` of numbers, from the little-endian bytes of every element, or of one for a splat.

    `splat` is the scalar attribute that every element equals, or None. A splat is never expanded.
    """

    __slots__ = ("splat", "stored")
    FIELDS = ("type", "stored")
    stored: bytes | Blob
    splat: Attribute | None

    def __new__(cls, type: ShapedType, data: bytes | Blob) -> Self:
        count, width = type.size, element_bytes(type.element)
        if count is None:
            raise Invalid(f"a constant needs a static shape, not {type}")
        if len(data) not in (width, width * count):
            raise Invalid(f"a constant of type {type} takes {width * count:,} bytes, not {len(data):,}")
        if len(data) <= BULKY_BYTES:
            data = bytes(data)
            return intern(cls, (type, data[:width] if data == data[:width] * (len(data) // width) else data))
        blob = data if isinstance(data, Blob) else Blob(bytes(data))
        first = next(blob.chunks(width))
        if all(chunk == first * (len(chunk) // width) for chunk in blob.chunks(width * 1024)):
            return intern(cls, (type, first))
        return intern(cls, (type, blob), bulky=True)

    def _derive(self) -> None:
        single = len(self.stored) == element_bytes(self.type.element)
        self.splat = _decode(self.data, self.type.element) if single else None

    @classmethod
    def of_splat(cls, type: ShapedType, value: Any) -> Self:
        """Every element is `value`: a number or a scalar attribute."""
        return cls(type, _encode(scalar_attribute(value, type.element)))

    @classmethod
    def of_values(cls, type: ShapedType, values: Iterable[Any]) -> Self:
        """From numbers or scalar attributes, flat and in row-major order."""
        return cls(type, b"".join([_encode(scalar_attribute(value, type.element)) for value in values]))

    @property
    def data(self) -> bytes:
        """The bytes of every element, or of one for a splat."""
        return bytes(self.stored)

    def scalars(self) -> list[Attribute]:
        """Every element as a scalar attribute, flat. This expands a splat."""
        if self.splat is not None:
            return [self.splat] * (self.type.size or 0)
        data, element = self.data, self.type.element
        width = element_bytes(element)
        return [_decode(data[i : i + width], element) for i in range(0, len(data), width)]

    def values(self) -> tuple[Any, ...]:
        """Every element as a Python number, flat. This expands a splat."""
        code = struct_code(self.type.element)
        if code and self.splat is None:
            return struct.unpack(f"<{self.type.size}{code}", self.data)
        return tuple([complex(*s.plain()) if isinstance(s, ArrayAttr) else s.plain() for s in self.scalars()])

    @property
    def prints_as_hex(self) -> bool:
        """Tools disagree on how i1 and tf32 are packed, so those print as lists."""
        element = self.type.element
        number = element.element if isinstance(element, ComplexType) else element
        portable = getattr(number, "width", 0) not in (0, 1, 19)
        return portable and self.splat is None and (self.type.size or 0) > HEX_ELEMENTS

    def literal(self, allow_hex: bool = True) -> str:
        """The text between the angle brackets."""
        if self.splat is not None:
            return _literal(self.splat)
        if allow_hex and self.prints_as_hex:
            return f'"0x{self.data.hex().upper()}"'
        if self.type.element is I1:
            literals = ["true" if byte else "false" for byte in self.data]
        else:
            literals = [_literal(scalar) for scalar in self.scalars()]
        return _nested(literals, self.type.shape or ()) if literals else ""

    def render(self, show: Show) -> str:
        return f"dense<{self.literal()}> : {show(self.type)}"


class DenseStringsAttr(ElementsAttr):
    """`dense<...>` of strings: all of them, flat, or one for a splat."""

    __slots__ = ("strings",)
    FIELDS = ("type", "strings")
    strings: tuple[str, ...]

    def __new__(cls, type: ShapedType, strings: Iterable[str]) -> Self:
        strings = tuple(strings)
        return intern(cls, (type, strings[:1] if len(set(strings)) == 1 else strings))

    def literal(self, allow_hex: bool = True) -> str:
        literals = [quoted(string) for string in self.strings]
        return _nested(literals, self.type.shape or ()) if len(literals) > 1 else "".join(literals)

    def render(self, show: Show) -> str:
        return f"dense<{self.literal()}> : {show(self.type)}"


class SparseAttr(ElementsAttr):
    """`sparse<indices, values>`: zero but for `values`, whose coordinates are the rows of `indices`."""

    __slots__ = ("indices", "values")
    FIELDS = ("type", "indices", "values")
    indices: DenseAttr
    values: DenseAttr | DenseStringsAttr

    def __new__(cls, type: ShapedType, indices: DenseAttr, values: DenseAttr | DenseStringsAttr) -> Self:
        return intern(cls, (type, indices, values), bulky=indices.bulky or values.bulky)

    def render(self, show: Show) -> str:
        # Spelled out in full, because the shape of the indices is read from their nesting.
        indices = [_literal(scalar) for scalar in self.indices.scalars()]
        body = f"{_nested(indices, self.indices.type.shape or ())}, {self.values.literal()}" if indices else ""
        return f"sparse<{body}> : {show(self.type)}"


class ResourceAttr(ElementsAttr):
    """`dense_resource<key>`. The bytes are in the file's `dialect_resources` section, if anywhere."""

    __slots__ = ("key",)
    FIELDS = ("type", "key")
    key: str

    def __new__(cls, type: ShapedType, key: str) -> Self:
        return intern(cls, (type, key))

    def resolved(self, resources: Resources) -> DenseAttr | None:
        """The same constant with its elements, or None if they are elided, missing or of another size."""
        blob = resources.get("dialect_resources", {}).get("builtin", {}).get(self.key)
        if not isinstance(blob, Blob) or self.key == "__elided__" or self.type.size is None:
            return None
        data = blob.after(ALIGNMENT_BYTES)
        try:
            return (
                DenseAttr(self.type, data) if len(data) == self.type.size * element_bytes(self.type.element) else None
            )
        except Invalid:
            return None

    def render(self, show: Show) -> str:
        return f"dense_resource<{name_text(self.key)}> : {show(self.type)}"
