// Every stablehlo op, and every optional piece of its syntax.
func.func @elementwise(%f: tensor<2x3xf32>, %i: tensor<2x3xi32>, %b: tensor<2x3xi1>, %c: tensor<2x3xcomplex<f32>>, %d: tensor<?x3xf32>, %s: tensor<f32>, %p: tensor<i1>) {
  %0 = stablehlo.abs %f : tensor<2x3xf32>
  %1 = stablehlo.abs %c : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xf32>
  %2 = stablehlo.cbrt %f : tensor<2x3xf32>
  %3 = stablehlo.ceil %f {my.note = "x"} : tensor<2x3xf32>
  %4 = stablehlo.convert %f : (tensor<2x3xf32>) -> tensor<2x3xui8>
  %5 = stablehlo.convert %f : tensor<2x3xf32>
  %6 = stablehlo.cosine %f : tensor<2x3xf32>
  %7 = stablehlo.count_leading_zeros %i : tensor<2x3xi32>
  %8 = stablehlo.exponential %f {result_accuracy = #stablehlo.result_accuracy<atol = 1.0e-5, rtol = 0.0, ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2x3xf32>
  %9 = stablehlo.exponential_minus_one %c : tensor<2x3xcomplex<f32>>
  %10 = stablehlo.floor %f : (tensor<2x3xf32>) -> tensor<?x3xf32>
  %11 = stablehlo.imag %c : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xf32>
  %12 = stablehlo.real %f : tensor<2x3xf32>
  %13 = stablehlo.is_finite %f : (tensor<2x3xf32>) -> tensor<2x3xi1>
  %14 = stablehlo.log %f {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<DEFAULT>>} : tensor<2x3xf32>
  %15 = stablehlo.log_plus_one %f : tensor<2x3xf32>
  %16 = stablehlo.logistic %f : tensor<2x3xf32>
  %17 = stablehlo.negate %i : tensor<2x3xi32>
  %18 = stablehlo.not %b : tensor<2x3xi1>
  %19 = stablehlo.popcnt %i : tensor<2x3xi32>
  %20 = stablehlo.round_nearest_afz %f : tensor<2x3xf32>
  %21 = stablehlo.round_nearest_even %f : tensor<2x3xf32>
  %22 = stablehlo.rsqrt %f : tensor<2x3xf32>
  %23 = stablehlo.sign %i : tensor<2x3xi32>
  %24 = stablehlo.sine %f : tensor<2x3xf32>
  %25 = stablehlo.sqrt %f : tensor<2x3xf32>
  %26 = stablehlo.tan %f : tensor<2x3xf32>
  %27 = stablehlo.tanh %f : tensor<2x3xf32>
  %28 = stablehlo.exp2 %f : tensor<2x3xf32>
  %29 = stablehlo.log2 %f : tensor<2x3xf32>
  %30 = stablehlo.add %f, %d : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x3xf32>
  %31 = stablehlo.add %b, %b : tensor<2x3xi1>
  %32 = stablehlo.and %i, %i : tensor<2x3xi32>
  %33 = stablehlo.atan2 %f, %f : tensor<2x3xf32>
  %34 = stablehlo.divide %i, %i : tensor<2x3xi32>
  %35 = stablehlo.maximum %f, %f : tensor<2x3xf32>
  %36 = stablehlo.minimum %c, %c : tensor<2x3xcomplex<f32>>
  %37 = stablehlo.multiply %d, %d : tensor<?x3xf32>
  %38 = stablehlo.or %b, %b : tensor<2x3xi1>
  %39 = stablehlo.power %f, %f : tensor<2x3xf32>
  %40 = stablehlo.remainder %f, %f : tensor<2x3xf32>
  %41 = stablehlo.shift_left %i, %i : tensor<2x3xi32>
  %42 = stablehlo.shift_right_arithmetic %i, %i : tensor<2x3xi32>
  %43 = stablehlo.shift_right_logical %i, %i : tensor<2x3xi32>
  %44 = stablehlo.subtract %f, %f : tensor<2x3xf32>
  %45 = stablehlo.xor %i, %i : tensor<2x3xi32>
  %46 = stablehlo.fma %f, %f, %f : tensor<2x3xf32>
  %47 = stablehlo.complex %f, %f : tensor<2x3xcomplex<f32>>
  %48 = stablehlo.complex %f, %d : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x3xcomplex<f32>>
  %49 = stablehlo.compare LT, %f, %f : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  %50 = stablehlo.compare GE, %f, %d, TOTALORDER {my.note} : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x3xi1>
  %51 = stablehlo.compare NE, %i, %i, NOTYPE : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi1>
  %52 = stablehlo.select %b, %f, %f : tensor<2x3xi1>, tensor<2x3xf32>
  %53 = stablehlo.select %p, %f, %d : (tensor<i1>, tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x3xf32>
  %54 = stablehlo.clamp %f, %f, %f : tensor<2x3xf32>
  %55 = stablehlo.clamp %s, %f, %s : (tensor<f32>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  %56 = stablehlo.reduce_precision %f, format = e5m10 : tensor<2x3xf32>
  %57 = stablehlo.bitcast_convert %f : (tensor<2x3xf32>) -> tensor<2x3xi32>
  %58 = stablehlo.bitcast_convert %f : (tensor<2x3xf32>) -> tensor<2x3x4xi8>
  %59 = stablehlo.bitcast_convert %58 : (tensor<2x3x4xi8>) -> tensor<2x3xf32>
  return
}

func.func @shapes(%f: tensor<2x3xf32>, %d: tensor<?x3xf32>, %s: tensor<f32>, %n: tensor<i32>, %two: tensor<2xi64>, %three: tensor<3xindex>, %rows: tensor<4x1xi32>) {
  %0 = stablehlo.constant dense<[1.0, -0.0]> : tensor<2xf32>
  %1 = stablehlo.constant {my.note = 1 : i32} dense<true> : tensor<i1>
  %3 = stablehlo.iota dim = 1 : tensor<2x3xi32>
  %4 = stablehlo.dynamic_iota %two, dim = 0 : (tensor<2xi64>) -> tensor<?x?xf32>
  %5 = stablehlo.broadcast %f, sizes = [4, 5] : (tensor<2x3xf32>) -> tensor<4x5x2x3xf32>
  %6 = stablehlo.broadcast_in_dim %f, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x7x2xf32>
  %7 = stablehlo.broadcast_in_dim %s, dims = [] : (tensor<f32>) -> tensor<3xf32>
  %8 = stablehlo.dynamic_broadcast_in_dim %d, %three, dims = [1, 2] : (tensor<?x3xf32>, tensor<3xindex>) -> tensor<?x?x3xf32>
  %9 = stablehlo.dynamic_broadcast_in_dim %d, %three, dims = [1, 2] {known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 1>} : (tensor<?x3xf32>, tensor<3xindex>) -> tensor<?x?x3xf32>
  %10 = stablehlo.reshape %f : (tensor<2x3xf32>) -> tensor<6xf32>
  %11 = stablehlo.dynamic_reshape %d, %two : (tensor<?x3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %12 = stablehlo.transpose %d, dims = [1, 0] : (tensor<?x3xf32>) -> tensor<3x?xf32>
  %13 = stablehlo.reverse %f, dims = [1] : tensor<2x3xf32>
  %14 = stablehlo.concatenate %f, %d, %f, dim = 0 : (tensor<2x3xf32>, tensor<?x3xf32>, tensor<2x3xf32>) -> tensor<?x3xf32>
  %15 = stablehlo.concatenate %f, %d, dim = 1 : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x6xf32>
  %16 = stablehlo.slice %f [0:1, 0:3:2] : (tensor<2x3xf32>) -> tensor<1x2xf32>
  %17 = stablehlo.slice %s [] : (tensor<f32>) -> tensor<f32>
  %18 = stablehlo.dynamic_slice %f, %n, %n, sizes = [1, 2] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  %19 = stablehlo.dynamic_slice %s, sizes = [] : (tensor<f32>) -> tensor<f32>
  %20 = stablehlo.dynamic_update_slice %f, %18, %n, %n : (tensor<2x3xf32>, tensor<1x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  %21 = stablehlo.real_dynamic_slice %f, %two, %two, %two : (tensor<2x3xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
  %22 = stablehlo.pad %f, %s, low = [1, -1], high = [0, 2], interior = [2, 0] : (tensor<2x3xf32>, tensor<f32>) -> tensor<5x4xf32>
  %23 = stablehlo.dynamic_pad %f, %s, %two, %two, %two : (tensor<2x3xf32>, tensor<f32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xf32>
  %24 = stablehlo.get_dimension_size %d, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %25 = stablehlo.set_dimension_size %f, %n, dim = 1 : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x?xf32, #stablehlo.bounds<?, 3>>
  %26 = stablehlo.transpose %25, dims = [1, 0] : (tensor<2x?xf32, #stablehlo.bounds<?, 3>>) -> tensor<?x2xf32, #stablehlo.bounds<3, ?>>
  %27 = "stablehlo.gather"(%f, %rows) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 3>}> : (tensor<2x3xf32>, tensor<4x1xi32>) -> tensor<4x3xf32>
  %28 = "stablehlo.dynamic_gather"(%f, %rows, %two) <{dimension_numbers = #stablehlo.gather<index_vector_dim = 1, offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0]>, indices_are_sorted = true}> : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<2xi64>) -> tensor<4x?xf32>
  %29 = "stablehlo.scatter"(%f, %rows, %27) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<4x1xi32>, tensor<4x3xf32>) -> tensor<2x3xf32>
  %30 = "stablehlo.torch_index_select"(%f, %rows) <{batch_dims = 0 : i64, dim = 0 : i64}> : (tensor<2x3xf32>, tensor<4x1xi32>) -> tensor<4x1x3xf32>
  return
}

func.func @products(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>, %v: tensor<3xf32>, %x: tensor<5x2x3xf32>, %y: tensor<5x3x4xf32>, %image: tensor<1x8x8x4xf32>, %kernel: tensor<3x3x4x6xf32>, %pads: tensor<2x2xi64>, %square: tensor<3x3xf32>, %c: tensor<2x8xcomplex<f32>>, %r: tensor<2x8xf32>) {
  %0 = stablehlo.dot %a, %b : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %1 = stablehlo.dot %a, %v, precision = [HIGH, DEFAULT] : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  %2 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf64>
  %3 = stablehlo.dot_general %x, %y, batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [HIGHEST, HIGHEST] {my.note} : (tensor<5x2x3xf32>, tensor<5x3x4xf32>) -> tensor<5x2x4xf32>
  %4 = stablehlo.dot_general %v, %v, contracting_dims = [] x [], precision = [] : (tensor<3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  %5 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %6 = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %7 = "stablehlo.dot_general"(%a, %b, %a) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>, block_scaling_config = #stablehlo.block_scaling_config<lhs = #stablehlo.tensor_block_scaling_config<scale_idx = 2>>}> : (tensor<2x3xf32>, tensor<3x4xf32>, tensor<2x3xf32>) -> tensor<2x4xf32>
  %8 = stablehlo.einsum %a, %b, config = "ab,bc->ac" : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %9 = stablehlo.unary_einsum %a, config = "ab->a" : (tensor<2x3xf32>) -> tensor<2xf32>
  %10 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x8x4xf32>, tensor<3x3x4x6xf32>) -> tensor<1x6x6x6xf32>
  %11 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 1, 0, f]x[0, 1, i, o]->[f, b, 0, 1], window = {stride = [2, 1], pad = [[1, 1], [0, -1]], lhs_dilate = [1, 2], rhs_dilate = [2, 1], reverse = [true, false]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision DEFAULT>]} : (tensor<1x8x8x4xf32>, tensor<3x3x4x6xf32>) -> tensor<6x1x3x12xf32>
  %12 = stablehlo.convolution(%image, %kernel) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {reverse = [0, 1], pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x8x4xf32>, tensor<3x3x4x6xf32>) -> tensor<1x8x8x6xf32>
  %13 = stablehlo.convolution(%a, %b) dim_numbers = [b, f]x[i, o]->[b, f], window = {stride = [], pad = [], lhs_dilate = [], rhs_dilate = [], reverse = []} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %14 = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 1, kernel_input_feature_dimension = 0, kernel_output_feature_dimension = 1, output_batch_dimension = 0, output_feature_dimension = 1>, batch_group_count = 1 : i64, feature_group_count = 1 : i64}> : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %15 = "stablehlo.dynamic_conv"(%image, %kernel, %pads) <{dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>, batch_group_count = 1 : i64, feature_group_count = 1 : i64, window_strides = array<i64: 1, 1>}> : (tensor<1x8x8x4xf32>, tensor<3x3x4x6xf32>, tensor<2x2xi64>) -> tensor<1x?x?x6xf32>
  %16 = stablehlo.cholesky %square : tensor<3x3xf32>
  %17 = stablehlo.cholesky %square, lower = true : tensor<3x3xf32>
  %18 = stablehlo.cholesky %square, lower = false : tensor<3x3xf32>
  %19 = "stablehlo.triangular_solve"(%square, %b) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = false}> : (tensor<3x3xf32>, tensor<3x4xf32>) -> tensor<3x4xf32>
  %20 = stablehlo.fft %c, type = FFT, length = [8] : (tensor<2x8xcomplex<f32>>) -> tensor<2x8xcomplex<f32>>
  %21 = stablehlo.fft %r, type = RFFT, length = [2, 8] : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  %22 = stablehlo.fft %21, type = IRFFT, length = [2, 8] : (tensor<2x5xcomplex<f32>>) -> tensor<2x8xf32>
  %23 = "stablehlo.batch_norm_inference"(%a, %v, %v, %v, %v) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %24:3 = "stablehlo.batch_norm_training"(%a, %v, %v) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  %25:3 = "stablehlo.batch_norm_grad"(%a, %v, %v, %v, %a) <{epsilon = 1.0e-3 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

func.func @regions(%f: tensor<4x6xf32>, %i: tensor<4x6xi32>, %s: tensor<f32>, %n: tensor<i32>, %p: tensor<i1>) {
  %0 = stablehlo.reduce(%f init: %s) applies stablehlo.add across dimensions = [1] : (tensor<4x6xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = stablehlo.reduce(%f init: %s) applies stablehlo.maximum across dimensions = [] {my.note} : (tensor<4x6xf32>, tensor<f32>) -> tensor<4x6xf32>
  %2:2 = stablehlo.reduce(%f init: %s), (%i init: %n) across dimensions = [1, 0] {my.note} : (tensor<4x6xf32>, tensor<4x6xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
   reducer(%a: tensor<f32>, %b: tensor<f32>) (%c: tensor<i32>, %d: tensor<i32>) {
    %x = stablehlo.subtract %a, %b : tensor<f32>
    %y = stablehlo.subtract %d, %c : tensor<i32>
    stablehlo.return %x, %y : tensor<f32>, tensor<i32>
  }
  %3 = stablehlo.reduce(%f init: %s) across dimensions = [0] : (tensor<4x6xf32>, tensor<f32>) -> tensor<6xf32>
   reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %x = stablehlo.add %b, %a : tensor<f32>
    stablehlo.return %x : tensor<f32>
  }
  %4 = stablehlo.reduce(%f init: %s) across dimensions = [0] : (tensor<4x6xf32>, tensor<f32>) -> tensor<6xf32>
   reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %x = stablehlo.add %a, %b {my.note} : tensor<f32>
    stablehlo.return %x : tensor<f32>
  }
  %5 = stablehlo.reduce(%f init: %s) across dimensions = [0] : (tensor<4x6xf32>, tensor<f32>) -> tensor<6xf64>
   reducer(%a: tensor<f64>, %b: tensor<f64>) {
    %x = stablehlo.add %a, %b : tensor<f64>
    stablehlo.return %x : tensor<f64>
  }
  %6 = "stablehlo.reduce_window"(%f, %s) <{window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
  %7 = "stablehlo.reduce_window"(%f, %s) <{window_dimensions = array<i64: 2, 2>, base_dilations = array<i64: 2, 1>, window_dilations = array<i64: 1, 3>, padding = dense<[[1, 0], [2, 2]]> : tensor<2x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) : (tensor<4x6xf32>, tensor<f32>) -> tensor<7x7xf32>
  %8 = "stablehlo.select_and_scatter"(%f, %6, %s) <{window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) : (tensor<4x6xf32>, tensor<2x3xf32>, tensor<f32>) -> tensor<4x6xf32>
  %9:2 = "stablehlo.sort"(%f, %i) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>, %d: tensor<i32>):
    stablehlo.return %p : tensor<i1>
  }) : (tensor<4x6xf32>, tensor<4x6xi32>) -> (tensor<4x6xf32>, tensor<4x6xi32>)
  %10 = "stablehlo.map"(%f, %i) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<i32>):
    stablehlo.return %b : tensor<i32>
  }) : (tensor<4x6xf32>, tensor<4x6xi32>) -> tensor<4x6xi32>
  %11 = "stablehlo.if"(%p) ({
    stablehlo.return %s : tensor<f32>
  }, {
    stablehlo.return %s {my.note} : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  "stablehlo.case"(%n) ({
    stablehlo.return
  }, {
    stablehlo.return
  }, {
    stablehlo.return
  }) : (tensor<i32>) -> ()
  %12:2 = stablehlo.while(%count = %n, %state = %f) : tensor<i32>, tensor<4x6xf32> attributes {my.note}
  cond {
    %more = stablehlo.compare LT, %count, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %count, %n : tensor<i32>
    stablehlo.return %next, %state : tensor<i32>, tensor<4x6xf32>
  }
  stablehlo.while()
  cond {
    stablehlo.return %p : tensor<i1>
  } do {
    stablehlo.return
  }
  return
}

func.func private @callee(%x: tensor<2x4xf32>) -> tensor<2x4xf32> {
  return %x : tensor<2x4xf32>
}

func.func @calls(%f: tensor<2x4xf32>, %s: tensor<f32>, %shape: tensor<2xi64>, %state: tensor<2xui64>) {
  %0 = stablehlo.tuple %f, %s : tuple<tensor<2x4xf32>, tensor<f32>>
  %1 = stablehlo.tuple : tuple<>
  %2 = stablehlo.get_tuple_element %0[1] : (tuple<tensor<2x4xf32>, tensor<f32>>) -> tensor<f32>
  %3:2 = stablehlo.optimization_barrier %f, %s : tensor<2x4xf32>, tensor<f32>
  %4 = stablehlo.optimization_barrier {my.note} %f : tensor<2x4xf32>
  stablehlo.optimization_barrier()
  %5 = stablehlo.custom_call @plain(%f) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  stablehlo.custom_call @"needs quotes"() {has_side_effect = true, backend_config = "\00\FF", api_version = 2 : i32} : () -> ()
  %6 = stablehlo.custom_call @lib.ffi(%f) {api_version = 4 : i32, backend_config = {n = 1 : i32}, called_computations = [@callee], has_side_effect = false, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], result_layouts = [dense<[1, 0]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %7 = stablehlo.composite "my.op" %f {decomposition = @callee} : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %8 = stablehlo.composite "my.op" %f {composite_attributes = {k = 1}, decomposition = @callee, version = 2 : i32} : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %9 = "stablehlo.composite"(%f) <{name = "my.op", decomposition = @callee}> ({
  ^bb0(%a: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }, {
    stablehlo.return
  }) {my.note} : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %10 = stablehlo.rng %s, %s, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<?x?xf32>
  %11:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui32>)
  return
}

func.func @communication(%f: tensor<2x4xf32>) {
  %0 = stablehlo.create_token : !stablehlo.token
  %1 = stablehlo.after_all %0, %0 : !stablehlo.token
  %2 = stablehlo.after_all : !stablehlo.token
  %3:2 = "stablehlo.infeed"(%0) <{infeed_config = "x", layout = [[1, 0]]}> : (!stablehlo.token) -> (tensor<2x4xf32>, !stablehlo.token)
  %4 = "stablehlo.outfeed"(%f, %0) : (tensor<2x4xf32>, !stablehlo.token) -> !stablehlo.token
  %5 = "stablehlo.send"(%f, %0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true}> : (tensor<2x4xf32>, !stablehlo.token) -> !stablehlo.token
  %6:2 = "stablehlo.recv"(%0) <{channel_handle = #stablehlo.channel_handle<handle = 2, type = 1>, source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (!stablehlo.token) -> (tensor<2x4xf32>, !stablehlo.token)
  %7 = stablehlo.replica_id : tensor<ui32>
  %8 = stablehlo.partition_id : tensor<ui32>
  %9 = "stablehlo.all_gather"(%f) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, use_global_device_ids}> : (tensor<2x4xf32>) -> tensor<4x4xf32>
  %10:2 = "stablehlo.all_reduce"(%f, %f) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<2x4xf32>, tensor<2x4xf32>) -> (tensor<2x4xf32>, tensor<2x4xf32>)
  %11 = "stablehlo.reduce_scatter"(%f) <{scatter_dimension = 1 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<2x4xf32>) -> tensor<2x2xf32>
  %12 = "stablehlo.all_to_all"(%f) <{split_dimension = 1 : i64, concat_dimension = 0 : i64, split_count = 2 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x4xf32>) -> tensor<4x2xf32>
  %13 = "stablehlo.collective_broadcast"(%f) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %14 = "stablehlo.collective_permute"(%f) <{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %15 = "stablehlo.collective_reduce"(%f) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %a : tensor<f32>
  }) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %16 = "stablehlo.cross-replica-sum"(%f) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x4xf32>) -> tensor<2x4xf32>
  %17 = "stablehlo.async_start"(%f) ({
  ^bb0(%a: tensor<2x4xf32>):
    %x = "stablehlo.collective_permute"(%a) <{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x4xf32>) -> tensor<2x4xf32>
    stablehlo.return %x : tensor<2x4xf32>
  }) : (tensor<2x4xf32>) -> !stablehlo.future<tensor<2x4xf32>>
  %18 = "stablehlo.async_done"(%17) : (!stablehlo.future<tensor<2x4xf32>>) -> tensor<2x4xf32>
  return
}
