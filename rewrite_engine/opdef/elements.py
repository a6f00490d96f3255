"""The elements of an assembly format. Each one both reads and prints its part of an op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, NamedTuple, cast

from mypy_extensions import mypyc_attr

from rewrite_engine.ir.attributes import UNIT
from rewrite_engine.ir.definitions import Arity, AttributeDef
from rewrite_engine.ir.types import DialectType
from rewrite_engine.opdef.kinds import ANY, Kind, UnitKind
from rewrite_engine.opdef.parameter_kinds import ShapeKind
from rewrite_engine.text.op_printer import NEWLINE_MARK, Inexpressible, OpPrinter
from rewrite_engine.text.parser import Parser
from rewrite_engine.text.state import State

if TYPE_CHECKING:
    from rewrite_engine.text.op_parser import OpParser

# No space goes before these after other punctuation, and before these after a word.
_CLOSING: Final = frozenset(">)}],")
_TIGHT: Final = frozenset("<>(){}[],")


class Directive(NamedTuple):
    """Hand-written syntax: `parse(parser, state, *names)` and `print(printer, op, *names) -> str`.

    One that `abbreviates` has a short form for some regions. Any other prints the same whatever ops a region holds.
    """

    parse: Callable[..., None]
    print: Callable[..., str]
    abbreviates: bool = False


class Line:
    """The text of an op so far, spaced by the rules of MLIR's assembly formats."""

    def __init__(self) -> None:
        self.text = ""
        self.wants_space = True
        self.after_punctuation = False

    def value(self, text: str) -> None:
        if text:
            spaced = (self.wants_space or not self.after_punctuation) and text[0] not in (" ", ",", NEWLINE_MARK)
            self.text += f" {text}" if spaced else text
            self.wants_space, self.after_punctuation = True, False

    def literal(self, token: str) -> None:
        tight = token in (_CLOSING if self.after_punctuation else _TIGHT)
        self.text += f" {token}" if self.wants_space and not tight else token
        self.wants_space = token not in ("<", "(", "{", "[")
        self.after_punctuation = not (token[0].isalpha() or token[0] == "_")


def _of_ops(p: Parser) -> OpParser:
    """Only the format of an op has operands, regions, successors or dictionaries."""
    return cast("OpParser", p)


@mypyc_attr(allow_interpreted_subclasses=True)
class Element:
    # Whether leaving this out when it is `present` would lose something that `attr-dict` cannot hold.
    essential: ClassVar[bool] = False

    def parse(self, p: Parser, state: State) -> None:
        raise NotImplementedError

    def print(self, p: OpPrinter, line: Line) -> None:
        raise NotImplementedError

    def starts(self, p: Parser) -> bool:
        """Whether this element comes next in the text."""
        return False

    def present(self, p: OpPrinter) -> bool:
        """Whether the op being printed has anything for this element to say."""
        return False


def parse_each(elements: list[Element], p: Parser, state: State) -> None:
    for element in elements:
        element.parse(p, state)


def text_of(elements: list[Element], p: OpPrinter) -> str:
    line = Line()
    for element in elements:
        element.print(p, line)
    return line.text


class Literal(Element):
    def __init__(self, token: str) -> None:
        self.token = token

    def starts(self, p: Parser) -> bool:
        return p.at(self.token)

    def parse(self, p: Parser, state: State) -> None:
        p.expect(self.token)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.literal(self.token)


class Space(Element):
    """No space, one space, or a line break."""

    def __init__(self, text: str) -> None:
        self.text = text

    def parse(self, p: Parser, state: State) -> None:
        pass

    def print(self, p: OpPrinter, line: Line) -> None:
        line.text += p.newline if self.text == "\\n" else self.text
        line.wants_space, line.after_punctuation = False, True


class Group(Element):
    """The items of one slot, with commas between."""

    essential: ClassVar[bool] = True

    def __init__(self, name: str, arity: Arity) -> None:
        self.name, self.arity = name, arity

    def items(self, p: Parser, item: Callable[[], Any]) -> list[Any]:
        if self.arity != "one" and not self.starts(p):
            return []
        items = [item()]
        while self.arity == "many" and p.accept_comma_before(self.starts):
            items.append(item())
        return items

    def present(self, p: OpPrinter) -> bool:
        return bool(p.group(self.name))


class Operands(Group):
    def starts(self, p: Parser) -> bool:
        return _of_ops(p).at_operand()

    def parse(self, p: Parser, state: State) -> None:
        state.operands[self.name] = [_of_ops(p).operand()] if self.arity == "one" else self.items(p, _of_ops(p).operand)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.value(p.labels(p.group(self.name)))


class Types(Group):
    def starts(self, p: Parser) -> bool:
        return p.at_type()

    def parse(self, p: Parser, state: State) -> None:
        if state.operands.get(self.name) == []:
            state.types[self.name] = []
        else:
            state.types[self.name] = [p.type()] if self.arity == "one" else self.items(p, p.type)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.value(p.types([value.type for value in p.group(self.name)]))


class ShortType(Types):
    """The one type of a slot that allows only types called `family`. That name may be left out."""

    def __init__(self, name: str, family: str) -> None:
        super().__init__(name, "one")
        self.family = family

    def starts(self, p: Parser) -> bool:
        return p.at("<") or p.at_type()

    def parse(self, p: Parser, state: State) -> None:
        state.types[self.name] = [DialectType(p.parameters_of(self.family)) if p.at("<") else p.type()]

    def print(self, p: OpPrinter, line: Line) -> None:
        text = p.show(p.group(self.name)[0].type)
        line.value(text.removeprefix(self.family) if text.startswith(f"{self.family}<") else text)


