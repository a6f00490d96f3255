// CHECK-LABEL: func.func private @scale(%x: f32) -> f32 attributes {demo.export}
// CHECK-NEXT: %c = arith.constant 2.5{{.*}} : f32
// CHECK-NEXT: %p = arith.mulf %x, %c : f32
// CHECK-NEXT: %q = arith.divf %p, %x : f32
// CHECK-NEXT: %s = arith.addf %q, %x : f32
// CHECK-NEXT: return %s : f32
func private @scale(%x: f32) -> f32 attributes {demo.export} {
  %c = constant 2.5 : f32
  %p = mulf %x, %c : f32
  %q = divf %p, %x : f32
  %s = addf %q, %x : f32
  return %s : f32
}

// CHECK-LABEL: func.func @filled
// CHECK-NEXT: %y = call @scale(%x)
// CHECK: %t = tensor.empty(%rows) : tensor<?x4xf32>
func @filled(%x: f32) -> tensor<?x4xf32> {
  %y = call @scale(%x) : (f32) -> f32
  %rows = constant 3 : index
  %t = linalg.init_tensor [%rows, 4] : tensor<?x4xf32>
  %r = linalg.fill ins(%y : f32) outs(%t : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// CHECK-LABEL: func.func @miss_todays_spelling
// CHECK-NEXT: arith.addi %a, %a overflow<nsw>
func.func @miss_todays_spelling(%a: i64) -> i64 {
  %s = arith.addi %a, %a overflow<nsw> : i64
  return %a : i64
}
