"""Interning: equal types and attributes are one object, so they compare with `is` and hash by identity.

The promise: two equal objects are never alive at once, in any thread, and the tables do not outlive the modules that
filled them. New objects go in a plain dict, which is quick. When a module is freed, they move to a weak table, and
those still in use come back from there as they are asked for.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from rewrite_engine.ir.tables import LOCK, RECENT, weaken

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

Key = TypeVar("Key")
Item = TypeVar("Item")

# How a type or attribute spells its parts: `str`, or a printer's function that knows about aliases.
Show: TypeAlias = "Callable[[Interned], str]"

# This many entries are kept for the next module, which spares a stream of small ones the work of starting afresh.
KEPT = 1000

_CACHES: list[_lru_cache_wrapper[Any]] = []
_MEMOS: WeakValueDictionary[int, Memo[Any, Any]] = WeakValueDictionary()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)


class Memo(dict[Key, Item]):
    """A table about types or attributes that outlives any one module. It can be emptied at any moment: use `get`."""

    def __init__(self) -> None:
        with LOCK:
            _MEMOS[id(self)] = self


def memoized(size: int) -> Callable[[Callable[..., Item]], _lru_cache_wrapper[Item]]:
    """`lru_cache` for a function of types or attributes. It is emptied whenever the tables are."""

    def decorate(function: Callable[..., Item]) -> _lru_cache_wrapper[Item]:
        cached = lru_cache(size)(function)
        _CACHES.append(cached)
        return cached

    return decorate


class Lease:
    """When the collector frees this, the tables and memos let go of whatever nothing else uses.

    It is a cycle, as the ops of a module are, so that it goes when they do.
    """

    def __init__(self) -> None:
        self._cycle = self

    def __del__(self) -> None:
        with LOCK:
            if len(RECENT) <= KEPT:
                return
            weaken()
            for memo in list(_MEMOS.values()):
                memo.clear()
        for cached in _CACHES:
            cached.cache_clear()


class Interned:
    """An immutable object, made by `intern`. `FIELDS` names the first of its fields, which become attributes.

    A `bulky` one holds a big constant. The tables do not keep it alive, and neither should a cache.
    """

    __slots__ = ("__weakref__", "_key", "_text", "bulky")
    FIELDS: tuple[str, ...] = ()

    _key: tuple[Any, ...]
    _text: str
    bulky: bool

    def _derive(self) -> None:
        """Fill in whatever is computed from the fields."""

    @property
    def fields(self) -> tuple[Any, ...]:
        """The constructor's arguments."""
        return self._key[1:]

    def render(self, show: Show) -> str:
        """The MLIR text, with `show` spelling each nested type or attribute."""
        raise NotImplementedError

    def __str__(self) -> str:
        if self.bulky:
            return self.render(Interned.__str__)
        if not self._text:
            self._text = self.render(Interned.__str__)
        return self._text

    __repr__ = __str__

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields
