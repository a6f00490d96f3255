"""Builds a function around ops that a rule's source pattern is likely to match.

The pattern is built from the root down. Each op is asked for a type, and its sampler works out operands that give it.
Types are static throughout, and only their spelling is made dynamic, so the shapes to run the program on are known.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from rewrite_engine import sampling
from rewrite_engine.check.constants import constant_attribute
from rewrite_engine.check.demands import Demands
from rewrite_engine.check.drafts import Draft
from rewrite_engine.check.sketching import PatternSketch
from rewrite_engine.check.surroundings import Surroundings, name_function
from rewrite_engine.ir.copying import Copier
from rewrite_engine.ir.definitions import Invalid, OpDef, Registry
from rewrite_engine.ir.interned import memoized
from rewrite_engine.ir.journal import Journal
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.ir.types import (
    DYNAMIC,
    ComplexType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    element_type,
)
from rewrite_engine.ir.verifier import verify_dominance, verify_placement
from rewrite_engine.numerics.calls import find_kernel
from rewrite_engine.rules import model
from rewrite_engine.rules.reference import ReferenceMatcher
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.running import Run
from rewrite_engine.rules.runtime.stages import Stage
from rewrite_engine.sampling import domains
from rewrite_engine.sampling.draws import Choices, Draws
from rewrite_engine.sampling.general import from_signature, result_type
from rewrite_engine.sampling.sketch import shape_in
from rewrite_engine.text.module import Module
from rewrite_engine.text.printer import op_text
from rewrite_engine.validation.inputs import Parameter

ENTRY = "main"
# How many ops that the source does not ask for may stand below one another.
MAX_GUESTS = 3
# Which sizes a program leaves dynamic, and the choice that makes it all of them.
_BLURS = (None, "all", "all", "first", "some", "some", *[None] * 8)
ALL_DYNAMIC: Choices = {("/blur", 0): _BLURS.index("all")}
# Ops to put the root in, for a rule that looks at what holds it.
_HOSTS = ("scf.for", "scf.if", "scf.while")
# The choice of the element type of the root.
ROOT_ELEMENT = ("/root/type", 0)


class Program(NamedTuple):
    """`roots` are the ops to try the rule at. Programs that differ only in their labels have the same `key`."""

    module: Module
    roots: list[Op]
    # None if any arguments of its types will do.
    parameters: Sequence[Parameter] | None
    key: tuple[Any, ...]
    # Its ops, and then its dimensions and elements.
    size: tuple[int, int]
    # Its element types, each once, and the choices behind each that was drawn.
    elements: tuple[Type, ...] = ()
    element_choices: Sequence[Sequence[tuple[str, int]]] = ()
    entry: str = ENTRY

    @property
    def functions(self) -> list[str]:
        """The entry, and then the other symbols."""
        names = [op.attrs.all["sym_name"].plain() for op in self.module.op.children()]
        return sorted(names, key=self.entry.__ne__)

    def restore(self) -> None:
        """Undo the last run on it."""
        if self.module.journal:
            self.module.journal.discard(0)

    def __str__(self) -> str:
        return "\n".join(op_text(op, self.module.registry).strip("\n") for op in self.module.op.children())


def matcher_on(module: Module, ruleset: RuleSet) -> ReferenceMatcher:
    rewriter = Rewriter(module.registry, Journal(module.op))
    return ReferenceMatcher(ruleset, Run(module, rewriter, [], ruleset.helpers, Stage("", "greedy", (), {})))


@memoized(8)
def _ops_with_kernels(registry: Registry) -> list[str]:
    """Those that can be both drawn and run."""
    found = {name: find_kernel(registry, name) for name in registry.names()}
    return [
        n
        for n, kernel in found.items()
        if kernel and (kernel.elementwise or sampling.find(registry, n) is not from_signature)
    ]


def _has_constants(type: Type) -> bool:
    return isinstance(type, TensorType | VectorType) or (type in domains.ELEMENTS and not isinstance(type, ComplexType))


class Builder(Draft):
    """Builds one program.

    With `trusts_names`, it makes up no body for a function or composite that the rule knows by name.
    """

    def __init__(
        self,
        rule: model.Rule,
        ruleset: RuleSet,
        clauses: Sequence[model.Clause],
        draws: Draws,
        pins: Mapping[str, Any],
        trusts_names: bool,
    ) -> None:
        super().__init__(ruleset.registry, draws, rule.syntax.approximate)
        self.rule = rule
        self.trusts_names = trusts_names
        matcher = matcher_on(self.module, ruleset)
        matcher.read.start(self.function)
        self.demands = Demands(clauses, matcher, draws, pins)
        self._guests = 0
        # Whether the root is yet to be built, in the region of another op.
        self._lodging = False
        self._roots: list[Op] = []
        self.surroundings = Surroundings(self)
        with self.at("blur"):
            self._blur = draws.pick(_BLURS)
        styles = ("arguments",) * 6 + ("shared", "poison", "constants", "later constants", "mixed")
        self._leaves = draws.pick(styles + ("guests", "guests", "mixed") * bool(draws.hints.ops))

    def blurred(self, type: Type, user: str) -> Type:
        """The type with those sizes hidden that this program leaves dynamic."""
        if self._blur is None or not isinstance(type, ShapedType) or isinstance(type, VectorType):
            return type
        shape = shape_in(type)
        if self._blur == "some" and domains.domain_of(self.registry, user).may_be_unranked() and self.draws.chance(0.2):
            return type.with_shape(None)
        hidden = {"all": range(len(shape)), "first": [0]}.get(self._blur) or self.draws.subset(range(len(shape)), 0.4)
        return type.with_shape([DYNAMIC if axis in hidden else size for axis, size in enumerate(shape)])

    def program(self) -> Program:
        """Raises `Invalid` or `VerifyError` if the choices give none."""
        hosts = [name for name in self.draws.hints.ops if getattr(self.registry.get(name), "regions", None)]
        hosts += _HOSTS if "parent" in self.draws.hints.functions else ()
        if hosts and self.draws.chance(0.4):
            self._lodging = True
            with self.at("host"):
                returned = [*self._op(self.definition(self.draws.pick(hosts)), None, None, free=True).results]
            if self._lodging:
                raise Invalid("it has no region that could hold the root")
        else:
            returned = self._build_roots(None)
        if len(returned) > 1 and self.draws.chance(0.4):
            returned = [*self.draws.subset(returned)] or returned[:1]
        if self._is_open_ended() and self.draws.chance(0.1):
            returned = []
        if self.draws.chance(0.1):
            inner = [op for op in self.body if op not in self._roots and op.outputs is None]
            returned += self.draws.subset([op for op in inner if not domains.only_producer(self.registry, op.type)])
        self.end(self.body, "func.return", [*returned, *self.surroundings.last_looks()])
        with self.at("overlap"):
            self.surroundings.overlap_arguments()
        name_function(self, self.function, ENTRY)
        ops = list(self.module.op.walk())[1:]
        verify_placement(ops, self.module)
        if any(op.regions for op in ops[1:]):
            verify_dominance(self.module.op, self.module)
        numbers = {value: number for number, value in enumerate(self.actual)}
        forms = [(op.name, op.attrs, op.result_types, *map(numbers.get, op.operands)) for op in ops]
        bulk = sum(len(shape) + prod(shape) for shape in map(shape_in, self.actual.values()))
        key, elements = (*forms, *self.parameters), tuple(dict.fromkeys(map(element_type, self.actual.values())))
        return Program(
            self.module, self._roots, self.parameters, key, (len(ops), bulk), elements, self.draws.element_choices
        )

    def _build_roots(self, type: Type | None) -> list[Value]:
        """Gives their results."""
        with self.at("root"):
            value = self._matching([self.rule.source], type, None, "")
        roots = self._roots = [value.producer] if value.producer else []
        if not roots:
            raise Invalid("the root is no op")
        results = [*roots[0].results]
        for index, pattern in enumerate(self.rule.joined[1:]):
            with self.at(f"root {index}"):
                like = self.actual.get(value) if self.draws.chance(0.8) else None
                other = self._matching([pattern], like, None, "").producer
                results += other.results if other else ()
        if model.op_count(self.rule.source) == 1 and self._is_open_ended() and self.draws.chance(0.3):
            with self.at("twin"):
                self.surroundings.interfere(roots[0].operands)
            roots.append(self._twin(roots[0]))
            results += roots[1].results
        with self.at("after"):
            self.surroundings.interfere([*roots[0].results, *roots[0].operands])
            if self.surroundings.symbols:
                self.surroundings.leave_mark(ordered=True)
        return results

    def lodge(self, type: Type | None) -> Value | None:
        """Build the root here, if it is waiting for a region. Gives a result of it that has this type."""
        if not self._lodging or self.draws.chance(0.3):
            return None
        self._lodging = False
        results = self._build_roots(type)
        fitting = next((value for value in results if self.actual[value] is type), None)
        for value in () if fitting else results:
            self.surroundings.observe(value)
        return fitting

    def _is_open_ended(self) -> bool:
        """Whether the rule may look at ops that are not its operands."""
        return bool(self.rule.clauses) or any(
            isinstance(n, model.Call) for n in model.walk(self.rule.source, self.rule.result)
        )

    def _twin(self, op: Op) -> Op:
        copier = Copier({}, iter(self.label, ""))
        twin = copier.op(op)
        copier.finish()
        return self.add(twin, [self.actual[result] for result in op.results])

    def value(self, pattern: model.Pattern | None, type: Type, numbers: Any, user: str) -> Value:
        """An operand for the op named `user`, which would like this type and, unless None, these numbers."""
        return self._matching([pattern] if pattern else [], type, numbers, user)

    def _matching(self, patterns: list[model.Pattern], type: Type | None, numbers: Any, user: str) -> Value:
        """A value for all of these patterns at once. The first that asks for an op or a known value gets it."""
        demands = self.demands
        names, typings, cores = [], [], []
        for pattern in patterns:
            match pattern:
                case model.Capture():
                    names.append(pattern.variable)
                    patterns += pattern.inner, *demands.further(pattern.variable)
                case model.Typed():
                    typings.append(pattern.type)
                    patterns.append(pattern.inner)
                case model.Where():
                    patterns.append(pattern.inner)
                case model.Either():
                    patterns.append(self.draws.pick(pattern.options))
                case model.Operation() | model.Constant() | model.Same() | model.Equal():
                    cores.append(pattern)
        spelled = next((known for known in map(demands.known, typings) if isinstance(known, Type)), None)
        if spelled:
            type = self._sharpened(spelled, type)
        core = cores[0] if cores else None
        value: Any
        if isinstance(core, model.Operation):
            value = self._operation(core, type, spelled, numbers, free=not user)
        elif isinstance(core, model.Constant):
            user = user or self.draws.pick(("arith", "stablehlo"))
            type = type or result_type(self.registry, self.registry.constant_op(user), self.draws)
            drawn = self.constants.number(type) if numbers is None or isinstance(numbers, tuple) else numbers
            demands.leave_open(core.value, self.constants.redrawing(type, small=numbers is not None))
            value = self.constant(demands.fit(core.value, drawn), type, user)
            self._bind_exactly(core.value, demands.matcher.read.constant(value))
        else:
            assert type
            value = demands.known(core) if core else self._leaf(type, spelled, numbers, user)
        if value not in self.actual and not (isinstance(value, Op) and value.live and not user):
            raise Invalid("the pattern asks for a value that does not exist yet")
        demands.bindings |= dict.fromkeys(names, value)
        for typing in typings:
            self._bind_exactly(typing, value.type)
        return value  # type: ignore[no-any-return]

    def _bind_exactly(self, pattern: model.Pattern, value: Any) -> None:
        while isinstance(pattern, model.Capture):
            self.demands.bindings[pattern.variable] = value
            pattern = pattern.inner

    def _sharpened(self, spelled: Type, wanted: Type | None) -> Type:
        """A static type that `spelled` allows."""
        if not isinstance(spelled, ShapedType) or spelled.size is not None:
            return spelled
        like = shape_in(wanted) if wanted else self.draws.shape()
        if spelled.shape is None:
            return spelled.with_shape(like)
        like = like if len(like) == len(spelled.shape) else self.draws.sizes(len(spelled.shape))
        return spelled.with_shape([n if n != DYNAMIC else size for n, size in zip(spelled.shape, like, strict=True)])

    def _operation(
        self, pattern: model.Operation, type: Type | None, spelled: Type | None, numbers: Any, free: bool
    ) -> Value:
        definition = pattern.definition
        if definition is None:
            named = self.draws.hints.ops
            names = named if named and self.draws.chance(0.8) else _ops_with_kernels(self.registry)
            definition = self.definition(self.demands.fit(pattern.name, self.draws.pick(names)))
        op = self._op(self.definition(definition.name), pattern, type, spelled, numbers, free)
        if not pattern.grouped and pattern.operands.rest:
            end = len(op.operands) - len(pattern.operands.last)
            self._bind_exactly(pattern.operands.rest, tuple(op.operands[len(pattern.operands.first) : end]))
        if free:
            return op
        if (pattern.result or 0) >= len(op.results):
            raise Invalid("it has too few results")
        return op.results[pattern.result or 0]

    def _op(
        self,
        definition: OpDef,
        pattern: model.Operation | None,
        type: Type | None,
        spelled: Type | None = None,
        numbers: Any = None,
        free: bool = False,
    ) -> Op:
        with self.at("type"):
            type = type or result_type(self.registry, definition, self.draws)
        sketch = PatternSketch(self, definition, pattern, type, numbers)
        sketch.spelled, sketch.free = spelled, free
        if not definition.constant:
            return sketch.build()
        drawn = self.constants.numbers(type) if numbers is None else numbers
        for field in pattern.attributes if pattern else ():
            fitted = self.demands.fit(field.value, constant_attribute(drawn, type))
            drawn = fitted if field.name == definition.constant else drawn
        return self.constant(drawn, type, definition.name, definition)

    def _leaf(self, type: Type, spelled: Type | None, numbers: Any, user: str) -> Value:
        """A value of which the source asks nothing. A guard still may, so not all are arguments."""
        draws, style = self.draws, self._leaves
        if producer := domains.only_producer(self.registry, type):
            return self._op(self.definition(producer), None, type, None, numbers)
        if draws.chance(0.06) or style == "mixed":
            style = draws.pick(("arguments", "constants", "shared", "guests"))
        elif style == "later constants":
            style = "constants" if self.parameters else "arguments"
        alike = [value for value, held in self._reusable if self.actual[value] is type and held == numbers]
        domain = domains.domain_of(self.registry, user)
        if self._computing and numbers is None and self._guests < MAX_GUESTS and draws.chance(0.6 / (self._guests + 1)):
            names = domain.fillers(type)
            if names:
                return self._guest(draws.pick(names), type, spelled, None)
        sharing = style in ("shared", "guests") or self.block is not self.body
        if isinstance(type, MemRefType):
            sharing = domain.may_overlap and (sharing or draws.chance(0.3))
        if alike and sharing and draws.chance(0.8 if self._computing else 0.6):
            return draws.pick(alike)
        if _has_constants(type) and (style == "constants" or (numbers is not None and draws.chance(0.5))):
            return self.constant(self.constants.numbers(type) if numbers is None else numbers, type, user)
        if style == "guests" and draws.hints.ops and self._guests < MAX_GUESTS and draws.chance(0.6):
            return self._guest(draws.pick(draws.hints.ops), type, spelled, numbers)
        if self.isolated:
            return self.constant(self.constants.numbers(type) if numbers is None else numbers, type, user)
        if isinstance(type, MemRefType) and not (spelled or type.layout) and draws.chance(0.25):
            return self.surroundings.allocate(type)
        declared = spelled or (self.blurred(type, user) if numbers is None else type)
        argument = self.argument(type, declared, numbers)
        source = numbers is None and domain.poison_source(element_type(type))
        if source and (style == "poison" or domain.may_discard_poison()) and draws.chance(0.4):
            return self.simple_op(source[0], [argument, self.argument(type, declared, None)], source[1])
        return argument

    def _guest(self, name: str, type: Type, spelled: Type | None, numbers: Any) -> Value:
        self._guests += 1
        op = self._op(self.definition(name), None, type, spelled, numbers)
        self._guests -= 1
        if not op.results or self.actual[op.results[0]] is not type:
            raise Invalid("it cannot give this type")
        return op.results[0]
