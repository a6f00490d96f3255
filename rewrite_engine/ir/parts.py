"""What types and attributes refer to, at any depth."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, Final

from rewrite_engine.ir.attributes import DenseArrayAttr, DialectAttr, FloatAttr, IntegerAttr, SymbolRefAttr
from rewrite_engine.ir.dense import ResourceAttr
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.types import DialectType, FloatType, IntegerType

_ALIAS = r"[#!][\w$.-]+"
_KEY = r'"([^"]*)"|([\w$.]+)'
# What MLIR prints for the key of a constant whose elements it leaves out.
_ELIDED = "__elided__"
_REFERRING: Final = (DialectAttr, DialectType, ResourceAttr, SymbolRefAttr)
# These hold nothing of the kind.
_NUMERIC: Final = {int, str, type(None), DenseArrayAttr, FloatAttr, FloatType, IntegerAttr, IntegerType}


def references(items: Iterable[object], aliases: Mapping[str, Interned]) -> list[Interned]:
    """The symbols, resources and texts among these and all that they hold. A text holds the aliases that it names."""
    seen: set[object] = set()
    found: list[Interned] = []
    stack: list[Any] = list(items)
    while stack:
        part = stack.pop()
        kind = type(part)
        if kind is tuple:
            stack.extend(part)
        elif kind not in _NUMERIC and isinstance(part, Interned) and part not in seen:
            seen.add(part)
            stack.extend(part._key[1:])
            if isinstance(part, _REFERRING):
                found.append(part)
                if aliases and isinstance(part, (DialectAttr, DialectType)):
                    stack += map(aliases.get, re.findall(_ALIAS, part.text))
    return found


def resource_keys(items: Iterable[object], aliases: Mapping[str, Interned]) -> set[str]:
    """The resources that these may name. In one that is kept as text, any word or string may be a key."""
    keys = set()
    for part in references(items, aliases):
        if isinstance(part, ResourceAttr):
            keys.add(part.key)
        elif isinstance(part, (DialectAttr, DialectType)):
            keys.update([string or word for string, word in re.findall(_KEY, part.text)])
    return keys


def holds_elided(item: Interned, aliases: Mapping[str, Interned]) -> bool:
    """Whether it holds a constant whose elements were left out of the text, and so is not known to equal any other."""
    return any(
        part.key == _ELIDED
        if isinstance(part, ResourceAttr)
        else isinstance(part, DialectAttr) and _ELIDED in part.text
        for part in references([item], aliases)
    )
