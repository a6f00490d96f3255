"""Between the values of rules and their text inside a type or attribute."""

from __future__ import annotations

import math
import re

from rewrite_engine.diagnostics import Source
from rewrite_engine.ir.affine import AffineExpr
from rewrite_engine.ir.attributes import (
    BARE_NAME,
    Attribute,
    DialectAttr,
    StringAttr,
    SymbolRefAttr,
    attribute_of,
    name_text,
    quoted,
)
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import Value
from rewrite_engine.ir.parts import references
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.ir.types import DialectType
from rewrite_engine.rules.holes.tokens import FLOAT
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Remembering, describe, noun
from rewrite_engine.text.opaque import dotted, meaning
from rewrite_engine.text.parser import ALIAS, Parser
from rewrite_engine.text.scanner import STRING

# Aliases are spelled out for as long as the text is shorter than this.
_MAX_SPELLED = 1 << 12


class _Written(Remembering):
    """A number or string whose `kind` is the text that it was read from, such as `?`, `4 : i32` or a bare word."""


class _Integer(int, _Written):
    pass


class _Float(float, _Written):
    pass


class _String(str, _Written):
    pass


def written(value: int | float | str, text: str, attribute: Attribute | None = None) -> Data:
    """The value, which is filled in as this text."""
    found: Data = (_String if isinstance(value, str) else _Float if isinstance(value, float) else _Integer)(value)
    found.attribute = attribute or (StringAttr(value) if isinstance(value, str) else attribute_of(value))
    found.kind = text
    return found


def text_of(value: Data, bare: bool = False) -> str:
    """The text of one value. With `bare`, a string that is one word has no quotes."""
    if isinstance(value, _Written):
        return str(value.kind)
    if isinstance(value, bool):
        return describe(value)
    if isinstance(value, int):
        return str(int(value)) if value.bit_length() < 2000 else f"{value:#x}"
    if isinstance(value, float) and math.isfinite(value):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(float(value)))
    source = getattr(value, "attribute", None)
    if isinstance(source, SymbolRefAttr) or (source and isinstance(value, dict)):
        return str(source)
    if isinstance(value, str):
        is_case = source and getattr(getattr(value, "kind", None), "choices", ())
        return str(value) if (bare or is_case) and BARE_NAME.fullmatch(value) else quoted(value)
    if isinstance(value, tuple):
        return f"[{', '.join([text_of(item, bare) for item in value])}]"
    if isinstance(value, dict):
        return f"{{{', '.join([f'{name_text(name)} = {text_of(item, bare)}' for name, item in value.items()])}}}"
    if isinstance(value, Interned):
        return f"({value})" if isinstance(value, AffineExpr) else str(value)
    hint = "; type_of(...) gives its type" if isinstance(value, Value) else ""
    raise Invalid(f"{describe(value) if isinstance(value, float) else noun(value)} cannot be a parameter{hint}")


class ModuleParser(Parser):
    """Reads text as if it stood in the module: with its aliases, and in the spelling that it has for each type."""

    def __init__(self, read: Reader, text: str) -> None:
        super().__init__(Source(text), read.registry)
        self.aliases = dict(read.module.aliases) if _names_alias(text) else {}
        self.read = read

    def _settled(self, text: str, known: bool) -> str:
        own, key = super()._settled(text, known), self.read.memo.then(ModuleParser)
        if key.note is NOTHING:
            key.note = _spellings(self.read)
        return str(key.note.setdefault(_meaning(self.read, own), own))


def _names_alias(text: str) -> bool:
    return any("." not in name for name in ALIAS.findall(text))


def _spellings(read: Reader) -> dict[object, str]:
    used: dict[Interned, None] = {}
    for op in read.module.op.nested():
        arguments = [argument.type for block in op.blocks() for argument in block.arguments]
        used.update(dict.fromkeys([op.attrs, *op.result_types, *arguments]))
    opaque = [part for part in references(used, read.module.aliases) if isinstance(part, DialectType | DialectAttr)]
    return {_meaning(read, part.text): part.text for part in opaque if not part.bulky}


def _meaning(read: Reader, text: str) -> object:
    aliases, before = read.module.aliases, ""
    while text != before and len(text) < _MAX_SPELLED:
        before, text = text, re.sub(rf"(?a){STRING}|{ALIAS.pattern}", lambda x: str(aliases.get(x[0], x[0])), text)
    return meaning(
        re.sub(rf"{STRING}|(?<![\w.])({FLOAT})", lambda x: f"{float(x[1]):.17e}" if x[1] else x[0], dotted(text))
    )
