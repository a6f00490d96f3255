"""Attributes as rules see them: plain Python values that remember the attribute they came from.

So `{axis = $axis}` passes an i32 on as an i32, and a NaN keeps its payload. So do the items of lists and structs.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from rewrite_engine.diagnostics import Span
from rewrite_engine.ir.affine import AffineExpr
from rewrite_engine.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    SymbolRefAttr,
    scalar_attribute,
)
from rewrite_engine.ir.definitions import ANY_ATTRIBUTE, AttributeKind, Invalid
from rewrite_engine.ir.dense import DenseAttr, ResourceAttr
from rewrite_engine.ir.interned import memoized
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.parts import holds_elided
from rewrite_engine.ir.types import ComplexType, FloatType, IndexType, IntegerType, ShapedType, Type, element_type
from rewrite_engine.opdef.kinds import (
    SIMPLE_KINDS,
    UNIT_KIND,
    ArrayKind,
    ClassKind,
    DenseKind,
    Kind,
    ListKind,
    ScalarKind,
)

# Whatever a rule computes with. The rule language has its own types, so Python's end here.
Data: TypeAlias = Any
Items: TypeAlias = tuple[Data, ...]
Number: TypeAlias = int | float | complex

MAX_LENGTH = 1_000_000


class Declined(Exception):
    """The rule does not apply here after all. The arguments are a format and what to fill it with."""

    def __str__(self) -> str:
        text, *values = self.args
        return str(text.format(*map(describe, values)) if values else text)


class TypeChanged(Declined):
    """The format is filled with the replacement's type and the root's."""


class Refused(Exception):
    """A rule called `error`: the fault is in the input."""


class Replacements:
    """A result for each of several roots."""

    def __init__(self, results: dict[Op, Data]) -> None:
        self.results = results


class Remembering:
    """A plain value that `kind` read from `attribute`."""

    attribute: Attribute
    kind: object


class _Int(int, Remembering):
    pass


class _Text(str, Remembering):
    pass


class _Items(tuple[Data, ...], Remembering):
    pass


class _Fields(dict[str, Data], Remembering):
    pass


class _Rounded(Remembering):
    """A float or complex number that equals another when that, rounded to its type, has the same bits."""

    def __eq__(self, other: object) -> bool:
        parts = self.attribute.items if isinstance(self.attribute, ArrayAttr) else (self.attribute,)
        if not isinstance(other, (int, float, complex)) or (len(parts) == 1 and isinstance(other, complex)):
            return False
        if isinstance(other, _Rounded) and other.attribute is self.attribute:
            return True
        return all(_same_float(part, number) for part, number in zip(parts, (other.real, other.imag), strict=False))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.attribute)


def _same_float(attribute: Data, number: float) -> bool:
    if not isinstance(attribute, FloatAttr):
        return bool(attribute.value == number)
    if isinstance(number, float) and math.isnan(number):
        return math.isnan(attribute.value)
    return scalar_attribute(number, attribute.type) is attribute


@memoized(4096)
def _equals_number(attribute: Attribute, number: float, _sign: float) -> bool:
    """The sign is part of the key, since 0.0 and -0.0 hash alike."""
    return _same_float(attribute, number)


class _Float(_Rounded, float):
    def __eq__(self, other: object) -> bool:
        if type(other) is float or type(other) is int:
            return _equals_number(self.attribute, other, 0 if other else math.copysign(1, other))
        return super().__eq__(other)

    __hash__ = _Rounded.__hash__


class _Complex(_Rounded, complex):
    def _unordered(self, other: object) -> bool:
        """A rule meant for real constants meets complex ones too, and must pass them by."""
        raise Declined("{} is complex, so it has no order", self)

    __lt__ = __le__ = __gt__ = __ge__ = _unordered


class _ElidedResource(ResourceAttr, Remembering):
    """A copy of a constant whose elements were left out of the text. It is not interned, so it equals no other."""


class _ElidedText(DialectAttr, Remembering):
    """The same, for a dialect's attribute that holds such a constant."""


@memoized(4096)
def _holds_elided(attribute: Attribute) -> bool:
    return holds_elided(attribute, {})