class Regions(Group):
    def starts(self, p: Parser) -> bool:
        return p.at("{")

    def present(self, p: OpPrinter) -> bool:
        return any(region.blocks or self.arity != "one" for region in p.group(self.name))

    def parse(self, p: Parser, state: State) -> None:
        state.regions[self.name] = self.items(p, _of_ops(p).region)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.value(", ".join([p.region(region) for region in p.group(self.name)]))


class Successors(Group):
    def starts(self, p: Parser) -> bool:
        return p.at("^")

    def parse(self, p: Parser, state: State) -> None:
        state.successors[self.name] = self.items(p, _of_ops(p).successor)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.value(", ".join([p.successor(block) for block in p.group(self.name)]))


class FunctionalType(Element):
    def __init__(self, inputs: str, results: str) -> None:
        self.inputs, self.results = inputs, results

    def starts(self, p: Parser) -> bool:
        return p.at("(")

    def present(self, p: OpPrinter) -> bool:
        return bool(p.group(self.inputs) or p.group(self.results))

    def parse(self, p: Parser, state: State) -> None:
        state.types[self.inputs], state.types[self.results] = p.inputs_and_results()

    def print(self, p: OpPrinter, line: Line) -> None:
        inputs = [value.type for value in p.group(self.inputs)]
        results = [value.type for value in p.group(self.results)]
        line.value(f"({p.types(inputs)}) -> {p.result_types(results)}")


class AttributeValue(Element):
    """One declared attribute. A unit attribute that anchors its group is said by the group alone."""

    def __init__(self, name: str, declared: AttributeDef) -> None:
        self.name, self.declared = name, declared
        self.kind: Kind = declared.kind if isinstance(declared.kind, Kind) else ANY
        self.anchor = False

    def starts(self, p: Parser) -> bool:
        return self.kind.starts(p)

    def present(self, p: OpPrinter) -> bool:
        return not p.is_implied(self.name)

    def parse(self, p: Parser, state: State) -> None:
        if self.anchor and isinstance(self.kind, UnitKind):
            state.attributes[self.name] = UNIT
        elif self.anchor or not self.declared.optional or self.declared.stored or self.starts(p):
            state.attributes[self.name] = self.kind.parse(p)

    def print(self, p: OpPrinter, line: Line) -> None:
        attribute = p.take(self.name)
        if attribute is None and (self.anchor or not self.declared.optional or self.declared.stored):
            raise Inexpressible
        if attribute is not None and not (self.anchor and isinstance(self.kind, UnitKind)):
            line.value(self.kind.print(p, attribute))
            if isinstance(self.kind, ShapeKind) and not self.kind.bracketed:
                line.wants_space, line.after_punctuation = False, True


class AttributeDictionary(Element):
    def __init__(self, keyword: bool) -> None:
        self.keyword = keyword

    def parse(self, p: Parser, state: State) -> None:
        _of_ops(p).attr_dict(state, self.keyword)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.text += p.attr_dict(self.keyword)
        line.wants_space = True


class PropertyDictionary(Element):
    def parse(self, p: Parser, state: State) -> None:
        state.attributes.update(_of_ops(p).properties())

    def print(self, p: OpPrinter, line: Line) -> None:
        line.text += p.prop_dict()


class Custom(Element):
    """A directive. `arguments` are the elements that its `names` refer to."""

    def __init__(self, directive: Directive, names: Sequence[str] = (), arguments: Sequence[Element] = ()) -> None:
        self.directive, self.names, self.arguments = directive, names, arguments

    def present(self, p: OpPrinter) -> bool:
        return any(argument.present(p) for argument in self.arguments)

    def parse(self, p: Parser, state: State) -> None:
        self.directive.parse(p, state, *self.names)

    def print(self, p: OpPrinter, line: Line) -> None:
        line.value(self.directive.print(p, p.op, *self.names))


class OptionalGroup(Element):
    """`(elements) : (otherwise)?`. The first element decides when reading, and the anchor when printing."""

    def __init__(self, elements: list[Element], anchors: list[Element], otherwise: Sequence[Element] = ()) -> None:
        self.elements, self.anchors, self.otherwise = elements, anchors, list(otherwise)
        self.first = next(element for element in elements if not isinstance(element, Space))
        self.inverted = any(anchor in otherwise for anchor in anchors)

    def starts(self, p: Parser) -> bool:
        return self.first.starts(p)

    def present(self, p: OpPrinter) -> bool:
        return any(anchor.present(p) for anchor in self.anchors)

    def parse(self, p: Parser, state: State) -> None:
        parse_each(self.elements if self.first.starts(p) else self.otherwise, p, state)

    def print(self, p: OpPrinter, line: Line) -> None:
        shown, hidden = self.elements, self.otherwise
        if self.present(p) == self.inverted:
            shown, hidden = hidden, shown
        if not shown and any(element.essential and element.present(p) for element in hidden):
            raise Inexpressible
        for element in shown:
            element.print(p, line)


class AnyOrder(Element):
    """`oilist`: optional clauses that may be read in any order."""

    def __init__(self, clauses: Sequence[OptionalGroup]) -> None:
        self.clauses = clauses

    def parse(self, p: Parser, state: State) -> None:
        left = list(self.clauses)
        while clause := next((clause for clause in left if clause.starts(p)), None):
            left.remove(clause)
            clause.parse(p, state)

    def print(self, p: OpPrinter, line: Line) -> None:
        for clause in self.clauses:
            clause.print(p, line)
