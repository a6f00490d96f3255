"""Programs at the edge of a shipped rule, which generated programs reach only on some seeds."""

import pytest

from rewrite_engine import engine


def test_folding_keeps_an_annotated_op_of_several_results():
    text = """func.func @main() -> (i8, i8) {
      %a = arith.constant 6 : i8
      %r:2 = arith.mului_extended %a, %a MARK : i8
      return %r#0, %r#1 : i8, i8
    }"""
    assert engine.apply(engine.parse_module(text.replace("MARK", "")), "fold").changed
    assert not engine.apply(engine.parse_module(text.replace("MARK", "{my.mark}")), "fold").changed


@pytest.mark.parametrize("wide", ["f32", "f64"])
def test_a_slice_goes_through_a_reduction_unless_it_widens(wide):
    text = """func.func @main(%a: tensor<24x8xf32>, %b: tensor<8x16xf32>, %z: tensor<f32>) -> tensor<1xWIDE> {
      %p = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
        : (tensor<24x8xf32>, tensor<8x16xf32>) -> tensor<24x16xf32>
      %r = stablehlo.reduce(%p init: %z) across dimensions = [1] : (tensor<24x16xf32>, tensor<f32>) -> tensor<24xWIDE>
       reducer(%x: tensor<WIDE>, %y: tensor<WIDE>) {
        %s = stablehlo.maximum %x, %y : tensor<WIDE>
        stablehlo.return %s : tensor<WIDE>
      }
      %s = stablehlo.slice %r [3:4] : (tensor<24xWIDE>) -> tensor<1xWIDE>
      return %s : tensor<1xWIDE>
    }"""
    module = engine.parse_module(text.replace("WIDE", wide))
    assert engine.apply(module, "stablehlo_optimize", validate=True).changed == (wide == "f32")


def test_a_transpose_that_forgets_sizes_stays_before_a_reduction():
    text = """func.func @main(%x: tensor<3x18xi4>, %z: tensor<i4>) -> tensor<3xi4> {
      %t = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x18xi4>) -> tensor<?x3xi4>
      %r = stablehlo.reduce(%t init: %z) applies stablehlo.or across dimensions = [1]
        : (tensor<?x3xi4>, tensor<i4>) -> tensor<3xi4>
      return %r : tensor<3xi4>
    }"""
    assert not engine.apply(engine.parse_module(text), "stablehlo_simplify").changed


def test_a_shape_of_the_wrong_length_is_refused_before_any_rule_sees_it():
    text = """func.func @main(%x: tensor<1xi32>, %s: tensor<1xindex>) {
      %r = stablehlo.dynamic_broadcast_in_dim %x, %s, dims = [1] : (tensor<1xi32>, tensor<1xindex>) -> tensor<?x?xi32>
      return
    }"""
    with pytest.raises(engine.Error, match="cannot hold the shape"):
        engine.parse_module(text)
