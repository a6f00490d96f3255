"""Applying rules to one module."""

from collections.abc import Iterable
from typing import NamedTuple

from rewrite_engine.diagnostics import Error, RuleError, suggestion
from rewrite_engine.drivers import apply as driver
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.engine.loading import Rules, rule_sets
from rewrite_engine.engine.tidying import RUNS_BETWEEN_TIDYING, tidy
from rewrite_engine.rules.ruleset import RuleSet
from rewrite_engine.text.module import Module
from rewrite_engine.trace.trace import Trace
from rewrite_engine.validation.terms import Validation


class Result(NamedTuple):
    """`stopped` is `fixpoint`, or `limit` when the run ended at `max_firings`."""

    module: Module
    trace: Trace
    stopped: str

    @property
    def changed(self) -> bool:
        return len(self.trace) > 0


def apply(
    module: Module,
    ruleset: Rules,
    *,
    max_firings: int | None = None,
    disable: Iterable[str] = (),
    budget: int = driver.BUDGET,
    validate: bool | Validation = False,
) -> Result:
    """Rewrite `module` in place until no rule matches. Several rule sets run in turn, with one trace.

    If this raises, the module is as it was, and the error's `trace` holds the firings so far. `max_firings` stops the
    run early, and `disable` switches rules off by name. `budget` is the number of edits that may follow from one op
    before the rules count as never ending. `validate` runs the module before and after on generated inputs, and raises
    `ValidationError` if the results differ or it cannot be run. A `Validation` gives your own inputs or tolerance.
    """
    if not isinstance(module, Module):
        raise TypeError(f"apply takes a Module from load_module or parse_module first, not {type(module).__name__}")
    terms = validate if isinstance(validate, Validation) else Validation()
    terms.check()
    module.runs += 1
    if module.runs % RUNS_BETWEEN_TIDYING == 0:
        tidy(module)
    recording = Recording(
        module, _without(rule_sets(ruleset), [disable] if isinstance(disable, str) else list(disable))
    )
    trace = Trace(recording)
    try:
        driver.apply(recording, max_firings, budget)
        if validate:
            from rewrite_engine.validation.validate import validate_run

            validate_run(recording, terms)
    except (Error, KeyboardInterrupt) as error:
        vars(error)["trace"] = trace
        recording.error = str(error) if isinstance(error, Error) else "interrupted"
        raise
    return Result(module, trace, recording.outcome)


def _without(rulesets: list[RuleSet], names: list[str]) -> list[RuleSet]:
    if not names:
        return rulesets
    known = [{rule.name for rule in ruleset} for ruleset in rulesets]
    for name in names:
        if not any(name in own for own in known):
            raise RuleError(f"cannot disable '{name}': no rule has that name{suggestion(name, set().union(*known))}")
    return [ruleset.without(own.intersection(names)) for ruleset, own in zip(rulesets, known, strict=True)]
