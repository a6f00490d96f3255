"""Interning: equal types and attributes are one object, so they compare with `is` and hash by identity."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self, TypeAlias
from weakref import WeakValueDictionary

# How a type or attribute spells its parts: `str`, or a printer's function that knows about aliases.
Show: TypeAlias = "Callable[[Interned], str]"

_SMALL: dict[tuple[Any, ...], Any] = {}
_BULKY: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


class Interned:
    """An immutable object whose fields are the first of its class's `FIELDS`, in the constructor's order.

    A `bulky` one holds a big constant. The tables do not keep it alive, and neither should a cache.
    """

    __slots__ = ("__weakref__", "_key", "_text", "bulky")
    FIELDS: tuple[str, ...] = ()

    _key: tuple[Any, ...]
    _text: str
    bulky: bool

    @classmethod
    def _make(cls, *fields: Any, bulky: bool = False) -> Self:
        key = (cls, *fields)
        table = _BULKY if bulky else _SMALL
        made: Any = table.get(key)
        if made is None:
            made = object.__new__(cls)
            made._key = key
            made._text = ""
            made.bulky = bulky
            for name, value in zip(cls.FIELDS, fields):  # noqa: B905
                setattr(made, name, value)
            made._derive()
            made = table.setdefault(key, made)
        return made  # type: ignore[no-any-return]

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
