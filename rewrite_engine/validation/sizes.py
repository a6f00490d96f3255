"""Finds sizes for dynamic dimensions that a function accepts, such as `2*b` and `b` with `b >= 16`.

A function that is given wrong sizes stops at the first op that notices. So the search keeps any change that lets it get
further.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rewrite_engine.interpreter.errors import CheckFailed, LimitError, UndefinedBehavior
from rewrite_engine.interpreter.machine import ELEMENTS_PER_STEP, Limits
from rewrite_engine.interpreter.run import Elements, Interpreter
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import DYNAMIC, Type
from rewrite_engine.numerics.arrays import declared_shape, dtype_of
from rewrite_engine.validation.inputs import Parameter

CANDIDATES = (*range(2, 17), 1, 24, 32, 48, 64, 96, 100, 128, 224, 256, 512, 1024)
# A bound on one size may need all that are tied to it to grow together.
FACTORS = (2, 4, 8, 16)


def count_dynamic(types: Sequence[Type]) -> int:
    return sum((declared_shape(type) or ()).count(DYNAMIC) for type in types)


def fitting(interpreter: Interpreter, entry: str, sizes: list[int], steps: int) -> list[Parameter] | None:
    """Starts from `sizes`, one for each dynamic dimension, and gives up after so many steps of the interpreter."""
    types, machine = interpreter.argument_types(entry), interpreter.machine

    def progress(sizes: list[int]) -> float:
        """The number of ops that run before one objects. It is infinite if none does."""
        nonlocal steps
        costs: list[int] = []

        def observe(op: Op, results: list[Elements]) -> None:
            costs.append(1 + sum([x.data.size for x in results]) // ELEMENTS_PER_STEP)

        machine.limits = Limits()
        try:
            ones = [np.broadcast_to(np.ones((), dtype_of(type)), shape) for type, shape, _ in _parameters(types, sizes)]
            interpreter.evaluate(entry, ones, observe)
        except (UndefinedBehavior, CheckFailed, LimitError):
            steps -= len(types) + sum(costs)
            return len(costs)
        return math.inf

    best, last = progress(sizes), 0
    while best < math.inf:
        for changed, other in _neighbours(sizes, last):
            if steps < 0:
                return None
            if (found := progress(other)) > best:
                sizes, best, last = other, found, changed
                break
        else:
            return None
    return _parameters(types, sizes)


def _neighbours(sizes: list[int], start: int) -> Iterator[tuple[int, list[int]]]:
    """The likeliest changes first: to a size in use, and near the dimension that was changed last."""
    order = [*range(start, len(sizes)), *range(start)]
    related = [new for size in sizes for new in (2 * size, size // 2, size + 1, size - 1) if new > 0]
    for candidates in (sizes, [*related, *CANDIDATES, *[a + b for a in sizes[:4] for b in sizes[:4]]]):
        for index in order:
            for new in dict.fromkeys(size for size in candidates if size != sizes[index]):
                yield index, [*sizes[:index], new, *sizes[index + 1 :]]
                if candidates is not sizes and sizes.count(sizes[index]) > 1:
                    yield index, [new if size == sizes[index] else size for size in sizes]
        if candidates is sizes:
            yield from ((start, [size * factor for size in sizes]) for factor in FACTORS)


def _parameters(types: Sequence[Type], sizes: Sequence[int]) -> list[Parameter]:
    taken = iter(sizes)
    shapes = [(type, declared_shape(type)) for type in types]
    return [
        Parameter(type, (3,) if shape is None else tuple([next(taken) if n == DYNAMIC else n for n in shape]))
        for type, shape in shapes
    ]
