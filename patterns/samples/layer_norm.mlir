// Programs for `rwr check` to try the rules of layer_norm.rwr on: exports from JAX, after stablehlo_simplify.

func.func @layer_norm(%arg0: tensor<8xf32>, %arg1: tensor<8xf32>, %arg2: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = chlo.square %arg2 : tensor<2x4x8xf32> -> tensor<2x4x8xf32>
  %1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %2 = stablehlo.reduce(%arg2 init: %1) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %3 = stablehlo.constant dense<8.000000e+00> : tensor<2x4xf32>
  %4 = stablehlo.divide %2, %3 : tensor<2x4xf32>
  %5 = stablehlo.reduce(%0 init: %1) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %6 = stablehlo.divide %5, %3 : tensor<2x4xf32>
  %7 = chlo.square %4 : tensor<2x4xf32> -> tensor<2x4xf32>
  %8 = stablehlo.subtract %6, %7 : tensor<2x4xf32>
  %9 = stablehlo.constant dense<0.000000e+00> : tensor<2x4xf32>
  %10 = stablehlo.maximum %8, %9 : tensor<2x4xf32>
  %11 = stablehlo.broadcast_in_dim %4, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %12 = stablehlo.subtract %arg2, %11 : tensor<2x4x8xf32>
  %13 = stablehlo.constant dense<9.99999997E-7> : tensor<2x4xf32>
  %14 = stablehlo.add %10, %13 : tensor<2x4xf32>
  %15 = stablehlo.rsqrt %14 : tensor<2x4xf32>
  %16 = stablehlo.broadcast_in_dim %15, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %17 = stablehlo.broadcast_in_dim %arg1, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %18 = stablehlo.multiply %16, %17 : tensor<2x4x8xf32>
  %19 = stablehlo.multiply %12, %18 : tensor<2x4x8xf32>
  %20 = stablehlo.broadcast_in_dim %arg0, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %21 = stablehlo.add %19, %20 : tensor<2x4x8xf32>
  return %21 : tensor<2x4x8xf32>
}

func.func @layer_norm_bf16(%arg0: tensor<8xf32>, %arg1: tensor<8xf32>, %arg2: tensor<2x4x8xbf16>) -> tensor<2x4x8xbf16> {
  %0 = stablehlo.convert %arg2 : (tensor<2x4x8xbf16>) -> tensor<2x4x8xf32>
  %1 = chlo.square %0 : tensor<2x4x8xf32> -> tensor<2x4x8xf32>
  %2 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %3 = stablehlo.reduce(%0 init: %2) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %4 = stablehlo.constant dense<8.000000e+00> : tensor<2x4xf32>
  %5 = stablehlo.divide %3, %4 : tensor<2x4xf32>
  %6 = stablehlo.reduce(%1 init: %2) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %7 = stablehlo.divide %6, %4 : tensor<2x4xf32>
  %8 = chlo.square %5 : tensor<2x4xf32> -> tensor<2x4xf32>
  %9 = stablehlo.subtract %7, %8 : tensor<2x4xf32>
  %10 = stablehlo.constant dense<0.000000e+00> : tensor<2x4xf32>
  %11 = stablehlo.maximum %9, %10 : tensor<2x4xf32>
  %12 = stablehlo.broadcast_in_dim %5, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %13 = stablehlo.subtract %0, %12 : tensor<2x4x8xf32>
  %14 = stablehlo.constant dense<9.99999997E-7> : tensor<2x4xf32>
  %15 = stablehlo.add %11, %14 : tensor<2x4xf32>
  %16 = stablehlo.rsqrt %15 : tensor<2x4xf32>
  %17 = stablehlo.broadcast_in_dim %16, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %18 = stablehlo.broadcast_in_dim %arg1, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %19 = stablehlo.multiply %17, %18 : tensor<2x4x8xf32>
  %20 = stablehlo.multiply %13, %19 : tensor<2x4x8xf32>
  %21 = stablehlo.broadcast_in_dim %arg0, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %22 = stablehlo.add %20, %21 : tensor<2x4x8xf32>
  %23 = stablehlo.convert %22 : (tensor<2x4x8xf32>) -> tensor<2x4x8xbf16>
  return %23 : tensor<2x4x8xbf16>
}

