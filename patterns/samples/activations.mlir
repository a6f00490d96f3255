// Programs for `rwr check` to try the rules of activations.rwr on: exports from JAX, after stablehlo_simplify.

func.func @softmax(%arg0: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %1 = stablehlo.reduce(%arg0 init: %0) applies stablehlo.maximum across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %3 = stablehlo.subtract %arg0, %2 : tensor<2x4x8xf32>
  %4 = stablehlo.exponential %3 : tensor<2x4x8xf32>
  %5 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %6 = stablehlo.reduce(%4 init: %5) applies stablehlo.add across dimensions = [2] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<2x4xf32>
  %7 = stablehlo.broadcast_in_dim %6, dims = [0, 1] : (tensor<2x4xf32>) -> tensor<2x4x8xf32>
  %8 = stablehlo.divide %4, %7 : tensor<2x4x8xf32>
  return %8 : tensor<2x4x8xf32>
}

func.func @softmax_first_axis_bf16(%arg0: tensor<2x4x8xbf16>) -> tensor<2x4x8xbf16> {
  %0 = stablehlo.constant dense<0xFF80> : tensor<bf16>
  %1 = stablehlo.reduce(%arg0 init: %0) applies stablehlo.maximum across dimensions = [0] : (tensor<2x4x8xbf16>, tensor<bf16>) -> tensor<4x8xbf16>
  %2 = stablehlo.broadcast_in_dim %1, dims = [1, 2] : (tensor<4x8xbf16>) -> tensor<2x4x8xbf16>
  %3 = stablehlo.subtract %arg0, %2 : tensor<2x4x8xbf16>
  %4 = stablehlo.exponential %3 : tensor<2x4x8xbf16>
  %5 = stablehlo.convert %4 : (tensor<2x4x8xbf16>) -> tensor<2x4x8xf32>
  %6 = stablehlo.constant dense<0.000000e+00> : tensor<f32>
  %7 = stablehlo.reduce(%5 init: %6) applies stablehlo.add across dimensions = [0] : (tensor<2x4x8xf32>, tensor<f32>) -> tensor<4x8xf32>
  %8 = stablehlo.convert %7 : (tensor<4x8xf32>) -> tensor<4x8xbf16>
  %9 = stablehlo.broadcast_in_dim %8, dims = [1, 2] : (tensor<4x8xbf16>) -> tensor<2x4x8xbf16>
  %10 = stablehlo.divide %4, %9 : tensor<2x4x8xbf16>
  return %10 : tensor<2x4x8xbf16>
}

func.func @gelu_tanh(%arg0: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = stablehlo.multiply %arg0, %arg0 : tensor<2x4x8xf32>
  %1 = stablehlo.multiply %0, %arg0 : tensor<2x4x8xf32>
  %2 = stablehlo.constant dense<4.471500e-02> : tensor<2x4x8xf32>
  %3 = stablehlo.multiply %1, %2 : tensor<2x4x8xf32>
  %4 = stablehlo.add %arg0, %3 : tensor<2x4x8xf32>
  %5 = stablehlo.constant dense<0.797884583> : tensor<2x4x8xf32>
  %6 = stablehlo.multiply %4, %5 : tensor<2x4x8xf32>
  %7 = stablehlo.tanh %6 : tensor<2x4x8xf32>
  %8 = stablehlo.constant dense<1.000000e+00> : tensor<2x4x8xf32>
  %9 = stablehlo.add %7, %8 : tensor<2x4x8xf32>
  %10 = stablehlo.constant dense<5.000000e-01> : tensor<2x4x8xf32>
  %11 = stablehlo.multiply %9, %10 : tensor<2x4x8xf32>
  %12 = stablehlo.multiply %arg0, %11 : tensor<2x4x8xf32>
  return %12 : tensor<2x4x8xf32>
}

