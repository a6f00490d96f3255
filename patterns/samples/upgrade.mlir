// Each former op, beside a function that says what it computes. A lowering is that of mlir-opt 19, by the passes
// tosa-optional-decompositions, tosa-to-scf, tosa-to-linalg-named, tosa-to-linalg, tosa-to-tensor,
// tosa-to-arith{include-apply-rescale}, linalg-generalize-named-ops, canonicalize and cse.

// The reference is MLIR 19's lowering.
func.func @reshape(%x: tensor<2x3xi32>) -> tensor<3x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.reshape"(%x) {new_shape = array<i64: 3, -1>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  return %0 : tensor<3x2xi32>
}
func.func @reference(%arg0: tensor<2x3xi32>) -> tensor<3x2xi32> {
  %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [3, 2] : tensor<6xi32> into tensor<3x2xi32>
  return %expanded : tensor<3x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @tile(%x: tensor<2x3xi32>) -> tensor<4x9xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.tile"(%x) {multiples = array<i64: 2, 3>} : (tensor<2x3xi32>) -> tensor<4x9xi32>
  return %0 : tensor<4x9xi32>
}
func.func @reference(%arg0: tensor<2x3xi32>) -> tensor<4x9xi32> {
  %0 = tensor.empty() : tensor<2x2x3x3xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x3xi32>) outs(%0 : tensor<2x2x3x3xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x2x3x3xi32>
  %collapsed = tensor.collapse_shape %1 [[0, 1], [2, 3]] : tensor<2x2x3x3xi32> into tensor<4x9xi32>
  return %collapsed : tensor<4x9xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @slice(%x: tensor<2x3xi32>) -> tensor<1x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.slice"(%x) {start = array<i64: 0, 1>, size = array<i64: 1, 2>} : (tensor<2x3xi32>) -> tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}
func.func @reference(%arg0: tensor<2x3xi32>) -> tensor<1x2xi32> {
  %extracted_slice = tensor.extract_slice %arg0[0, 1] [1, 2] [1, 1] : tensor<2x3xi32> to tensor<1x2xi32>
  return %extracted_slice : tensor<1x2xi32>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @constant_shape(%x: tensor<2x3xi32>) -> tensor<4x3xi32> attributes {rwr.same_as = @reference} {
  %s = tosa.const_shape {value = dense<[2, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = "tosa.tile"(%x, %s) : (tensor<2x3xi32>, !tosa.shape<2>) -> tensor<4x3xi32>
  return %0 : tensor<4x3xi32>
}
func.func @reference(%arg0: tensor<2x3xi32>) -> tensor<4x3xi32> {
  %0 = tensor.empty() : tensor<2x2x1x3xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x3xi32>) outs(%0 : tensor<2x2x1x3xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x2x1x3xi32>
  %collapsed = tensor.collapse_shape %1 [[0, 1, 2], [3]] : tensor<2x2x1x3xi32> into tensor<4x3xi32>
  return %collapsed : tensor<4x3xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @transpose(%x: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> attributes {rwr.same_as = @reference} {
  %p = "tosa.const"() {value = dense<[1, 2, 0]> : tensor<3xi32>} : () -> tensor<3xi32>
  %0 = "tosa.transpose"(%x, %p) : (tensor<2x2x2xi32>, tensor<3xi32>) -> tensor<2x2x2xi32>
  return %0 : tensor<2x2x2xi32>
}
func.func @reference(%arg0: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %0 = tensor.empty() : tensor<2x2x2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0, d1)>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2x2xi32>) outs(%0 : tensor<2x2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2x2x2xi32>
  return %1 : tensor<2x2x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @pad(%x: tensor<2x2xi8>, %v: tensor<i8>) -> (tensor<3x4xi8>, tensor<3x4xi8>, tensor<3x4xi8>) attributes {rwr.same_as = @reference} {
  %p = "tosa.const"() {value = dense<[[1, 0], [0, 2]]> : tensor<2x2xi64>} : () -> tensor<2x2xi64>
  %0 = "tosa.pad"(%x, %p) : (tensor<2x2xi8>, tensor<2x2xi64>) -> tensor<3x4xi8>
  %1 = "tosa.pad"(%x, %p, %v) : (tensor<2x2xi8>, tensor<2x2xi64>, tensor<i8>) -> tensor<3x4xi8>
  %2 = "tosa.pad"(%x, %p) {quantization_info = #tosa.pad_quant<input_zp = -3>} : (tensor<2x2xi8>, tensor<2x2xi64>) -> tensor<3x4xi8>
  return %0, %1, %2 : tensor<3x4xi8>, tensor<3x4xi8>, tensor<3x4xi8>
}
func.func @reference(%arg0: tensor<2x2xi8>, %arg1: tensor<i8>) -> (tensor<3x4xi8>, tensor<3x4xi8>, tensor<3x4xi8>) {
  %c-3_i8 = arith.constant -3 : i8
  %c0_i8 = arith.constant 0 : i8
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %padded = tensor.pad %arg0 low[%c1, %c0] high[%c0, %c2] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %c0_i8 : i8
  } : tensor<2x2xi8> to tensor<3x4xi8>
  %extracted = tensor.extract %arg1[] : tensor<i8>
  %padded_0 = tensor.pad %arg0 low[%c1, %c0] high[%c0, %c2] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %extracted : i8
  } : tensor<2x2xi8> to tensor<3x4xi8>
  %padded_1 = tensor.pad %arg0 low[%c1, %c0] high[%c0, %c2] {
  ^bb0(%arg2: index, %arg3: index):
    tensor.yield %c-3_i8 : i8
  } : tensor<2x2xi8> to tensor<3x4xi8>
  return %padded, %padded_0, %padded_1 : tensor<3x4xi8>, tensor<3x4xi8>, tensor<3x4xi8>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @divide(%x: tensor<4xi32>, %y: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.div"(%x, %y) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = "tosa.int_div"(%y, %x) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}
func.func @reference(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = tensor.empty() : tensor<4xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xi32>, tensor<4xi32>) outs(%0 : tensor<4xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %3 = arith.divsi %in, %in_0 : i32
    linalg.yield %3 : i32
  } -> tensor<4xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg1, %arg0 : tensor<4xi32>, tensor<4xi32>) outs(%0 : tensor<4xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %3 = arith.divsi %in, %in_0 : i32
    linalg.yield %3 : i32
  } -> tensor<4xi32>
  return %1, %2 : tensor<4xi32>, tensor<4xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @multiply(%x: tensor<4xi32>, %y: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.mul"(%x, %y) {shift = 2 : i8} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %1 = "tosa.mul"(%x, %y) {shift = 0 : i8} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}
func.func @reference(%arg0: tensor<4xi32>, %arg1: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c2_i64 = arith.constant 2 : i64
  %0 = tensor.empty() : tensor<4xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xi32>, tensor<4xi32>) outs(%0 : tensor<4xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %3 = arith.extsi %in : i32 to i64
    %4 = arith.extsi %in_0 : i32 to i64
    %5 = arith.muli %3, %4 : i64
    %6 = arith.addi %5, %c2_i64 : i64
    %7 = arith.shrsi %6, %c2_i64 : i64
    %8 = arith.trunci %7 : i64 to i32
    linalg.yield %8 : i32
  } -> tensor<4xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xi32>, tensor<4xi32>) outs(%0 : tensor<4xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %3 = arith.muli %in, %in_0 : i32
    linalg.yield %3 : i32
  } -> tensor<4xi32>
  return %1, %2 : tensor<4xi32>, tensor<4xi32>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @axes(%x: tensor<2x3xi32>, %b: tensor<2x3xi1>) -> (tensor<2x1xi32>, tensor<1x3xi32>, tensor<1x3xi1>, tensor<1x3xi1>, tensor<2x3xi32>, tensor<2x6xi32>, tensor<2xi32>, tensor<1x3xi32>, tensor<2x1xi32>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.reduce_sum"(%x) {axis = 1 : i64} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  %1 = "tosa.reduce_prod"(%x) {axis = 0 : i64} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %2 = "tosa.reduce_all"(%b) {axis = 0 : i64} : (tensor<2x3xi1>) -> tensor<1x3xi1>
  %3 = "tosa.reduce_any"(%b) {axis = 0 : i64} : (tensor<2x3xi1>) -> tensor<1x3xi1>
  %4 = "tosa.reverse"(%x) {axis = 1 : i64} : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %5 = "tosa.concat"(%x, %x) {axis = 1 : i64} : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x6xi32>
  %6 = "tosa.argmax"(%x) {axis = 1 : i64} : (tensor<2x3xi32>) -> tensor<2xi32>
  %7 = "tosa.reduce_max"(%x) {axis = 0 : i64} : (tensor<2x3xi32>) -> tensor<1x3xi32>
  %8 = "tosa.reduce_min"(%x) {axis = 1 : i64} : (tensor<2x3xi32>) -> tensor<2x1xi32>
  return %0, %1, %2, %3, %4, %5, %6, %7, %8 : tensor<2x1xi32>, tensor<1x3xi32>, tensor<1x3xi1>, tensor<1x3xi1>, tensor<2x3xi32>, tensor<2x6xi32>, tensor<2xi32>, tensor<1x3xi32>, tensor<2x1xi32>
}
func.func @reference(%arg0: tensor<2x3xi32>, %arg1: tensor<2x3xi1>) -> (tensor<2x1xi32>, tensor<1x3xi32>, tensor<1x3xi1>, tensor<1x3xi1>, tensor<2x3xi32>, tensor<2x6xi32>, tensor<2xi32>, tensor<1x3xi32>, tensor<2x1xi32>) {
  %c2 = arith.constant 2 : index
  %c2147483647_i32 = arith.constant 2147483647 : i32
  %c-2147483648_i32 = arith.constant -2147483648 : i32
  %false = arith.constant false
  %true = arith.constant true
  %c1_i32 = arith.constant 1 : i32
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c0_i32 : i32) outs(%0 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x3xi32>) outs(%1 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %20 = arith.addi %in, %out : i32
    linalg.yield %20 : i32
  } -> tensor<2xi32>
  %expanded = tensor.expand_shape %2 [[0, 1]] output_shape [2, 1] : tensor<2xi32> into tensor<2x1xi32>
  %3 = tensor.empty() : tensor<3xi32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c1_i32 : i32) outs(%3 : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<3xi32>
  %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<2x3xi32>) outs(%4 : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %20 = arith.muli %in, %out : i32
    linalg.yield %20 : i32
  } -> tensor<3xi32>
  %expanded_0 = tensor.expand_shape %5 [[0, 1]] output_shape [1, 3] : tensor<3xi32> into tensor<1x3xi32>
  %6 = tensor.empty() : tensor<3xi1>
  %7 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%true : i1) outs(%6 : tensor<3xi1>) {
  ^bb0(%in: i1, %out: i1):
    linalg.yield %in : i1
  } -> tensor<3xi1>
  %8 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg1 : tensor<2x3xi1>) outs(%7 : tensor<3xi1>) {
  ^bb0(%in: i1, %out: i1):
    %20 = arith.andi %in, %out : i1
    linalg.yield %20 : i1
  } -> tensor<3xi1>
  %expanded_1 = tensor.expand_shape %8 [[0, 1]] output_shape [1, 3] : tensor<3xi1> into tensor<1x3xi1>
  %9 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%false : i1) outs(%6 : tensor<3xi1>) {
  ^bb0(%in: i1, %out: i1):
    linalg.yield %in : i1
  } -> tensor<3xi1>
  %10 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg1 : tensor<2x3xi1>) outs(%9 : tensor<3xi1>) {
  ^bb0(%in: i1, %out: i1):
    %20 = arith.ori %in, %out : i1
    linalg.yield %20 : i1
  } -> tensor<3xi1>
  %expanded_2 = tensor.expand_shape %10 [[0, 1]] output_shape [1, 3] : tensor<3xi1> into tensor<1x3xi1>
  %11 = tensor.empty() : tensor<2x3xi32>
  %12 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%11 : tensor<2x3xi32>) {
  ^bb0(%out: i32):
    %20 = linalg.index 0 : index
    %21 = linalg.index 1 : index
    %22 = arith.subi %c2, %21 : index
    %extracted = tensor.extract %arg0[%20, %22] : tensor<2x3xi32>
    linalg.yield %extracted : i32
  } -> tensor<2x3xi32>
  %13 = tensor.empty() : tensor<2x6xi32>
  %inserted_slice = tensor.insert_slice %arg0 into %13[0, 0] [2, 3] [1, 1] : tensor<2x3xi32> into tensor<2x6xi32>
  %inserted_slice_3 = tensor.insert_slice %arg0 into %inserted_slice[0, 3] [2, 3] [1, 1] : tensor<2x3xi32> into tensor<2x6xi32>
  %14 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c-2147483648_i32 : i32) outs(%0 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2xi32>
  %15:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x3xi32>) outs(%1, %14 : tensor<2xi32>, tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32, %out_6: i32):
    %20 = linalg.index 1 : index
    %21 = arith.index_cast %20 : index to i32
    %22 = arith.cmpi sgt, %in, %out_6 : i32
    %23 = arith.select %22, %in, %out_6 : i32
    %24 = arith.select %22, %21, %out : i32
    linalg.yield %24, %23 : i32, i32
  } -> (tensor<2xi32>, tensor<2xi32>)
  %16 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c-2147483648_i32 : i32) outs(%3 : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<3xi32>
  %17 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<2x3xi32>) outs(%16 : tensor<3xi32>) {
  ^bb0(%in: i32, %out: i32):
    %20 = arith.maxsi %in, %out : i32
    linalg.yield %20 : i32
  } -> tensor<3xi32>
  %expanded_4 = tensor.expand_shape %17 [[0, 1]] output_shape [1, 3] : tensor<3xi32> into tensor<1x3xi32>
  %18 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c2147483647_i32 : i32) outs(%0 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2xi32>
  %19 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x3xi32>) outs(%18 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %20 = arith.minsi %in, %out : i32
    linalg.yield %20 : i32
  } -> tensor<2xi32>
  %expanded_5 = tensor.expand_shape %19 [[0, 1]] output_shape [2, 1] : tensor<2xi32> into tensor<2x1xi32>
  return %expanded, %expanded_0, %expanded_1, %expanded_2, %12, %inserted_slice_3, %15#0, %expanded_4, %expanded_5 : tensor<2x1xi32>, tensor<1x3xi32>, tensor<1x3xi1>, tensor<1x3xi1>, tensor<2x3xi32>, tensor<2x6xi32>, tensor<2xi32>, tensor<1x3xi32>, tensor<2x1xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @clamp(%x: tensor<8xf32>, %n: tensor<8xi8>) -> (tensor<8xf32>, tensor<8xi8>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.clamp"(%x) {min_int = 0 : i64, max_int = 1 : i64, min_fp = 0.5 : f32, max_fp = 2.0 : f32} : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "tosa.clamp"(%n) {min_int = -3 : i64, max_int = 2147483647 : i64, min_fp = 0.0 : f32, max_fp = 0.0 : f32} : (tensor<8xi8>) -> tensor<8xi8>
  return %0, %1 : tensor<8xf32>, tensor<8xi8>
}
func.func @reference(%arg0: tensor<8xf32>, %arg1: tensor<8xi8>) -> (tensor<8xf32>, tensor<8xi8>) {
  %c-3_i8 = arith.constant -3 : i8
  %cst = arith.constant 2.000000e+00 : f32
  %cst_0 = arith.constant 5.000000e-01 : f32
  %0 = tensor.empty() : tensor<8xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<8xf32>) outs(%0 : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %4 = arith.minimumf %in, %cst : f32
    %5 = arith.maximumf %4, %cst_0 : f32
    linalg.yield %5 : f32
  } -> tensor<8xf32>
  %2 = tensor.empty() : tensor<8xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg1 : tensor<8xi8>) outs(%2 : tensor<8xi8>) {
  ^bb0(%in: i8, %out: i8):
    %4 = arith.maxsi %in, %c-3_i8 : i8
    linalg.yield %4 : i8
  } -> tensor<8xi8>
  return %1, %3 : tensor<8xf32>, tensor<8xi8>
}

