"""Runs the stages of some rule sets on a module: all of them, or as if none had run."""

from __future__ import annotations

from rewrite_engine.diagnostics import Error
from rewrite_engine.drivers.greedy import Greedy
from rewrite_engine.drivers.recording import LimitReached, Recording
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.ir.definitions import OpDef, Registry
from rewrite_engine.ir.rewriter import Rewriter
from rewrite_engine.ir.verifier import verify_placed
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.rules.runtime.running import Run
from rewrite_engine.rules.runtime.stages import Stage
from rewrite_engine.text.module import Module

# Edits that rules may make, starting from one op, before the run checks that it is getting anywhere.
BUDGET = 50_000


def apply(recording: Recording, limit: int | None = None, budget: int = BUDGET) -> None:
    """Stop after `limit` firings, if that is given. On any exception, undo everything."""
    module = recording.module
    before = module.registry
    with BulkWork():
        try:
            for ruleset in recording.rulesets:
                adopt_declarations(module, ruleset)
                for stage in ruleset.stages:
                    run_stage(recording, ruleset, stage, limit, budget)
        except LimitReached:
            recording.outcome = "limit"
        except BaseException as error:
            recording.outcome, module.registry = "error", before
            try:
                recording.journal.undo_all(interrupted=not isinstance(error, Error))
            except KeyboardInterrupt:
                # It may have come before the journal could guard against it.
                recording.journal.undo_all(interrupted=True)
                raise
            raise


def with_declarations(registry: Registry, *rulesets: RuleSet) -> Registry:
    """Of two declarations of one op the later holds, unless it says nothing but the name."""
    declared: dict[str, OpDef] = {}
    for ruleset in rulesets:
        for name, definition in ruleset.registry.declared.items():
            if name not in ruleset.only_named or not (name in declared or name in registry.declared):
                declared[name] = definition
    return registry.extended(declared.values()) if declared else registry


def adopt_declarations(module: Module, *rulesets: RuleSet) -> None:
    """Teach the module the ops that the rules declare, and hold the ones it has to those signatures."""
    before, module.registry = module.registry, with_declarations(module.registry, *rulesets)
    new = {name for name, op in module.registry.declared.items() if not op.open and op is not before.get(name)}
    # Any op may hold a type or attribute that is new.
    everywhere = not new.isdisjoint(module.registry.parametric)
    if new:
        verify_placed(module, [op for op in module.walk() if everywhere or op.name in new])


def new_run(recording: Recording, ruleset: RuleSet, stage: Stage) -> Run:
    module = recording.module
    return Run(module, Rewriter(module.registry, recording.journal), recording.firings, ruleset.helpers, stage)


def run_stage(recording: Recording, ruleset: RuleSet, stage: Stage, limit: int | None, budget: int) -> None:
    recording.stages.append((stage, len(recording.firings)))
    if limit is not None and len(recording.firings) >= limit:
        raise LimitReached
    run = new_run(recording, ruleset, stage)
    try:
        if stage.mode == "greedy":
            Greedy(run, limit, budget).drive()
        else:
            from rewrite_engine.drivers.conversion import Conversion

            Conversion(run, limit, budget).drive()
    except (Error, LimitReached):
        raise
    except Exception as error:
        from rewrite_engine.drivers.blame import blame

        blamed = blame(error, ruleset, recording.module)
        if blamed is None:
            raise
        raise blamed from error
    finally:
        recording.module.labels.enter(None)
