"""The types that each op is used on, where its verifier accepts more than its specification does."""

from __future__ import annotations

from rewrite_engine.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    ComplexType,
    DialectType,
    FloatType,
    IntegerType,
    Type,
)

FLOATS = (F32, F64, F16, BF16)
INTEGERS = (I32, I8, I64, I16)
UNSIGNED = (IntegerType(8, "unsigned"), IntegerType(32, "unsigned"))
# The first are the ones that a counterexample should use if it can.
ELEMENTS = (I32, F32, I8, I1, F64, I64, F16, BF16, I16, INDEX, *UNSIGNED, ComplexType(F32))

_HLO = ("stablehlo", "mhlo", "chlo")
_TOSA_FLOATS = (F32, F16, BF16)
_TOSA_NUMBERS = (I32, *_TOSA_FLOATS, I8, I16)
_TOSA = {
    name: elements
    for names, elements in (
        ("ceil floor erf exp log reciprocal rsqrt sigmoid tanh sin cos pow", _TOSA_FLOATS),
        ("bitwise_not bitwise_and bitwise_or bitwise_xor clz intdiv", INTEGERS),
        ("logical_left_shift logical_right_shift arithmetic_right_shift", INTEGERS),
        ("logical_not logical_and logical_or logical_xor reduce_all reduce_any", (I1,)),
        ("abs add sub mul negate clamp maximum minimum equal greater greater_equal argmax", _TOSA_NUMBERS),
        ("reduce_sum reduce_product reduce_max reduce_min", _TOSA_NUMBERS),
    )
    for name in names.split()
}
# The order of the terms is up to the implementation, and so the last bits of a float result are too.
_UNORDERED = ("dot", "dot_general", "einsum", "convolution", "reduce", "reduce_window", "reduce_sum", "reduce_product")


def operand_elements(name: str, extra: tuple[Type, ...] = ()) -> tuple[Type, ...]:
    """The element types to try for an op's operands. `extra` are more that someone has asked for."""
    dialect, _, op = name.partition(".")
    if dialect == "tosa":
        return _TOSA.get(op, (*_TOSA_NUMBERS, I1))
    elements = tuple(dict.fromkeys((*ELEMENTS, *extra)))
    if dialect in _HLO:
        return tuple([type for type in elements if type is not INDEX])
    if dialect in ("linalg", "scf", "memref", "tensor"):
        return tuple([type for type in elements if type in extra or type in (*INTEGERS, *FLOATS, I1, INDEX)])
    return elements


def may_be_unranked(name: str) -> bool:
    return name.partition(".")[0] not in _HLO


def sums_in_any_order(name: str) -> bool:
    dialect, _, op = name.partition(".")
    return dialect in (*_HLO, "tosa") and op in _UNORDERED


def only_producer(type: Type) -> str | None:
    """The op that must give a type which no function argument can have."""
    return "tosa.const_shape" if isinstance(type, DialectType) and type.text.startswith("!tosa.shape") else None


def poison_source(user: str, element: Type) -> tuple[str, dict[str, tuple[str, ...]]] | None:
    """A binary op and attributes that give poison for some inputs, if the dialect of `user` has poison."""
    if user.partition(".")[0] not in ("arith", "math"):
        return None
    if isinstance(element, FloatType):
        return "arith.addf", {"fastmath": ("ninf",)}
    return "arith.addi", {"overflowFlags": ("nsw",)}
