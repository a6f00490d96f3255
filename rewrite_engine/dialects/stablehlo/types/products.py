"""Result types of the contractions, transforms and solvers of stablehlo, chlo and mhlo."""

from __future__ import annotations

from rewrite_engine.dialects.stablehlo.types.common import (
    Tensors,
    Types,
    agree,
    axis_of,
    listed,
    ranked,
    require,
    require_one_element,
    shaped_like,
    when_ranked,
    window_counts,
    without,
)
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import DYNAMIC, I32, ComplexType, FloatType, TensorType
from rewrite_engine.numerics.extents import Attrs, check_axes, compatible, shape_of


def _require_precisions(attrs: Attrs) -> None:
    require(len(attrs.get("precision_config") or ()) <= 2, "precision_config must have at most one entry an operand")


@ranked
def dot(operands: Tensors, attrs: Attrs) -> Types:
    left, right = map(shape_of, operands)
    _require_precisions(attrs)
    if not {len(left), len(right)} <= {1, 2} or not agree(left[-1], right[0]):
        raise Invalid(f"cannot multiply {listed(operands)}")
    return shaped_like(operands[0], left[:-1] + right[1:])


@ranked
def dot_general(operands: Tensors, attrs: Attrs) -> Types:
    numbers = attrs["dot_dimension_numbers"]
    _require_precisions(attrs)
    sides = []
    for side, shape in zip(("lhs", "rhs"), map(shape_of, operands), strict=False):
        batching, contracting = numbers[f"{side}_batching_dimensions"], numbers[f"{side}_contracting_dimensions"]
        check_axes(batching + contracting, len(shape), f"the {side} batching and contracting dimensions")
        extents = [shape[axis] for axis in batching], [shape[axis] for axis in contracting]
        sides.append((*extents, without(shape, batching + contracting)))
    (batch, summed, rows), (other_batch, other_summed, columns) = sides
    if not compatible(batch, other_batch):
        raise Invalid(f"the batching dimensions of {listed(operands)} must match")
    # A sparse operand is stored compressed along a contracting dimension.
    if not attrs.get("sparsity_config") and not compatible(summed, other_summed):
        raise Invalid(f"the contracting dimensions of {listed(operands)} must match")
    return shaped_like(operands[0], (*map(max, batch, other_batch), *rows, *columns))


@ranked
def ragged_dot(operands: Tensors, attrs: Attrs) -> Types:
    """Only a ragged dimension that is neither batching nor contracting has a group dimension on the right."""
    numbers, (left, right, sizes) = attrs["ragged_dot_dimension_numbers"], map(shape_of, operands)
    ragged, groups = numbers["lhs_ragged_dimensions"], numbers["rhs_group_dimensions"]
    require(len(ragged) == 1, "needs exactly one ragged dimension")
    check_axes(ragged, len(left), "lhs_ragged_dimensions")
    paired = numbers["rhs_batching_dimensions"] + numbers["rhs_contracting_dimensions"]
    check_axes(paired + groups, len(right), "the rhs batching, contracting and group dimensions")
    summed = ragged[0] in numbers["lhs_contracting_dimensions"]
    free = not summed and ragged[0] not in numbers["lhs_batching_dimensions"]
    require(len(groups) == free, f"needs {int(free)} group dimensions in the rhs")
    require(sizes and all(agree(right[axis], sizes[-1]) for axis in groups), "needs one size for each group")
    shape = shape_of((dot_general(operands[:2], {"dot_dimension_numbers": numbers}) or ())[0])
    columns = without(right, paired + groups)
    rows = shape[: len(shape) - len(columns) - len(groups)]
    return shaped_like(operands[0], (*sizes[-1:] * summed, *rows, *columns))


