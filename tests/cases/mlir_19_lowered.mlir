// mlir_19_runnable.mlir as mlir-opt 19 lowers it, with
// --pass-pipeline='builtin.module(func.func(tosa-optional-decompositions,tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,tosa-to-tensor,tosa-to-arith{include-apply-rescale},linalg-generalize-named-ops,cse))'
#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2, d3) -> (d1, d3)>
#map3 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map4 = affine_map<(d0) -> (d0)>
#map5 = affine_map<() -> ()>
#map6 = affine_map<(d0) -> ()>
#map7 = affine_map<(d0, d1, d2, d3) -> (d3)>
#map8 = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 + d4, d2 + d5, d6)>
#map9 = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d4, d5, d6)>
#map10 = affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>
#map11 = affine_map<(d0, d1, d2, d3) -> ()>
#map12 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 + d4, d2 + d5, d3)>
#map13 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>
#map14 = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>
#map15 = affine_map<(d0, d1, d2) -> ()>
#map16 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map17 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map18 = affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>
#map19 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map20 = affine_map<(d0, d1) -> (d1)>
#map21 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map22 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map23 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map24 = affine_map<(d0, d1, d2) -> (d1, d2)>
#map25 = affine_map<(d0, d1, d2) -> (d2, d0)>
module {
  func.func @shapes(%arg0: tensor<2x6xf32>, %arg1: tensor<f32>) -> (tensor<5x8xf32>, tensor<5x8xf32>) {
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<2x6xf32> into tensor<12xf32>
    %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [3, 4] : tensor<12xf32> into tensor<3x4xf32>
    %0 = tensor.empty() : tensor<4x3xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%expanded : tensor<3x4xf32>) outs(%0 : tensor<4x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x3xf32>
    %extracted_slice = tensor.extract_slice %1[1, 0] [2, 3] [1, 1] : tensor<4x3xf32> to tensor<2x3xf32>
    %2 = tensor.empty() : tensor<2x2x2x3xf32>
    %3 = linalg.generic {indexing_maps = [#map2, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%extracted_slice : tensor<2x3xf32>) outs(%2 : tensor<2x2x2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x2x2x3xf32>
    %collapsed_0 = tensor.collapse_shape %3 [[0, 1], [2, 3]] : tensor<2x2x2x3xf32> into tensor<4x6xf32>
    %padded = tensor.pad %collapsed_0 low[%c1, %c0] high[%c0, %c2] {
    ^bb0(%arg2: index, %arg3: index):
      tensor.yield %cst : f32
    } : tensor<4x6xf32> to tensor<5x8xf32>
    %extracted = tensor.extract %arg1[] : tensor<f32>
    %padded_1 = tensor.pad %collapsed_0 low[%c1, %c0] high[%c0, %c2] {
    ^bb0(%arg2: index, %arg3: index):
      tensor.yield %extracted : f32
    } : tensor<4x6xf32> to tensor<5x8xf32>
    return %padded, %padded_1 : tensor<5x8xf32>, tensor<5x8xf32>
  }
  func.func @arithmetic(%arg0: tensor<4xf32>, %arg1: tensor<4xi8>) -> (tensor<4xf32>, tensor<4xi8>, tensor<1xf32>) {
    %c31_i64 = arith.constant 31 : i64
    %c1073741824_i64 = arith.constant 1073741824 : i64
    %cst = arith.constant 1.000000e+00 : f32
    %c127_i32 = arith.constant 127 : i32
    %c-128_i32 = arith.constant -128 : i32
    %c-7_i32 = arith.constant -7 : i32
    %c3_i32 = arith.constant 3 : i32
    %c127_i16 = arith.constant 127 : i16
    %c-128_i16 = arith.constant -128 : i16
    %c-3_i16 = arith.constant -3 : i16
    %c-3_i8 = arith.constant -3 : i8
    %cst_0 = arith.constant 6.000000e+00 : f32
    %cst_1 = arith.constant 5.000000e-01 : f32
    %0 = tensor.empty() : tensor<4xf32>
    %1 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel"]} ins(%arg0, %arg0 : tensor<4xf32>, tensor<4xf32>) outs(%0 : tensor<4xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %11 = arith.mulf %in, %in_2 : f32
      linalg.yield %11 : f32
    } -> tensor<4xf32>
    %2 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel"]} ins(%1 : tensor<4xf32>) outs(%0 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.minimumf %in, %cst_0 : f32
      %12 = arith.maximumf %11, %cst_1 : f32
      linalg.yield %12 : f32
    } -> tensor<4xf32>
    %3 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel"]} ins(%2 : tensor<4xf32>) outs(%0 : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.negf %in : f32
      linalg.yield %11 : f32
    } -> tensor<4xf32>
    %4 = tensor.empty() : tensor<4xi8>
    %5 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel"]} ins(%arg1 : tensor<4xi8>) outs(%4 : tensor<4xi8>) {
    ^bb0(%in: i8, %out: i8):
      %11 = arith.maxsi %in, %c-3_i8 : i8
      linalg.yield %11 : i8
    } -> tensor<4xi8>
    %6 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel"]} ins(%5 : tensor<4xi8>) outs(%4 : tensor<4xi8>) {
    ^bb0(%in: i8, %out: i8):
      %11 = arith.extsi %in : i8 to i16
      %12 = arith.subi %c-3_i16, %11 : i16
      %13 = arith.maxsi %12, %c-128_i16 : i16
      %14 = arith.minsi %13, %c127_i16 : i16
      %15 = arith.trunci %14 : i16 to i8
      linalg.yield %15 : i8
    } -> tensor<4xi8>
    %7 = linalg.generic {indexing_maps = [#map4, #map4], iterator_types = ["parallel"]} ins(%6 : tensor<4xi8>) outs(%4 : tensor<4xi8>) {
    ^bb0(%in: i8, %out: i8):
      %11 = arith.extsi %in : i8 to i32
      %12 = arith.subi %11, %c3_i32 : i32
      %13 = arith.extsi %12 : i32 to i64
      %14 = arith.muli %13, %c1073741824_i64 : i64
      %15 = arith.addi %14, %c1073741824_i64 : i64
      %16 = arith.shrsi %15, %c31_i64 : i64
      %17 = arith.trunci %16 : i64 to i32
      %18 = arith.addi %17, %c-7_i32 : i32
      %19 = arith.maxsi %18, %c-128_i32 : i32
      %20 = arith.minsi %19, %c127_i32 : i32
      %21 = arith.trunci %20 : i32 to i8
      linalg.yield %21 : i8
    } -> tensor<4xi8>
    %8 = tensor.empty() : tensor<f32>
    %9 = linalg.generic {indexing_maps = [#map5, #map5], iterator_types = []} ins(%cst : f32) outs(%8 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<f32>
    %10 = linalg.generic {indexing_maps = [#map4, #map6], iterator_types = ["reduction"]} ins(%arg0 : tensor<4xf32>) outs(%9 : tensor<f32>) {
    ^bb0(%in: f32, %out: f32):
      %11 = arith.mulf %in, %out : f32
      linalg.yield %11 : f32
    } -> tensor<f32>
    %expanded = tensor.expand_shape %10 [] output_shape [1] : tensor<f32> into tensor<1xf32>
    return %3, %7, %expanded : tensor<4xf32>, tensor<4xi8>, tensor<1xf32>
  }
  func.func @products(%arg0: tensor<1x4x4x2xf32>, %arg1: tensor<3x2x2x2xf32>, %arg2: tensor<3xf32>, %arg3: tensor<1x2x2xi8>, %arg4: tensor<5x2xf32>, %arg5: tensor<3x2xf32>) -> (tensor<1x2x2x3xf32>, tensor<1x2x2xi32>, tensor<5x3xf32>, tensor<1x5x5x3xf32>) {
    %c1 = arith.constant 1 : index
    %cst = arith.constant 4.000000e+00 : f32
    %c-2_i32 = arith.constant -2 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %0 = tensor.empty() : tensor<1x3x3x3xf32>
    %1 = linalg.generic {indexing_maps = [#map7, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<3xf32>) outs(%0 : tensor<1x3x3x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x3x3x3xf32>
    %2 = linalg.generic {indexing_maps = [#map8, #map9, #map10], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%arg0, %arg1 : tensor<1x4x4x2xf32>, tensor<3x2x2x2xf32>) outs(%1 : tensor<1x3x3x3xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %22 = arith.mulf %in, %in_1 : f32
      %23 = arith.addf %out, %22 : f32
      linalg.yield %23 : f32
    } -> tensor<1x3x3x3xf32>
    %3 = tensor.empty() : tensor<1x2x2x3xf32>
    %4 = linalg.generic {indexing_maps = [#map11, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%cst_0 : f32) outs(%3 : tensor<1x2x2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x2x2x3xf32>
    %5 = tensor.empty() : tensor<2x2xf32>
    %6 = linalg.generic {indexing_maps = [#map12, #map13, #map14], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%2, %5 : tensor<1x3x3x3xf32>, tensor<2x2xf32>) outs(%4 : tensor<1x2x2x3xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %22 = arith.addf %out, %in : f32
      linalg.yield %22 : f32
    } -> tensor<1x2x2x3xf32>
    %7 = linalg.generic {indexing_maps = [#map3, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%6 : tensor<1x2x2x3xf32>) outs(%3 : tensor<1x2x2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      %22 = arith.divf %in, %cst : f32
      linalg.yield %22 : f32
    } -> tensor<1x2x2x3xf32>
    %8 = tensor.empty() : tensor<1x2x2xi32>
    %9 = linalg.generic {indexing_maps = [#map15, #map16], iterator_types = ["parallel", "parallel", "parallel"]} ins(%c0_i32 : i32) outs(%8 : tensor<1x2x2xi32>) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    } -> tensor<1x2x2xi32>
    %10 = linalg.generic {indexing_maps = [#map17, #map18, #map11, #map11, #map19], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg3, %arg3, %c1_i32, %c-2_i32 : tensor<1x2x2xi8>, tensor<1x2x2xi8>, i32, i32) outs(%9 : tensor<1x2x2xi32>) {
    ^bb0(%in: i8, %in_1: i8, %in_2: i32, %in_3: i32, %out: i32):
      %22 = arith.extsi %in : i8 to i32
      %23 = arith.subi %22, %in_2 : i32
      %24 = arith.extsi %in_1 : i8 to i32
      %25 = arith.subi %24, %in_3 : i32
      %26 = arith.muli %23, %25 : i32
      %27 = arith.addi %out, %26 : i32
      linalg.yield %27 : i32
    } -> tensor<1x2x2xi32>
    %11 = tensor.empty() : tensor<2x3xf32>
    %12 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg5 : tensor<3x2xf32>) outs(%11 : tensor<2x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<2x3xf32>
    %13 = tensor.empty() : tensor<5x3xf32>
    %14 = linalg.generic {indexing_maps = [#map20, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg2 : tensor<3xf32>) outs(%13 : tensor<5x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<5x3xf32>
    %15 = linalg.generic {indexing_maps = [#map21, #map22, #map23], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg4, %12 : tensor<5x2xf32>, tensor<2x3xf32>) outs(%14 : tensor<5x3xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %22 = arith.mulf %in, %in_1 : f32
      %23 = arith.addf %out, %22 : f32
      linalg.yield %23 : f32
    } -> tensor<5x3xf32>
    %16 = tensor.empty() : tensor<3x2x2x2xf32>
    %17 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%16 : tensor<3x2x2x2xf32>) {
    ^bb0(%out: f32):
      %22 = linalg.index 0 : index
      %23 = linalg.index 1 : index
      %24 = arith.subi %c1, %23 : index
      %25 = linalg.index 2 : index
      %26 = linalg.index 3 : index
      %extracted = tensor.extract %arg1[%22, %24, %25, %26] : tensor<3x2x2x2xf32>
      linalg.yield %extracted : f32
    } -> tensor<3x2x2x2xf32>
    %18 = linalg.generic {indexing_maps = [#map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%16 : tensor<3x2x2x2xf32>) {
    ^bb0(%out: f32):
      %22 = linalg.index 0 : index
      %23 = linalg.index 1 : index
      %24 = linalg.index 2 : index
      %25 = arith.subi %c1, %24 : index
      %26 = linalg.index 3 : index
      %extracted = tensor.extract %17[%22, %23, %25, %26] : tensor<3x2x2x2xf32>
      linalg.yield %extracted : f32
    } -> tensor<3x2x2x2xf32>
    %padded = tensor.pad %arg0 low[0, 1, 1, 0] high[0, 1, 1, 0] {
    ^bb0(%arg6: index, %arg7: index, %arg8: index, %arg9: index):
      tensor.yield %cst_0 : f32
    } : tensor<1x4x4x2xf32> to tensor<1x6x6x2xf32>
    %19 = tensor.empty() : tensor<1x5x5x3xf32>
    %20 = linalg.generic {indexing_maps = [#map7, #map3], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<3xf32>) outs(%19 : tensor<1x5x5x3xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<1x5x5x3xf32>
    %21 = linalg.generic {indexing_maps = [#map8, #map9, #map10], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%padded, %18 : tensor<1x6x6x2xf32>, tensor<3x2x2x2xf32>) outs(%20 : tensor<1x5x5x3xf32>) {
    ^bb0(%in: f32, %in_1: f32, %out: f32):
      %22 = arith.mulf %in, %in_1 : f32
      %23 = arith.addf %out, %22 : f32
      linalg.yield %23 : f32
    } -> tensor<1x5x5x3xf32>
    return %7, %10, %15, %21 : tensor<1x2x2x3xf32>, tensor<1x2x2xi32>, tensor<5x3xf32>, tensor<1x5x5x3xf32>
  }
  func.func @choice(%arg0: tensor<i1>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
    %cst = arith.constant dense<3> : tensor<4xi32>
    %extracted = tensor.extract %arg0[] : tensor<i1>
    %0 = scf.if %extracted -> (tensor<4xi32>) {
      %1 = tensor.empty() : tensor<4xi32>
      %2 = linalg.generic {indexing_maps = [#map4, #map4, #map4], iterator_types = ["parallel"]} ins(%arg1, %cst : tensor<4xi32>, tensor<4xi32>) outs(%1 : tensor<4xi32>) {
      ^bb0(%in: i32, %in_0: i32, %out: i32):
        %3 = arith.divsi %in, %in_0 : i32
        linalg.yield %3 : i32
      } -> tensor<4xi32>
      scf.yield %2 : tensor<4xi32>
    } else {
      scf.yield %arg1 : tensor<4xi32>
    }
    return %0 : tensor<4xi32>
  }
  func.func @structured(%arg0: tensor<4x4xf32>, %arg1: tensor<4x4xf32>, %arg2: tensor<4x4xf32>) -> tensor<4x4xf32> {
    %0 = linalg.generic {indexing_maps = [#map21, #map24, #map23], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg2 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %3 = arith.mulf %in, %in_0 : f32
      %4 = arith.addf %out, %3 : f32
      linalg.yield %4 : f32
    } -> tensor<4x4xf32>
    %1 = linalg.generic {indexing_maps = [#map25, #map22, #map23], iterator_types = ["parallel", "parallel", "reduction"]} ins(%0, %arg1 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg2 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %3 = arith.mulf %in, %in_0 : f32
      %4 = arith.addf %out, %3 : f32
      linalg.yield %4 : f32
    } -> tensor<4x4xf32>
    %2 = linalg.generic {indexing_maps = [#map1, #map1, #map1], iterator_types = ["parallel", "parallel"]} ins(%1, %arg2 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%arg2 : tensor<4x4xf32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %3 = arith.subf %in, %in_0 : f32
      linalg.yield %3 : f32
    } -> tensor<4x4xf32>
    return %2 : tensor<4x4xf32>
  }
}