func.func @gelu_erf(%arg0: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = stablehlo.constant dense<5.000000e-01> : tensor<2x4x8xf32>
  %1 = stablehlo.multiply %arg0, %0 : tensor<2x4x8xf32>
  %2 = stablehlo.negate %arg0 : tensor<2x4x8xf32>
  %3 = stablehlo.constant dense<0.707106769> : tensor<2x4x8xf32>
  %4 = stablehlo.multiply %2, %3 : tensor<2x4x8xf32>
  %5 = stablehlo.abs %4 : tensor<2x4x8xf32>
  %6 = stablehlo.constant dense<1.050000e+01> : tensor<2x4x8xf32>
  %7 = stablehlo.minimum %5, %6 : tensor<2x4x8xf32>
  %8 = stablehlo.constant dense<4.915200e+04> : tensor<2x4x8xf32>
  %9 = stablehlo.add %7, %8 : tensor<2x4x8xf32>
  %10 = stablehlo.subtract %9, %8 : tensor<2x4x8xf32>
  %11 = stablehlo.subtract %7, %10 : tensor<2x4x8xf32>
  %12 = stablehlo.multiply %10, %10 : tensor<2x4x8xf32>
  %13 = stablehlo.add %7, %10 : tensor<2x4x8xf32>
  %14 = stablehlo.multiply %11, %13 : tensor<2x4x8xf32>
  %15 = stablehlo.negate %12 : tensor<2x4x8xf32>
  %16 = stablehlo.exponential %15 : tensor<2x4x8xf32>
  %17 = stablehlo.negate %14 : tensor<2x4x8xf32>
  %18 = stablehlo.constant dense<0.166673735> : tensor<2x4x8xf32>
  %19 = stablehlo.constant dense<0.50005281> : tensor<2x4x8xf32>
  %20 = stablehlo.fma %18, %17, %19 : tensor<2x4x8xf32>
  %21 = stablehlo.constant dense<1.000000e+00> : tensor<2x4x8xf32>
  %22 = stablehlo.fma %20, %17, %21 : tensor<2x4x8xf32>
  %23 = stablehlo.multiply %17, %22 : tensor<2x4x8xf32>
  %24 = stablehlo.constant dense<2.000000e+00> : tensor<2x4x8xf32>
  %25 = stablehlo.add %7, %24 : tensor<2x4x8xf32>
  %26 = stablehlo.divide %21, %25 : tensor<2x4x8xf32>
  %27 = stablehlo.constant dense<-29.7377338> : tensor<2x4x8xf32>
  %28 = stablehlo.constant dense<71.7574615> : tensor<2x4x8xf32>
  %29 = stablehlo.fma %27, %26, %28 : tensor<2x4x8xf32>
  %30 = stablehlo.constant dense<-61.3700523> : tensor<2x4x8xf32>
  %31 = stablehlo.fma %29, %26, %30 : tensor<2x4x8xf32>
  %32 = stablehlo.constant dense<17.3069077> : tensor<2x4x8xf32>
  %33 = stablehlo.fma %31, %26, %32 : tensor<2x4x8xf32>
  %34 = stablehlo.constant dense<-0.709048152> : tensor<2x4x8xf32>
  %35 = stablehlo.fma %33, %26, %34 : tensor<2x4x8xf32>
  %36 = stablehlo.constant dense<3.21784306> : tensor<2x4x8xf32>
  %37 = stablehlo.fma %35, %26, %36 : tensor<2x4x8xf32>
  %38 = stablehlo.constant dense<1.94741154> : tensor<2x4x8xf32>
  %39 = stablehlo.fma %37, %26, %38 : tensor<2x4x8xf32>
  %40 = stablehlo.constant dense<1.12936091> : tensor<2x4x8xf32>
  %41 = stablehlo.fma %39, %26, %40 : tensor<2x4x8xf32>
  %42 = stablehlo.constant dense<0.564175904> : tensor<2x4x8xf32>
  %43 = stablehlo.fma %41, %26, %42 : tensor<2x4x8xf32>
  %44 = stablehlo.multiply %26, %43 : tensor<2x4x8xf32>
  %45 = stablehlo.multiply %44, %23 : tensor<2x4x8xf32>
  %46 = stablehlo.add %44, %45 : tensor<2x4x8xf32>
  %47 = stablehlo.multiply %16, %46 : tensor<2x4x8xf32>
  %48 = stablehlo.constant dense<0.000000e+00> : tensor<2x4x8xf32>
  %49 = stablehlo.compare LT, %4, %48, FLOAT : (tensor<2x4x8xf32>, tensor<2x4x8xf32>) -> tensor<2x4x8xi1>
  %50 = stablehlo.subtract %24, %47 : tensor<2x4x8xf32>
  %51 = stablehlo.select %49, %50, %47 : tensor<2x4x8xi1>, tensor<2x4x8xf32>
  %52 = stablehlo.multiply %1, %51 : tensor<2x4x8xf32>
  return %52 : tensor<2x4x8xf32>
}

