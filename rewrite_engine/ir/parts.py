"""What types and attributes hold, at any depth."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from rewrite_engine.ir.attributes import DialectAttr, OpAttributes
from rewrite_engine.ir.dense import ResourceAttr
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.types import DialectType

_ALIAS = r"[#!][\w$.-]+"
_KEY = r'"([^"]*)"|([\w$.]+)'
# What MLIR prints for the key of a constant whose elements it leaves out.
_ELIDED = "__elided__"


def parts(items: Iterable[object], aliases: Mapping[str, Interned]) -> list[Interned]:
    """These and all that they hold, each once. One that is kept as text holds the aliases that it names."""
    seen: dict[Interned, None] = {}
    stack: list[object] = list(items)
    while stack:
        part = stack.pop()
        if part is None or isinstance(part, (int, str)):
            continue
        if isinstance(part, tuple):
            stack.extend(part)
        elif isinstance(part, Interned) and part not in seen:
            seen[part] = None
            stack += part.all.values() if isinstance(part, OpAttributes) else part.fields
            if isinstance(part, (DialectAttr, DialectType)):
                stack += map(aliases.get, re.findall(_ALIAS, part.text))
    return list(seen)


def resource_keys(items: Iterable[object], aliases: Mapping[str, Interned]) -> set[str]:
    """The resources that these may name. In one that is kept as text, any word or string may be a key."""
    keys = set()
    for part in parts(items, aliases):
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
        for part in parts([item], aliases)
    )
