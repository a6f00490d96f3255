"""Windows that slide over an array, and convolution."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rewrite_engine.numerics import layout
from rewrite_engine.numerics.calls import Call
from rewrite_engine.numerics.formats import Array, Shape


class Windows(NamedTuple):
    """For each spatial dimension. `spread` dilates the array, and `dilations` the window."""

    padding: Sequence[Sequence[int]]
    strides: Sequence[int]
    spread: Sequence[int]
    dilations: Sequence[int]


def window_counts(shape: Shape, window: Sequence[int], strides: Sequence[int], dilations: Sequence[int]) -> list[int]:
    """How many windows fit along each dimension of a padded shape."""
    spans = [(size - 1) * dilation + 1 if size else 0 for size, dilation in zip(window, dilations, strict=True)]
    return [
        max((whole - span) // stride + 1, 0) if whole else 0
        for whole, span, stride in zip(shape, spans, strides, strict=True)
    ]


def window_taps(
    counts: Sequence[int], window: Sequence[int], strides: Sequence[int], dilations: Sequence[int]
) -> Iterator[tuple[Shape, tuple[object, ...]]]:
    """Each position within a window, with the slices that pick that position from all windows at once."""
    steps = list(zip(counts, strides, dilations, strict=True))
    for tap in np.ndindex(*window) if 0 not in counts else ():
        yield tap, (*[slice(at * d, at * d + n * s, s) for at, (n, s, d) in zip(tap, steps, strict=True)], ...)


def pad_windows(
    x: Array, fill: Array, padding: Sequence[Sequence[int]], dilations: Sequence[int], max_elements: int
) -> Array:
    """Dilate and pad the leading dimensions. A dimension that negative padding uses up becomes empty."""
    rest = [0] * (x.ndim - len(padding))
    spans = [max((size - 1) * dilation + 1, 0) for size, dilation in zip(x.shape, dilations, strict=False)]
    low = [before for before, _ in padding]
    high = [max(after, -span - before) for (before, after), span in zip(padding, spans, strict=True)]
    return layout.pad(x, fill, low + rest, high + rest, [dilation - 1 for dilation in dilations] + rest, max_elements)


def convolve(
    call: Call, image: Array, weights: Array, windows: Windows, batch_groups: int = 1, feature_groups: int = 1
) -> Array:
    """The spatial dimensions come first. Then the image and the sums have batch and feature, the weights in and out."""
    padding, strides, spread, dilations = windows
    image, rank = pad_windows(image, np.zeros((), image.dtype), padding, spread, call.max_elements), image.ndim - 2
    window, (depth, features) = weights.shape[:rank], weights.shape[rank:]
    counts = window_counts(image.shape[:rank], window, strides, dilations)

    # Either kind of group becomes the leading dimension of a batched matrix product.
    groups, batch = batch_groups * feature_groups, image.shape[-2] // batch_groups
    shape = call.reserve([*counts, batch, features])
    image = image.reshape(*image.shape[:rank], batch_groups, batch, feature_groups, depth)
    weights = weights.reshape(*window, depth, groups, features // groups)
    rows = math.prod(counts) * batch
    total = np.zeros((groups, rows, features // groups), np.result_type(image, weights))
    for tap, picked in window_taps(counts, window, strides, dilations):
        columns = np.moveaxis(image[picked], (rank, rank + 2), (0, 1)).reshape(groups, rows, depth)
        total += np.matmul(columns, weights[tap].swapaxes(0, 1))
    return total.swapaxes(0, 1).reshape(shape)
