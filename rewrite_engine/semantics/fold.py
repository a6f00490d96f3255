"""Constant folding: the results of a pure op on constants, from the interpreter's own kernels.

A folded value is always one that running the op could give. NumPy is imported only once there is something to fold.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from rewrite_engine.semantics.kernels import DIALECTS

if TYPE_CHECKING:
    from rewrite_engine.ir.attributes import Attribute, OpAttributes
    from rewrite_engine.ir.definitions import OpDef, Registry
    from rewrite_engine.ir.ops import Op
    from rewrite_engine.ir.types import Type

# Ops that hold a constant operand, though no rule could build one of their type; and the attribute that holds it.
SHAPE_CONSTANTS = {"tosa.const_shape": "values"}


def fold(op: Op, registry: Registry) -> list[Attribute] | None:
    """The constant for each result of `op`, or None when it cannot or should not be folded."""
    constants = []
    for value in op.operands:
        producer = registry.get(value.name) if value.name else None
        holder = producer and (producer.constant or SHAPE_CONSTANTS.get(value.name))
        constant = value.attrs.all.get(holder) if holder else None  # type: ignore[attr-defined]
        if constant is None:
            return None
        constants.append(constant)
    definition = registry.get(op.name)
    if definition is None or definition.constant or definition.effect != "pure" or definition.terminator:
        return None
    if op.regions or op.outputs == () or op.name in SHAPE_CONSTANTS or op.dialect not in DIALECTS:
        return None
    if any(getattr(type, "size", 1) is None or getattr(type, "encoding", None) for type in op.result_types):
        return None
    compute = _computed if op.attrs.bulky or any(constant.bulky for constant in constants) else _remembered
    types = tuple([value.type for value in op.operands])
    found = compute(definition, op.attrs, tuple(constants), types, op.result_types)
    return None if found is None else list(found)


def _computed(
    definition: OpDef,
    attrs: OpAttributes,
    constants: tuple[Attribute, ...],
    types: tuple[Type, ...],
    results: tuple[Type, ...],
) -> list[Attribute] | None:
    from rewrite_engine.semantics.folding import compute

    return compute(definition, attrs, constants, types, results)


_remembered = lru_cache(maxsize=1 << 16)(_computed)
