"""Asks the solver whether something can happen, in several ways, each within a fixed amount of work."""

from __future__ import annotations

from typing import NamedTuple

import z3

from rewrite_engine.symbolic.floats import with_rounding
from rewrite_engine.symbolic.relaxing import over_integers
from rewrite_engine.symbolic.tensors import World
from rewrite_engine.symbolic.terms import Term

# In the solver's own measure, which does not depend on the machine. A few million take about a second.
QUICK_WORK = 100_000
LOOSE_WORK = 1_000_000
FLOAT_WORK = 4_000_000
FULL_WORK = 30_000_000
# Enough for the powers of two in the widest type.
MAX_CASES = 256


class Answer(NamedTuple):
    """Either the goal is `impossible`, or `model` meets it, or the solver ran out of work."""

    impossible: bool = False
    model: Term = None


def attempt(goal: Term, work: int, tactic: str) -> Answer:
    solver = z3.Then("simplify", "propagate-values", "solve-eqs", "simplify", tactic).solver()
    solver.set(rlimit=work)
    solver.add(goal)
    found = solver.check()
    return Answer(found == z3.unsat, solver.model() if found == z3.sat else None)


def solve(goal: Term, world: World | None = None) -> Answer:
    """Looser forms of the goal can show that it is impossible, but their models mean nothing."""
    if attempt(goal, QUICK_WORK, "skip").impossible:
        return Answer(impossible=True)
    # While every element type is open there are no bit vectors, and looking for them takes long.
    has_bits = world is None or any(tensor.type.element.known for tensor in world.tensors)
    loose = over_integers(goal) if has_bits else None
    if loose is not None and attempt(loose, LOOSE_WORK, "smt").impossible:
        return Answer(impossible=True)
    answer = attempt(goal, QUICK_WORK, "smt")
    if answer.impossible:
        return answer
    # Multiplying and dividing are far easier once the constant is known.
    if answer.model is None and loose is not None and world and (cases := _few_constants(world)):
        answers = (solve(z3.And(z3.substitute(goal, *case), *[a == b for a, b in case])) for case in cases)
        return next((each for each in answers if not each.impossible), Answer(impossible=True))
    if (exact := with_rounding(goal)).eq(goal):
        return answer if answer.model is not None else attempt(goal, FULL_WORK, "default")
    if answer.model is None and attempt(goal, FLOAT_WORK, "default").impossible:
        return Answer(impossible=True)
    return attempt(exact, FLOAT_WORK, "default")


def _few_constants(world: World) -> list[list[tuple[Term, Term]]]:
    """Every way to give values to the matched constants, or nothing if there are many."""
    solver, cases = z3.SimpleSolver(), list[list[tuple[Term, Term]]]()
    solver.set(rlimit=LOOSE_WORK)
    solver.add(*world.path.facts)
    while world.constants and len(cases) <= MAX_CASES and (found := solver.check()) != z3.unknown:
        if found == z3.unsat:
            return cases
        cases.append([(each, solver.model().eval(each, model_completion=True)) for each in world.constants])
        solver.add(z3.Or([each != value for each, value in cases[-1]]))
    return []


def may_happen(world: World, condition: Term) -> bool:
    """False only if the condition cannot hold on this path."""
    path = world.path
    if not path.allows(condition):
        return False
    world.tie_numbers()
    return bool(path.recall(lambda: not solve(z3.And(*path.facts, condition)).impossible))
