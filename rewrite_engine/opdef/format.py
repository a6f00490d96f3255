"""Assembly formats, as in MLIR's ODS: one description from which an op is both read and printed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from rewrite_engine.diagnostics import Error, Source, suggestion
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Invalid, OpDef, Slot
from rewrite_engine.ir.types import I64
from rewrite_engine.opdef import elements as e
from rewrite_engine.opdef.elements import Directive as Directive
from rewrite_engine.opdef.kinds import ANY, UNIT_KIND, ArrayKind, EnumKind
from rewrite_engine.opdef.mixed import MIXED
from rewrite_engine.opdef.parameter_kinds import bare
from rewrite_engine.text.op_printer import Inexpressible, OpPrinter
from rewrite_engine.text.parser import Parser
from rewrite_engine.text.scanner import Scanner
from rewrite_engine.text.state import OPERANDS, REGIONS, RESULTS, SUCCESSORS, State

_WORD = re.compile(r"[a-z][a-z-]*")
_LITERAL = re.compile(r"`(?:[A-Za-z_][\w$.]*|->|\.\.\.|\\n|[-+*?:,=|<>()\[\]{} ]|)`", re.ASCII)
_WHOLE = {"operands": (e.Operands, OPERANDS), "regions": (e.Regions, REGIONS), "successors": (e.Successors, SUCCESSORS)}


def explained(error: Error, what: str) -> Invalid:
    """An error in a description, for a caller that knows where the description stands."""
    rest = " ".join(error.span.source.text[error.span.start :].split())[:30] if error.span else ""
    return Invalid(f"in {what}{f', at {rest!r}' if rest else ''}: {error.message}")


class Syntax:
    """An op's custom syntax. A format is compiled when it is first used."""

    def __init__(self, definition: OpDef, description: str | Directive, directives: Mapping[str, Directive]) -> None:
        self.definition = definition
        self.description = description
        self.directives = directives
        # The keyword that starts the op, if that is not its name.
        self.spelled = ""

    def _compile(self, text: str) -> Format:
        return Format(text, self.definition, self.directives)

    @cached_property
    def _format(self) -> Format:
        assert isinstance(self.description, str)
        try:
            return self._compile(self.description)
        except Error as error:
            raise explained(error, f"the syntax of '{self.definition.name}'") from None

    @property
    def has_flat_operands(self) -> bool:
        """Whether operands are written as one list, which does not show the sizes of their groups."""
        return isinstance(self.description, str) and OPERANDS in self._format.said

    @cached_property
    def abbreviates(self) -> bool:
        """Whether the text may leave out a region, depending on the ops in it."""
        if not isinstance(self.description, str):
            return self.description.abbreviates
        return self._format.abbreviates or self.definition.implied_regions is not None

    def check(self) -> None:
        """Raise `Invalid` now for a fault in the format."""
        if isinstance(self.description, str):
            _ = self._format

    def parse(self, p: Parser, state: State) -> None:
        if not isinstance(self.description, str):
            self.description.parse(p, state)
            return
        e.parse_each(self._format.elements, p, state)

    def print(self, p: OpPrinter) -> str:
        """All that follows the op's name."""
        if not isinstance(self.description, str):
            return self.description.print(p, p.op)
        if self.definition.open and any(map(p.group, {OPERANDS, RESULTS, REGIONS, SUCCESSORS} - self._format.said)):
            raise Inexpressible
        return e.text_of(self._format.elements, p)


def _holds_i64(element: Any) -> bool:
    return isinstance(element.kind, ArrayKind) and element.kind.element is I64


