func.func @shapes(%x: tensor<2x6xf32>, %v: tensor<f32>) -> (tensor<5x8xf32>, tensor<5x8xf32>) {
  %0 = "tosa.reshape"(%x) <{new_shape = array<i64: 3, -1>}> : (tensor<2x6xf32>) -> tensor<3x4xf32>
  %p = "tosa.const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "tosa.transpose"(%0, %p) : (tensor<3x4xf32>, tensor<2xi32>) -> tensor<4x3xf32>
  %2 = "tosa.slice"(%1) <{start = array<i64: 1, 0>, size = array<i64: 2, 3>}> : (tensor<4x3xf32>) -> tensor<2x3xf32>
  %3 = "tosa.tile"(%2) <{multiples = array<i64: 2, 2>}> : (tensor<2x3xf32>) -> tensor<4x6xf32>
  %q = "tosa.const"() <{value = dense<[[1, 0], [0, 2]]> : tensor<2x2xi64>}> : () -> tensor<2x2xi64>
  %4 = "tosa.pad"(%3, %q) : (tensor<4x6xf32>, tensor<2x2xi64>) -> tensor<5x8xf32>
  %5 = "tosa.pad"(%3, %q, %v) : (tensor<4x6xf32>, tensor<2x2xi64>, tensor<f32>) -> tensor<5x8xf32>
  return %4, %5 : tensor<5x8xf32>, tensor<5x8xf32>
}
func.func @arithmetic(%x: tensor<4xf32>, %n: tensor<4xi8>) -> (tensor<4xf32>, tensor<4xi8>, tensor<1xf32>) {
  %0 = tosa.mul %x, %x {shift = 0 : i8} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.clamp %0 {min_int = 0 : i64, max_int = 2147483647 : i64, min_fp = 0.5 : f32, max_fp = 6.0 : f32} : (tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.negate %1 : (tensor<4xf32>) -> tensor<4xf32>
  %3 = tosa.clamp %n {min_int = -3 : i64, max_int = 2147483647 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (tensor<4xi8>) -> tensor<4xi8>
  %4 = tosa.negate %3 {quantization_info = #tosa.unary_quant<input_zp = 2, output_zp = -5>} : (tensor<4xi8>) -> tensor<4xi8>
  %5 = tosa.rescale %4 {input_zp = 3 : i32, output_zp = -7 : i32, multiplier = array<i32: 1073741824>, shift = array<i8: 31>, scale32 = true, double_round = false, per_channel = false} : (tensor<4xi8>) -> tensor<4xi8>
  %6 = tosa.reduce_prod %x {axis = 0 : i32} : (tensor<4xf32>) -> tensor<1xf32>
  return %2, %5, %6 : tensor<4xf32>, tensor<4xi8>, tensor<1xf32>
}
func.func @products(%x: tensor<1x4x4x2xf32>, %w: tensor<3x2x2x2xf32>, %b: tensor<3xf32>, %m: tensor<1x2x2xi8>, %r: tensor<5x2xf32>, %f: tensor<3x2xf32>) -> (tensor<1x2x2x3xf32>, tensor<1x2x2xi32>, tensor<5x3xf32>, tensor<1x5x5x3xf32>) {
  %0 = tosa.conv2d %x, %w, %b {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>) -> tensor<1x3x3x3xf32>
  %1 = tosa.avg_pool2d %0 {acc_type = f32, kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x3x3x3xf32>) -> tensor<1x2x2x3xf32>
  %2 = tosa.matmul %m, %m {quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = -2>} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %3 = tosa.fully_connected %r, %f, %b : (tensor<5x2xf32>, tensor<3x2xf32>, tensor<3xf32>) -> tensor<5x3xf32>
  %5 = tosa.transpose_conv2d %x, %w, %b {out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, out_shape = array<i64: 1, 5, 5, 3>} : (tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>, tensor<3xf32>) -> tensor<1x5x5x3xf32>
  return %1, %2, %3, %5 : tensor<1x2x2x3xf32>, tensor<1x2x2xi32>, tensor<5x3xf32>, tensor<1x5x5x3xf32>
}
func.func @choice(%c: tensor<i1>, %n: tensor<4xi32>) -> tensor<4xi32> {
  %0 = tosa.cond_if %c -> (tensor<4xi32>) {
    %three = "tosa.const"() <{value = dense<3> : tensor<4xi32>}> : () -> tensor<4xi32>
    %1 = tosa.int_div %n, %three : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    tosa.yield %1 : tensor<4xi32>
  } else {
    tosa.yield %n : tensor<4xi32>
  }
  return %0 : tensor<4xi32>
}
func.func @structured(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>, %c: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.matmul_transpose_b ins(%a, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul_transpose_a ins(%0, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.elemwise_binary {fun = #linalg.binary_fn<sub>} ins(%1, %c : tensor<4x4xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %2 : tensor<4x4xf32>
}
