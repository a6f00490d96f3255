"""Which types LLVM's ops take, and the types that follow from others."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rewrite_engine.dialects.llvm.spelling import VOID, parts, struct_of
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import I1, DialectType, FloatType, FunctionType, IntegerType, Type, VectorType
from rewrite_engine.ir.verifier import brief
from rewrite_engine.numerics.extents import Attrs

_FLOATS = ("f16", "bf16", "f32", "f64", "f80", "f128", "!llvm.ppc_fp128")


def is_pointer(type: Type) -> bool:
    return isinstance(type, DialectType) and type.text.partition("<")[0] == "!llvm.ptr"


def _is_integer(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.signedness == "signless"


def _is_float(type: Type) -> bool:
    return isinstance(type, (FloatType, DialectType)) and str(type) in _FLOATS


def is_value(type: Type) -> bool:
    """Whether LLVM's ops take this type, whatever it is made of. Other dialects may add such types."""
    if isinstance(type, VectorType):
        return type.rank == 1
    return _is_integer(type) or _is_float(type) or isinstance(type, DialectType)


def _or_vector(test: Callable[[Type], bool]) -> Callable[[Type], bool]:
    return lambda type: type.rank == 1 and test(type.element) if isinstance(type, VectorType) else test(type)


# A plural also stands for a vector of such things.
CLASSES: dict[str, Callable[[Type], bool]] = {
    "value": is_value,
    "pointer": is_pointer,
    "aggregate": lambda type: parts(type).keyword in ("struct", "array"),
    "lanes": lambda type: isinstance(type, VectorType) and is_value(type),
    "pointers": _or_vector(is_pointer),
    "integers": _or_vector(_is_integer),
    "floats": _or_vector(_is_float),
    "bools": _or_vector(lambda type: type is I1),
}
FUNCTIONS: dict[str, Callable[[Type], Type]] = {"flagged": lambda type: struct_of(type, I1)}


def signature(type: Type) -> FunctionType | None:
    """The inputs and results of an `!llvm.func`."""
    if parts(type).keyword != "func":
        return None
    result, *inputs = parts(type).members
    return FunctionType(inputs, [] if result is VOID else [result])


def member(type: Type, position: Sequence[int]) -> Type:
    """The type at a position in nested structs and arrays."""
    for index in position:
        found = parts(type)
        if found.keyword not in ("struct", "array"):
            raise Invalid(f"cannot index into {brief(type)}, which is not a struct or an array")
        if not 0 <= index < (found.number if found.keyword == "array" else len(found.members)):
            raise Invalid(f"position {index} is out of bounds for {brief(type)}")
        type = found.members[0 if found.keyword == "array" else index]
    return type


def extracted(types: Sequence[Type], attrs: Attrs) -> list[Type]:
    return [member(types[0], attrs["position"])]


def shuffled(types: Sequence[Type], attrs: Attrs) -> list[Type]:
    source, mask = types[0], attrs["mask"]
    if not isinstance(source, VectorType) or not mask:
        raise Invalid("needs vectors, and a mask that is not empty")
    if source.scalable and any(mask):
        raise Invalid("can shuffle scalable vectors only with a mask of zeros")
    return [VectorType([len(mask)], source.element, source.scalable)]
