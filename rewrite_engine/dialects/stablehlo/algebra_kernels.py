"""Kernels of StableHLO's contractions and linear algebra.

Floats are summed in double precision and rounded once, so a result hardly depends on the order of the sum.
"""

from __future__ import annotations

import math

import numpy as np

from rewrite_engine.numerics.calls import Call, Kernel
from rewrite_engine.numerics.floats import rounded, widen
from rewrite_engine.numerics.formats import Array, Unsupported
from rewrite_engine.numerics.products import contract, narrowed, summable, summing
from rewrite_engine.numerics.windows import Windows, convolve


def _dot_general(call: Call, lhs: Array, rhs: Array, *extra: Array) -> Array:
    if extra:
        raise Unsupported("it has scales or sparsity operands")
    # An algorithm rounds the operands and the sums in its own way.
    call.report("unportable", call.attrs.get("algorithm") is not None)
    numbers = call.attrs["dot_dimension_numbers"]
    batching = [numbers["lhs_batching_dimensions"], numbers["rhs_batching_dimensions"]]
    contracting = [numbers["lhs_contracting_dimensions"], numbers["rhs_contracting_dimensions"]]
    return contract(call, lhs, rhs, batching, contracting)


def _einsum(call: Call, *operands: Array) -> Array:
    call.reserve(call.shape)
    return narrowed(np.einsum(call.attrs["einsum_config"], *summable(call, *operands)), call.output)


def _convolution(call: Call, lhs: Array, rhs: Array, *dynamic_padding: Array) -> Array:
    attrs, numbers = call.attrs, call.attrs["dimension_numbers"]
    rank = lhs.ndim - 2
    strides, spread, dilations = (
        attrs.get(name) or [1] * rank for name in ("window_strides", "lhs_dilation", "rhs_dilation")
    )
    padding = dynamic_padding[0].tolist() if dynamic_padding else attrs.get("padding") or [(0, 0)] * rank

    def axes(side: str, *last: str) -> list[int]:
        return [*numbers[f"{side}_spatial_dimensions"], *[numbers[f"{side}_{name}_dimension"] for name in last]]

    image, weights = summable(call, lhs, rhs)
    image = image.transpose(axes("input", "batch", "feature"))
    weights = weights.transpose(axes("kernel", "input_feature", "output_feature"))
    weights = np.flip(weights, tuple(axis for axis, flip in enumerate(attrs.get("window_reversal") or ()) if flip))
    windows, groups = (
        Windows(padding, strides, spread, dilations),
        (attrs["batch_group_count"], attrs["feature_group_count"]),
    )
    found = narrowed(convolve(call, image, weights, windows, *groups), call.output)
    return found.transpose(np.argsort(axes("output", "batch", "feature")))


def _fft(call: Call, x: Array) -> Array:
    lengths, kind = call.attrs["fft_length"], call.attrs["fft_type"]
    if not x.size:
        return np.zeros(call.shape, call.output.dtype)
    transform = getattr(np.fft, f"{kind.lower()}n")
    return rounded(transform(widen(x), lengths, range(-len(lengths), 0)), call.output)


def _triangular_solve(call: Call, a: Array, b: Array) -> Array:
    attrs = call.attrs
    a, x, lower = widen(a), widen(b).copy(), attrs["lower"]
    if attrs["transpose_a"] == "ADJOINT":
        a = a.conj()
    # Solving from the right is solving the transposed system from the left.
    if (attrs["transpose_a"] != "NO_TRANSPOSE") == attrs["left_side"]:
        a, lower = a.mT, not lower
    rows, size = x if attrs["left_side"] else x.mT, a.shape[-1]
    for row in range(size) if lower else reversed(range(size)):
        solved = slice(row) if lower else slice(row + 1, None)
        rows[..., row, :] -= (a[..., row, None, solved] @ rows[..., solved, :])[..., 0, :]
        if not attrs["unit_diagonal"]:
            rows[..., row, :] /= a[..., row, row, None]
    return rounded(x, call.output)


def _cholesky(call: Call, a: Array) -> Array:
    found = widen(a).copy()
    # The other triangle of the result is up to the implementation.
    call.report("unportable", a.shape[-1] > 1)
    for index in np.ndindex(a.shape[:-2]):
        try:
            found[index] = np.linalg.cholesky(found[index], upper=not call.attrs.get("lower"))
        except np.linalg.LinAlgError:
            call.report("unportable", True)
            found[index] = np.nan
    return rounded(found, call.output)


def _by_feature(call: Call, x: Array, *vectors: Array) -> tuple[tuple[int, ...], list[Array]]:
    """For batch normalisation: the axes to average over, and the operands as doubles that broadcast together."""
    others = tuple(axis for axis in range(x.ndim) if axis != call.attrs["feature_index"])
    return others, [widen(x), *[np.expand_dims(widen(vector), others) for vector in vectors]]


def _normalise(call: Call, x: Array, scale: Array, offset: Array, mean: Array, variance: Array) -> Array:
    _, (x, scale, offset, mean, variance) = _by_feature(call, x, scale, offset, mean, variance)
    return rounded((x - mean) / np.sqrt(variance + call.attrs["epsilon"]) * scale + offset, call.output)


def _normalise_training(call: Call, x: Array, scale: Array, offset: Array) -> tuple[Array, ...]:
    others, (x,) = _by_feature(call, x)
    if not x.size:
        raise Unsupported("an empty batch has no mean")
    mean, variance = x.mean(others), x.var(others)
    return (
        _normalise(call, x, scale, offset, mean, variance),
        rounded(mean, call.output),
        rounded(variance, call.output),
    )


def _normalise_gradient(
    call: Call, x: Array, scale: Array, mean: Array, variance: Array, grad: Array
) -> tuple[Array, ...]:
    others, (x, scale, mean, variance) = _by_feature(call, x, scale, mean, variance)
    deviation, grad = np.sqrt(variance + call.attrs["epsilon"]), widen(grad)
    unit = (x - mean) / deviation
    by_scale, by_offset = (grad * unit).sum(others, keepdims=True), grad.sum(others, keepdims=True)
    by_x = scale / deviation * (grad - (by_offset + unit * by_scale) / math.prod(x.shape[axis] for axis in others))
    return tuple(rounded(found, call.output) for found in (by_x, by_scale.ravel(), by_offset.ravel()))


_KERNELS = {
    "batch_norm_grad": Kernel(_normalise_gradient),
    "batch_norm_inference": Kernel(_normalise),
    "batch_norm_training": Kernel(_normalise_training),
    "cholesky": Kernel(_cholesky),
    "convolution": Kernel(_convolution),
    "dot": Kernel(lambda call, lhs, rhs: contract(call, lhs, rhs, [(), ()], [[lhs.ndim - 1], [0]])),
    "dot_general": Kernel(_dot_general),
    "dynamic_conv": Kernel(_convolution),
    "einsum": Kernel(_einsum),
    "fft": Kernel(_fft),
    "triangular_solve": Kernel(_triangular_solve),
    "unary_einsum": Kernel(_einsum),
}

KERNELS = {name: summing(kernel) for name, kernel in _KERNELS.items()}
