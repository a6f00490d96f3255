#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>

// CHECK-LABEL: @sparse
// CHECK: %[[N:.*]] = tensor.dim %x
// CHECK: %[[OUT:.*]] = bufferization.alloc_tensor(%[[N]])
// CHECK: linalg.generic {{.*}} ins(%x : {{.*}} outs(%[[OUT]]
// CHECK: sparse_tensor.unary
// CHECK: %[[IN:.*]] = tensor.from_elements
// CHECK-NEXT: %[[Y:.*]] = chlo.asinh %[[IN]] : tensor<f32>
// CHECK-NEXT: %[[E:.*]] = tensor.extract %[[Y]][]
// CHECK-NEXT: sparse_tensor.yield %[[E]]
// CHECK: absent = {
// CHECK-NEXT: }
func.func @sparse(%x: tensor<?x3xf32, #rows>) -> tensor<?x3xf32, #rows> {
  %y = chlo.asinh %x : tensor<?x3xf32, #rows> -> tensor<?x3xf32, #rows>
  return %y : tensor<?x3xf32, #rows>
}

// CHECK-LABEL: @to_dense
// CHECK: %[[ZERO:.*]] = arith.constant 0.0
// CHECK: %[[OUT:.*]] = linalg.fill ins(%[[ZERO]]
// CHECK: linalg.generic {{.*}} outs(%[[OUT]]
func.func @to_dense(%x: tensor<2x3xf64, #rows>) -> tensor<2x3xf64> {
  %y = chlo.bessel_i1e %x : tensor<2x3xf64, #rows> -> tensor<2x3xf64>
  return %y : tensor<2x3xf64>
}

// CHECK-LABEL: @complex_to_dense
// CHECK: linalg.fill ins(%{{.*}} : complex<f32>)
// CHECK: sparse_tensor.unary %{{.*}} : complex<f32> to complex<f32>
func.func @complex_to_dense(%x: tensor<2x3xcomplex<f32>, #rows>) -> tensor<2x3xcomplex<f32>> {
  %y = chlo.atan %x : tensor<2x3xcomplex<f32>, #rows> -> tensor<2x3xcomplex<f32>>
  return %y : tensor<2x3xcomplex<f32>>
}

// CHECK-LABEL: @from_dense
// CHECK: bufferization.alloc_tensor()
// CHECK: sparse_tensor.unary
func.func @from_dense(%x: tensor<2x3xf32>) -> tensor<2x3xf32, #rows> {
  %y = chlo.atan %x : tensor<2x3xf32> -> tensor<2x3xf32, #rows>
  return %y : tensor<2x3xf32, #rows>
}

// CHECK-LABEL: @miss_dense
// CHECK-NEXT: chlo.atan %x
// CHECK-NEXT: chlo.atan %e
func.func @miss_dense(%x: tensor<3xf32>, %e: tensor<3xf32, "other">) -> (tensor<3xf32>, tensor<3xf32, "other">) {
  %y = chlo.atan %x : tensor<3xf32> -> tensor<3xf32>
  %z = chlo.atan %e : tensor<3xf32, "other"> -> tensor<3xf32, "other">
  return %y, %z : tensor<3xf32>, tensor<3xf32, "other">
}

// CHECK-LABEL: @miss_not_zero_at_zero
// CHECK-NEXT: chlo.cosh %x
func.func @miss_not_zero_at_zero(%x: tensor<2x3xf32, #rows>) -> tensor<2x3xf32, #rows> {
  %y = chlo.cosh %x : tensor<2x3xf32, #rows> -> tensor<2x3xf32, #rows>
  return %y : tensor<2x3xf32, #rows>
}

// CHECK-LABEL: @miss_unranked
// CHECK-NEXT: chlo.asin %x
func.func @miss_unranked(%x: tensor<2x3xf32, #rows>) -> tensor<*xf32> {
  %y = chlo.asin %x : tensor<2x3xf32, #rows> -> tensor<*xf32>
  return %y : tensor<*xf32>
}