func.func @layer_norm_two_pass(%arg0: tensor<8xf32>, %arg1: tensor<8xf32>, %arg2: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %1 = stablehlo.reduce(%arg2 init: %0) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %2 = stablehlo.constant dense<8.000000e+00> : tensor<2x4xf32>
  %3 = stablehlo.divide %1, %2 : tensor<2x4xf32>
  %4 = stablehlo.broadcast_in_dim %3, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %5 = stablehlo.subtract %arg2, %4 : tensor<2x4x8xf32>
  %6 = chlo.square %5 : tensor<2x4x8xf32> -> tensor<2x4x8xf32>
  %7 = stablehlo.reduce(%6 init: %0) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %8 = stablehlo.divide %7, %2 : tensor<2x4xf32>
  %9 = stablehlo.constant dense<9.99999997E-7> : tensor<2x4xf32>
  %10 = stablehlo.add %8, %9 : tensor<2x4xf32>
  %11 = stablehlo.rsqrt %10 : tensor<2x4xf32>
  %12 = stablehlo.broadcast_in_dim %11, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %13 = stablehlo.broadcast_in_dim %arg1, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %14 = stablehlo.multiply %12, %13 : tensor<2x4x8xf32>
  %15 = stablehlo.multiply %5, %14 : tensor<2x4x8xf32>
  %16 = stablehlo.broadcast_in_dim %arg0, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %17 = stablehlo.add %15, %16 : tensor<2x4x8xf32>
  return %17 : tensor<2x4x8xf32>
}

func.func @layer_norm_no_bias(%arg0: tensor<8xf32>, %arg1: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = chlo.square %arg1 : tensor<2x4x8xf32> -> tensor<2x4x8xf32>
  %1 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %2 = stablehlo.reduce(%arg1 init: %1) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %3 = stablehlo.constant dense<8.000000e+00> : tensor<2x4xf32>
  %4 = stablehlo.divide %2, %3 : tensor<2x4xf32>
  %5 = stablehlo.reduce(%0 init: %1) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %6 = stablehlo.divide %5, %3 : tensor<2x4xf32>
  %7 = chlo.square %4 : tensor<2x4xf32> -> tensor<2x4xf32>
  %8 = stablehlo.subtract %6, %7 : tensor<2x4xf32>
  %9 = stablehlo.constant dense<0.000000e+00> : tensor<2x4xf32>
  %10 = stablehlo.maximum %8, %9 : tensor<2x4xf32>
  %11 = stablehlo.broadcast_in_dim %4, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %12 = stablehlo.subtract %arg1, %11 : tensor<2x4x8xf32>
  %13 = stablehlo.constant dense<9.99999997E-7> : tensor<2x4xf32>
  %14 = stablehlo.add %10, %13 : tensor<2x4xf32>
  %15 = stablehlo.rsqrt %14 : tensor<2x4xf32>
  %16 = stablehlo.broadcast_in_dim %15, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %17 = stablehlo.broadcast_in_dim %arg0, dims = [2] : (tensor<8xf32>) -> tensor<2x4x8xf32>
  %18 = stablehlo.multiply %16, %17 : tensor<2x4x8xf32>
  %19 = stablehlo.multiply %12, %18 : tensor<2x4x8xf32>
  return %19 : tensor<2x4x8xf32>
}

func.func @standardize(%arg0: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %1 = stablehlo.reduce(%arg0 init: %0) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %2 = stablehlo.constant dense<8.000000e+00> : tensor<2x4xf32>
  %3 = stablehlo.divide %1, %2 : tensor<2x4xf32>
  %4 = chlo.square %arg0 : tensor<2x4x8xf32> -> tensor<2x4x8xf32>
  %5 = stablehlo.reduce(%4 init: %0) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %6 = stablehlo.divide %5, %2 : tensor<2x4xf32>
  %7 = chlo.square %3 : tensor<2x4xf32> -> tensor<2x4xf32>
  %8 = stablehlo.subtract %6, %7 : tensor<2x4xf32>
  %9 = stablehlo.constant dense<0.000000e+00> : tensor<2x4xf32>
  %10 = stablehlo.maximum %8, %9 : tensor<2x4xf32>
  %11 = stablehlo.broadcast_in_dim %3, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %12 = stablehlo.subtract %arg0, %11 : tensor<2x4x8xf32>
  %13 = stablehlo.constant dense<9.99999974E-6> : tensor<2x4xf32>
  %14 = stablehlo.add %10, %13 : tensor<2x4xf32>
  %15 = stablehlo.rsqrt %14 : tensor<2x4xf32>
  %16 = stablehlo.broadcast_in_dim %15, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %17 = stablehlo.multiply %12, %16 : tensor<2x4x8xf32>
  return %17 : tensor<2x4x8xf32>
}
