"""The language's operators, for operands whose kinds are not known until the rule runs."""

from __future__ import annotations

import operator
from collections.abc import Callable

from rewrite_engine.ir.affine import AffineExpr
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Value
from rewrite_engine.ir.types import I1, Type
from rewrite_engine.rules.runtime import affine
from rewrite_engine.rules.runtime.coercing import spread
from rewrite_engine.rules.runtime.values import MAX_LENGTH, Data, Declined, describe, limit_length, noun


def _checked(symbol: str, compute: Callable[[Data, Data], Data]) -> Callable[[Data, Data], Data]:
    def apply(a: Data, b: Data) -> Data:
        try:
            return compute(a, b)
        except TypeError:
            if isinstance(a, AffineExpr) or isinstance(b, AffineExpr):
                return affine.operate(symbol, a, b)
            raise Invalid(f"'{symbol}' cannot take {noun(a)} and {noun(b)}") from None
        except OverflowError:
            raise Invalid(f"an integer is too large to be a float for '{symbol}'") from None

    return apply


def _bounded(value: Data) -> Data:
    """A def that calls itself can double a number or a list at each step."""
    if isinstance(value, int):
        if value.bit_length() > MAX_LENGTH:
            raise Invalid(f"an integer may have at most {MAX_LENGTH:,} bits")
    elif isinstance(value, (tuple, str)):
        limit_length(len(value))
    return value


def _multiply(a: Data, b: Data) -> Data:
    items, count = (b, a) if isinstance(a, int) else (a, b)
    if type(items) is not int and isinstance(items, (tuple, str)) and isinstance(count, int):
        limit_length(len(items) * count)
    return _bounded(a * b)


def _divide(a: Data, b: Data) -> Data:
    if not b:
        raise Declined("{} is divided by zero", a)
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


def _remainder(a: Data, b: Data) -> Data:
    if isinstance(a, str):
        raise Invalid("'%' takes numbers; '+' joins strings")
    if not b:
        raise Declined("{} is divided by zero", a)
    return a % b


add = _checked("+", lambda a, b: _bounded(a + b))
subtract = _checked("-", operator.sub)
multiply = _checked("*", _multiply)
divide = _checked("/", _divide)
remainder = _checked("%", _remainder)
less = _checked("<", operator.lt)
at_most = _checked("<=", operator.le)
greater = _checked(">", operator.gt)
at_least = _checked(">=", operator.ge)
is_in = _checked("in", lambda item, items: item in items)
is_not_in = _checked("not in", lambda item, items: item not in items)


def negate(number: Data) -> Data:
    if isinstance(number, AffineExpr):
        return affine.operate("*", number, -1)
    if not isinstance(number, (int, float, complex)):
        raise Invalid(f"'-' cannot take {noun(number)}")
    return -number


def item_at(items: Data, key: Data) -> Data:
    try:
        return items[key]
    except (LookupError, TypeError):
        if isinstance(items, dict):
            raise Invalid(f"there is no field {describe(key)}") from None
        if isinstance(items, (tuple, str)) and isinstance(key, int):
            raise Invalid(f"there is no item {key} in a list of {len(items)}") from None
        raise Invalid(f"{noun(items)} cannot be indexed by {noun(key)}") from None


def result_at(op: Data, index: int) -> Value:
    results: tuple[Value, ...] = spread(op)
    if index >= len(results):
        raise Invalid(f"there is no result #{index}")
    return results[index]


def fields_of(struct: Data) -> dict[str, Data]:
    if not isinstance(struct, dict):
        raise Invalid(f"'...' between braces takes a struct, not {noun(struct)}")
    return struct


def attribute_type(value: Data) -> Type | None:
    """The type of the attribute that a plain value was read from."""
    return I1 if isinstance(value, bool) else getattr(getattr(value, "attribute", value), "type", None)


def is_spelled(a: Data, b: Data) -> bool:
    """`==` where one side is in MLIR's spelling, which a plain value equals if it was read from just that."""
    return bool(a == b or getattr(a, "attribute", a) is getattr(b, "attribute", b))


OPERATORS: dict[str, Callable[..., Data]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "%": remainder,
    "<": less,
    "<=": at_most,
    ">": greater,
    ">=": at_least,
    "==": operator.eq,
    "!=": operator.ne,
    "in": is_in,
    "not in": is_not_in,
    "not": operator.not_,
    "negate": negate,
    "[]": item_at,
    "#": result_at,
    "spelled": is_spelled,
    "attribute type": attribute_type,
}
