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
func.func @sinh(%x: !matrix) -> !matrix {
  %y = chlo.sinh %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @tan(%x: !matrix) -> !matrix {
  %y = chlo.tan %x : !matrix -> !matrix
  return %y : !matrix
}
func.func @to_dense_atan(%x: !matrix) -> tensor<?x3xf32> {
  %y = chlo.atan %x : !matrix -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}
