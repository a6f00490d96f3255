"""Control flow, memory, tensors, linalg and TOSA against NumPy."""

import numpy as np
import pytest

from rewrite_engine import engine
from rewrite_engine.dialects.linalg import handlers as structured
from rewrite_engine.interpreter import errors
from tests.interpreter.helpers import assert_identical, function, run
from tests.support import CASES

X = np.arange(12, dtype=np.float32).reshape(3, 4) - 5
T, M = "tensor<3x4xf32>", "memref<3x4xf32>"
CONSTANTS = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(5)) + "%zero = arith.constant 0.0 : f32\n"


def shape(*sizes):
    return f"tosa.const_shape {{values = dense<{list(sizes)}> : tensor<2xindex>}} : () -> !tosa.shape<2>"


PROGRAMS = {
    "for": (
        f"""%r = scf.for %i = %c0 to %c4 step %c2 iter_args(%s = %zero) -> f32 {{
          %e = tensor.extract %x[%c1, %i] : {T}
          %t = arith.subf %s, %e : f32
          scf.yield %t : f32 }}""",
        -X[1, ::2].sum() + 0,
    ),
    "while": (
        """%n = scf.while (%i = %c1) : (index) -> index {
          %go = arith.cmpi ult, %i, %c3 : index
          scf.condition(%go) %i : index
        } do { ^bb0(%j: index): %k = arith.muli %j, %c2 : index
          scf.yield %k : index }
        %w = arith.index_cast %n : index to i32
        %r = arith.sitofp %w : i32 to f32""",
        np.float32(4),
    ),
    "switch": (
        f"""%e = tensor.extract %x[%c0, %c0] : {T}
        %k = arith.constant 7 : i32
        cf.switch %k : i32, [default: ^out(%zero : f32), 3: ^out(%zero : f32), 7: ^out(%e : f32)]
        ^out(%r: f32):""",
        X[0, 0],
    ),
    "parallel": (
        f"""%r = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c4) step (%c1, %c1) init (%zero) -> f32 {{
          %e = tensor.extract %x[%i, %j] : {T}
          scf.reduce(%e : f32) {{ ^bb0(%a: f32, %b: f32): %s = arith.addf %a, %b : f32
            scf.reduce.return %s : f32 }} }}""",
        X[:, 1:].sum(),
    ),
    "forall": (
        f"""%e = tensor.empty() : {T}
        %r = scf.forall (%i) in (3) shared_outs(%o = %e) -> {T} {{
          %j = arith.subi %c2, %i : index
          %row = tensor.extract_slice %x[%j, 0] [1, 4] [1, 1] : {T} to tensor<4xf32>
          scf.forall.in_parallel {{
            tensor.parallel_insert_slice %row into %o[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into {T} }} }}""",
        X[::-1],
    ),
    "pad": (
        f"""%r = tensor.pad %x low[1, 0] high[0, 2] {{ ^bb0(%i: index, %j: index): tensor.yield %zero : f32 }}
          : {T} to tensor<4x6xf32>""",
        np.pad(X, [(1, 0), (0, 2)]),
    ),
    "generate": (
        f"""%r = tensor.generate {{ ^bb0(%i: index, %j: index): %e = tensor.extract %x[%j, %i] : {T}
          tensor.yield %e : f32 }} : tensor<4x3xf32>""",
        X.T,
    ),
    "reshapes": (
        f"""%f = tensor.collapse_shape %x [[0, 1]] : {T} into tensor<12xf32>
        %r = tensor.expand_shape %f [[0, 1]] output_shape [2, 6] : tensor<12xf32> into tensor<2x6xf32>""",
        X.reshape(2, 6),
    ),
    "matmul": (
        f"""%e = tensor.empty() : tensor<4x3xf32>
        %t = linalg.transpose ins(%x : {T}) outs(%e : tensor<4x3xf32>) permutation = [1, 0]
        %o = tensor.empty() : tensor<3x3xf32>
        %z = linalg.fill ins(%zero : f32) outs(%o : tensor<3x3xf32>) -> tensor<3x3xf32>
        %r = linalg.matmul ins(%x, %t : {T}, tensor<4x3xf32>) outs(%z : tensor<3x3xf32>) -> tensor<3x3xf32>""",
        X @ X.T,
    ),
    "convolution": (
        f"""%w = arith.constant dense<[[1.0, 2.0], [0.0, -1.0]]> : tensor<2x2xf32>
        %z = arith.constant dense<1.0> : tensor<2x3xf32>
        %r = linalg.conv_2d ins(%x, %w : {T}, tensor<2x2xf32>) outs(%z : tensor<2x3xf32>) -> tensor<2x3xf32>""",
        1 + X[:-1, :-1] + 2 * X[:-1, 1:] - X[1:, 1:],
    ),
    "ordered reduction": (
        f"""%z = arith.constant dense<0.0> : tensor<3xf32>
        %r = linalg.reduce ins(%x : {T}) outs(%z : tensor<3xf32>) dimensions = [1] (%a: f32, %s: f32) {{
          %d = arith.subf %a, %s : f32
          linalg.yield %d : f32 }}""",
        X[:, 3] - X[:, 2] + X[:, 1] - X[:, 0],
    ),
    "index": (
        f"""%e = tensor.empty() : {T}
        %r = linalg.generic {{indexing_maps = [affine_map<(i, j) -> (i, j)>],
          iterator_types = ["parallel", "parallel"]}}
          outs(%e : {T}) {{ ^bb0(%o: f32):
          %i = linalg.index 0 : index
          %v = tensor.extract %x[%i, %i] : {T}
          linalg.yield %v : f32 }} -> {T}""",
        np.repeat(X.diagonal()[:, None], 4, 1),
    ),
    "pack": (
        f"""%e = tensor.empty() : tensor<2x2x2x2xf32>
        %p = linalg.pack %x padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
          inner_tiles = [2, 2] into %e : {T} -> tensor<2x2x2x2xf32>
        %u = tensor.empty() : tensor<4x3xf32>
        %r = linalg.unpack %p inner_dims_pos = [1, 0] inner_tiles = [2, 2] into %u
          : tensor<2x2x2x2xf32> -> tensor<4x3xf32>""",
        X.T,
    ),
    "views alias": (
        f"""%m = bufferization.to_buffer %x : {T} to {M}
        %v = memref.subview %m[1, 1] [2, 2] [1, 2] : {M} to memref<2x2xf32, strided<[4, 2], offset: 5>>
        linalg.fill ins(%zero : f32) outs(%v : memref<2x2xf32, strided<[4, 2], offset: 5>>)
        %r = bufferization.to_tensor %m : {M} to {T}""",
        np.where(np.isin(np.arange(12), [5, 7, 9, 11]).reshape(3, 4), 0, X),
    ),
    "zero strides": (
        f"""%m = bufferization.to_buffer %x : {T} to {M}
        %v = memref.reinterpret_cast %m to offset: [1], sizes: [2, 3], strides: [0, 4]
          : {M} to memref<2x3xf32, strided<[0, 4], offset: 1>>
        %r = bufferization.to_tensor %v : memref<2x3xf32, strided<[0, 4], offset: 1>> to tensor<2x3xf32>""",
        np.stack([X[:, 1]] * 2),
    ),
    "overlapping views run in order": (
        f"""%m = bufferization.to_buffer %x : {T} to {M}
        %a = memref.subview %m[0, 0] [2, 4] [1, 1] : {M} to memref<2x4xf32, strided<[4, 1]>>
        %b = memref.subview %m[1, 0] [2, 4] [1, 1] : {M} to memref<2x4xf32, strided<[4, 1], offset: 4>>
        linalg.copy ins(%a : memref<2x4xf32, strided<[4, 1]>>) outs(%b : memref<2x4xf32, strided<[4, 1], offset: 4>>)
        %r = bufferization.to_tensor %m : {M} to {T}""",
        X[[0, 0, 0]],
    ),
    "bytes": (
        f"""%b = memref.alloc() : memref<64xi8>
        %m = memref.view %b[%c4][] : memref<64xi8> to {M}
        bufferization.materialize_in_destination %x in writable %m : ({T}, {M}) -> ()
        %v = memref.view %b[%c4][] : memref<64xi8> to memref<5xf32>
        %r = bufferization.to_tensor %v : memref<5xf32> to tensor<5xf32>""",
        X.ravel()[:5],
    ),
    "tosa": (
        f"""%start = {shape(1, 0)}
        %size = {shape(1, 4)}
        %row = tosa.slice %x, %start, %size : ({T}, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4xf32>
        %shift = arith.constant dense<0> : tensor<1xi8>
        %p = tosa.mul %x, %row, %shift : ({T}, tensor<1x4xf32>, tensor<1xi8>) -> {T}
        %c = tosa.clamp %p {{min_val = -3.0 : f32, max_val = 9.0 : f32}} : ({T}) -> {T}
        %t = tosa.transpose %c {{perms = array<i32: 1, 0>}} : ({T}) -> tensor<4x3xf32>
        %r = tosa.reduce_sum %t {{axis = 1 : i32}} : (tensor<4x3xf32>) -> tensor<4x1xf32>""",
        np.clip(X * X[1], -3, 9).sum(0)[:, None],
    ),
    "sparse": (
        f"""%e = tensor.empty() : {T}
        %r = linalg.map ins(%x : {T}) outs(%e : {T}) (%a: f32, %o: f32) {{
          %u = sparse_tensor.unary %a : f32 to f32 present = {{ ^bb0(%v: f32): %q = arith.divf %v, %v : f32
            sparse_tensor.yield %q : f32 }} absent = {{}}
          linalg.yield %u : f32 }}""",
        (X != 0).astype(np.float32),
    ),
}


