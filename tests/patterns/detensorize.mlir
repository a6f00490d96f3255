#s = affine_map<() -> ()>
#one = {indexing_maps = [#s], iterator_types = []}
#two = {indexing_maps = [#s, #s], iterator_types = []}

// CHECK-LABEL: @reads_outputs
// CHECK-DAG: %[[A:.*]] = tensor.extract %a[]
// CHECK-DAG: %[[B:.*]] = tensor.extract %b[]
// CHECK: %[[SUM:.*]] = arith.addi %x, %[[A]]
// CHECK: %[[ALL:.*]] = arith.muli %[[SUM]], %[[B]]
// CHECK: %[[R0:.*]] = tensor.from_elements %[[ALL]]
// CHECK: return %[[R0]], %b
func.func @reads_outputs(%x: i32, %a: tensor<i32>, %b: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %r:2 = linalg.generic {indexing_maps = [#s, #s, #s], iterator_types = []} ins(%x : i32) outs(%a, %b : tensor<i32>, tensor<i32>) {
  ^bb0(%in: i32, %p: i32, %q: i32):
    %sum = arith.addi %in, %p : i32
    %all = arith.muli %sum, %q : i32
    linalg.yield %all, %q : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  return %r#0, %r#1 : tensor<i32>, tensor<i32>
}

// CHECK-LABEL: @nested
// CHECK-NOT: linalg.generic
// CHECK: arith.negf
// CHECK-NOT: linalg.generic
func.func @nested(%a: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic #one outs(%a : tensor<f32>) {
  ^bb0(%x: f32):
    %t = tensor.from_elements %x : tensor<f32>
    %u = linalg.generic #one outs(%t : tensor<f32>) {
    ^bb0(%y: f32):
      %n = arith.negf %y : f32
      linalg.yield %n : f32
    } -> tensor<f32>
    %e = tensor.extract %u[] : tensor<f32>
    linalg.yield %e : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: @branches
// CHECK: cf.cond_br %c, ^left(%{{.*}} : i32), ^join(%{{.*}} : i32)
// CHECK: ^left(%l: i32)
// CHECK-NEXT: %[[D:.*]] = arith.addi %l, %l
// CHECK-NEXT: cf.br ^join(%[[D]] : i32)
// CHECK: ^join(%j: i32)
// CHECK-NEXT: tensor.from_elements %j
func.func @branches(%c: i1, %a: tensor<i32>) -> tensor<i32> {
  cf.cond_br %c, ^left(%a : tensor<i32>), ^join(%a : tensor<i32>)
^left(%l: tensor<i32>):
  %r = linalg.generic #one outs(%l : tensor<i32>) {
  ^bb0(%x: i32):
    %d = arith.addi %x, %x : i32
    linalg.yield %d : i32
  } -> tensor<i32>
  cf.br ^join(%r : tensor<i32>)
^join(%j: tensor<i32>):
  return %j : tensor<i32>
}

// CHECK-LABEL: @for_and_if
// CHECK: scf.for {{.*}} -> (i32, tensor<2xi32>)
// CHECK-NOT: tensor.{{extract|from}}
// CHECK: scf.if %c -> (i32)
// CHECK-NOT: tensor.{{extract|from}}
// CHECK: arith.constant 7 : i32
// CHECK-NOT: tensor.{{extract|from}}
// CHECK: scf.yield %{{.*}} : i32, tensor<2xi32>
func.func @for_and_if(%c: i1, %a: tensor<i32>, %v: tensor<2xi32>) -> (tensor<i32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant dense<7> : tensor<i32>
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%s = %a, %w = %v) -> (tensor<i32>, tensor<2xi32>) {
    %t = scf.if %c -> tensor<i32> {
      %n = linalg.generic #one outs(%s : tensor<i32>) {
      ^bb0(%x: i32):
        %m = arith.muli %x, %x : i32
        linalg.yield %m : i32
      } -> tensor<i32>
      scf.yield %n : tensor<i32>
    } else {
      scf.yield %seven : tensor<i32>
    }
    scf.yield %t, %w : tensor<i32>, tensor<2xi32>
  }
  return %r#0, %r#1 : tensor<i32>, tensor<2xi32>
}

