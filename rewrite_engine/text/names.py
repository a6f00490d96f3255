"""A table of values by their names, most of which are the numbers from 0 on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from rewrite_engine.ir.ops import Value
from rewrite_engine.text.memos.words import COMPILED

if TYPE_CHECKING:
    from mypy_extensions import i64

# A dictionary of up to so many names stays in the processor's cache.
_FEW: Final = 1000
_MAX_DIGITS: Final = 9
# The list may have so many places for each name.
_SPREAD: Final = 8


class Names:
    """Once there are many, numbers that follow one another go in a list, which needs no hashing."""

    def __init__(self) -> None:
        self._named: dict[str, Value] = {}
        # The values from the number `_first` on. No number from there on is among the named, unless it is `_mixed`.
        self._numbered: list[Value | None] = []
        self._first: i64 = -1
        self._mixed = False
        self._room: i64 = _FEW

    def get(self, name: str) -> Value | None:
        index = self._index(name)
        value = self._numbered[index] if 0 <= index < len(self._numbered) else None
        return self._named.get(name) if value is None else value

    def add(self, name: str, value: Value) -> Value:
        """The value that has the name now, which is this one unless another had it."""
        if self._first < 0 and len(self._named) >= _FEW and COMPILED:
            self._first = max([_number(each) for each in self._named]) + 1
        index, numbered = self._index(name), self._numbered
        self._room += _SPREAD
        if not 0 <= index < self._room or self._mixed:
            self._mixed = self._mixed or index >= 0
            known = self.get(name) if self._mixed else None
            return self._named.setdefault(name, value) if known is None else known
        while len(numbered) < index:
            numbered.append(None)
        if index == len(numbered):
            numbered.append(value)
        elif (known := numbered[index]) is not None:
            return known
        else:
            numbered[index] = value
        return value

    def pop(self, name: str) -> Value:
        index = self._index(name)
        if 0 <= index < len(self._numbered) and (value := self._numbered[index]) is not None:
            self._numbered[index] = None
            return value
        return self._named.pop(name)

    def _index(self, name: str) -> i64:
        if self._first < 0:
            return -1
        return _number(name) - self._first


def _number(name: str) -> i64:
    """That of a name such as `%12`, or -1."""
    size: i64 = len(name)
    if size > _MAX_DIGITS or ord(name[1]) == ord("0"):
        return -1
    number: i64 = 0
    for pos in range(1, size):
        digit: i64 = ord(name[pos]) - ord("0")
        if not 0 <= digit <= 9:
            return -1
        number = 10 * number + digit
    return number
