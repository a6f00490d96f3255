func.func @low_rank(%arg0: tensor<12x2xf32>, %arg1: tensor<2x12xf32>, %arg2: tensor<12x2xf32>) -> tensor<12x2xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x2xf32>, tensor<2x12xf32>) -> tensor<12x12xf32>
  %1 = stablehlo.dot_general %0, %arg2, contracting_dims = [1] x [0] : (tensor<12x12xf32>, tensor<12x2xf32>) -> tensor<12x2xf32>
  return %1 : tensor<12x2xf32>
}

func.func @transposed_left(%arg0: tensor<8x9xf32>, %arg1: tensor<9x10xf32>, %arg2: tensor<8xf32>) -> tensor<10xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<8x9xf32>, tensor<9x10xf32>) -> tensor<8x10xf32>
  %1 = stablehlo.dot_general %0, %arg2, contracting_dims = [0] x [0] : (tensor<8x10xf32>, tensor<8xf32>) -> tensor<10xf32>
  return %1 : tensor<10xf32>
}

func.func @vector_first(%arg0: tensor<8xf32>, %arg1: tensor<8x9xf32>, %arg2: tensor<9x10xf32>) -> tensor<10xf32> {
  %0 = stablehlo.dot_general %arg1, %arg2, contracting_dims = [1] x [0] : (tensor<8x9xf32>, tensor<9x10xf32>) -> tensor<8x10xf32>
  %1 = stablehlo.dot_general %arg0, %0, contracting_dims = [0] x [0] : (tensor<8xf32>, tensor<8x10xf32>) -> tensor<10xf32>
  return %1 : tensor<10xf32>
}

func.func @transposed_right(%arg0: tensor<8x9xf32>, %arg1: tensor<9x10xf32>, %arg2: tensor<10xf32>) -> tensor<8xf32> {
  %1 = stablehlo.dot_general %arg1, %arg0, contracting_dims = [0] x [1] : (tensor<9x10xf32>, tensor<8x9xf32>) -> tensor<10x8xf32>
  %2 = stablehlo.dot_general %arg2, %1, contracting_dims = [0] x [0] : (tensor<10xf32>, tensor<10x8xf32>) -> tensor<8xf32>
  return %2 : tensor<8xf32>
}

func.func @sum_left(%arg0: tensor<12x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<4x5xf32>) -> tensor<12x5xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %1 = stablehlo.dot_general %arg0, %arg2, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %2 = stablehlo.add %0, %1 : tensor<12x5xf32>
  return %2 : tensor<12x5xf32>
}

func.func @difference_left(%arg0: tensor<12x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<4x5xf32>) -> tensor<12x5xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %1 = stablehlo.dot_general %arg0, %arg2, contracting_dims = [1] x [0] : (tensor<12x4xf32>, tensor<4x5xf32>) -> tensor<12x5xf32>
  %2 = stablehlo.subtract %0, %1 : tensor<12x5xf32>
  return %2 : tensor<12x5xf32>
}

func.func @sum_right(%arg0: tensor<4x12xf32>, %arg1: tensor<5x4xf32>, %arg2: tensor<5x4xf32>) -> tensor<5x12xf32> {
  %0 = stablehlo.dot_general %arg1, %arg0, contracting_dims = [1] x [0] : (tensor<5x4xf32>, tensor<4x12xf32>) -> tensor<5x12xf32>
  %1 = stablehlo.dot_general %arg2, %arg0, contracting_dims = [1] x [0] : (tensor<5x4xf32>, tensor<4x12xf32>) -> tensor<5x12xf32>
  %2 = stablehlo.add %0, %1 : tensor<5x12xf32>
  return %2 : tensor<5x12xf32>
}

func.func @difference_right(%arg0: tensor<4x12xf32>, %arg1: tensor<5x4xf32>, %arg2: tensor<5x4xf32>) -> tensor<5x12xf32> {
  %0 = stablehlo.dot_general %arg1, %arg0, contracting_dims = [1] x [0] : (tensor<5x4xf32>, tensor<4x12xf32>) -> tensor<5x12xf32>
  %1 = stablehlo.dot_general %arg2, %arg0, contracting_dims = [1] x [0] : (tensor<5x4xf32>, tensor<4x12xf32>) -> tensor<5x12xf32>
  %2 = stablehlo.subtract %0, %1 : tensor<5x12xf32>
  return %2 : tensor<5x12xf32>
}

