"""Finds programs on which one rule fires.

They come from fresh choices, and from changing a few choices of a program that fired or came closest to firing.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

from rewrite_engine.check.demands import clauses_of
from rewrite_engine.check.firing import Instance, fire_alone
from rewrite_engine.check.hints import hints_for
from rewrite_engine.check.programs import ALL_DYNAMIC, ROOT_ELEMENT, Builder, Program, matcher_on
from rewrite_engine.check.surroundings import OVERLAP
from rewrite_engine.check.variants import Seed, variant_of
from rewrite_engine.diagnostics import RuleError, VerifyError
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.types import FloatType, IntegerType, Type
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.floats import limits
from rewrite_engine.rules.reference import Miss
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.sampling.draws import LONG_AXIS, LONG_SIZE, MAX_SIZE, SHORT_SIZE, Choices, Draws
from rewrite_engine.sampling.general import MISFITS
from rewrite_engine.sampling.sketch import shape_in

# The most programs to try while making a counterexample simpler.
SHRINKING_STEPS = 300
# How many of the programs that came closest are kept to be changed.
CLOSEST = 8
# How many programs are tried again with an axis that one of their element types cannot count: for each list of element
# types, unless there are few lists, and in all. A very long axis counts for more.
LENGTHENED, MAX_LENGTHENED = 9, 60
# No more element types are swapped after this many swaps in a row have given no new list of them.
FRUITLESS_SWAPS = 100


class Case(NamedTuple):
    """A program on which the rule fired, or raised an error."""

    choices: Choices
    program: Program
    outcome: Recording | RuleError


class Search:
    """`miss` says why the program that came closest did not fire. `favoured` programs are the best to change."""

    def __init__(self, ruleset: RuleSet, instance: Instance, seed: int, trusts_names: bool) -> None:
        self.trusts_names = trusts_names
        self.ruleset = ruleset
        self.instance = instance
        rule = instance.rule
        self.random = Random(f"{seed} {rule.name} {rule.number}")
        self.hints = hints_for(rule.syntax, ruleset.program)
        self.clauses = clauses_of(rule)
        self.miss: Miss | None = None
        self.favoured: list[Choices] = []
        self._fired: list[Choices] = []
        self._closest: list[Choices] = []
        self._best = -1
        self._breadth: dict[tuple[str, int], float] = {}
        self._seen: set[Any] = set()
        self._lengthened = Counter[tuple[Type, ...]]()
        # A case for each list of element types that has fired.
        self._typings: dict[tuple[Type, ...], Case] = {}
        self._fruitless = 0

    def _build(self, given: Choices, random: Random | None) -> tuple[Choices, Program | None]:
        ruleset, pins = self.ruleset, dict[str, Any]()
        while True:
            draws = Draws(random, given, self.hints)
            builder = Builder(self.instance.rule, ruleset, self.clauses, draws, pins, self.trusts_names)
            try:
                program = builder.program()
                wanted = {} if pins else builder.demands.unmet()
            except (*MISFITS, VerifyError):
                return draws.taken, None
            finally:
                self._breadth |= draws.breadth
            if not (pins := wanted):
                return draws.taken, program
            given = draws.taken

    def _try(self, choices: Choices, program: Program) -> Case | None:
        try:
            recording = fire_alone(self.ruleset, self.instance, program)
        except RuleError as error:
            return Case(choices, program, error)
        return Case(choices, program, recording) if recording else None

    def _changed(self, choices: Choices) -> Choices:
        choices = {**choices, LONG_SIZE: 0, SHORT_SIZE: 0}
        keys = list(choices)
        if self.random.random() < 0.5:
            place = self.random.choice(keys)[0]
            return {key: choice for key, choice in choices.items() if key[0] != place}
        count = self.random.choice((1, 2, 3, 2 + len(keys) // 4))
        dropped = self.random.choices(keys, [self._breadth[key] + 0.01 for key in keys], k=count)
        return {key: choice for key, choice in choices.items() if key not in dropped}

    def cases(self, attempts: int) -> Iterator[Case]:
        """Each different program that fires, among so many attempts."""
        random, fresh, fresh_fired = self.random, 1, 0
        for _ in range(attempts):
            parents = self.favoured or self._fired or self._closest
            # Fresh programs differ more, so they are preferred for as long as enough of them fire.
            is_fresh = not parents or random.random() < (0.85 if fresh_fired * 6 > fresh else 0.4)
            # Element types take turns, so that none is left out by chance.
            given = {ROOT_ELEMENT: fresh} if is_fresh else self._changed(random.choice(parents))
            choices, program = self._build(given, random)
            fresh += is_fresh
            case = self._try_new(choices, program)
            has_shapes = program and any(x.shape for x in program.parameters or ())
            if not case and is_fresh and has_shapes and random.random() < 0.5:
                # Types that differ look alike once their sizes are dynamic, which is where many rules go wrong.
                case = self._try_new(*self._build({**choices, **ALL_DYNAMIC}, random))
            if not case and not self._fired and has_shapes:
                case = self._shortened(choices)
            if case:
                fresh_fired += is_fresh
                yield from self._with_variants(case)
            if swapped := self._swap_element():
                yield from self._with_variants(swapped)

    def near_misses(self, seeds: Sequence[Seed], attempts: int) -> Iterator[Case]:
        """Each different program that fires, among so many edits of the seeds."""
        registry, approximate = self.ruleset.registry, self.instance.rule.syntax.approximate
        for seed in islice(cycle(seeds), attempts):
            program = variant_of(seed, registry, Draws(self.random, {}, self.hints), approximate)
            if program and program.key not in self._seen:
                self._seen.add(program.key)
                yield from filter(None, [self._try({}, program)])

    def _with_variants(self, case: Case) -> Iterator[Case]:
        self._fired.append(case.choices)
        self._typings.setdefault(case.program.elements, case)
        yield case
        yield from filter(None, [self._lengthen(case), self._empty(case), self._overlap(case)])

    def _swap_element(self) -> Case | None:
        """A program that fired, with one element type changed to give a new list of them."""
        if not self._typings or self._fruitless > FRUITLESS_SWAPS or self.random.random() < 0.5:
            return None
        self._fruitless += 1
        parent = self.random.choice(list(self._typings.values()))
        dropped = self.random.choice(parent.program.element_choices or [()])
        kept = {key: choice for key, choice in parent.choices.items() if key not in dropped}
        choices, program = self._build(kept, self.random)
        case = self._try_new(choices, program) if program and program.elements not in self._typings else None
        self._fruitless *= case is None
        return case

    def _lengthen(self, case: Case) -> Case | None:
        """The same program with an axis whose indices do not fit one of its element types."""
        elements = case.program.elements
        sizes = [count + 2 for count in map(_counts_to, elements) if 2 < count <= 1 << 16]
        share = max(LENGTHENED, MAX_LENGTHENED // (2 * len(self._typings)))
        if not sizes or self._lengthened[elements] >= share or self._lengthened.total() >= MAX_LENGTHENED:
            return None
        case.program.restore()
        moved = [op for op in case.program.module.op.walk() if not self._is_pointwise(op.name)]
        rank = max([len(shape_in(type)) for op in moved for type in op.result_types], default=0)
        size = self.random.choice(sizes)
        # Regions and lowered loops may run once for each element.
        slow = self.instance.stage.mode != "greedy" or any(op.results and op.regions for op in moved)
        if not any(op.results for op in moved) or (slow and size > 300):
            return None
        long = {LONG_SIZE: size, LONG_AXIS: int(self.random.random() * (rank + 0.4))}
        longer = self._try_new(*self._build({**case.choices, **long}, self.random))
        self._lengthened[elements] += 1 + 2 * bool(longer and size > MAX_SIZE)
        return longer

    def _empty(self, case: Case) -> Case | None:
        """Now and then, the same program with one axis of size 0 or 1."""
        if not case.program.size[1] > 2 * case.program.size[0] or self.random.random() > 0.15:
            return None
        return self._shortened(case.choices)

    def _shortened(self, choices: Choices) -> Case | None:
        short = {SHORT_SIZE: self.random.choice((1, 1, 2)), LONG_AXIS: self.random.randrange(4)}
        return self._try_new(*self._build({**choices, **short}, self.random))

    def _overlap(self, case: Case) -> Case | None:
        """The same program with one buffer passed as two arguments."""
        is_apart = case.choices.get(OVERLAP) == 0
        return self._try_new(*self._build({**case.choices, OVERLAP: 1}, self.random)) if is_apart else None

    def _is_pointwise(self, name: str) -> bool:
        definition = self.ruleset.registry.get(name)
        return bool(definition and (definition.elementwise or definition.constant))

    def _try_new(self, choices: Choices, program: Program | None) -> Case | None:
        if program is None or program.key in self._seen:
            return None
        self._seen.add(program.key)
        case = self._try(choices, program)
        if case is None and not self._fired:
            self._note_miss(choices, program)
        return case

    def _note_miss(self, choices: Choices, program: Program) -> None:
        matcher = matcher_on(program.module, self.ruleset)
        try:
            next(matcher.plans(self.instance.rule, program.roots[-1]), None)
        except Exception:
            # Only a conversion's rule, which is tried here outside its conversion, can raise now.
            return
        progress = matcher.miss.progress if matcher.miss else 0
        if progress > self._best:
            self._best, self.miss, self._closest = progress, matcher.miss, []
        if progress == self._best:
            self._closest = [*self._closest[1 - CLOSEST :], choices]

    def shrunk(self, case: Case, fails: Callable[[Case], object]) -> Case:
        """A simple program that still `fails`. A lower rank needs other choices, so some are drawn again."""
        case = lowered = self._lowered(case, fails)
        for _ in range(SHRINKING_STEPS):
            taken, other = self._build(self._changed(self._changed(case.choices)), self.random)
            if other and other.size < case.program.size and (found := self._try(taken, other)) and fails(found):
                case = found
        return case if case is lowered else self._lowered(case, fails)

    def _lowered(self, case: Case, fails: Callable[[Case], object]) -> Case:
        """Lower one choice after another, keeping each change after which a program no larger still `fails`."""
        steps, improved = SHRINKING_STEPS, True
        while improved:
            improved = False
            for key in list(case.choices):
                for lowered in _lowerings(case.choices, key):
                    if (steps := steps - 1) < 0:
                        return case
                    taken, simpler = self._build(lowered, None)
                    if simpler is None or simpler.size > case.program.size:
                        continue
                    if simpler.key == case.program.key:
                        case = case._replace(choices=taken)
                        break
                    if (other := self._try(taken, simpler)) and fails(other):
                        case, improved = other, True
                        break
        return case


def _counts_to(element: Type) -> int:
    """The first whole number past which the type cannot tell all apart."""
    if isinstance(element, FloatType) and element.width == 16:
        return round(2 / float(limits(format_of(element)).eps))
    return 1 << element.width if isinstance(element, IntegerType) else 0


def _lowerings(choices: Choices, key: tuple[str, int]) -> Iterator[Choices]:
    """Lower a choice, alone or with the later ones of its place that are no lower, as equal sizes must be."""
    place, number = key
    for lower in range(min(choices.get(key, 0), 4)):
        yield {**choices, key: lower}
        later = {at: lower for at, choice in choices.items() if at[0] == place and at[1] >= number and choice > lower}
        if lower < 2 and len(later) > 1:
            yield {**choices, **later}