// -----

// The reference is MLIR 19's lowering.
func.func @negate(%x: tensor<8xf32>, %n: tensor<8xi8>) -> (tensor<8xf32>, tensor<8xi8>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.negate"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  %1 = "tosa.negate"(%n) {quantization_info = #tosa.unary_quant<input_zp = 2, output_zp = -5>} : (tensor<8xi8>) -> tensor<8xi8>
  return %0, %1 : tensor<8xf32>, tensor<8xi8>
}
func.func @reference(%arg0: tensor<8xf32>, %arg1: tensor<8xi8>) -> (tensor<8xf32>, tensor<8xi8>) {
  %c127_i16 = arith.constant 127 : i16
  %c-128_i16 = arith.constant -128 : i16
  %c-3_i16 = arith.constant -3 : i16
  %0 = tensor.empty() : tensor<8xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<8xf32>) outs(%0 : tensor<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    %4 = arith.negf %in : f32
    linalg.yield %4 : f32
  } -> tensor<8xf32>
  %2 = tensor.empty() : tensor<8xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg1 : tensor<8xi8>) outs(%2 : tensor<8xi8>) {
  ^bb0(%in: i8, %out: i8):
    %4 = arith.extsi %in : i8 to i16
    %5 = arith.subi %c-3_i16, %4 : i16
    %6 = arith.maxsi %5, %c-128_i16 : i16
    %7 = arith.minsi %6, %c127_i16 : i16
    %8 = arith.trunci %7 : i16 to i8
    linalg.yield %8 : i8
  } -> tensor<8xi8>
  return %1, %3 : tensor<8xf32>, tensor<8xi8>
}

