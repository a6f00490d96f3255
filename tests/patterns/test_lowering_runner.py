"""Lowered code, compiled and run by MLIR, against NumPy."""

import math
from pathlib import Path

import numpy as np

from tests.patterns.lowering import compiled, lowered
from tests.support import case

HERE = Path(__file__).parent


def i32(values):
    return np.array(values, np.int32)


def functions(name, *wanted):
    text = (HERE / f"{name}.mlir").read_text()
    starts = [text.index(f"func.func @{function}(") for function in wanted]
    aliases = "".join(line for line in text.splitlines(keepends=True) if line.startswith("#"))
    return aliases + "".join(text[start : text.index("\n}\n", start) + 3] for start in starts)


def assert_results(found, expected):
    assert len(found) == len(expected)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, np.ravel(theirs), rtol=1e-5)


def test_views_give_numpys_values():
    x, rows = i32([7, 8]), np.arange(6, dtype=np.int32).reshape(2, 3)
    calls = [
        ("twice", x, [3, 2], i32([1, 3, 2])),
        ("twice", x[:1], [3, 0], i32([1, 3, 0])),
        ("twice", x[:1], [1, 4], i32([2, 3, 4])),
        ("then_reshape", x, [3, 2], [6]),
        ("unranked", rows),
        ("hidden_rank", rows.ravel()),
    ]
    expected = [np.broadcast_to(x, (1, 3, 2)), [], np.full((2, 3, 4), 7), np.tile(x, 3), rows, rows]
    assert_results(compiled(lowered(case("memref-strided-views"), "hlo_to_memref"), calls), expected)


def test_transposing_broadcasts_and_shared_memory_give_numpys_values():
    names = ["reshape_of_view", "view_loses_rank", "miss_cast_shape_is_shown"]
    names += ["operand_is_overwritten", "destination_is_shared"]
    rows, x = np.arange(6, dtype=np.int32).reshape(2, 3), np.arange(4, dtype=np.float32)
    one, two = np.float32(1), np.float32(2)
    arguments = [[rows], [two], [rows.astype(np.float32)], [x, two], [one, two]]
    calls = [(name, *given) for name, given in zip(names, arguments, strict=True)]
    expected = [np.broadcast_to(rows.T[:, None], (3, 4, 2)), [2, 2], rows, x, [2] * 4, [1] * 4, [2] * 4]
    assert_results(compiled(lowered(functions("hlo_to_memref", *names), "hlo_to_memref"), calls), expected)


def test_a_write_to_a_view_reaches_neither_its_operand_nor_its_other_elements():
    text = """
    func.func @view(%x: tensor<2xi32>) -> tensor<2x2xi32> {
      %s = arith.constant dense<2> : tensor<2xindex>
      %b = stablehlo.dynamic_broadcast_in_dim %x, %s, dims = [1] : (tensor<2xi32>, tensor<2xindex>) -> tensor<2x2xi32>
      return %b : tensor<2x2xi32>
    }
    func.func @f(%v: i32) -> (tensor<2xi32>, tensor<2x2xi32>, tensor<1x2xi32>) {
      %c0 = arith.constant 0 : index
      %one = arith.constant 1 : i32
      %x = tensor.from_elements %one, %one : tensor<2xi32>
      %b = call @view(%x) : (tensor<2xi32>) -> tensor<2x2xi32>
      %r = stablehlo.reshape %x : (tensor<2xi32>) -> tensor<1x2xi32>
      %b2 = tensor.insert %v into %b[%c0, %c0] : tensor<2x2xi32>
      %r2 = tensor.insert %v into %r[%c0, %c0] : tensor<1x2xi32>
      return %x, %b2, %r2 : tensor<2xi32>, tensor<2x2xi32>, tensor<1x2xi32>
    }"""
    assert_results(compiled(lowered(text, "hlo_to_memref"), [("f", 9)]), [[1, 1], [9, 1, 1, 1], [9, 1]])


def test_dense_chlo_gives_numpys_values():
    expected = {
        **{name: getattr(np, f"arc{name[1:]}") for name in ("acos", "acosh", "asin", "asinh", "atan", "atanh")},
        **{name: getattr(np, name) for name in ("conj", "cosh", "sinh", "square", "tan")},
        **{name: np.vectorize(getattr(math, name)) for name in ("erf", "erfc")},
    }
    rng, text, calls = np.random.default_rng(0), "", []
    for i, name in enumerate(expected):
        sizes, shape = [("", ()), ("?x", (5,)), ("2x?x3x", (2, 4, 3))][i % 3]
        type = f"tensor<{sizes}f32>"
        text += f"func.func @f_{name}(%x: {type}) -> {type} {{\n%y = chlo.{name} %x : {type} -> {type}\n"
        text += f"return %y : {type}\n}}\n"
        calls.append((f"f_{name}", np.asarray(rng.uniform(0.1, 0.9, shape) + (name == "acosh"), np.float32)))
    found = compiled(lowered(text, "chlo_to_linalg"), calls)
    assert_results(found, [function(x) for function, (_, x) in zip(expected.values(), calls, strict=True)])


def test_detensorized_code_gives_numpys_values():
    text = functions("detensorize", "reads_outputs", "nested", "branches", "for_and_if", "while")
    calls = [
        ("reads_outputs", 2, i32(3), i32(4)),
        ("nested", np.float32(1.5)),
        *[("branches", taken, i32(21)) for taken in (0, 1)],
        *[("for_and_if", taken, i32(3), i32([1, 2])) for taken in (0, 1)],
        ("while", i32(123456)),
    ]
    expected = [20, 4, -1.5, 21, 42, 7, [1, 2], np.power(3, 8), [1, 2], 12]
    assert_results(compiled(lowered(text, "detensorize"), calls), expected)
