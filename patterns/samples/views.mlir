// Programs for `rwr check` to try the rules of views.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @bias(
// CHECK-NEXT: stablehlo.broadcast_in_dim %x, dims = [2]
// CHECK-NEXT: return
func.func @bias(%x: tensor<3xf32>) -> tensor<2x4x3xf32> {
  %row = stablehlo.reshape %x : (tensor<3xf32>) -> tensor<1x1x3xf32>
  %a = stablehlo.broadcast_in_dim %row, dims = [0, 1, 2] : (tensor<1x1x3xf32>) -> tensor<2x4x3xf32>
  return %a : tensor<2x4x3xf32>
}

// CHECK-LABEL: func.func @miss_reshape_splits_axis(
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: return
func.func @miss_reshape_splits_axis(%x: tensor<6xf32>) -> tensor<2x3x4xf32> {
  %grid = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
  %a = stablehlo.broadcast_in_dim %grid, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x3x4xf32>
  return %a : tensor<2x3x4xf32>
}

// CHECK-LABEL: func.func @two_transposes(
// CHECK-NEXT: stablehlo.transpose %x, dims = [1, 2, 0]
// CHECK-NEXT: return
func.func @two_transposes(%x: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %a = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %b = stablehlo.transpose %a, dims = [0, 2, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  return %b : tensor<2x2x2xf32>
}

// CHECK-LABEL: func.func @square_broadcast(
// CHECK-NEXT: stablehlo.transpose %x, dims = [1, 0]
// CHECK-NEXT: return
func.func @square_broadcast(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %a = stablehlo.broadcast_in_dim %x, dims = [1, 0] : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return %a : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @mixed_chain(
// CHECK-NEXT: stablehlo.broadcast_in_dim %x, dims = [3, 1]
// CHECK-NEXT: return
func.func @mixed_chain(%x: tensor<2x3xf32>) -> tensor<4x3x1x2xf32> {
  %a = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %b = stablehlo.broadcast_in_dim %a, dims = [0, 2] : (tensor<3x2xf32>) -> tensor<3x4x2xf32>
  %c = stablehlo.transpose %b, dims = [1, 0, 2] : (tensor<3x4x2xf32>) -> tensor<4x3x2xf32>
  %d = stablehlo.reshape %c : (tensor<4x3x2xf32>) -> tensor<4x3x1x2xf32>
  return %d : tensor<4x3x1x2xf32>
}

// CHECK-LABEL: func.func @reshape_and_transpose(
// CHECK-NEXT: stablehlo.broadcast_in_dim %x, dims = [2, 0]
// CHECK-NEXT: stablehlo.broadcast_in_dim %x, dims = [2, 1]
// CHECK-NEXT: return
func.func @reshape_and_transpose(%x: tensor<2x3xf32>) -> (tensor<3x1x2xf32>, tensor<1x3x2xf32>) {
  %a = stablehlo.reshape %x : (tensor<2x3xf32>) -> tensor<2x1x3xf32>
  %b = stablehlo.transpose %a, dims = [2, 1, 0] : (tensor<2x1x3xf32>) -> tensor<3x1x2xf32>
  %c = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %d = stablehlo.reshape %c : (tensor<3x2xf32>) -> tensor<1x3x2xf32>
  return %b, %d : tensor<3x1x2xf32>, tensor<1x3x2xf32>
}

// CHECK-LABEL: func.func @kept_dimensions(
// CHECK-NEXT: stablehlo.constant dense<5.000000e-01> : tensor<2xf32>
// CHECK-NEXT: stablehlo.add %x
// CHECK-NEXT: stablehlo.abs
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: return
func.func @kept_dimensions(%x: tensor<2xf32>) -> tensor<2x3xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<2x1xf32>
  %column = stablehlo.reshape %x : (tensor<2xf32>) -> tensor<2x1xf32>
  %a = stablehlo.add %column, %half : tensor<2x1xf32>
  %b = stablehlo.abs %a : tensor<2x1xf32>
  %c = stablehlo.broadcast_in_dim %b, dims = [0, 1] : (tensor<2x1xf32>) -> tensor<2x3xf32>
  return %c : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @iotas(
// CHECK-NEXT: stablehlo.iota dim = 0
// CHECK-NEXT: return
func.func @iotas() -> tensor<3x1x2xi32> {
  %a = stablehlo.iota dim = 0 : tensor<3xi32>
  %b = stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<3xi32>) -> tensor<2x3xi32>
  %c = stablehlo.transpose %b, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %d = stablehlo.reshape %c : (tensor<3x2xi32>) -> tensor<3x1x2xi32>
  return %d : tensor<3x1x2xi32>
}
