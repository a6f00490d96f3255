"""Tests one rule on the programs that can be built for it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rewrite_engine.check.firing import Instance, fire_alone
from rewrite_engine.check.lints import Rivals
from rewrite_engine.check.programs import Program
from rewrite_engine.check.report import Counterexample
from rewrite_engine.check.search import Case, Search
from rewrite_engine.check.tally import Tally
from rewrite_engine.check.variants import Seed, seed_at
from rewrite_engine.diagnostics import RuleError
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError, UndefinedBehavior
from rewrite_engine.interpreter.machine import Limits
from rewrite_engine.interpreter.run import Interpreter
from rewrite_engine.ir.types import ShapedType
from rewrite_engine.rules import model
from rewrite_engine.rules.reference import Miss
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.validation.baseline import NEARBY_RUNS, Baseline
from rewrite_engine.validation.departures import Departure, departure_from, interpreter_after
from rewrite_engine.validation.entries import holder
from rewrite_engine.validation.licence import EXACT, Licence, licence_for

# The programs to compare: for any rule, more for each constant or attribute that it leaves open, and at most.
PROGRAMS = 50
PROGRAMS_PER_CHOICE = 50
MAX_PROGRAMS = 200
# A rule without a proof gets so many times more.
UNPROVED = 2
ATTEMPTS_PER_PROGRAM = 7
# Further attempts for a rule that has not fired, has fired little, or seems to be shadowed.
EXTRA_ATTEMPTS = 2500
FEW_PROGRAMS = 10
RUNS = 6
# Give up on a rule after this many programs, if none could be run.
MAX_UNRUNNABLE = 20
# One program in this many is also given to the whole stage, to see that it ends.
ENDING_INTERVAL = 6
# Near misses to try, for each program that is wanted: of the rule's samples, and of so many generated programs.
SAMPLE_EDITS, GENERATED_EDITS, GENERATED_SEEDS = 1.0, 0.3, 24
# An edit often makes a loop endless, and now and then one is so from the start.
EDITED_LIMITS, GENERATED_LIMITS = Limits(steps=5_000), Limits(steps=100_000)


def _open_choices(pattern: model.Pattern) -> int:
    own = isinstance(pattern, model.Constant) and not isinstance(pattern.value, model.Equal)
    if isinstance(pattern, model.Operation):
        # What goes wrong with effects depends on the ops around, which the pattern leaves open.
        if pattern.definition is None or pattern.definition.effect in ("reads", "writes"):
            return MAX_PROGRAMS
        own = bool(pattern.attributes) or not (pattern.definition.elementwise and pattern.definition.infer)
    return own + sum(map(_open_choices, model.parts(pattern)))


class Examination:
    def __init__(self, ruleset: RuleSet, instance: Instance, tally: Tally, rivals: Rivals, seed: int) -> None:
        self.instance = instance
        self.tally = tally
        self.rivals = rivals
        self.search = Search(ruleset, instance, seed, trusts_names=bool(tally.programs[instance.rule.key]))
        self.seed = seed
        self.fired = self.compared = 0
        # A case in which the rule raised an error. A changed result tells more, so the search goes on for one.
        self.raised: Case | None = None
        self.seeds: list[Seed] = []

    def run(self, effort: float, proved: bool) -> None:
        instance, tally = self.instance, self.tally
        wanted = min(PROGRAMS + PROGRAMS_PER_CHOICE * _open_choices(instance.rule.source), MAX_PROGRAMS)
        wanted *= 1 if proved else UNPROVED
        # The instances of one rule have most of their faults in common.
        wanted = max(1, round(wanted * effort / len(tally.instances[instance.info.span]) ** 0.5))
        self._examine(wanted, wanted * ATTEMPTS_PER_PROGRAM)
        if self.fired < FEW_PROGRAMS:
            from_samples = bool(tally.programs[instance.rule.key] and not self.fired)
            self._examine(min(wanted, 2 * FEW_PROGRAMS), 0 if from_samples else round(EXTRA_ATTEMPTS * effort))
        self._examine_near(tally.seeds.get(instance.rule.key, []), round(max(wanted, PROGRAMS * effort) * SAMPLE_EDITS))
        self._examine_near(self.seeds, 0 if proved else round(wanted * GENERATED_EDITS))
        if self.raised and not tally.has_failed(instance.info):
            self._report_error(self.raised)
        if self.rivals.is_shadowed(instance.info):
            for case in self.search.cases(EXTRA_ATTEMPTS // 4):
                case.program.restore()
                self.rivals.note_winner(instance, case.program)
                if not self.rivals.is_shadowed(instance.info):
                    break
        if not self.fired:
            tally.note_miss(instance, _why_not(self.search.miss))

    def replay(self, program: Program) -> None:
        """Try a program that the solver has offered."""
        try:
            recording = fire_alone(self.search.ruleset, self.instance, program)
        except RuleError as error:
            self._note_error(program, error)
            return
        if not recording:
            return
        with suppress(RunError):
            if departure := self._departure(Case({}, program, recording), recording)[1]:
                self.tally.note_departure(recording, range(len(recording.firings)), departure)
            else:
                self.tally.note_agreement([self.instance])

    def _examine(self, wanted: int, attempts: int) -> None:
        instance, tally = self.instance, self.tally
        for case in () if tally.has_failed(instance.info) else self.search.cases(attempts):
            self.fired += 1
            if isinstance(case.outcome, RuleError):
                self.raised = self.raised or case
            elif self._compare(case, case.outcome):
                self._refute(case)
            case.program.restore()
            self.rivals.note_winner(instance, case.program)
            if self.fired % ENDING_INTERVAL == 1:
                self.rivals.note_ending(instance, case.program)
                self.rivals.note_annotation(instance, case.program)
                self._keep_seed(case.program)
            hopeless = self.fired >= MAX_UNRUNNABLE and not self.compared and not self.raised
            if (
                len(self.search.favoured) >= wanted
                or self.compared >= 3 * wanted
                or hopeless
                or tally.has_failed(instance.info)
            ):
                return

    def _keep_seed(self, program: Program) -> None:
        root, registry = program.roots[-1], program.module.registry
        is_in_entry = holder(root).attrs.all["sym_name"].plain() == program.entry
        if is_in_entry and len(self.seeds) < GENERATED_SEEDS:
            self.seeds += filter(None, [seed_at(root, registry, program.parameters)])

    def _examine_near(self, seeds: Sequence[Seed], attempts: int) -> None:
        instance = self.instance
        for number, case in enumerate(self.search.near_misses(seeds, attempts)):
            if self.tally.has_failed(instance.info):
                return
            self.fired += 1
            if isinstance(case.outcome, RuleError):
                self._note_near_error(case, case.outcome)
            elif self._compare(case, case.outcome):
                self._refute(case)
            case.program.restore()
            if number % ENDING_INTERVAL == 0:
                self.rivals.note_ending(instance, case.program)
                self.rivals.note_annotation(instance, case.program)

    def _note_near_error(self, case: Case, error: RuleError) -> None:
        """An edit may give a program that can never run. A rule should leave it alone, but is not wrong for that."""
        program, info = case.program, self.instance.info
        program.restore()
        # An op on a value of unknown rank may name an axis that it cannot have. A rule need not foresee that.
        if any(isinstance(each.type, ShapedType) and each.type.shape is None for each in program.parameters or ()):
            return
        try:
            _baseline(Interpreter(program.module), case)
        except UndefinedBehavior:
            message = f"rule '{info.name}' stops the run at a valid program that is undefined: {_reason(error)}"
            self.rivals.warn(info, message, program)
        except RunError:
            return
        else:
            self.raised = self.raised or case

    def _departure(self, case: Case, recording: Recording) -> tuple[Baseline, Departure | None]:
        firings, seed = range(len(recording.firings)), abs(self.seed) << 20 | self.fired
        licence = licence_for(recording, firings)
        # Runs on nearby inputs can only excuse a difference, so they wait until there is one.
        for nearby_runs in (0, NEARBY_RUNS) if licence else (0,):
            baseline = _baseline(interpreter_after(recording, 0), case, licence, seed, nearby_runs)
            if not (departure := departure_from(recording, firings, [baseline])):
                break
        return baseline, departure

    def _compare(self, case: Case, recording: Recording) -> bool:
        """Whether the case shows a new fault. In a conversion, that may be another rule's."""
        self.rivals.note_losses(recording)
        try:
            baseline, departure = self._departure(case, recording)
        except RunError as error:
            self.tally.note_obstacle(self.instance.info, error)
            return False
        self.compared += 1
        if baseline.is_telling and case.choices:
            self.search.favoured.append(case.choices)
        if departure:
            return self._is_news(recording, departure)
        fired = (each for index in range(len(recording.firings)) for each in self.tally.fired_in(recording, index))
        self.tally.note_agreement([self.instance] if self.instance.stage.mode == "greedy" else fired)
        return False

    def _is_news(self, recording: Recording, departure: Departure) -> bool:
        culprit = recording.firings[departure.firing].rule
        return not self.tally.has_failed(culprit) and not self.tally.is_excused(recording, departure)

    def _refute(self, case: Case) -> None:
        def departure_in(other: Case) -> Departure | None:
            if not isinstance(other.outcome, RuleError):
                with suppress(RunError):
                    found = self._departure(other, other.outcome)[1]
                    return found if found and self._is_news(other.outcome, found) else None
            return None

        simplest = self.search.shrunk(case, departure_in)
        recording, departure = simplest.outcome, departure_in(simplest)
        assert departure and not isinstance(recording, RuleError)
        self.tally.note_departure(recording, range(len(recording.firings)), departure)

    def _report_error(self, case: Case) -> None:
        _, program, error = self.search.shrunk(case, lambda other: isinstance(other.outcome, RuleError))
        assert isinstance(error, RuleError)
        self._note_error(program, error)

    def _note_error(self, program: Program, error: RuleError) -> None:
        program.restore()
        self.tally.note_failure(self.instance.info, _reason(error), Counterexample(str(program)))


def _baseline(old: Interpreter, case: Case, licence: Licence = EXACT, seed: int = 0, nearby_runs: int = 0) -> Baseline:
    program, limits = case.program, GENERATED_LIMITS if case.choices else EDITED_LIMITS
    return Baseline(
        old, program.functions, RUNS, licence, program.parameters, seed, limits=limits, nearby_runs=nearby_runs
    )


def _reason(error: RuleError) -> str:
    return error.message.partition(" failed: ")[2] or error.message


def _why_not(miss: Miss | None) -> str:
    advice = "give it a sample module"
    if miss is None:
        return f"no program was found on which it fires; {advice}"
    stop = miss.found if miss.kind == "result" else " ".join(miss.span.text.split())
    return f"no program was found on which it fires (the closest stopped at: {stop[:100]}); {advice}"
