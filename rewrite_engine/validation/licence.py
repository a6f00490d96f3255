"""How far firings may move a result: as their rules say, or as the fast-math flags of the replaced ops allow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rewrite_engine.drivers.recording import Recording
from rewrite_engine.validation.changes import Form, built_by, change_of, touching
from rewrite_engine.validation.survey import coarsest, floats_among

# The flags that allow other numbers. `nnan`, `ninf` and `nsz` need no licence, since the interpreter follows them.
LOOSENING = frozenset(("reassoc", "arcp", "contract", "afn"))


class Licence(NamedTuple):
    """False if results must keep their bits.

    `approximate` says that a rule so marked has fired, and `unstated` that one of those gives no tolerance. `stated` is
    the sum of the tolerances of the others. `flags` are the flags that allowed a firing. `bounds` are a user's
    own rtol and atol, which take the place of all the rest. `epsilon` is the rounding error of the coarsest type that
    an approximate rule has built, since only such a rule may bring one in.
    """

    approximate: bool = False
    unstated: bool = False
    stated: float = 0.0
    flags: frozenset[str] = frozenset()
    bounds: tuple[float, float] | None = None
    epsilon: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.approximate or self.flags or self.bounds)


EXACT = Licence()


def licence_for(recording: Recording, firings: range) -> Licence:
    found = inexact(recording, firings)
    rules = dict.fromkeys(recording.firings[index].rule for index in found)
    tolerances = [rule.tolerance for rule in rules if rule.approximate]
    flags = frozenset(flag for used in found.values() for flag in used)
    built = (built_by(recording, index) for index in found if recording.firings[index].rule.approximate)
    epsilon = coarsest(floats_among({type for ops in built for op in ops for type in op.result_types}))
    return Licence(bool(tolerances), None in tolerances, sum(filter(None, tolerances)), flags, None, epsilon)


def inexact(recording: Recording, firings: range) -> dict[int, set[str]]:
    """The firings that may change rounding, each with the flags that allow it, or with none if its rule does."""
    found = {index: set[str]() for index in firings if recording.firings[index].rule.approximate}
    for index in touching(recording, firings, lambda form: form.flags & LOOSENING):
        if index not in found and (flags := _flags_used(recording, index)):
            found[index] = flags
    return found


def _flags_used(recording: Recording, index: int) -> set[str]:
    """Every replaced op that rounds must have a flag that allows the change, or be built again."""
    old, new = ([form for form in forms if form.definition.rounds] for forms in change_of(recording, index))
    allowed = [[flag for flag in LOOSENING & form.flags if _allows(flag, form, old, new)] for form in old]
    strict = Counter(form.name for form, flags in zip(old, allowed, strict=True) if not flags)
    return {flag for flags in allowed for flag in flags} if strict <= Counter(form.name for form in new) else set()


def _allows(flag: str, form: Form, old: Sequence[Form], new: Sequence[Form]) -> bool:
    """Whether this flag of one of the `old` ops is about the kind of change that turns them into the `new` ones."""
    kind = form.definition.rounds
    flagged = [each.definition.rounds for each in old if flag in each.flags]
    before, after = (Counter(each.definition.rounds for each in forms) for forms in (old, new))
    if flag == "reassoc":
        # One op has nothing to regroup with, unless it is two in one.
        return kind != "narrowing" and (len(flagged) > 1 or kind == "fused")
    if flag == "arcp":
        return kind in ("quotient", "product") and "quotient" in flagged
    if flag == "afn":
        return kind == "function"
    if kind == "narrowing":
        return after[kind] < before[kind]
    return kind in ("sum", "product", "fused") and after["fused"] != before["fused"]