// CHECK-LABEL: @while
// CHECK: scf.while {{.*}} : (i32) -> i32
// CHECK-NOT: tensor.{{extract|from}}
// CHECK: scf.yield %{{.*}} : i32
// CHECK: tensor.from_elements
func.func @while(%a: tensor<i32>) -> tensor<i32> {
  %limit = arith.constant 100 : i32
  %r = scf.while (%s = %a) : (tensor<i32>) -> tensor<i32> {
    %e = tensor.extract %s[] : tensor<i32>
    %go = arith.cmpi ugt, %e, %limit : i32
    scf.condition(%go) %s : tensor<i32>
  } do {
  ^bb0(%t: tensor<i32>):
    %n = linalg.generic #one outs(%t : tensor<i32>) {
    ^bb0(%x: i32):
      %q = arith.divui %x, %limit : i32
      linalg.yield %q : i32
    } -> tensor<i32>
    scf.yield %n : tensor<i32>
  }
  return %r : tensor<i32>
}

// CHECK-LABEL: @collapsed
// CHECK-NEXT: return %x
func.func @collapsed(%x: f32) -> f32 {
  %t = tensor.from_elements %x : tensor<1xf32>
  %u = tensor.collapse_shape %t [] : tensor<1xf32> into tensor<f32>
  %e = tensor.extract %u[] : tensor<f32>
  return %e : f32
}

// CHECK-LABEL: @miss_other_ranks
// CHECK: tensor.from_elements %{{.*}} : tensor<1xf32>
// CHECK: linalg.generic
// CHECK: linalg.generic
func.func @miss_other_ranks(%v: tensor<2xf32>, %a: tensor<f32>) -> (tensor<1xf32>, tensor<f32>) {
  %e = tensor.extract %a[] : tensor<f32>
  %t = tensor.from_elements %e : tensor<1xf32>
  %sum = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%v : tensor<2xf32>) outs(%a : tensor<f32>) {
  ^bb0(%x: f32, %y: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> tensor<f32>
  %r = linalg.generic {indexing_maps = [affine_map<() -> (1)>, #s], iterator_types = []}
      ins(%v : tensor<2xf32>) outs(%sum : tensor<f32>) {
  ^bb0(%x: f32, %y: f32):
    %s = arith.addf %x, %y : f32
    linalg.yield %s : f32
  } -> tensor<f32>
  return %t, %r : tensor<1xf32>, tensor<f32>
}

// CHECK-LABEL: @miss_memref
// CHECK-NEXT: linalg.generic
func.func @miss_memref(%a: memref<f32>, %b: memref<f32>) {
  linalg.generic #two ins(%a : memref<f32>) outs(%b : memref<f32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// CHECK-LABEL: @miss_unsigned_constant
// CHECK: tensor.extract
func.func @miss_unsigned_constant() -> ui8 {
  %t = arith.constant dense<200> : tensor<ui8>
  %e = tensor.extract %t[] : tensor<ui8>
  return %e : ui8
}

// CHECK-LABEL: @miss_tuple_and_encoding
// CHECK-NOT: unrealized_conversion_cast
// CHECK: ^next(%x: f32, %u: tuple<tensor<f32>>, %f: tensor<f32, "tag">)
func.func @miss_tuple_and_encoding(%a: tensor<f32>, %t: tuple<tensor<f32>>, %e: tensor<f32, "tag">) -> tuple<tensor<f32>> {
  cf.br ^next(%a, %t, %e : tensor<f32>, tuple<tensor<f32>>, tensor<f32, "tag">)
^next(%x: tensor<f32>, %u: tuple<tensor<f32>>, %f: tensor<f32, "tag">):
  return %u : tuple<tensor<f32>>
}

// CHECK-LABEL: @miss_foreign_branch
// CHECK-NEXT: cf.br ^loop(%a : tensor<f32>)
func.func @miss_foreign_branch(%a: tensor<f32>) {
  cf.br ^loop(%a : tensor<f32>)
^loop(%x: tensor<f32>):
  "demo.jump"(%x)[^loop] : (tensor<f32>) -> ()
}

// CHECK-LABEL: @miss_other_parent
// CHECK: scf.yield %a : tensor<f32>
func.func @miss_other_parent(%a: tensor<f32>) -> tensor<f32> {
  %r = scf.execute_region -> tensor<f32> {
    scf.yield %a : tensor<f32>
  }
  return %r : tensor<f32>
}
