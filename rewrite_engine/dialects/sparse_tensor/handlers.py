"""Runs the sparse_tensor ops that need more than a kernel."""

from __future__ import annotations

import numpy as np

from rewrite_engine.interpreter.machine import Attrs, Frame, Handler, Values
from rewrite_engine.ir.ops import Op
from rewrite_engine.numerics.arrays import dtype_of
from rewrite_engine.numerics.marks import alike, settled, split


def _sparse_unary(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    """Sparse tensors are held dense, with a positive zero for each absent entry."""
    x, (present, absent) = values[0], op.regions
    data = split(x)[0]
    stored = (data != 0) | (np.signbit(data.real) | np.signbit(data.imag) if data.dtype.kind in "fVc" else False)
    if_stored = if_absent = np.zeros((), dtype_of(op.type))
    if present.blocks and stored.any():
        # Absent lanes repeat a stored entry, so that they cannot fault where no stored one does.
        (if_stored,) = frame.run(present, [np.where(stored, x, np.asarray(x)[stored][:1].reshape(()))])
    if absent.blocks and not stored.all():
        (if_absent,) = frame.run(absent)
    return [settled(np.where(stored, *alike([if_stored, if_absent])))]


HANDLERS: dict[str, Handler] = {
    "load": lambda frame, op, attrs, values: values,
    "unary": _sparse_unary,
}
LANEWISE = ("unary",)
