"""Whatever we print means to MLIR's own parsers just what the input meant."""

import random
from pathlib import Path

import pytest

from rewrite_engine.dialects import REGISTRY
from tests.oracles import generic_each
from tests.support import CASES, library, shared
from tests.text.texts import read, variants

SAMPLE = (Path(__file__).parent / "sample.mlir").read_text(encoding="utf-8")
DEBUG = "--mlir-print-debuginfo"


def corpus(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(shared(f"corpus/{folder}").glob("*.mlir"))}


def jaxlib_each(texts):
    library("jax")
    from tests import jax_oracle

    return [jax_oracle.generic(text) for text in texts]


def changed(texts, oracle, **options):
    """The names of the texts whose custom or generic output the oracle does not take for the input."""
    modules = [read(text) for text in texts.values()]
    expected = oracle(list(texts.values()))
    assert None not in expected
    custom = oracle([module.to_text(**options) for module in modules])
    generic = oracle([module.to_text(generic=True, **options) for module in modules])
    return [name for name, *forms in zip(texts, expected, custom, generic, strict=True) if len(set(forms)) > 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "oracle"),
    [("core", generic_each), ("foreign", generic_each), ("stablehlo", jaxlib_each), ("jax", jaxlib_each)],
)
def test_corpus(folder, oracle):
    assert changed(corpus(folder), oracle) == []


def test_sample_and_constant_bits():
    texts = {"sample": SAMPLE, "bits": (CASES / "parse-constant-bits.mlir").read_text()}
    assert changed(texts, generic_each) == []


def test_every_math_op():
    lines = []
    for name in REGISTRY.names():
        definition = REGISTRY.get(name) if name.startswith("math.") else None
        if definition and definition.infer and len({slot.variable for slot in definition.operands}) == 1:
            type = "f32" if "fastmath" in definition.attributes else "i32"
            results = ", ".join("i1" if slot.derive else type for slot in definition.results)
            count = len(definition.operands)
            lines.append(f'"{name}"({", ".join([f"%{type}"] * count)}) : ({", ".join([type] * count)}) -> ({results})')
    assert len(lines) == 45
    text = "func.func @f(%f32: f32, %i32: i32) {\n" + "\n".join(lines) + "\nreturn\n}"
    assert changed({"math": text}, generic_each) == []


def test_locations_survive():
    texts = {name: text for name, text in corpus("foreign").items() if "debuginfo" in name}
    printed = [read(text).to_text(generic=True, locations=True) for text in texts.values()]
    assert generic_each(printed, DEBUG) == generic_each(list(texts.values()), DEBUG)
    sample = {"sample": generic_each([SAMPLE], DEBUG)[0]}
    assert changed(sample, lambda each: generic_each(each, DEBUG), locations=True) == []


def test_jax_locations_survive():
    library("jax")
    from jax._src.interpreters.mlir import make_ir_context
    from jaxlib.mlir import ir

    def located(texts):
        with make_ir_context():
            return [ir.Module.parse(text).operation.get_asm(enable_debug_info=True) for text in texts]

    for name, text in corpus("jax").items():
        if ".loc." in name:
            assert located([read(text).to_text(locations=True)]) == located([text]), name


def assert_variants_agree(name, text):
    expected = read(text).to_text(generic=True)
    for way, variant in variants(text, random.Random(name)).items():
        assert read(variant).to_text(generic=True) == expected, (name, way)


def test_spacing_does_not_matter():
    assert_variants_agree("sample", SAMPLE)
    assert_variants_agree("bits", (CASES / "parse-constant-bits.mlir").read_text())


@pytest.mark.parametrize(("folder", "step"), [("core", 5), ("foreign", 5), ("stablehlo", 10), ("jax", 6)])
def test_spacing_does_not_matter_in_the_corpus(folder, step):
    for name, text in list(corpus(folder).items())[::step]:
        assert_variants_agree(name, text)


def test_our_output_is_a_fixed_point():
    for options in ({}, {"generic": True}, {"locations": True}):
        once = read(SAMPLE).to_text(**options)
        assert read(once).to_text(**options) == once
