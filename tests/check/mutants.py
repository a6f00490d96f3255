"""Drops each guard of each shipped rule in turn, and says what `rwr check` makes of the mutant.

    python -m tests.check.mutants [--sample N] [SET ...]

A guard is one operand of the `and` in a `where` clause of a rule. One that binds a variable cannot be dropped.

refuted    the rule failed
stopped    a lint error: its stage does not end, or fails on a sample
warned     a lint warning, such as a lost annotation
proved     harmless, within the scope of the proof
passed     tested and not proved. It has survived, as has one that is `unchecked`
"""

import argparse
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rewrite_engine import engine
from rewrite_engine.check import check_rules
from rewrite_engine.lang import tree
from rewrite_engine.rules.shipped import path_of

SHIPPED = Path(engine.shipped_sets()["fold"]).parent


class Guard(NamedTuple):
    set: str
    file: Path
    rule: str
    span: object

    def __str__(self):
        return f"{self.file} {self.rule}: {' '.join(self.span.text.split())}"


def conjuncts(term):
    if isinstance(term, tree.Binary) and term.operator == "and":
        return conjuncts(term.left) + conjuncts(term.right)
    return [term]


def guards(names):
    """Each with the smallest of these sets that has its rule."""
    found = {}
    for name in sorted(names, key=lambda name: len(list(engine.load_rules(name)))):
        for file in engine.load_rules(name).program.files:
            path = Path(path_of(file.source.name)).relative_to(SHIPPED)
            if len(path.parts) == 1 and path.stem != name:
                continue
            for rule in [item for item in file.all_items() if isinstance(item, tree.Rule)]:
                for term in [each for clause in rule.clauses if not clause.target for each in conjuncts(clause.value)]:
                    found.setdefault((path, term.span.start), Guard(name, path, rule.name.text, term.span))
    return [found[key] for key in sorted(found)]


def without(span):
    """The text of its file, with `true` in its place. Brackets that it shares with its neighbours stay."""
    surplus = span.text.count("(") - span.text.count(")")
    text = span.source.text
    return text[: span.start] + "(" * surplus + "true" + ")" * -surplus + text[span.end :]


def importing_locally(text):
    return re.sub(r"^import (\w+)$", r'import "\1.rwr"', text, flags=re.M)


def outcome(guard, folder):
    """`folder` is a copy of the shipped rules."""
    kept = (folder / guard.file).read_text()
    (folder / guard.file).write_text(importing_locally(without(guard.span)))
    try:
        rules = engine.load_rules(folder / f"{guard.set}.rwr")
    except engine.Error as error:
        assert error.message.endswith("is not bound"), error
        return "binding"
    finally:
        (folder / guard.file).write_text(kept)
    # A short search refutes most, and is quicker than the solver.
    for options in {"prove": False, "effort": 0.2}, {}:
        report = check_rules(rules, only=[guard.rule], **options)
        if report.failed:
            return "refuted"
        if report.lints:
            return "warned" if report.ok else "stopped"
    return "proved" if report.proved else "passed" if report.passed else "unchecked"


def outcomes(chosen):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(SHIPPED, Path(scratch) / "patterns"))
        for path in folder.glob("*.rwr"):
            path.write_text(importing_locally(path.read_text()))
        yield from ((guard, outcome(guard, folder)) for guard in chosen)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(engine.shipped_sets()))
    parser.add_argument("--sample", type=int, help="try only so many guards, the same ones each time")
    options = parser.parse_args()
    os.nice(19)
    chosen, counts = guards(options.sets), Counter()
    random.Random(0).shuffle(chosen)
    for guard, found in outcomes(chosen[: options.sample]):
        counts[found] += 1
        print(f"{found:9} {guard}", flush=True)
    mutants = counts.total() - counts["binding"]
    print(f"{mutants - counts['passed'] - counts['unchecked']} of {mutants} mutants settled: {dict(counts)}")


if __name__ == "__main__":
    main()
