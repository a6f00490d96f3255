"""The ops of math as solver terms. Those without one right result are known only by name."""

from __future__ import annotations

import z3

from rewrite_engine.dialects.arith.encodings import encodings, with_fastmath
from rewrite_engine.symbolic import floats, integers
from rewrite_engine.symbolic.pointwise import Function, Step, fused, opaque, plain, rounding
from rewrite_engine.symbolic.terms import Term


def _copy_sign(step: Step, x: Term, sign: Term) -> Term:
    """A NaN may have either sign."""
    negative = z3.If(z3.fpIsNaN(sign), step.path.boolean(), z3.fpIsNegative(sign))
    return z3.If(negative, -z3.fpAbs(x), z3.fpAbs(x))


def _test(test: Function) -> Function:
    return with_fastmath(lambda step, x: integers.bit(test(x)))


_MODES = {"ceil": z3.RTP, "floor": z3.RTN, "trunc": z3.RTZ, "round": z3.RNA, "roundeven": z3.RNE}
_UNARY = {name: with_fastmath(rounding(mode)) for name, mode in _MODES.items()} | {
    "absf": with_fastmath(plain(z3.fpAbs)),
    "sqrt": with_fastmath(lambda step, x: z3.fpSqrt(z3.RNE(), x)),
    "absi": plain(integers.absolute),
    "ctlz": lambda step, x: integers.zeros(x, leading=True),
    "cttz": lambda step, x: integers.zeros(x, leading=False),
    "ctpop": plain(integers.population),
}
_INEXACT = (
    "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 rsqrt sin sinh "
    "tan tanh"
)
_inexact = with_fastmath(opaque, signs=(0, 1))
_TESTS = {"isfinite": floats.is_finite, "isinf": z3.fpIsInf, "isnan": z3.fpIsNaN, "isnormal": z3.fpIsNormal}
_TERNARY = {
    "fma": with_fastmath(fused),
    "clampf": with_fastmath(lambda step, x, least, most: floats.maximum(floats.minimum(x, most), least)),
}

ENCODINGS = (
    encodings("TT", _UNARY | dict.fromkeys(_INEXACT.split(), _inexact))
    | encodings("TB", {name: _test(test) for name, test in _TESTS.items()})
    | encodings("TTT", {"copysign": with_fastmath(_copy_sign, signs=(1,)), "atan2": _inexact, "powf": _inexact})
    | encodings("TTTT", _TERNARY)
)
