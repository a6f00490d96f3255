func.func @row(%arg0: tensor<6x4xf32>, %arg1: tensor<4x5xf32>) -> tensor<1x5xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %1 = stablehlo.tanh %0 : tensor<6x5xf32>
  %2 = stablehlo.slice %1 [2:3, 0:5] : (tensor<6x5xf32>) -> tensor<1x5xf32>
  return %2 : tensor<1x5xf32>
}

func.func @scaled_sum(%arg0: tensor<12x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<5xf32>) -> tensor<5xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %2 = stablehlo.broadcast_in_dim %arg2, dims = [1] : (tensor<5xf32>) -> tensor<12x5xf32>
  %3 = stablehlo.multiply %0, %2 : tensor<12x5xf32>
  %5 = stablehlo.constant dense<3.0> : tensor<12x5xf32>
  %6 = stablehlo.divide %3, %5 : tensor<12x5xf32>
  %7 = stablehlo.constant dense<0.0> : tensor<f32>
  %8 = stablehlo.reduce(%6 init: %7) applies stablehlo.add across dimensions = [0] : (tensor<12x5xf32>, tensor<f32>) -> tensor<5xf32>
  return %8 : tensor<5xf32>
}

func.func @shifted_sum(%arg0: tensor<12x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<5xf32>) -> tensor<5xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %2 = stablehlo.broadcast_in_dim %arg2, dims = [1] : (tensor<5xf32>) -> tensor<12x5xf32>
  %3 = stablehlo.add %0, %2 : tensor<12x5xf32>
  %5 = stablehlo.constant dense<1.0> : tensor<12x5xf32>
  %6 = stablehlo.subtract %3, %5 : tensor<12x5xf32>
  %7 = stablehlo.constant dense<0.0> : tensor<f32>
  %8 = stablehlo.reduce(%6 init: %7) applies stablehlo.add across dimensions = [0] : (tensor<12x5xf32>, tensor<f32>) -> tensor<5xf32>
  return %8 : tensor<5xf32>
}

func.func @trace(%arg6: tensor<5x4xf32>, %arg7: tensor<4x5xf32>) -> tensor<f32> {
  %13 = stablehlo.dot_general %arg6, %arg7, contracting_dims = [1] x [0] : (tensor<5x4xf32>, tensor<4x5xf32>) -> tensor<5x5xf32>
  %r3 = stablehlo.iota dim = 0 : tensor<5x5xi32>
  %r4 = stablehlo.iota dim = 1 : tensor<5x5xi32>
  %r5 = stablehlo.compare EQ, %r3, %r4, SIGNED : (tensor<5x5xi32>, tensor<5x5xi32>) -> tensor<5x5xi1>
  %r6 = stablehlo.constant dense<0.0> : tensor<5x5xf32>
  %r7 = stablehlo.select %r5, %13, %r6 : tensor<5x5xi1>, tensor<5x5xf32>
  %r8 = stablehlo.constant dense<0.0> : tensor<f32>
  %r9 = stablehlo.reduce(%r7 init: %r8) applies stablehlo.add across dimensions = [0, 1] : (tensor<5x5xf32>, tensor<f32>) -> tensor<f32>
  return %r9 : tensor<f32>
}

func.func @diagonal(%arg1: tensor<5x4xf32>, %arg2: tensor<4x5xf32>) -> tensor<5xf32> {
  %28 = stablehlo.dot_general %arg1, %arg2, contracting_dims = [1] x [0] : (tensor<5x4xf32>, tensor<4x5xf32>) -> tensor<5x5xf32>
  %r8 = stablehlo.iota dim = 0 : tensor<5xi32>
  %r11 = stablehlo.constant dense<0> : tensor<5xi32>
  %r12 = stablehlo.compare LT, %r8, %r11, SIGNED : (tensor<5xi32>, tensor<5xi32>) -> tensor<5xi1>
  %r14 = stablehlo.constant dense<5> : tensor<5xi32>
  %r15 = stablehlo.add %r8, %r14 : tensor<5xi32>
  %r16 = stablehlo.select %r12, %r15, %r8 : tensor<5xi1>, tensor<5xi32>
  %r24 = stablehlo.reshape %r16 : (tensor<5xi32>) -> tensor<5x1xi32>
  %r26 = stablehlo.concatenate %r24, %r24, dim = 1 : (tensor<5x1xi32>, tensor<5x1xi32>) -> tensor<5x2xi32>
  %r27 = "stablehlo.gather"(%28, %r26) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 1>}> : (tensor<5x5xf32>, tensor<5x2xi32>) -> tensor<5xf32>
  return %r27 : tensor<5xf32>
}

