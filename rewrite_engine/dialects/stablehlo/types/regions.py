"""Result types and checks of the stablehlo and mhlo ops that have regions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewrite_engine.dialects.stablehlo.types.common import (
    Tensors,
    Types,
    agree,
    axis_of,
    common_shape,
    elements_agree,
    per_dimension,
    ranked,
    require,
    require_types,
    shaped_like,
    signature,
    tensors,
    window_counts,
    without,
)
from rewrite_engine.ir.definitions import SEGMENT_SIZES
from rewrite_engine.ir.types import I1, ComplexType, DialectType, FloatType, TensorType, Type
from rewrite_engine.numerics.extents import Attrs, check_axes, shape_of

if TYPE_CHECKING:
    from rewrite_engine.ir.ops import Op, Region

TRUTH = [TensorType((), I1)]


def _reduced_shape(operands: Tensors) -> tuple[int, ...]:
    require(operands and len(operands) % 2 == 0, "needs inputs, and one initial value for each")
    return common_shape(operands[: len(operands) // 2]) or ()


def _accumulated(operands: Tensors, shape: Sequence[int]) -> Types:
    return [type for initial in operands[len(operands) // 2 :] for type in shaped_like(initial, shape)]


def _pooled(shape: Sequence[int], attrs: Attrs, default: int | None = None) -> list[int]:
    window = per_dimension(attrs, "window_dimensions", len(shape), default)
    require(all(extent > 0 for extent in window), "window_dimensions must be positive")
    return window_counts(shape, window, attrs, "base_dilations", "window_dilations")


@ranked
def reduce(operands: Tensors, attrs: Attrs) -> Types:
    shape = _reduced_shape(operands)
    check_axes(attrs["dimensions"], len(shape), "dimensions")
    return _accumulated(operands, without(shape, attrs["dimensions"]))


@ranked
def reduce_window(operands: Tensors, attrs: Attrs) -> Types:
    return _accumulated(operands, _pooled(_reduced_shape(operands), attrs))


@ranked
def select_and_scatter(operands: Tensors, attrs: Attrs) -> Types:
    operand, source, _ = operands
    require_types("the source", [source], shaped_like(operand, _pooled(shape_of(operand), attrs, 1)), elements=False)
    return [operand]


@ranked
def sort(operands: Tensors, attrs: Attrs) -> Types:
    require(operands, "needs at least one operand")
    rank = len(common_shape(operands) or ())
    require(-rank <= attrs["dimension"] < rank, f"dimension must be from {-rank} to {rank - 1}")
    return operands


def _scalars(types: Sequence[Type]) -> list[Type]:
    return [TensorType((), type.element) for type in tensors(types)]


def _operand_types(op: Op) -> list[Type]:
    return [value.type for value in op.operands]


def _require_signature(
    name: str, region: Region, takes: Sequence[Type], returns: Sequence[Type], *, elements: bool = True
) -> None:
    """Without `elements`, only the shapes of the arguments count: some regions may take floats of any precision."""
    arguments, returned = signature(region)
    require_types(f"the arguments of the {name}", arguments, takes, elements=elements)
    require_types(f"the values that the {name} returns", returned, returns)


def _widens(narrow: Type, wide: Type) -> bool:
    """Any float counts as fitting in any other."""
    if isinstance(narrow, ComplexType) and isinstance(wide, ComplexType):
        return getattr(narrow.element, "width", 0) <= getattr(wide.element, "width", 0)
    if isinstance(narrow, (FloatType, DialectType)) or isinstance(wide, DialectType):
        return isinstance(wide, FloatType) or elements_agree(narrow, wide)
    return type(narrow) is type(wide) and getattr(narrow, "width", 0) <= getattr(wide, "width", 0)


def check_combiner(
    op: Op, inputs: Sequence[Type], initial: Sequence[Type], slices: Sequence[int] = (), results: Sequence[Type] = ()
) -> None:
    """The last region combines two sets of values into one, whose element types are those of the results.

    Its arguments may have some of the dimensions in `slices`.
    """
    arguments, returned = map(tensors, signature(op.regions[-1]))
    require(
        len(returned) == len(inputs) == len(arguments) / 2, f"the region must combine {len(inputs)} pairs of values"
    )
    require_types("the values that the region returns", returned, arguments[: len(returned)])
    require_types("the values that the region returns", returned, initial, elements=False)
    require_types("the elements of the results", _scalars(results or op.result_types), _scalars(returned))
    for given, start, term, total in zip(
        tensors(inputs), tensors(initial), arguments[len(inputs) :], returned, strict=True
    ):
        floats = isinstance(term.element, FloatType) and isinstance(total.element, FloatType)
        require_types("the terms in the region", [term], [total], elements=not floats)
        fits = _widens(given.element, term.element) and _widens(start.element, total.element)
        require(fits, f"the region cannot combine elements of {given} and {start} as {total}")
        rest = iter(slices)
        require(all(any(agree(size, x) for x in rest) for size in term.shape or ()), f"the region cannot take {term}")


def check_reduce(op: Op, attrs: Attrs) -> None:
    """Serves `reduce_window` too."""
    types, count = _operand_types(op), len(op.operands) // 2
    slices = attrs.get("window_dimensions") or tensors(op.result_types)[0].shape or ()
    check_combiner(op, types[:count], types[count:], slices)


def check_scatter(op: Op, attrs: Attrs) -> None:
    types, count = _operand_types(op), len(op.operands) // 2
    check_combiner(op, types[:count], _scalars(types[-count:]))


def check_select_and_scatter(op: Op, attrs: Attrs) -> None:
    types = _operand_types(op)
    floats = all(isinstance(type.element, FloatType) for type in tensors([types[0], *signature(op.regions[0])[0]]))
    _require_signature("select region", op.regions[0], _scalars(types[:1]) * 2, TRUTH, elements=not floats)
    check_combiner(op, types[1:2], types[2:])


def check_sort(op: Op, attrs: Attrs) -> None:
    pairs = [type for type in _scalars(_operand_types(op)) for _ in range(2)]
    _require_signature("comparator", op.regions[0], pairs, TRUTH)


def check_map(op: Op, attrs: Attrs) -> None:
    operands = _operand_types(op)
    shape = common_shape(tensors([*operands, op.type]))
    require(shape is None or attrs["dimensions"] == tuple(range(len(shape))), "must list every dimension, in order")
    _require_signature("computation", op.regions[0], _scalars(operands), _scalars(op.result_types))


def check_scan(op: Op, attrs: Attrs) -> None:
    """The body takes a slice of each input, and then the carried values."""
    types, count = tensors(_operand_types(op)), attrs[SEGMENT_SIZES][0]
    require(sum(attrs["resultSegmentSizes"]) == len(op.results), "resultSegmentSizes must add up to the results")
    slices = [
        type
        if type.shape is None
        else type.with_shape(without(type.shape, [axis_of(attrs, "dimension", len(type.shape))]))
        for type in types[:count]
    ]
    require_types("the arguments of the body", signature(op.regions[0])[0], [*slices, *types[count:]])


def check_while(op: Op, attrs: Attrs) -> None:
    carried = _operand_types(op)
    _require_signature("condition", op.regions[0], carried, TRUTH)
    _require_signature("body", op.regions[1], carried, carried)


def check_branches(op: Op, attrs: Attrs) -> None:
    require(op.regions, "needs at least one branch")
    require(not tensors(_operand_types(op))[0].shape, "the operand must have rank 0")
    for region in op.regions:
        _require_signature("branch", region, [], op.result_types)
