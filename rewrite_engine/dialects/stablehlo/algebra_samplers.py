"""Samplers of StableHLO's products, convolutions and other linear algebra."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import BF16, F16, F32, F64, I8, I32, I64, ComplexType, IntegerType, TensorType, Type
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import by_name
from rewrite_engine.sampling.sketch import Sketch, columns, inserted, sliding, with_size

# The element types that a product or a reduction may take, beside that of its result.
_NARROWER: dict[Type, tuple[Type, ...]] = {
    F32: (BF16, F16),
    F64: (F32,),
    IntegerType(16): (I8,),
    I32: (I8, IntegerType(16)),
    I64: (I8, I32),
    IntegerType(32, "unsigned"): (IntegerType(8, "unsigned"),),
}
_PRECISIONS = ("HIGHEST", "HIGHEST", "HIGH", "DEFAULT")
_ALGORITHM = {
    **dict.fromkeys(("lhs_precision_type", "rhs_precision_type", "accumulation_type"), F32),
    **dict.fromkeys(("lhs_component_count", "rhs_component_count", "num_primitive_operations"), 1),
    "allow_imprecise_accumulation": False,
}


def factor_element(s: Sketch) -> Type:
    """The element type of the operands of a product or a reduction."""
    narrower = _NARROWER.get(s.element, ())
    element = s.draws.element((*[s.element] * 2 * len(narrower), *narrower)) if narrower else s.element
    s.insists = element is not s.element
    return element


def _ask_for_precision(s: Sketch) -> None:
    """Now and then, so that a rule which loses it is seen to."""
    if s.draws.chance(0.5 if s.mentions("precision_config") else 0.2):
        s.set(precision_config=(s.draws.pick(_PRECISIONS), s.draws.pick(_PRECISIONS)))


def slide_windows(s: Sketch, counts: Shape) -> tuple[Shape, Shape, Shape, Shape]:
    """Sets the strides and the padding. Gives the shape, the window's, and the dilations of those two."""
    rows = []
    for count in counts:
        whole, size, stride, dilation, low, high = sliding(s, count) if s.draws.chance(0.7) else (count, 1, 1, 1, 0, 0)
        cut = s.draws.chance(0.1)
        spread = 1 + ((whole + cut) % 2 and s.draws.chance(0.15))
        rows.append((-(-(whole + cut) // spread), size, spread, dilation, stride, low - cut, high))
    shape, sizes, spreads, dilations, strides, lows, highs = columns(rows, 7)
    s.set(window_strides=strides, padding=tuple(zip(lows, highs, strict=True)) if any(lows + highs) else None)
    return shape, sizes, spreads, dilations


def unless_ones(numbers: Shape) -> Shape | None:
    return numbers if set(numbers) - {1} else None


def _dot(s: Sketch) -> None:
    if s.rank > 2:
        raise Invalid("a dot gives at most a matrix")
    rows, inner = min(s.rank, 1), s.draws.size()
    element = factor_element(s)
    s.operand(TensorType((*s.shape[:rows], inner), element))
    s.operand(TensorType((inner, *s.shape[rows:]), element))
    _ask_for_precision(s)


def _dot_general(s: Sketch) -> None:
    draws = s.draws
    batch = draws.below(s.rank + 1) if draws.chance(0.4) else 0
    split = batch + draws.parts(s.rank - batch, 2)[0]
    shared = (*s.shape[:batch], *draws.sizes(draws.pick((1, 1, 1, 0, 2))))
    numbers: dict[str, Shape] = {}
    element = factor_element(s)
    for side, own in (("lhs", s.shape[batch:split]), ("rhs", s.shape[split:])):
        axes = tuple(range(len(shared) + len(own)))
        if draws.chance(0.5):
            axes = draws.shuffled(axes)
        elif side == "lhs":
            axes = (*axes[:batch], *axes[batch + len(own) :])
        axes = axes[: len(shared)]
        s.operand(TensorType(inserted(own, axes, shared), element))
        numbers |= {f"{side}_batching_dimensions": axes[:batch], f"{side}_contracting_dimensions": axes[batch:]}
    has_algorithm = element is F32 and draws.chance(0.4 if s.mentions("algorithm") else 0.15)
    s.set(dot_dimension_numbers=numbers, algorithm=_ALGORITHM if has_algorithm else None)
    if not has_algorithm:
        _ask_for_precision(s)


def _convolution(s: Sketch) -> None:
    if s.rank < 2:
        raise Invalid("a convolution has batch and feature dimensions")
    _ask_for_precision(s)
    draws = s.draws
    # For each of the three, the axes of the batch or the input features, of the other features, and of space.
    usual = (0, s.rank - 1, *range(1, s.rank - 1))
    layouts = [usual, (s.rank - 2, s.rank - 1, *range(s.rank - 2)), usual]
    given, kernel, output = (draws.shuffled(axes) if draws.chance(0.3) else axes for axes in layouts)
    batch, features, *spatial = (s.shape[axis] for axis in output)
    image, sizes, spreads, dilations = slide_windows(s, tuple(spatial))
    groups = (1, 1) if features % 2 else draws.pick(((1, 1), (1, 1), (2, 1), (1, 2)))
    channels, element = draws.size(), factor_element(s)
    s.operand(TensorType(inserted((), given, (batch * groups[1], channels * groups[0], *image)), element))
    s.operand(TensorType(inserted((), kernel, (channels, features, *sizes)), element))
    numbers: dict[str, object] = {}
    for side, axes, roles in (
        ("input", given, ("batch", "feature")),
        ("kernel", kernel, ("input_feature", "output_feature")),
        ("output", output, ("batch", "feature")),
    ):
        numbers |= {f"{side}_{role}_dimension": axis for role, axis in zip(roles, axes, strict=False)}
        numbers[f"{side}_spatial_dimensions"] = axes[2:]
    s.set(dimension_numbers=numbers, feature_group_count=groups[0], batch_group_count=groups[1])
    s.set(lhs_dilation=unless_ones(spreads), rhs_dilation=unless_ones(dilations))
    s.set(window_reversal=tuple([draws.chance(0.5) for _ in spatial]) if draws.chance(0.15) else None)


def _batch_norm(s: Sketch) -> None:
    axis = s.choose("feature_index", s.draws.below(s.rank))
    s.set(epsilon=s.draws.pick((1e-3, 0.0, 0.5)))
    whole = s.operand(s.result)
    features = [s.operand(s.like([s.shape[axis]])) for _ in s.definition.operands[1:]]
    s.results = [whole, *features][: len(s.definition.results)]


def _cholesky(s: Sketch) -> None:
    """The diagonal is large, so either triangle gives a positive definite matrix."""
    size = s.shape[-1]
    s.result = s.like((size, size) if s.free else s.shape)
    s.set(lower=s.draws.chance(0.5))
    places = [(row, column) for row in range(size) for column in range(size)]
    s.operand(s.result, tuple([s.draws.below(3) + 3 * size * (row == column) for row, column in places]))


def _triangular_solve(s: Sketch) -> None:
    left = s.choose("left_side", s.draws.chance(0.5))
    s.set(lower=s.draws.chance(0.5), unit_diagonal=s.draws.chance(0.5))
    s.shaped_operand((*s.shape[:-2], *[s.shape[-2 if left else -1]] * 2))
    s.operand(s.result)


def _fft(s: Sketch) -> None:
    """The transform of real numbers keeps only half of its last axis."""
    kinds = ("FFT", "IFFT", "RFFT") if isinstance(s.element, ComplexType) else ("IRFFT",)
    kind, shape, element = s.choose("fft_type", s.draws.pick(kinds)), s.shape, s.element
    if kind == "RFFT":
        shape, element = with_size(shape, s.rank - 1, max(2 * shape[-1] - 1 - s.draws.below(2), 1)), F32
    s.set(fft_length=shape[-1 - s.draws.below(min(s.rank, 3)) :])
    if kind == "IRFFT":
        shape, element = with_size(shape, s.rank - 1, shape[-1] // 2 + 1), ComplexType(element)
    s.operand(TensorType(shape, element))


ALGEBRA = by_name(
    {
        "dot": _dot,
        "dot_general": _dot_general,
        "convolution": _convolution,
        "batch_norm_inference batch_norm_training": _batch_norm,
        "cholesky": _cholesky,
        "triangular_solve": _triangular_solve,
        "fft": _fft,
    }
)
