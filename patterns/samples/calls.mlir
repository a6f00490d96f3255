// Programs for `rwr check` to try the rules of calls.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @relu_twice(
// CHECK-NEXT: stablehlo.constant dense<0.0
// CHECK-NEXT: stablehlo.maximum %x
// CHECK-NEXT: stablehlo.maximum %y
// CHECK-NEXT: return
func.func @relu_twice(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = call @relu(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = call @relu(%y) : (tensor<4xf32>) -> tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @nested(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.maximum %x
// CHECK-NEXT: stablehlo.negate
// CHECK-NEXT: return
func.func @nested(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %a:2 = call @outer(%x) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %a#1, %a#0 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: func.func @miss_recursive(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.and
// CHECK-NEXT: call @count_down
// CHECK-NEXT: return
func.func @miss_recursive(%n: tensor<i32>) -> tensor<i32> {
  %mask = stablehlo.constant dense<3> : tensor<i32>
  %few = stablehlo.and %n, %mask : tensor<i32>
  %a = call @count_down(%few) : (tensor<i32>) -> tensor<i32>
  return %a : tensor<i32>
}

// CHECK-LABEL: func.func @miss_public(
// CHECK-NEXT: call @miss_sharded_call
// CHECK-NEXT: return
func.func @miss_public(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = call @miss_sharded_call(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK-LABEL: func.func @miss_sharded_call(
// CHECK-NEXT: call @magnitude
// CHECK-NEXT: return
func.func @miss_sharded_call(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = call @magnitude(%x) {mhlo.sharding = "{replicated}"} : (tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK-LABEL: func.func @miss_sharded_argument(
// CHECK-NEXT: call @sharded
// CHECK-NEXT: return
func.func @miss_sharded_argument(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = call @sharded(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK-LABEL: func.func @miss_decomposition(
// CHECK-NEXT: stablehlo.composite
// CHECK-NEXT: return
func.func @miss_decomposition(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.composite "my.sine" %x {decomposition = @sine} : (tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK-NOT: @relu
func.func private @relu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %zeros = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> tensor<4xf32>
  %a = stablehlo.maximum %x, %zeros : tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK-NOT: @outer
func.func private @outer(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = call @relu(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.negate %a : tensor<4xf32>
  return %b, %x : tensor<4xf32>, tensor<4xf32>
}

// CHECK: private @count_down
func.func private @count_down(%n: tensor<i32>) -> tensor<i32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %done = stablehlo.compare LT, %n, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %a = "stablehlo.if"(%done) ({
    stablehlo.return %n : tensor<i32>
  }, {
    %less = stablehlo.subtract %n, %one : tensor<i32>
    %b = func.call @count_down(%less) : (tensor<i32>) -> tensor<i32>
    stablehlo.return %b : tensor<i32>
  }) : (tensor<i1>) -> tensor<i32>
  return %a : tensor<i32>
}

// CHECK: private @magnitude
func.func private @magnitude(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.abs %x : tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK: private @sharded
func.func private @sharded(%x: tensor<4xf32> {mhlo.sharding = "{replicated}"}) -> tensor<4xf32> {
  %a = stablehlo.abs %x : tensor<4xf32>
  return %a : tensor<4xf32>
}

// CHECK: private @sine
func.func private @sine(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.sine %x : tensor<4xf32>
  return %a : tensor<4xf32>
}
