"""Writes the docs that come from the sources: `python -m tests.docs.generate`."""

import ast
import inspect
import json
from itertools import groupby
from pathlib import Path

from rewrite_engine import engine
from rewrite_engine.cli.rules import opening_comment
from rewrite_engine.lang import words
from rewrite_engine.rules.function_reference import signature
from rewrite_engine.rules.functions import catalogue
from rewrite_engine.rules.runtime import questions
from tests.support import ROOT

NOTICE = "<!-- Written by `python -m tests.docs.generate` from {}. -->\n"


def cell(text):
    return " ".join(text.split()).replace("|", r"\|")


READS = {
    "structure": questions.FOUND | questions.ANYTHING | questions.ROOT | questions.LINKS | questions.INSIDE,
    "uses": questions.FEW_USES | questions.USES,
    "the op": questions.OP,
}


def reads(builtin):
    return "builds" if builtin.builds else next((word for word, flags in READS.items() if builtin.reads & flags), "")


def functions():
    lines = [NOTICE.format("rewrite_engine/rules/functions/"), "# Built-in functions\n"]
    lines.append(
        "Rules can call these anywhere. A def of the same name hides one. A parameter with `?` is optional,\n"
        "`[value]` is a list of values, and `typed` is a type or a value for its type. Unless the table says what\n"
        "else a function reads, it reads only forms: types, attributes and numbers."
    )
    for module, group in groupby(catalogue().items(), lambda item: item[1].module):
        title = module.rpartition(".")[2].replace("_", " ").capitalize()
        about = ast.get_docstring(ast.parse((ROOT / f"{module.replace('.', '/')}.py").read_text("utf-8")))
        about = about.partition("\n\n")[0]
        lines += (
            f"\n## {title}\n",
            *([f"{about}\n"] if about != f"{title}." else []),
            "| Function | Gives | Reads |\n| --- | --- | --- |",
        )
        for _, builtin in group:
            doc = cell(inspect.getdoc(builtin.function))
            lines.append(f"| `{cell(signature(builtin))}` | {doc} | {reads(builtin)} |")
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
    patterns = [{"match": regex, "name": f"{scope}.rwr"} for regex, scope in words.HIGHLIGHTS]
    return (
        json.dumps({"name": "rwr", "scopeName": "source.rwr", "fileTypes": ["rwr"], "patterns": patterns}, indent=2)
        + "\n"
    )


def tree_sitter_grammar():
    """A run of tokens, which is all that highlighting needs."""
    tokens = {
        "comment": "//.*",
        "string": words.STRING,
        "variable": words.VARIABLE,
        "op": rf"{words.WORD}(\.[A-Za-z0-9_]+)+",
        "word": words.WORD,
        "number": r"0x[0-9A-Fa-f]+|[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?",
        "operator": r"\.\.\.|[-+*/%<>=!|@:?#]",
        "other": r"\S",
    }
    choice = {"type": "CHOICE", "members": [{"type": "SYMBOL", "name": name} for name in tokens]}
    rules = {name: {"type": "PATTERN", "value": regex} for name, regex in tokens.items()}
    grammar = {"name": "rwr", "rules": {"file": {"type": "REPEAT", "content": choice}, **rules}}
    return json.dumps({**grammar, "extras": [{"type": "PATTERN", "value": r"\s"}]}, indent=2) + "\n"


def tree_sitter_highlights():
    plain = {"comment": "comment", "string": "string", "variable": "variable", "op": "type"}
    plain |= {"number": "constant.numeric", "operator": "operator"}
    lines = [f"({node}) @{scope}" for node, scope in plain.items()]
    lines.append('((word) @function . (other) @_next (#eq? @_next "("))')
    for scope, names in ("keyword", words.RESERVED + words.CONTEXTUAL), ("constant.builtin", words.CONSTANTS):
        lines.append(f"((word) @{scope} (#any-of? @{scope} {' '.join(map(json.dumps, names))}))")
    return "\n".join(lines) + "\n"


PAGES = {
    "editors/helix/src/grammar.json": tree_sitter_grammar,
    "editors/helix/highlights.scm": tree_sitter_highlights,
    "functions.md": functions,
    "rule-sets.md": rule_sets,
    "rwr.tmLanguage.json": textmate_grammar,
}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (ROOT / "docs" / page).write_text(write(), encoding="utf-8")
