"""Reading numbers, and dense, sparse and resource constants."""

from __future__ import annotations

import re
import struct
from typing import Final

from rewrite_engine.ir.attributes import (
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    FloatAttr,
    IntegerAttr,
    Invalid,
)
from rewrite_engine.ir.dense import Blob, DenseAttr, DenseStringsAttr, ResourceAttr, SparseAttr, struct_code
from rewrite_engine.ir.floats import literal_bits
from rewrite_engine.ir.types import (
    I1,
    I64,
    ComplexType,
    DialectType,
    FloatType,
    IndexType,
    IntegerType,
    ShapedType,
    TensorType,
    Type,
)
from rewrite_engine.text.scanner import MAX_DIGITS, STRING, Scanner, TypeScanner, integer_value

_UNSIGNED: Final = r"0x[0-9a-fA-F]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?"
_NUMBER: Final = re.compile(_UNSIGNED)
_NUMERIC = IntegerType | IndexType | FloatType | ComplexType


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text.removeprefix("-")) is not None


def number_literal(p: Scanner) -> str:
    """The text of a number, `true` or `false`."""
    if p.next_character in ("t", "f") and p.peek_keyword() in ("true", "false"):
        return p.keyword()
    return ("-" if p.accept("-") else "") + p.token(_NUMBER, "a number")


def scalar(p: Scanner, literal: str, type: Type, pos: int) -> IntegerAttr | FloatAttr:
    """A literal as a value of `type`. For a float type, hex gives the bits."""
    if literal in ("true", "false"):
        if not isinstance(type, IntegerType) or type.width != 1:
            raise p.error(f"'{literal}' is not a value of type {type}", pos)
        return IntegerAttr(literal == "true", type)
    if isinstance(type, FloatType):
        if "." in literal:
            return FloatAttr(literal_bits(literal, type), type)
        if literal.startswith("0x") and not int(literal, 16) >> type.width:
            return FloatAttr(int(literal, 16), type)
        raise p.error(f"a value of type {type} needs a decimal point, or its {type.width} bits in hex", pos)
    if not isinstance(type, (IntegerType, IndexType)) or "." in literal or literal[0] == '"':
        raise p.error(f"{literal[:40]} is not a value of type {type}", pos)
    if len(literal) > MAX_DIGITS and "x" not in literal:
        raise p.error(f"an integer of more than {MAX_DIGITS} digits must be written in hex", pos)
    value = integer_value(literal)
    if value < 0:
        fits = type.signedness != "unsigned" and (~value).bit_length() < type.width
    else:
        fits = not value or value.bit_length() + (type.signedness == "signed") <= type.width
    if not fits:
        raise p.error(f"{literal[:40]} is out of range for type {type}", pos)
    return IntegerAttr(value, type)


def number(p: Scanner, type: Type) -> IntegerAttr | FloatAttr:
    pos = p.pos
    return scalar(p, number_literal(p), type, pos)


def dense_array(p: TypeScanner) -> DenseArrayAttr:
    p.expect("<")
    pos, element = p.pos, p.type()
    if not isinstance(element, (IntegerType, FloatType)):
        raise p.error(f"an array holds integers or floats, not {element}", pos)
    items = p.separated(lambda: number(p, element)) if p.accept(":") else []
    p.expect(">")
    return DenseArrayAttr(element, items)


class _Literal:
    """Elements that wait for their type. `skeleton` is the text without spaces, and with `e` for each element."""

    def __init__(self, pos: int, items: list[str], skeleton: str, blob: Blob | None = None) -> None:
        self.pos = pos
        self.items = items
        self.skeleton = skeleton
        self.blob = blob


def hex_string(p: Scanner) -> Blob | None:
    """The string that comes next, if it is `"0x..."`. It is checked, but neither copied nor kept decoded."""
    end = p.text.find('"', p.pos + 1) if p.text.startswith('"0x', p.pos) else -1
    if end < 0:
        return None
    blob = Blob(p.text, p.pos + 3, end)
    try:
        for _ in blob.chunks():
            pass
    except ValueError:
        return None
    p.advance(end + 1)
    return blob


def _literal(p: Scanner) -> _Literal:
    """One element, or a nested list. A list is cut up in bulk, since it may be long."""
    pos = p.pos
    if (blob := hex_string(p)) is not None:
        return _Literal(pos, [], "", blob)
    if p.at('"'):
        p.string()
        return _Literal(pos, [p.text[pos : p.end]], "e")
    if not p.at("[") and not p.at("("):
        return _Literal(pos, [], "") if p.at(">") else _Literal(pos, [number_literal(p)], "e")
    body = p.balanced()
    if "//" in body:
        body = re.sub(rf"({STRING})|//[^\n]*", lambda found: found[1] or "", body)
    if '"' not in body:
        body = re.sub(r"-\s+", "-", body)
    parts = re.split(rf"(-?(?:{_UNSIGNED})|true|false|{STRING})", body)
    skeleton = "".join("e".join(parts[::2]).split())
    if skeleton.count("e") != len(parts) // 2:
        raise p.error("expected numbers in this list", pos)
    return _Literal(pos, parts[1::2], skeleton)


