func.func @norm(%arg0: tensor<1x8x8x2xf32>) -> tensor<1x8x8x3xf32> {
  %0 = stablehlo.constant dense<[[[[1.25, 1.25, 2.0], [1.5, 1.5, 1.25]]]]> : tensor<1x1x2x3xf32>
  %3 = stablehlo.convolution(%arg0, %0) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[0, 0], [0, 0]], lhs_dilate = [1, 1], rhs_dilate = [1, 1], reverse = [false, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision DEFAULT>, #stablehlo<precision DEFAULT>]} : (tensor<1x8x8x2xf32>, tensor<1x1x2x3xf32>) -> tensor<1x8x8x3xf32>
  %4 = stablehlo.constant dense<[[[[0.25, 0.25, 0.5]]]]> : tensor<1x1x1x3xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0, 1, 2, 3] : (tensor<1x1x1x3xf32>) -> tensor<1x8x8x3xf32>
  %6 = stablehlo.subtract %3, %5 : tensor<1x8x8x3xf32>
  %7 = stablehlo.constant dense<[[[[1.75, 1.5, 2.0]]]]> : tensor<1x1x1x3xf32>
  %8 = stablehlo.broadcast_in_dim %7, dims = [0, 1, 2, 3] : (tensor<1x1x1x3xf32>) -> tensor<1x8x8x3xf32>
  %9 = stablehlo.multiply %6, %8 : tensor<1x8x8x3xf32>
  return %9 : tensor<1x8x8x3xf32>
}

func.func @bias_times(%arg0: tensor<64x2xf32>) -> tensor<64x3xf32> {
  %0 = stablehlo.constant dense<[[1.75, 1.5, 1.25], [0.75, 0.75, 0.25]]> : tensor<2x3xf32>
  %3 = stablehlo.dot_general %arg0, %0, contracting_dims = [1] x [0] : (tensor<64x2xf32>, tensor<2x3xf32>) -> tensor<64x3xf32>
  %4 = stablehlo.constant dense<[[0.25, 0.25, 0.5]]> : tensor<1x3xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<64x3xf32>
  %6 = stablehlo.add %3, %5 : tensor<64x3xf32>
  %7 = stablehlo.constant dense<[[1.75, 1.5, 2.0]]> : tensor<1x3xf32>
  %8 = stablehlo.broadcast_in_dim %7, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<64x3xf32>
  %9 = stablehlo.multiply %6, %8 : tensor<64x3xf32>
  return %9 : tensor<64x3xf32>
}

func.func @bias_over(%arg0: tensor<64x2xf32>) -> tensor<64x3xf32> {
  %0 = stablehlo.constant dense<[[1.75, 1.5, 1.25], [0.75, 0.75, 0.25]]> : tensor<2x3xf32>
  %3 = stablehlo.dot_general %arg0, %0, contracting_dims = [1] x [0] : (tensor<64x2xf32>, tensor<2x3xf32>) -> tensor<64x3xf32>
  %4 = stablehlo.constant dense<[[0.25, 0.25, 0.5]]> : tensor<1x3xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<64x3xf32>
  %6 = stablehlo.add %3, %5 : tensor<64x3xf32>
  %7 = stablehlo.constant dense<[[1.75, 1.5, 2.0]]> : tensor<1x3xf32>
  %8 = stablehlo.broadcast_in_dim %7, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<64x3xf32>
  %9 = stablehlo.divide %6, %8 : tensor<64x3xf32>
  return %9 : tensor<64x3xf32>
}

func.func @mean_over(%arg0: tensor<64x2xf32>) -> tensor<64x3xf32> {
  %0 = stablehlo.constant dense<[[1.75, 1.5, 1.25], [0.75, 0.75, 0.25]]> : tensor<2x3xf32>
  %3 = stablehlo.dot_general %arg0, %0, contracting_dims = [1] x [0] : (tensor<64x2xf32>, tensor<2x3xf32>) -> tensor<64x3xf32>
  %4 = stablehlo.constant dense<[[0.25, 0.25, 0.5]]> : tensor<1x3xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<64x3xf32>
  %6 = stablehlo.subtract %3, %5 : tensor<64x3xf32>
  %7 = stablehlo.constant dense<[[1.75, 1.5, 2.0]]> : tensor<1x3xf32>
  %8 = stablehlo.broadcast_in_dim %7, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<64x3xf32>
  %9 = stablehlo.divide %6, %8 : tensor<64x3xf32>
  return %9 : tensor<64x3xf32>
}

