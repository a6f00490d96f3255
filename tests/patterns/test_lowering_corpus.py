"""The lowering passes on programs that were not written for them."""

import re

import pytest

from rewrite_engine import engine
from rewrite_engine.interpreter.errors import UnsupportedOp
from tests.oracles import mlir_opt_each
from tests.support import shared


def programs(folder, pattern):
    texts = {path.name: path.read_text() for path in sorted(shared(f"corpus/{folder}").glob("*.mlir"))}
    return {name: text for name, text in texts.items() if re.search(pattern, text)}


def runs(module):
    try:
        engine.run(module, "main")
    except UnsupportedOp:
        return False
    return True


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "pattern", "least"),
    [("signless", r"ui\d+>", 116), ("hlo_to_memref", r"stablehlo\.reshape", 10), ("chlo_to_linalg", r"chlo\.", 23)],
)
def test_self_checking_programs_still_pass(name, pattern, least):
    passed = 0
    for file, text in programs("stablehlo", pattern).items():
        module = engine.parse_module(text)
        if not runs(module):
            continue
        try:
            changed = engine.apply(module, name).changed
        except engine.Error as error:
            assert name == "signless" and "depend" in str(error), file
            continue
        assert runs(engine.parse_module(str(module))), file
        passed += changed
    assert passed >= least


@pytest.mark.parametrize(("name", "pattern"), [("detensorize", r"tensor<[if]\d+>"), ("signless", r"[su]i\d")])
def test_mlir_accepts_what_becomes_of_core_programs(name, pattern):
    outputs = {}
    for file, text in (programs("core", pattern) | programs("foreign", pattern)).items():
        module = engine.parse_module(text)
        try:
            if engine.apply(module, name).changed:
                outputs[file] = str(module)
        except engine.Error as error:
            assert name == "signless" and "depend" in str(error), file
    verified = mlir_opt_each(list(outputs.values()))
    assert outputs
    assert [file for file, output in zip(outputs, verified, strict=True) if output is None] == []