def is_unknown(attribute: Attribute) -> bool:
    """Whether part of it is elided, so that no two readings of it may be one object."""
    return holds_elided(attribute, {}) if attribute.bulky else _holds_elided(attribute)


def _set_apart(attribute: ResourceAttr | DialectAttr) -> Attribute:
    twin = object.__new__(_ElidedResource if isinstance(attribute, ResourceAttr) else _ElidedText)
    for slot in (*attribute.FIELDS, "_key", "_text", "bulky"):
        setattr(twin, slot, getattr(attribute, slot))
    return twin


_REMEMBERING: dict[type, Data] = {int: _Int, str: _Text, tuple: _Items, dict: _Fields}


def undeclared_kind(attribute: Attribute) -> AttributeKind:
    """A row of integers reads as a list however it is stored, and many dialects store one as `dense<[1, 0]>`."""
    if isinstance(attribute, DenseAttr) and attribute.type.rank == 1:
        kind = DenseKind(attribute.type.element)
        if isinstance(kind.element, (IntegerType, IndexType)) and not attribute.bulky and kind.accepts(attribute):
            return kind
    return ANY_ATTRIBUTE


def _item_kind(kind: AttributeKind) -> AttributeKind | None:
    """The kind of the items, if those of this kind are attributes in their own right."""
    if type(kind) is ListKind:
        return kind.item
    return ANY_ATTRIBUTE if type(kind) in (AttributeKind, Kind, ClassKind) else None


def decode(kind: AttributeKind, attribute: Attribute) -> Data:
    inner = _item_kind(kind)
    if inner and isinstance(attribute, ArrayAttr):
        plain: Data = tuple([decode(inner, item) for item in attribute.items])
    elif inner and isinstance(attribute, DictAttr):
        plain = {name: decode(inner, item) for name, item in attribute.entries.items()}
    else:
        plain = kind.decode(attribute)
    wrapper = (
        _Float if isinstance(attribute, FloatAttr) else _Int if attribute is UNIT else _REMEMBERING.get(type(plain))
    )
    if isinstance(plain, (ResourceAttr, DialectAttr)) and is_unknown(plain):
        wrapper = _set_apart
    if wrapper is None:
        return plain
    value = wrapper(plain)
    value.attribute, value.kind = attribute, kind
    return value


def encode(kind: AttributeKind, value: Data) -> Attribute:
    """Raises `Invalid` when the value does not suit the kind."""
    remembered = value.attribute if isinstance(value, Remembering) else None
    if remembered and isinstance(value, Attribute):
        return encode(kind, remembered)
    if (
        remembered
        and kind.accepts(remembered)
        and (isinstance(remembered, DenseAttr) or value == kind.decode(remembered))
    ):
        return remembered
    inner = _item_kind(kind)
    if inner and isinstance(value, tuple):
        value = tuple([_encode_item(inner, item) for item in value])
    elif inner and isinstance(value, dict):
        value = {name: _encode_item(inner, item) for name, item in value.items()}
    return value if isinstance(value, Attribute) and kind.accepts(value) else kind.encode(value)


def _encode_item(kind: AttributeKind, item: Data) -> Data:
    """An element of a constant is no attribute of an op, so it goes in as a plain number."""
    was_read = isinstance(item, Remembering) and isinstance(item.kind, AttributeKind)
    return encode(kind, item) if was_read or isinstance(item, (tuple, dict)) else item


def encode_like(example: Attribute | None, value: Data) -> Attribute:
    """An undeclared attribute. A computed value takes the form of `example` if that can hold it exactly.

    So `$axis + 1` stays an i32, and a reordered `array<i64>` does not become a list.
    """
    if example is None or isinstance(value, (Attribute, Remembering)):
        return encode(ANY_ATTRIBUTE, value)
    if isinstance(example, DictAttr) and isinstance(value, dict):
        return DictAttr({name: encode_like(example.entries.get(name), item) for name, item in value.items()})
    kind = _kind_of(example)
    if kind and kind.accepts(example):
        with suppress(Invalid):
            attribute = kind.encode(value)
            if _is_same_data(kind.decode(attribute), value):
                return attribute
    return encode(ANY_ATTRIBUTE, value)


