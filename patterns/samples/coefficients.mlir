func.func @two(%arg0: tensor<5x8xf32>) -> (tensor<5x8xf32>) {
  %cst = stablehlo.constant dense<3.000000e+00> : tensor<5x8xf32>
  %0 = stablehlo.divide %arg0, %cst : tensor<5x8xf32>
  %1 = stablehlo.negate %0 : tensor<5x8xf32>
  return %1 : tensor<5x8xf32>
}

func.func @apart(%arg0: tensor<5x8xf32>, %arg1: tensor<8xf32>) -> (tensor<5x8xf32>) {
  %cst = stablehlo.constant dense<2.000000e+00> : tensor<5x8xf32>
  %0 = stablehlo.multiply %arg0, %cst : tensor<5x8xf32>
  %cst_0 = stablehlo.constant dense<3.000000e+00> : tensor<8xf32>
  %1 = stablehlo.divide %arg1, %cst_0 : tensor<8xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [1] : (tensor<8xf32>) -> tensor<5x8xf32>
  %3 = stablehlo.multiply %0, %2 : tensor<5x8xf32>
  return %3 : tensor<5x8xf32>
}

func.func @signs(%arg0: tensor<5x8xf32>, %arg1: tensor<8xf32>) -> (tensor<8xf32>) {
  %0 = stablehlo.negate %arg0 : tensor<5x8xf32>
  %1 = stablehlo.multiply %0, %arg0 : tensor<5x8xf32>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %2 = stablehlo.reduce(%1 init: %cst) applies stablehlo.add across dimensions = [0] : (tensor<5x8xf32>, tensor<f32>) -> tensor<8xf32>
  %3 = stablehlo.subtract %2, %arg1 : tensor<8xf32>
  return %3 : tensor<8xf32>
}
