func.func @branches(%c: i1, %a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %flag = arith.extui %c : i1 to i32
  cf.cond_br %c, ^pick(%a : tensor<i32>), ^pick(%b : tensor<i32>)
^pick(%picked: tensor<i32>):
  cf.switch %flag : i32, [default: ^done(%picked : tensor<i32>), 1: ^last(%picked : tensor<i32>)]
^last(%passed: tensor<i32>):
  cf.br ^done(%passed : tensor<i32>)
^done(%result: tensor<i32>):
  return %result : tensor<i32>
}

func.func @loop(%a: tensor<i32>) -> tensor<i32> {
  %ten = arith.constant 10 : i32
  %r = scf.while (%s = %a) : (tensor<i32>) -> tensor<i32> {
    %e = tensor.extract %s[] : tensor<i32>
    %go = arith.cmpi ugt, %e, %ten : i32
    scf.condition(%go) %s : tensor<i32>
  } do {
  ^bb0(%t: tensor<i32>):
    %n = linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%t : tensor<i32>) {
    ^bb0(%x: i32):
      %q = arith.divui %x, %ten : i32
      linalg.yield %q : i32
    } -> tensor<i32>
    scf.yield %n : tensor<i32>
  }
  return %r : tensor<i32>
}

func.func @switch(%i: index, %a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %r = scf.index_switch %i -> tensor<f32>
  case 1 {
    scf.yield %a : tensor<f32>
  }
  default {
    scf.yield %b : tensor<f32>
  }
  return %r : tensor<f32>
}

func.func @round_trip(%a: tensor<f32>) -> tensor<f32> {
  %e = tensor.extract %a[] : tensor<f32>
  %t = tensor.from_elements %e : tensor<f32>
  return %t : tensor<f32>
}

// Neither of these ops can take a scalar in place of its tensor.
func.func @miss_other_holders(%a: tensor<i32>) -> (tensor<i32>, ui8) {
  %r = scf.execute_region -> tensor<i32> {
    scf.yield %a : tensor<i32>
  }
  %c = stablehlo.constant dense<200> : tensor<ui8>
  %e = tensor.extract %c[] : tensor<ui8>
  return %r, %e : tensor<i32>, ui8
}
