// Programs for `rwr check` to try the rules of attention.rwr on: exports from JAX, after stablehlo_simplify.

func.func @attention_flax(%arg0: tensor<2x4x3x8xf32>, %arg1: tensor<2x5x3x8xf32>, %arg2: tensor<2x5x3x8xf32>) -> tensor<2x4x3x8xf32> {
  %0 = stablehlo.constant dense<2.82842708> : tensor<2x4x3x8xf32>
  %1 = stablehlo.divide %arg0, %0 : tensor<2x4x3x8xf32>
  %2 = stablehlo.dot_general %1, %arg1, batching_dims = [0, 2] x [0, 2], contracting_dims = [3] x [3] : (tensor<2x4x3x8xf32>, tensor<2x5x3x8xf32>) -> tensor<2x3x4x5xf32>
  %3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %4 = stablehlo.reduce(%2 init: %3) applies stablehlo.maximum across dimensions = [3] : (tensor<2x3x4x5xf32>, tensor<f32>) -> tensor<2x3x4xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0, 1, 2] : (tensor<2x3x4xf32>) -> tensor<2x3x4x5xf32>
  %6 = stablehlo.subtract %2, %5 : tensor<2x3x4x5xf32>
  %7 = stablehlo.exponential %6 : tensor<2x3x4x5xf32>
  %8 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %9 = stablehlo.reduce(%7 init: %8) applies stablehlo.add across dimensions = [3] : (tensor<2x3x4x5xf32>, tensor<f32>) -> tensor<2x3x4xf32>
  %10 = stablehlo.broadcast_in_dim %9, dims = [0, 1, 2] : (tensor<2x3x4xf32>) -> tensor<2x3x4x5xf32>
  %11 = stablehlo.divide %7, %10 : tensor<2x3x4x5xf32>
  %12 = stablehlo.dot_general %arg2, %11, batching_dims = [0, 2] x [0, 1], contracting_dims = [1] x [3] : (tensor<2x5x3x8xf32>, tensor<2x3x4x5xf32>) -> tensor<2x3x8x4xf32>
  %13 = stablehlo.transpose %12, dims = [0, 3, 1, 2] : (tensor<2x3x8x4xf32>) -> tensor<2x4x3x8xf32>
  return %13 : tensor<2x4x3x8xf32>
}

