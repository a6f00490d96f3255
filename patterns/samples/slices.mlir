// Programs for `rwr check` to try the rules of slices.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @two_slices(
// CHECK-NEXT: stablehlo.slice %x [3:8:4]
// CHECK-NEXT: return
func.func @two_slices(%x: tensor<12xf32>) -> tensor<2xf32> {
  %a = stablehlo.slice %x [1:12:2] : (tensor<12xf32>) -> tensor<6xf32>
  %b = stablehlo.slice %a [1:5:2] : (tensor<6xf32>) -> tensor<2xf32>
  return %b : tensor<2xf32>
}

// CHECK-LABEL: func.func @one_piece(
// CHECK-NEXT: stablehlo.concatenate
// CHECK-NEXT: stablehlo.slice %y [1:3]
// CHECK-NEXT: stablehlo.slice %all [1:3]
// CHECK-NEXT: return
func.func @one_piece(%x: tensor<2xf32>, %y: tensor<3xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %all = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  %a = stablehlo.slice %all [3:5] : (tensor<5xf32>) -> tensor<2xf32>
  %b = stablehlo.slice %all [1:3] : (tensor<5xf32>) -> tensor<2xf32>
  return %a, %b : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @start_is_clamped(
// CHECK-NEXT: stablehlo.slice %x [3:5]
// CHECK-NEXT: return
func.func @start_is_clamped(%x: tensor<5xf32>) -> tensor<2xf32> {
  %start = stablehlo.constant dense<9> : tensor<i32>
  %a = stablehlo.dynamic_slice %x, %start, sizes = [2] : (tensor<5xf32>, tensor<i32>) -> tensor<2xf32>
  return %a : tensor<2xf32>
}

// CHECK-LABEL: func.func @gather_one_window(
// CHECK-NEXT: stablehlo.slice %x [0:1, 3:5]
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: return
func.func @gather_one_window(%x: tensor<4x5xf32>) -> tensor<2xf32> {
  %start = stablehlo.constant dense<[4, -1]> : tensor<2xi32>
  %a = "stablehlo.gather"(%x, %start) {
    dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [1, 0], index_vector_dim = 0>,
    slice_sizes = array<i64: 1, 2>
  } : (tensor<4x5xf32>, tensor<2xi32>) -> tensor<2xf32>
  return %a : tensor<2xf32>
}

// CHECK-LABEL: func.func @updates(
// CHECK-NEXT: return %y, %x
func.func @updates(%x: tensor<3xf32>, %y: tensor<3xf32>, %none: tensor<0xf32>, %i: tensor<i32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %a = stablehlo.dynamic_update_slice %x, %y, %i : (tensor<3xf32>, tensor<3xf32>, tensor<i32>) -> tensor<3xf32>
  %b = stablehlo.dynamic_update_slice %x, %none, %i : (tensor<3xf32>, tensor<0xf32>, tensor<i32>) -> tensor<3xf32>
  return %a, %b : tensor<3xf32>, tensor<3xf32>
}

// CHECK-LABEL: func.func @empty_scatter(
// CHECK-NEXT: return %x
func.func @empty_scatter(%x: tensor<3xf32>, %indices: tensor<0x1xi32>, %updates: tensor<0xf32>) -> tensor<3xf32> {
  %a = "stablehlo.scatter"(%x, %indices, %updates) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<3xf32>, tensor<0x1xi32>, tensor<0xf32>) -> tensor<3xf32>
  return %a : tensor<3xf32>
}

// CHECK-LABEL: func.func @joins(
// CHECK-NEXT: stablehlo.concatenate %x, %y, %x, dim
// CHECK-NEXT: return
func.func @joins(%x: tensor<2xf32>, %y: tensor<1xf32>, %none: tensor<0xf32>) -> tensor<5xf32> {
  %a = stablehlo.concatenate %x, %y, dim = 0 : (tensor<2xf32>, tensor<1xf32>) -> tensor<3xf32>
  %b = stablehlo.concatenate %a, %none, %x, dim = 0 : (tensor<3xf32>, tensor<0xf32>, tensor<2xf32>) -> tensor<5xf32>
  return %b : tensor<5xf32>
}

// CHECK-LABEL: func.func @pads(
// CHECK-NEXT: stablehlo.broadcast_in_dim %fill
// CHECK-NEXT: stablehlo.pad %x, %fill, low = [-1]
// CHECK-NEXT: return %x,
func.func @pads(%x: tensor<3xf32>, %none: tensor<0xf32>, %fill: tensor<f32>) -> (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) {
  %a = stablehlo.pad %x, %fill, low = [0], high = [0], interior = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  %b = stablehlo.pad %none, %fill, low = [1], high = [2], interior = [0] : (tensor<0xf32>, tensor<f32>) -> tensor<3xf32>
  %c = stablehlo.pad %x, %fill, low = [-1], high = [1], interior = [0] : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return %a, %b, %c : tensor<3xf32>, tensor<3xf32>, tensor<3xf32>
}
