"""Kinds of declared attribute: which attributes they accept, their plain values, and their short syntax."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from types import UnionType
from typing import TYPE_CHECKING, Any

from rewrite_engine.diagnostics import Error, Source, listed
from rewrite_engine.ir.affine import AffineMapAttr
from rewrite_engine.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    attribute_of,
    name_text,
    scalar_attribute,
)
from rewrite_engine.ir.definitions import AttributeKind, Invalid
from rewrite_engine.ir.dense import DenseAttr, ElementsAttr
from rewrite_engine.ir.interned import Memo
from rewrite_engine.ir.types import I1, I64, IntegerType, TensorType, Type
from rewrite_engine.text.constants import number
from rewrite_engine.text.parser import Parser

if TYPE_CHECKING:
    from rewrite_engine.text.op_printer import OpPrinter

# The default of a struct field that has none.
REQUIRED = object()


class Kind(AttributeKind):
    """Any attribute, in its full syntax. Subclasses override `build` to make one from a plain value."""

    def starts(self, p: Parser) -> bool:
        """Whether the short form comes next."""
        return p.at_attribute()

    def parse(self, p: Parser) -> Attribute:
        return p.attribute()

    def print(self, p: OpPrinter, attribute: Any) -> str:
        return p.show(attribute)

    def build(self, value: object) -> Attribute:
        return attribute_of(value)

    def encode(self, value: object) -> Attribute:
        if isinstance(value, Attribute) and self.accepts(value):
            return self.canonical(value)
        attribute = self.build(value.plain() if isinstance(value, Attribute) else value)
        if not self.accepts(attribute):
            raise self.refusal(value)
        return attribute

    def refusal(self, value: object) -> Invalid:
        return Invalid(f"expected {self.name}, not {value!r}")

    def items(self, value: object) -> tuple[Any, ...]:
        """A plain value that must be a list."""
        if isinstance(value, DenseAttr) and value.type.rank == 1:
            return value.values()
        if not isinstance(value, (tuple, list)):
            raise self.refusal(value)
        return tuple(value)


class ClassKind(Kind):
    """Attributes of some classes. `first` has the characters that one can start with, if there are few."""

    def __init__(self, name: str, classes: type | UnionType | tuple[type, ...], first: str = "") -> None:
        self.name, self.classes, self.first = name, classes, first

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, self.classes)

    def starts(self, p: Parser) -> bool:
        return (p.next_character or " ") in self.first if self.first else p.at_attribute()


class StringKind(ClassKind):
    def parse(self, p: Parser) -> Attribute:
        return StringAttr(p.string()) if p.at('"') else p.attribute()


class SymbolKind(ClassKind):
    def build(self, value: object) -> Attribute:
        if not isinstance(value, str):
            raise self.refusal(value)
        name, *nested = value.split("::")
        return SymbolRefAttr(name, nested)


class SymbolNameKind(StringKind):
    """A string that defines a symbol, and is written like one."""

    def parse(self, p: Parser) -> Attribute:
        return StringAttr(p.symbol())

    def print(self, p: OpPrinter, attribute: StringAttr) -> str:
        return f"@{name_text(attribute.value)}"


class UnitKind(ClassKind):
    def build(self, value: object) -> Attribute:
        return UNIT if value is True else attribute_of(value)


class SwitchKind(UnitKind):
    """What TableGen calls a unit property: a unit attribute when it is on, and `false` when it is off."""

    def accepts(self, attribute: Attribute) -> bool:
        return attribute is UNIT or (isinstance(attribute, IntegerAttr) and attribute.type is I1)

    def canonical(self, attribute: Attribute) -> Attribute:
        return self.build(bool(attribute.plain()))


class TypedKind(Kind):
    name = "an attribute with a type"

    def accepts(self, attribute: Attribute) -> bool:
        return getattr(attribute, "type", None) is not None


class ScalarKind(Kind):
    """A number of one type, which the short form leaves out."""

    def __init__(self, type: Type) -> None:
        self.type = type
        self.name = "a bool" if type is I1 else f"a number of type {type}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, (IntegerAttr, FloatAttr)) and attribute.type is self.type

    def build(self, value: object) -> Attribute:
        return scalar_attribute(value, self.type)

    def starts(self, p: Parser) -> bool:
        return (p.next_character or " ") in "-0123456789" or p.at("true") or p.at("false")

    def parse(self, p: Parser) -> Attribute:
        return p.attribute() if p.at("#") else number(p, self.type)

    def print(self, p: OpPrinter, attribute: IntegerAttr | FloatAttr) -> str:
        return attribute.literal


class ArrayKind(Kind):
    """`array<i64: 1, 2>`, for short `[1, 2]`."""

    def __init__(self, element: Type) -> None:
        self.element = element
        self.name = f"an array<{element}>"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DenseArrayAttr) and attribute.element is self.element

    def build(self, value: object) -> Attribute:
        return DenseArrayAttr(self.element, self.items(value))

    def starts(self, p: Parser) -> bool:
        return p.at("[") or p.at("array")

    def parse(self, p: Parser) -> Attribute:
        if p.at("array") or p.at("#"):
            return p.attribute()
        element = self.element
        return p.flat_list(element, lambda: DenseArrayAttr(element, p.delimited("[", lambda: number(p, element), "]")))

    def print(self, p: OpPrinter, attribute: DenseArrayAttr) -> str:
        return f"[{', '.join([item.literal for item in attribute.items])}]"


class DenseKind(Kind):
    """A small dense constant whose plain value is nested tuples."""

    def __init__(self, element: Type) -> None:
        self.element = element
        self.name = f"a small dense constant of {element}"

    def accepts(self, attribute: Attribute) -> bool:
        if not isinstance(attribute, DenseAttr) or attribute.type.element is not self.element:
            return False
        return max(attribute.type.size or 0, 0, *(attribute.type.shape or ())) <= 1 << 20

    def decode(self, attribute: Any) -> Any:
        def nested(values: tuple[Any, ...], shape: tuple[int, ...]) -> Any:
            if len(shape) < 2:
                return values if shape else values[0]
            step = len(values) // max(shape[0], 1)
            return tuple([nested(values[i * step : (i + 1) * step], shape[1:]) for i in range(shape[0])])

        return nested(attribute.values(), attribute.type.shape)

    def build(self, value: object) -> Attribute:
        shape, level = [], [value]
        while level and isinstance(level[0], (tuple, list)):
            shape.append(len(level[0]))
            if any(len(self.items(row)) != shape[-1] for row in level):
                raise self.refusal(value)
            level = [item for row in level for item in self.items(row)]
        return DenseAttr.of_values(TensorType(shape, self.element), level)


class ListKind(Kind):
    """`[a, b]`, with items of one kind, which the short form writes in their short form."""

    def __init__(self, item: Kind) -> None:
        self.item = item
        self.name = "a list" if type(item) is Kind else f"a list whose items are each {item.name}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, ArrayAttr) and all(map(self.item.accepts, attribute.items))

    def canonical(self, attribute: Any) -> Attribute:
        return ArrayAttr(map(self.item.canonical, attribute.items))

    def decode(self, attribute: Any) -> Any:
        return tuple(map(self.item.decode, attribute.items))

    def build(self, value: object) -> Attribute:
        return ArrayAttr(map(self.item.encode, self.items(value)))

    def starts(self, p: Parser) -> bool:
        return p.at("[") or p.at("#")

    def parse(self, p: Parser) -> Attribute:
        if p.at("#") or isinstance(self.item, ScalarKind):
            return p.attribute()
        return p.flat_list(self, lambda: ArrayAttr(p.delimited("[", lambda: self.item.parse(p), "]")))

    def print(self, p: OpPrinter, attribute: ArrayAttr) -> str:
        if type(self.item) is Kind or isinstance(self.item, ScalarKind):
            return p.show(attribute)
        return f"[{', '.join([self.item.print(p, item) for item in attribute.items])}]"


class WrappedKind(Kind):
    """A dialect's attribute, whose text is `wrapper` with a body in place of `{}`. The short form is `<body>`.

    Subclasses say how a body is read and written.
    """

    def __init__(self, wrapper: str) -> None:
        self.before, _, self.after = wrapper.partition("{}")
        self._values: Memo[Attribute, Any] = Memo()

    def read_body(self, p: Parser) -> Any:
        raise NotImplementedError

    def write_body(self, value: Any) -> str:
        raise NotImplementedError

    def _read(self, text: str) -> Any:
        p = Parser(Source(text))
        for token in self.before.replace("<", " < ").split():
            p.expect(token)
        value = self.read_body(p)
        for token in self.after:
            p.expect(token)
        return value

    def decode(self, attribute: Attribute) -> Any:
        """None if the attribute is not of this kind."""
        value = self._values.get(attribute)
        if value is None and isinstance(attribute, DialectAttr):
            with suppress(Error, Invalid):
                value = self._values[attribute] = self._read(attribute.text)
        return value

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, DialectAttr) and self.decode(attribute) is not None

    def canonical(self, attribute: Attribute) -> Attribute:
        return self.build(self.decode(attribute))

    def build(self, value: object) -> Attribute:
        return DialectAttr(f"{self.before}{self.write_body(value)}{self.after}")

    def starts(self, p: Parser) -> bool:
        return p.at("<") or p.at("#")

    def parse(self, p: Parser) -> Attribute:
        if p.at("#"):
            return p.attribute(I64)
        p.expect("<")
        value = self.read_body(p)
        p.expect(">")
        return self.build(value)

    def print(self, p: OpPrinter, attribute: Attribute) -> str:
        return f"<{self.write_body(self.decode(attribute))}>"


class EnumKind(WrappedKind):
    """One of some names. Without a `wrapper` it is stored as its number, of `type`."""

    def __init__(
        self,
        cases: str | Mapping[str, int],
        wrapper: str = "",
        type: IntegerType = I64,
        brackets: bool = False,
        bracketed_in_formats: bool = False,
    ) -> None:
        super().__init__(wrapper)
        numbers = {name: n for n, name in enumerate(cases.split())} if isinstance(cases, str) else cases
        self.choices = tuple(numbers)
        self.name = f"one of {listed(self.choices, 'or')}"
        self.brackets = brackets
        self.bracketed_in_formats = bracketed_in_formats
        spell = super().build
        self._cases = {name: spell(name) if wrapper else IntegerAttr(n, type) for name, n in numbers.items()}
        self._names = {attribute: name for name, attribute in self._cases.items()}

    def decode(self, attribute: Attribute) -> Any:
        return self._names.get(attribute) or super().decode(attribute)

    def with_brackets(self, brackets: bool) -> EnumKind:
        """The same kind, whose short form is `<case>` or `case`."""
        twin = copy(self)
        twin.brackets = brackets
        return twin

    def read_body(self, p: Parser) -> str:
        if p.peek_keyword() not in self.choices and not p.at('"'):
            raise p.expected(self.name)
        pos, name = p.pos, p.name()
        if name not in self.choices:
            raise p.error(f"expected {self.name}", pos)
        return name

    def write_body(self, value: str) -> str:
        return name_text(value)

    def accepts(self, attribute: Attribute) -> bool:
        return self.decode(attribute) is not None

    def build(self, value: object) -> Attribute:
        if value not in self.choices:
            raise self.refusal(value)
        return self._cases[value]

    def starts(self, p: Parser) -> bool:
        bare = self.bracketed_in_formats or not self.brackets
        return (self.brackets and super().starts(p)) or (bare and p.peek_keyword() in self.choices)

    def parse(self, p: Parser) -> Attribute:
        return super().parse(p) if super().starts(p) else self.build(self.read_body(p))

    def print(self, p: OpPrinter, attribute: Attribute) -> str:
        return super().print(p, attribute) if self.brackets else self.write_body(self.decode(attribute))


class FlagsKind(WrappedKind):
    """Any of some names, written `none` if there are none. A name in `groups` stands for several."""

    def __init__(self, flags: str, wrapper: str, groups: Mapping[str, str] | None = None, separator: str = ", "):
        super().__init__(wrapper)
        self.choices = tuple(flags.split())
        self.name = f"a set of the flags {listed(self.choices)}"
        self.separator = separator
        self._groups = {name: tuple(group.split()) for name, group in {"none": "", **(groups or {})}.items()}

    def _flags(self, names: tuple[Any, ...]) -> tuple[str, ...]:
        if not all(isinstance(name, str) and (name in self.choices or name in self._groups) for name in names):
            raise self.refusal(names)
        chosen = {flag for name in names for flag in self._groups.get(name, (name,))}
        return tuple([flag for flag in self.choices if flag in chosen])

    def read_body(self, p: Parser) -> tuple[str, ...]:
        names = [p.keyword()]
        while p.accept(",") or p.accept("|"):
            names.append(p.keyword())
        return self._flags(tuple(names))

    def write_body(self, value: object) -> str:
        flags = self._flags((value,) if isinstance(value, str) else self.items(value))
        whole = [name for name, group in self._groups.items() if set(group) == set(flags)]
        return whole[0] if whole else self.separator.join(flags)


class StructKind(WrappedKind):
    """Named fields, each with a kind and a default plain value. Fields at their default are not written."""

    def __init__(self, wrapper: str, fields: Mapping[str, tuple[Kind, object]]) -> None:
        super().__init__(wrapper)
        self.fields = fields
        self.name = wrapper.replace("{}", "...")

    def _complete(self, given: object) -> dict[str, Any]:
        if not isinstance(given, Mapping):
            raise self.refusal(given)
        for name in given:
            if name not in self.fields:
                raise Invalid(f"{self.name} has no field '{name}'")
        values = {name: given.get(name, default) for name, (_, default) in self.fields.items()}
        for name, value in values.items():
            if value is REQUIRED:
                raise Invalid(f"{self.name} needs the field '{name}'")
        return values

    def read_body(self, p: Parser) -> dict[str, Any]:
        given: dict[str, Any] = {}
        while not p.at(">"):
            name = p.peek_keyword()
            if name not in self.fields or name in given:
                raise p.expected(f"a field of {self.name}")
            p.keyword()
            p.expect("=")
            kind = self.fields[name][0]
            given[name] = kind.decode(kind.encode(kind.parse(p)))
            if not p.accept(","):
                break
        return self._complete(given)

    def write_body(self, value: object) -> str:
        from rewrite_engine.text.op_printer import OpPrinter

        p = OpPrinter()
        parts = []
        for name, item in self._complete(value).items():
            kind, default = self.fields[name]
            if item is not None or default is not None:
                attribute = kind.encode(item)
                if kind.decode(attribute) != default:
                    parts.append(f"{name} = {kind.print(p, attribute)}")
        return ", ".join(parts)


ANY = Kind()
UNIT_KIND = UnitKind("a unit attribute", type(UNIT))
SIMPLE_KINDS: dict[str, Kind] = {
    "any": ANY,
    "bool": ScalarKind(I1),
    "unit": UNIT_KIND,
    "string": StringKind("a string", StringAttr, '"'),
    "symbol": SymbolKind("a symbol", SymbolRefAttr, "@"),
    "symbol_name": SymbolNameKind("a string", StringAttr, "@"),
    "type": ClassKind("a type", TypeAttr),
    "dict": ClassKind("a dictionary", DictAttr, "{"),
    "map": ClassKind("an affine map", AffineMapAttr),
    "typed": TypedKind(),
    "elements": ClassKind("a constant of shaped type", ElementsAttr),
    "int": ClassKind("an integer", IntegerAttr, "-0123456789"),
    "float": ClassKind("a float", FloatAttr, "-0123456789"),
    "list": ListKind(ANY),
}
ELEMENT_KINDS: dict[str, Callable[[Type], Kind]] = {"array": ArrayKind, "dense": DenseKind}
