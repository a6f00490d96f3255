"""`rwr rules`."""

from __future__ import annotations

import argparse
import re
import textwrap

from rewrite_engine import engine
from rewrite_engine.cli.options import add_helpers, load_rules
from rewrite_engine.diagnostics import Source
from rewrite_engine.dialects import REGISTRY
from rewrite_engine.rules.op_reference import op_reference

EXAMPLE = "rwr rules\nrwr rules arith_simplify\nrwr rules --op stablehlo.dot_general"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", nargs="?", metavar="RULES", help="a .rwr file or a shipped set's name")
    parser.add_argument("--python", action="store_true", help="print the Python that the rules compile to")
    parser.add_argument("--op", metavar="NAME", help="show what an op takes and gives, or list a dialect's ops")
    add_helpers(parser)


def opening_comment(text: str) -> str:
    """The comment at the top of a rule file, without its slashes."""
    return re.sub(r"(?m)^// ?", "", re.split(r"(?m)^(?!//(?!/))", text, maxsplit=1)[0]).strip()


def summary(text: str) -> str:
    return re.split(r"(?<=\.)\s", " ".join(opening_comment(text).split()))[0]


def run(arguments: argparse.Namespace) -> int:
    ruleset = None if arguments.rules is None else load_rules([arguments.rules], arguments)[0]
    if arguments.op:
        registry = REGISTRY if ruleset is None else ruleset.registry
        print(*op_reference(arguments.op, registry), sep="\n")
    elif ruleset is None:
        if arguments.python:
            arguments.usage_error("--python needs RULES")
        sets = engine.shipped_sets()
        for name, path in sets.items():
            print(f"{name:{max(map(len, sets))}}  {summary(Source.read(path).text)}")
    elif arguments.python:
        print(ruleset.python(), end="")
    else:
        benefits = {rule.info: rule.benefit for stage in ruleset.stages for rule in (*stage.rules, *stage.casts)}
        for rule in ruleset:
            notes = f"benefit {benefits[rule]}{', approximate' if rule.approximate else ''}"
            notes += f" within {rule.tolerance:g}" if rule.tolerance else ""
            print(f"{rule.name}  ({notes})  {rule.span}")
            for line in textwrap.wrap(rule.doc, 100):
                print(f"    {line}")
    return 0
