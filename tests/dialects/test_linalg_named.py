"""The one description of linalg's named ops, against what MLIR derives from its own."""

import itertools
import re

import pytest

from rewrite_engine.diagnostics import Error
from rewrite_engine.dialects import REGISTRY
from rewrite_engine.dialects.linalg.loops import ARITIES, NAMED, STRUCTURED, loop_nest, named_maps
from tests.dialects.core_programs import read
from tests.oracles import generic_each

ELEMENTS = ("f32", "f16", "bf16", "i8", "i32", "i1", "complex<f32>", "complex<f64>")


def program(head, inputs, output):
    types = [*inputs, output]
    arguments = ", ".join(f"%a{i}: {type}" for i, type in enumerate(types))
    ins = f"{', '.join(f'%a{i}' for i in range(len(inputs)))} : {', '.join(inputs)}"
    op = f"{head} ins({ins}) outs(%a{len(inputs)} : {output}) -> {output}"
    return f"func.func @f({arguments}) -> {output} {{\n%r = {op}\nreturn %r : {output}\n}}"


def named_program(name, source, target):
    named = NAMED[name]
    ranks = [len(access.results) for access in named_maps(named.loops)] if named.loops else [2] * (named.inputs + 1)
    *inputs, output = [f"tensor<{'?x' * rank}{source}>" for rank in ranks]
    if name == "linalg.fill":
        inputs = [source]
    elif name == "linalg.select":
        inputs[0] = "tensor<?x?xi1>"
    elif name == "linalg.fill_rng_2d":
        inputs = ["f64", "f64", "i32"]
    elif named.inputs == 4:
        inputs[2:] = ["i32", "i32"]
    if named.strided:
        rank = named.window_rank
        windows = (("strides", [2, 3, 4]), ("dilations", [5, 1, 7]))
        name += f" {{{', '.join(f'{key} = dense<{n[:rank]}> : tensor<{rank}xi64>' for key, n in windows)}}}"
    return program(name, inputs, output.replace(source, target))


def plain_programs():
    names = [name for name in NAMED if name != "linalg.contract"]
    return [named_program(name, *["i32" if "unsigned" in name else "f32"] * 2) for name in names]


def typed_programs():
    """Each distinct body at each pair of element types, and each elementwise function at each type."""
    distinct = {named.body: name for name, named in NAMED.items() if name != "linalg.contract"}
    for name, (source, target) in itertools.product(distinct.values(), itertools.product(ELEMENTS, repeat=2)):
        if source == target or "cast" in str(NAMED[name].body):
            yield named_program(name, source, target)
    for source, target in itertools.product(ELEMENTS, repeat=2):
        unsigned = "linalg.copy {cast = #linalg.type_fn<cast_unsigned>}"
        yield program(unsigned, [f"tensor<2x{source}>"], f"tensor<2x{target}>")
    for (kind, arity), element in itertools.product(ARITIES.items(), ("f32", "i32")):
        inputs = ["tensor<2xi1>"] * (arity == 3) + [f"tensor<2x{element}>"] * min(arity, 2)
        if "unsigned" not in kind if element == "f32" else arity > 1 and kind != "powf":
            yield program(f"linalg.elementwise kind=#linalg.elementwise_kind<{kind}>", inputs, f"tensor<2x{element}>")


@pytest.mark.slow
def test_implied_regions_are_mlirs():
    texts = [*plain_programs(), *typed_programs()]
    valid = {text: expected for text, expected in zip(texts, generic_each(texts), strict=True) if expected}
    assert len(valid) > 400 and valid.keys() >= set(plain_programs())
    assert generic_each([read(text).to_text(generic=True) for text in valid]) == list(valid.values())
    for expected in valid.values():
        assert '"linalg.' not in read(expected).to_text()


def nests(text):
    ops = [op for op in read(text).walk() if op.name in STRUCTURED]
    return [loop_nest(op, REGISTRY.get(op.name).plain(op.attrs)) for op in ops]


def test_loop_nests_are_those_of_the_generalized_ops():
    row, matrix, box = "tensor<4xf32>", "tensor<4x5xf32>", "tensor<3x4x5xf32>"
    texts = plain_programs() + [
        program(head, [source], target).replace(f"{target}) -> {target}\n", f"{target}) {tail}\n")
        for head, source, target, tail in (
            ("linalg.transpose", box, "tensor<4x5x3xf32>", "permutation = [1, 2, 0]"),
            ("linalg.broadcast", row, box, "dimensions = [0, 2]"),
            ("linalg.reduce { arith.addf }", box, matrix, "dimensions = [0]"),
            ("linalg.map { math.exp }", box, box, ""),
        )
    ]
    for text, generalized in zip(texts, generic_each(texts, "--linalg-generalize-named-ops"), strict=True):
        assert nests(text) == nests(generalized) != [], text


def test_a_region_that_is_not_the_implied_one_prints_in_full():
    generic = read(named_program("linalg.matmul", "f32", "f32")).to_text(generic=True)
    assert " linalg.matmul ins(" in read(generic).to_text()
    changed = read(generic.replace("arith.addf", "arith.subf")).to_text()
    assert '"linalg.matmul"' in changed and "arith.subf" in changed


@pytest.mark.parametrize(
    ("name", "source", "target", "message"),
    [
        ("linalg.exp", "i32", "i32", "cannot apply exp to i32"),
        ("linalg.sub", "i1", "i1", "cannot apply sub to i1 and i1"),
        ("linalg.copy", "complex<f32>", "f32", "cannot convert complex<f32> to f32"),
        ("linalg.add", "f32", "f16", "the types given to linalg.yield (f32) must be (f16)"),
    ],
)
def test_a_body_that_cannot_be_built_is_an_error(name, source, target, message):
    with pytest.raises(Error, match=re.escape(message)):
        read(named_program(name, source, target))
