func.func @set(%arg0: tensor<6xi32>, %arg1: tensor<12x4xf32>) -> (tensor<6x4xf32>) {
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<6x12xf32>
  %0 = stablehlo.iota dim = 0 : tensor<6xi32>
  %c = stablehlo.constant dense<0> : tensor<6xi32>
  %1 = stablehlo.compare LT, %0, %c, SIGNED : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi1>
  %c_0 = stablehlo.constant dense<6> : tensor<6xi32>
  %2 = stablehlo.add %0, %c_0 : tensor<6xi32>
  %3 = stablehlo.select %1, %2, %0 : tensor<6xi1>, tensor<6xi32>
  %4 = stablehlo.compare LT, %arg0, %c, SIGNED : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi1>
  %c_1 = stablehlo.constant dense<12> : tensor<6xi32>
  %5 = stablehlo.add %arg0, %c_1 : tensor<6xi32>
  %6 = stablehlo.select %4, %5, %arg0 : tensor<6xi1>, tensor<6xi32>
  %7 = stablehlo.reshape %3 : (tensor<6xi32>) -> tensor<6x1xi32>
  %8 = stablehlo.reshape %6 : (tensor<6xi32>) -> tensor<6x1xi32>
  %9 = stablehlo.concatenate %7, %8, dim = 1 : (tensor<6x1xi32>, tensor<6x1xi32>) -> tensor<6x2xi32>
  %cst_2 = stablehlo.constant dense<1.000000e+00> : tensor<6xf32>
  %10 = "stablehlo.scatter"(%cst, %9, %cst_2) <{indices_are_sorted = false, scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0, 1], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>, unique_indices = false}> ({
  ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
    stablehlo.return %arg3 : tensor<f32>
  }) : (tensor<6x12xf32>, tensor<6x2xi32>, tensor<6xf32>) -> tensor<6x12xf32>
  %11 = stablehlo.dot_general %10, %arg1, contracting_dims = [1] x [0] : (tensor<6x12xf32>, tensor<12x4xf32>) -> tensor<6x4xf32>
  return %11 : tensor<6x4xf32>
}

func.func @segments(%arg0: tensor<24xi32>, %arg1: tensor<24x3xf32>) -> (tensor<24x3xf32>) {
  %0 = stablehlo.broadcast_in_dim %arg0, dims = [0] : (tensor<24xi32>) -> tensor<24x24xi32>
  %1 = stablehlo.iota dim = 1 : tensor<24x24xi32>
  %2 = stablehlo.compare EQ, %0, %1, SIGNED : (tensor<24x24xi32>, tensor<24x24xi32>) -> tensor<24x24xi1>
  %3 = stablehlo.convert %2 : (tensor<24x24xi1>) -> tensor<24x24xf32>
  %4 = stablehlo.dot_general %3, %arg1, contracting_dims = [0] x [0] : (tensor<24x24xf32>, tensor<24x3xf32>) -> tensor<24x3xf32>
  return %4 : tensor<24x3xf32>
}

func.func @traces(%arg0: tensor<9x9xf32>, %arg1: tensor<9x9xf32>) -> (tensor<f32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [1] x [0] : (tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>
  %1 = call @trace(%0) : (tensor<9x9xf32>) -> tensor<f32>
  %2 = stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [0] : (tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>
  %3 = call @trace(%2) : (tensor<9x9xf32>) -> tensor<f32>
  %4 = stablehlo.add %1, %3 : tensor<f32>
  %5 = stablehlo.dot_general %arg1, %arg1, contracting_dims = [1] x [0] : (tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>
  %6 = call @trace(%5) : (tensor<9x9xf32>) -> tensor<f32>
  %7 = stablehlo.add %4, %6 : tensor<f32>
  return %7 : tensor<f32>
}
func.func private @trace(%arg0: tensor<9x9xf32>) -> tensor<f32> {
  %0 = stablehlo.iota dim = 0 : tensor<9x9xi32>
  %1 = stablehlo.iota dim = 1 : tensor<9x9xi32>
  %c = stablehlo.constant dense<0> : tensor<i32>
  %2 = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<i32>) -> tensor<9x9xi32>
  %3 = stablehlo.add %0, %2 : tensor<9x9xi32>
  %4 = stablehlo.compare EQ, %3, %1, SIGNED : (tensor<9x9xi32>, tensor<9x9xi32>) -> tensor<9x9xi1>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %5 = stablehlo.broadcast_in_dim %cst, dims = [] : (tensor<f32>) -> tensor<9x9xf32>
  %6 = call @_where(%4, %arg0, %5) : (tensor<9x9xi1>, tensor<9x9xf32>, tensor<9x9xf32>) -> tensor<9x9xf32>
  %7 = stablehlo.reduce(%6 init: %cst) applies stablehlo.add across dimensions = [0, 1] : (tensor<9x9xf32>, tensor<f32>) -> tensor<f32>
  return %7 : tensor<f32>
}
func.func private @_where(%arg0: tensor<9x9xi1>, %arg1: tensor<9x9xf32>, %arg2: tensor<9x9xf32>) -> tensor<9x9xf32> {
  %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<9x9xi1>, tensor<9x9xf32>
  return %0 : tensor<9x9xf32>
}