// -----

// The reference is MLIR 19's lowering.
func.func @rescale(%n: tensor<8xi8>) -> tensor<8xi8> attributes {rwr.same_as = @reference} {
  %0 = "tosa.rescale"(%n) {input_zp = 3 : i32, output_zp = -7 : i32, multiplier = array<i32: 1518500250>, shift = array<i8: 33>, scale32 = true, double_round = true, per_channel = false} : (tensor<8xi8>) -> tensor<8xi8>
  return %0 : tensor<8xi8>
}
func.func @reference(%arg0: tensor<8xi8>) -> tensor<8xi8> {
  %c4294967296_i64 = arith.constant 4294967296 : i64
  %c33_i64 = arith.constant 33 : i64
  %c1518500250_i64 = arith.constant 1518500250 : i64
  %c127_i32 = arith.constant 127 : i32
  %c-128_i32 = arith.constant -128 : i32
  %c-1073741824_i64 = arith.constant -1073741824 : i64
  %c1073741824_i64 = arith.constant 1073741824 : i64
  %c0_i32 = arith.constant 0 : i32
  %c-7_i32 = arith.constant -7 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = tensor.empty() : tensor<8xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<8xi8>) outs(%0 : tensor<8xi8>) {
  ^bb0(%in: i8, %out: i8):
    %2 = arith.extsi %in : i8 to i32
    %3 = arith.subi %2, %c3_i32 : i32
    %4 = arith.extsi %3 : i32 to i64
    %5 = arith.muli %4, %c1518500250_i64 : i64
    %6 = arith.addi %5, %c4294967296_i64 : i64
    %7 = arith.cmpi sge, %3, %c0_i32 : i32
    %8 = arith.select %7, %c1073741824_i64, %c-1073741824_i64 : i64
    %9 = arith.addi %8, %6 : i64
    %10 = arith.shrsi %9, %c33_i64 : i64
    %11 = arith.trunci %10 : i64 to i32
    %12 = arith.addi %11, %c-7_i32 : i32
    %13 = arith.maxsi %12, %c-128_i32 : i32
    %14 = arith.minsi %13, %c127_i32 : i32
    %15 = arith.trunci %14 : i32 to i8
    linalg.yield %15 : i8
  } -> tensor<8xi8>
  return %1 : tensor<8xi8>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @rescale_mode(%n: tensor<8xi8>) -> tensor<8xi8> attributes {rwr.same_as = @reference} {
  %m = "tosa.const"() {values = dense<1518500250> : tensor<1xi32>} : () -> tensor<1xi32>
  %s = "tosa.const"() {values = dense<33> : tensor<1xi8>} : () -> tensor<1xi8>
  %a = "tosa.const"() {values = dense<3> : tensor<1xi8>} : () -> tensor<1xi8>
  %b = "tosa.const"() {values = dense<-7> : tensor<1xi8>} : () -> tensor<1xi8>
  %0 = "tosa.rescale"(%n, %m, %s, %a, %b) {scale32 = true, rounding_mode = "DOUBLE_ROUND", per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<8xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<8xi8>
  return %0 : tensor<8xi8>
}
func.func @reference(%arg0: tensor<8xi8>) -> tensor<8xi8> {
  %c4294967296_i64 = arith.constant 4294967296 : i64
  %c33_i64 = arith.constant 33 : i64
  %c1518500250_i64 = arith.constant 1518500250 : i64
  %c127_i32 = arith.constant 127 : i32
  %c-128_i32 = arith.constant -128 : i32
  %c-1073741824_i64 = arith.constant -1073741824 : i64
  %c1073741824_i64 = arith.constant 1073741824 : i64
  %c0_i32 = arith.constant 0 : i32
  %c-7_i32 = arith.constant -7 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = tensor.empty() : tensor<8xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<8xi8>) outs(%0 : tensor<8xi8>) {
  ^bb0(%in: i8, %out: i8):
    %2 = arith.extsi %in : i8 to i32
    %3 = arith.subi %2, %c3_i32 : i32
    %4 = arith.extsi %3 : i32 to i64
    %5 = arith.muli %4, %c1518500250_i64 : i64
    %6 = arith.addi %5, %c4294967296_i64 : i64
    %7 = arith.cmpi sge, %3, %c0_i32 : i32
    %8 = arith.select %7, %c1073741824_i64, %c-1073741824_i64 : i64
    %9 = arith.addi %8, %6 : i64
    %10 = arith.shrsi %9, %c33_i64 : i64
    %11 = arith.trunci %10 : i64 to i32
    %12 = arith.addi %11, %c-7_i32 : i32
    %13 = arith.maxsi %12, %c-128_i32 : i32
    %14 = arith.minsi %13, %c127_i32 : i32
    %15 = arith.trunci %14 : i32 to i8
    linalg.yield %15 : i8
  } -> tensor<8xi8>
  return %1 : tensor<8xi8>
}

// -----

