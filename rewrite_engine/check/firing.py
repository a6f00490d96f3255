"""Fires one rule, and no other, on a generated program."""

from __future__ import annotations

from typing import Any, NamedTuple

from rewrite_engine.check.programs import Program
from rewrite_engine.diagnostics import Error, RuleError
from rewrite_engine.drivers.apply import run_stage, verify_built
from rewrite_engine.drivers.blame import blame
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.rules.compiler import model
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.compiled import ANY_OP, RuleInfo, Stage
from rewrite_engine.rules.runtime.run import Run

# Edits that a whole stage may make on one small program.
BUDGET = 400


class Instance(NamedTuple):
    """A rule, or one of those that its `for` makes."""

    rule: model.Rule
    info: RuleInfo
    stage: Stage


def instances_of(ruleset: RuleSet) -> list[Instance]:
    return [
        Instance(rule, ruleset.namespace[rule.info], stage)
        for checked, stage in zip(ruleset.program.stages, ruleset.stages, strict=True)
        for rule in (*checked.rules, *checked.casts)
    ]


def fire_first(ruleset: RuleSet, stage: Stage, program: Program) -> Recording:
    """Let the stage's compiled matcher fire once at the program's roots. Raises `Error` as a run would."""
    module = program.module
    recording = Recording(module, [ruleset])
    run = Run(module, Rewriter(module.registry, recording.journal), recording.firings, ruleset.helpers)
    try:
        for root in program.roots:
            match = stage.matchers.get(root.name) or stage.matchers.get(ANY_OP)
            if match and match(run, root):
                verify_built(run)
                break
    except Error:
        raise
    except Exception as error:
        raise blame(error, ruleset, module) or error from None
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


def _never(*_: Any) -> bool:
    return False


class Isolator:
    """A copy of a rule set, in which every rule but one is switched off."""

    def __init__(self, ruleset: RuleSet) -> None:
        self.ruleset = ruleset
        self._copy = RuleSet(ruleset.compiled, ruleset.base, ruleset.helpers)
        self._stages = {id(own): twin for own, twin in zip(ruleset.stages, self._copy.stages, strict=True)}
        self._fires = {fire: self._copy.namespace[fire] for stage in ruleset.stages for _, _, fire in stage.rules}
        self._copy.namespace |= dict.fromkeys(self._fires, _never)
        self._copy.namespace |= {name: info for name, info in ruleset.namespace.items() if isinstance(info, RuleInfo)}

    def fire(self, instance: Instance, program: Program) -> Recording | None:
        """None if the rule does not fire, or refuses its input on purpose. Raises `RuleError` if it is at fault.

        A conversion's rule leaves work for the others, so its whole stage runs.
        """
        name, namespace = instance.rule.fire, self._copy.namespace
        namespace[name] = self._fires[name]
        try:
            if instance.stage.mode == "greedy":
                recording = fire_first(self._copy, self._stages[id(instance.stage)], program)
            else:
                recording = run_whole(self.ruleset, instance.stage, program, 10 * BUDGET)
        except RuleError as error:
            if instance.stage.mode == "greedy" or error.message.startswith(f"rule '{instance.rule.name}'"):
                raise
            return None
        except Error:
            return None
        finally:
            namespace[name] = _never
        if any(info.name == instance.info.name for info, *_ in recording.firings):
            return recording
        recording.journal.discard(0)
        return None
