// Every chlo op, and every optional piece of its syntax.
func.func @all(%f: tensor<2x3xf32>, %i: tensor<2x3xi32>, %b: tensor<2x3xi1>, %c: tensor<2x3xcomplex<f32>>, %row: tensor<3xf32>, %column: tensor<2xf32>, %ints: tensor<1x3xi32>, %any: tensor<*xf32>, %d: tensor<?x1xf32>, %groups: tensor<4x3x5xf32>, %sizes: tensor<4xi32>) {
  %0 = chlo.acos %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %1 = chlo.acosh %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %2 = chlo.asin %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %3 = chlo.asinh %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %4 = chlo.atan %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %5 = chlo.atanh %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %6 = chlo.bessel_i1e %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %7 = chlo.conj %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %8 = chlo.cosh %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %9 = chlo.digamma %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %10 = chlo.erf %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %11 = chlo.erf_inv %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %12 = chlo.erfc %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %13 = chlo.lgamma %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %14 = chlo.sinh %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %15 = chlo.square %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %16 = chlo.tan %f : tensor<2x3xf32> -> tensor<2x3xf32>
  %17 = chlo._asin_acos_kernel %c : tensor<2x3xcomplex<f32>> -> tensor<2x3xcomplex<f32>>
  %18 = chlo.asin %any {my.note} : tensor<*xf32> -> tensor<*xf32>
  %19 = chlo.is_inf %f : tensor<2x3xf32> -> tensor<2x3xi1>
  %20 = chlo.is_neg_inf %f : tensor<2x3xf32> -> tensor<2x3xi1>
  %21 = chlo.is_pos_inf %f : tensor<2x3xf32> -> tensor<2x3xi1>
  %22 = chlo.next_after %f, %f : tensor<2x3xf32>, tensor<2x3xf32> -> tensor<2x3xf32>
  %23 = chlo.polygamma %f, %f : tensor<2x3xf32>, tensor<2x3xf32> -> tensor<2x3xf32>
  %24 = chlo.zeta %f, %f : tensor<2x3xf32>, tensor<2x3xf32> -> tensor<2x3xf32>
  %25 = chlo.mulhi %i, %i : tensor<2x3xi32>, tensor<2x3xi32> -> tensor<2x3xi32>
  %26 = chlo.broadcast_add %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %27 = chlo.broadcast_atan2 %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %28 = chlo.broadcast_divide %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %29 = chlo.broadcast_maximum %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %30 = chlo.broadcast_minimum %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %31 = chlo.broadcast_multiply %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %32 = chlo.broadcast_next_after %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %33 = chlo.broadcast_polygamma %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %34 = chlo.broadcast_power %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %35 = chlo.broadcast_remainder %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %36 = chlo.broadcast_subtract %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %37 = chlo.broadcast_zeta %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %38 = chlo.broadcast_and %ints, %i : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %39 = chlo.broadcast_or %ints, %i : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %40 = chlo.broadcast_xor %ints, %i : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %41 = chlo.broadcast_shift_left %ints, %i : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %42 = chlo.broadcast_shift_right_arithmetic %ints, %i : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %43 = chlo.broadcast_shift_right_logical %ints, %i : (tensor<1x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %44 = chlo.broadcast_add %column, %f {broadcast_dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %45 = chlo.broadcast_add %d, %row : (tensor<?x1xf32>, tensor<3xf32>) -> tensor<?x3xf32>
  %46 = chlo.broadcast_add %any, %row : (tensor<*xf32>, tensor<3xf32>) -> tensor<*xf32>
  %47 = chlo.broadcast_complex %f, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xcomplex<f32>>
  %48 = chlo.broadcast_compare %f, %row {comparison_direction = #chlo<comparison_direction LT>, compare_type = #chlo<comparison_type FLOAT>} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  %49 = chlo.broadcast_select %b, %row, %row : (tensor<2x3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %50 = chlo.constant dense<1.5> : tensor<2xf32>
  %51 = chlo.constant {my.note} dense<1> : tensor<i8>
  %52 = "chlo.constant_like"(%d) <{value = 2 : i32}> : (tensor<?x1xf32>) -> tensor<?x1xi32>
  %53 = "chlo.ragged_dot"(%f, %groups, %sizes) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>, precision_config = [#chlo<precision HIGH>, #chlo<precision DEFAULT>]}> : (tensor<2x3xf32>, tensor<4x3x5xf32>, tensor<4xi32>) -> tensor<2x5xf32>
  %values, %indices = chlo.top_k(%f, k = 2) : tensor<2x3xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
  %unstable:2 = "chlo.top_k"(%f) <{k = 1 : i64, is_stable = false}> {my.note} : (tensor<2x3xf32>) -> (tensor<2x1xf32>, tensor<2x1xi32>)
  %sums:2 = "chlo.scan"(%f, %row) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: tensor<3xf32>, %carry: tensor<3xf32>):
    %sum = stablehlo.add %x, %carry : tensor<3xf32>
    stablehlo.return %sum, %sum : tensor<3xf32>, tensor<3xf32>
  }) : (tensor<2x3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>)
  %last = "chlo.scan"(%f, %row) <{dimension = 0 : i64, is_reverse = true, is_associative = false, scan_dim_size = 2 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%x: tensor<3xf32>, %carry: tensor<3xf32>):
    stablehlo.return %x : tensor<3xf32>
  }) {my.note} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}
