"""The arith dialect."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rewrite_engine.dialects.shared import safety
from rewrite_engine.ir.definitions import Attrs, Invalid
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import DYNAMIC, I1, I32, INDEX, ShapedType, TensorType, Type, element_type
from rewrite_engine.numerics.extents import compatible
from rewrite_engine.opdef.declare import Dialect
from rewrite_engine.opdef.format import Directive
from rewrite_engine.opdef.kinds import EnumKind, FlagsKind, Kind
from rewrite_engine.opdef.signature import TYPE_FUNCTIONS

if TYPE_CHECKING:
    from rewrite_engine.text.op_parser import OpParser
    from rewrite_engine.text.op_printer import OpPrinter
    from rewrite_engine.text.state import State

_FAST = "reassoc nnan ninf nsz arcp contract afn"
KINDS: dict[str, Kind] = {
    "fastmath": FlagsKind(_FAST, "#arith.fastmath<{}>", {"fast": _FAST}, ","),
    "overflow": FlagsKind("nsw nuw", "#arith.overflow<{}>"),
    "int_predicate": EnumKind("eq ne slt sle sgt sge ult ule ugt uge"),
    "float_predicate": EnumKind("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"),
    "rounding": EnumKind("to_nearest_even downward upward toward_zero to_nearest_away", type=I32),
}

# Pieces of signatures and formats, which the math dialect shares.
INTEGERS = "like(signless | index)"
FLOATS = "like(float)"
FASTMATH = "promise fastmath: fastmath = <none>"
FASTMATH_SYNTAX = "(`fastmath` `` $fastmath^)?"
RESULT_SYNTAX = "attr-dict `:` type($result)"

_FIXED = "like(signless)"
_OVERFLOW = "promise overflowFlags: overflow = <none>"
_OVERFLOW_SYNTAX = "(`overflow` `` $overflowFlags^)?"
_EXACT = "promise isExact: unit", "(`exact` $isExact^)?"
_CAST_SYNTAX = "attr-dict `:` type($in) `to` type($out)"


def same_shapes(first: Type, second: Type, exact: bool = False) -> None:
    """Raise `Invalid` unless both are scalars, or the same sort of container with shapes that may be equal."""
    fits = not isinstance(first, ShapedType) and not isinstance(second, ShapedType)
    if isinstance(first, ShapedType) and isinstance(second, type(first)):
        a, b = first.shape, second.shape
        if a is None or b is None:
            if a != b and isinstance(first, TensorType):
                raise Invalid(f"needs a rank in both or neither of {first} and {second}")
            return
        fits = len(a) == len(b) and all(x == y or (DYNAMIC in (x, y) and not exact) for x, y in zip(a, b, strict=True))
        fits = fits and getattr(first, "scalable", ()) == getattr(second, "scalable", ())
    if not fits:
        raise Invalid(f"needs operands and results of one shape, not {first} and {second}")


def is_compatible(first: Type, second: Type) -> bool:
    """Whether they are ranked tensors that differ only in the sizes that they leave open."""
    if not (isinstance(first, TensorType) and isinstance(second, TensorType)):
        return False
    alike = first.element is second.element and first.encoding is second.encoding
    return alike and first.rank == second.rank and compatible(first.shape, second.shape)


def _verify_constant(op: Op, attrs: Attrs) -> None:
    if getattr(op.type, "signedness", "signless") != "signless":
        raise Invalid(f"must have a signless integer type, not {op.type}")
    if not isinstance(op.type, ShapedType) and not isinstance(attrs["value"], (int, float)):
        raise Invalid("holds an integer, a float, or a constant of shaped type")


def _verify_select(op: Op, attrs: Attrs) -> None:
    condition, mask = op.operands[0].type, TYPE_FUNCTIONS["bool"](op.type)
    if condition not in (I1, mask):
        raise Invalid(f"needs a condition of type i1 or of the result's shape, not {condition}")


def _parse_select_types(p: OpParser, state: State, *names: str) -> None:
    first = p.type()
    condition, result = (first, p.type()) if p.accept(",") else (I1, first)
    state.types.update(condition=[condition], result=[result])


def _print_select_types(p: OpPrinter, op: Op, *names: str) -> str:
    condition = op.operands[0].type
    return p.types([op.type] if condition is I1 else [condition, op.type])


OPS = Dialect("arith", KINDS, {"SelectTypes": Directive(_parse_select_types, _print_select_types)})


def _binary(names: str, traits: str, types: str, attribute: str = "", syntax: str = "", **hooks: object) -> None:
    signature = f"(lhs: T is {types}, rhs: T) {{{attribute}}} -> (result: T)"
    syntax = f"$lhs `,` $rhs {syntax} {RESULT_SYNTAX}"
    OPS.add(names, signature, f"pure elementwise {traits}", syntax, stands_for=is_compatible, **hooks)


def _cast(
    names: str,
    source: str,
    target: str,
    need: tuple[str, Callable[[Any, Any], bool]] | None = None,
    attributes: str = "",
    syntax: str = "",
    **hooks: object,
) -> None:
    """`need` is what the element types must satisfy, in words and as a test."""

    def verify(op: Op, attrs: Attrs) -> None:
        for operand in op.operands if isinstance(op.operands[-1].type, ShapedType) else op.operands[:1]:
            same_shapes(operand.type, op.type, exact=isinstance(op.type, TensorType))
        before, after = element_type(op.operands[0].type), element_type(op.type)
        if need and not need[1](before, after):
            raise Invalid(f"cannot cast {before} to {after}: {need[0]}")

    signature = (
        f"(in: {source}{', scale: like(float)' * names.startswith('scaling')}) {{{attributes}}} -> (out: {target})"
    )
    OPS.add(names, signature, "pure elementwise", syntax or f"$in {_CAST_SYNTAX}", verify=verify, **hooks)


def _widths(words: str, compare: Callable[[int, int], bool]) -> tuple[str, Callable[[Any, Any], bool]]:
    return f"the result must be {words}", lambda before, after: compare(after.width, before.width)


OPS.add("constant", "{value: typed T} -> (result: T)", "constant", "attr-dict $value", verify=_verify_constant)

_binary("addi muli", "commutative", INTEGERS, _OVERFLOW, _OVERFLOW_SYNTAX)
_binary("subi shli", "", INTEGERS, _OVERFLOW, _OVERFLOW_SYNTAX)
_binary("shrsi shrui", "", INTEGERS, *_EXACT)
_binary("divsi", "", INTEGERS, *_EXACT, safe_if=safety.safe_divisor(signed=True))
_binary("divui", "", INTEGERS, *_EXACT, safe_if=safety.safe_divisor(signed=False))
_binary("andi ori xori maxsi maxui minsi minui", "commutative", INTEGERS)
_binary("ceildivsi floordivsi remsi", "", INTEGERS, safe_if=safety.safe_divisor(signed=True))
_binary("ceildivui remui", "", INTEGERS, safe_if=safety.safe_divisor(signed=False))
_binary("addf", "commutative", FLOATS, FASTMATH, FASTMATH_SYNTAX, rounds="sum")
_binary("subf", "", FLOATS, FASTMATH, FASTMATH_SYNTAX, rounds="sum")
_binary("mulf", "commutative", FLOATS, FASTMATH, FASTMATH_SYNTAX, rounds="product")
_binary("divf", "", FLOATS, FASTMATH, FASTMATH_SYNTAX, rounds="quotient")
_binary("maximumf minimumf maxnumf minnumf", "commutative", FLOATS, FASTMATH, FASTMATH_SYNTAX)
_binary("remf", "", FLOATS, FASTMATH, FASTMATH_SYNTAX)
OPS.add(
    "negf",
    f"(operand: T is {FLOATS}) {{{FASTMATH}}} -> (result: T)",
    "pure elementwise",
    f"$operand {FASTMATH_SYNTAX} {RESULT_SYNTAX}",
)
OPS.add(
    "addui_extended",
    f"(lhs: T is {INTEGERS}, rhs: T) -> (sum: T, overflow: bool(T))",
    "pure elementwise commutative",
    "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
)
OPS.add(
    "mulsi_extended mului_extended",
    f"(lhs: T is {INTEGERS}, rhs: T) -> (low: T, high: T)",
    "pure elementwise commutative",
    "$lhs `,` $rhs attr-dict `:` type($lhs)",
)
OPS.add(
    "cmpi",
    f"(lhs: T is {INTEGERS}, rhs: T) {{predicate: int_predicate}} -> (result: bool(T))",
    "pure elementwise",
    "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
)
OPS.add(
    "cmpf",
    f"(lhs: T is {FLOATS}, rhs: T) {{predicate: float_predicate, {FASTMATH}}} -> (result: bool(T))",
    "pure elementwise",
    f"$predicate `,` $lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($lhs)",
)
OPS.add(
    "select",
    "(condition: like(i1), true_value: T, false_value: T) -> (result: T)",
    "pure elementwise",
    "$condition `,` $true_value `,` $false_value attr-dict `:` custom<SelectTypes>()",
    verify=_verify_select,
)

_WIDER, _NARROWER = _widths("wider", operator.gt), _widths("narrower", operator.lt)
_BITS = "like(signless | float) | memref(signless | float)"
_INDICES = f"{INTEGERS} | memref(signless | index)"
_SOME_FASTMATH = "promise fastmath?: fastmath = <none>"
_ROUNDING = f"roundingmode?: rounding, {_SOME_FASTMATH}"
_ROUNDING_SYNTAX = f"($roundingmode^)? {FASTMATH_SYNTAX}"
_SCALING_SYNTAX = "attr-dict `:` type($in) `,` type($scale) `to` type($out)"
_cast("extsi extui", _FIXED, _FIXED, _WIDER)
_cast("trunci", _FIXED, _FIXED, _NARROWER, _OVERFLOW, f"$in {_OVERFLOW_SYNTAX} {_CAST_SYNTAX}")
_cast("extf", FLOATS, FLOATS, _WIDER, _SOME_FASTMATH, f"$in {FASTMATH_SYNTAX} {_CAST_SYNTAX}")
_cast("truncf", FLOATS, FLOATS, _NARROWER, _ROUNDING, f"$in {_ROUNDING_SYNTAX} {_CAST_SYNTAX}", rounds="narrowing")
_cast("scaling_extf", FLOATS, FLOATS, _WIDER, _SOME_FASTMATH, f"$in `,` $scale {FASTMATH_SYNTAX} {_SCALING_SYNTAX}")
_cast("scaling_truncf", FLOATS, FLOATS, _NARROWER, _ROUNDING, f"$in `,` $scale {_ROUNDING_SYNTAX} {_SCALING_SYNTAX}")
_cast("sitofp uitofp", _FIXED, FLOATS)
_cast("fptosi fptoui", FLOATS, _FIXED)
_cast("bitcast", _BITS, _BITS, _widths("as wide", operator.eq))
_cast(
    "index_cast index_castui", _INDICES, _INDICES, ("one side must be index", lambda a, b: (a is INDEX) != (b is INDEX))
)
