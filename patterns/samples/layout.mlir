func.func @transposes(%arg0: tensor<4x5xf32>, %arg1: tensor<4x5xf32>) -> (tensor<4x5xf32>) {
  %0 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<4x5xf32>) -> tensor<5x4xf32>
  %1 = stablehlo.tanh %0 : tensor<5x4xf32>
  %2 = stablehlo.transpose %arg1, dims = [1, 0] : (tensor<4x5xf32>) -> tensor<5x4xf32>
  %3 = stablehlo.add %1, %2 : tensor<5x4xf32>
  %4 = stablehlo.transpose %3, dims = [1, 0] : (tensor<5x4xf32>) -> tensor<4x5xf32>
  return %4 : tensor<4x5xf32>
}

func.func @broadcasts(%arg0: tensor<5xf32>) -> (tensor<4x5xf32>) {
  %0 = stablehlo.broadcast_in_dim %arg0, dims = [1] : (tensor<5xf32>) -> tensor<4x5xf32>
  %cst = stablehlo.constant dense<2.000000e+00> : tensor<4x5xf32>
  %1 = stablehlo.multiply %0, %cst : tensor<4x5xf32>
  %2 = stablehlo.exponential %1 : tensor<4x5xf32>
  return %2 : tensor<4x5xf32>
}

func.func @large_transpose(%arg0: tensor<2x3x4xf32>, %arg1: tensor<4xf32>) -> (tensor<3x2xf32>) {
  %0 = stablehlo.transpose %arg0, dims = [1, 0, 2] : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  %1 = stablehlo.dot_general %0, %arg1, contracting_dims = [2] x [0] : (tensor<3x2x4xf32>, tensor<4xf32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

func.func @flat(%arg0: tensor<2x3x4xf32>, %arg1: tensor<4x5xf32>) -> (tensor<2x3x5xf32>) {
  %0 = stablehlo.reshape %arg0 : (tensor<2x3x4xf32>) -> tensor<6x4xf32>
  %1 = stablehlo.dot_general %0, %arg1, contracting_dims = [1] x [0] : (tensor<6x4xf32>, tensor<4x5xf32>) -> tensor<6x5xf32>
  %2 = stablehlo.reshape %1 : (tensor<6x5xf32>) -> tensor<2x3x5xf32>
  return %2 : tensor<2x3x5xf32>
}

func.func @copies(%arg0: tensor<5x8xf32>) -> (tensor<5xf32>) {
  %0 = stablehlo.broadcast_in_dim %arg0, dims = [1, 2] : (tensor<5x8xf32>) -> tensor<3x5x8xf32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %1 = stablehlo.reduce(%0 init: %cst) applies stablehlo.add across dimensions = [0, 2] : (tensor<3x5x8xf32>, tensor<f32>) -> tensor<5xf32>
  return %1 : tensor<5xf32>
}

func.func @known_sum(%arg0: tensor<3xf32>) -> (tensor<3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %cst_0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %0 = stablehlo.reduce(%cst init: %cst_0) applies stablehlo.add across dimensions = [0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
  %1 = stablehlo.add %arg0, %0 : tensor<3xf32>
  return %1 : tensor<3xf32>
}
