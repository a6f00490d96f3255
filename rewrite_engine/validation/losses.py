"""Finds what a firing gives up that no run of the interpreter would show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rewrite_engine.diagnostics import listed
from rewrite_engine.drivers.recording import Recording
from rewrite_engine.rules.runtime.editing import Fired
from rewrite_engine.validation.changes import Form, change_of, matched_by, touching
from rewrite_engine.validation.licence import LOOSENING

PRECISION, ALGORITHM = "precision_config", "algorithm"
LEVELS = ("DEFAULT", "HIGH", "HIGHEST")


def losses(recording: Recording) -> Iterator[tuple[Fired, str]]:
    """Each kind of loss of each rule, at its first firing and as a sentence."""
    seen: set[str] = set()
    for index in touching(recording, range(len(recording.firings)), _has_something_to_lose):
        for message in _losses(recording, index):
            if message not in seen:
                seen.add(message)
                yield recording.firings[index], message


def _has_something_to_lose(form: Form) -> bool:
    return bool(form.definition.barrier or form.definition.rounds or any(_levels([form])) or _algorithms([form]))


def _losses(recording: Recording, index: int) -> Iterator[str]:
    rule, matched = recording.firings[index].rule, matched_by(recording, index)
    is_used = any(result.uses for result in recording.firings[index].root.results)
    replaced, built = change_of(recording, index)
    barriers = [form for form in matched if form.definition.barrier and is_used]
    if barriers and set(barriers) <= set(replaced) and not any(form.definition.barrier for form in built):
        yield f"rule '{rule.name}' loses a barrier: its result no longer goes through the {barriers[0].name}"
    before, after = _levels(replaced), _levels(built)
    for extreme in (min, max) if before and after else ():
        if extreme(after) < extreme(before):
            old, new = LEVELS[extreme(before)], LEVELS[extreme(after)]
            yield f"rule '{rule.name}' loses {PRECISION}: it builds a product with {new} from one with {old}"
            break
    if before and after and _algorithms(replaced) - _algorithms(built):
        yield f"rule '{rule.name}' loses the {ALGORITHM} of a product"
    gained = {flag for form in built for flag in form.flags & LOOSENING}.difference(*[form.flags for form in matched])
    if gained and not rule.approximate:
        yield f"rule '{rule.name}' loosens the arithmetic: it adds {listed(sorted(gained))}, which no matched op has"


def _algorithms(forms: Sequence[Form]) -> set[str]:
    products = [form for form in forms if {PRECISION, ALGORITHM} <= form.definition.attributes.keys()]
    return {str(algorithm) for form in products if (algorithm := form.attribute(ALGORITHM))}


def _levels(forms: Sequence[Form]) -> list[int]:
    """The precision that each operand of each product asks for."""
    products = [form for form in forms if PRECISION in form.definition.attributes]
    asked = [name for form in products for name in form.attribute(PRECISION) or LEVELS[:1]]
    return [LEVELS.index(name) for name in asked if name in LEVELS]
