#same = affine_map<(i, j) -> (i, j)>

func.func @square_of_transposed(%x: tensor<2x3xi32>, %row: tensor<2xi32>, %out: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %one = arith.constant 1 : i32
  %ones = linalg.fill ins(%one : i32) outs(%out : tensor<3x2xi32>) -> tensor<3x2xi32>
  %t = linalg.transpose ins(%x : tensor<2x3xi32>) outs(%out : tensor<3x2xi32>) permutation = [1, 0]
  %b = linalg.broadcast ins(%row : tensor<2xi32>) outs(%out : tensor<3x2xi32>) dimensions = [0]
  %r = linalg.generic {indexing_maps = [#same, #same, #same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%t, %t, %b : tensor<3x2xi32>, tensor<3x2xi32>, tensor<3x2xi32>) outs(%ones : tensor<3x2xi32>) {
  ^bb0(%p: i32, %q: i32, %c: i32, %old: i32):
    %square = arith.muli %p, %q : i32
    %sum = arith.addi %square, %c : i32
    linalg.yield %sum : i32
  } -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}

func.func @copy_of_sum(%x: tensor<?x2xi32>) -> (tensor<?x2xi32>, index) {
  %zero = arith.constant 0 : index
  %sum = linalg.add ins(%x, %x : tensor<?x2xi32>, tensor<?x2xi32>) outs(%x : tensor<?x2xi32>) -> tensor<?x2xi32>
  %rows = tensor.dim %sum, %zero : tensor<?x2xi32>
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%sum : tensor<?x2xi32>) outs(%x : tensor<?x2xi32>) {
  ^bb0(%p: i32, %old: i32):
    linalg.yield %p : i32
  } -> tensor<?x2xi32>
  return %r, %rows : tensor<?x2xi32>, index
}

func.func @one_of_two(%x: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %row = arith.constant dense<3> : tensor<2xi32>
  %square = arith.constant dense<5> : tensor<2x2xi32>
  %b = linalg.broadcast ins(%row : tensor<2xi32>) outs(%x : tensor<2x2xi32>) dimensions = [1]
  %t = linalg.transpose ins(%square : tensor<2x2xi32>) outs(%x : tensor<2x2xi32>) permutation = [1, 0]
  %r:2 = linalg.generic {indexing_maps = [#same, #same, #same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%x, %t : tensor<2x2xi32>, tensor<2x2xi32>) {
  ^bb0(%p: i32, %q: i32, %first: i32, %second: i32):
    %sum = arith.addi %p, %first : i32
    %product = arith.muli %q, %second : i32
    linalg.yield %sum, %product : i32, i32
  } -> (tensor<2x2xi32>, tensor<2x2xi32>)
  return %r#1 : tensor<2x2xi32>
}

func.func @first_row(%x: tensor<1x2xi1>, %out: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %zero = arith.constant 0 : i32
  %r = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<1x2xi1>) outs(%out : tensor<1x2xi32>) {
  ^bb0(%set: i1, %old: i32):
    %i = linalg.index 0 : index
    %row = arith.index_cast %i : index to i32
    %chosen = arith.select %set, %row, %zero : i32
    linalg.yield %chosen : i32
  } -> tensor<1x2xi32>
  return %r : tensor<1x2xi32>
}

// Only the diagonal is copied.
func.func @miss_diagonal(%x: tensor<2x2xi32>, %out: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2x2xi32>) outs(%out : tensor<2x2xi32>) {
  ^bb0(%p: i32, %old: i32):
    linalg.yield %p : i32
  } -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
