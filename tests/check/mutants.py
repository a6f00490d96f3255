"""Drops each guard of each shipped rule in turn, and says what `rwr check` makes of the mutant.

    python -m tests.check.mutants [--sample N] [SET ...]

A guard is one operand of the `and` in a `where` clause of a rule. One that binds a variable cannot be dropped.

refuted    the rule failed
stopped    a lint error: its stage does not end, or fails on a sample
warned     a lint warning, such as a lost annotation
proved     harmless, within the scope of the proof
tested     not proved, but right on programs that the guard would have kept out
missed     passed, though it fails on such a program when the search is led there
unreached  no such program was found: the guard follows from the others, or the search is too narrow
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rewrite_engine import engine
from rewrite_engine.check import check_rules
from rewrite_engine.check.sharing import cores, shared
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


def replaced(span, template):
    """The text of its file, with the template in its place. Brackets that it shares with its neighbours stay."""
    surplus = span.text.count("(") - span.text.count(")")
    new = template.format("(" * -surplus + span.text + ")" * surplus)
    return span.source.text[: span.start] + "(" * surplus + new + ")" * -surplus + span.source.text[span.end :]


def importing_locally(text):
    return re.sub(r"^import (\w+)$", r'import "\1.rwr"', text, flags=re.M)


def checked(guard, template, **options):
    """The report on the rule with its guard replaced, in a copy of the shipped rules."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(SHIPPED, Path(scratch) / "patterns"))
        (folder / guard.file).write_text(replaced(guard.span, template))
        for path in folder.glob("*.rwr"):
            path.write_text(importing_locally(path.read_text()))
        return check_rules(folder / f"{guard.set}.rwr", only=[guard.rule], **options)


def outcome(guard):
    try:
        report = checked(guard, "true")
    except engine.Error as error:
        assert error.message.endswith("is not bound"), error
        return "binding"
    if report.failed:
        return "refuted"
    if report.lints:
        return "warned" if report.ok else "stopped"
    if report.proved:
        return "proved"
    try:
        opposite = checked(guard, "(not ({}))", prove=False, effort=0.3)
    except engine.Error:
        return "unreached"
    return "missed" if opposite.failed else "tested" if opposite.passed else "unreached"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(engine.shipped_sets()))
    parser.add_argument("--sample", type=int, help="try only so many guards, the same ones each time")
    options = parser.parse_args()
    chosen, counts = guards(options.sets), Counter()
    random.Random(0).shuffle(chosen)
    chosen = chosen[: options.sample]
    for guard, found in zip(chosen, shared(lambda n: outcome(chosen[n]), len(chosen), cores()), strict=True):
        counts[found] += 1
        print(f"{found:9} {guard}", flush=True)
    settled = sum(counts[found] for found in ("refuted", "stopped", "warned", "proved"))
    print(f"{settled} of {counts.total() - counts['binding']} mutants settled: {dict(counts)}")


if __name__ == "__main__":
    main()
