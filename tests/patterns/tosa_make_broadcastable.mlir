// CHECK-LABEL: @leading_ones
// CHECK: %[[S:.*]] = tosa.const_shape {values = dense<[1, 3, 1]> : tensor<3xindex>}
// CHECK: %[[R:.*]] = tosa.reshape %b, %[[S]] {{.*}} -> tensor<1x3x1xf32>
// CHECK: tosa.add %[[R]], %a
func.func @leading_ones(%a: tensor<3x3x4xf32>, %b: tensor<3x1xf32>) -> tensor<3x3x4xf32> {
  %r = tosa.add %b, %a : (tensor<3x1xf32>, tensor<3x3x4xf32>) -> tensor<3x3x4xf32>
  return %r : tensor<3x3x4xf32>
}

// CHECK-LABEL: @placements
// CHECK: tosa.reshape %a{{.*}} -> tensor<2x1x1xi32>
// CHECK: tosa.reshape %b{{.*}} -> tensor<1x3x1xi32>
// CHECK: tosa.reshape %ac{{.*}} -> tensor<2x1x4xi32>
func.func @placements(%x: tensor<2x3x4xi32>, %a: tensor<2xi32>, %b: tensor<3xi32>, %ac: tensor<2x4xi32>) -> tensor<2x3x4xi32> {
  %0 = tosa.bitwise_xor %x, %a : (tensor<2x3x4xi32>, tensor<2xi32>) -> tensor<2x3x4xi32>
  %1 = tosa.bitwise_or %0, %b : (tensor<2x3x4xi32>, tensor<3xi32>) -> tensor<2x3x4xi32>
  %2 = tosa.minimum %1, %ac : (tensor<2x3x4xi32>, tensor<2x4xi32>) -> tensor<2x3x4xi32>
  return %2 : tensor<2x3x4xi32>
}

// CHECK-LABEL: @attributes
// CHECK: tosa.reshape %b{{.*}} -> tensor<1x1xi32>
// CHECK: tosa.arithmetic_right_shift {{.*}} {round = true, tag = "kept"}
func.func @attributes(%a: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %b = "tosa.const"() <{values = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %r = tosa.arithmetic_right_shift %a, %b {round = true, tag = "kept"} : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}

// CHECK-LABEL: @select
// CHECK: %[[C:.*]] = tosa.reshape %c{{.*}} -> tensor<1x3xi1>
// CHECK: %[[B:.*]] = tosa.reshape %b{{.*}} -> tensor<1x1xf32>
// CHECK: tosa.select %[[C]], %a, %[[B]]
func.func @select(%c: tensor<3xi1>, %a: tensor<2x3xf32>, %b: tensor<f32>) -> tensor<2x3xf32> {
  %r = tosa.select %c, %a, %b : (tensor<3xi1>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

// CHECK-LABEL: @dynamic_sizes
// CHECK: tosa.const_shape {values = dense<[1, 1, -1]>
// CHECK: tensor.expand_shape %c {{\[\[}}0, 1], [2]] output_shape [1, %{{.*}}, %{{.*}}] : tensor<?x?xf32> into tensor<1x?x?xf32>
func.func @dynamic_sizes(%a: tensor<2x?x?xf32>, %b: tensor<?xf32>, %c: tensor<?x?xf32>) -> tensor<2x?x?xf32> {
  %0 = tosa.sub %a, %b : (tensor<2x?x?xf32>, tensor<?xf32>) -> tensor<2x?x?xf32>
  %1 = tosa.sub %0, %c : (tensor<2x?x?xf32>, tensor<?x?xf32>) -> tensor<2x?x?xf32>
  return %1 : tensor<2x?x?xf32>
}

// CHECK-LABEL: @miss_equal_ranks
// CHECK-NOT: tosa.reshape
func.func @miss_equal_ranks(%a: tensor<2x3xi32>, %b: tensor<1x3xi32>, %c: tensor<1x1xi1>) -> tensor<2x3xi32> {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.mul %a, %b, %shift : (tensor<2x3xi32>, tensor<1x3xi32>, tensor<1xi8>) -> tensor<2x3xi32>
  %1 = tosa.select %c, %0, %b : (tensor<1x1xi1>, tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// CHECK-LABEL: @miss_unranked
// CHECK-NOT: tosa.reshape
func.func @miss_unranked(%a: tensor<*xf32>, %b: tensor<3xf32>) -> tensor<*xf32> {
  %r = tosa.add %a, %b : (tensor<*xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}