def _kind_of(example: Attribute) -> Kind | None:
    if isinstance(example, (IntegerAttr, FloatAttr)):
        return ScalarKind(example.type)
    if isinstance(example, DenseArrayAttr):
        return ArrayKind(example.element)
    if isinstance(example, DenseAttr):
        return DenseKind(example.type.element)
    if isinstance(example, ArrayAttr) and example.items and (item := _kind_of(example.items[0])):
        return ListKind(item)
    return SIMPLE_KINDS["symbol"] if isinstance(example, SymbolRefAttr) else UNIT_KIND if example is UNIT else None


def _is_same_data(stored: Data, value: Data) -> bool:
    """Floats may round, but an integer must not wrap, and nothing may turn into a bool or out of one."""
    if isinstance(value, tuple):
        return len(stored) == len(value) and all(map(_is_same_data, stored, value))
    return isinstance(stored, bool) == isinstance(value, bool) and (isinstance(stored, float) or stored == value)


def number(scalar: Attribute) -> Data:
    """One element of a constant."""
    if not isinstance(scalar, (FloatAttr, ArrayAttr)):
        return scalar.plain()
    value = _Float(scalar.value) if isinstance(scalar, FloatAttr) else _Complex(*scalar.plain())
    value.attribute, value.kind = scalar, type(value)
    return value


def exact(value: Data) -> Data:
    """The scalar attribute behind a float that was read from one, so that it keeps its bits."""
    return value.attribute if isinstance(value, _Rounded) else value


def _flat(items: Items) -> Iterator[Data]:
    for item in items:
        yield from _flat(item) if isinstance(item, tuple) else (exact(item),)


def constant_of(value: Data, type: Type) -> Attribute:
    """The attribute of a constant: from one number, which fills a shaped type, or from a list of every element."""
    if not isinstance(element_type(type), IntegerType | IndexType | FloatType | ComplexType):
        raise Declined("no constant has type {}", type)
    if isinstance(value, DenseAttr):
        return _retyped(value, type)
    if not isinstance(type, ShapedType):
        return scalar_attribute(exact(value), type)
    if type.size is None:
        raise Declined("no constant can have the dynamic type {}", type)
    if isinstance(value, tuple):
        return DenseAttr.of_values(type, _flat(value))
    return DenseAttr.of_splat(type, exact(value))


def _retyped(constant: DenseAttr, type: Type) -> Attribute:
    """The same elements, in another shape."""
    if element_type(type) is not constant.type.element or getattr(type, "size", 1) != constant.type.size:
        raise Invalid(f"a constant of type {constant.type} does not have the elements of {type}")
    if isinstance(type, ShapedType):
        return DenseAttr(type, constant.stored)
    return constant.scalars()[0]


def limit_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise Invalid(f"a list may have at most {MAX_LENGTH:,} items")


class _Words:
    def __str__(self) -> str:
        return "a region"


# Shows as a region does, and holds no IR.
A_REGION = _Words()


def describe(value: Data) -> str:
    """A value as the rule language or the IR would write it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Value):
        return value.label or (value.name if isinstance(value, Op) else "a value")
    if isinstance(value, Block):
        return value.label or "a new block"
    if isinstance(value, _Float) and isinstance(value.attribute, FloatAttr):
        return value.attribute.literal
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, (tuple, list)) and not isinstance(value, Span):
        return f"[{', '.join(map(describe, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{name} = {describe(item)}' for name, item in value.items())}}}"
    if isinstance(value, Attribute) and value.bulky:
        return "a large constant"
    return str(A_REGION if isinstance(value, Region) else value)


def joined(parts: Items) -> str:
    return "".join(part if isinstance(part, str) else describe(part) for part in parts)


# What messages call each class of data. Of two that fit, the first holds.
NOUNS: dict[type, str] = {
    type(None): "none",
    bool: "a bool",
    int: "an integer",
    float: "a float",
    complex: "a complex number",
    str: "a string",
    tuple: "a list",
    dict: "a struct",
    Type: "a type",
    Attribute: "an attribute",
    AffineExpr: "an affine expression",
    Value: "a value",
    Region: "a region",
    Block: "a block",
}


def noun(value: Data) -> str:
    if isinstance(value, DenseAttr):
        return "a dense constant (elements(...) makes it a list)"
    return next((text for kind, text in NOUNS.items() if isinstance(value, kind)), "something from a helper")