func.func @diagonal_left(%arg4: tensor<5xf32>, %arg5: tensor<5x3xf32>) -> tensor<5x3xf32> {
  %r7 = stablehlo.iota dim = 0 : tensor<5x5xi32>
  %r8 = stablehlo.iota dim = 1 : tensor<5x5xi32>
  %r9 = stablehlo.compare EQ, %r7, %r8, SIGNED : (tensor<5x5xi32>, tensor<5x5xi32>) -> tensor<5x5xi1>
  %r10 = stablehlo.broadcast_in_dim %arg4, dims = [0] : (tensor<5xf32>) -> tensor<5x5xf32>
  %r11 = stablehlo.constant dense<0.0> : tensor<5x5xf32>
  %r12 = stablehlo.select %r9, %r10, %r11 : tensor<5x5xi1>, tensor<5x5xf32>
  %15 = stablehlo.dot_general %r12, %arg5, contracting_dims = [1] x [0] : (tensor<5x5xf32>, tensor<5x3xf32>) -> tensor<5x3xf32>
  return %15 : tensor<5x3xf32>
}

func.func @diagonal_right(%arg4: tensor<5xf32>, %arg5: tensor<3x5xf32>) -> tensor<3x5xf32> {
  %r7 = stablehlo.iota dim = 0 : tensor<5x5xi32>
  %r8 = stablehlo.iota dim = 1 : tensor<5x5xi32>
  %r9 = stablehlo.compare EQ, %r7, %r8, SIGNED : (tensor<5x5xi32>, tensor<5x5xi32>) -> tensor<5x5xi1>
  %r10 = stablehlo.broadcast_in_dim %arg4, dims = [0] : (tensor<5xf32>) -> tensor<5x5xf32>
  %r11 = stablehlo.constant dense<0.0> : tensor<5x5xf32>
  %r12 = stablehlo.select %r9, %r10, %r11 : tensor<5x5xi1>, tensor<5x5xf32>
  %15 = stablehlo.dot_general %arg5, %r12, contracting_dims = [1] x [0] : (tensor<3x5xf32>, tensor<5x5xf32>) -> tensor<3x5xf32>
  return %15 : tensor<3x5xf32>
}

func.func @rows(%arg1: tensor<4xi32>, %arg2: tensor<6x3xf32>) -> tensor<4x3xf32> {
  %r2 = stablehlo.broadcast_in_dim %arg1, dims = [0] : (tensor<4xi32>) -> tensor<4x6xi32>
  %r3 = stablehlo.iota dim = 1 : tensor<4x6xi32>
  %r4 = stablehlo.compare EQ, %r2, %r3, SIGNED : (tensor<4x6xi32>, tensor<4x6xi32>) -> tensor<4x6xi1>
  %r5 = stablehlo.convert %r4 : (tensor<4x6xi1>) -> tensor<4x6xf32>
  %7 = stablehlo.dot_general %r5, %arg2, contracting_dims = [1] x [0] : (tensor<4x6xf32>, tensor<6x3xf32>) -> tensor<4x3xf32>
  return %7 : tensor<4x3xf32>
}

func.func @columns(%arg1: tensor<4xi32>, %arg2: tensor<3x6xf32>) -> tensor<3x4xf32> {
  %r2 = stablehlo.broadcast_in_dim %arg1, dims = [0] : (tensor<4xi32>) -> tensor<4x6xi32>
  %r3 = stablehlo.iota dim = 1 : tensor<4x6xi32>
  %r4 = stablehlo.compare EQ, %r2, %r3, SIGNED : (tensor<4x6xi32>, tensor<4x6xi32>) -> tensor<4x6xi1>
  %r5 = stablehlo.convert %r4 : (tensor<4x6xi1>) -> tensor<4x6xf32>
  %8 = stablehlo.dot_general %arg2, %r5, contracting_dims = [1] x [1] : (tensor<3x6xf32>, tensor<4x6xf32>) -> tensor<3x4xf32>
  return %8 : tensor<3x4xf32>
}

