// Programs for `rwr check` to try the rules of elementwise.rwr on. The CHECK lines give what stablehlo_simplify makes of
// each, and a `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @signed_zeros(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.add %x, %plus
// CHECK-NEXT: stablehlo.multiply %x, %plus
// CHECK-NEXT: stablehlo.subtract %x, %x
// CHECK-NEXT: return %x,
func.func @signed_zeros(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  %plus = stablehlo.constant dense<0.0> : tensor<2xf32>
  %minus = stablehlo.constant dense<-0.0> : tensor<2xf32>
  %a = stablehlo.add %minus, %x : tensor<2xf32>
  %b = stablehlo.add %x, %plus : tensor<2xf32>
  %c = stablehlo.multiply %x, %plus : tensor<2xf32>
  %d = stablehlo.subtract %x, %x : tensor<2xf32>
  return %a, %b, %c, %d : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func.func @all_bits(
// CHECK-NEXT: stablehlo.constant dense<1>
// CHECK-NEXT: stablehlo.and %x, %one
// CHECK-NEXT: return %x, %p,
func.func @all_bits(%x: tensor<2xui8>, %p: tensor<2xi1>) -> (tensor<2xui8>, tensor<2xi1>, tensor<2xui8>) {
  %full = stablehlo.constant dense<255> : tensor<2xui8>
  %true = stablehlo.constant dense<true> : tensor<2xi1>
  %one = stablehlo.constant dense<1> : tensor<2xui8>
  %a = stablehlo.and %x, %full : tensor<2xui8>
  %b = stablehlo.and %true, %p : tensor<2xi1>
  %c = stablehlo.and %x, %one : tensor<2xui8>
  return %a, %b, %c : tensor<2xui8>, tensor<2xi1>, tensor<2xui8>
}

// CHECK-LABEL: func.func @miss_complex_one(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.multiply
// CHECK-NEXT: return
func.func @miss_complex_one(%z: tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>> {
  %one = stablehlo.constant dense<(1.0, 0.0)> : tensor<2xcomplex<f32>>
  %a = stablehlo.multiply %z, %one : tensor<2xcomplex<f32>>
  return %a : tensor<2xcomplex<f32>>
}

// CHECK-LABEL: func.func @convert_trips(
// CHECK-NEXT: stablehlo.convert %y
// CHECK-NEXT: stablehlo.convert %c
// CHECK-NEXT: return %x,
func.func @convert_trips(%x: tensor<2xbf16>, %y: tensor<2xf32>) -> (tensor<2xbf16>, tensor<2xf32>) {
  %a = stablehlo.convert %x : (tensor<2xbf16>) -> tensor<2xf32>
  %b = stablehlo.convert %a : (tensor<2xf32>) -> tensor<2xbf16>
  %c = stablehlo.convert %y : (tensor<2xf32>) -> tensor<2xbf16>
  %d = stablehlo.convert %c : (tensor<2xbf16>) -> tensor<2xf32>
  return %b, %d : tensor<2xbf16>, tensor<2xf32>
}

// CHECK-LABEL: func.func @miss_sign_change(
// CHECK-NEXT: stablehlo.convert
// CHECK-NEXT: stablehlo.convert
// CHECK-NEXT: return
func.func @miss_sign_change(%x: tensor<2xi8>) -> tensor<2xi32> {
  %a = stablehlo.convert %x : (tensor<2xi8>) -> tensor<2xui16>
  %b = stablehlo.convert %a : (tensor<2xui16>) -> tensor<2xi32>
  return %b : tensor<2xi32>
}

// CHECK-LABEL: func.func @mask_as_number(
// CHECK-NEXT: return %p, %p
func.func @mask_as_number(%p: tensor<2xi1>) -> (tensor<2xi1>, tensor<2xi1>) {
  %zero = stablehlo.constant dense<0.0> : tensor<2xf32>
  %one = stablehlo.constant dense<1.0> : tensor<2xf32>
  %number = stablehlo.convert %p : (tensor<2xi1>) -> tensor<2xf32>
  %a = stablehlo.compare NE, %number, %zero : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %b = stablehlo.compare EQ, %one, %number : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return %a, %b : tensor<2xi1>, tensor<2xi1>
}

// CHECK-LABEL: func.func @select_least(
// CHECK-NEXT: stablehlo.minimum
// CHECK-NEXT: return
func.func @select_least(%x: tensor<2xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %p = stablehlo.compare GT, %x, %y, SIGNED : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  %a = stablehlo.select %p, %y, %x : tensor<2xi1>, tensor<2xi32>
  return %a : tensor<2xi32>
}

// CHECK-LABEL: func.func @miss_float_select(
// CHECK-NEXT: stablehlo.compare
// CHECK-NEXT: stablehlo.select
// CHECK-NEXT: return
func.func @miss_float_select(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %p = stablehlo.compare GT, %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %a = stablehlo.select %p, %y, %x : tensor<2xi1>, tensor<2xf32>
  return %a : tensor<2xf32>
}

// CHECK-LABEL: func.func @negated_mask(
// CHECK-NEXT: stablehlo.broadcast_in_dim %p
// CHECK-NEXT: stablehlo.select {{.*}}, %y, %x
// CHECK-NEXT: return
func.func @negated_mask(%p: tensor<2xi1>, %x: tensor<2x3xf32>, %y: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %not = stablehlo.not %p : tensor<2xi1>
  %mask = stablehlo.broadcast_in_dim %not, dims = [0] : (tensor<2xi1>) -> tensor<2x3xi1>
  %a = stablehlo.select %mask, %x, %y : tensor<2x3xi1>, tensor<2x3xf32>
  return %a : tensor<2x3xf32>
}

// CHECK-LABEL: func.func @sharding_moves(
// CHECK-NEXT: stablehlo.abs %x {mhlo.sharding
// CHECK-NEXT: return
func.func @sharding_moves(%x: tensor<2xi32>) -> tensor<2xi32> {
  %zero = stablehlo.constant dense<0> : tensor<2xi32>
  %a = stablehlo.abs %x : tensor<2xi32>
  %b = stablehlo.add %a, %zero {mhlo.sharding = "{replicated}"} : tensor<2xi32>
  return %b : tensor<2xi32>
}

// CHECK-LABEL: func.func @miss_sharding_has_no_home(
// CHECK-NEXT: stablehlo.constant
// CHECK-NEXT: stablehlo.abs %x :
// CHECK-NEXT: stablehlo.add %a
// CHECK-NEXT: stablehlo.or %x
// CHECK-NEXT: return
func.func @miss_sharding_has_no_home(%x: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %zero = stablehlo.constant dense<0> : tensor<2xi32>
  %a = stablehlo.abs %x : tensor<2xi32>
  %b = stablehlo.add %a, %zero {mhlo.sharding = "{replicated}"} : tensor<2xi32>
  %c = stablehlo.or %x, %zero {mhlo.sharding = "{replicated}"} : tensor<2xi32>
  return %a, %b, %c : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: func.func @tuples(
// CHECK-NEXT: return %y
func.func @tuples(%x: tensor<2xf32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %pair = stablehlo.tuple %x, %y : tuple<tensor<2xf32>, tensor<2xi32>>
  %a = stablehlo.get_tuple_element %pair[1] : (tuple<tensor<2xf32>, tensor<2xi32>>) -> tensor<2xi32>
  return %a : tensor<2xi32>
}

// CHECK-LABEL: func.func @repacked(
// CHECK-NEXT: call @pair
// CHECK-NEXT: return %held
func.func @repacked(%x: tensor<2xf32>) -> tuple<tensor<2xf32>, tensor<2xf32>> {
  %held = call @pair(%x) : (tensor<2xf32>) -> tuple<tensor<2xf32>, tensor<2xf32>>
  %first = stablehlo.get_tuple_element %held[0] : (tuple<tensor<2xf32>, tensor<2xf32>>) -> tensor<2xf32>
  %second = stablehlo.get_tuple_element %held[1] : (tuple<tensor<2xf32>, tensor<2xf32>>) -> tensor<2xf32>
  %again = stablehlo.tuple %first, %second : tuple<tensor<2xf32>, tensor<2xf32>>
  return %again : tuple<tensor<2xf32>, tensor<2xf32>>
}

// CHECK-LABEL: func.func @pair(
// CHECK-NEXT: stablehlo.abs
// CHECK-NEXT: stablehlo.tuple
// CHECK-NEXT: return
func.func @pair(%x: tensor<2xf32>) -> tuple<tensor<2xf32>, tensor<2xf32>> {
  %y = stablehlo.abs %x : tensor<2xf32>
  %pair = stablehlo.tuple %x, %y : tuple<tensor<2xf32>, tensor<2xf32>>
  return %pair : tuple<tensor<2xf32>, tensor<2xf32>>
}
