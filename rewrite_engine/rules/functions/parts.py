"""The parts of types and attributes, which variables inside them bind and fill in."""

from __future__ import annotations

from rewrite_engine.ir.attributes import BARE_NAME, Attribute
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.ir.types import Type
from rewrite_engine.rules.holes.filling import filled
from rewrite_engine.rules.holes.matching import matched
from rewrite_engine.rules.holes.written import written
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Items, describe


def keyword(word: str) -> str:
    """The same string, to be filled in without quotes, as in `#toy.mode<fast>`. It is one word, or `?`."""
    if not isinstance(word, str) or not (word == "?" or BARE_NAME.fullmatch(word)):
        raise Invalid(f"{describe(word)} is not one word")
    found: str = written(str(word), str(word))
    return found


# Rules do not call the rest by name: a type or attribute with variables in it compiles to these.


def _parts(read: Reader, template: str, subject: Data) -> Items | None:
    item = getattr(subject, "attribute", subject)
    if not isinstance(item, (Type, Attribute)):
        return None
    key = read.memo.then(_parts).then(template).then(item)
    if key.note is NOTHING:
        key.note = matched(read, template, item)
    found: Items | None = key.note
    return found


def _filled(read: Reader, template: str, values: Items) -> Data:
    key = read.key_for(template, values)
    if key.note is NOTHING:
        key.note = filled(read, template, values)
    return key.note


def _type(read: Reader, template: str, *values: Data) -> Type:
    found: Type = _filled(read, template, values)
    return found


def _attribute(read: Reader, template: str, *values: Data) -> Attribute:
    found: Attribute = _filled(read, template, values)
    return found
