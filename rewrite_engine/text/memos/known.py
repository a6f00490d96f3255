"""The lines that the reader has learnt, by their keys."""

from __future__ import annotations

from typing import Final

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.trails import Trail
from rewrite_engine.text.memos.forms import Form, Opening, Parsed, Part, Unfit, spelled_out
from rewrite_engine.text.memos.literals import Family, split_literals
from rewrite_engine.text.memos.matching import Table
from rewrite_engine.text.memos.words import Words
from rewrite_engine.text.scanner import Scanner

_MAX_FORMS: Final = 1 << 14
# Past this many forms, a line is learnt only when it comes a second time.
_EAGER_FORMS: Final = 1 << 12


class Ending:
    """The op that some lines make."""

    __slots__ = ("attrs", "form")

    def __init__(self, form: Form, attrs: OpAttributes) -> None:
        self.form = form
        self.attrs = attrs


class Line:
    """What a line means where it stands: it is a block's header, opens a region, or ends or continues an op."""

    __slots__ = ("endings", "following", "header", "only", "opening")

    def __init__(self, opening: Opening | None = None) -> None:
        self.header: list[Part] | None = None
        self.opening = opening
        # The op's next line. After an opening, that is the line that closes the region.
        self.following: Table[Line] | None = None
        # The ops that end here: one with no other line, and others by the boundaries of their regions.
        self.only: Ending | None = None
        self.endings: dict[Trail, Ending] | None = None


class Known:
    """The lines known under one default dialect. `lines` has those that can follow a whole op."""

    def __init__(self, scanner: Scanner, words: Words, boundaries: Trail) -> None:
        self.lines: Table[Line] = Table()
        self._scanner = scanner
        self._words = words
        self._boundaries = boundaries
        self._varied = 0
        # By key without literals.
        self._families: dict[tuple[str, ...], Family] = {}
        self._seen: set[int] = set()
        self._learnt = 0
        self._last_key, self._last_split = "", split_literals("")

    def learn(self, parsed: Parsed) -> None:
        """Learn from the op that the parser has just read, which starts its line."""
        key = self._words.key(parsed.pos)
        if not key:
            return
        exact = self._came_before(hash(key)) or self._learnt < _EAGER_FORMS
        rest, literals = self._split(key)
        family = self._families.get(rest) if literals else None
        if family is None and literals and (exact or self._came_before(hash(rest))):
            family = self._families[rest] = Family(self._scanner, rest[1::2])
        if not exact and (family is None or not family.attempts):
            return
        try:
            form = Form(self._words, parsed, self._boundaries)
        except Unfit:
            return
        self._count()
        if exact:
            _enter(self.lines, key, Ending(form, parsed.op.attrs))
        if family is not None:
            family.compare(form, parsed.op.attrs, literals, parsed.definition)

    def learn_header(self, key: str, arguments: list[Part]) -> None:
        self._count()
        line = self.lines.entry(key).meaning = Line()
        line.header = arguments

    def vary(self, key: str) -> Line | None:
        """The meaning of a new line that differs from known ones only in its literals."""
        if not self._families:
            return None
        rest, literals = self._split(key)
        family = self._families.get(rest)
        attrs = None if family is None else family.attributes(literals)
        if family is None or family.form is None or attrs is None:
            return None
        # A symbol is defined just once.
        kept = "sym_name" not in attrs.all and self._varied < _MAX_FORMS
        self._varied += kept
        return _enter(self.lines if kept else None, key, Ending(family.form, attrs))

    def _split(self, key: str) -> tuple[tuple[str, ...], list[str]]:
        """A line that cannot be varied is learnt next, and split only once."""
        if key != self._last_key:
            self._last_key, self._last_split = key, split_literals(key)
        return self._last_split

    def _came_before(self, mark: int) -> bool:
        if mark in self._seen:
            return True
        if len(self._seen) > 4 * _MAX_FORMS:
            self._seen.clear()
        self._seen.add(mark)
        return False

    def _count(self) -> None:
        self._learnt += 1
        if not self._learnt % _MAX_FORMS:
            self.lines, self._varied = Table(), 0
            self._families.clear()


def _enter(lines: Table[Line] | None, key: str, ending: Ending) -> Line:
    """Add the lines of one op to those that start as it does, if any, and return the first."""
    form = ending.form
    first = line = Line(form.openings[0]) if lines is None else _line(lines, key, form.openings[0])
    for index in range(1, len(form.keys)):
        line.following = line.following or Table()
        line = _line(line.following, form.keys[index], form.openings[index])
    if line is first:
        line.only = ending
    else:
        line.endings = line.endings or {}
        line.endings[form.boundaries] = ending
    return first


def _line(lines: Table[Line], key: str, opening: Opening | None) -> Line:
    entry = lines.entry(key)
    if entry.meaning is None or spelled_out(entry.meaning.opening) != spelled_out(opening):
        entry.meaning = Line(opening)
    return entry.meaning
