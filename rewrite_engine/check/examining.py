"""Tests one rule on the programs that can be built for it."""

from __future__ import annotations

from contextlib import suppress

from rewrite_engine.check.firing import Instance, fire_alone
from rewrite_engine.check.lints import Rivals
from rewrite_engine.check.programs import Program
from rewrite_engine.check.report import Counterexample
from rewrite_engine.check.search import Case, Search
from rewrite_engine.check.tally import Tally
from rewrite_engine.diagnostics import RuleError
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.interpreter.errors import RunError
from rewrite_engine.rules import model
from rewrite_engine.rules.reference import Miss
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.validation.baseline import Baseline
from rewrite_engine.validation.departures import Departure, departure_from, interpreter_after
from rewrite_engine.validation.licence import licence_for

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


def _open_choices(pattern: model.Pattern) -> int:
    own = isinstance(pattern, model.Constant) and not isinstance(pattern.value, model.Equal)
    if isinstance(pattern, model.Operation):
        if pattern.definition is None:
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
        """Try a program that the solver has offered against the rule."""
        try:
            recording = fire_alone(self.search.ruleset, self.instance, program)
        except RuleError as error:
            self._note_error(program, error)
            return
        with suppress(RunError):
            if recording and (departure := self._departure(Case({}, program, recording), recording)[1]):
                self.tally.note_departure(recording, range(len(recording.firings)), departure)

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
            hopeless = self.fired >= MAX_UNRUNNABLE and not self.compared and not self.raised
            if (
                len(self.search.favoured) >= wanted
                or self.compared >= 3 * wanted
                or hopeless
                or tally.has_failed(instance.info)
            ):
                return

    def _departure(self, case: Case, recording: Recording) -> tuple[Baseline, Departure | None]:
        firings, seed = range(len(recording.firings)), abs(self.seed) << 20 | self.fired
        licence, old = licence_for(recording, firings), interpreter_after(recording, 0)
        baseline = Baseline(old, case.program.functions, RUNS, licence, case.program.parameters, seed)
        return baseline, departure_from(recording, firings, [baseline])

    def _compare(self, case: Case, recording: Recording) -> bool:
        """Whether the case shows a new fault. In a conversion, that may be another rule's."""
        self.rivals.note_losses(recording)
        try:
            baseline, departure = self._departure(case, recording)
        except RunError as error:
            self.tally.note_obstacle(self.instance.info, error)
            return False
        self.compared += 1
        if baseline.is_telling:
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
        reason = error.message.partition(" failed: ")[2] or error.message
        self.tally.note_failure(self.instance.info, reason, Counterexample(str(program)))


def _why_not(miss: Miss | None) -> str:
    advice = "give it a sample module"
    if miss is None:
        return f"no program was found on which it fires; {advice}"
    stop = miss.found if miss.kind == "result" else " ".join(miss.span.text.split())
    return f"no program was found on which it fires (the closest stopped at: {stop[:100]}); {advice}"
