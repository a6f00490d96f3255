"""Decides whether a new result may stand in for an old one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rewrite_engine.interpreter.run import Elements
from rewrite_engine.numerics.floats import rounded, widen
from rewrite_engine.numerics.formats import Array, Format, part_format, wrap
from rewrite_engine.validation.licence import Licence

# How far the order of a sum of doubles may move it, relative to the largest element.
REORDERING = 1e-11
# Even in double precision, an approximate rule may use constants that were written for single precision.
LEAST_TOLERANCE = 1e-6
# A shift is a bias if this share of at least so many distinct numbers has it.
BIASED_SHARE, BIASED_COUNT = 0.9, 16


class Tolerance(NamedTuple):
    """`epsilon` is the rounding error of the coarsest float type in play, and `largest` where the narrowest ends.

    `reordered` says that the program has sums whose order is not specified. With `finite`, results need only
    stay finite. `size` is how large the result gets, which a stated tolerance is a share of. With `unsigned_zeros`,
    one zero is as good as the other.
    """

    licence: Licence
    epsilon: float
    largest: float
    reordered: bool
    finite: bool = False
    size: float = 0.0
    unsigned_zeros: bool = False


def largest_finite(x: Array) -> float:
    sizes = np.abs(widen(x))
    return float(sizes.max(initial=0, where=np.isfinite(sizes)))


def recast(array: Array, format: Format) -> Array:
    """An array as a value of another type, as a conversion would pass it: the same bits if they fit, or else value."""
    if array.dtype == format.dtype and not format.integral:
        return array
    integral = array.dtype.kind in "biuO"
    if integral and format.integral:
        return wrap(array, format)
    if integral != format.integral and array.dtype.itemsize == format.dtype.itemsize:
        return np.array(array).view(format.dtype)
    with np.errstate(all="ignore"):
        return wrap(widen(array).real.astype(np.int64), format) if format.integral else rounded(widen(array), format)


def mismatches(old: Elements, new: Elements, format: Format, tolerance: Tolerance, nearby: Sequence[Array]) -> Array:
    """Where `new` may not replace `old`, of the same shape. `nearby` are the old results for almost the same inputs.

    Any NaN equals any NaN. Poison may become anything, and so may what hangs on a sign that was left open.
    """
    before, after = old.data, recast(new.data, format)
    with np.errstate(all="ignore"):
        if format.integral:
            wrong = np.asarray(before != after, bool) & (not (tolerance.finite and tolerance.epsilon))
            for other in nearby if tolerance.licence else ():
                wrong = wrong & (other == before)
        else:
            parts = (np.real, np.imag) if format.kind == "complex" else (np.asarray,)
            wrong = np.asarray(False)
            for part in parts:
                pair = widen(part(before)), widen(part(after))
                wrong = wrong | _floats_differ(*pair, part_format(format), tolerance, [part(x) for x in nearby])
        if not (old.marks.any() or new.marks.any()):
            return wrong
        open_ended = old.poison | (old.free_sign & ~new.poison & ((before != 0) | (after == 0) | format.integral))
        less_defined = new.poison | (new.free_sign & (not tolerance.licence))
    return (wrong | less_defined) & ~open_ended


def _floats_differ(old: Array, new: Array, format: Format, tolerance: Tolerance, nearby: Sequence[Array]) -> Array:
    licence, epsilon = tolerance.licence, tolerance.epsilon
    flipped = (np.signbit(old) != np.signbit(new)) & (not tolerance.unsigned_zeros)
    wrong = ((old != new) | flipped) & ~(np.isnan(old) & np.isnan(new))
    if not wrong.any() or not (licence or (tolerance.reordered and format.width == 64)):
        return wrong
    moved, scale = np.abs(old - new), largest_finite(old)
    if not licence:
        return wrong & ~((old != new) & (moved <= REORDERING * max(scale, 1)))
    # A result that swings with the last bits of the inputs cannot be held to more.
    swings = [np.where((x == old) | (np.isnan(x) & np.isnan(old)), 0, np.abs(x - old)) for x in map(widen, nearby)]
    swings = [np.where(np.isnan(swing), np.inf, swing) for swing in swings]
    swing = np.max(swings, 0) if swings else np.zeros(old.shape)
    # At a pole or at the end of the range, rounding decides whether the old result is finite too.
    brink = (swing > np.abs(old) / 2) | (np.abs(old) > min(tolerance.largest / 16, 1e30)) | np.isinf(swing)
    if tolerance.finite:
        return np.isfinite(old) & ~np.isfinite(new) & ~brink
    if licence.bounds:
        rtol, atol = licence.bounds
        return wrong & ~(np.isfinite(old) & (moved <= atol + rtol * np.abs(old)))
    stated = licence.stated * max(scale, tolerance.size)
    allowed = stated + 2 * epsilon * scale + 4 * sum(swings)
    if licence.unstated or licence.flags:
        allowed = allowed + max(math.sqrt(epsilon), LEAST_TOLERANCE) * scale + 32 * epsilon
    excused = (moved <= allowed) | np.isinf(allowed) | (brink & np.isfinite(old) & ~np.isfinite(new))
    # The old result has overflowed, where the new one is at the end of the range.
    excused |= np.isinf(old) & (new * np.sign(old) > tolerance.largest / 16)
    # Infinities of both signs made a NaN, and in another order they do not meet.
    excused |= np.isnan(old) & np.isinf(new) & licence.approximate
    # Of the flags, only `nsz` frees the sign of a zero.
    excused &= (old != new) | licence.approximate
    if epsilon > 1e-4:
        # Types of 16 bits have so wide an allowance that a wrong factor would fit in it.
        excused &= ~_biased(old, new, stated + np.maximum(4 * epsilon * np.abs(old), swing))
    return wrong & ~excused


def _biased(old: Array, new: Array, margin: Array) -> Array:
    """Where numbers have grown or shrunk by more than the margin, if nearly all have gone that way. Noise does not."""
    telling, growth = np.isfinite(old) & (old != 0), (new - old) * np.sign(old)
    for shifted in (telling & (growth > margin), telling & (growth < -margin)):
        if shifted.sum() >= BIASED_SHARE * telling.sum() and len(np.unique(old[shifted])) >= BIASED_COUNT:
            return shifted
    return np.zeros(old.shape, bool)
