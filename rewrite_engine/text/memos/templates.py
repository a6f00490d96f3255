"""A memo in front of the op printer: ops of one form share a template, which is made by printing a stand-in.

Its promise: filling a template gives the text that the op printer would have given.
"""

from __future__ import annotations

from typing import Final

from rewrite_engine.ir.attributes import BARE_NAME, UNIT, Attribute, DialectAttr, OpAttributes, StringAttr
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.trails import NOTHING, Trail
from rewrite_engine.text.memos.outline import outline, with_types
from rewrite_engine.text.op_printer import NEWLINE_MARK, REGION_MARK, OpPrinter

# In the text of a stand-in, this stands on both sides of a hole's kind and numbers.
MARK: Final = "\0"
OPERAND: Final = 0
ARGUMENT: Final = 1
ARGUMENT_LOCATION: Final = 2
SUCCESSOR: Final = 3
NEWLINE: Final = 4
REGION: Final = 5
# The value of an attribute, which is filled in before the text becomes a template.
_ATTRIBUTE: Final = 6
_SYMBOL: Final = "_the.symbol$_"
_MAX_FORMS: Final = 1 << 15
# Past this many templates, one is made only for a form that comes a second time.
_EAGER_TEMPLATES: Final = 1 << 11


def _mark(kind: int, index: int = 0, region: int = 0) -> str:
    return f"{MARK}{kind}{region},{index}{MARK}"


class Hole:
    """A part of an op's text that its form does not settle, and the `text` that follows it.

    A region's hole says whether to print its entry block's `header`, and which `terminator` to leave out.
    """

    __slots__ = ("header", "index", "kind", "region", "terminator", "text")

    def __init__(self, code: str, text: str) -> None:
        region, _, index = code[1:].partition(",")
        self.kind = int(code[0])
        self.region = int(region)
        self.index = int(index)
        self.text = text
        self.header = False
        self.terminator = ""


class _Draft:
    """An op's text with marks. Each region goes by its index in the op, then as in `OpPrinter.regions`."""

    __slots__ = ("dialect", "regions", "text")

    def __init__(self, text: str, regions: list[tuple[int, bool, str]], dialect: str) -> None:
        self.text = text
        self.regions = regions
        self.dialect = dialect


class Template:
    """An op's text from its name up to its location. Ops in its regions may leave out the prefix `dialect`.

    One whose holes are just its operands in order, and two at most, is `simple`: `first`, `second` and `third` are
    the text around them, from the op's label on.
    """

    __slots__ = ("dialect", "first", "head", "holes", "second", "simple", "third")

    def __init__(self, op: Op, draft: _Draft) -> None:
        text = draft.text.replace(NEWLINE_MARK, _mark(NEWLINE) if draft.regions or op.successors else " ")
        parts = text.replace(REGION_MARK, _mark(REGION)).split(MARK) if draft.regions else text.split(MARK)
        self.dialect = draft.dialect
        self.head = parts[0]
        self.holes = holes = [Hole(parts[index], parts[index + 1]) for index in range(1, len(parts), 2)]
        regions = draft.regions[::-1]
        self.simple = len(holes) == len(op.operands) and len(holes) <= 2 and not op.outputs
        for index, hole in enumerate(holes):
            self.simple = self.simple and hole.kind == OPERAND and hole.index == index
            if hole.kind == REGION:
                hole.region, hole.header, hole.terminator = regions.pop()
        self.first = f" = {self.head}" if op.outputs is None else self.head
        self.second = holes[0].text if holes else ""
        self.third = holes[1].text if len(holes) > 1 else ""


def _shares_labels(op: Op, index: int) -> bool:
    """Whether this region's arguments have the labels of the first region's. One list may then name them both."""
    first, other = op.regions[0].blocks, op.regions[index].blocks
    if not first or not other or len(first[0].arguments) != len(other[0].arguments):
        return False
    return all(argument.label == first[0].arguments[argument.index].label for argument in other[0].arguments)


def _stand_in(op: Op, attrs: OpAttributes) -> Op:
    """An op like this one, whose operands, arguments and successors have marks for labels."""
    operands = [Value(value.type, _mark(OPERAND, index)) for index, value in enumerate(op.operands)]
    regions = [Region([Block(block.label) for block in region.blocks]) for region in op.regions]
    for number, region in enumerate(op.regions):
        for index, block in enumerate(region.blocks):
            twin, named = regions[number].blocks[index], 0 if _shares_labels(op, number) else number
            twin.end = block.end
            for argument in block.arguments:
                location = DialectAttr(_mark(ARGUMENT_LOCATION, argument.index, number))
                twin.add_argument(argument.type, _mark(ARGUMENT, argument.index, named), location)
    successors = [Block(_mark(SUCCESSOR, index)) for index in range(len(op.successors))]
    made = Op.create(op.name, operands, attrs, op.result_types, ["%"] * len(op.results), op.pos, regions, successors)
    made.loc = op.loc
    return made


