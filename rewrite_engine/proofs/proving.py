"""Proves one rule, or says why not. The answer depends on the rule alone, and not on the machine or on time."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import z3

from rewrite_engine.ir.definitions import Registry
from rewrite_engine.ir.types import Type
from rewrite_engine.proofs import scopes
from rewrite_engine.proofs.evaluating import Evaluator, TooLong
from rewrite_engine.proofs.goals import goals
from rewrite_engine.proofs.graph import Graph, NeedsShapes
from rewrite_engine.proofs.outcomes import Proof, Witness
from rewrite_engine.proofs.witnesses import witness
from rewrite_engine.rules import model
from rewrite_engine.rules.resolve.declarations import Program
from rewrite_engine.symbolic.paths import Explorer, Fault, Impossible, Path, Unmodelled
from rewrite_engine.symbolic.solving import solve
from rewrite_engine.symbolic.tensors import Scope, World
from rewrite_engine.symbolic.terms import Term, fresh_context

# Paths, and questions to the solver along them, for one rule. They cost far more where there are shapes.
MAX_EFFORT, MAX_EFFORT_ON_SHAPES = 40_000, 12_000
# A rule that took no more paths than this is tried in a wider scope too.
FEW_PATHS = 40


class _Unproved(Exception):
    def __init__(self, reason: str, found: Witness | None = None) -> None:
        self.proof = Proof(obstacle=reason, witness=found)


class _OutOfWork(_Unproved):
    """Nothing was found against the rule."""


def prove(instances: Sequence[model.Rule], program: Program, registry: Registry) -> Proof:
    """`instances` are those that one rule's `for` makes."""
    return _outcome(_Attempt, instances, program, registry)


def example(rule: model.Rule, program: Program, registry: Registry) -> Witness | None:
    """A program on which a rule fires, for one whose guards are too narrow to meet by chance."""
    return _outcome(_Finding, [rule], program, registry).witness


def _outcome(kind: type[_Attempt], instances: Sequence[model.Rule], program: Program, registry: Registry) -> Proof:
    nodes = scopes.reachable(instances, program.functions)
    try:
        with _repeatable():
            return kind(instances, program, registry, scopes.sees_order(nodes)).widest(scopes.least(nodes))
    except _Unproved as failure:
        return failure.proof
    except z3.Z3Exception:
        return Proof(obstacle="the solver failed on it")


@contextmanager
def _repeatable() -> Iterator[None]:
    """The solver numbers its terms in the order that they are made and freed, so nothing is freed by chance."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        with fresh_context():
            yield
    finally:
        if collecting:
            gc.enable()


class _Attempt:
    def __init__(self, instances: Sequence[model.Rule], program: Program, registry: Registry, sees_order: bool) -> None:
        self.instances, self.program, self.registry, self.sees_order = instances, program, registry, sees_order
        self.paths = 0
        self.has_lists = False
        self._verified: dict[object, bool] = {}
        self._types: set[Type] = set()
        self._impossible: dict[int, Term] = {}

    def widest(self, scope: Scope) -> Proof:
        """A proof in this scope, or in a wider one if that comes cheaply."""
        try:
            proof = self._run(scope)
        except NeedsShapes:
            proof = self._run(scope := scope._replace(pointwise=False))
        with suppress(_OutOfWork):
            while self.paths <= FEW_PATHS and (wider := scopes.wider(scope, self.has_lists)):
                proof = self._run(scope := wider)
        return proof

    def _run(self, scope: Scope) -> Proof:
        self.paths, explorer = 0, Explorer()
        for count, rule in enumerate(self.instances, 1):
            # A rule whose first instances use up far more than their share would only run out later.
            share = max(MAX_EFFORT_ON_SHAPES * count // len(self.instances), MAX_EFFORT_ON_SHAPES // 4)
            fired = False
            for path in explorer.paths():
                if explorer.effort > (MAX_EFFORT if scope.pointwise else share):
                    raise _OutOfWork("it has too many cases")
                self.paths += 1
                fired |= self._follow(rule, path, scope)
                if self.paths % 64 == 0:
                    gc.collect(0)
            if not fired:
                raise _Unproved("it fires on none of the types and shapes that proofs cover")
        return Proof(scopes.describe(scope, self._types, self.has_lists))

    def _follow(self, rule: model.Rule, path: Path, scope: Scope) -> bool:
        """Whether the rule fires on this path."""
        graph = Graph(World(path, self.registry, scope, self._verified))
        evaluator = Evaluator(graph, self.program.functions, self.program.meanings.rules, self.sees_order)
        try:
            try:
                replacement = evaluator.replacement(rule)
                path.assume(path.allows())
                found = goals(graph, replacement)
            except (Unmodelled, Fault):
                path.assume(path.allows())
                raise
        except Impossible:
            return False
        except Unmodelled as reason:
            raise _Unproved(f"there is no exact model of {reason}") from None
        except Fault as reason:
            raise _Unproved(str(reason), witness(graph, z3.And(*path.facts), rule.number)) from None
        except (TooLong, RecursionError):
            raise _Unproved("it computes too much") from None
        finally:
            self.has_lists |= graph.world.has_lists
        self._judge(found, path, graph, rule)
        for element in dict.fromkeys(value.type.element.own for value in graph.matched()):
            self._types.update(element.possible(besides=self._types))
        return True

    def _judge(self, found: Iterable[Term], path: Path, graph: Graph, rule: model.Rule) -> None:
        for goal in found:
            self._refute(goal, graph, rule)

    def _refute(self, goal: Term, graph: Graph, rule: model.Rule) -> None:
        """Many paths differ only in their sizes, so an elementwise goal is first tried without those."""
        loose = _without_sizes(goal) if graph.world.pointwise else goal
        if loose.get_id() in self._impossible:
            return
        answer = solve(loose, graph.world)
        if answer.impossible:
            self._impossible[loose.get_id()] = loose
        elif answer.model is None:
            raise _OutOfWork("the solver could not settle it within its budget")
        elif rule.syntax.approximate and (loose.eq(goal) or not solve(goal).impossible):
            raise _Unproved("the solver knows no tolerance")
        elif (found := witness(graph, goal, rule.number, answer.model)) or loose.eq(goal) or not solve(goal).impossible:
            blind = graph.world.opaque and f"there is no exact model of {graph.world.opaque}"
            raise _Unproved(blind or "the solver found a case that it cannot rule out", found)


class _Finding(_Attempt):
    """Stops at the first firing that can be written down."""

    def _judge(self, found: Iterable[Term], path: Path, graph: Graph, rule: model.Rule) -> None:
        if written := witness(graph, z3.And(*path.facts), rule.number):
            raise _Unproved("", written)


def _without_sizes(goal: Term) -> Term:
    parts = [_without_sizes(part) if z3.is_and(part) else part for part in goal.children()]
    return z3.And([part for part in parts if "size!" not in part.sexpr()])
