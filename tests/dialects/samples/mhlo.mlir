// What mhlo has beyond stablehlo. The tests get the rest by converting stablehlo.mlir.
func.func @own(%f: tensor<2x3xf32>, %i: tensor<2x3xui32>, %row: tensor<3xf32>, %token: !mhlo.token, %shape: tensor<?xindex>, %groups: tensor<4x3x5xf32>, %sizes: tensor<4xi32>) {
  %0 = mhlo.acos %f : tensor<2x3xf32>
  %1 = mhlo.acosh %f : tensor<2x3xf32>
  %2 = mhlo.asin %f : tensor<2x3xf32>
  %3 = mhlo.asinh %f : tensor<2x3xf32>
  %4 = mhlo.atanh %f : tensor<2x3xf32>
  %5 = mhlo.cosh %f : tensor<2x3xf32>
  %6 = mhlo.sinh %f : tensor<2x3xf32>
  %7 = mhlo.erf %f : tensor<2x3xf32>
  %8 = mhlo.mulhi %i, %i : tensor<2x3xui32>
  %9 = mhlo.copy %f : tensor<2x3xf32>
  %10 = "mhlo.bitcast"(%f) : (tensor<2x3xf32>) -> tensor<6xf32>
  %11 = "mhlo.add_dependency"(%f, %token) : (tensor<2x3xf32>, !mhlo.token) -> tensor<2x3xf32>
  %12 = "mhlo.stochastic_convert"(%f, %i) : (tensor<2x3xf32>, tensor<2x3xui32>) -> tensor<2x3xi8>
  %13:2 = mhlo.topk(%f, k = 2) : tensor<2x3xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
  %14:2 = "mhlo.topk"(%f) <{k = 2 : i64, largest = false, is_stable = false}> : (tensor<2x3xf32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  %15:2 = "mhlo.minimum_broadcast_shapes"(%shape, %shape) : (tensor<?xindex>, tensor<?xindex>) -> (tensor<?xindex>, tensor<?xindex>)
  "mhlo.trace"(%f) <{tag = "here"}> : (tensor<2x3xf32>) -> ()
  %16 = "mhlo.xla.rng_get_and_update_state"() <{delta = 4 : i64}> : () -> tensor<2xui64>
  %17 = "mhlo.fusion"(%f) <{fusion_kind = #mhlo<fusion_kind kLoop>}> ({
  ^bb0(%x: tensor<2x3xf32>):
    mhlo.return %x : tensor<2x3xf32>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %18 = "mhlo.ragged_dot"(%f, %groups, %sizes) <{ragged_dot_dimension_numbers = #mhlo.ragged_dot<dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<2x3xf32>, tensor<4x3x5xf32>, tensor<4xi32>) -> tensor<2x5xf32>
  %19:2 = "mhlo.scan"(%f, %row) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: tensor<3xf32>, %carry: tensor<3xf32>):
    mhlo.return %x, %carry : tensor<3xf32>, tensor<3xf32>
  }) : (tensor<2x3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>)
  %20 = mhlo.custom_call @late(%f) {custom_call_schedule = #mhlo<custom_call_schedule LATEST>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
