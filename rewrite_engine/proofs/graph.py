"""The program that a rule is tried on. It starts as one unknown value, and is filled in as the rule looks at it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import z3

from rewrite_engine.ir.definitions import OpDef
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import I32, ComplexType, TensorType, Type
from rewrite_engine.proofs import numbers
from rewrite_engine.rules.runtime.values import Data, constant_of
from rewrite_engine.sampling.domains import domain_of
from rewrite_engine.symbolic.paths import Fault, Impossible, Unmodelled
from rewrite_engine.symbolic.sites import Encoding, Site, find_encoding
from rewrite_engine.symbolic.tensors import Element, Shaped, Tensor, World, width_of
from rewrite_engine.symbolic.terms import Term, all_equal

# As in the language, an op with one result is that result.
Node: TypeAlias = Tensor | Site


class NeedsShapes(Exception):
    """The rule moves elements or reads shapes, so one element cannot stand for every shape."""


class Others:
    """The attributes of an op that its pattern does not name."""

    def __init__(self, site: Site, named: Sequence[str]) -> None:
        self.site = site
        self.names = [name for name in site.definition.attributes if name not in named]


def node_of(site: Site) -> Node:
    return site.result if len(site.results) == 1 else site


class Graph:
    """With `must`, a question is answered yes by assumption. Otherwise the path branches on it."""

    def __init__(self, world: World) -> None:
        self.world, self.path, self.registry = world, world.path, world.registry
        self.root: Site
        # How to model each op that has a meaning.
        self.meanings: dict[str, Callable[[Site], None]] = {}
        self.producers: dict[Tensor, Site] = {}
        # The number that fills each splat, or None for a value that is not one.
        self.splats: dict[Tensor, Data] = {}
        self.built: set[Tensor] = set()
        # New ops that would take attributes over from the root if they turned out to replace it.
        self.bare: set[Tensor] = set()
        self._twins: dict[Tensor, Tensor] = {}
        self._answers: dict[tuple[object, ...], bool] = {}
        self._conditions: dict[tuple[object, ...], Term] = {}

    def needs_shapes(self) -> None:
        if self.world.pointwise:
            raise NeedsShapes

    def own(self, value: Tensor) -> Tensor:
        return self.own(self._twins[value]) if value in self._twins else value

    def _ask(self, must: bool, *question: object) -> bool:
        if question not in self._answers:
            self.path.commit()
            self._answers[question] = must or self.path.choose([False, True])
        return self._answers[question]

    def condition(self, name: str, node: Node) -> Term:
        """Something about a value that has no bearing on what it holds, such as its number of uses."""
        key = name, self.own(node) if isinstance(node, Tensor) else node
        if key not in self._conditions:
            self._conditions[key] = self.path.boolean()
        return self._conditions[key]

    def encoding(self, definition: OpDef) -> Encoding:
        meaning = self.meanings.get(definition.meaning)
        encoding = Encoding(meaning, pointwise=True) if meaning else find_encoding(self.registry, definition.name)
        slots = (*definition.operands, *definition.results)
        if encoding is None or definition.open or any(slot.arity == "optional" for slot in slots):
            raise Unmodelled(definition.name)
        if not encoding.pointwise:
            self.needs_shapes()
        return encoding

    def start(self, definition: OpDef, counts: Sequence[int]) -> Node:
        value, scope = self.world.open_value(), self.world.scope
        self.encoding(definition)
        # On its own, a tensor of rank 0 shows nothing that one of rank 1 does not.
        ranks: list[int | None] = [1] if scope.pointwise else [*range(scope.rank + 1)]
        rank = self.path.choose(ranks if domain_of(self.registry, definition.name).tensors_only else [None, *ranks])
        value.lay_out_freely(rank or 0, scalar=rank is None)
        self.root = self._open(value, definition, 0, counts)
        return node_of(self.root)

    def _open(self, value: Tensor, definition: OpDef, result: int, counts: Sequence[int]) -> Site:
        world, count = self.world, self.path.choose(counts)
        poison = domain_of(self.registry, definition.name).poison_source(I32) is not None
        encoding = self.encoding(definition)
        given = encoding.results(count) if encoding.results else len(definition.results)
        self.path.assume(result < given)
        results = [value if index == result else world.open_value() for index in range(given)]
        site = Site(world, definition, [world.open_value(poison) for _ in range(count)], results)
        site.encode(encoding)
        self.producers |= dict.fromkeys(results, site)
        return site

    def site(self, node: Data) -> Site:
        """The op that gives a value, which a pattern must have named."""
        site = self.producers.get(self.own(node)) if isinstance(node, Tensor) else node
        if not isinstance(site, Site):
            raise Unmodelled("an op that no pattern names")
        return site

    def as_op(
        self, node: Node, definition: OpDef, result: int | None, counts: Sequence[int], must: bool
    ) -> Site | None:
        """The op of this kind that the value is, or whose `result` it is."""
        if isinstance(node, Site):
            return node if result is None and node.definition.name == definition.name else None
        value = self.own(node)
        if site := self.producers.get(value):
            position = site.results.index(value) if len(site.results) > 1 or result is not None else None
            return site if site.definition.name == definition.name and position == result else None
        if value in self.built or self.is_known_constant(value):
            return None
        if self.encoding(definition).results:
            raise Unmodelled(f"the result of {definition.name}")
        if (result is None and len(definition.results) != 1) or not self._ask(must, definition.name, value, result):
            return None
        return self._open(value, definition, result or 0, counts)

    def is_known_constant(self, value: Tensor) -> bool:
        return self._answers.get(("constant", value), False)

    def is_constant(self, node: Data, must: bool = False, name: str = "") -> bool:
        """With a `name`, whether it is the constant op of that name."""
        if not isinstance(node, Tensor) or (value := self.own(node)) in self.producers:
            return False
        if value not in self.built and ("constant", value) not in self._answers and self._ask(must, "constant", value):
            self.path.assume(value.type.is_static)
            value.may_be_poison = False
        known = value in self.built or self._answers["constant", value]
        return known and (not name or self._ask(must, name, value))

    def splat(self, node: Data, must: bool = False) -> Data:
        """The number that `const(...)` matches, or None."""
        if not self.is_constant(node, must):
            return None
        value = self.own(node)
        if value not in self.splats:
            if must or value.type.scalar or self.path.choose([False, True]):
                type = value.type.element.pick()
                self.path.commit()
                self.world.constants.append(z3.BitVec(self.path.name("constant"), width_of(type)))
                self._fill(value, self.world.constants[-1], type)
            else:
                self.splats[value] = None
        return self.splats[value]

    def _fill(self, value: Tensor, element: Term, type: Type) -> None:
        value.compute = lambda index: Element(element)
        self.splats[value] = numbers.from_element(element, type)

    def constant(self, number: Data, wanted: Shaped) -> Tensor:
        """A new constant. The rule declines if the type is dynamic."""
        self.path.commit()
        self.path.assume(wanted.is_static)
        type, dialect = wanted.element.pick(), self.root.definition.name.partition(".")[0]
        self.path.assume(not (wanted.scalar and isinstance(type, ComplexType)))
        definition, whole = self.registry.constant_op(dialect), type if wanted.scalar else TensorType([1], type)
        if wanted.scalar and definition.name not in self.registry.declared:
            definition = self.registry.constant_op("")

        def example() -> Op:
            return definition.build([], [whole], {definition.constant: constant_of(0, whole)}, lambda: "%c", 0)

        if not self.world.accepts((definition, whole), example):
            self.path.assume(not self.world.assuming)
            raise Fault("it may build a constant that is invalid")
        value = Tensor(self.world, wanted)
        value.shape = wanted.declared
        self._fill(value, numbers.to_element(number, type), type)
        self.built.add(value)
        return value

    def _below(self, value: Tensor) -> Iterator[Tensor]:
        for operand in self.producers[value].operands if value in self.producers else ():
            yield self.own(operand)
            yield from self._below(self.own(operand))

    def matched(self) -> list[Tensor]:
        """The root's results, and every value that they are known to come from."""
        return list(dict.fromkeys([*self.root.results, *self._below(self.root.result)]))

    def is_same(self, first: Node, second: Node, must: bool = False) -> bool:
        if isinstance(first, Site) or isinstance(second, Site):
            return first is second
        a, b = self.own(first), self.own(second)
        if a is b or a in self.built or b in self.built or a in self._below(b) or b in self._below(a):
            return a is b
        if a.type.has_layout_of(b.type) is False or not self._ask(must, "same", frozenset((a, b))):
            return False
        self.assume_equal(a.type, b.type)
        self.path.assume(all_equal(a.shape, b.shape))
        a, b = sorted((a, b), key=lambda value: (value.compute is not None, ("constant", value) in self._answers))
        if a.compute is None:
            a.compute, self._twins[a] = b.at, b
        return True

    def assume_equal(self, a: Shaped, b: Shaped) -> None:
        self.path.assume(a.has_layout_of(b))
        a.element.merge(b.element)

    def counts(self, definition: OpDef, least: int, most: int | None) -> Sequence[int]:
        """The numbers of operands to try, given how many a pattern takes."""
        fixed, scope = len([slot for slot in definition.operands if slot.arity == "one"]), self.world.scope
        if fixed == len(definition.operands):
            return [fixed]
        if fixed and not self.encoding(definition).results:
            # Such a list has an item for each dimension.
            return range(fixed, fixed + scope.rank + 1)
        self.world.has_lists |= most is None
        if most == 0:
            raise Impossible
        return range(max(least, 1), (max(scope.operands, least + 1) if most is None else most) + 1)
