// CHECK-LABEL: @wrapping(%a: tensor<4xi8>, %b: tensor<4xi8>) -> tensor<4xi8>
// CHECK-NEXT: stablehlo.constant dense<-56> : tensor<4xi8>
// CHECK-NEXT: stablehlo.multiply %a, %c : tensor<4xi8>
// CHECK-NEXT: stablehlo.shift_right_logical
// CHECK-NEXT: return
func.func @wrapping(%a: tensor<4xui8>, %b: tensor<4xui8>) -> tensor<4xui8> {
  %c = stablehlo.constant dense<200> : tensor<4xui8>
  %p = stablehlo.multiply %a, %c : tensor<4xui8>
  %s = stablehlo.shift_right_logical %p, %b : tensor<4xui8>
  return %s : tensor<4xui8>
}

// CHECK-LABEL: @wider
// CHECK: stablehlo.constant dense<255> : tensor<4xi16>
// CHECK: stablehlo.divide %{{.*}} : tensor<4xi16>
// CHECK: stablehlo.clamp %{{.*}} -> tensor<4xi16>
func.func @wider(%a: tensor<4xui8>, %b: tensor<4xui8>, %low: tensor<ui8>) -> (tensor<4xui8>, tensor<4xui8>) {
  %one = stablehlo.constant dense<1> : tensor<4xui8>
  %odd = stablehlo.or %b, %one : tensor<4xui8>
  %q = stablehlo.divide %a, %odd : tensor<4xui8>
  %c = stablehlo.clamp %low, %a, %b : (tensor<ui8>, tensor<4xui8>, tensor<4xui8>) -> tensor<4xui8>
  return %q, %c : tensor<4xui8>, tensor<4xui8>
}

// CHECK-LABEL: @compare
// CHECK-NEXT: stablehlo.compare EQ, %a, %b, SIGNED
// CHECK: stablehlo.compare LT, {{.*}} : (tensor<4xi64>, tensor<4xi64>)
func.func @compare(%a: tensor<4xui32>, %b: tensor<4xui32>) -> (tensor<4xi1>, tensor<4xi1>) {
  %eq = stablehlo.compare EQ, %a, %b, UNSIGNED : (tensor<4xui32>, tensor<4xui32>) -> tensor<4xi1>
  %lt = stablehlo.compare LT, %a, %b : (tensor<4xui32>, tensor<4xui32>) -> tensor<4xi1>
  return %eq, %lt : tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @convert
// CHECK: stablehlo.and
// CHECK: stablehlo.convert {{.*}} (tensor<4xi16>) -> tensor<4xf32>
// CHECK: stablehlo.clamp
// CHECK: stablehlo.convert {{.*}} (tensor<4xi16>) -> tensor<4xi8>
func.func @convert(%a: tensor<4xui8>) -> (tensor<4xf32>, tensor<4xui8>, tensor<4xui64>) {
  %f = stablehlo.convert %a : (tensor<4xui8>) -> tensor<4xf32>
  %b = stablehlo.convert %f : (tensor<4xf32>) -> tensor<4xui8>
  %w = stablehlo.convert %a : (tensor<4xui8>) -> tensor<4xui64>
  return %f, %b, %w : tensor<4xf32>, tensor<4xui8>, tensor<4xui64>
}

// CHECK-LABEL: @index
// CHECK: stablehlo.dynamic_slice %a, {{.*}} (tensor<4xi8>, tensor<i16>)
func.func @index(%a: tensor<4xui8>, %i: tensor<ui8>) -> tensor<2xui8> {
  %s = stablehlo.dynamic_slice %a, %i, sizes = [2] : (tensor<4xui8>, tensor<ui8>) -> tensor<2xui8>
  return %s : tensor<2xui8>
}

// CHECK-LABEL: @region
// CHECK-NOT: ui
// CHECK: return
func.func @region(%a: tensor<4xui8>) -> tensor<ui8> {
  %zero = stablehlo.constant dense<0> : tensor<ui8>
  %m = stablehlo.reduce(%a init: %zero) applies stablehlo.maximum across dimensions = [0] : (tensor<4xui8>, tensor<ui8>) -> tensor<ui8>
  return %m : tensor<ui8>
}

// CHECK-LABEL: @casts
// CHECK-NEXT: arith.addi %a, %a
// CHECK-NEXT: return
func.func @casts(%a: si8) -> ui8 {
  %i = builtin.unrealized_conversion_cast %a : si8 to i8
  %s = arith.addi %i, %i : i8
  %u = builtin.unrealized_conversion_cast %s : i8 to ui8
  return %u : ui8
}

// CHECK-LABEL: @miss_cast_changes_more
// CHECK-NEXT: unrealized_conversion_cast %a : i8 to i16
func.func @miss_cast_changes_more(%a: ui8) -> i16 {
  %i = builtin.unrealized_conversion_cast %a : ui8 to i16
  return %i : i16
}

// CHECK-LABEL: @miss_low_bits_need_no_widening
// CHECK-NEXT: stablehlo.convert %a : (tensor<?xi64>) -> tensor<?xi8>
// CHECK-NEXT: stablehlo.convert %b : (tensor<?xi8>) -> tensor<?xi32>
// CHECK-NEXT: stablehlo.dynamic_slice %a, %i
func.func @miss_low_bits_need_no_widening(%a: tensor<?xui64>, %b: tensor<?xi8>, %i: tensor<i32>) -> (tensor<?xui8>, tensor<?xui32>, tensor<1xui64>) {
  %n = stablehlo.convert %a : (tensor<?xui64>) -> tensor<?xui8>
  %w = stablehlo.convert %b : (tensor<?xi8>) -> tensor<?xui32>
  %s = stablehlo.dynamic_slice %a, %i, sizes = [1] : (tensor<?xui64>, tensor<i32>) -> tensor<1xui64>
  return %n, %w, %s : tensor<?xui8>, tensor<?xui32>, tensor<1xui64>
}

// CHECK-LABEL: @miss_signless_already
// CHECK-NEXT: stablehlo.maximum %a, %b : tensor<4xi8>
func.func @miss_signless_already(%a: tensor<4xi8>, %b: tensor<4xi8>) -> tensor<4xi8> {
  %m = stablehlo.maximum %a, %b : tensor<4xi8>
  return %m : tensor<4xi8>
}
