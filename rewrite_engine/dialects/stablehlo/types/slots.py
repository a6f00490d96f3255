"""The types that no op of stablehlo takes or gives."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid, Slot
from rewrite_engine.ir.types import (
    I1,
    INDEX,
    FloatType,
    IntegerType,
    MemRefType,
    TensorType,
    TupleType,
    Type,
    VectorType,
)

# The operands that list sizes or positions, one for each dimension. Only they and scatter's indices may hold `index`.
_STATIC_LISTS = {
    "output_shape",
    "output_dimensions",
    "shape",
    "edge_padding_low",
    "edge_padding_high",
    "interior_padding",
}
_LISTS = {*_STATIC_LISTS, "limit_indices", "strides", "slice_sizes"}


def verify_elements(slot: Slot, type: Type) -> None:
    if isinstance(type, TupleType):
        for item in type.types:
            verify_carried(slot, item)
    elif isinstance(type, (MemRefType, VectorType, IntegerType, FloatType)):
        raise Invalid(f"cannot have {type} as '{slot.name}'")
    elif isinstance(type, TensorType) and (
        slot.name in _LISTS or (slot.name, slot.constraint) == ("start_indices", "tensor")
    ):
        counts = type.element is INDEX or (isinstance(type.element, IntegerType) and type.element is not I1)
        if not counts or type.rank != 1 or (type.size is None and slot.name in _STATIC_LISTS):
            raise Invalid(f"needs a list of integers as '{slot.name}', not {type}")
    elif isinstance(type, TensorType) and type.element is INDEX and slot.name != "scatter_indices":
        raise Invalid(f"cannot have elements of type index in '{slot.name}'")


def verify_slot(slot: Slot, type: Type) -> None:
    if isinstance(type, TensorType) and type.shape is None:
        raise Invalid(f"needs a rank in '{slot.name}', not {type}")
    verify_elements(slot, type)


def verify_carried(slot: Slot, type: Type) -> None:
    """Tuples, loops and returns may also carry buffers."""
    if not isinstance(type, MemRefType):
        verify_slot(slot, type)