func.func @add_add(%arg0: tensor<4x2xf32>) -> (tensor<4x3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %0 = stablehlo.dot_general %arg0, %cst, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %cst_0 = stablehlo.constant dense<[[2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00]]> : tensor<4x3xf32>
  %1 = stablehlo.add %0, %cst_0 : tensor<4x3xf32>
  %cst_1 = stablehlo.constant dense<[[1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00]]> : tensor<4x3xf32>
  %2 = stablehlo.add %1, %cst_1 : tensor<4x3xf32>
  return %2 : tensor<4x3xf32>
}

func.func @add_subtract(%arg0: tensor<4x2xf32>) -> (tensor<4x3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %0 = stablehlo.dot_general %arg0, %cst, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %cst_0 = stablehlo.constant dense<[[2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00]]> : tensor<4x3xf32>
  %1 = stablehlo.add %0, %cst_0 : tensor<4x3xf32>
  %cst_1 = stablehlo.constant dense<[[1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00]]> : tensor<4x3xf32>
  %2 = stablehlo.subtract %1, %cst_1 : tensor<4x3xf32>
  return %2 : tensor<4x3xf32>
}

func.func @subtract_add(%arg0: tensor<4x2xf32>) -> (tensor<4x3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %0 = stablehlo.dot_general %arg0, %cst, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %cst_0 = stablehlo.constant dense<[[2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00]]> : tensor<4x3xf32>
  %1 = stablehlo.subtract %0, %cst_0 : tensor<4x3xf32>
  %cst_1 = stablehlo.constant dense<[[1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00]]> : tensor<4x3xf32>
  %2 = stablehlo.add %1, %cst_1 : tensor<4x3xf32>
  return %2 : tensor<4x3xf32>
}

func.func @subtract_subtract(%arg0: tensor<4x2xf32>) -> (tensor<4x3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %0 = stablehlo.dot_general %arg0, %cst, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %cst_0 = stablehlo.constant dense<[[2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00], [2.500000e-01, 5.000000e-01, 2.000000e+00]]> : tensor<4x3xf32>
  %1 = stablehlo.subtract %0, %cst_0 : tensor<4x3xf32>
  %cst_1 = stablehlo.constant dense<[[1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00], [1.500000e+00, -1.000000e+00, 3.000000e+00]]> : tensor<4x3xf32>
  %2 = stablehlo.subtract %1, %cst_1 : tensor<4x3xf32>
  return %2 : tensor<4x3xf32>
}

func.func @input_times(%arg0: tensor<4x2xf32>) -> (tensor<4x3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %cst_0 = stablehlo.constant dense<[[2.000000e+00, 7.500000e-01], [2.000000e+00, 7.500000e-01], [2.000000e+00, 7.500000e-01], [2.000000e+00, 7.500000e-01]]> : tensor<4x2xf32>
  %0 = stablehlo.multiply %arg0, %cst_0 : tensor<4x2xf32>
  %1 = stablehlo.dot_general %0, %cst, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}

func.func @input_over(%arg0: tensor<4x2xf32>) -> (tensor<4x3xf32>) {
  %cst = stablehlo.constant dense<[[1.750000e+00, 1.500000e+00, 1.250000e+00], [7.500000e-01, 7.500000e-01, 2.500000e-01]]> : tensor<2x3xf32>
  %cst_0 = stablehlo.constant dense<[[2.000000e+00, 7.500000e-01], [2.000000e+00, 7.500000e-01], [2.000000e+00, 7.500000e-01], [2.000000e+00, 7.500000e-01]]> : tensor<4x2xf32>
  %0 = stablehlo.divide %arg0, %cst_0 : tensor<4x2xf32>
  %1 = stablehlo.dot_general %0, %cst, contracting_dims = [1] x [0] : (tensor<4x2xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return %1 : tensor<4x3xf32>
}
