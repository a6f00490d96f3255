#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

// CHECK-LABEL: @dynamic
// CHECK: %[[N:.*]] = tensor.dim %x
// CHECK: %[[OUT:.*]] = tensor.empty(%[[N]]) : tensor<2x?xf32>
// CHECK: linalg.generic {{.*}}["parallel", "parallel"]} ins(%x : {{.*}} outs(%[[OUT]]
// CHECK-NEXT: ^bb0(%[[E:.*]]: f32, %{{.*}}: f32)
// CHECK-NEXT: %[[Y:.*]] = math.atan %[[E]]
// CHECK-NEXT: linalg.yield %[[Y]]
func.func @dynamic(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %y = chlo.atan %x : tensor<2x?xf32> -> tensor<2x?xf32>
  return %y : tensor<2x?xf32>
}

// CHECK-LABEL: @rank_0
// CHECK: iterator_types = []
// CHECK: arith.mulf
func.func @rank_0(%e: f64) -> tensor<f64> {
  %x = tensor.from_elements %e : tensor<f64>
  %y = chlo.square %x : tensor<f64> -> tensor<f64>
  return %y : tensor<f64>
}

// CHECK-LABEL: @predicate
// CHECK: tensor.empty() : tensor<3xi1>
// CHECK: math.isinf
// CHECK: arith.cmpf olt
func.func @predicate(%x: tensor<3xf32>) -> tensor<3xi1> {
  %y = chlo.is_neg_inf %x : tensor<3xf32> -> tensor<3xi1>
  return %y : tensor<3xi1>
}

// CHECK-LABEL: @no_scalar_op
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
// CHECK: chlo.bessel_i1e %{{.*}} : tensor<f32>
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
// CHECK: chlo.conj %{{.*}} : tensor<complex<f32>>
func.func @no_scalar_op(%x: tensor<3xf32>, %z: tensor<3xcomplex<f32>>) -> (tensor<3xf32>, tensor<3xcomplex<f32>>) {
  %y = chlo.bessel_i1e %x : tensor<3xf32> -> tensor<3xf32>
  %w = chlo.conj %z : tensor<3xcomplex<f32>> -> tensor<3xcomplex<f32>>
  return %y, %w : tensor<3xf32>, tensor<3xcomplex<f32>>
}

// CHECK-LABEL: @stored_entries
// CHECK: sparse_tensor.unary
// CHECK: %[[Y:.*]] = math.erf
// CHECK-NEXT: sparse_tensor.yield %[[Y]]
func.func @stored_entries(%x: tensor<?x3xf32, #rows>) -> tensor<?x3xf32, #rows> {
  %y = chlo.erf %x : tensor<?x3xf32, #rows> -> tensor<?x3xf32, #rows>
  return %y : tensor<?x3xf32, #rows>
}

// CHECK-LABEL: @not_zero_at_zero
// CHECK: sparse_tensor.convert %x
// CHECK-NOT: sparse_tensor.unary
// CHECK: math.cosh
// CHECK: sparse_tensor.convert
func.func @not_zero_at_zero(%x: tensor<2x3xf32, #rows>) -> tensor<2x3xf32, #rows> {
  %y = chlo.cosh %x : tensor<2x3xf32, #rows> -> tensor<2x3xf32, #rows>
  return %y : tensor<2x3xf32, #rows>
}

// CHECK-LABEL: @already_in_a_body
// CHECK: linalg.generic
// CHECK-NOT: linalg.generic
// CHECK: math.asinh
func.func @already_in_a_body(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<3xf32>) {
  ^bb0(%e: f32):
    %t = tensor.from_elements %e : tensor<f32>
    %u = chlo.asinh %t : tensor<f32> -> tensor<f32>
    %v = tensor.extract %u[] : tensor<f32>
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// CHECK-LABEL: @miss_unranked
// CHECK-NEXT: chlo.atan %x
func.func @miss_unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  %y = chlo.atan %x : tensor<*xf32> -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// CHECK-LABEL: @miss_binary
// CHECK-NEXT: chlo.next_after
func.func @miss_binary(%x: tensor<3xf32>, %y: tensor<3xf32>) -> tensor<3xf32> {
  %z = chlo.next_after %x, %y : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
  return %z : tensor<3xf32>
}
