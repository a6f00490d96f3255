"""TOSA's convolutions and `rescale` against the code that MLIR lowers them to."""

import math
import os
import random

import numpy as np
import pytest

from rewrite_engine import engine
from rewrite_engine.interpreter.errors import UndefinedBehavior
from tests.folding import oracles, values
from tests.folding.cases import Case, Slot, function

ROUNDS = int(os.environ.get("RWR_SEEDS", "2"))


def case(name, attributes, operands, result):
    """Each operand is an element type, a shape and flat numbers."""
    slots = tuple(Slot(element, tuple(shape)) for element, shape, _ in operands)
    data = [np.array(numbers).astype(values.dtype(element)) for element, _, numbers in operands]
    bits = tuple(tuple(values.from_bytes(x.tobytes(), slot.element)) for x, slot in zip(data, slots, strict=True))
    return Case(f"tosa.{name}", attributes, slots, (result,), bits)


def listed(numbers):
    return f"array<i64: {', '.join(map(str, numbers))}>"


def convolution(draw, name, element):
    """Floats are small whole numbers, so that the order of a sum does not matter."""
    rank, total = 3 if name == "conv3d" else 2, "i32" if element == "i8" else element
    window, strides, dilations = ([draw.randint(1, most) for _ in range(rank)] for most in (3, 2, 2))
    pads, steps = [draw.randint(0, 2) for _ in range(2 * rank)], [draw.randint(3, 4) for _ in range(rank)]
    batch, channels, features = draw.randint(1, 2), draw.randint(1, 3), draw.randint(2, 3)
    weights = [features, *window, channels]
    if name == "transpose_conv2d":
        pads = [draw.randint(1 - window[index // 2], 2) if index % 2 else draw.randint(0, 2) for index in range(4)]
        sizes, attributes = steps, f"out_pad = {listed(pads)}"
        out = [
            (n - 1) * s + a + b + k for n, s, a, b, k in zip(steps, strides, pads[::2], pads[1::2], window, strict=True)
        ]
    else:
        spans = [(n - 1) * s + (k - 1) * d + 1 for n, s, k, d in zip(steps, strides, window, dilations, strict=True)]
        pads = [min(pad, (spans[index // 2] - 1) // 2) for index, pad in enumerate(pads)]
        sizes, out = [span - a - b for span, a, b in zip(spans, pads[::2], pads[1::2], strict=True)], steps
        attributes = f"pad = {listed(pads)}, dilation = {listed(dilations)}"
    if name == "depthwise_conv2d":
        weights, features = [*window, channels, features], channels * features
    reach = 127 if element == "i8" else 4
    shapes = [(element, [batch, *sizes, channels]), (element, weights), (total, [draw.choice([1, features])])]
    operands = [(type, shape, draw.choices(range(-reach, reach), k=math.prod(shape))) for type, shape in shapes]
    operands += [(element, [1], [draw.randint(-100, 100) * (element == "i8")]) for _ in range(2)]
    attributes += f", stride = {listed(strides)}, acc_type = {total}"
    return case(name, attributes, operands, Slot(total, (batch, *out, features)))


def pool(draw, name, element):
    """A float average is of multiples of 36, which every count divides."""
    window, strides = ([draw.randint(1, most) for _ in range(2)] for most in (3, 2))
    pads = [draw.randrange(window[index // 2]) for index in range(4)]
    sizes = [3 * s + k - a - b for s, k, a, b in zip(strides, window, pads[::2], pads[1::2], strict=True)]
    numbers = draw.choices(range(-108, 109, 1 if element == "i8" else 36), k=2 * math.prod(sizes))
    operands = [(element, [1, *sizes, 2], numbers)]
    attributes = f"kernel = {listed(window)}, stride = {listed(strides)}, pad = {listed(pads)}"
    if name == "avg_pool2d":
        operands += [(element, [1], [draw.randint(-100, 100) * (element == "i8")]) for _ in range(2)]
        attributes += f", acc_type = {'i32' if element == 'i8' else element}"
    return case(name, attributes, operands, Slot(element, (1, 4, 4, 2)))


def rescale(draw, source, target, mode="SINGLE_ROUND", wide=True, unsigned=(False, False), shift=None):
    channels, width = draw.choice([1, 4]), min(values.width(source), 24)
    numbers = [0, 1, -1, *draw.choices(range(-1 << width - 1, 1 << width - 1), k=61)]
    scale = 31 if wide else 15
    multipliers = [draw.choice([1 << scale - 1, draw.randrange(1 << scale - 1, 1 << scale)]) for _ in range(channels)]
    excess = max(width - values.width(target), 0)
    shifts = [scale + excess + draw.randint(-1, 2) if shift is None else shift for _ in range(channels)]
    operands = [(source, [16, 4], numbers), (f"i{scale + 1}", [channels], multipliers), ("i8", [channels], shifts)]
    operands += [(type, [1], [draw.randint(-128, 127) * (type == "i8")]) for type in (source, target)]
    flags = {
        "scale32": wide,
        "per_channel": channels > 1,
        "input_unsigned": unsigned[0],
        "output_unsigned": unsigned[1],
    }
    attributes = ", ".join(f"{name} = {str(flag).lower()}" for name, flag in flags.items())
    return case(
        "rescale", f"{attributes}, rounding_mode = #tosa.rounding_mode<{mode}>", operands, Slot(target, (16, 4))
    )


def cases(draw):
    for name in ("conv2d", "conv3d", "depthwise_conv2d", "transpose_conv2d"):
        yield from (convolution(draw, name, element) for element in ("i8", "f32"))
    yield from (pool(draw, name, element) for name in ("max_pool2d", "avg_pool2d") for element in ("i8", "f32"))
    for source, target in (("i32", "i8"), ("i8", "i32"), ("i16", "i16")):
        yield from (rescale(draw, source, target, mode) for mode in ("SINGLE_ROUND", "DOUBLE_ROUND"))
    yield rescale(draw, "i32", "i16", wide=False)
    yield from (rescale(draw, "i8", "i8", unsigned=unsigned) for unsigned in ((True, False), (False, True)))


def ours(each):
    (result,) = engine.run(engine.parse_module(function([each])), "main")
    return [values.from_bytes(result.tobytes(), each.results[0].element)]


def test_the_values_are_those_of_mlir_runner(monkeypatch):
    # MLIR lowers `transpose_conv2d` only by way of `conv2d`.
    monkeypatch.setattr(oracles, "TO_LINALG", f"func.func(tosa-optional-decompositions),{oracles.TO_LINALG}")
    every = [each for seed in range(ROUNDS) for each in cases(random.Random(seed))]
    for each, theirs in zip(every, oracles.runner(every), strict=True):
        assert ours(each) == theirs, each.title


@pytest.mark.parametrize(("shift", "reason"), [(1, "not between 2 and 62"), (8, "too large for its shift")])
def test_rescale_is_undefined_where_the_specification_says(shift, reason):
    with pytest.raises(UndefinedBehavior, match=reason):
        ours(rescale(random.Random(0), "i32", "i8", shift=shift))
