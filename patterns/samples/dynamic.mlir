// Programs for `rwr check` to try the rules of dynamic.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @static_types(
// CHECK-NEXT: stablehlo.iota
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: return
func.func @static_types(%x: tensor<2xf32>) -> (tensor<3xi32>, tensor<1x2xf32>, tensor<3x2xf32>) {
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %row = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %grid = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %a = stablehlo.dynamic_iota %three, dim = 0 : (tensor<1xi32>) -> tensor<3xi32>
  %b = stablehlo.dynamic_reshape %x, %row : (tensor<2xf32>, tensor<2xi32>) -> tensor<1x2xf32>
  %c = stablehlo.dynamic_broadcast_in_dim %x, %grid, dims = [1] : (tensor<2xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %a, %b, %c : tensor<3xi32>, tensor<1x2xf32>, tensor<3x2xf32>
}

// CHECK-LABEL: func.func @constant_shape(
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: return
func.func @constant_shape(%x: tensor<2xf32>) -> tensor<6xf32> {
  %grid = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %a = stablehlo.dynamic_broadcast_in_dim %x, %grid, dims = [1] : (tensor<2xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  %b = stablehlo.reshape %a : (tensor<?x2xf32>) -> tensor<6xf32>
  return %b : tensor<6xf32>
}

// CHECK-LABEL: func.func @constant_window(
// CHECK-NEXT: stablehlo.gather
// CHECK-NEXT: return
func.func @constant_window(%x: tensor<4x3xf32>, %indices: tensor<2x1xi32>) -> tensor<2x3xf32> {
  %window = stablehlo.constant dense<[1, 3]> : tensor<2xi32>
  %a = "stablehlo.dynamic_gather"(%x, %indices, %window) {
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>
  } : (tensor<4x3xf32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x3xf32>
  return %a : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @constant_padding(
// CHECK-NEXT: stablehlo.pad %x, %fill, low = [-1], high = [2], interior = [1]
// CHECK-NEXT: return
func.func @constant_padding(%x: tensor<3xf32>, %fill: tensor<f32>) -> tensor<6xf32> {
  %low = stablehlo.constant dense<-1> : tensor<1xi32>
  %high = stablehlo.constant dense<2> : tensor<1xi32>
  %interior = stablehlo.constant dense<1> : tensor<1xi32>
  %a = stablehlo.dynamic_pad %x, %fill, %low, %high, %interior : (tensor<3xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<6xf32>
  return %a : tensor<6xf32>
}

// CHECK-LABEL: func.func @constant_bounds(
// CHECK-NEXT: stablehlo.slice %x [1:6:2]
// CHECK-NEXT: return
func.func @constant_bounds(%x: tensor<6xf32>) -> tensor<3xf32> {
  %start = stablehlo.constant dense<1> : tensor<1xi32>
  %limit = stablehlo.constant dense<6> : tensor<1xi32>
  %stride = stablehlo.constant dense<2> : tensor<1xi32>
  %a = stablehlo.real_dynamic_slice %x, %start, %limit, %stride : (tensor<6xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xf32>
  return %a : tensor<3xf32>
}

// CHECK-LABEL: func.func @constant_length(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.and
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.dynamic_slice
// CHECK-NEXT: return
func.func @constant_length(%x: tensor<6xf32>, %i: tensor<1xi32>) -> tensor<3xf32> {
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %start = stablehlo.and %i, %three : tensor<1xi32>
  %limit = stablehlo.add %start, %three : tensor<1xi32>
  %a = stablehlo.real_dynamic_slice %x, %start, %limit, %one : (tensor<6xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3xf32>
  return %a : tensor<3xf32>
}

// CHECK-LABEL: func.func @same_shape(
// CHECK-NEXT: stablehlo.get_dimension_size
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.dynamic_reshape
// CHECK-NEXT: stablehlo.abs
// CHECK-NEXT: return
func.func @same_shape(%x: tensor<?xf32>) -> tensor<?xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %a = stablehlo.dynamic_reshape %x, %shape : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %b = stablehlo.abs %a : tensor<?xf32>
  %c = stablehlo.dynamic_reshape %b, %shape : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %d = stablehlo.dynamic_broadcast_in_dim %c, %shape, dims = [0] : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  return %d : tensor<?xf32>
}

// CHECK-LABEL: func.func @chains(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.get_dimension_size
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.concatenate
// CHECK-NEXT: stablehlo.concatenate
// CHECK-NEXT: stablehlo.dynamic_reshape %x, %row
// CHECK-NEXT: stablehlo.dynamic_broadcast_in_dim %x, %square, dims = [0]
// CHECK-NEXT: return
func.func @chains(%x: tensor<?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %size = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %row = stablehlo.concatenate %one, %size, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %column = stablehlo.concatenate %size, %one, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %square = stablehlo.concatenate %size, %size, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %a = stablehlo.dynamic_reshape %x, %column : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %b = stablehlo.dynamic_reshape %a, %row : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %c = stablehlo.dynamic_broadcast_in_dim %x, %row, dims = [1] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %d = stablehlo.dynamic_broadcast_in_dim %c, %square, dims = [1, 0] : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %b, %d : tensor<?x?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: func.func @given_shape(
// CHECK-NEXT: arith.constant
// CHECK-NEXT: return
func.func @given_shape(%x: tensor<6xf32>) -> tensor<2xindex> {
  %shape = arith.constant dense<[2, 3]> : tensor<2xindex>
  %grid = stablehlo.dynamic_reshape %x, %shape : (tensor<6xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %a = shape.shape_of %grid : tensor<?x?xf32> -> tensor<2xindex>
  return %a : tensor<2xindex>
}

// CHECK-LABEL: func.func @own_shape(
// CHECK-NEXT: return
func.func @own_shape(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %shape = shape.shape_of %x : tensor<?x?xf32> -> tensor<2xindex>
  %a = stablehlo.dynamic_broadcast_in_dim %x, %shape, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %a : tensor<?x?xf32>
}

// CHECK-LABEL: func.func @miss_iota_of_booleans(
// CHECK: stablehlo.dynamic_iota
func.func @miss_iota_of_booleans(%shape: tensor<1xi32>) -> tensor<2xi1> {
  %a = stablehlo.dynamic_iota %shape, dim = 0 : (tensor<1xi32>) -> tensor<2xi1>
  return %a : tensor<2xi1>
}