func.func @attention_jax_masked_bf16(%arg0: tensor<2x4x3x8xbf16>, %arg1: tensor<2x5x3x8xbf16>, %arg2: tensor<2x5x3x8xbf16>, %arg3: tensor<2x3x4x5xbf16>, %arg4: tensor<2x1x4x5xi1>) -> tensor<2x4x3x8xbf16> {
  %0 = stablehlo.reshape %arg0 : (tensor<2x4x3x8xbf16>) -> tensor<2x4x3x1x8xbf16>
  %1 = stablehlo.dot_general %0, %arg1, batching_dims = [0, 2] x [0, 2], contracting_dims = [4] x [3], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x4x3x1x8xbf16>, tensor<2x5x3x8xbf16>) -> tensor<2x3x4x1x5xf32>
  %2 = stablehlo.constant dense<0.353553385> : tensor<2x3x4x1x5xf32>
  %3 = stablehlo.multiply %1, %2 : tensor<2x3x4x1x5xf32>
  %4 = stablehlo.convert %arg3 : (tensor<2x3x4x5xbf16>) -> tensor<2x3x4x5xf32>
  %5 = stablehlo.reshape %3 : (tensor<2x3x4x1x5xf32>) -> tensor<1x2x3x4x5xf32>
  %6 = stablehlo.reshape %4 : (tensor<2x3x4x5xf32>) -> tensor<1x2x3x4x5xf32>
  %7 = stablehlo.add %5, %6 : tensor<1x2x3x4x5xf32>
  %8 = stablehlo.broadcast_in_dim %arg4, dims = [1, 0, 3, 4] : (tensor<2x1x4x5xi1>) -> tensor<1x2x3x4x5xi1>
  %9 = stablehlo.constant dense<-2.38197633E+38> : tensor<1x2x3x4x5xf32>
  %10 = stablehlo.select %8, %7, %9 : tensor<1x2x3x4x5xi1>, tensor<1x2x3x4x5xf32>
  %11 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %12 = stablehlo.reduce(%10 init: %11) applies stablehlo.maximum across dimensions = [4] : (tensor<1x2x3x4x5xf32>, tensor<f32>) -> tensor<1x2x3x4xf32>
  %13 = stablehlo.broadcast_in_dim %12, dims = [0, 1, 2, 3] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4x5xf32>
  %14 = stablehlo.subtract %10, %13 : tensor<1x2x3x4x5xf32>
  %15 = stablehlo.exponential %14 : tensor<1x2x3x4x5xf32>
  %16 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %17 = stablehlo.reduce(%15 init: %16) applies stablehlo.add across dimensions = [4] : (tensor<1x2x3x4x5xf32>, tensor<f32>) -> tensor<1x2x3x4xf32>
  %18 = stablehlo.broadcast_in_dim %17, dims = [0, 1, 2, 3] : (tensor<1x2x3x4xf32>) -> tensor<1x2x3x4x5xf32>
  %19 = stablehlo.divide %15, %18 : tensor<1x2x3x4x5xf32>
  %20 = stablehlo.convert %19 : (tensor<1x2x3x4x5xf32>) -> tensor<1x2x3x4x5xbf16>
  %21 = stablehlo.dot_general %arg2, %20, batching_dims = [0, 2] x [1, 2], contracting_dims = [1] x [4] : (tensor<2x5x3x8xbf16>, tensor<1x2x3x4x5xbf16>) -> tensor<2x3x8x1x4xbf16>
  %22 = stablehlo.transpose %21, dims = [0, 4, 1, 3, 2] : (tensor<2x3x8x1x4xbf16>) -> tensor<2x4x3x1x8xbf16>
  %23 = stablehlo.reshape %22 : (tensor<2x4x3x1x8xbf16>) -> tensor<2x4x3x8xbf16>
  return %23 : tensor<2x4x3x8xbf16>
}

func.func @attention_jax_grouped(%arg0: tensor<2x4x6x8xf32>, %arg1: tensor<2x5x3x8xf32>, %arg2: tensor<2x5x3x8xf32>) -> tensor<2x4x6x8xf32> {
  %0 = stablehlo.reshape %arg0 : (tensor<2x4x6x8xf32>) -> tensor<2x4x3x2x8xf32>
  %1 = stablehlo.dot_general %0, %arg1, batching_dims = [0, 2] x [0, 2], contracting_dims = [4] x [3] : (tensor<2x4x3x2x8xf32>, tensor<2x5x3x8xf32>) -> tensor<2x3x4x2x5xf32>
  %2 = stablehlo.constant dense<0.353553385> : tensor<2x3x4x2x5xf32>
  %3 = stablehlo.multiply %1, %2 : tensor<2x3x4x2x5xf32>
  %4 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %5 = stablehlo.reduce(%3 init: %4) applies stablehlo.maximum across dimensions = [4] : (tensor<2x3x4x2x5xf32>, tensor<f32>) -> tensor<2x3x4x2xf32>
  %6 = stablehlo.transpose %3, dims = [3, 0, 1, 2, 4] : (tensor<2x3x4x2x5xf32>) -> tensor<2x2x3x4x5xf32>
  %7 = stablehlo.broadcast_in_dim %5, dims = [1, 2, 3, 0] : (tensor<2x3x4x2xf32>) -> tensor<2x2x3x4x5xf32>
  %8 = stablehlo.subtract %6, %7 : tensor<2x2x3x4x5xf32>
  %9 = stablehlo.exponential %8 : tensor<2x2x3x4x5xf32>
  %10 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %11 = stablehlo.reduce(%9 init: %10) applies stablehlo.add across dimensions = [4] : (tensor<2x2x3x4x5xf32>, tensor<f32>) -> tensor<2x2x3x4xf32>
  %12 = stablehlo.broadcast_in_dim %11, dims = [0, 1, 2, 3] : (tensor<2x2x3x4xf32>) -> tensor<2x2x3x4x5xf32>
  %13 = stablehlo.divide %9, %12 : tensor<2x2x3x4x5xf32>
  %14 = stablehlo.dot_general %arg2, %13, batching_dims = [0, 2] x [1, 2], contracting_dims = [1] x [4] : (tensor<2x5x3x8xf32>, tensor<2x2x3x4x5xf32>) -> tensor<2x3x8x2x4xf32>
  %15 = stablehlo.transpose %14, dims = [0, 4, 1, 3, 2] : (tensor<2x3x8x2x4xf32>) -> tensor<2x4x3x2x8xf32>
  %16 = stablehlo.reshape %15 : (tensor<2x4x3x2x8xf32>) -> tensor<2x4x6x8xf32>
  return %16 : tensor<2x4x6x8xf32>
}

