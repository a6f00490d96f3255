"""Samplers of the affine dialect."""

from __future__ import annotations

from rewrite_engine.dialects.tensor.samplers import indices, mixed
from rewrite_engine.ir.affine import AffineExpr, AffineMapAttr, AffineSetAttr
from rewrite_engine.ir.types import INDEX, MemRefType
from rewrite_engine.sampling.general import by_name
from rewrite_engine.sampling.sketch import Sketch, shape_in


def _number(number: int) -> AffineExpr:
    return AffineExpr("constant", number)


def _inputs(s: Sketch) -> tuple[int, int]:
    """Makes operands that are small, and so do not overflow. Gives how many are dimensions and how many symbols."""
    count = s.count(1, 2)
    indices(s, [s.draws.below(16) - 7 for _ in range(count)])
    symbols = s.draws.below(count + 1) * s.draws.chance(0.4)
    return count - symbols, symbols


def _expression(s: Sketch, dims: int, symbols: int, depth: int = 2) -> AffineExpr:
    kind = s.draws.pick(("", "+", "*", "floordiv", "mod", "ceildiv", "+")) if depth else ""
    if not kind:
        leaves = [AffineExpr(kind, n) for kind, count in (("dim", dims), ("symbol", symbols)) for n in range(count)]
        return s.draws.pick([*leaves, *leaves, _number(s.draws.below(7) - 2)])
    left = _expression(s, dims, symbols, depth - 1)
    if kind == "+":
        return AffineExpr(kind, left, _expression(s, dims, symbols, depth - 1))
    return AffineExpr(kind, left, _number(s.draws.pick((2, 1, 3, 4, *[-1] * (kind == "*")))))


def _apply(s: Sketch) -> None:
    inputs, count = _inputs(s), 1 if s.op_name == "apply" else 1 + s.draws.below(3)
    s.set(map=AffineMapAttr(*inputs, [_expression(s, *inputs) for _ in range(count)]))


def _if(s: Sketch) -> None:
    inputs = _inputs(s)
    tests = [(_expression(s, *inputs), s.draws.pick((">=", "==")), _number(0)) for _ in range(1 + s.draws.below(2))]
    s.set(condition=AffineSetAttr(*inputs, tests))
    s.results = s.some_results()
    for _ in range(2):
        s.region([], "affine.yield", s.results, runs="in order")


def _for(s: Sketch) -> None:
    """Each bound is a constant or an operand."""
    lower = s.draws.pick((0, 0, 0, 1, 2, -1))
    for name, bound in (("lowerBoundMap", lower), ("upperBoundMap", lower + s.draws.pick((2, 1, 0, 3, 5, -1)))):
        symbols = len(s.operands([INDEX] * s.count(0, s.draws.chance(0.5)), [bound]))
        s.attributes[name] = AffineMapAttr(0, symbols, [AffineExpr("symbol", 0) if symbols else _number(bound)])
    s.set(step=s.draws.pick((1, 1, 2, 3)))
    count = len(s.some_results())
    s.results = s.operands([s.result] * s.count(count, count))
    s.region([INDEX, *s.results], "affine.yield", s.results, runs="in order")


def _access(s: Sketch) -> None:
    """Each index is an operand, perhaps shifted."""
    if s.op_name == "store":
        s.operand(s.element)
    sizes = shape_in(s.operand(MemRefType(s.draws.shape()[:2], s.element)))
    order = s.draws.permutation(len(sizes))
    shifts = [s.draws.pick((0, 0, 0, 1)) for _ in sizes]
    indices(s, [s.draws.below(sizes[axis]) - shifts[axis] for axis in order])
    dims = [AffineExpr("dim", order.index(axis)) for axis in range(len(sizes))]
    terms = [AffineExpr("+", dim, _number(shift)) if shift else dim for dim, shift in zip(dims, shifts, strict=True)]
    s.set(map=AffineMapAttr(len(sizes), 0, terms))


def _basis(s: Sketch, count: int) -> None:
    """The size of the outermost index may be left out."""
    mixed(s, "static_basis", tuple([1 + s.draws.below(4) for _ in range(count - s.draws.chance(0.4))]))


def _linearize(s: Sketch) -> None:
    count = s.count(1, 3)
    indices(s, [s.draws.below(3) for _ in range(count)])
    _basis(s, count)


def _delinearize(s: Sketch) -> None:
    s.operand(INDEX, s.draws.below(24) - 3)
    s.results = [INDEX] * (s.position + 1 + s.draws.below(3))
    _basis(s, len(s.results))


SAMPLERS = by_name(
    {
        "apply min max": _apply,
        "if": _if,
        "for": _for,
        "load store": _access,
        "linearize_index": _linearize,
        "delinearize_index": _delinearize,
    }
)