@pytest.mark.parametrize("whole_arrays", [True, False])
@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(name, whole_arrays, monkeypatch):
    if not whole_arrays:
        monkeypatch.setattr(structured, "is_lanewise", lambda *context: False)
    body, expected = PROGRAMS[name]
    type = f"tensor<{'x'.join(map(str, expected.shape))}xf32>" if expected.shape else "f32"
    given = X.copy()
    assert_identical(run(function(f"%x: {T}", CONSTANTS + body, type), given)[0], expected)
    assert_identical(given, X)


def test_a_long_sum_rounds_in_order():
    x = np.random.default_rng(0).uniform(size=1_000_000).astype(np.float32)
    body = """%z = arith.constant dense<0.0> : tensor<f32>
        %r = linalg.reduce { arith.addf } ins(%x : tensor<?xf32>) outs(%z : tensor<f32>) dimensions = [0]"""
    assert run(function("%x: tensor<?xf32>", body, "tensor<f32>"), x)[0] == np.cumsum(x)[-1]


def test_memref_arguments_are_written_in_place_and_may_alias():
    body = f"""memref.store %zero, %a[%c0, %c1] : {M}
        %r = memref.load %b[%c0, %c1] : {M}"""
    text, x = function(f"%a: {M}, %b: {M}", CONSTANTS + body, "f32"), X.copy()
    assert run(text, X.copy(), x) == [X[0, 1]]
    assert run(text, x, x) == [0] and x[0, 1] == 0


