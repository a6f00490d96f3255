"""Fires one rule, and no other, on a generated program."""

from __future__ import annotations

from typing import NamedTuple

from rewrite_engine.check.programs import Program
from rewrite_engine.diagnostics import Error, RuleError, VerifyError
from rewrite_engine.drivers.apply import new_run, run_stage
from rewrite_engine.drivers.blame import blame
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.verifier import verify_placement
from rewrite_engine.rules import model
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.stages import CompiledRule, RuleInfo, Stage

# Edits that a whole stage may make on one small program.
BUDGET = 400


class Instance(NamedTuple):
    """A rule, or one of those that its `for` makes."""

    rule: model.Rule
    compiled: CompiledRule
    stage: Stage

    @property
    def info(self) -> RuleInfo:
        return self.compiled.info


def instances_of(ruleset: RuleSet) -> list[Instance]:
    return [
        Instance(rule, compiled, stage)
        for rules, whole, stage in zip(ruleset.program.stages, ruleset.all_stages, ruleset.stages, strict=True)
        for rule, compiled in zip((*rules.rules, *rules.casts), (*whole.rules, *whole.casts), strict=True)
    ]


def fire_first(ruleset: RuleSet, stage: Stage, program: Program) -> Recording:
    """Let the stage's compiled matchers fire once at the program's roots. Raises `Error` as a run would."""
    recording = Recording(program.module, [ruleset])
    run = new_run(recording, ruleset, stage)
    run.remembering = False
    try:
        if any(map(run.visit, program.roots)):
            run.editor.verify_built()
    except Error:
        raise
    except Exception as error:
        raise blame(error, ruleset, program.module) or error from None
    return recording


def run_whole(ruleset: RuleSet, stage: Stage, program: Program, budget: int = BUDGET) -> Recording:
    """Run a stage to its end. If that fails, the program is as it was."""
    recording = Recording(program.module, [ruleset])
    try:
        run_stage(recording, ruleset, stage, None, budget)
    except Error:
        recording.journal.discard(0)
        raise
    return recording


def verify_context(recording: Recording) -> None:
    """The engine verifies the ops that a rule builds, but not those that needed what it took away."""
    try:
        verify_placement(recording.module.op.nested() if recording.firings else (), recording.module)
    except VerifyError as error:
        raise RuleError(f"a firing leaves invalid IR: {error.message}", error.span) from None


def fire_alone(ruleset: RuleSet, instance: Instance, program: Program) -> Recording | None:
    """None if the rule does not fire, or refuses its input on purpose. Raises `RuleError` if it is at fault.

    A conversion's rule leaves work for the others, so its whole stage runs.
    """
    try:
        if instance.stage.mode == "greedy":
            recording = fire_first(ruleset, instance.stage._replace(rules=(instance.compiled,)), program)
            verify_context(recording)
        else:
            recording = run_whole(ruleset, instance.stage, program, 10 * BUDGET)
    except RuleError as error:
        if instance.stage.mode == "greedy" or error.message.startswith(f"rule '{instance.rule.name}'"):
            raise
        return None
    except Error:
        return None
    if any(fired.rule.name == instance.info.name for fired in recording.firings):
        return recording
    recording.journal.discard(0)
    return None
