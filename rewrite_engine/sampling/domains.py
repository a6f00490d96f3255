"""The types that each op is used on, where its verifier accepts more than its specification does."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.ir.definitions import Invalid, Registry
from rewrite_engine.ir.ops import Op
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
    ShapedType,
    TensorType,
    Type,
    VectorType,
)
from rewrite_engine.numerics.extents import Shape

FLOATS = (F32, F64, F16, BF16)
INTEGERS = (I32, I8, I64, I16)
# Rules tend to take for granted that a width is a power of two, is at least 8, or is at most 64.
ODD_INTEGERS = tuple(map(IntegerType, (7, 128, 4, 33)))
UNSIGNED = tuple([IntegerType(width, "unsigned") for width in (8, 32, 64)])
# The first are the ones that a counterexample should use if it can.
ELEMENTS = (I32, F32, I8, I1, F64, I64, F16, BF16, I16, INDEX, *UNSIGNED, ComplexType(F32), *ODD_INTEGERS)


class Domain:
    """What is true of the op named `op` in its dialect. A dialect's `domain.py` may name a subclass as `DOMAIN`."""

    tensors_only = False
    # Whether two buffers that an op is given may be one.
    may_overlap = True
    # The ops whose order of terms is up to the implementation, and so the last bits of a float result are too.
    unordered: tuple[str, ...] = ()
    # The other ops whose regions must be associative or an order, or else the result is up to the implementation.
    lawful: tuple[str, ...] = ()
    # The casts that are undefined when their operand turns out not to have the type.
    checked_casts: tuple[str, ...] = ()
    # The ops that may give a value though an operand is poison.
    discard_poison: tuple[str, ...] = ()

    def __init__(self, op: str) -> None:
        self.op = op

    def elements(self, extra: tuple[Type, ...]) -> tuple[Type, ...]:
        """The element types to try for its operands. `extra` are more that someone has asked for."""
        return tuple(dict.fromkeys((*ELEMENTS, *extra)))

    def fillers(self, type: Type) -> Sequence[str]:
        """Ops that may compute a value of this type in one of its regions. Some may trap, or read memory."""
        element = type.element if isinstance(type, TensorType | VectorType) else type
        reading = ("memref.load",) * (element is type)
        if isinstance(element, FloatType):
            return "arith.addf", "arith.subf", "arith.mulf", "arith.sitofp", *reading
        if element in (*INTEGERS, *ODD_INTEGERS, INDEX):
            return "arith.addi", "arith.subi", "arith.muli", "arith.divsi", "arith.index_cast", *reading
        return ("arith.xori", "arith.cmpi") if element is I1 else ()

    def may_be_unranked(self) -> bool:
        return False

    def check(self, types: Sequence[Type], shapes: Sequence[Shape | None]) -> None:
        """Raises `Invalid` for operand and result types that the dialect forbids."""

    def poison_source(self, element: Type) -> tuple[str, dict[str, tuple[str, ...]]] | None:
        """A binary op and attributes that give poison for some inputs, if the dialect has poison."""
        return None

    def only_producer(self) -> str | None:
        """Where `op` names a type that no function argument can have, the op that must give it."""
        return None

    def sums_in_any_order(self) -> bool:
        return self.op in self.unordered

    def has_lawful_regions(self) -> bool:
        return self.op in self.unordered or self.op in self.lawful

    def is_checked_cast(self) -> bool:
        return self.op in self.checked_casts

    def may_discard_poison(self) -> bool:
        return self.op in self.discard_poison


def domain_of(registry: Registry, name: str) -> Domain:
    dialect, _, op = registry.meaning(name).partition(".")
    make: type[Domain] = getattr(registry.part(dialect, "domain"), "DOMAIN", Domain)
    return make(op)


def check_specified(registry: Registry, op: Op) -> None:
    """Raises `Invalid` for a form that passes our verifier, but that the op's own dialect forbids."""
    types = [*[value.type for value in op.operands], *op.result_types]
    if any(isinstance(type, VectorType) and isinstance(type.element, ComplexType) for type in types):
        raise Invalid("a vector cannot hold complex numbers")
    domain_of(registry, op.name).check(types, [type.shape for type in types if isinstance(type, ShapedType)])


def only_producer(registry: Registry, type: Type) -> str | None:
    """The op that must give a type which no function argument can have."""
    return (
        domain_of(registry, type.text[1:].partition("<")[0]).only_producer() if isinstance(type, DialectType) else None
    )


def constant_dialect(user: str, type: Type) -> str:
    """The dialect whose constant op an op named `user` would take. Empty for the default one."""
    return user.partition(".")[0] if isinstance(type, TensorType) and type.element is not INDEX else ""
