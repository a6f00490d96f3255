func.func @for(%n: index, %i: i32, %x: f32) {
  scf.for %k = %n to %n step %n {
  }
  scf.for unsigned %k = %i to %i step %i : i32 {
    scf.yield {kept}
  } {note = 1}
  %a = scf.for %k = %n to %n step %n iter_args(%s = %x) -> f32 {
    scf.yield %s : f32
  }
  %b:2 = scf.for %k = %i to %i step %i iter_args(%s = %x, %t = %i) -> (f32, i32) : i32 {
    scf.yield %s, %k : f32, i32
  }
  return
}
// -----
func.func @if(%c: i1, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
    scf.yield
  } else {
  } {note}
  %a = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield {note} %x : f32
  }
  %b:2 = scf.if %c -> (f32, i1) {
    scf.yield %x, %c : f32, i1
  } else {
    scf.yield %x, %c : f32, i1
  }
  return
}
// -----
func.func @while(%c: i1, %x: f32, %n: index) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  } attributes {note}
  %a:2 = scf.while (%s = %x) : (f32) -> (f32, index) {
    scf.condition(%c) {note} %s, %n : f32, index
  } do {
  ^bb0(%s: f32, %k: index):
    scf.yield %s : f32
  }
  scf.while () : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}
// -----
func.func @regions(%c: i1, %n: index) {
  scf.execute_region no_inline {
    scf.yield
  } {note}
  %a = scf.execute_region -> i1 {
    cf.br ^next(%c : i1)
  ^next(%d: i1):
    scf.yield %d : i1
  }
  scf.index_switch %n {note}
  case -1 {
    scf.yield
  }
  default {
  }
  %b:2 = scf.index_switch %n -> i1, index
  case 2 {
    scf.yield %c, %n : i1, index
  }
  case 5 {
    scf.yield %a, %n : i1, index
  }
  default {
    scf.yield %c, %n : i1, index
  }
  scf.index_switch %n
  default {
    scf.yield
  }
  return
}
// -----
func.func @parallel(%n: index, %x: f32, %i: i32) {
  scf.parallel (%a) = (%n) to (%n) step (%n) {
  } {note}
  %r:2 = scf.parallel (%a, %b) = (%n, %n) to (%n, %n) step (%n, %n) init (%x, %i) -> (f32, i32) {
    scf.reduce(%x, %i : f32, i32) {
    ^bb0(%p: f32, %q: f32):
      scf.reduce.return %p : f32
    }, {
    ^bb0(%p: i32, %q: i32):
      scf.reduce.return %q {note} : i32
    } {note}
  }
  return
}
// -----
func.func @forall(%n: index, %t: tensor<4xf32>, %u: tensor<1xf32>) {
  scf.forall (%a, %b) in (%n, 4) {
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  %r = scf.forall (%a) = (1) to (%n) step (2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
    } {note}
  }
  %s:2 = scf.forall (%a, %b) = (%n, 0) to (4, 8) step (1, %n) shared_outs(%o = %t, %p = %t) -> (tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %u into %o[%a] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %u into %p[%b] [1] [%n] {note} : tensor<1xf32> into tensor<4xf32>
    }
  }
  return
}
