"""The parser of ops, blocks and regions. Custom syntax is written against its public methods."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from typing import Any, Final

from rewrite_engine.diagnostics import Error, ParseError, Span, VerifyError, counted, note, suggestion
from rewrite_engine.ir.attributes import WHOLE_PROPERTIES, Attribute, DictAttr, EmptyProperties, OpAttributes
from rewrite_engine.ir.copying import result_labels
from rewrite_engine.ir.definitions import Invalid, OpDef
from rewrite_engine.ir.ops import Block, Op, Region
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.ir.types import FunctionType, Type
from rewrite_engine.ir.verifier import needs_context, verify_op, verify_signature
from rewrite_engine.text.building import Builder, Owner
from rewrite_engine.text.contents import Contents
from rewrite_engine.text.memos.forms import RESULT_NAMES, Parsed, Written
from rewrite_engine.text.memos.lines import LineMemo
from rewrite_engine.text.memos.words import FILE_LOCATION, VALUE
from rewrite_engine.text.parser import Parser
from rewrite_engine.text.scope import group_labels
from rewrite_engine.text.state import FORMER_SEGMENT_SIZES, REGIONS, SUCCESSORS, State, canonical_attributes
from rewrite_engine.text.state import Parameter as Parameter
from rewrite_engine.text.state import Use as Use
from rewrite_engine.text.tools import likely_tool

_VALUE: Final = re.compile(VALUE)
_BLOCK: Final = re.compile(r"\^[\w$.-]+", re.ASCII)
_RESULT_NUMBER: Final = re.compile(r"#[0-9]{1,9}")
_DEFERRED_LOCATION: Final = rf"(?a)#[\w$.-]+|{FILE_LOCATION}"
_OP_NAME: Final = re.compile(r"[A-Za-z_][\w$.]*(?:-[A-Za-z][\w$.]*)*", re.ASCII)


class OpParser(Parser):
    def __init__(self, module: Contents) -> None:
        super().__init__(module.source, module.registry)
        self.module = module
        self.aliases = module.aliases
        self.registry = module.registry
        self.builder = Builder(module)
        # How many ops have been read without the memo.
        self.count = 0
        self._parsed = Parsed(0)
        self._encoded: dict[tuple[object, str], Attribute] = {}
        self._attributes = Trail()
        self._lines: LineMemo | None = LineMemo(self, self.builder)
        self._spelled: dict[str, list[OpDef]] = {}
        for definition in self.registry.declared.values():
            if definition.syntax and definition.syntax.spelled:
                self._spelled.setdefault(definition.syntax.spelled, []).append(definition)

    def drop_memo(self) -> None:
        """Read on without the memo. This breaks a cycle, so its tables go now and not at some later collection."""
        self._lines = None

    def fresh(self) -> str:
        return self.builder.fresh()

    def respelled(self, text: str) -> str:
        """A dialect's folder may have a `spelling.py`, whose `respell` gives each of its types one spelling."""
        spelling = self.registry.part(text[1:].partition(".")[0], "spelling") if text[0] == "!" else None
        return (spelling.respell(text, self.aliases) if spelling else "") or super().respelled(text)

    def at_operand(self) -> bool:
        """Whether a value comes next that does not start the next op."""
        if self.next_character != "%":
            return False
        same_line = self.text[self.end - 1] == "," or self.text.find("\n", self.end, self.pos) < 0
        return same_line or not re.compile(RESULT_NAMES, re.ASCII).match(self.text, self.pos)

    def operand(self) -> Use:
        pos, label = self.pos, self.token(_VALUE, "a value such as '%0'")
        if self.at("#") and _RESULT_NUMBER.match(self.text, self.pos):
            label += f"#{int(self.token(_RESULT_NUMBER, 'a result number')[1:])}"
        return Use(label, pos)

    def operands(self) -> list[Use]:
        uses = [self.operand()] if self.at_operand() else []
        while uses and self.accept_comma_before(OpParser.at_operand):
            uses.append(self.operand())
        return uses

    def typed_operands(self) -> tuple[list[Use], list[Type]]:
        """`%a, %b : t, u`, or nothing."""
        uses = self.operands()
        if uses:
            self.expect(":")
        return uses, self.types() if uses else []

    def parameter(self, type: Type | None = None) -> Parameter:
        """`%a: type {attributes} loc(...)`, or just `%a` when the type is given."""
        pos, label = self.pos, self.token(_VALUE, "an argument such as '%arg0'")
        if type is None:
            self.expect(":")
        parameter = Parameter(label, type or self.type(), pos)
        if type is None and self.at("{"):
            parameter.attributes = self.dictionary()
        if self.at("loc"):
            parameter.loc, parameter.loc_pos = self._trailing_location()
        return parameter

    def declared(self, state: State, name: str) -> None:
        """Read one declared attribute in its short form."""
        kind: Any = state.definition.attributes[name].kind
        state.attributes[name] = kind.parse(self)

    def attr_dict(self, state: State, keyword: bool = False) -> None:
        if self.accept("attributes") if keyword else self.at("{"):
            pos, entries = self.pos, self.dictionary()
            for name in sorted(entries.keys() & state.attributes.keys()):
                raise self.error(f"attribute '{name}' is given twice", pos)
            state.attributes.update(entries)

    def properties(self) -> dict[str, Attribute]:
        """`<{...}>`, or nothing."""
        if not self.accept("<"):
            return {}
        entries = self.dictionary()
        self.expect(">")
        return entries

    def successor(self) -> Block:
        pos, label = self.pos, self.token(_BLOCK, "a block such as '^bb1'")
        self._parsed.successors.append(Use(label, pos))
        return self.builder.block_named(label, pos)

    def region(self, parameters: Sequence[Parameter] = ()) -> Region:
        """`{...}`. `parameters` are the arguments of its entry block, if they have been read already."""
        opening, parsed, depth = self.pos, self._parsed, self.depth
        if opening in self.builder.read_ahead:
            region, closing = self.builder.read_ahead.pop(opening)
        else:
            if not self.at("{"):
                raise self.expected("'{'")
            self.descend()
            self.advance(opening + 1)
            self.builder.open(Owner(parsed.definition))
            self._add_arguments(parameters)
            self.ops()
            region, closing = self.builder.close(), self.pos
        self.advance(closing + 1)
        self._parsed, self.depth = parsed, depth
        parsed.regions.append(Written(region, parameters, opening, closing, self.builder.boundaries))
        return region

    def _add_arguments(self, parameters: Sequence[Parameter]) -> None:
        for parameter in parameters:
            self.builder.add_argument(parameter.label, parameter.type, parameter.pos, parameter.loc)

    def ops(self) -> None:
        """Read up to the brace that closes the open region. At the top, read up to whatever is no op."""
        builder, lines = self.builder, self._lines
        home = builder.frame
        while True:
            if lines is not None:
                lines.replay()
            frame, first = builder.frame, self.next_character
            ended = not first or self.at("{-#")
            if frame.outer is None and (ended or first in "}^#!"):
                return
            if ended:
                raise self.expected("an op or '}'")
            if first == "}":
                if frame is home or lines is None:
                    return
                lines.abandon()
            self.depth = builder.frame.depth
            if first == "^":
                self._block_header()
            else:
                curious = lines is not None and lines.curious
                parsed = self._operation()
                if curious and lines is not None:
                    lines.learn(parsed)

    def _block_header(self) -> None:
        pos, label = self.pos, self.token(_BLOCK, "a block such as '^bb1'")
        self.builder.start_block(label, pos)
        parameters = self.delimited("(", self.parameter, ")") if self.at("(") else []
        for parameter in parameters:
            if parameter.attributes:
                raise self.error("a block argument takes no attributes", parameter.pos)
        self.expect(":")
        self._add_arguments(parameters)
        if self._lines is not None:
            self._lines.learn_header(pos, label, parameters)

    def _operation(self) -> Parsed:
        pos, builder, block = self.pos, self.builder, self.builder.block()
        parsed = self._parsed = Parsed(pos)
        self.count += 1
        if self.at("%"):
            parsed.groups = self.separated(self._result_group)
            self.expect("=")
        generic = self.at('"')
        name = sys.intern(self.string()) if generic else self._custom_name()
        if not name:
            raise self.error("an op needs a name", pos)
        op = self._first_that_fits(name, generic) if name in self._spelled else self._verified(name, generic)
        block.append(op)
        if self.at("loc"):
            location, parsed.location_pos = self._trailing_location()
            builder.locate(op, location, not parsed.regions)
        parsed.op, parsed.end, parsed.placed = op, self.end, needs_context(op, parsed.definition)
        if parsed.placed:
            builder.placed.append(op)
        if parsed.groups:
            builder.frame.scope.define_results(op)
        return parsed

    def _verified(self, name: str, generic: bool) -> Op:
        """All that follows an op's name."""
        parsed = self._parsed
        definition = parsed.definition = self.registry.get(name)
        try:
            op = self._generic(name, parsed) if generic or definition is None else self._custom(definition, parsed)
            verify_op(op, self.registry)
        except Invalid as fault:
            raise VerifyError(f"'{name}' op {fault}", Span(self.source, parsed.pos)) from None
        return op

    def _first_that_fits(self, name: str, generic: bool) -> Op:
        """The op of this name, or else one that is spelled as it is. If none fits, the fault is the first one's."""
        end, depth, parsed, frame = self.end, self.depth, self._parsed, self.builder.frame
        faults = []
        own = [name] if self.registry.get(name) or "." not in name else []
        for candidate in [*own, *[definition.name for definition in self._spelled[name]]]:
            try:
                return self._verified(candidate, generic)
            except Error as fault:
                if self.builder.frame is not frame:  # The fault is in a region.
                    raise
                faults.append(fault)
            self.builder.read_ahead.update({item.opening: (item.region, item.closing) for item in parsed.regions})
            parsed.regions, parsed.successors, self.depth = [], [], depth
            self.advance(end)
        raise faults[0]

    def _result_group(self) -> tuple[str, int]:
        label = self.token(_VALUE, "a value such as '%0'")
        pos, count = self.pos, self.integer() if self.accept(":") else 1
        if count < 1:
            raise self.error("a name stands for at least one result", pos)
        return label, count

    def _trailing_location(self) -> tuple[Any, int]:
        """The location, or its text if it is deferred, and where that stands."""
        self.expect("loc")
        self.expect("(")
        pos, deferred = self.pos, re.compile(_DEFERRED_LOCATION).match(self.text, self.pos)
        if deferred:
            self.advance(deferred.end())
        location = deferred[0] if deferred else self.location()
        self.expect(")")
        return location, pos

    def _custom_name(self) -> str:
        pos, word = self.pos, self.token(_OP_NAME, "an op")
        get = self.registry.get
        spelled = self._spelled[word][-1] if word in self._spelled else None
        if "." in word:
            definition = get(word) or spelled
        else:
            definition = get(f"{self.builder.frame.dialect}.{word}") or spelled
            definition = definition or get(word) or get(f"builtin.{word}") or get(f"func.{word}")
        if definition and definition.syntax:
            return word if "." in word else definition.name
        remedy = f"or read the file through your own tool, as in '--opt {likely_tool(self.source.text)}'"
        if definition:
            problem = f"op '{word}' has no custom syntax: declare one in a rule file with 'syntax \"...\"', {remedy}"
            raise self.error(problem, pos)
        message = f"unknown op '{word}' in custom syntax: declare it in a rule file with 'op {word} ...', {remedy}"
        near = suggestion(word, self.registry.names()) if word.partition(".")[0] in self.registry.dialects else ""
        raise ParseError(message, Span(self.source, pos, self.end), [note(near[2:])] if near else [])

    def _labels(self, groups: list[tuple[str, int]], count: int) -> list[str]:
        if not groups:
            return result_labels(self.builder.labels(), count) if count else []
        if sum([size for _, size in groups]) != count:
            named = counted(sum(size for _, size in groups), "name")
            raise Invalid(f"has {counted(count, 'result')}, but the text gives {named}")
        return group_labels(groups)

    def _generic(self, name: str, parsed: Parsed) -> Op:
        definition = parsed.definition
        uses = parsed.uses = self.delimited("(", self.operand, ")")
        successors = self.delimited("[", self.successor, "]") if self.at("[") else []
        bracketed = self.at("<")
        properties = self._any_properties() if bracketed and definition is None else self.properties()
        regions = self.delimited("(", self.region, ")") if self.at("(") else []
        discardable = self.dictionary() if self.at("{") else {}
        self.expect(":")
        type_pos, type = self.pos, self.type()
        if not isinstance(type, FunctionType):
            raise self.error("expected a function type, such as '(i32) -> i32'", type_pos)
        if len(type.inputs) != len(uses):
            raise Invalid(f"has {counted(len(uses), 'operand')} but {counted(len(type.inputs), 'operand type')}")
        if definition and definition.attributes:
            known = (*definition.attributes, FORMER_SEGMENT_SIZES)
            others = {key: item for key, item in properties.items() if key not in known}
            own = {key: item for key, item in properties.items() if key not in others}
            attrs = self._canonical(definition, discardable | own)
            attrs = OpAttributes(attrs.properties | others, attrs.discardable) if others else attrs
        elif bracketed and not properties and definition is None:
            attrs = EmptyProperties((), discardable)
        else:
            attrs = OpAttributes(properties, discardable)
        scope = self.builder.frame.scope
        operands = [scope.resolve(use, type.inputs[index]) for index, use in enumerate(uses)]
        labels = self._labels(parsed.groups, len(type.results))
        return Op.create(name, operands, attrs, type.results, labels, parsed.pos, regions, successors)

    def _any_properties(self) -> dict[str, Attribute]:
        """Those of an undeclared op may be any one attribute."""
        self.expect("<")
        entries = self.dictionary() if self.at("{") else {WHOLE_PROPERTIES: self.attribute()}
        self.expect(">")
        whole = entries.get(WHOLE_PROPERTIES)
        return whole.entries if isinstance(whole, DictAttr) else entries

    def _custom(self, definition: OpDef, parsed: Parsed) -> Op:
        state = State(definition, parsed.pos, self._encoded)
        definition.syntax.parse(self, state)
        uses = parsed.uses = state.flat_uses()
        attrs = self._canonical(definition, state.attributes)
        bound = state.bound_variables()
        scope, expected = self.builder.frame.scope, state.operand_types(len(uses), bound)
        operands = [scope.resolve(use, expected[index]) for index, use in enumerate(uses)]
        types = state.result_types([value.type for value in operands], attrs, bound)
        successors = state.successors.get(SUCCESSORS) or [
            block for slot in definition.successors for block in state.successors.get(slot.name, ())
        ]
        implied = None if state.regions else definition.implied_regions
        regions = self._regions(state) if not implied and (definition.regions or state.regions) else ()
        labels = self._labels(parsed.groups, len(types))
        op = Op.create(definition.name, operands, attrs, types, labels, parsed.pos, regions, successors)
        if implied:
            verify_signature(op, definition)
            op.adopt(tuple(implied(op, self.fresh)))
            for inner in op.children():
                inner.activate()
        return op

    def _canonical(self, definition: OpDef, named: dict[str, Attribute]) -> OpAttributes:
        """Many forms of op differ only in their types."""
        key = self._attributes.then(definition)
        for name, attribute in named.items():
            key = key.then(name).then(attribute)
        if key.note is NOTHING:
            key.note = canonical_attributes(definition, named)
        attrs: OpAttributes = key.note
        return attrs

    def _regions(self, state: State) -> list[Region]:
        """The regions that custom syntax gave, with the blocks and terminators that it may leave out."""
        if REGIONS in state.regions:
            return state.regions[REGIONS]
        regions = []
        for slot in state.definition.regions:
            for region in state.regions.get(slot.name, ()):
                if slot.terminator or (slot.constraint == "block" and state.definition.no_terminator):
                    self.builder.complete(region, slot, state.pos)
            regions += state.regions.get(slot.name, [Region()] if slot.arity == "one" else [])
        return regions