func.func @attention_plain(%arg0: tensor<2x3x4x8xf32>, %arg1: tensor<2x3x5x8xf32>, %arg2: tensor<2x3x5x8xf32>) -> tensor<2x3x4x8xf32> {
  %0 = stablehlo.dot_general %arg0, %arg1, batching_dims = [0, 1] x [0, 1], contracting_dims = [3] x [3] : (tensor<2x3x4x8xf32>, tensor<2x3x5x8xf32>) -> tensor<2x3x4x5xf32>
  %1 = stablehlo.constant dense<4.000000e+00> : tensor<2x3x4x5xf32>
  %2 = stablehlo.divide %0, %1 : tensor<2x3x4x5xf32>
  %3 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %4 = stablehlo.reduce(%2 init: %3) applies stablehlo.maximum across dimensions = [3] : (tensor<2x3x4x5xf32>, tensor<f32>) -> tensor<2x3x4xf32>
  %5 = stablehlo.broadcast_in_dim %4, dims = [0, 1, 2] : (tensor<2x3x4xf32>) -> tensor<2x3x4x5xf32>
  %6 = stablehlo.subtract %2, %5 : tensor<2x3x4x5xf32>
  %7 = stablehlo.exponential %6 : tensor<2x3x4x5xf32>
  %8 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %9 = stablehlo.reduce(%7 init: %8) applies stablehlo.add across dimensions = [3] : (tensor<2x3x4x5xf32>, tensor<f32>) -> tensor<2x3x4xf32>
  %10 = stablehlo.broadcast_in_dim %9, dims = [0, 1, 2] : (tensor<2x3x4xf32>) -> tensor<2x3x4x5xf32>
  %11 = stablehlo.divide %7, %10 : tensor<2x3x4x5xf32>
  %12 = stablehlo.dot_general %11, %arg2, batching_dims = [0, 1] x [0, 1], contracting_dims = [3] x [2] : (tensor<2x3x4x5xf32>, tensor<2x3x5x8xf32>) -> tensor<2x3x4x8xf32>
  return %12 : tensor<2x3x4x8xf32>
}

