"""Samplers of conditions and loops."""

from __future__ import annotations

from rewrite_engine.ir.types import I1, I8, I32, INDEX, FloatType, Type
from rewrite_engine.sampling.sketch import NEVER, Sketch, Step, passing


def combining(element: Type, s: Sketch, first: int, second: int) -> Step:
    """An op that a reduction may use, since the order of its terms matters at most to rounding."""
    names = ("addf", "mulf", "maximumf") if isinstance(element, FloatType) else ("addi", "muli", "maxsi", "xori")
    return Step(f"arith.{s.draws.pick(names)}", (first, second))


def _if(s: Sketch) -> None:
    s.operand(I1)
    s.results = s.some_results()
    s.region([], "scf.yield", s.results, runs="in order")
    if s.results or s.draws.chance(0.5):
        s.region([], "scf.yield", s.results, runs="in order")
    else:
        s.empty_region()


def _index_switch(s: Sketch) -> None:
    cases = s.choose("cases", s.draws.shuffled(s.draws.subset((0, 1, 2, -1))))
    s.operand(INDEX, s.draws.pick((None, 0, 1, 2, 3)))
    s.results = s.some_results()
    for _ in range(len(cases) + 1):
        s.region([], "scf.yield", s.results, runs="in order")


def _execute_region(s: Sketch) -> None:
    s.results = s.some_results()
    s.region([], "scf.yield", s.results, runs="in order")


def _bounds(s: Sketch) -> tuple[int, int, int]:
    """A loop of a few trips or none, whose step need not divide its span."""
    lower = s.draws.pick((0, 0, 0, 1, 2, -1, -3))
    return lower, lower + s.draws.pick((2, 1, 0, 3, 4, 5, -1, 7)), s.draws.pick((1, 1, 1, 2, 2, 3, 4))


def _for(s: Sketch) -> None:
    counter = s.draws.pick((I8, I8, INDEX) if s.draws.eventful else (INDEX, INDEX, INDEX, I32, I8))
    bounds = _bounds(s)
    if counter is I8 and s.draws.chance(0.6):
        # The span does not fit the type, or the bounds are in one order as signed numbers and another as unsigned.
        bounds = s.draws.pick(((-100, 60, 50), (-128, 1, 64), (100, -116, 20), (-6, 2, 4)))
    for number in bounds:
        counter = s.operand(counter, number)
    s.set(unsignedCmp=s.draws.chance(0.5 if s.draws.eventful else 0.1) or None)
    count = len(s.some_results())
    s.results = s.operands([s.result] * s.count(count, count))
    s.region([counter, *s.results], "scf.yield", s.results, runs="in order")


def _parallel(s: Sketch) -> None:
    loops = [_bounds(s) for _ in range(s.count(1, 2))]
    for numbers in zip(*loops, strict=True):
        s.operands([INDEX] * len(loops), numbers)
    s.results = s.operands([])
    s.region([INDEX] * len(loops), "scf.reduce", [], runs="in any order")


def _while(s: Sketch) -> None:
    """The last value counts the turns."""
    last = s.count(s.position + 1, s.position + 3) - 1
    s.results = types = s.operands([*[s.result] * last, I32], [*[None] * last, s.draws.pick((0, 0, 1))])
    test = Step("arith.cmpi", [last], {"predicate": "slt"}, s.draws.pick((2, 0, 1, 3)))
    ends_at_once, step = s.draws.chance(0.15), Step("arith.addi", [last], number=1)
    before = [NEVER if ends_at_once else test, *passing(s, last), Step("", [last])]
    s.region(types, "scf.condition", [I1, *types], before, "in order")
    s.region(types, "scf.yield", types, passing(s, last + 1) if ends_at_once else [*passing(s, last), step], "in order")


SAMPLERS = {
    "if": _if,
    "index_switch": _index_switch,
    "execute_region": _execute_region,
    "for": _for,
    "parallel": _parallel,
    "while": _while,
}
