func.func @sequence(%arg0: tensor<12x4xf32>, %arg1: tensor<4xf32>, %arg2: tensor<6x12xf32>) -> (tensor<4xf32>, tensor<6x4xf32>) {
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<6x4xf32>
  %c = stablehlo.constant dense<0> : tensor<i32>
  %0:3 = stablehlo.while(%iterArg = %c, %iterArg_0 = %arg1, %iterArg_1 = %cst) : tensor<i32>, tensor<4xf32>, tensor<6x4xf32>
  cond {
    %c_2 = stablehlo.constant dense<6> : tensor<i32>
    %1 = stablehlo.compare LT, %iterArg, %c_2, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %1 = stablehlo.dynamic_slice %arg2, %iterArg, %c, sizes = [1, 12] : (tensor<6x12xf32>, tensor<i32>, tensor<i32>) -> tensor<1x12xf32>
    %2 = stablehlo.reshape %1 : (tensor<1x12xf32>) -> tensor<12xf32>
    %3 = stablehlo.dot_general %2, %arg0, contracting_dims = [0] x [0] : (tensor<12xf32>, tensor<12x4xf32>) -> tensor<4xf32>
    %4 = stablehlo.add %3, %iterArg_0 : tensor<4xf32>
    %5 = stablehlo.tanh %4 : tensor<4xf32>
    %6 = stablehlo.reshape %iterArg_0 : (tensor<4xf32>) -> tensor<1x4xf32>
    %7 = stablehlo.dynamic_update_slice %iterArg_1, %6, %iterArg, %c : (tensor<6x4xf32>, tensor<1x4xf32>, tensor<i32>, tensor<i32>) -> tensor<6x4xf32>
    %c_2 = stablehlo.constant dense<1> : tensor<i32>
    %8 = stablehlo.add %iterArg, %c_2 : tensor<i32>
    stablehlo.return %8, %5, %7 : tensor<i32>, tensor<4xf32>, tensor<6x4xf32>
  }
  return %0#1, %0#2 : tensor<4xf32>, tensor<6x4xf32>
}

func.func @sequence_on_the_right(%arg0: tensor<4x12xf32>, %arg1: tensor<4xf32>, %arg2: tensor<6x12xf32>) -> (tensor<4xf32>) {
  %c = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.while(%iterArg = %c, %iterArg_0 = %arg1) : tensor<i32>, tensor<4xf32>
  cond {
    %c_1 = stablehlo.constant dense<6> : tensor<i32>
    %1 = stablehlo.compare LT, %iterArg, %c_1, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  } do {
    %1 = stablehlo.dynamic_slice %arg2, %iterArg, %c, sizes = [1, 12] : (tensor<6x12xf32>, tensor<i32>, tensor<i32>) -> tensor<1x12xf32>
    %2 = stablehlo.reshape %1 : (tensor<1x12xf32>) -> tensor<12xf32>
    %3 = stablehlo.dot_general %arg0, %2, contracting_dims = [1] x [0] : (tensor<4x12xf32>, tensor<12xf32>) -> tensor<4xf32>
    %4 = stablehlo.add %3, %iterArg_0 : tensor<4xf32>
    %c_1 = stablehlo.constant dense<1> : tensor<i32>
    %5 = stablehlo.add %iterArg, %c_1 : tensor<i32>
    stablehlo.return %5, %4 : tensor<i32>, tensor<4xf32>
  }
  return %0#1 : tensor<4xf32>
}
