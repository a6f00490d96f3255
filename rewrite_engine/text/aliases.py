"""Printing with aliases: those that the source defined, and new ones for locations."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

from rewrite_engine.diagnostics import Source
from rewrite_engine.ir.attributes import (
    Attribute,
    DialectAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
    UnitAttr,
    quoted,
)
from rewrite_engine.ir.dense import Blob, DenseAttr
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.locations import FileLoc, FusedLoc, LocationAttr, children_first
from rewrite_engine.ir.ops import Location, location_parts
from rewrite_engine.ir.types import DialectType, FunctionType, TupleType
from rewrite_engine.text.parser import ALIAS

# Stands on both sides of the number of a blob, whose hex digits are written in pieces.
BLOB_MARK = "\4"
_SCALARS: Final = frozenset((IntegerAttr, FloatAttr, StringAttr, TypeAttr, UnitAttr))
_NAMED_TYPES: Final = (DialectType, TupleType, FunctionType)


def _keeps_alias(item: Interned) -> bool:
    """An alias for something as common as `f32` would spread to places that never had it."""
    return type(item) not in _SCALARS if isinstance(item, Attribute) else isinstance(item, _NAMED_TYPES)


class Spelling:
    """Spells types, attributes and locations, and collects the `definitions` of the aliases it has used."""

    def __init__(self, aliases: Mapping[str, Interned], source: Source | None) -> None:
        self.definitions: dict[str, str] = {}
        self.blobs: list[Blob] = []
        self._aliases = aliases
        self._source = source
        self._file = quoted(source.name) if source else ""
        self._names = {item: name for name, item in reversed(list(aliases.items())) if _keeps_alias(item)}
        self._has_named_locations = any(isinstance(item, LocationAttr) for item in self._names)
        self._next_number = 0
        self._texts: dict[Interned, str] = {}
        self._defined: set[LocationAttr] = set()
        self._trailing: dict[Any, str] = {}

    def show(self, item: Interned) -> str:
        text = self._texts.get(item)
        if text is None:
            text = self._names.get(item)
            if isinstance(item, LocationAttr) and text:
                self._define_locations([item])
            elif text:
                self._define(text)
            else:
                text = self._spell(item)
            self._texts[item] = text
        return text

    def blob(self, blob: Blob) -> str:
        self.blobs.append(blob)
        return f'"0x{BLOB_MARK}{len(self.blobs) - 1}{BLOB_MARK}"'

    def _spell(self, item: Interned) -> str:
        if isinstance(item, DenseAttr) and isinstance(item.stored, Blob) and item.prints_as_hex:
            return f"dense<{self.blob(item.stored)}> : {self.show(item.type)}"
        if self._aliases and isinstance(item, (DialectAttr, DialectType)):
            for name in ALIAS.findall(item.text, 1):
                if name in self._aliases:
                    self._define(name)
        return item.render(self.show)

    def _define(self, name: str) -> None:
        item = self._aliases[name]
        if name in self.definitions:
            return
        if isinstance(item, LocationAttr):
            self._define_locations([item])
            self.definitions.setdefault(name, self._names[item])
        else:
            # Marked first, since opaque text may mention a name that is defined only later.
            self.definitions[name] = ""
            text = self._spell(item)
            del self.definitions[name]
            self.definitions[name] = text

    def _name(self, location: LocationAttr) -> str:
        known = self._names.get(location)
        while known is None:
            name = f"#loc{self._next_number}"
            self._next_number += 1
            if name not in self._aliases:
                known = self._names[location] = name
        return known

    def _define_locations(self, roots: list[LocationAttr]) -> None:
        name, show = self._name, self.show
        for location in children_first(roots, self._defined):
            self._defined.add(location)
            self.definitions[self._name(location)] = f"loc({location.body(name, show)})"

    def _position(self, offset: int) -> tuple[str, str]:
        assert self._source
        line, column = self._source.line_and_column(offset)
        return self._source.name, f"{line}:{column}"

    def _fused(self, location: Location) -> LocationAttr:
        flat: dict[LocationAttr, None] = {}
        stack: list[Any] = location_parts(location)[::-1]
        while stack:
            part = stack.pop()
            if isinstance(part, FusedLoc) and part.metadata is None:
                stack += reversed(part.parts)
            else:
                flat[FileLoc(*self._position(part)) if isinstance(part, int) else part] = None
        return FusedLoc(flat) if len(flat) != 1 else next(iter(flat))

    def trailing(self, location: Location) -> str:
        """The ` loc(...)` after an op or argument. Several parts make one flat fused location."""
        if isinstance(location, int):
            return f" loc({self._file}:{self._position(location)[1]})"
        attribute = self._fused(location) if isinstance(location, tuple) else location
        text = self._trailing.get(attribute)
        if text is not None:
            return text
        assert isinstance(attribute, LocationAttr)
        # Only a whole location may be an alias that is defined further down, so one with parts needs a name too.
        if attribute in self._names or (self._has_named_locations and attribute.children):
            text = self._trailing[attribute] = f" loc({self._name(attribute)})"
            return text
        return f" loc({self._in_place(attribute)})"

    def _in_place(self, location: LocationAttr) -> str:
        return location.body(self._in_place, self.show)

    def finish(self) -> tuple[str, str]:
        """The definitions that must come before the module, and those that can follow it."""
        before = len(self.definitions)
        self._define_locations(list(self._trailing))
        lines = [f"{name} = {text}\n" for name, text in self.definitions.items()]
        return "".join(lines[:before]), "".join(lines[before:])
