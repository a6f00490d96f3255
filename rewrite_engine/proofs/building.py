"""The ops that a rule builds."""

from __future__ import annotations

from rewrite_engine.ir.definitions import AttributeDef, OpDef
from rewrite_engine.opdef.kinds import UNIT_KIND, FlagsKind
from rewrite_engine.proofs import numbers
from rewrite_engine.proofs.graph import Node, node_of
from rewrite_engine.proofs.operators import Operators, is_known, really
from rewrite_engine.rules.runtime.values import Data, Items
from rewrite_engine.symbolic.paths import Fault, Unmodelled
from rewrite_engine.symbolic.sites import Flags, Site
from rewrite_engine.symbolic.tensors import Tensor
from rewrite_engine.symbolic.terms import is_term


def build(operators: Operators, name: Data, operands: Items, fields: dict[str, Data], types: Data, top: bool) -> Node:
    """The `top` op takes from the root the types and attributes that it does not give itself."""
    graph, world = operators.graph, operators.graph.world
    graph.path.commit()
    definition = graph.registry.get(name) if isinstance(name, str) else None
    if definition is None or not all(isinstance(operand, Tensor) for operand in operands):
        raise Unmodelled(f"building {name}")
    encoding, root = graph.encoding(definition), graph.root
    if definition.regions:
        raise Unmodelled(f"a new {name}")
    again = root.definition.name == definition.name
    for unknown in sorted(fields.keys() - definition.attributes.keys()):
        raise Unmodelled(f"the attribute '{unknown}'")
    given = {key: _normal(definition.attributes[key], value) for key, value in fields.items()}
    wanted = types if isinstance(types, tuple) else (types,) if types is not None else root.results if top else None
    results = [Tensor(world, operators.type(type)) for type in wanted] if wanted else _inferred(operators, definition)
    _check_counts(definition, len(operands), len(results))

    def attribute(key: str) -> Data:
        declared = definition.attributes[key]
        carried = top and again and not declared.promise
        value = given[key] if key in given else root.attribute(key) if carried else None
        if value is None and not declared.optional and declared.default is None:
            raise Fault(f"it builds a {definition.name} without the attribute '{key}'")
        return value

    site = Site(world, definition, operands, results, attribute)
    site.encode(encoding)
    graph.built.update(results)
    graph.producers |= dict.fromkeys(results, site)
    if not top and again and any(not each.promise for each in definition.attributes.values()):
        graph.bare.update(results)
    return node_of(site)


def _inferred(operators: Operators, definition: OpDef) -> list[Tensor]:
    if definition.infer is None:
        raise Fault(f"the type of its {definition.name} cannot be inferred")
    return [operators.graph.world.open_value() for _ in definition.results]


def _check_counts(definition: OpDef, operands: int, results: int) -> None:
    fixed = len([slot for slot in definition.operands if slot.arity == "one"])
    fits = operands == fixed if fixed == len(definition.operands) else operands >= max(fixed, 1)
    if not fits or results != len(definition.results):
        raise Fault(f"it builds a {definition.name} with the wrong number of operands or results")


def _normal(declared: AttributeDef, value: Data) -> Data:
    """A value as it would be read back from its attribute."""
    kind = declared.kind
    if value is None or (value is False and kind is UNIT_KIND):
        return None
    if is_known(value):
        return kind.decode(really(kind.encode, value))
    if isinstance(value, Flags) and isinstance(kind, FlagsKind) and value.present.keys() <= set(kind.choices):
        return value
    if kind.choices or kind is UNIT_KIND or not (is_term(value) or isinstance(value, tuple)):
        raise Unmodelled("such an attribute")
    return tuple(map(numbers.as_size, value)) if isinstance(value, tuple) else numbers.as_size(value)
