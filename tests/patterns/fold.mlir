// A `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @chain(
// CHECK-NEXT: %root = arith.constant 3.0
// CHECK-NEXT: return
func.func @chain() -> f32 {
  %a = arith.constant 4.0 : f32
  %b = arith.constant 5.0 : f32
  %sum = arith.addf %a, %b : f32
  %root = math.sqrt %sum : f32
  return %root : f32
}

// CHECK-LABEL: func.func @two_results(
// CHECK-NEXT: arith.constant 44
// CHECK-NEXT: arith.constant true
// CHECK-NEXT: return
func.func @two_results() -> (i8, i1) {
  %a = arith.constant 200 : i8
  %b = arith.constant 100 : i8
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  return %sum, %carry : i8, i1
}

// CHECK-LABEL: func.func @huge_splat(
// CHECK-NEXT: arith.constant dense<6>
// CHECK-NEXT: return
func.func @huge_splat() -> tensor<100000x100000xi32> {
  %a = arith.constant dense<3> : tensor<100000x100000xi32>
  %b = arith.addi %a, %a : tensor<100000x100000xi32>
  return %b : tensor<100000x100000xi32>
}

// CHECK-LABEL: func.func @miss_poison(
// CHECK-NEXT: arith.constant
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @miss_poison() -> i8 {
  %a = arith.constant 100 : i8
  %b = arith.addi %a, %a overflow<nsw> : i8
  return %b : i8
}