class Templates:
    """The templates for ops that stand under one default dialect."""

    def __init__(self, printer: OpPrinter, dialect: str, enabled: bool) -> None:
        self._printer = printer
        self._dialect = dialect
        self._enabled = enabled
        # The note for a form is its template, or True if it has come just once.
        self._forms = Trail()
        # The same with drafts, and with stand-ins for a symbol's name and for the values of discardable attributes.
        self._drafts = Trail()
        self._misses = 0
        self._abbreviating: dict[str, bool] = {}
        self._stand_ins: list[Attribute] = []

    def find(self, op: Op) -> Template:
        form = self._form(self._forms.then(op.name).then(op.attrs), op) if self._enabled else None
        if form is None:
            return Template(op, self._draft(op))
        note = form.note
        return note if isinstance(note, Template) else self._new(op, form)

    def _new(self, op: Op, form: Trail) -> Template:
        self._misses += 1
        if not self._misses % _MAX_FORMS:
            self._forms, self._drafts = Trail(), Trail()
        syntax = self._printer.syntax(op)
        if syntax is not None and not syntax.definition.replayable:
            return Template(op, self._draft(op))
        draft = self._varied(op)
        # A symbol is defined just once.
        recurs = "sym_name" not in op.attrs.all
        if draft is None and recurs and (self._misses < _EAGER_TEMPLATES or form.note is True):
            draft = self._general(op, op.attrs)
        template = Template(op, draft or self._draft(op))
        form.note = template if recurs and draft is not None else True
        return template

    def _form(self, named: Trail, op: Op) -> Trail | None:
        """Add all that the op's text depends on, apart from its name and attributes."""
        form = with_types(named, op)
        if form is None or len(op.regions) == 0:
            return form
        if self._abbreviates(op):
            steps = outline(op, self._printer.locations)
            return None if steps is None else form.then(steps)
        for index in range(1, len(op.regions)):
            form = form.then(_shares_labels(op, index))
        return form

    def _abbreviates(self, op: Op) -> bool:
        """Whether the op's text may depend on the ops in its region."""
        if op.name not in self._abbreviating:
            syntax = self._printer.syntax(op)
            self._abbreviating[op.name] = bool(syntax and syntax.abbreviates)
        return self._abbreviating[op.name]

    def _draft(self, op: Op) -> _Draft:
        printer = self._printer
        text, custom = printer.op_text(op, self._dialect)
        places = {region: index for index, region in enumerate(op.regions)}
        regions = [(places[region], header, terminator) for region, header, terminator in printer.regions]
        return _Draft(text, regions, printer.definition.omitted_dialect if custom else "")

    def _general(self, op: Op, attrs: OpAttributes) -> _Draft | None:
        """The text of a stand-in. None if that depends on the real arguments."""
        stand_in = _stand_in(op, attrs)
        if op.regions and self._abbreviates(op):
            stand_in.regions = op.regions
            draft = self._draft(stand_in)
            return None if draft.regions else draft
        draft = self._draft(stand_in)
        return None if op.regions and draft.text.startswith('"') and self._printer.syntax(op) else draft

    def _varied(self, op: Op) -> _Draft | None:
        """The op's text from that of one with another name as a symbol, or other values of discardable attributes."""
        attrs = op.attrs
        symbol = attrs.all.get("sym_name")
        name = symbol.value if isinstance(symbol, StringAttr) and not symbol.type else ""
        if name and BARE_NAME.fullmatch(name):
            attrs = attrs.replacing("sym_name", StringAttr(_SYMBOL))
        else:
            name = ""
        # The syntax of a function, or of another op with regions, may read discardable attributes.
        values: list[Attribute] = [] if symbol or op.regions else list(attrs.discardable.values())
        if not name and not values:
            return None
        while len(self._stand_ins) < len(values):
            self._stand_ins.append(DialectAttr(_mark(_ATTRIBUTE, len(self._stand_ins))))
        others = [UNIT if item is UNIT else self._stand_ins[index] for index, item in enumerate(values)]
        key = (type(attrs), *attrs.properties.items(), *attrs.discardable, *others) if values else attrs
        form = self._form(self._drafts.then(op.name).then(key), op)
        assert form is not None
        if form.note is True:
            if values:
                attrs = type(attrs)(attrs.properties, zip(attrs.discardable, others, strict=True))
            form.note = self._open(op, attrs, others) or False
        draft = form.note
        if not isinstance(draft, _Draft):
            # Most forms come just once, and the second is soon enough.
            form.note = draft is NOTHING
            return None
        parts = (draft.text.replace(_SYMBOL, name) if name else draft.text).split(f"{MARK}{_ATTRIBUTE}0,")
        for place in range(1, len(parts)):
            index, _, text = parts[place].partition(MARK)
            parts[place] = self._printer.show(values[int(index)]) + text
        return _Draft("".join(parts), draft.regions, draft.dialect)

    def _open(self, op: Op, attrs: OpAttributes, others: list[Attribute]) -> _Draft | None:
        """The text of a stand-in with these attributes, if each stand-in among them shows in it."""
        definition = self._printer.registry.get(op.name)
        draft = None if definition and definition.attributes.keys() & attrs.discardable else self._general(op, attrs)
        if draft is None or (not others and draft.text.count(_SYMBOL) != 1):
            return None
        return draft if all(item is UNIT or str(item) in draft.text for item in others) else None
