"""The parser of types and attributes."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, Final

from mypy_extensions import mypyc_attr

from rewrite_engine.diagnostics import ParseError, Source, suggestion
from rewrite_engine.ir.affine import AffineMapAttr, StridedLayoutAttr
from rewrite_engine.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DialectAttr,
    DictAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
)
from rewrite_engine.ir.definitions import OpDef, Registry
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.locations import CallSiteLoc, FileLoc, FusedLoc, LocationAttr, NameLoc, UnknownLoc
from rewrite_engine.ir.names import join_name
from rewrite_engine.ir.types import (
    DYNAMIC,
    F64,
    FLOAT_WIDTHS,
    I1,
    I64,
    INDEX,
    INTEGER_PREFIXES,
    ComplexType,
    DialectType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    NoneType,
    TensorType,
    TupleType,
    Type,
    VectorType,
)
from rewrite_engine.text import affine, constants
from rewrite_engine.text.opaque import dotted, meaning, respaced
from rewrite_engine.text.scanner import STRING, Item, TypeScanner

ALIAS: Final = re.compile(r"[#!][\w$.-]+", re.ASCII)
# A type that refers to no alias and has at most one inner pair of brackets, so that its text alone decides it.
_FLAT_TYPE: Final = re.compile(r"(?:tensor|memref|vector)<[\w?*]*(?:<\w+>)?>|[A-Za-z_][\w$.]*", re.ASCII)
# A short list on one line, with lists in it at most one deep, and no strings.
_FLAT_LIST: Final = re.compile(r'\[(?:[^][\n"/]|\[[^][\n"/]{0,80}+\]){0,80}+\]')
_EXTENT: Final = r"[0-9]{1,19}|\?"
_STARTS_EXTENT: Final = frozenset("0123456789?")
_PLAIN_EXTENTS: Final = re.compile(r"(?:[0-9]{1,18}x)+")
_NUMBER = "(?:0|[1-9][0-9]*)"
_SIMPLE_LOCATION = (
    rf'(#\w+) = loc\((?:"([ !#-\[\]-~]*+)"(?::({_NUMBER}:{_NUMBER}(?: to {_NUMBER}?:{_NUMBER})?)|\((#\w+)\))?'
    r"|callsite\((#\w+) at (#\w+)\))\)\n"
)
# An alias that stands for more text than this is not spelled out.
_MAX_SPELLED: Final = 1 << 12
_MAX_WIDTH: Final = (1 << 24) - 1
_COMPOSITE_TYPES: Final = ("tensor", "memref", "vector", "complex", "tuple")
_KEYWORD_ATTRIBUTES: dict[str, Callable[[Any, Any], Attribute]] = {
    "true": lambda p, _: IntegerAttr(1, I1),
    "false": lambda p, _: IntegerAttr(0, I1),
    "unit": lambda p, _: UNIT,
    "dense": constants.dense,
    "sparse": constants.sparse,
    "dense_resource": constants.resource,
    "array": lambda p, _: constants.dense_array(p),
    "affine_map": lambda p, _: affine.affine_map(p),
    "affine_set": lambda p, _: affine.affine_set(p),
    "strided": lambda p, _: affine.strided_layout(p),
    "distinct": lambda p, _: DialectAttr(f"distinct{p.balanced()}{p.balanced()}"),
    "loc": lambda p, _: p.parenthesized_location(),
}


@lru_cache(maxsize=1024)
def scalar_type(word: str) -> Type | None:
    """The type that one keyword names."""
    if word in FLOAT_WIDTHS:
        return FloatType(word)
    for signedness, prefix in INTEGER_PREFIXES.items():
        width = word[len(prefix) :]
        if word.startswith(prefix) and width.isdigit() and len(width) < 9 and int(width) <= _MAX_WIDTH:
            return IntegerType(int(width), signedness)
    return {"index": INDEX, "none": NoneType()}.get(word)


@mypyc_attr(allow_interpreted_subclasses=True)
class Parser(TypeScanner):
    """The `registry` says which dialects are known, and which types and attributes are declared."""

    def __init__(self, source: Source, registry: Registry | None = None) -> None:
        super().__init__(source)
        self.parametric: dict[str, OpDef] = registry.parametric if registry else {}
        self.aliases: dict[str, Interned] = {}
        self._alias_depths: dict[str, int] = {}
        self._dialects: Sequence[str] = registry.dialects if registry else ()
        # The text that stands for each text of a dialect's type or attribute, and for each meaning.
        self._spellings: dict[str, str] = {}
        self._meanings: dict[object, str] = {}
        # What aliases stand for, without aliases.
        self._alias_texts: dict[str, str] = {}
        self._types: dict[str, Type] = {}
        self._lists: dict[tuple[object, str], Any] = {}

    def flat_list(self, kind: object, read: Callable[[], Item]) -> Item:
        """What `read` makes of the list in brackets that comes next. The same `kind` and text give the same object."""
        found = _FLAT_LIST.match(self.text, self.pos)
        if found is None:
            return read()
        key, end = (kind, found[0]), found.end()
        item: Item | None = self._lists.get(key)
        if item is not None:
            self.advance(end)
            return item
        item = read()
        if self.end == end:
            self._lists[key] = item
        return item

    def at_type(self) -> bool:
        word = self.peek_keyword()
        return word in _COMPOSITE_TYPES or scalar_type(word) is not None or self.next_character in ("(", "!")

    def type(self) -> Type:
        # Most types end at the first `>`, which is quicker to find.
        text, pos = self.text, self.pos
        flat = text[pos : text.find(">", pos, pos + 64) + 1]
        type = self._types.get(flat)
        if type is None:
            found = _FLAT_TYPE.match(text, pos)
            flat = found[0] if found else ""
            type = self._types.get(flat)
        end = pos + len(flat)
        if type is not None:
            self.advance(end)
            return type
        self.descend()
        type = self._type()
        self.depth -= 1
        if flat and end == self.end:
            self._types[flat] = type
        return type

    def _type(self) -> Type:
        if self.at("("):
            return self.function_type()
        if self.at("!"):
            found = self._alias_or_text()
            return found if isinstance(found, Type) else DialectType(str(found))
        word = self.peek_keyword()
        scalar = scalar_type(word)
        if scalar is None and word not in _COMPOSITE_TYPES:
            raise self.expected("a type")
        self.advance(self.pos + len(word))
        if scalar is not None:
            return scalar
        if word == "tuple":
            return TupleType(self.delimited("<", self.type, ">"))
        self.expect("<")
        type = ComplexType(self._element(IntegerType, FloatType)) if word == "complex" else self._shaped(word)
        self.expect(">")
        return type

    def _element(self, *allowed: Any) -> Type:
        pos, type = self.pos, self.type()
        if type is not INDEX and not isinstance(type, (*allowed, DialectType)):
            raise self.error(f"{type} cannot be the element type here", pos)
        return type

    def _shaped(self, word: str) -> Type:
        pos = self.pos
        shape, scalable = self.dimensions(word == "vector")
        if word == "vector":
            if shape is None or min(shape, default=1) < 1:
                raise self.error("the dimensions of a vector must be positive numbers", pos)
            return VectorType(shape, self._element(IntegerType, FloatType), scalable)
        element = self._element(IntegerType, FloatType, ComplexType, VectorType, *[MemRefType] * (word == "memref"))
        extras = self.separated(self.attribute) if self.accept(",") else []
        if word == "tensor":
            if len(extras) > (shape is not None):
                raise self.error("a ranked tensor takes one encoding, and an unranked one none", pos)
            return TensorType(shape, element, *extras)
        first = extras[0] if extras else None
        layout = extras.pop(0) if len(extras) > 1 or isinstance(first, (AffineMapAttr, StridedLayoutAttr)) else None
        rank = len(layout.strides) if isinstance(layout, StridedLayoutAttr) else getattr(layout, "dims", None)
        if len(extras) > 1 or (layout and (shape is None or rank not in (None, len(shape)))):
            raise self.error("a memref takes one layout of its own rank, and then one memory space", pos)
        default_space = not extras or (isinstance(extras[0], IntegerAttr) and not extras[0].value)
        return MemRefType(shape, element, layout, None if default_space else extras[0])

    def dimensions(self, may_scale: bool) -> tuple[list[int] | None, list[int]]:
        """The extents before an element type, and which of them are in brackets."""
        shape: list[int] = []
        scalable: list[int] = []
        if plain := _PLAIN_EXTENTS.match(self.text, self.pos):
            shape = [int(extent) for extent in plain[0].split("x")[:-1]]
            self.advance(plain.end())
        elif self.accept("*"):
            self._times()
            return None, scalable
        while (bracketed := may_scale and self.accept("[")) or self.next_character in _STARTS_EXTENT:
            extent = self.token(re.compile(_EXTENT), "a dimension")
            if bracketed:
                scalable.append(len(shape))
                self.expect("]")
            if extent != "?" and int(extent) >> 63:
                raise self.error("this dimension does not fit in 64 bits", self.end - len(extent))
            shape.append(DYNAMIC if extent == "?" else int(extent))
            self._times()
        return shape, scalable

    def _times(self) -> None:
        if self.next_character != "x":
            raise self.expected("'x' after a dimension")
        self.advance(self.pos + 1)

    def types(self) -> list[Type]:
        return self.separated(self.type)

    def result_types(self) -> list[Type]:
        """What follows an arrow: one type, or any number in parentheses."""
        return self.delimited("(", self.type, ")") if self.at("(") else [self.type()]

    def function_type(self) -> FunctionType:
        return FunctionType(*self.inputs_and_results())

    def inputs_and_results(self) -> tuple[list[Type], list[Type]]:
        """The parts of a function type."""
        inputs = self.delimited("(", self.type, ")")
        self.expect("->")
        return inputs, self.result_types()

    def at_attribute(self) -> bool:
        word = self.peek_keyword()
        if word in _KEYWORD_ATTRIBUTES:
            return word != "loc"
        return (self.next_character or " ") in '"#@[{-0123456789' or self.at_type()

    def attribute(self, type: Type | None = None) -> Attribute:
        """Any attribute. Where its `type` is given, the text does not repeat it."""
        self.descend()
        attribute = self._attribute(type)
        self.depth -= 1
        return attribute

    def _attribute(self, type: Type | None) -> Attribute:
        first = self.next_character
        if first == "-" or first.isdigit():
            pos, literal = self.pos, constants.number_literal(self)
            type = type or self._optional_type() or (F64 if "." in literal else I64)
            return constants.scalar(self, literal, type, pos)
        if first == '"':
            return StringAttr(self.string(), None if type else self._optional_type())
        if first == "[":
            return self.flat_list(ArrayAttr, self._array)
        if first == "{":
            return DictAttr(self.dictionary())
        if first == "@":
            name, nested = self.symbol(), []
            while self.accept("::"):
                nested.append(self.symbol())
            return SymbolRefAttr(name, nested)
        if first == "#":
            found = self._alias_or_text()
            if isinstance(found, Attribute):
                return found
            return DialectAttr(str(found), None if type else self._optional_type())
        if self.peek_keyword() in _KEYWORD_ATTRIBUTES:
            return _KEYWORD_ATTRIBUTES[self.keyword()](self, type)
        if not self.at_type():
            raise self.expected("an attribute")
        return TypeAttr(self.type())

    def _array(self) -> Attribute:
        return ArrayAttr(self.delimited("[", self.attribute, "]"))

    def _optional_type(self) -> Type | None:
        return self.type() if self.accept(":") else None

    def dictionary(self) -> dict[str, Attribute]:
        entries: dict[str, Attribute] = {}

        def entry() -> None:
            pos, name = self.pos, self.name()
            if name in entries or not name:
                raise self.error(f"duplicate attribute '{name}'" if name else "an attribute needs a name", pos)
            entries[name] = self.attribute() if self.accept("=") else UNIT

        self.delimited("{", entry, "}")
        return entries

    def define_aliases(self) -> None:
        """Read one or more alias definitions. A JAX export has many thousands, of a few simple shapes."""
        aliases, text, pos = self.aliases, self.text, self.pos
        match = re.compile(_SIMPLE_LOCATION, re.ASCII).match
        while found := match(text, pos):
            alias, name, position, child, callee, caller = found.groups()
            first: Any = aliases.get(child or callee)
            second: Any = aliases.get(caller)
            if alias in aliases or ((child or callee) and not isinstance(first, LocationAttr)):
                break
            if caller and not isinstance(second, LocationAttr):
                break
            if callee:
                aliases[alias] = CallSiteLoc(first, second)
            else:
                aliases[alias] = FileLoc(name, position) if position else NameLoc(name, first)
            pos = found.end()
        if pos > self.pos:
            self.advance(pos - 1)
        else:
            self._define_alias()

    def _define_alias(self) -> None:
        pos, name = self.pos, self.token(ALIAS, "an alias")
        if name in self.aliases or "." in name:
            raise self.error(f"redefinition of alias '{name}'" if "." not in name else "an alias has no dot", pos)
        self.expect("=")
        self.deepest, start = 0, self.pos
        value = self.aliases[name] = self.type() if name[0] == "!" else self.attribute()
        if not isinstance(value, LocationAttr):
            self._alias_depths[name] = self.deepest - 1
            written = self.text[start : min(self.end, start + _MAX_SPELLED + 1)]
            inner = [self._alias_texts.get(used) for used in ALIAS.findall(written) if used in self.aliases]
            if None not in inner and len(written) + sum([len(text or "") for text in inner]) <= _MAX_SPELLED:
                self._alias_texts[name] = self._spelled_out(str(value))

    def _spelled_out(self, text: str) -> str:
        """The text with what its aliases stand for in their place."""
        texts = self._alias_texts
        return re.sub(rf"(?a){STRING}|{ALIAS.pattern}", lambda x: texts.get(x[0], x[0]), text) if texts else text

    def _alias_or_text(self) -> Interned | str:
        """What an alias stands for, or the text of a dialect's own type or attribute."""
        pos, name = self.pos, self.token(ALIAS, "a name after the prefix")
        if name in self.aliases:
            levels = self._alias_depths.get(name, 0)
            self.descend(levels)
            self.depth -= levels
            return self.aliases[name]
        if name in self.parametric or self.at("<"):
            return self._enclosed(name) or self.parameters_of(name)
        if "." not in name:
            raise self.error(f"undefined alias '{name}'{suggestion(name, list(self.aliases)[:1000])}", pos)
        return self._settled(name, self._is_known(name))

    def _enclosed(self, dialect: str) -> str:
        """A declared type or attribute that is written `#dialect<name ...>`, or nothing."""
        end = self.end
        if "." in dialect or not self.accept("<") or f"{dialect}.{self.peek_keyword()}" not in self.parametric:
            self.advance(end)
            return ""
        text = self.parameters_of(f"{dialect}.{self.keyword()}")
        self.expect(">")
        return text

    def parameters_of(self, name: str) -> str:
        """The whole text of a dialect's type or attribute, given its name and its parameters, which come next."""
        if name in self.parametric:
            text: str = self.parametric[name].syntax.respelled(self)
            return text
        if self.next_character not in ("<", "(", "[", "{"):
            raise self.expected(f"the parameters of {name}")
        known = self._is_known(name)
        return self._settled(join_name(name, self._body(known).replace("\r\n", "\n")), known)

    def _is_known(self, name: str) -> bool:
        return name[1:].partition(".")[0] in self._dialects

    def _body(self, known: bool) -> str:
        """MLIR sees no comment in the text of a dialect that it does not know, which may hold a URL."""
        if not known:
            with suppress(ParseError):
                return self.balanced(comments=False)
        return self.balanced()

    def _settled(self, text: str, known: bool) -> str:
        """The first spelling of what this text means, so that two spellings of one type do not count as two types."""
        spelling = self._spellings.get(text)
        if spelling is None:
            spelling = self.respelled(dotted(text)) if known else text
            plain = dotted(self._spelled_out(spelling))
            spelling = self._meanings.setdefault(meaning(plain) if known or text[0] == "!" else plain, spelling)
            self._spellings[text] = spelling
        return spelling

    def respelled(self, text: str) -> str:
        """The usual spelling of a known dialect's type or attribute."""
        return respaced(text)

    def parenthesized_location(self) -> LocationAttr:
        self.expect("(")
        location = self.location()
        self.expect(")")
        return location

    def location(self) -> LocationAttr:
        self.descend()
        location = self._location()
        self.depth -= 1
        return location

    def _location(self) -> LocationAttr:
        if self.at('"'):
            name = self.string()
            if self.accept(":"):
                return FileLoc(name, self._position())
            return NameLoc(name, self.parenthesized_location() if self.at("(") else None)
        if self.at("#"):
            pos, found = self.pos, self._alias_or_text()
            if not isinstance(found, LocationAttr):
                raise self.error("expected a location", pos)
            return found
        if self.accept("callsite"):
            self.expect("(")
            callee = self.location()
            self.expect("at")
            caller = self.location()
            self.expect(")")
            return CallSiteLoc(callee, caller)
        if self.accept("fused"):
            metadata = self.delimited("<", self.attribute, ">") if self.at("<") else []
            return FusedLoc(self.delimited("[", self.location, "]"), *metadata[:1])
        if not self.accept("unknown"):
            raise self.expected("a location")
        return UnknownLoc()

    def _position(self) -> str:
        position = str(self.integer())
        if self.accept(":"):
            position += f":{self.integer()}"
            if self.accept("to"):
                position += f" to {'' if self.at(':') else self.integer()}:"
                self.expect(":")
                position += str(self.integer())
        return position
