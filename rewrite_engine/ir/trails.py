"""Keys for memos, as the nodes of a tree. Finding a known one makes no object, and mostly hashes nothing."""

from __future__ import annotations

from typing import Any, Final

# The note of a trail under which nothing is kept.
NOTHING: Final = object()


class Trail:
    """A sequence of `length` items, and the `note` that the tree's owner keeps under it."""

    __slots__ = ("_first", "_first_item", "_last", "_last_item", "_longer", "length", "note")

    _first: Trail
    _last: Trail

    def __init__(self, length: int = 0) -> None:
        self.note: Any = NOTHING
        self.length = length
        # The first item to follow, the last other one, and all of them if there are several.
        self._first_item: object = NOTHING
        self._last_item: object = NOTHING
        self._longer: dict[object, Trail] | None = None

    def then(self, item: object) -> Trail:
        """This trail and one more item."""
        if item is self._first_item:
            return self._first
        return self._last if item is self._last_item else self._look_up(item)

    def _look_up(self, item: object) -> Trail:
        if self._first_item is NOTHING:
            self._first = Trail(self.length + 1)
            self._first_item = item
            return self._first
        if self._longer is None:
            self._longer = {self._first_item: self._first}
        found = self._longer.get(item)
        if found is None:
            found = self._longer[item] = Trail(self.length + 1)
        self._last_item, self._last = item, found
        return found
