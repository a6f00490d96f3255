"""The tokens of MLIR text, matched in place as the parser asks for them."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final, Self, TypeVar

from mypy_extensions import mypyc_attr

from rewrite_engine.diagnostics import ParseError, Source, Span
from rewrite_engine.ir.types import Type

Item = TypeVar("Item")

# How deep regions, types and attributes may nest.
MAX_NESTING: Final = 256
# Python refuses to read longer decimal numbers.
MAX_DIGITS: Final = 4000

STRING: Final = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
SPACE: Final = r"[ \t\r\n]*(?://[^\n]*[ \t\r\n]*)*"
_SPACE: Final = re.compile(SPACE)
_KEYWORD: Final = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_INTEGER: Final = re.compile(r"0x[0-9a-fA-F]+|[0-9]+")
_STRING: Final = re.compile(STRING)
_WORD_CHARACTERS: Final = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.")
_ESCAPED: Final = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_BRACKETS: Final = STRING + r'|->|[<>]=(?= )|[<>()\[\]{}"]'
_CLOSERS: Final = {"<": ">", "(": ")", "[": "]", "{": "}"}


def integer_value(digits: str) -> int:
    return int(digits, 16 if "x" in digits else 10)


def past_space(text: str, pos: int) -> int:
    space = _SPACE.match(text, pos)
    return space.end() if space else pos


@mypyc_attr(allow_interpreted_subclasses=True)
class Scanner:
    """`pos` is where the next token starts, and `end` is where the last one ended."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.depth = self.deepest = self.end = self.pos = 0
        self.advance(0)

    def advance(self, end: int) -> None:
        """Go on to the first token after this offset. Mostly that follows one space or none, and no `/`."""
        text = self.text
        self.end = pos = end
        if pos + 1 < len(text):
            if ord(text[pos]) == 32:
                pos += 1
            code = ord(text[pos])
            if code > 32 and code != 47:
                self.pos = pos
                return
        self.pos = past_space(text, pos)

    def error(self, message: str, pos: int | None = None) -> ParseError:
        return ParseError(message, Span(self.source, self.pos if pos is None else pos))

    def expected(self, what: str) -> ParseError:
        if self.done:
            return self.error(f"expected {what}, but the text ends", self.end)
        return self.error(f"expected {what}")

    def descend(self, levels: int = 1) -> None:
        """Enter a nested construct. Lower `depth` to leave it."""
        self.depth += levels
        if self.depth > self.deepest:
            self.deepest = self.depth
            if self.depth > MAX_NESTING:
                raise self.error(f"nesting is deeper than the limit of {MAX_NESTING} levels")

    @property
    def done(self) -> bool:
        return self.pos >= len(self.text)

    @property
    def next_character(self) -> str:
        return self.text[self.pos : self.pos + 1]

    def at(self, token: str) -> bool:
        """Whether this punctuation or whole keyword comes next."""
        text, pos = self.text, self.pos
        if pos >= len(text) or ord(text[pos]) != ord(token[0]):
            return False
        end = pos + len(token)
        if end > pos + 1 and text[pos:end] != token:
            return False
        return token[-1] not in _WORD_CHARACTERS or text[end : end + 1] not in _WORD_CHARACTERS or token == "..."

    def accept(self, token: str) -> bool:
        if not self.at(token):
            return False
        self.advance(self.pos + len(token))
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.expected(f"'{token}'")

    def token(self, pattern: re.Pattern[str], what: str) -> str:
        found = pattern.match(self.text, self.pos)
        if found is None:
            raise self.expected(what)
        word: str = found[0]
        self.advance(self.pos + len(word))
        return word

    def keyword(self) -> str:
        return self.token(_KEYWORD, "a name")

    def peek_keyword(self) -> str:
        """The keyword that comes next, or nothing."""
        found = _KEYWORD.match(self.text, self.pos)
        return found[0] if found else ""

    def integer(self) -> int:
        pos, negative = self.pos, self.accept("-")
        digits = self.token(_INTEGER, "an integer")
        if len(digits) > MAX_DIGITS:
            raise self.error("this integer is too long", pos)
        return -integer_value(digits) if negative else integer_value(digits)

    def string(self) -> str:
        pos = self.pos
        return self.unescaped(self.token(_STRING, "a string that closes on its line"), pos)

    def unescaped(self, literal: str, pos: int) -> str:
        """The value of a string literal. Bytes that are not UTF-8 become surrogate escapes."""

        def byte(escape: re.Match[bytes]) -> bytes:
            if len(escape[1]) == 2:
                return bytes([int(escape[1], 16)])
            if escape[1] not in _ESCAPED:
                raise self.error("this string has an unknown escape", pos)
            return _ESCAPED[escape[1]]

        if literal.isascii() and "\\" not in literal:
            return literal[1:-1]
        try:
            data = literal[1:-1].encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            raise self.error("this string is not valid Unicode", pos) from None
        return re.sub(rb"\\([0-9a-fA-F]{2}|.)", byte, data).decode("utf-8", "surrogateescape")

    def name(self) -> str:
        """A keyword or a string."""
        return self.string() if self.at('"') else self.keyword()

    def symbol(self) -> str:
        if not self.accept("@"):
            raise self.expected("a symbol such as '@name'")
        return self.name()

    def separated(self, item: Callable[[], Item]) -> list[Item]:
        """One or more items with commas between."""
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def accept_comma_before(self, starts: Callable[[Self], bool]) -> bool:
        """Take a comma only if `starts` holds after it, so that a list may be followed by a comma of the format."""
        end = self.end
        if not self.accept(","):
            return False
        if not (more := starts(self)):
            self.advance(end)
        return more

    def delimited(self, opening: str, item: Callable[[], Item], closing: str) -> list[Item]:
        """Any number of items with commas between, in brackets."""
        self.expect(opening)
        if self.accept(closing):
            return []
        items = self.separated(item)
        if not self.accept(closing):
            raise self.expected(f"',' or '{closing}'")
        return items

    def balanced(self, comments: bool = True) -> str:
        """The text from the bracket that comes next to the one that closes it. Without `comments`, `//` is text."""
        start = self.pos
        closers = []
        for found in re.compile(f"//.*|{_BRACKETS}" if comments else _BRACKETS).finditer(self.text, start):
            token = found[0]
            if token in _CLOSERS:
                closers.append(_CLOSERS[token])
            elif len(token) == 1 and (not closers or token != closers.pop()):
                raise self.error(f"unbalanced '{token}'", found.start())
            if not closers:
                body = self.text[start : found.end()]
                if re.search("[\0-\x08]", body):
                    raise self.error("this text holds a control character", start)
                self.advance(found.end())
                return body
        raise self.error(f"this '{self.next_character}' is never closed", start)


@mypyc_attr(allow_interpreted_subclasses=True)
class TypeScanner(Scanner):
    """What the readers of constants need of the parser."""

    def type(self) -> Type:
        raise NotImplementedError