// The reference is MLIR 19's lowering.
func.func @apply_scale(%x: i32) -> i32 attributes {rwr.same_as = @reference} {
  %m = arith.constant 1518500250 : i32
  %s = arith.constant 33 : i8
  %0 = "tosa.apply_scale"(%x, %m, %s) {double_round = true} : (i32, i32, i8) -> i32
  return %0 : i32
}
func.func @reference(%arg0: i32) -> i32 {
  %c4294967296_i64 = arith.constant 4294967296 : i64
  %c33_i64 = arith.constant 33 : i64
  %c1518500250_i64 = arith.constant 1518500250 : i64
  %c-1073741824_i64 = arith.constant -1073741824 : i64
  %c1073741824_i64 = arith.constant 1073741824 : i64
  %c0_i32 = arith.constant 0 : i32
  %0 = arith.extsi %arg0 : i32 to i64
  %1 = arith.muli %0, %c1518500250_i64 : i64
  %2 = arith.addi %1, %c4294967296_i64 : i64
  %3 = arith.cmpi sge, %arg0, %c0_i32 : i32
  %4 = arith.select %3, %c1073741824_i64, %c-1073741824_i64 : i64
  %5 = arith.addi %4, %2 : i64
  %6 = arith.shrsi %5, %c33_i64 : i64
  %7 = arith.trunci %6 : i64 to i32
  return %7 : i32
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @apply_scale_mode(%x: i32) -> i32 attributes {rwr.same_as = @reference} {
  %m = arith.constant 1518500250 : i32
  %s = arith.constant 33 : i8
  %0 = "tosa.apply_scale"(%x, %m, %s) {rounding_mode = "DOUBLE_ROUND"} : (i32, i32, i8) -> i32
  return %0 : i32
}
func.func @reference(%arg0: i32) -> i32 {
  %c4294967296_i64 = arith.constant 4294967296 : i64
  %c33_i64 = arith.constant 33 : i64
  %c1518500250_i64 = arith.constant 1518500250 : i64
  %c-1073741824_i64 = arith.constant -1073741824 : i64
  %c1073741824_i64 = arith.constant 1073741824 : i64
  %c0_i32 = arith.constant 0 : i32
  %0 = arith.extsi %arg0 : i32 to i64
  %1 = arith.muli %0, %c1518500250_i64 : i64
  %2 = arith.addi %1, %c4294967296_i64 : i64
  %3 = arith.cmpi sge, %arg0, %c0_i32 : i32
  %4 = arith.select %3, %c1073741824_i64, %c-1073741824_i64 : i64
  %5 = arith.addi %4, %2 : i64
  %6 = arith.shrsi %5, %c33_i64 : i64
  %7 = arith.trunci %6 : i64 to i32
  return %7 : i32
}

// -----

// The reference is model-written, from other ops.
func.func @ignore_nan(%x: tensor<8xf32>, %y: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.maximum"(%x, %y) {nan_mode = "IGNORE"} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %1 = "tosa.minimum"(%x, %y) {nan_mode = "IGNORE"} : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  %2 = "tosa.clamp"(%x) {min_val = 0.5 : f32, max_val = 2.0 : f32, nan_mode = "IGNORE"} : (tensor<8xf32>) -> tensor<8xf32>
  return %0, %1, %2 : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
func.func @reference(%x: tensor<8xf32>, %y: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  %0 = arith.maxnumf %x, %y : tensor<8xf32>
  %1 = arith.minnumf %x, %y : tensor<8xf32>
  %low = arith.constant dense<0.5> : tensor<8xf32>
  %high = arith.constant dense<2.0> : tensor<8xf32>
  %raised = arith.maxnumf %x, %low : tensor<8xf32>
  %2 = arith.minnumf %raised, %high : tensor<8xf32>
  return %0, %1, %2 : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @modes(%x: tensor<2x3xi8>, %image: tensor<1x3x3x1xi8>) -> (tensor<2xi32>, tensor<1x3xi8>, tensor<2x1xi8>, tensor<1x2x2x1xi8>) attributes {rwr.same_as = @reference} {
  %0 = "tosa.argmax"(%x) {axis = 1 : i32, nan_mode = "PROPAGATE"} : (tensor<2x3xi8>) -> tensor<2xi32>
  %1 = "tosa.reduce_max"(%x) {axis = 0 : i32, nan_mode = "PROPAGATE"} : (tensor<2x3xi8>) -> tensor<1x3xi8>
  %2 = "tosa.reduce_min"(%x) {axis = 1 : i32, nan_mode = "PROPAGATE"} : (tensor<2x3xi8>) -> tensor<2x1xi8>
  %3 = "tosa.max_pool2d"(%image) {kernel = array<i64: 2, 1>, stride = array<i64: 1, 2>, pad = array<i64: 0, 0, 0, 0>, nan_mode = "PROPAGATE"} : (tensor<1x3x3x1xi8>) -> tensor<1x2x2x1xi8>
  return %0, %1, %2, %3 : tensor<2xi32>, tensor<1x3xi8>, tensor<2x1xi8>, tensor<1x2x2x1xi8>
}
func.func @reference(%arg0: tensor<2x3xi8>, %arg1: tensor<1x3x3x1xi8>) -> (tensor<2xi32>, tensor<1x3xi8>, tensor<2x1xi8>, tensor<1x2x2x1xi8>) {
  %c127_i8 = arith.constant 127 : i8
  %c-128_i8 = arith.constant -128 : i8
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c0_i32 : i32) outs(%0 : tensor<2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<2xi32>
  %2 = tensor.empty() : tensor<2xi8>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c-128_i8 : i8) outs(%2 : tensor<2xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<2xi8>
  %4:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x3xi8>) outs(%1, %3 : tensor<2xi32>, tensor<2xi8>) {
  ^bb0(%in: i8, %out: i32, %out_1: i8):
    %14 = linalg.index 1 : index
    %15 = arith.index_cast %14 : index to i32
    %16 = arith.cmpi sgt, %in, %out_1 : i8
    %17 = arith.select %16, %in, %out_1 : i8
    %18 = arith.select %16, %15, %out : i32
    linalg.yield %18, %17 : i32, i8
  } -> (tensor<2xi32>, tensor<2xi8>)
  %5 = tensor.empty() : tensor<3xi8>
  %6 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c-128_i8 : i8) outs(%5 : tensor<3xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<3xi8>
  %7 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>], iterator_types = ["reduction", "parallel"]} ins(%arg0 : tensor<2x3xi8>) outs(%6 : tensor<3xi8>) {
  ^bb0(%in: i8, %out: i8):
    %14 = arith.maxsi %in, %out : i8
    linalg.yield %14 : i8
  } -> tensor<3xi8>
  %expanded = tensor.expand_shape %7 [[0, 1]] output_shape [1, 3] : tensor<3xi8> into tensor<1x3xi8>
  %8 = linalg.generic {indexing_maps = [affine_map<(d0) -> ()>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%c127_i8 : i8) outs(%2 : tensor<2xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<2xi8>
  %9 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<2x3xi8>) outs(%8 : tensor<2xi8>) {
  ^bb0(%in: i8, %out: i8):
    %14 = arith.minsi %in, %out : i8
    linalg.yield %14 : i8
  } -> tensor<2xi8>
  %expanded_0 = tensor.expand_shape %9 [[0, 1]] output_shape [2, 1] : tensor<2xi8> into tensor<2x1xi8>
  %10 = tensor.empty() : tensor<1x2x2x1xi8>
  %11 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> ()>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%c-128_i8 : i8) outs(%10 : tensor<1x2x2x1xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<1x2x2x1xi8>
  %12 = tensor.empty() : tensor<2x1xi8>
  %13 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 + d4, d2 * 2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg1, %12 : tensor<1x3x3x1xi8>, tensor<2x1xi8>) outs(%11 : tensor<1x2x2x1xi8>) {
  ^bb0(%in: i8, %in_1: i8, %out: i8):
    %14 = arith.maxsi %out, %in : i8
    linalg.yield %14 : i8
  } -> tensor<1x2x2x1xi8>
  return %4#0, %expanded, %expanded_0, %13 : tensor<2xi32>, tensor<1x3xi8>, tensor<2x1xi8>, tensor<1x2x2x1xi8>
}

// -----

