"""We refuse what mlir-opt and jaxlib refuse, and nothing else. `python -m tests.dialects.mutants` sweeps wider."""

from itertools import product

import pytest

from rewrite_engine import engine
from tests import jax_oracle
from tests.dialects.mutants import compare, core_sweep, hlo_sweep, mlir_accepts
from tests.support import rewrite, shared


@pytest.mark.slow
@pytest.mark.parametrize("sweep", [core_sweep, hlo_sweep])
def test_mutants_get_the_verdict_of_the_oracle(sweep):
    found = sweep(seed=0, count=600, files=30)
    assert found.wrongly_refused == []
    assert len(found.caught) > 300 and len(found.accepted) > 100
    assert found.share >= 0.98, found.missed


LAYOUTS = ["", ", strided<[6, 1]>", ", strided<[?, 1]>", ", strided<[8, 1], offset: 2>", ", strided<[1, 6]>"]
LAYOUTS += [", strided<[1, ?]>", ", affine_map<(i, j) -> (i * 6 + j)>", ", affine_map<(i, j)[s] -> (i + j * s)>"]
FLAT = ["", ", strided<[1]>", ", strided<[?]>", ", strided<[1], offset: 2>", ", strided<[6]>"]
VIEWS = [
    ("memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32{}> to memref<6x4xf32{}>", LAYOUTS, LAYOUTS),
    ("memref.transpose %m (i, j) -> (j, i) : memref<?x6xf32{}> to memref<?x?xf32{}>", LAYOUTS, LAYOUTS),
    ("memref.cast %m : memref<4x6xf32{}> to memref<?x6xf32{}>", LAYOUTS, LAYOUTS),
    ("memref.subview %m[0, 0] [2, 6] [1, 1] : memref<4x6xf32{}> to memref<2x6xf32{}>", LAYOUTS, LAYOUTS),
    ("memref.subview %m[0, 2] [4, 1] [1, 1] : memref<4x6xf32{}> to memref<4xf32{}>", LAYOUTS, FLAT),
    ("memref.collapse_shape %m [[0, 1]] : memref<4x6xf32{}> into memref<24xf32{}>", LAYOUTS, FLAT),
    ("memref.expand_shape %m [[0, 1]] output_shape [4, 6] : memref<24xf32{}> into memref<4x6xf32{}>", FLAT, LAYOUTS),
]


@pytest.mark.parametrize(("line", "sources", "results"), VIEWS)
def test_views_have_the_layout_that_mlir_finds(line, sources, results):
    lines = [line.format(source, result) for source in sources for result in results]
    types = [text.partition(" : ")[2].replace(" into ", " to ").partition(" to ")[0] for text in lines]
    texts = [f"func.func @f(%m: {type}) {{ %v = {text}\nreturn }}" for type, text in zip(types, lines, strict=True)]
    found = compare(texts, mlir_accepts(texts))
    assert found.caught and (found.missed, found.wrongly_refused) == ([], [])


@pytest.mark.parametrize(
    ("name", "element"), [("arith.subf", "f32"), ("arith.addi", "i8"), ("math.powf", "f32"), ("math.ipowi", "i8")]
)
def test_an_operand_may_leave_a_size_open(name, element):
    types = [f"tensor<{shape}x{element}>" for shape in ("4", "?", "5", "*", "4x1")]
    texts = [
        f'func.func @f(%a: {a}, %b: {b}) {{ %v = "{name}"(%a, %b) : ({a}, {b}) -> {result}\nreturn }}'
        for a, b, result in product(types, repeat=3)
    ]
    found = compare(texts, mlir_accepts(texts))
    assert (found.missed, found.wrongly_refused) == ([], [])
    assert all(mlir_accepts([str(engine.parse_module(text)) for text in found.accepted]))


def test_rules_pass_by_an_op_whose_operands_differ_in_type():
    text = """func.func @f(%x: tensor<?xi8>, %y: tensor<4xi8>) -> (tensor<4xi8>, tensor<4xi8>) {
      %c = arith.constant dense<3> : tensor<4xi8>
      %0 = "arith.muli"(%c, %x) : (tensor<4xi8>, tensor<?xi8>) -> tensor<4xi8>
      %1 = arith.muli %c, %y : tensor<4xi8>
      return %0, %1 : tensor<4xi8>, tensor<4xi8>
    }"""
    output = str(rewrite(text, "import arith_simplify").module)
    assert '"arith.muli"(%c, %x)' in output and "arith.muli %y, %c" in output


def test_a_rule_that_leaves_a_stale_layout_is_blamed():
    rules, text = (shared(f"cases/faults/memref_transpose_stale.{end}").read_text() for end in ("rwr", "mlir"))
    with pytest.raises(engine.Error, match=r"(?s)absorb.*memref\.transpose"):
        rewrite(text, rules)


def test_the_body_of_an_asynchronous_op_stays():
    module = engine.load_module(shared("cases/faults/async_start.mlir"))
    assert jax_oracle.accepts(str(engine.apply(module, engine.load_rules("stablehlo_simplify")).module))
