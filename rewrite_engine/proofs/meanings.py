"""Models an op that is declared with `means` as the ops that its meaning builds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from rewrite_engine.ir.definitions import Slot
from rewrite_engine.ir.types import DYNAMIC, ShapedType, TensorType, Type
from rewrite_engine.proofs.graph import Graph
from rewrite_engine.symbolic.paths import Fault, Unmodelled
from rewrite_engine.symbolic.sites import Site
from rewrite_engine.symbolic.tensors import Tensor


def encode(graph: Graph, expand: Callable[[Site], Sequence[Tensor]], site: Site) -> None:
    """A matched op is assumed to have a valid meaning, as it could not run otherwise. A new one must be shown to."""
    world, definition = site.world, site.definition
    slots = (*definition.operands, *definition.results)
    declared = world.registry.get(definition.name)
    if any(slot.arity != "one" for slot in slots) or (site.built and declared and declared.verify):
        raise Unmodelled(definition.name)
    _fit_signature(graph, site, list(zip(slots, (*site.operands, *site.results), strict=True)))
    outer, known = (getattr(graph, "root", site), world.assuming), set(graph.built)
    graph.root, world.assuming = site, world.assuming or not site.built
    try:
        values = expand(site)
        site.require(len(values) == len(site.results))
        for result, value in zip(site.results, values, strict=True):
            site.require(result.type.equals(value.type))
            site.discharge()
            result.type.element.merge(value.type.element)
            site.alike(result, value, exactly=True)
            result.compute = value.at
    except Fault:
        if world.assuming:
            raise Unmodelled(f"the meaning of {definition.name}") from None
        raise
    finally:
        graph.root, world.assuming = outer
    graph.bare -= graph.built - known


def _fit_signature(graph: Graph, site: Site, pairs: list[tuple[Slot, Tensor]]) -> None:
    """Give every operand and result a type that its slot takes."""
    bound: dict[str, Tensor] = {}
    for slot, value in sorted(pairs, key=lambda pair: pair[1].type.sizes is None):
        if isinstance(slot.fixed, ShapedType) or (slot.derive and site.built):
            raise Unmodelled(f"the signature of {site.definition.name}")
        if slot.variable and not slot.derive and bound.setdefault(slot.variable, value) is not value:
            site.same_elements(bound[slot.variable], value)
            site.require(value.type.sizes is None or value.type.has_layout_of(bound[slot.variable].type))
            if value.type.sizes is None:
                _lay_out_like(graph, site, value, bound[slot.variable])
        elif value.type.sizes is None and slot.fixed:
            value.lay_out((), scalar=True)
        elif value.type.sizes is None:
            if site.built:
                raise Unmodelled(f"the type of {site.definition.name}")
            graph.needs_shapes()
            rank = site.path.choose([None, *range(site.world.scope.rank + 1)])
            value.lay_out_freely(rank or 0, scalar=rank is None)
        site.holds(value, partial(_takes, slot, value, all if site.built else any))


def _lay_out_like(graph: Graph, site: Site, value: Tensor, other: Tensor) -> None:
    """Values of one type may still differ in its dynamic sizes, unless every op is elementwise."""
    if site.world.pointwise:
        value.lay_out(other.shape, other.type.scalar, other.type.sizes)
    else:
        value.lay_out_freely(len(other.shape), other.type.scalar)
        site.path.assume(value.type.has_layout_of(other.type))


def _takes(slot: Slot, value: Tensor, combine: Callable[[list[bool]], bool], element: Type) -> bool:
    shapes = [TensorType([size] * len(value.type.declared), element) for size in (1, 2, DYNAMIC)]
    types: Sequence[Type] = [element] if value.type.scalar else shapes
    return combine([type is slot.fixed if slot.fixed else not slot.accepts or slot.accepts(type) for type in types])
