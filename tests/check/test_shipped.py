"""The checker on the shipped sets. With `RWR_CHECK_EFFORT` set it takes every rule, at that effort."""

import os

import pytest

from rewrite_engine import engine
from rewrite_engine.check import check_rules
from rewrite_engine.check.lints import unused_variables
from rewrite_engine.rules.shipped import name_of

EFFORT = float(os.environ.get("RWR_CHECK_EFFORT", "0.08"))
STRIDE = 1 if os.environ.get("RWR_CHECK_EFFORT") else 4
# Proofs of whole sets take minutes, and have their own tests.
PROVE = bool(os.environ.get("RWR_ALL_PROOFS"))


def own_rules(name):
    """The rules of a set, less those of the other sets that it imports, which have their own turn."""
    ruleset, sets = engine.load_rules(name), engine.shipped_sets()
    imported = [
        other for other, path in sets.items() if name_of(path) in [source.name for source in ruleset.sources[1:]]
    ]
    theirs = {rule.name for other in imported for rule in engine.load_rules(other)}
    return [rule.name for rule in ruleset if rule.name not in theirs]


@pytest.mark.slow
@pytest.mark.parametrize("name", engine.shipped_sets())
def test_every_shipped_rule_is_exercised_and_passes(name):
    report = check_rules(name, only=own_rules(name)[::STRIDE], effort=EFFORT, prove=PROVE)
    assert report.passed and not (report.failed or report.lints), str(report)
    if report.unchecked:
        report = check_rules(name, only=report.unchecked, prove=PROVE)
        assert not (report.failed or report.unchecked or report.lints), str(report)
    assert not [str(lint) for lint in unused_variables(engine.load_rules(name).program.files)]


@pytest.mark.parametrize(
    ("reference", "status"), [("%y, %x", "failed"), ("%x, %y", "passed"), (None, "unchecked")], ids=str
)
def test_a_reference_says_what_a_former_op_computes(tmp_path, reference, status):
    rules = """
        op old.sub (a, b) {mode: string} -> (result) pure
          spelled "tosa.sub" syntax "operands attr-dict `:` functional-type(operands, results)"
        rule upgrade: old.sub($a, $b) => tosa.sub($a, $b)
    """
    (tmp_path / "sample.mlir").write_text(f"""
        !t = tensor<4xi32>
        func.func @f(%x: !t, %y: !t) -> !t {"attributes {rwr.same_as = @reference}" if reference else ""} {{
          %0 = "old.sub"(%x, %y) {{mode = "a"}} : (!t, !t) -> !t
          return %0 : !t
        }}
        func.func @reference(%x: !t, %y: !t) -> !t {{
          %0 = arith.subi {reference or "%x, %y"} : !t
          return %0 : !t
        }}
    """)
    assert check_rules(engine.parse_rules(rules), samples=tmp_path / "sample.mlir").verdicts[0].status == status
