"""Affine maps. Their results are integers and affine expressions, on which `+ - * / %` work; `/` is `floordiv`."""

from __future__ import annotations

from typing import TypeAlias

from rewrite_engine.ir import affine_algebra as algebra
from rewrite_engine.ir.affine import AffineExpr, AffineMapAttr
from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.definitions import Invalid, Registry
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.ir.types import INDEX
from rewrite_engine.rules.functions.constants import const
from rewrite_engine.rules.functions.lists import range_
from rewrite_engine.rules.runtime.affine import as_expression, as_term, operate
from rewrite_engine.rules.runtime.coercing import as_op
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.questions import OP, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.values import Data, Declined, Items

Term: TypeAlias = int | AffineExpr

_SITE = Site(None)


def _map(map: Data) -> AffineMapAttr:
    if not isinstance(map, AffineMapAttr):
        raise Declined("{} is not an affine map", map)
    return map


def _inputs(map: AffineMapAttr, inputs: Items) -> tuple[Items, Items]:
    if len(inputs) != map.dims + map.symbols:
        raise Declined("{} takes {} inputs, not {}", map, map.dims + map.symbols, len(inputs))
    return inputs[: map.dims], inputs[map.dims :]


def affine_inputs(dims: int, symbols: int = 0) -> tuple[AffineExpr, ...]:
    """The expressions `d0, d1, ...` and then `s0, s1, ...`."""
    return (*[AffineExpr("dim", i) for i in range_(dims)], *[AffineExpr("symbol", i) for i in range_(symbols)])


def affine_map(dims: int, results: Items, symbols: int = 0) -> Attribute:
    """The map from so many dimensions and symbols to these expressions."""
    expressions = [as_expression(result) for result in results]
    counts = {"dim": len(range_(dims)), "symbol": len(range_(symbols))}
    for expression in expressions:
        for leaf in algebra.variables(expression):
            if leaf.lhs >= counts[leaf.kind]:
                raise Invalid(f"the map has no input {leaf}")
    return AffineMapAttr(counts["dim"], counts["symbol"], expressions)


def identity_map(rank: int) -> Attribute:
    """The affine map that takes this many dimensions to themselves."""
    return AffineMapAttr.identity(len(range_(rank)))


def map_arity(map: Attribute) -> tuple[int, ...]:
    """How many dimensions and symbols the map takes, as `[dims, symbols]`."""
    return _map(map).dims, _map(map).symbols


def map_results(map: Attribute, inputs: Items | None = None) -> tuple[Term, ...]:
    """The map's results. With `inputs`, those integers or expressions stand for its dimensions and symbols."""
    map = _map(map)
    if inputs is None:
        return tuple([as_term(result) for result in map.results])
    dims, symbols = _inputs(map, tuple([as_expression(item) for item in inputs]))
    return tuple([as_term(algebra.substituted(result, dims, symbols)) for result in map.results])


def affine_parts(expression: Term) -> Items:
    """`["dim", 0]`, `["symbol", 0]`, `["constant", 4]`, or an operator such as `"+"` or `"mod"` and its operands."""
    found = as_expression(expression)
    return (found.kind, found.lhs) if found.rhs is None else (found.kind, as_term(found.lhs), as_term(found.rhs))


def ceildiv(number: Term, divisor: Term) -> Term:
    """The quotient of integers or affine expressions, rounded up."""
    return operate("ceildiv", number, divisor)


def compose_maps(outer: Attribute, inner: Attribute) -> Attribute:
    """The map that applies `inner` and then `outer`. It takes the symbols of `outer` first."""
    outer, inner = _map(outer), _map(inner)
    inputs = affine_inputs(inner.dims, outer.symbols + inner.symbols)
    own = inner.dims + outer.symbols
    between = map_results(inner, inputs[: inner.dims] + inputs[own:])
    return affine_map(inner.dims, map_results(outer, between + inputs[inner.dims : own]), len(inputs) - inner.dims)


def invert_map(map: Attribute) -> Attribute | None:
    """The map back from the results to the dimensions, or none unless each dimension is itself a result."""
    map = _map(map)
    first = {result.dim: position for position, result in reversed(list(enumerate(map.results)))}
    if any(dim not in first for dim in range(map.dims)):
        return None
    return AffineMapAttr.of_dims(len(map.results), [first[dim] for dim in range(map.dims)])


def simplify_map(map: Attribute) -> Attribute:
    """The same map, with its products multiplied out and its like terms gathered."""
    map = _map(map)
    return AffineMapAttr(map.dims, map.symbols, [algebra.gathered(result) for result in map.results])


def apply_map(new: Draft, map: Attribute, values: Items) -> tuple[Value, ...]:
    """The map's results at these index values: one of them, a constant, or an `affine.apply` of those it needs."""
    dims, symbols = _inputs(_map(map), values)
    given = dict(zip(affine_inputs(len(dims), len(symbols)), values, strict=True))
    return tuple([_applied(new, result, given) for result in _map(map).results])


def _applied(new: Draft, expression: AffineExpr, given: dict[AffineExpr, Value]) -> Value:
    if expression.rhs is None:
        return given[expression] if expression.constant is None else const(new, expression.constant, INDEX)
    used = sorted(algebra.variables(expression), key=lambda leaf: (leaf.kind, leaf.lhs))
    dims = len([leaf for leaf in used if leaf.kind == "dim"])
    renamed = dict(zip(used, affine_inputs(dims, len(used) - dims), strict=True))
    map = AffineMapAttr(dims, len(used) - dims, [algebra.replaced(expression, renamed.__getitem__)])
    return new.op(_SITE, "affine.apply", [given[leaf] for leaf in used], {"map": map}, INDEX)


@reads(OP)
def loops_of(read: Reader, op: Value) -> dict[str, Data] | None:
    """For a generic or named op of linalg, `{inputs, iterators, maps}`, where `inputs` is a count. Otherwise none."""
    found = as_op(op)
    key = read.key_for(_loops, (found.name, found.attrs, found.operands))
    if key.note is NOTHING:
        key.note = _loops(read.registry, found)
    loops: dict[str, Data] | None = key.note
    return loops


def _loops(registry: Registry, op: Op) -> dict[str, Data] | None:
    definition = registry.get(op.name)
    if definition is None or definition.open:
        return None
    loops = registry.part(definition.meaning.partition(".")[0], "loops")
    if loops is None or definition.meaning not in loops.STRUCTURED:
        return None
    nest = loops.loop_nest(op, definition.plain(op.attrs), definition.meaning)
    return {"inputs": nest.inputs, "iterators": tuple(nest.iterators), "maps": tuple(nest.maps)}