@when_ranked
def check_factors(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    """Two formats of 8-bit float may be mixed."""
    if not all(isinstance(type.element, FloatType) and type.element.width == 8 for type in operands[:2]):
        require_one_element(operands[:2])


def _laid_out(numbers: Attrs, side: str, first: str, second: str, rank: int) -> list[int]:
    """A convolution operand's two named dimensions, then its spatial ones."""
    axes = [numbers[f"{side}_{first}_dimension"], numbers[f"{side}_{second}_dimension"]]
    axes += numbers[f"{side}_spatial_dimensions"]
    require(len(axes) == rank, f"the {side} must have {rank} dimension numbers, but has {len(axes)}")
    check_axes(axes, rank, f"the {side} dimension numbers")
    return axes


@ranked
def convolution(operands: Tensors, attrs: Attrs) -> Types:
    """Serves `dynamic_conv` too, whose padding is a third operand."""
    image, kernel = map(shape_of, operands[:2])
    numbers, rank = attrs["dimension_numbers"], len(image)
    require(len(kernel) == rank, f"operands must have one rank, but got {listed(operands[:2])}")
    _require_precisions(attrs)
    batch, features, *space = (image[axis] for axis in _laid_out(numbers, "input", "batch", "feature", rank))
    kernel_axes = _laid_out(numbers, "kernel", "input_feature", "output_feature", rank)
    inputs, outputs, *window = (kernel[axis] for axis in kernel_axes)
    batch_groups, feature_groups = attrs["batch_group_count"], attrs["feature_group_count"]
    require(min(batch_groups, feature_groups) == 1, "group counts must be positive, and one of them must be 1")
    for extent, groups in (batch, batch_groups), (features, feature_groups), (outputs, batch_groups * feature_groups):
        require(extent == DYNAMIC or extent % groups == 0, f"an extent of {extent} does not split into {groups} groups")
    if not agree(features // feature_groups, inputs):
        raise Invalid(f"the kernel takes {inputs} features, but each group has {features // feature_groups}")
    counts = window_counts(space, window, attrs, "lhs_dilation", "rhs_dilation")
    extents = [batch // batch_groups, outputs, *(counts if len(operands) == 2 else [DYNAMIC] * len(counts))]
    places = _laid_out(numbers, "output", "batch", "feature", rank)
    return shaped_like(operands[0], [extent for _, extent in sorted(zip(places, extents, strict=True))])


@ranked
def fft(operands: Tensors, attrs: Attrs) -> Types:
    shape, element = shape_of(operands[0]), operands[0].element
    kind, lengths = attrs["fft_type"], attrs["fft_length"]
    require(1 <= len(lengths) <= min(3, len(shape)), "fft_length must cover from one to three dimensions")
    require(isinstance(element, ComplexType) != (kind == "RFFT"), f"{kind} cannot take elements of type {element}")
    if kind in ("FFT", "IFFT"):
        return operands
    halved = (*lengths[:-1], lengths[-1] and lengths[-1] // 2 + 1)
    before, after = (lengths, halved) if kind == "RFFT" else (halved, lengths)
    require(compatible(shape[-len(lengths) :], before), f"fft_length {list(lengths)} does not fit {operands[0]}")
    element = element.element if isinstance(element, ComplexType) else ComplexType(element)
    return shaped_like(TensorType((), element), (*shape[:-1], after[-1]))


def _require_square(matrices: TensorType) -> None:
    shape = shape_of(matrices)
    require(len(shape) >= 2 and agree(*shape[-2:]), f"expected square matrices, but got {matrices}")


@ranked
def cholesky(operands: Tensors, attrs: Attrs) -> Types:
    _require_square(operands[0])
    return operands


@ranked
def triangular_solve(operands: Tensors, attrs: Attrs) -> Types:
    _require_square(operands[0])
    require_one_element(operands)
    a, b = map(shape_of, operands)
    if len(a) != len(b) or not compatible((*a[:-2], a[-1]), (*b[:-2], b[-2 if attrs["left_side"] else -1])):
        raise Invalid(f"cannot solve {listed(operands)}")
    return operands[1:]


@ranked
def batch_norm_inference(operands: Tensors, attrs: Attrs) -> Types:
    shape = shape_of(operands[0])
    features = shape[axis_of(attrs, "feature_index", len(shape))]
    require_one_element(operands)
    for type in operands[1:4]:
        require(compatible(type.shape, [features]), f"{type} must hold one value for each feature")
    return operands[:1]


@ranked
def batch_norm_statistics(operands: Tensors, attrs: Attrs) -> Types:
    """Training and gradient alike give a tensor like the operand, and two with one value for each feature."""
    batch_norm_inference(operands, attrs)
    return [operands[0], *shaped_like(operands[0], [shape_of(operands[0])[attrs["feature_index"]]]) * 2]


@ranked
def top_k(operands: Tensors, attrs: Attrs) -> Types:
    shape, count = shape_of(operands[0]), attrs["k"]
    if not shape or count < 0 or count > shape[-1] != DYNAMIC:
        raise Invalid(f"cannot take {count} elements along the last dimension of {operands[0]}")
    return [TensorType((*shape[:-1], count), element) for element in (operands[0].element, I32)]