func.func @adapter(%arg0: tensor<16x12xf32>, %arg1: tensor<16x2xf32>, %arg2: tensor<2x12xf32>, %arg3: tensor<12xf32>) -> (tensor<16xf32>) {
  %0 = stablehlo.dot_general %arg1, %arg2, contracting_dims = [1] x [0] : (tensor<16x2xf32>, tensor<2x12xf32>) -> tensor<16x12xf32>
  %cst = stablehlo.constant dense<2.000000e+00> : tensor<16x12xf32>
  %1 = stablehlo.divide %0, %cst : tensor<16x12xf32>
  %2 = stablehlo.subtract %arg0, %1 : tensor<16x12xf32>
  %3 = stablehlo.dot_general %2, %arg3, contracting_dims = [1] x [0] : (tensor<16x12xf32>, tensor<12xf32>) -> tensor<16xf32>
  return %3 : tensor<16xf32>
}

func.func @ridge(%arg0: tensor<4x12xf32>, %arg1: tensor<12xf32>) -> (tensor<12xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg0, contracting_dims = [0] x [0] : (tensor<4x12xf32>, tensor<4x12xf32>) -> tensor<12x12xf32>
  %1 = stablehlo.iota dim = 0 : tensor<12x12xi32>
  %2 = stablehlo.iota dim = 1 : tensor<12x12xi32>
  %3 = stablehlo.compare EQ, %1, %2, SIGNED : (tensor<12x12xi32>, tensor<12x12xi32>) -> tensor<12x12xi1>
  %4 = stablehlo.convert %3 : (tensor<12x12xi1>) -> tensor<12x12xf32>
  %cst = stablehlo.constant dense<3.000000e+00> : tensor<12x12xf32>
  %5 = stablehlo.multiply %4, %cst : tensor<12x12xf32>
  %6 = stablehlo.add %0, %5 : tensor<12x12xf32>
  %7 = stablehlo.dot_general %6, %arg1, contracting_dims = [1] x [0] : (tensor<12x12xf32>, tensor<12xf32>) -> tensor<12xf32>
  return %7 : tensor<12xf32>
}

func.func @kronecker(%arg0: tensor<3x4xf32>, %arg1: tensor<5x6xf32>, %arg2: tensor<24xf32>) -> (tensor<15xf32>) {
  %0 = stablehlo.broadcast_in_dim %arg0, dims = [0, 2] : (tensor<3x4xf32>) -> tensor<3x5x4x6xf32>
  %1 = stablehlo.broadcast_in_dim %arg1, dims = [1, 3] : (tensor<5x6xf32>) -> tensor<3x5x4x6xf32>
  %2 = stablehlo.multiply %0, %1 : tensor<3x5x4x6xf32>
  %3 = stablehlo.reshape %2 : (tensor<3x5x4x6xf32>) -> tensor<15x24xf32>
  %4 = stablehlo.dot_general %3, %arg2, contracting_dims = [1] x [0] : (tensor<15x24xf32>, tensor<24xf32>) -> tensor<15xf32>
  return %4 : tensor<15xf32>
}

func.func @weighted(%arg0: tensor<24x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<5x4xf32>) -> (tensor<24x5xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<24x4xf32>, tensor<4x5xf32>) -> tensor<24x5xf32>
  %cst = stablehlo.constant dense<3.000000e+00> : tensor<24x5xf32>
  %1 = stablehlo.divide %0, %cst : tensor<24x5xf32>
  %cst_0 = stablehlo.constant dense<1.000000e+00> : tensor<24x5xf32>
  %2 = stablehlo.add %1, %cst_0 : tensor<24x5xf32>
  %3 = stablehlo.dot_general %arg0, %arg2, contracting_dims = [1] x [1] : (tensor<24x4xf32>, tensor<5x4xf32>) -> tensor<24x5xf32>
  %cst_1 = stablehlo.constant dense<2.000000e+00> : tensor<24x5xf32>
  %4 = stablehlo.multiply %3, %cst_1 : tensor<24x5xf32>
  %5 = stablehlo.subtract %2, %4 : tensor<24x5xf32>
  return %5 : tensor<24x5xf32>
}
