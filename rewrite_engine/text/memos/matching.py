"""A table of lines by their keys, which is searched in the text itself: a known line costs no key.

A key is cut into pieces, each of which ends with a sigil or the line break. So no piece starts with another, and a few
characters tell which of many may stand at an offset. That one is then compared in full.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, Generic, TypeVar

from rewrite_engine.text.memos.words import COMPILED, WORD, Row, Words

if TYPE_CHECKING:
    from mypy_extensions import i64

Meaning = TypeVar("Meaning")

# A piece up to this long is compared as a number, without a copy of the text.
_TINY: Final = 9


class Table(Generic[Meaning]):
    """The pieces that may come next. It is empty, or one piece, or a fork between two smaller tables."""

    __slots__ = ("after_sigil", "after_word", "code", "meaning", "no", "offset", "piece", "yes")

    # A fork goes to `yes` if the character at `offset` has this `code`. Its pieces agree up to there.
    # For a piece, `offset` is -1, and `code` spells it, or is 0.
    yes: Table[Meaning]
    no: Table[Meaning]

    def __init__(self, piece: str = "") -> None:
        self.offset: i64 = -1
        self.code: i64 = _spelled(piece, 0, len(piece)) if len(piece) <= _TINY and COMPILED else 0
        self.piece = piece
        # What follows the piece: more pieces, or the end of a line.
        self.after_word: Table[Meaning] | None = None
        self.after_sigil: Table[Meaning] | None = None
        self.meaning: Meaning | None = None

    def match(self, words: Words, pos: i64, row: Row) -> Meaning | None:
        """What the line whose first token is at `pos` means. This adds its words to the row, and sets the row's end."""
        text = words.text
        table: Table[Meaning] | None = self
        try:
            while table is not None:
                while table.offset >= 0:
                    table = table.yes if ord(text[pos + table.offset]) == table.code else table.no
                size: i64 = len(table.piece)
                if table.code:
                    if _spelled(text, pos, size) != table.code:
                        return None
                elif text[pos : pos + size] != table.piece or not size:
                    return None
                pos += size
                if table.meaning is not None:
                    row.end = pos
                    return table.meaning
                end = words.take(pos - 1, row)
                table = table.after_word if end > pos else table.after_sigil
                pos = end
        except IndexError:  # The text ends within the line.
            pass
        return None

    def entry(self, key: str) -> Table[Meaning]:
        """The last piece of this key, which is added if it is new. The caller sees to its `meaning`."""
        table = self
        start: i64 = 0
        size: i64 = len(key)
        for index in range(size):
            if ord(key[index]) < 2:
                table, start = table._add(key[start:index]), index + 1
                if key[index] == WORD:
                    table.after_word = table.after_word or Table()
                    table = table.after_word
                else:
                    table.after_sigil = table.after_sigil or Table()
                    table = table.after_sigil
        return table._add(key[start:])

    def _add(self, piece: str) -> Table[Meaning]:
        size: i64 = len(piece)
        near = self._toward(piece, size - 1)
        while near.offset >= 0:
            near = near.no
        if not near.piece:
            near._become(Table(piece))
        if near.piece == piece:
            return near
        offset: i64 = 0
        while ord(piece[offset]) == ord(near.piece[offset]):
            offset += 1
        fork = self._toward(piece, offset)
        rest: Table[Meaning] = Table()
        rest._become(fork)
        fork.offset, fork.code, fork.yes, fork.no = offset, ord(piece[offset]), Table(piece), rest
        return fork.yes

    def _toward(self, piece: str, last: i64) -> Table[Meaning]:
        """Follow the piece through the forks that look no further than its character at `last`."""
        table = self
        while 0 <= table.offset <= last:
            table = table.yes if ord(piece[table.offset]) == table.code else table.no
        return table

    def _become(self, other: Table[Meaning]) -> None:
        self.offset, self.code, self.piece = other.offset, other.code, other.piece
        self.after_word, self.after_sigil, self.meaning = other.after_word, other.after_sigil, other.meaning
        if other.offset >= 0:
            self.yes, self.no = other.yes, other.no


def _spelled(text: str, pos: i64, size: i64) -> i64:
    """A number that only these few characters give, or 0 unless they are ASCII."""
    code: i64 = 0
    for index in range(pos, pos + size):
        character: i64 = ord(text[index])
        if character > 127:
            return 0
        code = code << 7 | character
    return code
