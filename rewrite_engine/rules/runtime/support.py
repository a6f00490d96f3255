"""What generated code calls besides the reader, the draft, the operators and the built-in functions."""

from __future__ import annotations

import re
from sys import intern
from typing import NoReturn

from rewrite_engine.diagnostics import Span
from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.definitions import Invalid, Registry
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.types import Type
from rewrite_engine.rules.runtime.values import Data, Declined, describe
from rewrite_engine.text.reader import parse_attribute, parse_type


def is_attribute_text(text: str) -> bool:
    return bool(re.match(r"[-#0-9]|unit$|(dense|dense_resource|sparse|array|affine_map|affine_set|strided)<", text))


def parse_literal(text: str, registry: Registry | None = None) -> Type | Attribute:
    return parse_attribute(text, registry) if is_attribute_text(text) else parse_type(text, registry)


def unmet(span: Span) -> NoReturn:
    raise Declined("the clauses at {} do not hold", span)


def types_of(value: Value) -> tuple[Type, ...]:
    return value.result_types if isinstance(value, Op) else (value.type,)


def op_name(name: Data) -> str:
    if not isinstance(name, str) or not name:
        raise Invalid(f"expected the name of an op, not {describe(name)}")
    return intern(str(name))
