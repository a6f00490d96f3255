"""What the ops of some functions say about how to test them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from rewrite_engine.interpreter.run import Interpreter
from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.dense import DenseAttr
from rewrite_engine.ir.types import ComplexType, FloatType, TensorType, Type, element_type
from rewrite_engine.numerics.arrays import format_of, to_array
from rewrite_engine.numerics.floats import limits, widen
from rewrite_engine.numerics.formats import Array, Format, Unsupported, part_format
from rewrite_engine.sampling.domains import domain_of
from rewrite_engine.validation.inputs import Number

MAX_CONSTANTS = 16
# Between these, a few products neither overflow nor underflow, and a sum does not lose its smaller term.
ORDINARY = (1 / 64, 16)


class Survey:
    """`epsilon` is the rounding error of the coarsest float type, and `largest` where the narrowest one ends."""

    def __init__(self, interpreter: Interpreter, names: Sequence[str]) -> None:
        module = interpreter.machine.module
        functions = [name for name in names if name in interpreter.functions]
        ops = (op for name in functions for op in interpreter.functions[name].walk())
        self.reordered = False
        self.constants: dict[Format, list[Number]] = {}
        self._attributes: list[Attribute] = []
        self.kinds: dict[tuple[str, OpAttributes], int] = {}
        types = {type for name in functions[:1] for type in interpreter.argument_types(name)}
        for name, attrs, own in dict.fromkeys((op.name, op.attrs, op.result_types) for op in ops):
            types.update(own)
            self.kinds.setdefault((name, attrs), len(self.kinds))
            self.reordered |= domain_of(module.registry, name).sums_in_any_order()
            definition = module.registry.get(name)
            if definition and definition.constant in attrs.all:
                self._note_constant(attrs.all[definition.constant], own[0])
        # An entry that is not stored is a zero without a sign.
        self.sparse = any(isinstance(type, TensorType) and "#sparse_tensor." in str(type.encoding) for type in types)
        self.floats = floats_among(types)
        self.epsilon = coarsest(self.floats)
        self.largest = min([float(limits(format).max) for format in self.floats], default=np.inf)

    def _note_constant(self, attribute: Attribute, type: Type) -> None:
        number = getattr(attribute.splat if isinstance(attribute, DenseAttr) else attribute, "value", None)
        format = known_format(type)
        if format and isinstance(number, int | float):
            known = self.constants.setdefault(format, [])
            known += [number] * (len(known) < MAX_CONSTANTS)
        if format and not format.integral and (number is not None or isinstance(attribute, DenseAttr)):
            self._attributes.append(attribute)

    def is_extreme(self, more: Iterable[Array]) -> bool:
        """Whether a float among the constants or these arrays is neither zero nor of ordinary size."""
        sizes = (np.abs(widen(x)) for x in (*more, *map(to_array, self._attributes)) if x.dtype.kind not in "biuO")
        return not all(((size == 0) | ((size >= ORDINARY[0]) & (size <= ORDINARY[1]))).all() for size in sizes)


def floats_among(types: Iterable[Type]) -> tuple[Format, ...]:
    floats = [type for type in map(element_type, types) if isinstance(type, FloatType | ComplexType)]
    return tuple(sorted({part_format(format) for format in map(known_format, floats) if format}, key=repr))


def coarsest(floats: Iterable[Format]) -> float:
    """The greatest of their rounding errors."""
    return max([float(limits(format).eps) for format in floats], default=0)


def known_format(type: Type) -> Format | None:
    try:
        return format_of(type)
    except Unsupported:
        return None