func.func @some_rows(%arg0: tensor<12x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<2xi32>) -> (tensor<2x5xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %1 = stablehlo.tanh %0 : tensor<12x5xf32>
  %c = stablehlo.constant dense<0> : tensor<2xi32>
  %2 = stablehlo.compare LT, %arg2, %c, SIGNED : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %c_0 = stablehlo.constant dense<12> : tensor<2xi32>
  %3 = stablehlo.add %arg2, %c_0 : tensor<2xi32>
  %4 = stablehlo.select %2, %3, %arg2 : tensor<2xi1>, tensor<2xi32>
  %5 = stablehlo.reshape %4 : (tensor<2xi32>) -> tensor<2x1xi32>
  %6 = "stablehlo.gather"(%1, %5) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, indices_are_sorted = false, slice_sizes = array<i64: 1, 5>}> : (tensor<12x5xf32>, tensor<2x1xi32>) -> tensor<2x5xf32>
  return %6 : tensor<2x5xf32>
}

func.func @position(%arg0: tensor<12x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<i32>) -> (tensor<5xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %c = stablehlo.constant dense<0> : tensor<i32>
  %1 = stablehlo.compare LT, %arg2, %c, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %c_0 = stablehlo.constant dense<12> : tensor<i32>
  %2 = stablehlo.add %arg2, %c_0 : tensor<i32>
  %3 = stablehlo.select %1, %2, %arg2 : tensor<i1>, tensor<i32>
  %4 = stablehlo.dynamic_slice %0, %3, %c, sizes = [1, 5] : (tensor<12x5xf32>, tensor<i32>, tensor<i32>) -> tensor<1x5xf32>
  %5 = stablehlo.reshape %4 : (tensor<1x5xf32>) -> tensor<5xf32>
  return %5 : tensor<5xf32>
}

func.func @softmax(%arg0: tensor<6x4xf32>, %arg1: tensor<4x5xf32>) -> (tensor<5xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %cst = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %1 = stablehlo.reduce(%0 init: %cst) applies stablehlo.maximum across dimensions = [1] : (tensor<6x5xf32>, tensor<f32>) -> tensor<6xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0] : (tensor<6xf32>) -> tensor<6x5xf32>
  %3 = stablehlo.subtract %0, %2 : tensor<6x5xf32>
  %4 = stablehlo.exponential %3 : tensor<6x5xf32>
  %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %5 = stablehlo.reduce(%4 init: %cst_0) applies stablehlo.add across dimensions = [1] : (tensor<6x5xf32>, tensor<f32>) -> tensor<6xf32>
  %6 = stablehlo.broadcast_in_dim %5, dims = [0] : (tensor<6xf32>) -> tensor<6x5xf32>
  %7 = stablehlo.divide %4, %6 : tensor<6x5xf32>
  %8 = stablehlo.slice %7 [5:6, 0:5] : (tensor<6x5xf32>) -> tensor<1x5xf32>
  %9 = stablehlo.reshape %8 : (tensor<1x5xf32>) -> tensor<5xf32>
  return %9 : tensor<5xf32>
}

func.func @view(%arg0: tensor<3x6x4xf32>, %arg1: tensor<4x5xf32>) -> (tensor<3x5xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [2] x [0] : (tensor<3x6x4xf32>, tensor<4x5xf32>) -> tensor<3x6x5xf32>
  %1 = stablehlo.transpose %0, dims = [1, 0, 2] : (tensor<3x6x5xf32>) -> tensor<6x3x5xf32>
  %2 = stablehlo.slice %1 [3:4, 0:3, 0:5] : (tensor<6x3x5xf32>) -> tensor<1x3x5xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x3x5xf32>) -> tensor<3x5xf32>
  return %3 : tensor<3x5xf32>
}

func.func @heads(%arg0: tensor<6x4xf32>, %arg1: tensor<4x6xf32>) -> (tensor<2x3xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x6xf32>) -> tensor<6x6xf32>
  %1 = stablehlo.reshape %0 : (tensor<6x6xf32>) -> tensor<6x2x3xf32>
  %2 = stablehlo.slice %1 [0:1, 0:2, 0:3] : (tensor<6x2x3xf32>) -> tensor<1x2x3xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x2x3xf32>) -> tensor<2x3xf32>
  return %3 : tensor<2x3xf32>
}
