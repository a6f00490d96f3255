"""Source text, positions in it, and the errors that point at them."""

import os
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from io import TextIOWrapper
from itertools import accumulate
from typing import Any, NamedTuple, Self

EXCERPT_WIDTH = 160
_PIECE = 1 << 16
# How MLIR bytecode starts, once it is decoded.
BYTECODE = "ML\udcefR"


class Source:
    """A named text. `first_line` is the line it starts on, when it is one part of a file."""

    def __init__(self, text: str, name: str = "<string>", first_line: int = 1) -> None:
        self.text = text.removeprefix("\ufeff")
        self.name = name
        self.first_line = first_line

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read a UTF-8 file, or standard input for `-`. Other bytes survive as surrogate escapes."""
        name = os.fspath(path)
        piped = name == "-"
        try:
            with open(0 if piped else name, "rb", closefd=not piped) as raw:
                # Bytecode has no line ends to translate.
                file = TextIOWrapper(raw, "utf-8-sig", "surrogateescape", "" if raw.peek(4)[:4] == b"ML\xefR" else None)
                # CPython grows the string in place. One `read` would hold the bytes and two copies of the text.
                text = ""
                # Small pieces reuse their memory. They grow with the text, in case growing it means a copy.
                while piece := file.read(max(_PIECE, len(text) >> 7)):
                    text += piece
                return cls(text, "<stdin>" if piped else name)
        except OSError as error:
            raise Error(f"cannot read {name}: {error.strerror}") from None

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))][:-1]

    def offset(self, line: int, column: int) -> int:
        """The inverse of `line_and_column`. A place outside the text gives the nearest one inside."""
        index = min(max(line - self.first_line, 0), len(self._starts) - 1)
        return min(self._starts[index] + max(column - 1, 0), len(self.text))

    def line_and_column(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._starts, offset) - 1
        return index + self.first_line, offset - self._starts[index] + 1


class Span(NamedTuple):
    """The characters from `start` up to `end` in a source; a bare position when `end` is not past `start`."""

    source: Source
    start: int
    end: int = 0

    @property
    def line(self) -> int:
        return self.source.line_and_column(self.start)[0]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        line, column = self.source.line_and_column(self.start)
        return f"{self.source.name}:{line}:{column}"

    def excerpt(self) -> str:
        """The source line, cut to a readable width, above a caret."""
        text = self.source.text
        line_start = text.rfind("\n", 0, self.start) + 1
        left = line_start if self.start - line_start < EXCERPT_WIDTH - 20 else self.start - EXCERPT_WIDTH // 2
        shown = text[left : left + EXCERPT_WIDTH].partition("\n")[0].rstrip("\r")
        shown = "".join(c if c.isprintable() else " " if c == "\t" else "?" for c in shown)
        column = self.start - left
        return f"{shown}\n{' ' * column}^{'~' * (min(self.end - left, len(shown)) - column - 1)}"


class Diagnostic(NamedTuple):
    message: str
    span: Span | None = None
    severity: str = "error"

    def __str__(self) -> str:
        if self.span is None:
            return f"{self.severity}: {self.message}"
        return f"{self.span}: {self.severity}: {self.message}\n{self.span.excerpt()}"


def note(message: str, span: Span | None = None) -> Diagnostic:
    return Diagnostic(message, span, "note")


class Error(Exception):
    """The base of every error that input or rules can cause.

    `diagnostics` holds the first message, then its notes and any further errors. When `engine.apply` raises, `trace`
    holds the firings up to the failure.
    """

    trace: Any = None

    def __init__(self, message: str, span: Span | None = None, more: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic(message, span), *more]

    @property
    def message(self) -> str:
        return self.diagnostics[0].message

    @property
    def span(self) -> Span | None:
        return self.diagnostics[0].span

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class ParseError(Error):
    """MLIR text that cannot be read."""


class VerifyError(Error):
    """IR that breaks a rule of MLIR or of an op's definition."""


class RuleError(Error):
    """A fault in a rule file, found when it loads or when a rule runs."""


class NoFixpointError(RuleError):
    """Rules kept firing. `rules` names them, in order if they form a `cycle`."""

    rules: tuple[str, ...] = ()
    cycle = False


class ConversionError(Error):
    """A conversion left ops that are not legal."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the nearest known name, or nothing."""
    from difflib import get_close_matches

    near = get_close_matches(name, sorted(known), n=1, cutoff=0.7)
    return f"; did you mean '{near[0]}'?" if near else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