def _has_shape(literal: _Literal, shape: tuple[int, ...], unit: str) -> bool:
    if 0 in shape:
        shape = shape[: shape.index(0) + 1]
    for extent in reversed(shape):
        if extent * len(unit) > len(literal.skeleton):
            return False
        unit = f"[{','.join([unit] * extent)}]"
    return literal.skeleton == unit


def _packed(items: list[str], element: Type) -> bytes | None:
    """The bytes of ordinary decimal literals, or None where each must be looked at."""
    code = struct_code(element)
    floats = isinstance(element, FloatType)
    if not code or element is I1 or (floats and "".join(items).count(".") != len(items)):
        return None
    try:
        return struct.pack(f"<{len(items)}{code}", *map(float if floats else int, items))
    except (ValueError, OverflowError, struct.error):
        return None


def _booleans(blob: Blob, count: int) -> bytes:
    """One byte for each i1, from hex that has one bit for each, as MLIR 22 writes it, or one byte."""
    data = bytes(blob)
    if len(data) == (count + 7) // 8:
        data = f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"[::-1][:count].encode().replace(b"0", b"\0")
    return data.translate(b"\0" + b"\1" * 255)


def _elements(p: Scanner, literal: _Literal, type: ShapedType) -> DenseAttr | DenseStringsAttr:
    pos, items, element = literal.pos, literal.items, type.element
    if literal.blob is not None and isinstance(element, _NUMERIC):
        try:
            return DenseAttr(type, _booleans(literal.blob, type.size or 0) if element is I1 else literal.blob)
        except Invalid as fault:
            raise p.error(str(fault), pos) from None
    if literal.blob is not None:
        return DenseStringsAttr(type, [p.text[literal.blob.start - 2 : literal.blob.end]])
    unit = "(e,e)" if isinstance(element, ComplexType) else "e"
    if literal.skeleton not in (unit, unit if type.size else "") and not _has_shape(literal, type.shape or (), unit):
        raise p.error(f"these elements do not have the shape of {type}", pos)
    if not isinstance(element, _NUMERIC):
        if any(item[0] != '"' for item in items):
            raise p.error(f"a constant of {element} holds strings", pos)
        return DenseStringsAttr(type, [p.unescaped(item, pos) for item in items])
    part = element.element if isinstance(element, ComplexType) else element
    if any(item[0] == '"' for item in items):
        raise p.error("expected numbers, or a string of hex digits that starts with 0x", pos)
    if (data := _packed(items, part)) is not None:
        return DenseAttr(type, data)
    distinct = {item: scalar(p, item, part, pos) for item in dict.fromkeys(items)}
    scalars: list[Attribute] = [distinct[item] for item in items]
    if part is not element:
        scalars = [ArrayAttr(scalars[i : i + 2]) for i in range(0, len(scalars), 2)]
    return DenseAttr.of_values(type, scalars)


def splat(p: Scanner, literal: str, type: ShapedType) -> Attribute:
    """The constant `dense<literal> : type`."""
    return _elements(p, _Literal(p.pos, [literal], "e"), type)


def _closing_type(p: TypeScanner, given: Type | None) -> Type:
    p.expect(">")
    if given is None:
        p.expect(":")
    return given or p.type()


def _shaped(p: TypeScanner, type: Type, pos: int, static: bool = True) -> ShapedType:
    if not isinstance(type, ShapedType) or (static and type.size is None):
        raise p.error(f"a constant needs a shaped type of static shape, not {type}", pos)
    return type


def dense(p: TypeScanner, given: Type | None) -> Attribute:
    p.expect("<")
    literal = _literal(p)
    end, type = p.end, _closing_type(p, given)
    if isinstance(type, DialectType):
        # Only its own dialect knows the shape of such a type.
        return DialectAttr(f"dense<{p.text[literal.pos : end]}>", type)
    return _elements(p, literal, _shaped(p, type, literal.pos))


def sparse(p: TypeScanner, given: Type | None) -> SparseAttr:
    p.expect("<")
    indices = values = _literal(p)
    if indices.skeleton:
        p.expect(",")
        values = _literal(p)
    type = _shaped(p, _closing_type(p, given), indices.pos)
    rank = type.rank or 0
    count = 1 if indices.skeleton == "e" else len(indices.items) // max(rank, 1)
    flat = rank == 1 and indices.skeleton.startswith("[e")
    coordinates = _elements(p, indices, TensorType((count,) if flat else (count, rank), I64))
    assert isinstance(coordinates, DenseAttr)
    return SparseAttr(type, coordinates, _elements(p, values, TensorType((count,), type.element)))


def resource(p: TypeScanner, given: Type | None) -> ResourceAttr:
    p.expect("<")
    pos, key = p.pos, p.name()
    return ResourceAttr(_shaped(p, _closing_type(p, given), pos, static=False), key)