// The reference is MLIR 19's lowering.
func.func @choice(%c: tensor<i1>, %x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> attributes {rwr.same_as = @reference} {
  %0 = tosa.cond_if %c -> (tensor<4xi32>) {
    tosa.yield %x : tensor<4xi32>
  } else {
    tosa.yield %y : tensor<4xi32>
  }
  return %0 : tensor<4xi32>
}
func.func @reference(%arg0: tensor<i1>, %arg1: tensor<4xi32>, %arg2: tensor<4xi32>) -> tensor<4xi32> {
  %extracted = tensor.extract %arg0[] : tensor<i1>
  %0 = arith.select %extracted, %arg1, %arg2 : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @conv2d(%x: tensor<1x3x3x2xi8>, %w: tensor<2x2x2x2xi8>, %b: tensor<2xi32>) -> tensor<1x2x2x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.conv2d"(%x, %w, %b) {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, quantization_info = #tosa.conv_quant<input_zp = 3, weight_zp = -2>} : (tensor<1x3x3x2xi8>, tensor<2x2x2x2xi8>, tensor<2xi32>) -> tensor<1x2x2x2xi32>
  return %0 : tensor<1x2x2x2xi32>
}
func.func @reference(%arg0: tensor<1x3x3x2xi8>, %arg1: tensor<2x2x2x2xi8>, %arg2: tensor<2xi32>) -> tensor<1x2x2x2xi32> {
  %c-2_i32 = arith.constant -2 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = tensor.empty() : tensor<1x2x2x2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<2xi32>) outs(%0 : tensor<1x2x2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x2x2x2xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 + d4, d2 + d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d4, d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%arg0, %arg1, %c3_i32, %c-2_i32 : tensor<1x3x3x2xi8>, tensor<2x2x2x2xi8>, i32, i32) outs(%1 : tensor<1x2x2x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %in_1: i32, %in_2: i32, %out: i32):
    %3 = arith.extsi %in : i8 to i32
    %4 = arith.subi %3, %in_1 : i32
    %5 = arith.extsi %in_0 : i8 to i32
    %6 = arith.subi %5, %in_2 : i32
    %7 = arith.muli %4, %6 : i32
    %8 = arith.addi %out, %7 : i32
    linalg.yield %8 : i32
  } -> tensor<1x2x2x2xi32>
  return %2 : tensor<1x2x2x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @transpose_conv2d(%x: tensor<1x3x3x2xi8>, %w: tensor<2x2x2x2xi8>, %b: tensor<2xi32>) -> tensor<1x4x4x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.transpose_conv2d"(%x, %w, %b) {out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, out_shape = array<i64: 1, 4, 4, 2>, quantization_info = #tosa.conv_quant<input_zp = 3, weight_zp = -2>} : (tensor<1x3x3x2xi8>, tensor<2x2x2x2xi8>, tensor<2xi32>) -> tensor<1x4x4x2xi32>
  return %0 : tensor<1x4x4x2xi32>
}
func.func @reference(%arg0: tensor<1x3x3x2xi8>, %arg1: tensor<2x2x2x2xi8>, %arg2: tensor<2xi32>) -> tensor<1x4x4x2xi32> {
  %c1 = arith.constant 1 : index
  %c-2_i32 = arith.constant -2 : i32
  %c3_i32 = arith.constant 3 : i32
  %c3_i8 = arith.constant 3 : i8
  %0 = tensor.empty() : tensor<2x2x2x2xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%0 : tensor<2x2x2x2xi8>) {
  ^bb0(%out: i8):
    %6 = linalg.index 0 : index
    %7 = linalg.index 1 : index
    %8 = arith.subi %c1, %7 : index
    %9 = linalg.index 2 : index
    %10 = linalg.index 3 : index
    %extracted = tensor.extract %arg1[%6, %8, %9, %10] : tensor<2x2x2x2xi8>
    linalg.yield %extracted : i8
  } -> tensor<2x2x2x2xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} outs(%0 : tensor<2x2x2x2xi8>) {
  ^bb0(%out: i8):
    %6 = linalg.index 0 : index
    %7 = linalg.index 1 : index
    %8 = linalg.index 2 : index
    %9 = arith.subi %c1, %8 : index
    %10 = linalg.index 3 : index
    %extracted = tensor.extract %1[%6, %7, %9, %10] : tensor<2x2x2x2xi8>
    linalg.yield %extracted : i8
  } -> tensor<2x2x2x2xi8>
  %padded = tensor.pad %arg0 low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%arg3: index, %arg4: index, %arg5: index, %arg6: index):
    tensor.yield %c3_i8 : i8
  } : tensor<1x3x3x2xi8> to tensor<1x5x5x2xi8>
  %3 = tensor.empty() : tensor<1x4x4x2xi32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<2xi32>) outs(%3 : tensor<1x4x4x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x4x4x2xi32>
  %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 + d4, d2 + d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d3, d4, d5, d6)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]} ins(%padded, %2, %c3_i32, %c-2_i32 : tensor<1x5x5x2xi8>, tensor<2x2x2x2xi8>, i32, i32) outs(%4 : tensor<1x4x4x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %in_1: i32, %in_2: i32, %out: i32):
    %6 = arith.extsi %in : i8 to i32
    %7 = arith.subi %6, %in_1 : i32
    %8 = arith.extsi %in_0 : i8 to i32
    %9 = arith.subi %8, %in_2 : i32
    %10 = arith.muli %7, %9 : i32
    %11 = arith.addi %out, %10 : i32
    linalg.yield %11 : i32
  } -> tensor<1x4x4x2xi32>
  return %5 : tensor<1x4x4x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @depthwise_conv2d(%x: tensor<1x3x3x2xi8>, %w: tensor<2x2x2x1xi8>, %b: tensor<2xi32>) -> tensor<1x2x2x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.depthwise_conv2d"(%x, %w, %b) {pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>, quantization_info = #tosa.conv_quant<input_zp = 3, weight_zp = -2>} : (tensor<1x3x3x2xi8>, tensor<2x2x2x1xi8>, tensor<2xi32>) -> tensor<1x2x2x2xi32>
  return %0 : tensor<1x2x2x2xi32>
}
func.func @reference(%arg0: tensor<1x3x3x2xi8>, %arg1: tensor<2x2x2x1xi8>, %arg2: tensor<2xi32>) -> tensor<1x2x2x2xi32> {
  %c-2_i32 = arith.constant -2 : i32
  %c3_i32 = arith.constant 3 : i32
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<1x2x2x2x1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> ()>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%c0_i32 : i32) outs(%0 : tensor<1x2x2x2x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x2x2x2x1xi32>
  %2 = tensor.empty() : tensor<1x2x2x2xi32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1 + d5, d2 + d6, d3)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d5, d6, d3, d4)>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %arg1, %c3_i32, %c-2_i32 : tensor<1x3x3x2xi8>, tensor<2x2x2x1xi8>, i32, i32) outs(%1 : tensor<1x2x2x2x1xi32>) {
  ^bb0(%in: i8, %in_0: i8, %in_1: i32, %in_2: i32, %out: i32):
    %5 = arith.extsi %in : i8 to i32
    %6 = arith.subi %5, %in_1 : i32
    %7 = arith.extsi %in_0 : i8 to i32
    %8 = arith.subi %7, %in_2 : i32
    %9 = arith.muli %6, %8 : i32
    %10 = arith.addi %out, %9 : i32
    linalg.yield %10 : i32
  } -> tensor<1x2x2x2x1xi32>
  %collapsed = tensor.collapse_shape %3 [[0], [1], [2], [3, 4]] : tensor<1x2x2x2x1xi32> into tensor<1x2x2x2xi32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%arg2, %collapsed : tensor<2xi32>, tensor<1x2x2x2xi32>) outs(%2 : tensor<1x2x2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %5 = arith.addi %in, %in_0 : i32
    linalg.yield %5 : i32
  } -> tensor<1x2x2x2xi32>
  return %4 : tensor<1x2x2x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @conv3d(%x: tensor<1x2x3x3x1xi8>, %w: tensor<2x2x2x2x1xi8>, %b: tensor<2xi32>) -> tensor<1x1x2x2x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.conv3d"(%x, %w, %b) {pad = array<i64: 0, 0, 0, 0, 0, 0>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>, quantization_info = #tosa.conv_quant<input_zp = 3, weight_zp = -2>} : (tensor<1x2x3x3x1xi8>, tensor<2x2x2x2x1xi8>, tensor<2xi32>) -> tensor<1x1x2x2x2xi32>
  return %0 : tensor<1x1x2x2x2xi32>
}
func.func @reference(%arg0: tensor<1x2x3x3x1xi8>, %arg1: tensor<2x2x2x2x1xi8>, %arg2: tensor<2xi32>) -> tensor<1x1x2x2x2xi32> {
  %c-2_i32 = arith.constant -2 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = tensor.empty() : tensor<2x2x2x1x2xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d4, d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%arg1 : tensor<2x2x2x2x1xi8>) outs(%0 : tensor<2x2x2x1x2xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<2x2x2x1x2xi8>
  %2 = tensor.empty() : tensor<1x1x2x2x2xi32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4) -> (d4)>, affine_map<(d0, d1, d2, d3, d4) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel"]} ins(%arg2 : tensor<2xi32>) outs(%2 : tensor<1x1x2x2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x1x2x2x2xi32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5, d6, d7, d8) -> (d0, d1 + d5, d2 + d6, d3 + d7, d8)>, affine_map<(d0, d1, d2, d3, d4, d5, d6, d7, d8) -> (d5, d6, d7, d8, d4)>, affine_map<(d0, d1, d2, d3, d4, d5, d6, d7, d8) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6, d7, d8) -> ()>, affine_map<(d0, d1, d2, d3, d4, d5, d6, d7, d8) -> (d0, d1, d2, d3, d4)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction", "reduction"]} ins(%arg0, %1, %c3_i32, %c-2_i32 : tensor<1x2x3x3x1xi8>, tensor<2x2x2x1x2xi8>, i32, i32) outs(%3 : tensor<1x1x2x2x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %in_1: i32, %in_2: i32, %out: i32):
    %5 = arith.extsi %in : i8 to i32
    %6 = arith.subi %5, %in_1 : i32
    %7 = arith.extsi %in_0 : i8 to i32
    %8 = arith.subi %7, %in_2 : i32
    %9 = arith.muli %6, %8 : i32
    %10 = arith.addi %out, %9 : i32
    linalg.yield %10 : i32
  } -> tensor<1x1x2x2x2xi32>
  return %4 : tensor<1x1x2x2x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @fully_connected(%x: tensor<3x2xi8>, %w: tensor<2x2xi8>, %b: tensor<2xi32>) -> tensor<3x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.fully_connected"(%x, %w, %b) {quantization_info = #tosa.conv_quant<input_zp = 3, weight_zp = -2>} : (tensor<3x2xi8>, tensor<2x2xi8>, tensor<2xi32>) -> tensor<3x2xi32>
  return %0 : tensor<3x2xi32>
}
func.func @reference(%arg0: tensor<3x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<2xi32>) -> tensor<3x2xi32> {
  %c-2_i32 = arith.constant -2 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = tensor.empty() : tensor<2x2xi8>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg1 : tensor<2x2xi8>) outs(%0 : tensor<2x2xi8>) {
  ^bb0(%in: i8, %out: i8):
    linalg.yield %in : i8
  } -> tensor<2x2xi8>
  %2 = tensor.empty() : tensor<3x2xi32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%arg2 : tensor<2xi32>) outs(%2 : tensor<3x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<3x2xi32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> ()>, affine_map<(d0, d1, d2) -> ()>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %1, %c3_i32, %c-2_i32 : tensor<3x2xi8>, tensor<2x2xi8>, i32, i32) outs(%3 : tensor<3x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %in_1: i32, %in_2: i32, %out: i32):
    %5 = arith.extsi %in : i8 to i32
    %6 = arith.subi %5, %in_1 : i32
    %7 = arith.extsi %in_0 : i8 to i32
    %8 = arith.subi %7, %in_2 : i32
    %9 = arith.muli %6, %8 : i32
    %10 = arith.addi %out, %9 : i32
    linalg.yield %10 : i32
  } -> tensor<3x2xi32>
  return %4 : tensor<3x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @avg_pool2d(%x: tensor<1x3x3x1xi8>) -> tensor<1x2x2x1xi8> attributes {rwr.same_as = @reference} {
  %0 = "tosa.avg_pool2d"(%x) {acc_type = i32, kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, quantization_info = #tosa.unary_quant<input_zp = 2, output_zp = -5>} : (tensor<1x3x3x1xi8>) -> tensor<1x2x2x1xi8>
  return %0 : tensor<1x2x2x1xi8>
}
func.func @reference(%arg0: tensor<1x3x3x1xi8>) -> tensor<1x2x2x1xi8> {
  %c32_i64 = arith.constant 32 : i64
  %c2147483648_i64 = arith.constant 2147483648 : i64
  %c1073741825_i64 = arith.constant 1073741825 : i64
  %c8_i32 = arith.constant 8 : i32
  %c127_i32 = arith.constant 127 : i32
  %c-128_i32 = arith.constant -128 : i32
  %c-5_i32 = arith.constant -5 : i32
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<1x2x2x1xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> ()>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%c0_i32 : i32) outs(%0 : tensor<1x2x2x1xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x2x2x1xi32>
  %2 = tensor.empty() : tensor<2x2xi32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 + d4, d2 + d5, d3)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%arg0, %2 : tensor<1x3x3x1xi8>, tensor<2x2xi32>) outs(%1 : tensor<1x2x2x1xi32>) {
  ^bb0(%in: i8, %in_0: i32, %out: i32):
    %6 = arith.extsi %in : i8 to i32
    %7 = arith.addi %out, %6 : i32
    linalg.yield %7 : i32
  } -> tensor<1x2x2x1xi32>
  %4 = tensor.empty() : tensor<1x2x2x1xi8>
  %5 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%3 : tensor<1x2x2x1xi32>) outs(%4 : tensor<1x2x2x1xi8>) {
  ^bb0(%in: i32, %out: i8):
    %6 = arith.subi %in, %c8_i32 : i32
    %7 = arith.extsi %6 : i32 to i64
    %8 = arith.muli %7, %c1073741825_i64 : i64
    %9 = arith.addi %8, %c2147483648_i64 : i64
    %10 = arith.shrui %9, %c32_i64 : i64
    %11 = arith.trunci %10 : i64 to i32
    %12 = arith.addi %11, %c-5_i32 : i32
    %13 = arith.maxsi %12, %c-128_i32 : i32
    %14 = arith.minsi %13, %c127_i32 : i32
    %15 = arith.trunci %14 : i32 to i8
    linalg.yield %15 : i8
  } -> tensor<1x2x2x1xi8>
  return %5 : tensor<1x2x2x1xi8>
}

