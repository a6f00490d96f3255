"""The builtin attributes of MLIR, and the set of attributes on an op.

Constants of shaped type are in `ir.dense`, affine maps and layouts in `ir.affine`, and locations in `ir.locations`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

from rewrite_engine.ir.floats import bits_to_float, float_text, float_to_bits
from rewrite_engine.ir.interned import Interned, Show
from rewrite_engine.ir.tables import intern
from rewrite_engine.ir.types import F64, I1, I64, ComplexType, FloatType, IndexType, IntegerType, Type

Entries: TypeAlias = "Mapping[str, Attribute] | Iterable[tuple[str, Attribute]]"

BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
# The name under which an undeclared op keeps properties that are no dictionary, as in `<42 : i32>`.
WHOLE_PROPERTIES = ""
_ESCAPES = {byte: f"\\{byte:02X}" for byte in (*range(32), 34, *range(127, 256))} | {92: "\\\\"}


class Invalid(Exception):
    """Raised by type functions, verifiers and attribute kinds. The caller knows the place and adds it."""


def quoted(text: str) -> str:
    """A string literal for the UTF-8 bytes of `text`."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    return f'"{text.encode("utf-8", "surrogateescape").decode("latin-1").translate(_ESCAPES)}"'


def name_text(name: str) -> str:
    """An attribute's or symbol's name, quoted only if it must be."""
    return name if BARE_NAME.fullmatch(name) else quoted(name)


def entries_text(entries: Mapping[str, Attribute], show: Show = str) -> str:
    """An attribute dictionary, with its braces."""
    parts = [name_text(key) if item is UNIT else f"{name_text(key)} = {show(item)}" for key, item in entries.items()]
    return f"{{{', '.join(parts)}}}"


def wrapped(value: int, type: IntegerType | IndexType) -> int:
    """The integer that has the low bits of `value`: signed, except for unsigned types and i1."""
    width = type.width
    value &= (1 << width) - 1
    if value and value >> width - 1 and type.signedness != "unsigned" and type is not I1:
        return value - (1 << width)
    return value


class Attribute(Interned):
    __slots__ = ()

    def plain(self) -> Any:
        """The value that rules and kernels see: a Python value where there is a natural one, else the attribute."""
        return self

    def render_short(self, show: Show) -> str:
        """The text where MLIR leaves out the default types i64 and f64, as in an array."""
        return show(self)


class IntegerAttr(Attribute):
    """An integer, wrapped to its type. `true` and `false` are those of type i1."""

    __slots__ = ("type", "value")
    FIELDS = ("value", "type")
    value: int
    type: IntegerType | IndexType

    def __new__(cls, value: int, type: IntegerType | IndexType = I64) -> Self:
        return intern(cls, (wrapped(int(value), type), type))

    def plain(self) -> int:
        return bool(self.value) if self.type is I1 else self.value

    @property
    def bits(self) -> int:
        return self.value & (1 << self.type.width) - 1

    @property
    def literal(self) -> str:
        """The text without the type."""
        if self.type is I1:
            return "true" if self.value else "false"
        # Python refuses to write very long decimal numbers.
        return str(self.value) if self.value.bit_length() < 2000 else f"{self.value:#x}"

    def render(self, show: Show) -> str:
        return self.literal if self.type is I1 else f"{self.literal} : {show(self.type)}"

    def render_short(self, show: Show) -> str:
        return self.literal if self.type is I64 else show(self)


class FloatAttr(Attribute):
    """A float, kept as its bits so that NaN payloads and the sign of zero survive."""

    __slots__ = FIELDS = ("bits", "type")
    bits: int
    type: FloatType

    def __new__(cls, bits: int, type: FloatType) -> Self:
        return intern(cls, (bits, type))

    @property
    def value(self) -> float:
        return bits_to_float(self.bits, self.type)

    def plain(self) -> float:
        return self.value

    @property
    def literal(self) -> str:
        """The text without the type."""
        return float_text(self.bits, self.type)

    def render(self, show: Show) -> str:
        return f"{self.literal} : {show(self.type)}"

    def render_short(self, show: Show) -> str:
        return self.literal if self.type is F64 and "." in self.literal else show(self)


