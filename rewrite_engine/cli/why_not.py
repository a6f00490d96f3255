"""`rwr why-not`."""

from __future__ import annotations

import argparse
import sys

from rewrite_engine import engine
from rewrite_engine.cli.options import allow_intermixed, whole_number
from rewrite_engine.cli.terminal import print_diagnostics
from rewrite_engine.engine.loading import rule_sets

EXAMPLE = """\
rwr why-not fuse_gelu -r mine.rwr model.mlir
rwr why-not fuse_gelu -r stablehlo_simplify -r mine.rwr model.mlir --line 120"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rule", metavar="RULE", help="the rule's name")
    add("file", nargs="?", default="-", metavar="FILE", help="MLIR text (default: standard input)")
    add("-r", "--rules", action="append", required=True, help="the rule sets, as for rwr apply")
    add("--line", type=whole_number, metavar="N", help="ask about the op on this line of FILE")
    add("--op", metavar="VALUE", help="ask about the op with this result, such as %%3")
    add("--limit", type=whole_number, default=3, metavar="N", help="the misses to show (default: %(default)s)")
    allow_intermixed(parser)


def run(arguments: argparse.Namespace) -> int:
    rulesets = rule_sets(arguments.rules)
    module = engine.load_module(arguments.file, dialects=rulesets)
    answer = engine.why_not(module, rulesets, arguments.rule, arguments.op, line=arguments.line, limit=arguments.limit)
    print_diagnostics(answer.diagnostics, sys.stdout)
    return 0
