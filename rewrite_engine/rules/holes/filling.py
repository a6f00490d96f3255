"""Puts values into the text of a type or attribute, and reads the result."""

from __future__ import annotations

from collections.abc import Iterator

from rewrite_engine.diagnostics import Error
from rewrite_engine.ir.attributes import Attribute, DialectAttr
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.names import split_name
from rewrite_engine.ir.parts import references
from rewrite_engine.ir.types import DYNAMIC, DialectType, Type
from rewrite_engine.ir.verifier import brief
from rewrite_engine.rules.holes.tokens import Tokens, separator_at, text_at, tokens_of
from rewrite_engine.rules.holes.written import ModuleParser, text_of
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.support import is_attribute_text
from rewrite_engine.rules.runtime.values import Data, Items, noun
from rewrite_engine.text.parser import ALIAS


def filled(read: Reader, template: str, values: Items) -> Type | Attribute:
    """Strings go in quotes, unless a declaration wants a bare word there, as for an enum."""
    faults = []
    is_declared = any(name in read.registry.parametric for name in ALIAS.findall(template))
    for bare in (False, True) if is_declared else (False,):
        text = _text(template, values, bare)
        try:
            return _read(read, text)
        except (Error, Invalid) as fault:
            faults.append(f"{brief(text)} is malformed: {fault.message if isinstance(fault, Error) else fault}")
    raise Invalid(faults[0])


def _opaque(item: Type | Attribute) -> list[str]:
    return [part.text for part in references([item], {}) if isinstance(part, DialectType | DialectAttr)]


def _read(read: Reader, text: str) -> Type | Attribute:
    p = ModuleParser(read, text)
    found = p.attribute() if is_attribute_text(text) else p.type()
    if not p.done:
        raise p.expected("nothing more")
    for inner in _opaque(found):
        if checks := read.registry.part(split_name(inner)[0][1:].partition(".")[0], "parameters"):
            checks.check(inner)
    return found


def _text(template: str, values: Items, bare: bool) -> str:
    pieces, position = list[str](), 0
    for start, end, text in _edits(tokens_of(template, True), iter(values), bare):
        pieces += template[position:start], text
        position = max(position, end)
    return "".join([*pieces, template[position:]])


def _edits(tokens: Tokens, values: Iterator[Data], bare: bool) -> Iterator[tuple[int, int, str]]:
    """The places to replace, in order, and their texts."""
    for index, token in enumerate(tokens):
        if token.inside:
            yield from _edits(token.inside, values, bare)
        if not token.is_hole:
            continue
        value, separator = next(values), separator_at(tokens, index)
        if token.is_rest and not isinstance(value, tuple):
            raise Invalid(f"'...' takes a list, not {noun(value)}")
        items = value if token.is_rest else (value,)
        texts = ["?" if separator == "x" and item == DYNAMIC else text_of(item, bare) for item in items]
        before, after = text_at(tokens, index - 1), text_at(tokens, index + 1)
        start, end = token.start, token.end
        # Sizes stand close together, and an empty list takes a separator with it.
        if after == separator and not items:
            end = tokens[index + 2].start if index + 2 < len(tokens) else tokens[index + 1].end
        elif before in (separator, ":") and not items:
            start = tokens[index - 1].start
        elif after == "x":
            texts[-1] += "x"
            end = tokens[index + 2].start if index + 2 < len(tokens) else tokens[index + 1].end
        yield start, end, ("x" if separator == "x" else ", ").join(texts)