// -----

// The reference is MLIR 19's lowering.
func.func @matmul(%x: tensor<1x2x2xi8>, %y: tensor<1x2x2xi8>) -> tensor<1x2x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "tosa.matmul"(%x, %y) {quantization_info = #tosa.matmul_quant<a_zp = 1, b_zp = -2>} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  return %0 : tensor<1x2x2xi32>
}
func.func @reference(%arg0: tensor<1x2x2xi8>, %arg1: tensor<1x2x2xi8>) -> tensor<1x2x2xi32> {
  %c-2_i32 = arith.constant -2 : i32
  %c1_i32 = arith.constant 1 : i32
  %c0_i32 = arith.constant 0 : i32
  %0 = tensor.empty() : tensor<1x2x2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> ()>, affine_map<(d0, d1, d2) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%c0_i32 : i32) outs(%0 : tensor<1x2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %in : i32
  } -> tensor<1x2x2xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3) -> ()>, affine_map<(d0, d1, d2, d3) -> ()>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg0, %arg1, %c1_i32, %c-2_i32 : tensor<1x2x2xi8>, tensor<1x2x2xi8>, i32, i32) outs(%1 : tensor<1x2x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %in_1: i32, %in_2: i32, %out: i32):
    %3 = arith.extsi %in : i8 to i32
    %4 = arith.subi %3, %in_1 : i32
    %5 = arith.extsi %in_0 : i8 to i32
    %6 = arith.subi %5, %in_2 : i32
    %7 = arith.muli %4, %6 : i32
    %8 = arith.addi %out, %7 : i32
    linalg.yield %8 : i32
  } -> tensor<1x2x2xi32>
  return %2 : tensor<1x2x2xi32>
}

// -----

