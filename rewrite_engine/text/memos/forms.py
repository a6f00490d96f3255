"""What the lines of an op say apart from their words, worked out from what the parser made of them.

A word is known by its place: the count of words before it in the op's own lines, which leave out its regions' bodies.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

from rewrite_engine.ir.definitions import OpDef, Slot
from rewrite_engine.ir.ops import NO_TYPE, Op, Region, Value
from rewrite_engine.ir.trails import Trail
from rewrite_engine.ir.types import Type
from rewrite_engine.text.building import Owner
from rewrite_engine.text.memos.outline import outline, with_boundary
from rewrite_engine.text.memos.words import MAX_LINE, Word, Words, is_empty, past_indent
from rewrite_engine.text.scanner import SPACE
from rewrite_engine.text.state import Parameter, Use

if TYPE_CHECKING:
    from mypy_extensions import i64

RESULT_NAMES: Final = r"%[\w$.-]+(?:\s*:\s*\d+)?\s*(?:,\s*%[\w$.-]+(?:\s*:\s*\d+)?\s*)*="
# Matches if the next token cannot continue the op before it.
FRESH_START: Final = re.compile(
    rf'(?>{SPACE})(?:{RESULT_NAMES}|\}}|\^[\w$.-]+(?::|\(%[\w$.-]+:)|"[\w.]+"\(|[a-z]\w*\.|return\s|call )', re.ASCII
)
_NO_VALUE: Final = Value(NO_TYPE, "")
_MAX_LINES: Final = 32


class Written:
    """A region as the parser found it, with the offsets of its two braces. Its `boundary` is None if it has none."""

    def __init__(
        self, region: Region, parameters: Sequence[Parameter], opening: int, closing: int, boundaries: Trail
    ) -> None:
        self.region = region
        self.parameters = parameters
        self.opening = opening
        self.closing = closing
        self.boundary = with_boundary(boundaries, region)


class Parsed:
    """What the parser notes about the text of the op that it is reading."""

    op: Op

    def __init__(self, pos: int) -> None:
        self.pos = pos
        self.end = pos
        self.definition: OpDef | None = None
        # Each result name, and how many results it stands for.
        self.groups: list[tuple[str, int]] = []
        self.uses: list[Use] = []
        self.successors: list[Use] = []
        self.regions: list[Written] = []
        # Where its trailing location stands, inside the parentheses.
        self.location_pos = pos
        self.placed = False


class Unfit(Exception):
    """The text is not laid out in whole lines, or it has a word whose part is not known."""


class Part:
    """The word at `place`, with its `suffix` such as `#1`, is an operand or a block argument of this type.

    An argument's location is the word at `loc_place`, or else `loc`, or else its offset.
    """

    __slots__ = ("loc", "loc_place", "place", "suffix", "type")

    def __init__(self, place: i64, type: Type, suffix: str = "", loc: object = None, loc_place: i64 = -1) -> None:
        self.place = place
        self.type = type
        self.suffix = suffix
        self.loc = loc
        self.loc_place = loc_place


def _spelled(parts: list[Part]) -> list[object]:
    return [(part.place, part.type, part.suffix, part.loc, part.loc_place) for part in parts]


class Opening:
    """A line whose last token opens a region. `margin` is the distance from that brace to the next line."""

    __slots__ = ("arguments", "margin", "owner")

    def __init__(self, owner: Owner, arguments: list[Part], margin: i64) -> None:
        self.owner = owner
        self.arguments = arguments
        self.margin = margin


def spelled_out(opening: Opening | None) -> object:
    """Plain data, which is equal for openings that mean the same."""
    return None if opening is None else (opening.owner.name, _spelled(opening.arguments), opening.margin)


class Places:
    """The keys of some lines, and the place of the word at each offset. Every word must be taken exactly once."""

    def __init__(self, words: Words) -> None:
        self.keys: list[str] = []
        self._words = words
        self._count = 0
        # By its offset: each word that is left, with its place for a number.
        self._left: dict[int, Word] = {}

    def add_lines(self, first: int, last: int) -> int:
        """Add the lines whose tokens run from offset `first` up to `last`. Returns where the next line starts."""
        words, text = self._words, self._words.text
        start: int = text.rfind("\n", max(0, first - MAX_LINE), first) + 1
        end = text.find("\n", last, first + MAX_LINE)
        if not start or end < 0 or past_indent(text, start) != first or (end > last and not is_empty(text[last:end])):
            raise Unfit
        while start <= end:
            key = words.key(past_indent(text, start))
            if not key or len(self.keys) == _MAX_LINES:
                raise Unfit
            self.keys.append(key)
            for word in words.row.words[: words.row.count]:
                # Words in a closing comment have no part.
                if word.number < last:
                    self._left[word.number] = Word(word.text, self._count)
                self._count += 1
            start = words.row.end
        return start

    def take(self, offset: int, label: str) -> int:
        word = self._left.get(offset)
        if word is None or word.text != label:
            raise Unfit
        del self._left[offset]
        return word.number

    def location(self, loc: object, offset: int) -> tuple[object, int]:
        """A location that is written out, or None. Then the place of one that is deferred, or -1."""
        if isinstance(loc, str):
            return None, self.take(offset, loc)
        return None if isinstance(loc, int) else loc, -1

    def arguments(self, parameters: Sequence[Parameter]) -> list[Part]:
        parts = []
        for parameter in parameters:
            loc, place = self.location(parameter.loc, parameter.loc_pos)
            parts.append(Part(self.take(parameter.pos, parameter.label), parameter.type, "", loc, place))
        return parts

    def finish(self, result_names: int = 0) -> None:
        """Only the result names, which come first, may be left."""
        if len(self._left) != result_names or any(word.number >= result_names for word in self._left.values()):
            raise Unfit


class Form:
    """An op apart from its words, its attributes and the bodies of its regions.

    Raises `Unfit` for an op that cannot be replayed. `boundaries` is the tree that those of its regions are in.
    """

    def __init__(self, words: Words, parsed: Parsed, boundaries: Trail) -> None:
        op, definition = parsed.op, parsed.definition
        if op.attrs.bulky or (op.outputs != () and not parsed.groups) or len(parsed.uses) != len(op.operands):
            raise Unfit
        if definition is not None and not definition.replayable:
            raise Unfit
        if [use.label for use in parsed.successors] != [block.label for block in op.successors]:
            raise Unfit
        places = Places(words)
        # The keys of the op's lines, and what each opens, if anything.
        self.keys = places.keys
        self.openings = _openings(words.text, parsed, places)
        self.name = op.name
        self.types = op.result_types
        self.type = op.type
        # How many results each result name stands for.
        self.groups = [size for _, size in parsed.groups]
        self.operands = [_operand(places, use, op.operands[index].type) for index, use in enumerate(parsed.uses)]
        # A list of the right length to copy.
        self.blank = [_NO_VALUE] * len(op.operands)
        self.successors = [places.take(use.pos, use.label) for use in parsed.successors]
        loc, loc_place = places.location(op.loc, parsed.location_pos)
        self.loc: Any = loc
        self.loc_place: i64 = loc_place
        places.finish(len(parsed.groups))
        self.placed = parsed.placed
        # The region that the syntax implies.
        self.implied = outline(op, True) if op.regions and not parsed.regions else None
        # For each region: which written one it is, or -1 if it is left out, and the slot whose terminator it lacked.
        self.regions = [] if self.implied else [_origin(region, parsed, boundaries) for region in op.regions]
        # Whether its regions must end with terminators.
        self.terminated = bool(self.regions) and not (not definition or definition.open or definition.no_terminator)
        self.boundaries = boundaries
        for item in parsed.regions:
            self.boundaries = self.boundaries.then(item.boundary)

    def _spelled(self) -> object:
        lines = self.keys[1:], [spelled_out(opening) for opening in self.openings]
        values = self.types, self.groups, _spelled(self.operands), self.successors, self.loc, self.loc_place
        return self.name, lines, values, self.placed, self.implied, self.regions, self.boundaries

    def is_like(self, other: Form) -> bool:
        """Whether the two differ at most in the key of their first line."""
        return self._spelled() == other._spelled()


def _openings(text: str, parsed: Parsed, places: Places) -> list[Opening | None]:
    """Add all the op's lines to `places`, and say what each opens."""
    openings: list[Opening | None] = []
    first = parsed.pos
    arguments: dict[tuple[Parameter, ...], list[Part]] = {}
    for item in parsed.regions:
        margin = places.add_lines(first, item.opening + 1) - item.opening
        if item.boundary is None or text[item.opening + 1 : item.opening + margin].strip():
            raise Unfit
        # Two regions may share their parameters.
        parameters = tuple(item.parameters)
        if parameters not in arguments:
            arguments[parameters] = places.arguments(parameters)
        openings += [None] * (len(places.keys) - len(openings) - 1)
        openings.append(Opening(Owner(parsed.definition), arguments[parameters], margin))
        first = item.closing
    places.add_lines(first, parsed.end)
    openings += [None] * (len(places.keys) - len(openings))
    # A known line must show that the op before it has ended.
    if len(openings) > 1 and not FRESH_START.match(text, parsed.pos, text.find("\n", parsed.pos) + 1):
        raise Unfit
    return openings


def _operand(places: Places, use: Use, type: Type) -> Part:
    name, mark, number = use.label.partition("#")
    return Part(places.take(use.pos, name), type, mark + number)


def _origin(region: Region, parsed: Parsed, boundaries: Trail) -> tuple[int, Slot | None]:
    for index, item in enumerate(parsed.regions):
        if item.region is region:
            if with_boundary(boundaries, region) is item.boundary:
                return index, None
            added = region.blocks[-1].end.prev.name
            for slot in parsed.definition.regions if parsed.definition else ():
                if slot.terminator == added:
                    return index, slot
    if region.blocks:
        raise Unfit
    return -1, None