class Format(Scanner):
    """Reads a format into `elements`, and checks that it says enough."""

    def __init__(self, text: str, definition: OpDef, directives: Mapping[str, Directive]) -> None:
        super().__init__(Source(text))
        self.definition = definition
        self.directives = {"Mixed": MIXED, **directives}
        # The slots whose items, and whose types, the format says.
        self.said: set[str] = set()
        self.typed: set[str] = set()
        self.anchors: list[e.Element] = []
        self.has_directive = self.abbreviates = False
        self.directive_depth = 0
        self.elements = self._sequence()
        if not self.done:
            raise self.expected("an element of a format")
        if self.anchors:
            raise self.error("'^' marks the anchor of an optional group, and is not allowed outside one")
        if not self.has_directive:
            self._check_complete()
        self.said |= self.typed & {RESULTS}

    def _check_complete(self) -> None:
        definition = self.definition
        for slots, whole in (
            (definition.operands, OPERANDS),
            (definition.regions, REGIONS),
            (definition.successors, SUCCESSORS),
        ):
            for slot in slots:
                if not {slot.name, whole} & self.said and not (whole is REGIONS and definition.implied_regions):
                    raise self.error(f"the format leaves out '${slot.name}'")
        written = [slot for slot in definition.results if {slot.name, RESULTS} & self.typed]
        known = {slot.variable for slot in (*definition.operands, *written) if not slot.derive}
        known |= {declared.variable for declared in definition.attributes.values()}
        for slot in definition.results:
            implied = slot.arity == "one" and (slot.fixed or (slot.variable and slot.variable in known))
            if slot not in written and not implied and not definition.has_own_inference:
                raise self.error(f"the type of '${slot.name}' cannot be inferred; add 'type(${slot.name})'")
        for name, declared in definition.attributes.items():
            if not declared.optional and name != SEGMENT_SIZES and not {name, "attr-dict"} & self.said:
                raise self.error(f"the format has neither '${name}' nor 'attr-dict'")

    def _sequence(self) -> list[e.Element]:
        elements = []
        while not (self.done or self.at(")") or self.at("|")):
            elements.append(self._element())
            if self.accept("^"):
                self.anchors.append(elements[-1])
        return elements

    def _element(self) -> e.Element:
        if self.at("`"):
            token = self.token(_LITERAL, "a keyword or one punctuation mark between backquotes")[1:-1]
            return e.Space(token) if token in ("", " ", "\\n") else e.Literal(token)
        if self.next_character == "$":
            return self._variable()
        self.descend()
        element = self._optional_group() if self.at("(") else self._directive()
        self.depth -= 1
        return element

    def _name(self) -> str:
        if self.next_character != "$":
            raise self.expected("'$name'")
        self.advance(self.pos + 1)
        return self.keyword()

    def _variable(self) -> e.Element:
        definition, pos, name = self.definition, self.pos, self._name()
        if name in self.said and not self.directive_depth:
            raise self.error(f"the format says '${name}' twice", pos)
        self.said.add(name)
        if name in definition.attributes:
            value = e.AttributeValue(name, definition.attributes[name])
            if isinstance(value.kind, EnumKind) and value.kind.bracketed_in_formats:
                # A format may write the brackets itself.
                value.kind = value.kind.with_brackets(not self.text[:pos].rstrip().endswith("`<`"))
            return value
        groups = {e.Operands: definition.operands, e.Regions: definition.regions, e.Successors: definition.successors}
        for element, slots in groups.items():
            for slot in slots:
                if slot.name == name:
                    return element(name, slot.arity)
        if any(slot.name == name for slot in definition.results):
            raise self.error(f"a result can only be written as 'type(${name})'", pos)
        known = [*definition.attributes, *(slot.name for slots in groups.values() for slot in slots)]
        raise self.error(f"the signature has no '{name}'{suggestion(name, known)}", pos)

    def _typed_slot(self) -> Slot:
        pos = self.pos
        if self.at("operands") or self.at("results"):
            slot = Slot(OPERANDS if self.keyword() == "operands" else RESULTS, "many")
        else:
            name, slots = self._name(), {s.name: s for s in (*self.definition.operands, *self.definition.results)}
            if name not in slots:
                raise self.error(f"the signature has no operand or result '{name}'{suggestion(name, slots)}", pos)
            slot = slots[name]
        self.typed.add(slot.name)
        return slot

    def _directive(self) -> e.Element:
        pos, word = self.pos, self.token(_WORD, "a `literal`, a $name or a directive")
        if word in _WHOLE:
            element, name = _WHOLE[word]
            self.said.add(name)
            return element(name, "many")
        if word in ("attr-dict", "attr-dict-with-keyword", "prop-dict"):
            self.said.add("attr-dict")
            return e.PropertyDictionary() if word == "prop-dict" else e.AttributeDictionary(word != "attr-dict")
        if word == "custom":
            return self._custom()
        if word not in ("type", "functional-type", "qualified", "bare", "ref", "oilist"):
            known = [*_WHOLE, "attr-dict", "attr-dict-with-keyword", "type", "functional-type", "qualified", "oilist"]
            raise self.error(f"unknown directive '{word}'{suggestion(word, known)}", pos)
        self.expect("(")
        inner = self._arguments_of(word)
        self.expect(")")
        return inner

    def _arguments_of(self, word: str) -> e.Element:
        if word == "oilist":
            clauses = [self._clause()]
            while self.accept("|"):
                clauses.append(self._clause())
            return e.AnyOrder(clauses)
        if word in ("qualified", "bare", "ref"):
            element = self._element()
            if word == "qualified" and isinstance(element, e.AttributeValue):
                element.kind = ANY
            if word == "qualified" and isinstance(element, e.ShortType):
                return e.Types(element.name, "one")
            if word == "bare" and isinstance(element, e.AttributeValue):
                element.kind = bare(element.kind)
            return element
        slot = self._typed_slot()
        if word == "type":
            short = slot.family and slot.arity == "one"
            return e.ShortType(slot.name, slot.family) if short else e.Types(slot.name, slot.arity)
        self.expect(",")
        return e.FunctionalType(slot.name, self._typed_slot().name)

    def _custom(self) -> e.Element:
        self.expect("<")
        pos, name = self.pos, self.keyword()
        if name not in self.directives:
            raise self.error(f"unknown custom directive '{name}'{suggestion(name, self.directives)}", pos)
        self.expect(">")
        self.directive_depth += 1
        arguments = self.delimited("(", lambda: self.string() if self.at('"') else self._element(), ")")
        self.directive_depth -= 1
        self.abbreviates |= self.directives[name].abbreviates
        if self.directives[name] is not MIXED:
            self.has_directive = True
        elif [type(item) for item in arguments] != [e.Operands, e.AttributeValue] or not _holds_i64(arguments[1]):
            raise self.error("'Mixed' takes an operand group and an attribute of kind array<i64>", pos)
        names = [item if isinstance(item, str) else getattr(item, "name", "") for item in arguments]
        return e.Custom(self.directives[name], names, [item for item in arguments[:1] if isinstance(item, e.Element)])

    def _clause(self) -> e.OptionalGroup:
        pos, elements = self.pos, self._sequence()
        if not elements or not isinstance(elements[0], e.Literal):
            raise self.error("each clause of an oilist starts with a literal", pos)
        for element in elements:
            if isinstance(element, e.AttributeValue) and element.kind is UNIT_KIND:
                element.anchor = True
        return e.OptionalGroup(elements, elements)

    def _optional_group(self) -> e.Element:
        pos, outer, self.anchors = self.pos, self.anchors, []
        branches: list[list[e.Element]] = []
        while not branches or (len(branches) == 1 and self.accept(":")):
            self.expect("(")
            branches.append(self._sequence())
            self.expect(")")
        self.expect("?")
        anchors, self.anchors = self.anchors, outer
        if len(anchors) != 1 or type(anchors[0]).present is e.Element.present:
            raise self.error("an optional group needs one anchor: a variable or type marked with '^'", pos)
        first = next((element for element in branches[0] if not isinstance(element, e.Space)), None)
        if first is None or type(first).starts is e.Element.starts:
            raise self.error("an optional group starts with a literal, a variable or a type", pos)
        if isinstance(anchors[0], e.AttributeValue):
            anchors[0].anchor = True
        return e.OptionalGroup(branches[0], anchors, *branches[1:])