class StringAttr(Attribute):
    """Bytes, decoded as UTF-8 with surrogate escapes for the rest."""

    __slots__ = ("type", "value")
    FIELDS = ("value", "type")
    value: str
    type: Type | None

    def __new__(cls, value: str, type: Type | None = None) -> Self:
        return intern(cls, (value, type), bulky=len(value) > 65536)

    def plain(self) -> str:
        return self.value

    def render(self, show: Show) -> str:
        return quoted(self.value) if self.type is None else f"{quoted(self.value)} : {show(self.type)}"


class UnitAttr(Attribute):
    __slots__ = ()

    def __new__(cls) -> Self:
        return intern(cls, ())

    def plain(self) -> bool:
        return True

    def render(self, show: Show) -> str:
        return "unit"


class ArrayAttr(Attribute):
    __slots__ = FIELDS = ("items",)
    items: tuple[Attribute, ...]

    def __new__(cls, items: Iterable[Attribute]) -> Self:
        items = tuple(items)
        return intern(cls, (items,), bulky=any(item.bulky for item in items))

    def plain(self) -> tuple[Any, ...]:
        return tuple([item.plain() for item in self.items])

    def render(self, show: Show) -> str:
        return f"[{', '.join([item.render_short(show) for item in self.items])}]"


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. Give it numbers, or their scalar attributes."""

    __slots__ = FIELDS = ("element", "items")
    element: Type
    items: tuple[IntegerAttr | FloatAttr, ...]

    def __new__(cls, element: Type, items: Iterable[Any]) -> Self:
        return intern(cls, (element, tuple([scalar_attribute(item, element) for item in items])))

    def plain(self) -> tuple[Any, ...]:
        return tuple([item.plain() for item in self.items])

    def render(self, show: Show) -> str:
        return f"array<{self.element}{': ' if self.items else ''}{', '.join([item.literal for item in self.items])}>"


class DictAttr(Attribute):
    __slots__ = ("entries",)
    entries: dict[str, Attribute]

    def __new__(cls, entries: Entries) -> Self:
        pairs = tuple(sorted(dict(entries).items()))
        return intern(cls, (pairs,), bulky=any(item.bulky for _, item in pairs))

    def _derive(self) -> None:
        self.entries = dict(self._key[1])

    def plain(self) -> dict[str, Any]:
        return {name: item.plain() for name, item in self.entries.items()}

    def render(self, show: Show) -> str:
        return entries_text(self.entries, show)


class TypeAttr(Attribute):
    __slots__ = FIELDS = ("value",)
    value: Type

    def __new__(cls, value: Type) -> Self:
        return intern(cls, (value,))

    def plain(self) -> Type:
        return self.value

    def render(self, show: Show) -> str:
        return show(self.value)


class SymbolRefAttr(Attribute):
    """`@name`, or `@name::@nested`, whose plain value is `name::nested`."""

    __slots__ = FIELDS = ("name", "nested")
    name: str
    nested: tuple[str, ...]

    def __new__(cls, name: str, nested: Iterable[str] = ()) -> Self:
        return intern(cls, (name, tuple(nested)))

    def plain(self) -> str:
        return "::".join((self.name, *self.nested))

    def render(self, show: Show) -> str:
        return "::".join([f"@{name_text(name)}" for name in (self.name, *self.nested)])


class DialectAttr(Attribute):
    """An attribute of some other dialect, kept as its text: `#arith.fastmath<fast>`."""

    __slots__ = FIELDS = ("text", "type")
    text: str
    type: Type | None

    def __new__(cls, text: str, type: Type | None = None) -> Self:
        return intern(cls, (text, type), bulky=len(text) > 65536)

    def render(self, show: Show) -> str:
        return self.text if self.type is None else f"{self.text} : {show(self.type)}"


class OpAttributes(Interned):
    """All the attributes of an op, sorted by name. Do not change the dicts.

    `properties` belong to the op's definition and print as `<{...}>`. Anyone may attach `discardable` ones.
    """

    __slots__ = ("all", "discardable", "properties")
    properties: dict[str, Attribute]
    discardable: dict[str, Attribute]
    all: dict[str, Attribute]

    def __new__(cls, properties: Entries = (), discardable: Entries = ()) -> Self:
        own = tuple(sorted(dict(properties).items())) if properties else ()
        other = tuple(sorted(dict(discardable).items())) if discardable else ()
        return intern(cls, (own, other), bulky=any([item.bulky for _, item in own + other]))  # noqa: C419

    def _derive(self) -> None:
        _, own, other = self._key
        self.properties = dict(own) if own else _EMPTY
        self.discardable = dict(other) if other else _EMPTY
        self.all = dict(other + own) if own and other else self.properties or self.discardable

    def replacing(self, name: str, attribute: Attribute) -> Self:
        """These attributes, with another value for one of them."""
        _, own, other = self._key
        if name in self.properties:
            own = tuple([(name, attribute) if pair[0] == name else pair for pair in own])
        else:
            other = tuple([(name, attribute) if pair[0] == name else pair for pair in other])
        return type(self)(own, other) if self.bulky else intern(type(self), (own, other), bulky=attribute.bulky)

    def render(self, show: Show) -> str:
        own = [f"<{entries_text(self.properties, show)}>"] if self.properties else []
        return " ".join([*own, entries_text(self.discardable, show)] if self.discardable else own)


class EmptyProperties(OpAttributes):
    """Those of an undeclared op that is written with `<{}>`, which MLIR tells from one written without."""

    __slots__ = ()


_EMPTY: dict[str, Attribute] = {}
NO_ATTRIBUTES = OpAttributes()
UNIT = UnitAttr()


def scalar_attribute(value: Any, type: Type) -> Attribute:
    """A number as an attribute of this type: integers wrap and floats round. A complex one is an array of two."""
    if value.__class__ is int and isinstance(type, IntegerType):
        return IntegerAttr(value, type)
    if isinstance(value, (IntegerAttr, FloatAttr)):
        if value.type is type:
            return value
        value = value.value
    if isinstance(type, ComplexType) and isinstance(value, ArrayAttr) and len(value.items) == 2:
        return ArrayAttr([scalar_attribute(part, type.element) for part in value.items])
    if isinstance(type, ComplexType) and hasattr(value, "imag"):
        return ArrayAttr([scalar_attribute(part, type.element) for part in (value.real, value.imag)])
    if hasattr(value, "__float__") and not isinstance(value, complex):
        if isinstance(type, FloatType):
            try:
                return FloatAttr(float_to_bits(float(value), type), type)
            except OverflowError:
                return FloatAttr(float_to_bits(math.inf if value > 0 else -math.inf, type), type)
        if isinstance(type, (IntegerType, IndexType)) and (isinstance(value, int) or float(value).is_integer()):
            return IntegerAttr(value, type)
    raise Invalid(f"{value!r} is not a value of type {type}")


def attribute_of(value: Any) -> Attribute:
    """The attribute for a plain value, where no declaration says more: integers are i64 and floats f64."""
    if isinstance(value, Attribute):
        return value
    if isinstance(value, int):
        return IntegerAttr(value, I1 if isinstance(value, bool) else I64)
    if isinstance(value, float):
        return scalar_attribute(value, F64)
    if isinstance(value, str):
        return StringAttr(value)
    if isinstance(value, Type):
        return TypeAttr(value)
    if isinstance(value, (tuple, list)):
        return ArrayAttr([attribute_of(item) for item in value])
    if isinstance(value, Mapping):
        return DictAttr({name: attribute_of(item) for name, item in value.items()})
    raise Invalid(f"{value!r} cannot be an attribute")
