// Programs for `rwr check` to try the rules of constants.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @splat_through_views(
// CHECK-NEXT: return
func.func @splat_through_views(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %float = stablehlo.convert %one : (tensor<i32>) -> tensor<f32>
  %row = stablehlo.broadcast_in_dim %float, dims = [] : (tensor<f32>) -> tensor<6xf32>
  %tall = stablehlo.reshape %row : (tensor<6xf32>) -> tensor<3x2xf32>
  %ones = stablehlo.transpose %tall, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %a = stablehlo.multiply %ones, %x : tensor<2x3xf32>
  return %a : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @empty(
// CHECK-NEXT: stablehlo.constant dense<>
// CHECK-NEXT: return
func.func @empty(%x: tensor<0x2xf32>) -> tensor<0x2xf32> {
  %a = stablehlo.sine %x : tensor<0x2xf32>
  return %a : tensor<0x2xf32>
}

// CHECK-LABEL: func.func @short_iota(
// CHECK-NEXT: stablehlo.constant dense<0>
// CHECK-NEXT: return
func.func @short_iota() -> tensor<1x3xi32> {
  %a = stablehlo.iota dim = 0 : tensor<1x3xi32>
  return %a : tensor<1x3xi32>
}

// CHECK-LABEL: func.func @dimension_size(
// CHECK-NEXT: stablehlo.constant dense<3>
// CHECK-NEXT: return
func.func @dimension_size(%x: tensor<2x3xf32>) -> tensor<i32> {
  %a = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  return %a : tensor<i32>
}

// CHECK-LABEL: func.func @miss_inexact(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.exponential
// CHECK-NEXT: return
func.func @miss_inexact() -> tensor<f32> {
  %c = stablehlo.constant dense<0.3> : tensor<f32>
  %a = stablehlo.exponential %c : tensor<f32>
  return %a : tensor<f32>
}
