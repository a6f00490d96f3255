// A `miss_` function is one that nearly matches.

// CHECK-LABEL: func.func @nested(
// CHECK-NEXT: arith.muli
// CHECK-NEXT: scf.if
// CHECK-NEXT: scf.yield %a
// CHECK-NEXT: else
// CHECK-NEXT: arith.addi
// CHECK-NEXT: scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @nested(%p: i1, %x: i32) -> (i32, i32, i32) {
  %a = arith.muli %x, %x : i32
  %b = scf.if %p -> i32 {
    %same = arith.muli %x, %x : i32
    scf.yield %same : i32
  } else {
    %inner = arith.addi %x, %x : i32
    scf.yield %inner : i32
  }
  %outer = arith.addi %x, %x : i32
  return %a, %b, %outer : i32, i32, i32
}

// CHECK-LABEL: func.func @miss_attributes_differ(
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.constant 0.0
// CHECK-NEXT: arith.constant -0.0
// CHECK-NEXT: return
func.func @miss_attributes_differ(%x: i32) -> (i32, i32, f32, f32) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x overflow<nsw> : i32
  %c = arith.constant 0.0 : f32
  %d = arith.constant -0.0 : f32
  return %a, %b, %c, %d : i32, i32, f32, f32
}

// CHECK-LABEL: func.func @miss_effects(
// CHECK-NEXT: memref.load
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.load
// CHECK-NEXT: return
func.func @miss_effects(%m: memref<i32>, %x: i32) -> (i32, i32) {
  %a = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %b = memref.load %m[] : memref<i32>
  return %a, %b : i32, i32
}

// CHECK-LABEL: func.func @miss_regions_differ(
// CHECK-NEXT: scf.if
// CHECK-NEXT: yield %x
// CHECK-NEXT: else
// CHECK-NEXT: yield %y
// CHECK-NEXT: }
// CHECK-NEXT: scf.if
// CHECK-NEXT: yield %y
// CHECK-NEXT: else
// CHECK-NEXT: yield %x
// CHECK-NEXT: }
// CHECK-NEXT: return %a, %b, %b
func.func @miss_regions_differ(%p: i1, %x: i32, %y: i32) -> (i32, i32, i32) {
  %a = scf.if %p -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  %b = scf.if %p -> i32 { scf.yield %y : i32 } else { scf.yield %x : i32 }
  %c = scf.if %p -> i32 { scf.yield %y : i32 } else { scf.yield %x : i32 }
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: func.func @miss_sibling_blocks(
// CHECK-NEXT: cf.cond_br
// CHECK-NEXT: ^left
// CHECK-NEXT: arith.muli
// CHECK-NEXT: return
// CHECK-NEXT: ^right
// CHECK-NEXT: arith.muli
// CHECK-NEXT: return
func.func @miss_sibling_blocks(%p: i1, %x: i32) -> i32 {
  cf.cond_br %p, ^left, ^right
  ^left:
  %a = arith.muli %x, %x : i32
  return %a : i32
  ^right:
  %b = arith.muli %x, %x : i32
  return %b : i32
}

// CHECK-LABEL: func.func @miss_index_of_an_inner_loop(
// CHECK-NEXT: linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT: linalg.index
// CHECK-NEXT: linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT: linalg.index
func.func @miss_index_of_an_inner_loop(%x: tensor<2xindex>) -> tensor<2xindex> {
  %a = linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%x : tensor<2xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %b = linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%x : tensor<2xindex>) {
    ^bb0(%other: index):
      %j = linalg.index 0 : index
      linalg.yield %j : index
    } -> tensor<2xindex>
    %element = tensor.extract %b[%i] : tensor<2xindex>
    linalg.yield %element : index
  } -> tensor<2xindex>
  return %a : tensor<2xindex>
}
