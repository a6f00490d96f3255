"""Names for new values.

Each function counts by itself, so its names do not depend on what happens in any other. A name that is taken outside
all functions is new to every one of them, and none takes it later.
"""

from __future__ import annotations

import re
from typing import Final

from rewrite_engine.ir.ops import Region

_PREFIX: Final = "%r"
# The labels that function after function takes.
_COMMON: Final = [_PREFIX + str(number) for number in range(1000)]
_TAILS: Final = [label[2:].zfill(3) for label in _COMMON]


class Labels:
    """Fresh labels, from `%r<count>` on. `scope` is the body of the function that they are for, if there is one."""

    def __init__(self, count: int = 0) -> None:
        self.count = count
        self.scope: Region | None = None
        # No function counts from below the floor, and none has gone past the highest.
        self.floor = self._highest = count

    @staticmethod
    def beyond(text: str, start: int = 0) -> Labels:
        """Those from `start` on, or from past the highest `%r` number in `text` if that is later."""
        taken = [int(number) for number in re.findall(_PREFIX + "([0-9]{1,30})", text)]
        return Labels(max(start, max(taken, default=-1) + 1))

    def reserve(self, scope: Region | None, count: int) -> None:
        """Enter a scope in which the labels below this count may be in use."""
        self.enter(scope)
        self.count = max(self.count, count)
        if scope is None:
            self.floor = max(self.floor, count)

    def enter(self, scope: Region | None) -> None:
        if self.scope is not None:
            self.scope.fresh = self.count
        elif self.count > self._highest:
            self.floor = self.count
        self._highest = max(self._highest, self.count)
        self.scope, self.count = scope, self._highest if scope is None else max(scope.fresh, self.floor)

    def __iter__(self) -> Labels:
        return self

    def __next__(self) -> str:
        return self.take()

    def take(self) -> str:
        self.count += 1
        return label_of(self.count - 1)


def label_of(number: int) -> str:
    """Joining two strings takes half the time that formatting a number does."""
    if number < 1000:
        return _COMMON[number]
    return _COMMON[number // 1000] + _TAILS[number % 1000] if number < 1_000_000 else _PREFIX + str(number)


def number_of(label: str) -> int:
    """The inverse of `label_of`, which ignores a result's index. It gives -1 for any other label."""
    digits = label.partition("#")[0].removeprefix(_PREFIX)
    return int(digits) if digits.isdecimal() and len(digits) <= 30 else -1
