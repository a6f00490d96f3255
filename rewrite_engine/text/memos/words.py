"""A line as its key and its words.

A word is what differs between lines that mean the same: a value's name, a block's label, or a trailing location that
is resolved once the whole text is read. Its first character is a sigil. A line's key is its text from the first token
to the line break, with `WORD` in place of what follows a word's sigil, and `NO_WORD` after a sigil that starts none.
"""

from __future__ import annotations

import re
from types import BuiltinFunctionType
from typing import TYPE_CHECKING, Final

from rewrite_engine.text.scanner import past_space

if TYPE_CHECKING:
    from mypy_extensions import i64

VALUE: Final = r"%(?:[0-9]++|[A-Za-z_$.-][0-9A-Za-z_$.-]*+)"
# `"file":1:2`
FILE_LOCATION: Final = r'"[ !$-\[\]_-~]*+":(?:0|[1-9][0-9]*+):(?:0|[1-9][0-9]*+)(?=\))'
_WORD: Final = re.compile(rf"[%^#]{VALUE[1:]}|{FILE_LOCATION}")
# Compiled, a loop over a few characters is quicker than any call. Uncompiled, it is slower.
COMPILED: Final = isinstance(past_space, BuiltinFunctionType)
WORD: Final = "\0"
NO_WORD: Final = "\1"
# A longer line has no key.
MAX_LINE: Final = 1 << 14
# So many recent words share their strings, if they are short enough for a number to spell them.
_RECENT: Final = 8191
_SHORT: Final = 9
_SPELLING_BITS: Final = (1 << 56) - 1

_QUOTE: Final = 34
_HASH: Final = 35
_PERCENT: Final = 37
_CARET: Final = 94


class Word:
    """A word and a number: its offset in a row, or its spelling among the recent words."""

    __slots__ = ("number", "text")

    def __init__(self, text: str, number: i64) -> None:
        self.text = text
        self.number = number


class Row:
    """The first `count` of `words` are those of some lines, from the token at `pos` up to the line at `end`.

    A row is filled again and again, so that a line costs no new object.
    """

    __slots__ = ("count", "end", "pos", "words")

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.count: i64 = 0
        self.pos: i64 = 0
        self.end: i64 = 0

    def add(self, text: str, pos: i64) -> None:
        if self.count == len(self.words):
            self.words.append(Word(text, pos))
        else:
            word = self.words[self.count]
            word.text, word.number = text, pos
        self.count += 1

    def copy(self, other: Row) -> None:
        self.count, self.pos, self.end = 0, other.pos, other.end
        for word in other.words[: other.count]:
            self.add(word.text, word.number)


def is_empty(line: str) -> bool:
    """Whether there is nothing but space and a comment."""
    return line.lstrip(" \t\r")[:2] in ("", "//")


def in_name(code: i64) -> bool:
    """Whether this is a letter, a digit, or one of `_$-.`."""
    return 97 <= code <= 122 or 48 <= code <= 57 or 65 <= code <= 90 or code in (95, 36, 45, 46)


def past_indent(text: str, pos: i64) -> i64:
    size: i64 = len(text)
    while pos < size and ((code := ord(text[pos])) == 32 or code == 9):
        pos += 1
    return pos


class Words:
    """Takes the lines of one text apart."""

    def __init__(self, text: str) -> None:
        self.text = text
        # The words of the line whose key was asked for last.
        self.row = Row()
        self.row.pos = -1
        self._key = ""
        self._recent = [Word("", 0)] * _RECENT

    def take(self, pos: i64, row: Row) -> i64:
        """Add the word whose sigil is at `pos`, if there is one, and return its end. A line break must follow."""
        text, end = self.text, pos + 1
        sigil: i64 = ord(text[pos])
        if sigil == _QUOTE or not COMPILED:
            if (found := _WORD.match(text, pos)) is not None:
                word: str = found[0]
                row.add(word, pos)
                end = pos + len(word)
            return end
        spelling: i64 = 0
        code: i64 = ord(text[end])
        named = not 48 <= code <= 57
        while 48 <= code <= 57 or (named and in_name(code)):
            spelling = (spelling << 7 | code) & _SPELLING_BITS
            end += 1
            code = ord(text[end])
        if end - pos > _SHORT:
            row.add(text[pos:end], pos)
        elif spelling:
            spelling = spelling << 7 | sigil
            recent = self._recent[spelling % _RECENT]
            if recent.number != spelling:
                if recent.number:
                    recent.text, recent.number = text[pos:end], spelling
                else:
                    recent = self._recent[spelling % _RECENT] = Word(text[pos:end], spelling)
            row.add(recent.text, pos)
        return end

    def key(self, pos: i64) -> str:
        """The key of the line whose first token is at `pos`, or nothing if it has none."""
        if pos != self.row.pos:
            self._key = self._split(pos)
        return self._key

    def _split(self, pos: i64) -> str:
        text, row = self.text, self.row
        stop: i64 = text.find("\n", pos, pos + MAX_LINE) + 1
        row.count, row.pos, row.end = 0, pos, stop
        parts: list[str] = []
        start = pos
        while pos < stop:
            code: i64 = ord(text[pos])
            pos += 1
            if code in (_PERCENT, _CARET) or (code in (_HASH, _QUOTE) and text[pos - 6 : pos - 1] == " loc("):
                parts.append(text[start:pos])
                start = self.take(pos - 1, row)
                parts.append(WORD if start > pos else NO_WORD)
                pos = start
            elif code < 2:
                return ""
        parts.append(text[start:pos])
        return "".join(parts)
