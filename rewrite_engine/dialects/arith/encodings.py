"""The ops of arith as solver terms, with poison and undefined behaviour as LLVM has them."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import z3

from rewrite_engine.symbolic import floats, integers, pointwise
from rewrite_engine.symbolic.integers import Binary, bit, resized
from rewrite_engine.symbolic.pointwise import Function, Step, on_floats, plain
from rewrite_engine.symbolic.sites import Encoding
from rewrite_engine.symbolic.terms import Term, Terms, any_of, both, either, implies, when

_WRAP_FLAGS = (("nsw", True), ("nuw", False))
_ROUNDINGS = {"downward": z3.RTN, "upward": z3.RTP, "toward_zero": z3.RTZ, "to_nearest_away": z3.RNA}


def _promising(step: Step, broken: Function) -> None:
    """Poison where a flag's promise is `broken` for its reading of the integers."""
    for flag, signed in _WRAP_FLAGS:
        if (promised := step.site.flag("overflowFlags", flag)) is not False:
            step.poison.append(both(promised, broken(signed)))


def _overflowing(function: Binary) -> Function:
    def compute(step: Step, a: Term, b: Term) -> Term:
        _promising(step, lambda signed: integers.overflows(function, a, b, signed))
        return function(a, b)

    return compute


def _is_exact(step: Step) -> bool:
    return "isExact" in step.site.definition.attributes and bool(step.site.attribute("isExact"))


def _shift(direction: str) -> Function:
    def compute(step: Step, x: Term, amount: Term) -> Term:
        found = integers.shift(direction, x, amount)
        _promising(step, lambda signed: integers.shift("arithmetic" if signed else "logical", found, amount) != x)
        step.poison += integers.is_oversized(amount), _is_exact(step) and found << amount != x
        return found

    return compute


def _division(signed: bool, rounding: int = 0) -> Function:
    """`rounding` is 1 for up, -1 for down and 0 for toward zero."""

    def compute(step: Step, a: Term, b: Term) -> Term:
        step.divides(a, b, overflows=signed)
        whole, inexact = (a / b, z3.SRem(a, b) != 0) if signed else (z3.UDiv(a, b), z3.URem(a, b) != 0)
        step.poison.append(_is_exact(step) and inexact)
        if not rounding:
            return whole
        rounded_up = (a < 0) != (b < 0) if signed else z3.BoolVal(False)
        return z3.If(both(inexact, rounded_up == (rounding < 0)), whole + rounding, whole)

    return compute


def _remainder(function: Binary) -> Function:
    def compute(step: Step, a: Term, b: Term) -> Term:
        step.divides(a, b, overflows=False)
        return function(a, b)

    return compute


def _truncate(step: Step, x: Term) -> Term:
    found = resized(x, step.width, False)
    _promising(step, lambda signed: resized(found, x.size(), signed) != x)
    return found


def _extended_product(signed: bool) -> Function:
    def compute(step: Step, a: Term, b: Term) -> Terms:
        return a * b, z3.Extract(2 * a.size() - 1, a.size(), integers.exact(operator.mul, a, b, signed))

    return compute


def _compare_integers(step: Step, a: Term, b: Term) -> Term:
    predicate = step.site.attribute("predicate")
    return bit(integers.compare(predicate[-2:], a, b, predicate[0] != "u"))


def _compare_floats(step: Step, a: Term, b: Term) -> Term:
    predicate, unordered = step.site.attribute("predicate"), floats.is_unordered(a, b)
    if predicate in ("true", "false"):
        return bit(predicate == "true")
    if predicate in ("ord", "uno"):
        return bit(unordered == (predicate == "uno"))
    return bit(z3.If(unordered, predicate[0] == "u", integers.compare(predicate[1:], a, b)))


def _number(function: Binary) -> Function:
    """`maxnumf` or `minnumf`, which may pick either of two zeros."""

    def compute(step: Step, a: Term, b: Term) -> Term:
        found = z3.If(z3.fpEQ(a, b), z3.If(step.site.liberty("tie"), a, b), function(a, b))
        return floats.ignoring_nan(a, b, found)

    return compute


def _to_integer(signed: bool) -> Function:
    def compute(step: Step, x: Term) -> Term:
        found, fits = floats.to_integer(x, step.width, signed)
        step.poison.append(z3.Not(fits))
        return found

    return on_floats(compute)


def _resize_float(step: Step, x: Term) -> Term:
    mode = "roundingmode" in step.site.definition.attributes and step.site.attribute("roundingmode")
    return floats.resized(x, step.output, _ROUNDINGS.get(mode or "", z3.RNE)())


def _breaks(nnan: Term, ninf: Term, numbers: Sequence[Term]) -> Term:
    return either(both(nnan, any_of(map(z3.fpIsNaN, numbers))), both(ninf, any_of(map(z3.fpIsInf, numbers))))


def _keep_to_matched_flags(step: Step) -> None:
    """These flags let an op give other numbers, so a new op may have only those that a matched op has."""
    site, matched = step.site, step.site.world.flags
    for flag in ("reassoc", "arcp", "contract", "afn"):
        if site.built:
            site.require(implies(site.flag("fastmath", flag), matched.get(flag, False)))
        else:
            matched[flag] = either(matched.get(flag, False), site.flag("fastmath", flag))