func.func @gelu_erf_bf16(%arg0: tensor<2x4x8xbf16>) -> tensor<2x4x8xbf16> {
  %0 = stablehlo.constant dense<5.000000e-01> : tensor<2x4x8xbf16>
  %1 = stablehlo.multiply %arg0, %0 : tensor<2x4x8xbf16>
  %2 = stablehlo.negate %arg0 : tensor<2x4x8xbf16>
  %3 = stablehlo.constant dense<7.070310e-01> : tensor<2x4x8xbf16>
  %4 = stablehlo.multiply %2, %3 : tensor<2x4x8xbf16>
  %5 = stablehlo.convert %4 : (tensor<2x4x8xbf16>) -> tensor<2x4x8xf32>
  %6 = stablehlo.abs %5 : tensor<2x4x8xf32>
  %7 = stablehlo.multiply %6, %6 : tensor<2x4x8xf32>
  %8 = stablehlo.negate %7 : tensor<2x4x8xf32>
  %9 = stablehlo.exponential %8 : tensor<2x4x8xf32>
  %10 = stablehlo.constant dense<2.000000e+00> : tensor<2x4x8xf32>
  %11 = stablehlo.add %6, %10 : tensor<2x4x8xf32>
  %12 = stablehlo.constant dense<1.000000e+00> : tensor<2x4x8xf32>
  %13 = stablehlo.divide %12, %11 : tensor<2x4x8xf32>
  %14 = stablehlo.constant dense<9.96231651> : tensor<2x4x8xf32>
  %15 = stablehlo.constant dense<-20.557188> : tensor<2x4x8xf32>
  %16 = stablehlo.fma %14, %13, %15 : tensor<2x4x8xf32>
  %17 = stablehlo.constant dense<10.9175777> : tensor<2x4x8xf32>
  %18 = stablehlo.fma %16, %13, %17 : tensor<2x4x8xf32>
  %19 = stablehlo.constant dense<1.12711143> : tensor<2x4x8xf32>
  %20 = stablehlo.fma %18, %13, %19 : tensor<2x4x8xf32>
  %21 = stablehlo.constant dense<2.15969706> : tensor<2x4x8xf32>
  %22 = stablehlo.fma %20, %13, %21 : tensor<2x4x8xf32>
  %23 = stablehlo.constant dense<1.11837018> : tensor<2x4x8xf32>
  %24 = stablehlo.fma %22, %13, %23 : tensor<2x4x8xf32>
  %25 = stablehlo.constant dense<0.564396203> : tensor<2x4x8xf32>
  %26 = stablehlo.fma %24, %13, %25 : tensor<2x4x8xf32>
  %27 = stablehlo.multiply %13, %26 : tensor<2x4x8xf32>
  %28 = stablehlo.multiply %9, %27 : tensor<2x4x8xf32>
  %29 = stablehlo.constant dense<0.000000e+00> : tensor<2x4x8xf32>
  %30 = stablehlo.compare LT, %5, %29, FLOAT : (tensor<2x4x8xf32>, tensor<2x4x8xf32>) -> tensor<2x4x8xi1>
  %31 = stablehlo.subtract %10, %28 : tensor<2x4x8xf32>
  %32 = stablehlo.select %30, %31, %28 : tensor<2x4x8xi1>, tensor<2x4x8xf32>
  %33 = stablehlo.convert %32 : (tensor<2x4x8xf32>) -> tensor<2x4x8xbf16>
  %34 = stablehlo.multiply %1, %33 : tensor<2x4x8xbf16>
  return %34 : tensor<2x4x8xbf16>
}

func.func @gelu_plain(%arg0: tensor<2x4x8xf32>) -> tensor<2x4x8xf32> {
  %0 = stablehlo.constant dense<5.000000e-01> : tensor<2x4x8xf32>
  %1 = stablehlo.multiply %arg0, %0 : tensor<2x4x8xf32>
  %2 = stablehlo.constant dense<1.41421354> : tensor<2x4x8xf32>
  %3 = stablehlo.divide %arg0, %2 : tensor<2x4x8xf32>
  %4 = chlo.erf %3 : tensor<2x4x8xf32> -> tensor<2x4x8xf32>
  %5 = stablehlo.constant dense<1.000000e+00> : tensor<2x4x8xf32>
  %6 = stablehlo.add %4, %5 : tensor<2x4x8xf32>
  %7 = stablehlo.multiply %1, %6 : tensor<2x4x8xf32>
  return %7 : tensor<2x4x8xf32>
}
