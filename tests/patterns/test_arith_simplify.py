"""arith_simplify, and the fold and cse sets that it imports."""

import re
from pathlib import Path

import pytest

from rewrite_engine import engine
from tests.oracles import mlir_opt_each
from tests.patterns.lowering import filecheck, op_names
from tests.patterns.simplifying import simplified
from tests.support import case, mlir_opt, shared


def arith(text):
    return simplified(text, "arith_simplify")


def returned(text):
    """What a function returns: a constant's value, an argument's name, or the name of an op."""
    ops = list(engine.parse_module(text).walk())
    return [
        str(value.attrs.all["value"]) if value.name == "arith.constant" else value.name or value.label
        for value in ops[-1].operands
    ]


@pytest.mark.parametrize("name", ["arith_simplify", "fold", "cse"])
def test_the_output_passes_its_checks(name, tmp_path):
    text = (Path(__file__).parent / f"{name}.mlir").read_text()
    filecheck(text, simplified(text, name), tmp_path)


@pytest.mark.parametrize("name", ["arith_simplify", "fold", "cse"])
def test_mlir_accepts_the_output(name):
    assert mlir_opt(simplified((Path(__file__).parent / f"{name}.mlir").read_text(), name))


@pytest.mark.parametrize(
    ("name", "function", "expected"),
    [
        ("dynamic-shapes", "no_constant", "stablehlo.subtract, arith.xori"),
        ("overflow-and-width", "fold", "-42 : i8, -2 : i8, -1 : i8, -3 : i8, 124 : i8, true"),
        ("overflow-and-width", "undefined", "arith.divsi, arith.divui"),
        ("signed-zero-nan", "zeros", "%x, arith.addf, arith.subf"),
        ("signed-zero-nan", "nans", "arith.subf, arith.mulf, arith.maxnumf, arith.cmpf"),
        ("signed-zero-nan", "flags", "0.000000e+00 : f32, arith.mulf"),
        ("signed-zero-nan", "fold", "0xFF800000 : f32, 0.000000e+00 : f32, -0.000000e+00 : f32"),
    ],
)
def test_hard_cases_give_their_stated_results(name, function, expected):
    assert ", ".join(returned(arith(case(f"canon-{name}", function)))) == expected


def test_a_wrapped_constant_loses_nsw():
    output = arith(case("canon-overflow-and-width", "flags"))
    assert (re.findall(r"constant (\S+)", output), output.count("addi"), "nsw" in output) == (["-96"], 1, False)


def test_a_narrow_trip_stays():
    assert engine.run(engine.parse_module(arith(case("canon-overflow-and-width", "narrow_trip"))), None, 1000) == [-24]


def test_ops_that_become_equal_merge_whichever_changes():
    """A rule that lands inside a region or behind the sweep must still meet its twin."""
    text = """func.func @f(%p: i1, %x: i32) -> (i32, i32) {
      %zero = arith.constant 0 : i32
      %a = scf.if %p -> i32 { %y = arith.addi %x, %zero : i32 scf.yield %y : i32 } else { scf.yield %zero : i32 }
      %b = scf.if %p -> i32 { scf.yield %x : i32 } else { scf.yield %zero : i32 }
      return %a, %b : i32, i32
    }"""
    assert op_names(arith(text)).count("scf.if") == 1


@pytest.mark.slow
def test_the_core_corpus_stays_valid():
    paths = sorted(shared("corpus/core").glob("*.mlir"))
    outputs = mlir_opt_each([arith(path.read_text()) for path in paths])
    assert [path.name for path, output in zip(paths, outputs, strict=True) if output is None] == []
