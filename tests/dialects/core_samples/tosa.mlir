func.func @unary(%f: tensor<2x3xf32>, %i: tensor<2x3xi32>, %b: tensor<2x3xi1>, %u: tensor<*xf32>, %zp: tensor<1xf32>) {
  %0 = tosa.abs %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.ceil %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = tosa.cos %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %3 = tosa.erf %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = tosa.exp %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %5 = tosa.floor %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %6 = tosa.identity %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %7 = tosa.log %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %8 = tosa.reciprocal %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %9 = tosa.rsqrt %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %10 = tosa.sigmoid %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %11 = tosa.sin %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %12 = tosa.tanh %f : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %13 = tosa.bitwise_not %i : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %14 = tosa.clz %i : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %15 = tosa.logical_not %b : (tensor<2x3xi1>) -> tensor<2x3xi1>
  %16 = tosa.abs %u : (tensor<*xf32>) -> tensor<2x3xf32>
  %17 = tosa.negate %f, %zp, %zp : (tensor<2x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3xf32>
  %18 = tosa.cast %f : (tensor<2x3xf32>) -> tensor<2x3xi32>
  %19 = tosa.clamp %f {min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %20 = tosa.clamp %i {min_val = -1 : i32, max_val = 6 : i32, note = unit} : (tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}
// -----
func.func @binary(%f: tensor<2x3xf32>, %g: tensor<1x3xf32>, %d: tensor<?x1xf32>, %i: tensor<2x3xi32>, %b: tensor<2x3xi1>, %shift: tensor<1xi8>, %h: tensor<2x3xi16>, %q: tensor<2x3x!quant.uniform<i8:f32, 0.5>>) {
  %0 = tosa.add %f, %g : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.sub %f, %g : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %2 = tosa.pow %f, %g : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %3 = tosa.maximum %f, %g : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %4 = tosa.minimum %d, %g {nan_mode = #tosa.nan_mode<IGNORE>} : (tensor<?x1xf32>, tensor<1x3xf32>) -> tensor<?x3xf32>
  %5 = tosa.maximum %f, %f {nan_mode = PROPAGATE} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<*xf32>
  %6 = tosa.bitwise_and %i, %i : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %7 = tosa.bitwise_or %i, %i : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %8 = tosa.bitwise_xor %i, %i : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %9 = tosa.intdiv %i, %i : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %10 = tosa.logical_left_shift %i, %i : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %11 = tosa.logical_right_shift %i, %i : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %12 = tosa.arithmetic_right_shift %i, %i {round = true} : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %13 = tosa.logical_and %b, %b : (tensor<2x3xi1>, tensor<2x3xi1>) -> tensor<2x3xi1>
  %14 = tosa.logical_or %b, %b : (tensor<2x3xi1>, tensor<2x3xi1>) -> tensor<2x3xi1>
  %15 = tosa.logical_xor %b, %b : (tensor<2x3xi1>, tensor<2x3xi1>) -> tensor<2x3xi1>
  %16 = tosa.equal %g, %f : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %17 = tosa.greater %g, %f : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %18 = tosa.greater_equal %g, %f : (tensor<1x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %19 = tosa.select %b, %f, %g : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  %20 = tosa.mul %f, %d, %shift : (tensor<2x3xf32>, tensor<?x1xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  %21 = tosa.mul %h, %h, %shift : (tensor<2x3xi16>, tensor<2x3xi16>, tensor<1xi8>) -> tensor<2x3xi32>
  %22 = tosa.add %q, %q : (tensor<2x3x!quant.uniform<i8:f32, 0.5>>, tensor<2x3x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x3x!quant.uniform<i8:f32, 0.5>>
  return
}
// -----
func.func @reductions(%f: tensor<2x3xf32>, %b: tensor<2x3xi1>) {
  %0 = tosa.reduce_sum %f {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<1x3xf32>
  %1 = tosa.reduce_product %f {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<1x3xf32>
  %2 = tosa.reduce_max %f {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<1x3xf32>
  %3 = tosa.reduce_min %f {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  %4 = tosa.reduce_all %b {axis = 1 : i32} : (tensor<2x3xi1>) -> tensor<2x?xi1>
  %5 = tosa.reduce_any %b {axis = 1 : i32} : (tensor<2x3xi1>) -> tensor<2x?xi1>
  %6 = tosa.argmax %f {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<3xi32>
  return
}
// -----
func.func @layout(%f: tensor<2x3xf32>, %one: tensor<1xf32>, %v: tensor<2x5x3xf32>, %at: tensor<2x4xi32>, %w: tensor<2x4x3xf32>) {
  %flat = tosa.const_shape {values = dense<[6]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %rest = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %none = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %edges = tosa.const_shape {values = dense<[0, 1, 2, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %start = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.reshape %f, %flat : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<6xf32>
  %1 = tosa.reshape %f, %rest : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  %2 = tosa.reshape %one, %none : (tensor<1xf32>, !tosa.shape<0>) -> tensor<f32>
  %3 = tosa.concat %f, %f {axis = 0 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  %4 = tosa.pad %f, %edges, %one : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<3x8xf32>
  %5 = tosa.reverse %f {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %6 = tosa.slice %f, %start, %size : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xf32>
  %7 = tosa.tile %f, %size : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<2x6xf32>
  %8 = tosa.transpose %f {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %9 = tosa.gather %v, %at : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  %10 = tosa.scatter %v, %at, %w : (tensor<2x5x3xf32>, tensor<2x4xi32>, tensor<2x4x3xf32>) -> tensor<2x5x3xf32>
  return
}
// -----
func.func @windows(%x: tensor<1x8x8x3xf32>, %w: tensor<6x3x3x3xf32>, %dw: tensor<3x3x3x2xf32>, %bias: tensor<6xf32>, %zp: tensor<1xf32>, %x3: tensor<1x4x8x8x3xf32>, %w3: tensor<6x2x3x3x3xf32>) {
  %scale = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %zeros = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.conv2d %x, %w, %bias, %zp, %zp {acc_type = f32, dilation = array<i64: 1, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x8x8x3xf32>, tensor<6x3x3x3xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x4x6xf32>
  %1 = tosa.depthwise_conv2d %x, %dw, %bias, %zp, %zp {acc_type = f32, dilation = array<i64: 1, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 1, 1>, local_bound = true} : (tensor<1x8x8x3xf32>, tensor<3x3x3x2xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x4x6xf32>
  %2 = tosa.conv3d %x3, %w3, %bias, %zp, %zp {acc_type = f32, dilation = array<i64: 1, 1, 1>, pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>} : (tensor<1x4x8x8x3xf32>, tensor<6x2x3x3x3xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x6x6x6xf32>
  %3 = tosa.transpose_conv2d %x, %w, %bias, %zp, %zp {acc_type = f32, out_pad = array<i64: 0, -1, 0, 0>, stride = array<i64: 2, 1>} : (tensor<1x8x8x3xf32>, tensor<6x3x3x3xf32>, tensor<6xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x16x10x6xf32>
  %4 = tosa.avg_pool2d %x, %zp, %zp {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x8x8x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x3xf32>
  %5 = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>, nan_mode = IGNORE} : (tensor<1x8x8x3xf32>) -> tensor<1x4x4x3xf32>
  %6 = tosa.resize %x, %scale, %zeros, %zeros {mode = BILINEAR} : (tensor<1x8x8x3xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x15x15x3xf32>
  return
}
// -----
func.func @numerics(%a: tensor<1x4x8xf32>, %b: tensor<1x8x2xf32>, %zp: tensor<1xf32>, %q: tensor<4xi8>, %m: tensor<1xi32>, %s: tensor<1xi8>, %lut: tensor<256xi8>, %i: i32, %j: i8, %wide: tensor<1x4x32xf32>, %data: tensor<1x4x32xf8E4M3FN>, %scales: tensor<1x4x1xf8E8M0FNU>) {
  %0 = tosa.matmul %a, %b, %zp, %zp : (tensor<1x4x8xf32>, tensor<1x8x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x2xf32>
  %1:2 = tosa.fft2d %a, %a {inverse = false} : (tensor<1x4x8xf32>, tensor<1x4x8xf32>) -> (tensor<1x4x8xf32>, tensor<1x4x8xf32>)
  %2:2 = tosa.rfft2d %a {local_bound = false} : (tensor<1x4x8xf32>) -> (tensor<1x4x5xf32>, tensor<1x4x5xf32>)
  %3 = tosa.rescale %q, %m, %s, %s, %s {input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<4xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  %4 = tosa.table %q, %lut : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
  %5 = tosa.apply_scale %i, %i, %j {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  %6:2 = tosa.cast_to_block_scaled %wide {block_size = BLOCK_SIZE_32} : (tensor<1x4x32xf32>) -> (tensor<1x4x32xf8E4M3FN>, tensor<1x4x1xf8E8M0FNU>)
  %7 = tosa.cast_from_block_scaled %data, %scales {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<1x4x32xf8E4M3FN>, tensor<1x4x1xf8E8M0FNU>) -> tensor<1x4x32xf32>
  %8 = tosa.matmul_t_block_scaled %data, %scales, %data, %scales {block_size = BLOCK_SIZE_32} : (tensor<1x4x32xf8E4M3FN>, tensor<1x4x1xf8E8M0FNU>, tensor<1x4x32xf8E4M3FN>, tensor<1x4x1xf8E8M0FNU>) -> tensor<1x4x4xf32>
  %9:2 = tosa.custom %a, %q {domain_name = "d", implementation_attrs = "", operator_name = "o"} : (tensor<1x4x8xf32>, tensor<4xi8>) -> (tensor<4xi8>, tensor<f32>)
  return
}
// -----
func.func @shapes(%f: tensor<2x3xf32>, %i: tensor<1xi32>) {
  %s = tosa.const_shape {values = dense<[4, 4]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.add_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %1 = tosa.sub_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %2 = tosa.mul_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %3 = tosa.div_ceil_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %4 = tosa.div_floor_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %5 = tosa.mod_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %6 = tosa.max_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %7 = tosa.min_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %8 = tosa.exp2_shape %s : (!tosa.shape<2>) -> !tosa.shape<2>
  %9 = tosa.log2_ceil_shape %s : (!tosa.shape<2>) -> !tosa.shape<2>
  %10 = tosa.log2_floor_shape %s : (!tosa.shape<2>) -> !tosa.shape<2>
  %11 = tosa.concat_shape %s, %s : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<4>
  %12 = tosa.slice_shape %s, %i, %i : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  %13 = tosa.dim %f {axis = 1 : i32} : (tensor<2x3xf32>) -> !tosa.shape<1>
  return
}
// -----
func.func @control(%c: tensor<i1>, %x: tensor<2xf32>) {
  %k = "tosa.const"() <{values = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %q = "tosa.const"() {values = dense<1> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  %0 = tosa.cond_if %c : tensor<i1> -> tensor<2xf32> {
    tosa.yield %x : tensor<2xf32>
  } else {
    tosa.yield %k {note} : tensor<2xf32>
  } {note}
  %1:2 = tosa.cond_if %c (%a = %x) : tensor<i1> (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  ^bb0(%a: tensor<2xf32>):
    tosa.yield %a, %a : tensor<2xf32>, tensor<2xf32>
  } else {
  ^bb0(%b: tensor<2xf32>):
    tosa.yield %b, %b : tensor<2xf32>, tensor<2xf32>
  }
  %2 = tosa.while_loop (%a = %x) : (tensor<2xf32>) -> tensor<2xf32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%a: tensor<2xf32>):
    tosa.yield %a : tensor<2xf32>
  } attributes {note}
  return
}
// -----
tosa.variable @counts = dense<1> : tensor<2x3xi32>
tosa.variable @open {note} : tensor<?x3xi32>
tosa.variable @single : tensor<i32>
func.func @variables() {
  %0 = tosa.variable_read @counts : tensor<2x3xi32>
  tosa.variable_write @counts {note}, %0 : tensor<2x3xi32>
  return
}
