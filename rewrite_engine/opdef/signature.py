"""The signature language: `(operands) {attributes} -> (results) [regions and successors]`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from rewrite_engine.diagnostics import Source, suggestion
from rewrite_engine.ir.attributes import Attribute, scalar_attribute
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Arity, AttributeDef, Attrs, Invalid, Slot, group_sizes, split
from rewrite_engine.ir.names import split_name
from rewrite_engine.ir.types import (
    I1,
    I64,
    ComplexType,
    DialectType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    ShapedType,
    TensorType,
    TupleType,
    Type,
    VectorType,
    element_type,
)
from rewrite_engine.opdef.kinds import (
    ELEMENT_KINDS,
    REQUIRED,
    SIMPLE_KINDS,
    EnumKind,
    FlagsKind,
    Kind,
    ListKind,
    ScalarKind,
    StructKind,
)
from rewrite_engine.opdef.parameter_kinds import SHAPE_KIND, NamedKind
from rewrite_engine.text.constants import number
from rewrite_engine.text.parser import ALIAS, Parser, scalar_type

Test: TypeAlias = "Callable[[Any], bool]"
Derive: TypeAlias = "Callable[[Type], Type]"

TYPE_CLASSES: dict[str, Test] = {
    "any": lambda type: True,
    "int": lambda type: isinstance(type, IntegerType),
    "signless": lambda type: isinstance(type, IntegerType) and type.signedness == "signless",
    "float": lambda type: isinstance(type, FloatType),
    "complex": lambda type: isinstance(type, ComplexType),
    "tensor": lambda type: isinstance(type, TensorType),
    "memref": lambda type: isinstance(type, MemRefType),
    "vector": lambda type: isinstance(type, VectorType),
    "shaped": lambda type: isinstance(type, ShapedType),
    "ranked": lambda type: isinstance(type, ShapedType) and type.shape is not None,
    "unranked": lambda type: isinstance(type, ShapedType) and type.shape is None,
    "tuple": lambda type: isinstance(type, TupleType),
    "function": lambda type: isinstance(type, FunctionType),
}
_CONTAINERS = ("tensor", "memref", "vector", "shaped", "ranked", "unranked", "complex")
TYPE_FUNCTIONS: dict[str, Derive] = {
    "bool": lambda type: type.with_element(I1) if isinstance(type, ShapedType) else I1,
    "element": element_type,
}


_FAMILY = re.compile(r"(![\w$.-]+)<\.\.\.>", re.ASCII)


def _named(name: str) -> Test:
    return lambda type: isinstance(type, DialectType) and split_name(type.text)[0] == name


class Signature(Parser):
    """Reads a signature into the fields that an `OpDef` has. The mappings add to the built-in ones."""

    def __init__(
        self, text: str, kinds: Mapping[str, Kind], functions: Mapping[str, Derive], classes: Mapping[str, Test]
    ) -> None:
        super().__init__(Source(text))
        self._kinds = {**SIMPLE_KINDS, "shape": SHAPE_KIND, **kinds}
        self._functions = {**TYPE_FUNCTIONS, **functions}
        self._classes = {**TYPE_CLASSES, **classes}
        self._names: set[str] = set()
        # The constraint on each type variable, which holds for every slot that has it.
        self._bounds: dict[str, Slot] = {}
        operands = self.delimited("(", self._value, ")") if self.at("(") else []
        self.attributes = dict(self.delimited("{", self._attribute_entry, "}") if self.at("{") else [])
        results = self.delimited("(", self._value, ")") if self.accept("->") else []
        others = self.delimited("[", self._region_or_successor, "]") if self.at("[") else []
        if not self.done:
            raise self.expected("(operands) {attributes} -> (results) [regions], in that order")
        self.operands, self.results = tuple(map(self._bounded, operands)), tuple(map(self._bounded, results))
        self.regions = tuple([slot for slot in others if slot.constraint != "successor"])
        self.successors = tuple([slot for slot in others if slot.constraint == "successor"])
        plain = {slot.variable for slot in (*operands, *results) if not slot.derive}
        plain |= {declared.variable for declared in self.attributes.values()}
        for slot in (*operands, *results):
            if slot.variable not in plain:
                raise Invalid(f"nothing gives a type to {slot.variable} in '{slot.name}: {slot.constraint}'")

    def _bounded(self, slot: Slot) -> Slot:
        bound = None if slot.derive else self._bounds.get(slot.variable)
        return bound._replace(name=slot.name, arity=slot.arity) if bound else slot

    def _head(self) -> tuple[str, Arity]:
        pos, word = self.pos, self.name()
        name = word.removesuffix("...")
        if name in self._names:
            raise self.error(f"'{name}' is declared twice", pos)
        self._names.add(name)
        return name, "many" if name != word or self.accept("...") else "optional" if self.accept("?") else "one"

    def _value(self) -> Slot:
        name, arity = self._head()
        if not self.accept(":"):
            return Slot(name, arity)
        start, word = self.pos, self.peek_keyword()
        if word in self._functions:
            self.keyword()
            variables = self.delimited("(", self.keyword, ")")
            if len(variables) != 1:
                raise self.error(f"'{word}' takes one type variable", start)
            return Slot(name, arity, self.text[start : self.end], None, variables[0], self._functions[word])
        variable = self.keyword() if word[:1].isupper() else ""
        if variable and not self.accept("is"):
            return Slot(name, arity, variable, None, variable)
        start = self.pos
        test, fixed = self._constraint()
        constraint = self.text[start : self.end]
        family = _FAMILY.fullmatch(constraint)
        slot = Slot(name, arity, constraint, test, variable, None, fixed, family=family[1] if family else "")
        if variable:
            self._bounds[variable] = slot
        return slot

    def _constraint(self) -> tuple[Test, Type | None]:
        """A test, and the type if only one passes."""
        self.descend()
        first, fixed = self._alternative()
        if self.accept("|"):
            rest = self._constraint()[0]
            self.depth -= 1
            return lambda type: first(type) or rest(type), None
        self.depth -= 1
        return first, fixed

    def _alternative(self) -> tuple[Test, Type | None]:
        pos, word = self.pos, self.peek_keyword()
        if word == "like" or word in self._classes:
            self.keyword()
            if word == "like":
                inner = self._inner()
                return lambda t: inner(t.element if isinstance(t, (TensorType, VectorType)) else t), None
            outer = self._classes[word]
            if word in _CONTAINERS and self.at("("):
                inner = self._inner()
                return lambda type: outer(type) and inner(type.element), None
            if not self.at("<"):
                return outer, None
            self.advance(pos)
        if family := _FAMILY.match(self.text, pos):
            self.advance(family.end())
            return _named(family[1]), None
        if not self.at_type():
            raise self.error(f"expected a type or a constraint{suggestion(word, [*self._classes, 'like'])}")
        fixed = self.type()
        if isinstance(fixed, DialectType) and "<" not in fixed.text:
            return _named(fixed.text), fixed
        return lambda type: type is fixed, fixed

    def _inner(self) -> Test:
        self.expect("(")
        test = self._constraint()[0]
        self.expect(")")
        return test

    def _region_or_successor(self) -> Slot:
        name, arity = self._head()
        self.expect(":")
        if self.peek_keyword() not in ("region", "block", "successor"):
            raise self.expected("'region', 'block' or 'successor'")
        sort = self.keyword()
        terminator = self.delimited("(", self.keyword, ")") if sort == "block" and self.at("(") else []
        return Slot(name, arity, sort, terminator="".join(terminator[:1]))

    def _attribute_entry(self) -> tuple[str, AttributeDef]:
        pos, promise = self.pos, self.accept("promise")
        name, arity = self._head()
        if arity == "many":
            raise self.error("an attribute cannot be variadic; give it a list kind", pos)
        kind = self._kind() if self.accept(":") else SIMPLE_KINDS["any"]
        variable = self.keyword() if self.peek_keyword()[:1].isupper() else ""
        if variable and kind not in [SIMPLE_KINDS[word] for word in ("typed", "elements", "int", "float")]:
            raise self.error("only a typed, elements, int or float attribute can bind a type variable", pos)
        default = self._default(kind)
        optional = arity == "optional" or kind is SIMPLE_KINDS["unit"]
        stored = default is not None and not optional
        return name, AttributeDef(kind, optional or stored, default, stored, promise, variable)

    def _default(self, kind: Kind) -> Attribute | None:
        return kind.encode(kind.parse(self)) if self.accept("=") else None

    def _kind(self) -> Kind:
        if self.at("#"):
            name = self.token(ALIAS, "an attribute's name")
            self.accept("<...>")
            return NamedKind(name)
        pos, word = self.pos, self.keyword()
        self.descend()
        kind: Kind
        if word == "list" and self.accept("("):
            kind = ListKind(self._kind())
            self.expect(")")
        elif word in self._kinds:
            kind = self._kinds[word]
        elif word in ELEMENT_KINDS:
            self.expect("<")
            kind = ELEMENT_KINDS[word](self.type())
            self.expect(">")
        elif word in ("enum", "flags", "struct"):
            kind = self._wrapped_kind(word)
        elif type := scalar_type(word):
            kind = ScalarKind(type)
        else:
            known = [*self._kinds, *ELEMENT_KINDS, "enum", "flags", "struct"]
            raise self.error(f"unknown attribute kind '{word}'{suggestion(word, known)}", pos)
        self.depth -= 1
        return kind

    def _wrapped_kind(self, word: str) -> Kind:
        wrapper, storage = "", I64
        if word != "enum" or self.at("<"):
            self.expect("<")
            if word == "enum" and isinstance(type := scalar_type(self.peek_keyword()), IntegerType):
                self.keyword()
                storage = type
            else:
                name = self.token(ALIAS, "an attribute's name, such as '#toy.mode'")
                wrapper = f"{name}<{{}}>" if self.at(">") else f"{name}<{self.keyword()} {{}}>"
            self.expect(">")
        if word == "struct":
            return StructKind(wrapper, dict(self.delimited("(", self._field, ")")))
        if word == "flags":
            groups = self.delimited("(", self._flags, ")")
            return FlagsKind(" ".join(groups), wrapper, separator="|" if " " in "".join(groups) else ", ")
        cases: dict[str, int] = {}
        self.delimited("(", lambda: self._case(cases, storage), ")")
        return EnumKind(cases, wrapper, storage, bracketed_in_formats="<{}" in wrapper)

    def _flags(self) -> str:
        """Names with `|` between, which is then how they print."""
        names = [self.keyword()]
        while self.accept("|"):
            names.append(self.keyword())
        return " ".join(names)

    def _case(self, cases: dict[str, int], storage: IntegerType) -> None:
        """`name` or `name = 4`. One without a number follows the case before it."""
        pos, name = self.pos, self.name()
        following = next(reversed(cases.values()), -1) + 1
        value = number(self, storage) if self.accept("=") else scalar_attribute(following, storage)
        if name in cases or value.plain() in cases.values():
            raise self.error(f"the case '{name}' repeats a name or a number", pos)
        cases[name] = value.plain()

    def _field(self) -> tuple[str, tuple[Kind, object]]:
        name, optional = self.keyword(), self.accept("?")
        self.expect(":")
        kind = self._kind()
        default = self._default(kind)
        return name, (kind, kind.decode(default) if default else None if optional else REQUIRED)

    def inference(self) -> VariableInference | None:
        """The type function that the type variables imply, if they can settle every result."""
        if any(slot.arity != "one" or not (slot.variable or slot.fixed) for slot in self.results):
            return None
        return VariableInference(self)


class VariableInference:
    """The type function of an op whose result types follow from its type variables."""

    def __init__(self, signature: Signature) -> None:
        self.operands, self.attributes, self.results = signature.operands, signature.attributes, signature.results

    def __call__(self, types: Sequence[Type], values: Attrs) -> Sequence[Type] | None:
        bound: dict[str, Any] = {
            declared.variable: getattr(values.get(name), "type", None)
            for name, declared in self.attributes.items()
            if declared.variable
        }
        sizes = values.get(SEGMENT_SIZES) or group_sizes(self.operands, len(types))
        for slot, group in zip(self.operands, split(types, sizes), strict=False):
            if group and slot.variable and not slot.derive:
                bound.setdefault(slot.variable, group[0])
        inferred: list[Any] = [slot.expected(bound) for slot in self.results]
        return None if None in inferred else inferred
