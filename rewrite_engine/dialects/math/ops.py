"""The math dialect."""

from rewrite_engine.dialects.arith.ops import (
    FASTMATH,
    FASTMATH_SYNTAX,
    FLOATS,
    INTEGERS,
    KINDS,
    RESULT_SYNTAX,
    is_compatible,
    same_shapes,
)
from rewrite_engine.opdef.declare import Dialect

_TRAITS = "pure elementwise"
_FLOAT_TAIL = f"{FASTMATH_SYNTAX} {RESULT_SYNTAX}"
_UNARY = f"(operand: T is {FLOATS}) {{{FASTMATH}}} -> (result: T)", _TRAITS, f"$operand {_FLOAT_TAIL}"
_BINARY = f"(lhs: T is {FLOATS}, rhs: T) {{{FASTMATH}}} -> (result: T)", _TRAITS, f"$lhs `,` $rhs {_FLOAT_TAIL}"

OPS = Dialect("math", KINDS)
OPS.add("absf ceil floor round roundeven trunc", *_UNARY)
OPS.add(
    "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p log2 rsqrt sin sinh sqrt "
    "tan tanh",
    *_UNARY,
    rounds="function",
)
OPS.add("copysign", *_BINARY, stands_for=is_compatible)
OPS.add("atan2 powf", *_BINARY, stands_for=is_compatible, rounds="function")
OPS.add(
    "fma",
    f"(a: T is {FLOATS}, b: T, c: T) {{{FASTMATH}}} -> (result: T)",
    _TRAITS,
    f"$a `,` $b `,` $c {_FLOAT_TAIL}",
    rounds="fused",
    stands_for=is_compatible,
)
OPS.add(
    "clampf",
    f"(value: T is {FLOATS}, min: T, max: T) {{{FASTMATH}}} -> (result: T)",
    _TRAITS,
    f"$value `to` ` ` `[` $min `,` $max `]` {_FLOAT_TAIL}",
    stands_for=is_compatible,
)
OPS.add(
    "isfinite isinf isnan isnormal",
    f"(operand: T is {FLOATS}) {{{FASTMATH}}} -> (result: bool(T))",
    _TRAITS,
    "$operand attr-dict `:` type($operand)",
)
OPS.add(
    "sincos",
    f"(operand: T is {FLOATS}) {{{FASTMATH}}} -> (sin: T, cos: T)",
    _TRAITS,
    f"$operand {FASTMATH_SYNTAX} attr-dict `:` type($operand)",
    rounds="function",
)
OPS.add(
    "fpowi",
    f"(lhs: T is {FLOATS}, rhs: {INTEGERS}) {{{FASTMATH}}} -> (result: T)",
    _TRAITS,
    f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs) `,` type($rhs)",
    rounds="function",
    verify=lambda op, attrs: same_shapes(op.type, op.operands[1].type),
)
OPS.add("absi ctlz cttz ctpop", f"(operand: T is {INTEGERS}) -> (result: T)", _TRAITS, f"$operand {RESULT_SYNTAX}")
OPS.add(
    "ipowi",
    f"(lhs: T is {INTEGERS}, rhs: T) -> (result: T)",
    _TRAITS,
    f"$lhs `,` $rhs {RESULT_SYNTAX}",
    stands_for=is_compatible,
)
