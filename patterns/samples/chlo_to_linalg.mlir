#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
!matrix = tensor<?x3xf32, #rows>

func.func @asin(%x: !matrix) -> !matrix {
  %y = chlo.asin %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @asinh(%x: !matrix) -> !matrix {
  %y = chlo.asinh %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @atan(%x: !matrix) -> !matrix {
  %y = chlo.atan %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @atanh(%x: !matrix) -> !matrix {
  %y = chlo.atanh %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @bessel_i1e(%x: !matrix) -> !matrix {
  %y = chlo.bessel_i1e %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @conj(%x: !matrix) -> !matrix {
  %y = chlo.conj %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @erf(%x: !matrix) -> !matrix {
  %y = chlo.erf %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @erf_inv(%x: !matrix) -> !matrix {
  %y = chlo.erf_inv %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @sinh(%x: !matrix) -> !matrix {
  %y = chlo.sinh %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @square(%x: !matrix) -> !matrix {
  %y = chlo.square %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @tan(%x: !matrix) -> !matrix {
  %y = chlo.tan %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @is_inf(%x: !matrix) -> tensor<?x3xi1, #rows> {
  %y = chlo.is_inf %x : !matrix -> tensor<?x3xi1, #rows>
  return %y : tensor<?x3xi1, #rows>
}
func.func @is_neg_inf(%x: !matrix) -> tensor<?x3xi1, #rows> {
  %y = chlo.is_neg_inf %x : !matrix -> tensor<?x3xi1, #rows>
  return %y : tensor<?x3xi1, #rows>
}
func.func @is_pos_inf(%x: !matrix) -> tensor<?x3xi1, #rows> {
  %y = chlo.is_pos_inf %x : !matrix -> tensor<?x3xi1, #rows>
  return %y : tensor<?x3xi1, #rows>
}
func.func @acos(%x: !matrix) -> !matrix {
  %y = chlo.acos %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @acosh(%x: !matrix) -> !matrix {
  %y = chlo.acosh %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @cosh(%x: !matrix) -> !matrix {
  %y = chlo.cosh %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @digamma(%x: !matrix) -> !matrix {
  %y = chlo.digamma %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @erfc(%x: !matrix) -> !matrix {
  %y = chlo.erfc %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @lgamma(%x: !matrix) -> !matrix {
  %y = chlo.lgamma %x : !matrix -> !matrix
  return %y : !matrix
}

func.func @in_a_body(%x: tensor<3xf32>) -> tensor<3xf32> {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%x : tensor<3xf32>) {
  ^bb0(%e: f32):
    %t = tensor.from_elements %e : tensor<f32>
    %u = chlo.asinh %t : tensor<f32> -> tensor<f32>
    %v = tensor.extract %u[] : tensor<f32>
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %y : tensor<3xf32>
}
