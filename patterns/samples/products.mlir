// Programs for `rwr check` to try the rules of products.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @transposed_operands(
// CHECK-NEXT: stablehlo.dot_general %x, %y, contracting_dims = [0] x [1]
// CHECK-NEXT: return
func.func @transposed_operands(%x: tensor<3x2xf32>, %y: tensor<4x3xf32>) -> tensor<2x4xf32> {
  %a = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %b = stablehlo.transpose %y, dims = [1, 0] : (tensor<4x3xf32>) -> tensor<3x4xf32>
  %c = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return %c : tensor<2x4xf32>
}

// CHECK-LABEL: func.func @transposed_result(
// CHECK-NEXT: stablehlo.dot_general %y, %x, batching_dims = [1, 0] x [1, 0], contracting_dims = [2] x [3], precision = [DEFAULT, HIGHEST]
// CHECK-NEXT: return
func.func @transposed_result(%x: tensor<2x2x3x2xf32>, %y: tensor<2x2x2x4xf32>) -> tensor<2x2x4x3xf32> {
  %a = stablehlo.dot_general %x, %y, batching_dims = [0, 1] x [0, 1], contracting_dims = [3] x [2], precision = [HIGHEST, DEFAULT]
    : (tensor<2x2x3x2xf32>, tensor<2x2x2x4xf32>) -> tensor<2x2x3x4xf32>
  %b = stablehlo.transpose %a, dims = [1, 0, 3, 2] : (tensor<2x2x3x4xf32>) -> tensor<2x2x4x3xf32>
  return %b : tensor<2x2x4x3xf32>
}

// CHECK-LABEL: func.func @miss_free_axes_swap(
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT: stablehlo.dot_general
// CHECK-NEXT: return
func.func @miss_free_axes_swap(%x: tensor<2x2x3xf32>, %y: tensor<3xf32>) -> tensor<2x2xf32> {
  %a = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x2x3xf32>) -> tensor<2x2x3xf32>
  %b = stablehlo.dot_general %a, %y, contracting_dims = [2] x [0] : (tensor<2x2x3xf32>, tensor<3xf32>) -> tensor<2x2xf32>
  return %b : tensor<2x2xf32>
}

// CHECK-LABEL: func.func @miss_product_has_other_user(
// CHECK-NEXT: stablehlo.dot_general
// CHECK-NEXT: stablehlo.transpose
// CHECK-NEXT: return
func.func @miss_product_has_other_user(%x: tensor<2x3xf32>, %y: tensor<3x2xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %a = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
  %b = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return %a, %b : tensor<2x2xf32>, tensor<2x2xf32>
}
