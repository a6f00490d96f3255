"""Writes the docs that come from the sources: `python -m tests.docs.generate`."""

import inspect
import json
import sys
from itertools import groupby
from pathlib import Path

from rewrite_engine import engine
from rewrite_engine.cli.rules import opening_comment
from rewrite_engine.lang.words import HIGHLIGHTS
from rewrite_engine.rules.functions import catalogue
from tests.support import ROOT

NOTICE = "<!-- Written by `python -m tests.docs.generate` from {}. -->\n"


def cell(text):
    return " ".join(text.split()).replace("|", r"\|")


def signature(name, builtin):
    parameters = list(inspect.signature(builtin.function).parameters.values())[builtin.takes_run :]
    suffixes = ["..." if p.kind is p.VAR_POSITIONAL else "" if p.default is p.empty else "?" for p in parameters]
    return f"{name}({', '.join(p.name.rstrip('_') + s for p, s in zip(parameters, suffixes, strict=True))})"


def functions():
    lines = [NOTICE.format("rewrite_engine/rules/functions/"), "# Built-in functions\n"]
    lines.append("Rules can call these anywhere. A parameter with `?` is optional. A def of the same name hides one.")
    for module, group in groupby(catalogue().items(), lambda item: item[1].module):
        title = module.rpartition(".")[2].replace("_", " ").capitalize()
        about = inspect.getdoc(sys.modules[module]).partition("\n\n")[0]
        lines += (
            f"\n## {title}\n",
            *([f"{about}\n"] if about != f"{title}." else []),
            "| Function | Gives |\n| --- | --- |",
        )
        lines += (
            f"| `{signature(name, builtin)}` | {cell(inspect.getdoc(builtin.function))} |" for name, builtin in group
        )
    return "\n".join(lines) + "\n"


def rule_sets():
    lines = [NOTICE.format("patterns/"), "# Shipped rule sets\n"]
    lines.append(
        "Apply one with `rwr apply -r NAME`, or build on it with `import NAME`. `rwr rules NAME` lists its rules."
    )
    for name, path in engine.shipped_sets().items():
        lines += f"\n## {name}\n", opening_comment(Path(path).read_text(encoding="utf-8"))
        lines.append(
            f"\nSource: [{name}.rwr](../patterns/{name}.rwr). Rules, with imports: {len(engine.load_rules(name))}."
        )
    return "\n".join(lines) + "\n"


def textmate_grammar():
    patterns = [{"match": regex, "name": f"{scope}.rwr"} for regex, scope in HIGHLIGHTS]
    return (
        json.dumps({"name": "rwr", "scopeName": "source.rwr", "fileTypes": ["rwr"], "patterns": patterns}, indent=2)
        + "\n"
    )


PAGES = {"functions.md": functions, "rule-sets.md": rule_sets, "rwr.tmLanguage.json": textmate_grammar}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (ROOT / "docs" / page).write_text(write(), encoding="utf-8")
