"""The viewer: one HTML file with the run's data inside. Its markup, style and script are in `viewer/`."""

from __future__ import annotations

import html
import json
import re
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.rules.runtime.compiled import RuleInfo
from rewrite_engine.trace.listing import summary
from rewrite_engine.trace.weave import Weave

if TYPE_CHECKING:
    from rewrite_engine.trace.trace import Trace

_SCRIPTS = "text.js", "graph.js", "viewer.js"


def page(trace: Trace) -> str:
    """The user's text goes in only as JSON, which the script shows as text. No other script may run."""
    folder = files(__package__) / "viewer"
    script = "".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    with BulkWork():
        data = json.dumps(_data(trace), separators=(",", ":")).replace("<", "\\u003c")
    parts = {
        "style": (folder / "viewer.css").read_text("utf-8"),
        "script": script,
        "hash": b64encode(sha256(script.encode()).digest()).decode(),
        "data": data,
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], (folder / "viewer.html").read_text("utf-8"))


def framed(page: str) -> str:
    """For a notebook, whose own styles and keys must stay apart from the page's."""
    style = "width:100%;height:680px;border:1px solid #8884;border-radius:6px"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


def _data(trace: Trace) -> dict[str, Any]:
    data: dict[str, Any] = {"summary": summary(trace), "outcome": trace.outcome, "error": trace.error}
    records = trace.log.records
    if records.input is None:
        return data | {"name": "", "rules": [], "stages": [], "firings": [], "lines": []}
    replay, steps = trace.log.replay, sorted(trace.steps)
    firings = []
    for step in steps:
        record, matched = records.firings[step - 1], [replay.rank[op] for op in replay.matched(step)]
        firings.append([step, record["definition"], replay.location(step).line, matched, record["bindings"]])
    return data | {
        "name": replay.module.source.name,
        "rules": [_rule(rule) for rule in replay.rules],
        "stages": replay.stages,
        "firings": firings,
        "lines": Weave(replay, steps[0], steps[-1]).lines() if steps else [],
    }


def _rule(rule: RuleInfo) -> dict[str, Any]:
    span, known = rule.span, {"name": rule.name, "doc": rule.doc}
    if span is None:
        return known
    column = span.source.line_and_column(span.start)[1]
    text = re.sub(rf"\n[ \t]{{0,{column - 1}}}", "\n", span.text.rstrip())
    return known | {"file": span.source.name, "line": span.line, "source": text}
