"""What `why_not` answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rewrite_engine.diagnostics import Diagnostic, Span, counted, note


class Finding(NamedTuple):
    """What became of the rule at one op, which stands at `location` in the input.

    `kind` is `fires`, or the cause; docs/traces.md lists them. `check` is the part of the rule that failed and `at` the
    part of the IR, with what was `found` there and what was `wanted`. `other` names a rule that got in the way.
    """

    kind: str
    op: str
    location: Span | None
    message: str
    notes: tuple[Diagnostic, ...] = ()
    check: Span | None = None
    at: Span | None = None
    found: str = ""
    wanted: str = ""
    other: str = ""
    # How near the rule came to firing.
    progress: int = 1 << 40

    @property
    def fires(self) -> bool:
        return self.kind == "fires"


class Explanation:
    """The findings for one rule: the nearest misses first, and the places where it fires last.

    Its text gives the first `limit` different ones.
    """

    def __init__(self, rule: str, findings: Sequence[Finding], notes: Sequence[Diagnostic], limit: int) -> None:
        self.rule = rule
        self.findings = sorted(findings, key=lambda finding: (finding.fires, -finding.progress))
        self.notes = notes
        self.limit = limit

    @property
    def fires(self) -> bool:
        """Whether the rule fires at any of the ops asked about."""
        return any(finding.fires for finding in self.findings)

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __getitem__(self, index: int) -> Finding:
        return self.findings[index]

    @property
    def diagnostics(self) -> list[Diagnostic]:
        groups: dict[object, list[Finding]] = {}
        for each in self.findings:
            key = each.fires or (each.kind, each.check, each.other, each.wanted, each.kind == "op" and each.found)
            groups.setdefault(key, []).append(each)
        fired = [groups.pop(True)] if True in groups else []
        shown, hidden = list(groups.values())[: self.limit], list(groups.values())[self.limit :]
        diagnostics: list[Diagnostic] = []
        for first, *alike in [*shown, *fired]:
            diagnostics += Diagnostic(first.message, first.location, "remark"), *first.notes
            if alike:
                diagnostics.append(note(f"likewise at {_lines(alike)}"))
        if hidden:
            diagnostics.append(note(f"it misses for other reasons at {_lines([f for each in hidden for f in each])}"))
        return [*diagnostics, *self.notes]

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    __repr__ = __str__


def _lines(findings: Sequence[Finding]) -> str:
    lines = sorted({finding.location.line for finding in findings if finding.location})
    some = ", ".join([*map(str, lines[:8]), *["..."] * (len(lines) > 8)])
    return f"{counted(len(findings), 'more op')}, on line{'s' * (len(lines) > 1)} {some}"