def _regrouped(step: Step, function: Function, operands: Terms, found: Term) -> Term:
    """Where two ops both have `reassoc`, `(a + b) + c` may be computed as `a + (b + c)` or as `b + (a + c)`."""
    for element, last in zip(step.operands, reversed(operands), strict=True):
        inner = element.step
        if isinstance(inner, Step) and inner.site.definition is step.site.definition:
            reassoc, nnan, ninf = (
                both(inner.site.flag("fastmath", flag), step.site.flag("fastmath", flag))
                for flag in ("reassoc", "nnan", "ninf")
            )
            a, b = (floats.as_float(operand.value, step.input) for operand in inner.operands)
            regroups, swaps = both(reassoc, step.site.liberty("regroup")), step.site.liberty("swap")
            first, pair = when(swaps, b, a), when(swaps, function(step, a, last), function(step, b, last))
            other = when(swaps, function(step, b, function(step, a, last)), function(step, a, function(step, b, last)))
            given = [each.poison for each in (*inner.operands, *step.operands) if each is not element]
            poison = either(*given, _breaks(nnan, ninf, [first, pair, other]))
            step.poison[:] = [when(regroups, poison, any_of(step.poison))]
            return when(regroups, other, found)
    return found


def with_fastmath(function: Function, signs: tuple[int, ...] = (), associative: bool = False) -> Function:
    """A function on floats, under `nnan`, `ninf` and `nsz`.

    `signs` are the operands where the sign of a zero decides more than the sign of a zero result.
    """

    def compute(step: Step, *operands: Term) -> Term:
        nnan, ninf, nsz = (step.site.flag("fastmath", flag) for flag in ("nnan", "ninf", "nsz"))

        _keep_to_matched_flags(step)

        def unsigned(x: Term, name: str) -> Term:
            return x if nsz is False else when(both(nsz, z3.fpIsZero(x), step.site.liberty(name)), -x, x)

        found = function(step, *[unsigned(x, f"sign {n}") if n in signs else x for n, x in enumerate(operands)])
        step.poison.append(_breaks(nnan, ninf, [x for x in (*operands, found) if z3.is_fp(x)]))
        if associative and not step.site.built:
            found = _regrouped(step, function, operands, found)
        return unsigned(found, "sign") if z3.is_fp(found) else found

    return on_floats(compute)


def encodings(types: str, table: dict[str, Function]) -> dict[str, Encoding]:
    return {name: pointwise.pointwise(function, types, "exact") for name, function in table.items()}


_BINARY = {
    "addi": _overflowing(operator.add),
    "subi": _overflowing(operator.sub),
    "muli": _overflowing(operator.mul),
    "divsi": _division(True),
    "divui": _division(False),
    "ceildivsi": _division(True, 1),
    "ceildivui": _division(False, 1),
    "floordivsi": _division(True, -1),
    "remsi": _remainder(z3.SRem),
    "remui": _remainder(z3.URem),
    "andi": plain(operator.and_),
    "ori": plain(operator.or_),
    "xori": plain(operator.xor),
    "shli": _shift("left"),
    "shrsi": _shift("arithmetic"),
    "shrui": _shift("logical"),
    "maxsi": lambda step, a, b: integers.extreme("gt", a, b, True),
    "minsi": lambda step, a, b: integers.extreme("lt", a, b, True),
    "maxui": lambda step, a, b: integers.extreme("gt", a, b, False),
    "minui": lambda step, a, b: integers.extreme("lt", a, b, False),
    "addf": with_fastmath(pointwise.add, associative=True),
    "subf": with_fastmath(pointwise.subtract),
    "mulf": with_fastmath(pointwise.multiply, associative=True),
    "divf": with_fastmath(plain(floats.divide), signs=(1,)),
    "remf": with_fastmath(pointwise.opaque),
    "maximumf": with_fastmath(plain(floats.maximum)),
    "minimumf": with_fastmath(plain(floats.minimum)),
    "maxnumf": with_fastmath(_number(floats.maximum)),
    "minnumf": with_fastmath(_number(floats.minimum)),
}
_CASTS = {
    "extsi": lambda step, x: resized(x, step.width, True),
    "extui": lambda step, x: resized(x, step.width, False),
    "index_cast": lambda step, x: resized(x, step.width, True),
    "index_castui": lambda step, x: resized(x, step.width, False),
    "trunci": _truncate,
    "sitofp": lambda step, x: floats.from_integer(x, True, step.output),
    "uitofp": lambda step, x: floats.from_integer(x, False, step.output),
    "fptosi": _to_integer(True),
    "fptoui": _to_integer(False),
    "bitcast": lambda step, x: floats.as_bits(step.path, x),
    "extf": with_fastmath(_resize_float),
    "truncf": with_fastmath(_resize_float),
}

ENCODINGS = (
    encodings("TTT", _BINARY)
    | encodings("TU", _CASTS)
    | encodings("TT", {"negf": with_fastmath(plain(operator.neg))})
    | encodings("TTB", {"cmpi": _compare_integers, "cmpf": with_fastmath(_compare_floats)})
    | encodings("TTTT", {"mulsi_extended": _extended_product(True), "mului_extended": _extended_product(False)})
    | encodings("TTTB", {"addui_extended": lambda step, a, b: (a + b, bit(z3.ULT(a + b, a)))})
    | {"select": pointwise.pointwise(pointwise.select, "BTTT", "exact", scalars=[0])}
)