// The interpreter cannot run this op, so the reference is its form of today, and only operands and attributes are compared.
func.func @resize(%x: tensor<1x2x2x1xi8>) -> tensor<1x4x2x1xi8> attributes {rwr.same_as = @reference} {
  %0 = "tosa.resize"(%x) {scale = array<i64: 2, 1, 1, 1>, offset = array<i64: 0, 0>, border = array<i64: 1, 0>, mode = "NEAREST_NEIGHBOR"} : (tensor<1x2x2x1xi8>) -> tensor<1x4x2x1xi8>
  return %0 : tensor<1x4x2x1xi8>
}
func.func @reference(%x: tensor<1x2x2x1xi8>) -> tensor<1x4x2x1xi8> {
  %s = tosa.const_shape {values = dense<[2, 1, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %o = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = "tosa.resize"(%x, %s, %o, %b) {mode = #tosa.resize_mode<NEAREST_NEIGHBOR>} : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x4x2x1xi8>
  return %0 : tensor<1x4x2x1xi8>
}

// -----

// The interpreter cannot run this op, so the reference is its form of today, and only operands and attributes are compared.
func.func @custom(%x: tensor<1x2x2x1xi8>) -> tensor<1x2x2x1xi8> attributes {rwr.same_as = @reference} {
  %0 = "tosa.custom"(%x) {identifier = "f", config = "mine", implementation_attrs = "a"} : (tensor<1x2x2x1xi8>) -> tensor<1x2x2x1xi8>
  return %0 : tensor<1x2x2x1xi8>
}
func.func @reference(%x: tensor<1x2x2x1xi8>) -> tensor<1x2x2x1xi8> {
  %0 = "tosa.custom"(%x) {operator_name = "f", domain_name = "mine", implementation_attrs = "a"} : (tensor<1x2x2x1xi8>) -> tensor<1x2x2x1xi8>
  return %0 : tensor<1x2x2x1xi8>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @extremes(%x: f32, %y: f32) -> (f32, f32) attributes {rwr.same_as = @reference} {
  %0 = arith.maxf %x, %y : f32
  %1 = arith.minf %x, %y : f32
  return %0, %1 : f32, f32
}
func.func @reference(%arg0: f32, %arg1: f32) -> (f32, f32) {
  %0 = arith.maximumf %arg0, %arg1 : f32
  %1 = arith.minimumf %arg0, %arg1 : f32
  return %0, %1 : f32, f32
}

// -----

// The reference is model-written, from other ops.
func.func @pack(%x: tensor<4x2xi32>, %p: tensor<2x2x2xi32>) -> (tensor<2x2x2xi32>, tensor<4x2xi32>) attributes {rwr.same_as = @reference} {
  %0 = tensor.pack %x inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4x2xi32> -> tensor<2x2x2xi32>
  %1 = tensor.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %x : tensor<2x2x2xi32> -> tensor<4x2xi32>
  return %0, %1 : tensor<2x2x2xi32>, tensor<4x2xi32>
}
func.func @reference(%x: tensor<4x2xi32>, %p: tensor<2x2x2xi32>) -> (tensor<2x2x2xi32>, tensor<4x2xi32>) {
  %split = tensor.expand_shape %x [[0, 1], [2]] output_shape [2, 2, 2] : tensor<4x2xi32> into tensor<2x2x2xi32>
  %0 = linalg.transpose ins(%split : tensor<2x2x2xi32>) outs(%p : tensor<2x2x2xi32>) permutation = [0, 2, 1]
  %turned = linalg.transpose ins(%p : tensor<2x2x2xi32>) outs(%p : tensor<2x2x2xi32>) permutation = [0, 2, 1]
  %1 = tensor.collapse_shape %turned [[0, 1], [2]] : tensor<2x2x2xi32> into tensor<4x2xi32>
  return %0, %1 : tensor<2x2x2xi32>, tensor<4x2xi32>
}

// -----

// The reference is model-written, from other ops.
func.func @buffers(%x: tensor<4xi32>, %m: memref<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) attributes {rwr.same_as = @reference} {
  %a = bufferization.to_memref %x : memref<4xi32>
  %b = bufferization.to_memref %x read_only : tensor<4xi32> to memref<4xi32>
  %0 = bufferization.to_tensor %a : memref<4xi32>
  %1 = bufferization.to_tensor %b restrict : memref<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}
func.func @reference(%x: tensor<4xi32>, %m: memref<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %0 = tensor.cast %x : tensor<4xi32> to tensor<4xi32>
  %1 = tensor.cast %x : tensor<4xi32> to tensor<4xi32>
  return %0, %1 : tensor<4xi32>, tensor<4xi32>
}

// -----

// The reference is model-written, from other ops.
func.func @store(%x: tensor<4xi32>, %m: memref<4xi32>) attributes {rwr.same_as = @reference} {
  memref.tensor_store %x, %m : memref<4xi32>
  return
}
func.func @reference(%x: tensor<4xi32>, %m: memref<4xi32>) {
  %source = bufferization.to_buffer %x : tensor<4xi32> to memref<4xi32>
  memref.copy %source, %m : memref<4xi32> to memref<4xi32>
  return
}

// -----

// The reference is model-written, from other ops.
func.func @alignment(%x: tensor<4xi32>, %m: memref<4xi32>) attributes {rwr.same_as = @reference} {
  "memref.assume_alignment"(%m) {alignment = 4 : i32} : (memref<4xi32>) -> ()
  return
}
func.func @reference(%x: tensor<4xi32>, %m: memref<4xi32>) {
  // A hint does nothing.
  return
}

// -----

// The reference is model-written, from other ops.
func.func @expand(%x: tensor<?x6xi32>, %m: memref<?xi32>) -> (tensor<2x?x3x2xi32>, tensor<?x1xi32>) attributes {rwr.same_as = @reference} {
  %0 = tensor.expand_shape %x [[0, 1], [2, 3]] : tensor<?x6xi32> into tensor<2x?x3x2xi32>
  %view = memref.expand_shape %m [[0, 1]] : memref<?xi32> into memref<?x1xi32>
  %1 = bufferization.to_tensor %view : memref<?x1xi32> to tensor<?x1xi32>
  return %0, %1 : tensor<2x?x3x2xi32>, tensor<?x1xi32>
}
func.func @reference(%x: tensor<?x6xi32>, %m: memref<?xi32>) -> (tensor<2x?x3x2xi32>, tensor<?x1xi32>) {
  %zero = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %rows = tensor.dim %x, %zero : tensor<?x6xi32>
  %half = arith.shrui %rows, %c1 : index
  %sizes = tensor.from_elements %c2, %half, %c3, %c2 : tensor<4xindex>
  %0 = tensor.reshape %x(%sizes) : (tensor<?x6xi32>, tensor<4xindex>) -> tensor<2x?x3x2xi32>
  %flat = bufferization.to_tensor %m : memref<?xi32> to tensor<?xi32>
  %length = memref.dim %m, %zero : memref<?xi32>
  %column = tensor.from_elements %length, %c1 : tensor<2xindex>
  %1 = tensor.reshape %flat(%column) : (tensor<?xi32>, tensor<2xindex>) -> tensor<?x1xi32>
  return %0, %1 : tensor<2x?x3x2xi32>, tensor<?x1xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @transposed(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>, %c: tensor<2x2xi32>, %x: tensor<2x2x2xi32>, %y: tensor<2x2x2xi32>, %z: tensor<2x2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2x2xi32>, tensor<2x2x2xi32>) attributes {rwr.same_as = @reference} {
  %0 = linalg.matmul_transpose_a ins(%a, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = linalg.matmul_transpose_b ins(%a, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %2 = linalg.batch_matmul_transpose_a ins(%x, %y : tensor<2x2x2xi32>, tensor<2x2x2xi32>) outs(%z : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  %3 = linalg.batch_matmul_transpose_b ins(%x, %y : tensor<2x2x2xi32>, tensor<2x2x2xi32>) outs(%z : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  return %0, %1, %2, %3 : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2x2xi32>, tensor<2x2x2xi32>
}
func.func @reference(%arg0: tensor<2x2xi32>, %arg1: tensor<2x2xi32>, %arg2: tensor<2x2xi32>, %arg3: tensor<2x2x2xi32>, %arg4: tensor<2x2x2xi32>, %arg5: tensor<2x2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2x2xi32>, tensor<2x2x2xi32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%arg2 : tensor<2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %4 = arith.muli %in, %in_0 : i32
    %5 = arith.addi %out, %4 : i32
    linalg.yield %5 : i32
  } -> tensor<2x2xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%arg2 : tensor<2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %4 = arith.muli %in, %in_0 : i32
    %5 = arith.addi %out, %4 : i32
    linalg.yield %5 : i32
  } -> tensor<2x2xi32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d3, d1)>, affine_map<(d0, d1, d2, d3) -> (d0, d3, d2)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg3, %arg4 : tensor<2x2x2xi32>, tensor<2x2x2xi32>) outs(%arg5 : tensor<2x2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %4 = arith.muli %in, %in_0 : i32
    %5 = arith.addi %out, %4 : i32
    linalg.yield %5 : i32
  } -> tensor<2x2x2xi32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%arg3, %arg4 : tensor<2x2x2xi32>, tensor<2x2x2xi32>) outs(%arg5 : tensor<2x2x2xi32>) {
  ^bb0(%in: i32, %in_0: i32, %out: i32):
    %4 = arith.muli %in, %in_0 : i32
    %5 = arith.addi %out, %4 : i32
    linalg.yield %5 : i32
  } -> tensor<2x2x2xi32>
  return %0, %1, %2, %3 : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x2x2xi32>, tensor<2x2x2xi32>
}

// -----

// The reference is MLIR 19's lowering of its own form.
func.func @unsigned(%a: tensor<2x2xi8>, %b: tensor<2x2xi8>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> attributes {rwr.same_as = @reference} {
  %0 = linalg.matmul_unsigned ins(%a, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}
func.func @reference(%arg0: tensor<2x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2x2xi8>, tensor<2x2xi8>) outs(%arg2 : tensor<2x2xi32>) {
  ^bb0(%in: i8, %in_0: i8, %out: i32):
    %1 = arith.extui %in : i8 to i32
    %2 = arith.extui %in_0 : i8 to i32
    %3 = arith.muli %1, %2 : i32
    %4 = arith.addi %out, %3 : i32
    linalg.yield %4 : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @unary(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) attributes {rwr.same_as = @reference} {
  %0 = linalg.elemwise_unary ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.elemwise_unary {fun = #linalg.unary_fn<exp>} ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %2 = linalg.elemwise_unary {fun = #linalg.unary_fn<log>} ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %3 = linalg.elemwise_unary {fun = #linalg.unary_fn<abs>} ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %4 = linalg.elemwise_unary {fun = #linalg.unary_fn<ceil>} ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %5 = linalg.elemwise_unary {fun = #linalg.unary_fn<floor>} ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %6 = linalg.elemwise_unary {fun = #linalg.unary_fn<negf>} ins(%x : tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
func.func @reference(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = math.exp %in : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = math.log %in : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = math.absf %in : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = math.ceil %in : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = math.floor %in : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %5 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %6 = arith.negf %in : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  return %0, %0, %1, %2, %3, %4, %5 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @binary(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) attributes {rwr.same_as = @reference} {
  %0 = linalg.elemwise_binary ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.elemwise_binary {fun = #linalg.binary_fn<add>} ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %2 = linalg.elemwise_binary {fun = #linalg.binary_fn<sub>} ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %3 = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %4 = linalg.elemwise_binary {fun = #linalg.binary_fn<div>} ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %5 = linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>} ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  %6 = linalg.elemwise_binary {fun = #linalg.binary_fn<min_signed>} ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  return %0, %1, %2, %3, %4, %5, %6 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
func.func @reference(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %6 = arith.addf %in, %in_0 : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %6 = arith.subf %in, %in_0 : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %6 = arith.mulf %in, %in_0 : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %3 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %6 = arith.divf %in, %in_0 : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %4 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %6 = arith.maximumf %in, %in_0 : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  %5 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg1 : tensor<4xf32>) {
  ^bb0(%in: f32, %in_0: f32, %out: f32):
    %6 = arith.minimumf %in, %in_0 : f32
    linalg.yield %6 : f32
  } -> tensor<4xf32>
  return %0, %0, %1, %2, %3, %4, %5 : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// The reference is MLIR 19's lowering.
func.func @map(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> attributes {rwr.same_as = @reference} {
  %0 = "linalg.map"(%x, %y, %x) ({
  ^bb0(%a: f32, %b: f32):
    %d = arith.subf %a, %b : f32
    linalg.yield %d : f32
  }) : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func @reference(%arg0: tensor<4xf32>, %arg1: tensor<4xf32>) -> tensor<4xf32> {
  %mapped = linalg.map { arith.subf } ins(%arg0, %arg1 : tensor<4xf32>, tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
  return %mapped : tensor<4xf32>
}

// -----

// The reference is model-written, from other ops.
func.func @loop(%low: index, %high: index, %x: index) -> index attributes {rwr.same_as = @reference} {
  %0 = "affine.for"(%low, %high, %x) ({
  ^bb0(%i: index, %sum: index):
    %next = arith.addi %sum, %i : index
    affine.yield %next : index
  }) {lower_bound = affine_map<()[s0] -> (s0)>, upper_bound = affine_map<()[s0] -> (s0 + 3)>, step = 2 : index} : (index, index, index) -> index
  return %0 : index
}
func.func @reference(%low: index, %high: index, %x: index) -> index {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %end = arith.addi %high, %three : index
  %0 = scf.for %i = %low to %end step %two iter_args(%sum = %x) -> index {
    %next = arith.addi %sum, %i : index
    scf.yield %next : index
  }
  return %0 : index
}

// -----

// The terminator computed nothing, so there is only the function beside it to compare.
"gpu.module"() ({
  func.func @kernel(%x: i32) -> i32 attributes {rwr.same_as = @reference} {
    return %x : i32
  }
  "gpu.module_end"() : () -> ()
}) {sym_name = "kernels"} : () -> ()
func.func @reference(%x: i32) -> i32 {
  return %x : i32
}

// -----

// The reference is model-written, with today's ops.
func.func @splat(%x: i32) -> vector<4xi32> attributes {rwr.same_as = @reference} {
  %0 = vector.splat %x : vector<4xi32>
  return %0 : vector<4xi32>
}
func.func @reference(%x: i32) -> vector<4xi32> {
  %0 = vector.from_elements %x, %x, %x, %x : vector<4xi32>
  return %0 : vector<4xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @element(%x: i32, %v: vector<4xi32>) -> (i32, vector<4xi32>) attributes {rwr.same_as = @reference} {
  %i = arith.constant 2 : i32
  %0 = vector.extractelement %v[%i : i32] : vector<4xi32>
  %1 = vector.insertelement %x, %v[%i : i32] : vector<4xi32>
  return %0, %1 : i32, vector<4xi32>
}
func.func @reference(%x: i32, %v: vector<4xi32>) -> (i32, vector<4xi32>) {
  %0 = vector.extract %v[2] : i32 from vector<4xi32>
  %1 = vector.insert %x, %v[2] : i32 into vector<4xi32>
  return %0, %1 : i32, vector<4xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @extract(%w: vector<2x2xi32>) -> vector<2xi32> attributes {rwr.same_as = @reference} {
  %0 = vector.extract %w[1] : vector<2x2xi32>
  return %0 : vector<2xi32>
}
func.func @reference(%w: vector<2x2xi32>) -> vector<2xi32> {
  %0 = vector.extract %w[1] : vector<2xi32> from vector<2x2xi32>
  return %0 : vector<2xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @position(%w: vector<2x2xi32>, %r: vector<2xi32>) -> (vector<2xi32>, vector<2x2xi32>) attributes {rwr.same_as = @reference} {
  %0 = "vector.extract"(%w) {position = [1]} : (vector<2x2xi32>) -> vector<2xi32>
  %1 = "vector.insert"(%r, %w) {position = [1]} : (vector<2xi32>, vector<2x2xi32>) -> vector<2x2xi32>
  return %0, %1 : vector<2xi32>, vector<2x2xi32>
}
func.func @reference(%w: vector<2x2xi32>, %r: vector<2xi32>) -> (vector<2xi32>, vector<2x2xi32>) {
  %0 = vector.extract %w[1] : vector<2xi32> from vector<2x2xi32>
  %1 = vector.insert %r, %w[1] : vector<2xi32> into vector<2x2xi32>
  return %0, %1 : vector<2xi32>, vector<2x2xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @transpose(%c: vector<2x2x2xi32>) -> vector<2x2x2xi32> attributes {rwr.same_as = @reference} {
  %0 = "vector.transpose"(%c) {transp = [1, 2, 0]} : (vector<2x2x2xi32>) -> vector<2x2x2xi32>
  return %0 : vector<2x2x2xi32>
}
func.func @reference(%c: vector<2x2x2xi32>) -> vector<2x2x2xi32> {
  %0 = vector.transpose %c, [1, 2, 0] : vector<2x2x2xi32> to vector<2x2x2xi32>
  return %0 : vector<2x2x2xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @lists(%w: vector<2x2xi32>, %r: vector<2xi32>) -> (vector<2xi32>, vector<4xi1>, vector<2xi32>) attributes {rwr.same_as = @reference} {
  %0 = "vector.shuffle"(%r, %r) {mask = [3, 0]} : (vector<2xi32>, vector<2xi32>) -> vector<2xi32>
  %1 = "vector.constant_mask"() {mask_dim_sizes = [3]} : () -> vector<4xi1>
  %2 = "vector.multi_reduction"(%w, %r) {kind = #vector.kind<add>, reduction_dims = [1]} : (vector<2x2xi32>, vector<2xi32>) -> vector<2xi32>
  return %0, %1, %2 : vector<2xi32>, vector<4xi1>, vector<2xi32>
}
func.func @reference(%w: vector<2x2xi32>, %r: vector<2xi32>) -> (vector<2xi32>, vector<4xi1>, vector<2xi32>) {
  %0 = vector.shuffle %r, %r [3, 0] : vector<2xi32>, vector<2xi32>
  %1 = arith.constant dense<[true, true, true, false]> : vector<4xi1>
  %2 = vector.multi_reduction <add>, %w, %r [1] : vector<2x2xi32> to vector<2xi32>
  return %0, %1, %2 : vector<2xi32>, vector<4xi1>, vector<2xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @read(%m: memref<4xi32>, %x: i32, %v: vector<4xi32>) -> vector<4xi32> attributes {rwr.same_as = @reference} {
  %i = arith.constant 2 : index
  %0 = "vector.transfer_read"(%m, %i, %x) {permutation_map = affine_map<(d0) -> (d0)>, operandSegmentSizes = array<i32: 1, 1, 1, 0>} : (memref<4xi32>, index, i32) -> vector<4xi32>
  return %0 : vector<4xi32>
}
func.func @reference(%m: memref<4xi32>, %x: i32, %v: vector<4xi32>) -> vector<4xi32> {
  %i = arith.constant 2 : index
  %mask = vector.constant_mask [2] : vector<4xi1>
  %padding = vector.broadcast %x : i32 to vector<4xi32>
  %0 = vector.maskedload %m[%i], %mask, %padding : memref<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %0 : vector<4xi32>
}

// -----

// The reference is model-written, with today's ops.
func.func @write(%m: memref<4xi32>, %x: i32, %v: vector<4xi32>) attributes {rwr.same_as = @reference} {
  %i = arith.constant 2 : index
  "vector.transfer_write"(%v, %m, %i) {permutation_map = affine_map<(d0) -> (d0)>, operandSegmentSizes = array<i32: 1, 1, 1, 0>} : (vector<4xi32>, memref<4xi32>, index) -> ()
  return
}
func.func @reference(%m: memref<4xi32>, %x: i32, %v: vector<4xi32>) {
  %i = arith.constant 2 : index
  %mask = vector.constant_mask [2] : vector<4xi1>
  vector.maskedstore %m[%i], %mask, %v : memref<4xi32>, vector<4xi1>, vector<4xi32>
  return
}
