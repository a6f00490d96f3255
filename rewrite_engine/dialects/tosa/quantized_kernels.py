"""Kernels of TOSA's convolutions, pools and `rescale`, whose integers count from a zero point."""

from __future__ import annotations

import numpy as np

from rewrite_engine.numerics.calls import Call, Kernel, Undefined
from rewrite_engine.numerics.floats import rounded, widen
from rewrite_engine.numerics.formats import Array, Unsupported, integer_format, read, wrap
from rewrite_engine.numerics.integers import outside
from rewrite_engine.numerics.products import narrowed, summing
from rewrite_engine.numerics.windows import Windows, convolve, pad_windows, window_counts, window_taps


def _convolved(call: Call, operands: tuple[Array, ...], windows: Windows, groups: int = 1) -> Array:
    """The weights are laid out as `convolve` wants them."""
    image, weights, bias, image_zero, weight_zero = (
        x.astype(np.int64) if call.output.integral else widen(x) for x in operands
    )
    if not call.output.integral:
        call.report("undefined", image_zero.any() or weight_zero.any(), "the zero point of floats must be 0")
    image = np.moveaxis(image - image_zero.item(), 0, -2)
    total = convolve(call, image, weights - weight_zero.item(), windows, feature_groups=groups)
    return narrowed(np.moveaxis(total, -2, 0) + bias, call.output)


def _windows(call: Call) -> Windows:
    pad, strides = call.attrs["pad"], call.attrs["stride"]
    return Windows(list(zip(pad[::2], pad[1::2], strict=True)), strides, [1] * len(strides), call.attrs["dilation"])


def _convolution(call: Call, image: Array, weights: Array, *rest: Array) -> Array:
    return _convolved(call, (image, np.moveaxis(weights, 0, -1), *rest), _windows(call))


def _depthwise(call: Call, image: Array, weights: Array, *rest: Array) -> Array:
    *window, channels, copies = weights.shape
    return _convolved(call, (image, weights.reshape(*window, 1, channels * copies), *rest), _windows(call), channels)


def _transposed(call: Call, image: Array, weights: Array, *rest: Array) -> Array:
    """It spreads each input over a window, which is to convolve a dilated input with the weights reversed."""
    pad, weights = call.attrs["out_pad"], np.moveaxis(weights, 0, -1)[::-1, ::-1]
    padding = [
        (size - 1 + low, size - 1 + high) for size, low, high in zip(weights.shape, pad[::2], pad[1::2], strict=False)
    ]
    return _convolved(call, (image, weights, *rest), Windows(padding, [1, 1], call.attrs["stride"], [1, 1]))


def pooled(call: Call, image: Array, fill: object) -> list[Array]:
    """For each position within the window of a pool, what all windows hold there."""
    pad, sizes, strides = (call.attrs[name] for name in ("pad", "kernel", "stride"))
    padding = [(0, 0), *zip(pad[::2], pad[1::2], strict=True)]
    image = pad_windows(image, np.array(fill, image.dtype), padding, [1] * 3, call.max_elements)
    counts = window_counts(image.shape[1:3], sizes, strides, [1, 1])
    return [image[(slice(None), *picked)] for _, picked in window_taps(counts, sizes, strides, [1, 1])]


def _average(call: Call, image: Array, input_zero: Array, output_zero: Array) -> Array:
    """Padding does not count. Integers are divided by way of a multiplier and a shift."""
    count = np.sum(pooled(call, np.ones(image.shape, np.int64), 0), 0)
    if not call.output.integral:
        call.report("unportable", True)
        return rounded(np.sum(pooled(call, widen(image), 0), 0, initial=0.0) / count, call.output)
    total = np.sum(pooled(call, image.astype(np.int64) - input_zero.item(), 0), 0)
    bits = np.frexp(count - 1)[1].astype(np.int64)
    scaled = (total * ((2**30 + 1 << bits) // count) + (1 << 29 + bits)) >> 30 + bits
    return wrap(np.clip(scaled + output_zero.item(), *call.output.bounds), call.output)


def _scaled(call: Call, value: Array, multiplier: Array, shift: Array, wide: bool) -> Array:
    """`wide` says that the multiplier has 32 bits."""
    call.report("undefined", (multiplier < 0).any(), "a multiplier is negative")
    call.report("undefined", ((shift < 2) | (shift > 62)).any(), "a shift is not between 2 and 62")
    call.report("unportable", call.attrs["rounding_mode"] == "INEXACT_ROUND")
    half = 1 << np.clip(shift, 2, 62) - 1
    if wide:
        call.report("undefined", (value < -half) | (value >= half), "an input is too large for its shift")
        if call.attrs["rounding_mode"] == "DOUBLE_ROUND":
            half = half + np.where(value < 0, -1 << 30, 1 << 30) * (shift > 31)
    return (value * multiplier + half) >> shift


def _apply_scale(call: Call, *operands: Array) -> Array:
    if call.input.width > 32:
        raise Unsupported("its products need more than 64 bits")
    value, multiplier, shift = (each.astype(np.int64) for each in operands)
    scaled = _scaled(call, value, multiplier, shift, True)
    call.report("undefined", outside(scaled, 32, True), "the scaled value overflows")
    return wrap(scaled, call.output)


def _rescale(call: Call, x: Array, multiplier: Array, shift: Array, input_zero: Array, output_zero: Array) -> Array:
    attrs, source, target = call.attrs, call.input, call.output
    if (
        not (source.integral and target.integral)
        or source.width > (32 if attrs["scale32"] else 48)
        or target.width > 32
    ):
        raise Unsupported("it has no meaning for these element types")
    if {multiplier.size, shift.size} != {x.shape[-1] if attrs["per_channel"] and x.ndim else 1}:
        raise Undefined("it needs one multiplier and one shift, or else one for each channel")
    signed_in = not (attrs["input_unsigned"] or source.kind == "uint")
    signed_out = not (attrs["output_unsigned"] or target.kind == "uint")
    value = read(x, source, signed_in).astype(np.int64) - read(input_zero, call.inputs[3], signed_in).item()
    multiplier, shift = (each.astype(np.int64).reshape(each.shape[: x.ndim]) for each in (multiplier, shift))
    scaled = _scaled(call, value, multiplier, shift, attrs["scale32"])
    moved = scaled + read(output_zero, call.inputs[4], signed_out).item()
    call.report("undefined", outside(scaled, 32, True) | outside(moved, 32, True), "the scaled value overflows")
    return wrap(np.clip(moved, *integer_format(target.width, signed_out).bounds), target)


KERNELS = {
    "apply_scale": Kernel(_apply_scale),
    "avg_pool2d": Kernel(_average),
    "conv2d": summing(Kernel(_convolution)),
    "conv3d": summing(Kernel(_convolution)),
    "depthwise_conv2d": summing(Kernel(_depthwise)),
    "rescale": Kernel(_rescale),
    "transpose_conv2d": summing(Kernel(_transposed)),
}