def test_an_element_that_was_never_written_is_poison():
    body = f"""%e = tensor.empty() : {T}
        %t = tensor.insert %zero into %e[%c0, %c0] : {T}
        %r = tensor.extract %t[%c0, %i] : {T}"""
    text = function("%i: index", CONSTANTS + body, "f32")
    assert run(text, 0) == [0]
    with pytest.raises(errors.PoisonError, match=r"'tensor.empty' gives poison: the element was never written"):
        run(text, 1)


def test_deep_recursion_and_wide_integers():
    text = """func.func @factorial(%n: i4096) -> i4096 {
      %one = arith.constant 1 : i4096
      %last = arith.cmpi sle, %n, %one : i4096
      %r = scf.if %last -> i4096 { scf.yield %one : i4096 } else {
        %m = arith.subi %n, %one : i4096
        %f = func.call @factorial(%m) : (i4096) -> i4096
        %p = arith.muli %n, %f overflow<nsw> : i4096
        scf.yield %p : i4096
      }
      return %r : i4096
    }"""
    assert run(text, 400)[0].item() == np.arange(1, 401, dtype=object).prod()


def test_dynamic_broadcasts_and_reshapes():
    module = engine.load_module(CASES / "memref-strided-views.mlir")
    assert engine.run(module, "twice", [7, 8], [3, 2], [1, 3, 2])[0].tolist() == [[[7, 8]] * 3]
    assert engine.run(module, "twice", [7], [3, 0], [1, 3, 0])[0].shape == (1, 3, 0)
    assert engine.run(module, "then_reshape", [7, 8], [3, 2], [6])[0].tolist() == [7, 8] * 3
    with pytest.raises(errors.UndefinedBehavior, match="cannot be reshaped"):
        engine.run(module, "then_reshape", [7, 8], [3, 2], [5])


def test_zeta_far_below_zero():
    text = """func.func @main(%s: tensor<3xf64>, %x: tensor<3xf64>) -> tensor<3xf64> {
      %r = chlo.zeta %s, %x : tensor<3xf64>, tensor<3xf64> -> tensor<3xf64>
      return %r : tensor<3xf64>
    }"""
    summed = [np.sum(np.arange(x, 1e6) ** -power) for power, x in ((4.0, -2000.25), (3.0, -1500.75))]
    # Over all the halves, the sum of inverse squares is pi squared.
    np.testing.assert_allclose(run(text, [4, 3, 2], [-2000.25, -1500.75, 0.5 - 1e15])[0], [*summed, np.pi**2])
