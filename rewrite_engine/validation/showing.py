"""Arrays and differences in words."""

from __future__ import annotations

import numpy as np

from rewrite_engine.interpreter.errors import RunError
from rewrite_engine.interpreter.run import Elements
from rewrite_engine.numerics.formats import Array
from rewrite_engine.validation.baseline import Difference

# An array of more elements is shown by its shape alone.
MAX_SHOWN = 96


def _number(value: Array, poison: bool, free_sign: bool) -> str:
    if poison:
        return "poison"
    text = str(value).lower()
    if value.dtype.kind not in "biuOc" and text.lstrip("-").isdigit():
        text += ".0"
    return f"{text} (or as if a zero or a NaN had the other sign)" if free_sign else text


def array_text(value: Array | Elements) -> str:
    data, poison, free = (value.data, value.poison, value.free_sign) if isinstance(value, Elements) else (value, 0, 0)
    if data.size > MAX_SHOWN:
        return f"an array of shape {list(data.shape)}"
    poison, free = np.broadcast_to(poison, data.shape), np.broadcast_to(free, data.shape)

    def text(index: tuple[int, ...]) -> str:
        if len(index) == data.ndim:
            return _number(data[(*index, ...)], poison[index], free[index])
        return f"[{', '.join([text((*index, at)) for at in range(data.shape[len(index)])])}]"

    return text(())


def summary(difference: Difference) -> str:
    """The first thing that differs, in one line."""
    _, before, after, name, index = difference
    if isinstance(after, RunError):
        return f"it now fails: {after.message}"
    if name not in after:
        return f"{name} is gone"
    if index is None:
        return f"{name} had the shape {list(before[name].data.shape)} and now has {list(after[name].data.shape)}"
    old, new = (array_text(Elements(*[x[(*index, ...)] for x in side[name]])) for side in (before, after))
    return f"{name}{f' at {list(index)}' if index else ''} was {old} and is now {new}"
