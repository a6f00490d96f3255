"""The tables of interned types and attributes. `ir.interned` says what they promise."""

from __future__ import annotations

from _thread import RLock
from typing import Any, Final, TypeVar
from weakref import KeyedRef

Item = TypeVar("Item")

RECENT: Final[dict[object, Any]] = {}
_WEAK: Final[dict[object, KeyedRef[object, Any]]] = {}
# Held to change the tables, and never to look in `RECENT`.
LOCK: Final = RLock()
_NEW: Final[Any] = object.__new__


def intern(cls: type[Item], fields: tuple[Any, ...], bulky: bool = False) -> Item:
    """The one object of this subclass of `Interned` that has these fields."""
    whole: tuple[Any, ...] = (cls,)
    key = whole + fields
    made: Item | None = RECENT.get(key)
    if made is None:
        made = _kept(key, _new(cls, key, bulky), bulky)
    return made


def _new(cls: Any, key: tuple[Any, ...], bulky: bool) -> Any:
    made = _NEW(cls)
    made._key, made._text, made.bulky = key, "", bulky
    names: tuple[str, ...] = cls.FIELDS
    for index, name in enumerate(names):
        setattr(made, name, key[index + 1])
    made._derive()
    return made


def _kept(key: object, made: Any, bulky: bool) -> Any:
    with LOCK:
        # In this order, since a lease may move everything to the weak table between the two.
        known = RECENT.get(key)
        if known is None and _WEAK and (weak := _WEAK.get(key)):
            known = weak()
        if known is not None:
            made, key = known, known._key
        if bulky:
            _WEAK[key] = KeyedRef(made, _forget, key)
        else:
            RECENT[key] = made
    return made


def weaken() -> None:
    """Move all that is recent to the weak table."""
    with LOCK:
        for key, item in RECENT.copy().items():
            _WEAK[key] = KeyedRef(item, _forget, key)
        RECENT.clear()


def _forget(dead: KeyedRef[object, Any]) -> None:
    with LOCK:
        if _WEAK.get(dead.key) is dead:
            del _WEAK[dead.key]