func.func @attention_pytorch(%q: tensor<2x3x4x4xf32>, %k: tensor<2x3x4x4xf32>, %v: tensor<2x3x4x4xf32>, %bias: tensor<2x3x4x4xf32>) -> tensor<6x4x4xf32> {
  %false = stablehlo.constant dense<false> : tensor<i1>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zeros = stablehlo.constant dense<0.0> : tensor<2x3x4x4xf32>
  %leasts = stablehlo.constant dense<0xFF800000> : tensor<2x3x4x4xf32>
  %scale = stablehlo.constant dense<0.5> : tensor<2x3x4x4xf32>
  %0 = stablehlo.multiply %q, %scale : tensor<2x3x4x4xf32>
  %1 = stablehlo.transpose %k, dims = [0, 1, 3, 2] : (tensor<2x3x4x4xf32>) -> tensor<2x3x4x4xf32>
  %2 = stablehlo.reshape %0 : (tensor<2x3x4x4xf32>) -> tensor<6x4x4xf32>
  %3 = stablehlo.reshape %1 : (tensor<2x3x4x4xf32>) -> tensor<6x4x4xf32>
  %4 = stablehlo.dot_general %2, %3, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<6x4x4xf32>, tensor<6x4x4xf32>) -> tensor<6x4x4xf32>
  %5 = stablehlo.reshape %4 : (tensor<6x4x4xf32>) -> tensor<2x3x4x4xf32>
  %6 = stablehlo.add %5, %bias : tensor<2x3x4x4xf32>
  %7 = stablehlo.reduce(%6 init: %least) applies stablehlo.maximum across dimensions = [3] : (tensor<2x3x4x4xf32>, tensor<f32>) -> tensor<2x3x4xf32>
  %8 = stablehlo.broadcast_in_dim %7, dims = [0, 1, 2] : (tensor<2x3x4xf32>) -> tensor<2x3x4x4xf32>
  %9 = stablehlo.subtract %6, %8 : tensor<2x3x4x4xf32>
  %10 = stablehlo.exponential %9 : tensor<2x3x4x4xf32>
  %11 = stablehlo.reduce(%10 init: %zero) applies stablehlo.add across dimensions = [3] : (tensor<2x3x4x4xf32>, tensor<f32>) -> tensor<2x3x4xf32>
  %12 = stablehlo.broadcast_in_dim %11, dims = [0, 1, 2] : (tensor<2x3x4xf32>) -> tensor<2x3x4x4xf32>
  %13 = stablehlo.divide %10, %12 : tensor<2x3x4x4xf32>
  %14 = stablehlo.compare EQ, %6, %leasts, FLOAT : (tensor<2x3x4x4xf32>, tensor<2x3x4x4xf32>) -> tensor<2x3x4x4xi1>
  %15 = stablehlo.not %14 : tensor<2x3x4x4xi1>
  %16 = stablehlo.reduce(%15 init: %false) applies stablehlo.or across dimensions = [3] : (tensor<2x3x4x4xi1>, tensor<i1>) -> tensor<2x3x4xi1>
  %17 = stablehlo.broadcast_in_dim %16, dims = [0, 1, 2] : (tensor<2x3x4xi1>) -> tensor<2x3x4x4xi1>
  %18 = stablehlo.select %17, %13, %zeros : tensor<2x3x4x4xi1>, tensor<2x3x4x4xf32>
  %19 = stablehlo.reshape %18 : (tensor<2x3x4x4xf32>) -> tensor<6x4x4xf32>
  %20 = stablehlo.reshape %v : (tensor<2x3x4x4xf32>) -> tensor<6x4x4xf32>
  %21 = stablehlo.dot_general %19, %20, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<6x4x4xf32>, tensor<6x4x4xf32>) -> tensor<6x4x4xf32>
  return %21 : tensor<6x4x4xf32>
}

// The reshapes move a factor from the summed axis into the batch.
func.func @miss_merged_batch(%a: tensor<2x2x3x4xf32>, %b: tensor<2x2x4x5xf32>) -> tensor<8x3x5xf32> {
  %0 = stablehlo.reshape %a : (tensor<2x2x3x4xf32>) -> tensor<8x3x2xf32>
  %1 = stablehlo.reshape %b : (tensor<2x2x4x5xf32>) -> tensor<8x2x5xf32>
  %2 = stablehlo.dot_general %0, %1, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<8x3x2xf32>, tensor<8x2x5xf32>) -> tensor<8x3x5xf32>
  return %2 : tensor<8x3x5xf32>
}
