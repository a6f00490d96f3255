func.func @left(%arg0: tensor<48x24xf32>, %arg1: tensor<24x1xf32>, %arg2: tensor<24x2xf32>) -> (tensor<48x1xf32>, tensor<48x2xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<48x24xf32>, tensor<24x1xf32>) -> tensor<48x1xf32>
  %1 = stablehlo.dot_general %arg0, %arg2, contracting_dims = [1] x [0] : (tensor<48x24xf32>, tensor<24x2xf32>) -> tensor<48x2xf32>
  return %0, %1 : tensor<48x1xf32>, tensor<48x2xf32>
}

func.func @right(%arg0: tensor<24x48xf32>, %arg1: tensor<1x24xf32>, %arg2: tensor<2x24xf32>) -> (tensor<1x48xf32>, tensor<2x48xf32>) {
  %0 = stablehlo.dot_general %arg1, %arg0, contracting_dims = [1] x [0] : (tensor<1x24xf32>, tensor<24x48xf32>) -> tensor<1x48xf32>
  %1 = stablehlo.dot_general %arg2, %arg0, contracting_dims = [1] x [0] : (tensor<2x24xf32>, tensor<24x48xf32>) -> tensor<2x48xf32>
  return %0, %1 : tensor<1x48xf32>, tensor<2x48xf32>
}
