"""A memo in front of the op parser, for lines that differ only in their words and literals.

Its promise: replaying lines builds what the parser would have built. It learns each form from the parser, and hands
back any op about which there is doubt, with the regions read so far, so every error is the parser's.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Final

from rewrite_engine.ir.ops import NO_TYPE, Op, Region
from rewrite_engine.ir.signals import heed_signals
from rewrite_engine.text.building import Builder, Frame
from rewrite_engine.text.memos.forms import FRESH_START, Form, Parsed, Part, Places, Unfit
from rewrite_engine.text.memos.known import Ending, Known, Line
from rewrite_engine.text.memos.outline import outlined_region, with_boundary
from rewrite_engine.text.memos.words import Row, Words, past_indent
from rewrite_engine.text.scanner import MAX_NESTING, Scanner, past_space
from rewrite_engine.text.scope import group_labels
from rewrite_engine.text.state import Parameter

if TYPE_CHECKING:
    from mypy_extensions import i64

# Deeper than this, the parser reads each op with regions, and so enforces the limit on nesting.
_MAX_DEPTH: Final = MAX_NESTING // 2
_LINES_BETWEEN_SIGNALS: Final = 1024
# Stands for any line that starts by closing a region.
_CLOSING: Final = Line()
_NONE_WRITTEN: Final[list[Region]] = []


class _Pending:
    """An op of several lines, of which some have been passed. One of these serves all such ops at one depth."""

    __slots__ = ("braces", "frame", "line", "regions", "row")

    def __init__(self) -> None:
        self.row = Row()
        self.regions: list[Region] = []
        # The offsets of the braces around those regions.
        self.braces: list[int] = []
        # The region that is open, and the line that opened it.
        self.frame: Frame | None = None
        self.line = _CLOSING


def _excuse_terminators(regions: tuple[Region, ...], placed: list[Op]) -> None:
    """The terminators of a replayed op are like those of the op that taught it, and need no check of their own."""
    for region in reversed(regions):
        if placed and region.blocks and (last := placed[-1]) is region.blocks[-1].end.prev:
            outputs = last.outputs
            if outputs is not None and not (len(outputs) or len(last.regions) or len(last.successors)):
                placed.pop()


class LineMemo:
    def __init__(self, scanner: Scanner, builder: Builder) -> None:
        # Whether the op at which replaying stopped starts its line, so that the parser may teach it.
        self.curious = False
        self._scanner = scanner
        self._builder = builder
        self._words = Words(scanner.text)
        self._dialect = ""
        self._known = Known(scanner, self._words, builder.boundaries)
        self._dialects = {"": self._known}
        # The first `_open` of these have a region that was opened here. The others are spare.
        self._pending: list[_Pending] = []
        self._open: i64 = 0
        # The line that comes next, if it is known, and its words. An op is made once that line shows it has ended.
        self._line: Line | None = None
        self._row = Row()
        self._spare = Row()
        # Where the last token ended, or the line that it is in.
        self._end: i64 = 0

    def replay(self) -> None:
        """Move the scanner past the known lines that come next. They may open and close regions."""
        p = self._scanner
        self.curious = p.text.rfind("\n", p.end, p.pos) >= 0
        if not self.curious:
            return
        self._end = p.end
        self._look(p.pos)
        count: i64 = 0
        while self._step():
            count += 1
            if not count % _LINES_BETWEEN_SIGNALS:
                heed_signals()
        if self._end != p.end:
            p.advance(self._end)

    def abandon(self) -> None:
        """The brace that comes next closes a region that was opened here. Hand its op back to the parser."""
        self._hand_back(self._close(self._scanner.pos))
        self._scanner.advance(self._end)

    def learn(self, parsed: Parsed) -> None:
        self._here().learn(parsed)

    def learn_header(self, pos: int, label: str, parameters: list[Parameter]) -> None:
        """Learn from the block header that the parser has just read."""
        places = Places(self._words)
        with suppress(Unfit):
            places.add_lines(pos, self._scanner.end)
            places.take(pos, label)
            arguments = places.arguments(parameters)
            places.finish()
            if len(places.keys) == 1:
                self._here().learn_header(places.keys[0], arguments)

    def _here(self) -> Known:
        dialect = self._builder.frame.dialect
        if dialect is not self._dialect:
            if dialect not in self._dialects:
                self._dialects[dialect] = Known(self._scanner, self._words, self._builder.boundaries)
            self._dialect, self._known = dialect, self._dialects[dialect]
        return self._known

    def _look(self, pos: i64) -> None:
        """Match the first line from `pos` on that has a token."""
        text, row = self._words.text, self._row
        pos = past_indent(text, pos)
        code: i64 = ord(text[pos]) if pos < len(text) else 0
        if code < ord(" ") or code == ord("/"):
            pos = past_space(text, pos)
            code = ord(text[pos]) if pos < len(text) else 0
        row.count, row.pos = 0, pos
        known = self._known if self._builder.frame.dialect is self._dialect else self._here()
        self._line = _CLOSING if code == ord("}") else known.lines.match(self._words, pos, row)

    def _step(self) -> bool:
        """Replay the next line, if it fits here."""
        line, row, builder = self._line, self._row, self._builder
        if line is None:
            line = self._here().vary(self._words.key(row.pos))
            if line is None:
                return False
            row.copy(self._words.row)
        if line.only is not None:
            self._row, self._spare = self._spare, row
            if self._finish(line.only, row, _NONE_WRITTEN):
                return True
            self._row, self._spare = row, self._row
        if line is _CLOSING:
            if not self._open:
                return False
            pending = self._pending[self._open - 1]
            if pending.frame is not builder.frame or (following := pending.line.following) is None:
                return False
            line = following.match(self._words, row.pos, pending.row)
            return line is not None and self._continue(self._close(row.pos), line)
        if line.header is not None and builder.frame.outer is not None:
            builder.start_block(row.words[0].text, row.pos)
            self._enter(line.header, row)
            return True
        if line.following is None or builder.frame.depth >= _MAX_DEPTH:
            return False
        builder.block()
        if self._open == len(self._pending):
            self._pending.append(_Pending())
        pending = self._pending[self._open]
        pending.row, self._row = row, pending.row
        pending.regions.clear()
        pending.braces.clear()
        return self._continue(pending, line)

    def _continue(self, pending: _Pending, line: Line) -> bool:
        """Replay an op's lines until a region opens or the op ends. Otherwise hand the op back."""
        words, row = self._words, pending.row
        while line.opening is None and line.following is not None:
            count = row.count
            following = line.following.match(words, past_indent(words.text, row.end), row)
            if following is None:
                row.count = count
                break
            line = following
        if line.opening is not None:
            pending.braces.append(row.end - line.opening.margin)
            pending.frame, pending.line = self._builder.open(line.opening.owner), line
            self._open += 1
            self._enter(line.opening.arguments, row)
            return True
        boundaries = root = self._builder.boundaries
        for region in pending.regions:
            boundaries = boundaries.then(with_boundary(root, region))
        ending = None if line.endings is None else line.endings.get(boundaries)
        if ending is not None and self._finish(ending, row, pending.regions):
            return True
        self._hand_back(pending)
        return False

    def _enter(self, arguments: list[Part], row: Row) -> None:
        """Give the block that this row has started its arguments, and go on to the next line."""
        for part in arguments:
            word = row.words[part.place]
            loc = part.loc if part.loc_place < 0 else row.words[part.loc_place].text
            self._builder.add_argument(word.text, part.type, word.number, word.number if loc is None else loc)
        self._end = row.end - 1
        self._look(row.end)

    def _close(self, brace: int) -> _Pending:
        self._open -= 1
        pending = self._pending[self._open]
        pending.regions.append(self._builder.close())
        pending.braces.append(brace)
        pending.frame = None
        return pending

    def _hand_back(self, pending: _Pending) -> None:
        for index, region in enumerate(pending.regions):
            self._builder.read_ahead[pending.braces[2 * index]] = region, pending.braces[2 * index + 1]
        self.curious, self._end = True, pending.row.pos

    def _finish(self, ending: Ending, row: Row, written: list[Region]) -> bool:
        """Append the op, unless the next line may continue it, or an operand is unknown or has another type."""
        self._look(row.end)
        if self._line is None and FRESH_START.match(self._words.text, self._row.pos) is None:
            return False
        form, builder, words = ending.form, self._builder, row.words
        scope = builder.frame.scope
        operands = form.blank.copy()
        for index, part in enumerate(form.operands):
            label = words[part.place].text
            value = scope.values.get(label + part.suffix if len(part.suffix) else label)
            if value is None or value.type is not part.type:
                return False
            operands[index] = value
        if form.type is not NO_TYPE:
            op = Op(form.name, operands, ending.attrs, form.type, words[0].text, row.pos)
        elif not form.groups:
            op = Op(form.name, operands, ending.attrs, NO_TYPE, "", row.pos)
            op.outputs = ()
        else:
            labels = group_labels([(words[index].text, size) for index, size in enumerate(form.groups)])
            op = Op.create(form.name, operands, ending.attrs, form.types, labels, row.pos)
        if form.regions or form.implied is not None:
            self._adopt(op, form, written)
        if form.successors:
            op.successors = tuple([builder.block_named(words[place].text, op.pos) for place in form.successors])
        builder.block().append(op)
        if form.loc_place >= 0 or form.loc is not None:
            builder.locate(op, form.loc if form.loc_place < 0 else words[form.loc_place].text, not written)
        if form.placed:
            builder.placed.append(op)
        if form.groups:
            scope.define_results(op)
        self._end = row.end - 1
        return True

    def _adopt(self, op: Op, form: Form, written: list[Region]) -> None:
        builder = self._builder
        if form.implied is not None:
            op.adopt((outlined_region(form.implied, builder.labels(), op.pos),))
            return
        for index, slot in form.regions:
            if slot is not None:
                builder.complete(written[index], slot, op.pos)
        op.adopt(tuple([Region() if index < 0 else written[index] for index, _ in form.regions]))
        if form.terminated:
            _excuse_terminators(op.regions, builder.placed)
