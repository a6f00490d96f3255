"""Declared types and attributes. They stay text, and their parameters are read and printed as an op's attributes are.

The promise: text that is read has its parameters checked, and equal parameters give the same text.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, cast

from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.definitions import Invalid, OpDef, Registry
from rewrite_engine.ir.names import join_name, split_name
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.verifier import brief, check_attributes
from rewrite_engine.opdef import elements as e
from rewrite_engine.opdef.format import Format, Syntax
from rewrite_engine.text.op_printer import Inexpressible, OpPrinter
from rewrite_engine.text.parser import Parser
from rewrite_engine.text.state import State, canonical_attributes


class Positional(e.Element):
    """`params`: all of them, with commas between. Optional ones may be left off the end."""

    def __init__(self, values: Sequence[e.AttributeValue]) -> None:
        self.values = values

    def present(self, p: OpPrinter) -> bool:
        return any(value.present(p) for value in self.values)

    def parse(self, p: Parser, state: State) -> None:
        for number, value in enumerate(self.values):
            required = not all(later.declared.optional for later in self.values[number:])
            if not (p.accept(",") if number else required or value.starts(p)):
                return
            state.attributes[value.name] = value.kind.parse(p)

    def print(self, p: OpPrinter, line: e.Line) -> None:
        count = max([number + 1 for number, value in enumerate(self.values) if value.present(p)], default=0)
        line.value(", ".join([value.kind.print(p, p.take(value.name)) for value in self.values[:count]]))


class Keyed(Positional):
    """`struct(...)`: `name = value`, in any order."""

    def starts(self, p: Parser) -> bool:
        return any(p.at(value.name) for value in self.values)

    def parse(self, p: Parser, state: State) -> None:
        left, more = {value.name: value for value in self.values}, self.starts(p)
        while more:
            if p.peek_keyword() not in left:
                raise p.error(f"'{p.peek_keyword()}' is given twice")
            value = left.pop(p.keyword())
            p.expect("=")
            state.attributes[value.name] = value.kind.parse(p)
            more = p.accept_comma_before(self.starts)

    def print(self, p: OpPrinter, line: e.Line) -> None:
        shown = [value for value in self.values if value.present(p)]
        line.value(", ".join([f"{value.name} = {value.kind.print(p, p.take(value.name))}" for value in shown]))


class _ParameterFormat(Format):
    def _directive(self) -> e.Element:
        if self.at("params"):
            return Positional(self._parameters())
        if self.accept("struct"):
            self.expect("(")
            element = Keyed(self._parameters())
            self.expect(")")
            return element
        if self.peek_keyword() not in ("bare", "qualified", "oilist"):
            raise self.expected("a `literal`, a $name, params, struct, bare, qualified or oilist")
        return super()._directive()

    def _parameters(self) -> list[e.AttributeValue]:
        if self.accept("params"):
            self.said.update(self.definition.attributes)
            return [e.AttributeValue(*entry) for entry in self.definition.attributes.items()]
        pos, values = self.pos, self.separated(self._element)
        if not all(isinstance(value, e.AttributeValue) for value in values):
            raise self.error("'struct' takes parameters", pos)
        return cast("list[e.AttributeValue]", values)

    def _check_complete(self) -> None:
        for name in self.definition.attributes:
            if name not in self.said:
                raise self.error(f"the format leaves out '${name}'")


class ParameterSyntax(Syntax):
    """What follows the name of a type or attribute. By default that is `<a, b>`."""

    def __init__(self, definition: OpDef, description: str) -> None:
        optional = all(declared.optional for declared in definition.attributes.values())
        usual = "(`<` params^ `>`)?" if optional else "`<` params `>`"
        super().__init__(definition, description or usual, {})

    def _compile(self, text: str) -> Format:
        return _ParameterFormat(text, self.definition, {})

    def starts(self, p: Parser) -> bool:
        return any(element.starts(p) for element in self._format.elements[:1])

    def _read(self, p: Parser) -> OpAttributes:
        pos, state = p.pos, State(self.definition, p.pos)
        try:
            self.parse(p, state)
            attrs = canonical_attributes(self.definition, state.attributes)
            check_attributes(attrs, self.definition)
        except Invalid as fault:
            raise p.error(f"{self.definition.name}: {str(fault).replace('attribute', 'parameter', 1)}", pos) from None
        return attrs

    def respelled(self, p: Parser) -> str:
        """Read the parameters, and give the one text of the whole."""
        pos, printer = p.pos, OpPrinter()
        printer.op, printer.definition = Op.create("", [], self._read(p), (), (), 0), self.definition
        try:
            return join_name(self.definition.name, self.print(printer))
        except Inexpressible:
            raise p.error(f"{self.definition.name} lacks a parameter", pos) from None

    def values(self, text: str, registry: Registry) -> Mapping[str, Any]:
        """The parameters in the text of a type or attribute, as plain values. Raises `Invalid`."""
        p = Parser(Source(split_name(text)[1]), registry)
        try:
            attrs = self._read(p)
            if not p.done:
                raise p.expected("nothing more")
        except Error as error:
            if error.message.startswith("undefined alias"):  # It was read, with its module's aliases, undeclared.
                return {}
            raise Invalid(f"has the malformed {brief(text)}: {error.message}") from None
        return self.definition.plain(attrs)
