#id = affine_map<(i, j) -> (i, j)>
#sum = {indexing_maps = [#id, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"], doc = "rows"}
func.func @generic(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %z: tensor<f32>, %x: f32) {
  %0 = linalg.generic #sum ins(%t : tensor<4x6xf32>) outs(%v : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    linalg.yield %c : f32
  } -> tensor<4xf32>
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"], library_call = "f", early} outs(%m : memref<4x6xf32>) attrs = {late} {
  ^bb0(%a: f32):
    %i = linalg.index 1 {note} : index
    linalg.yield %a {note} : f32
  }
  %1:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> ()>, #id, #id], iterator_types = ["parallel", "parallel"]} ins(%x : f32) outs(%t, %t : tensor<4x6xf32>, tensor<4x6xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    linalg.yield %a, %c : f32, f32
  } -> (tensor<4x6xf32>, tensor<4x6xf32>)
  %2 = linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} outs(%z : tensor<f32>) {
  ^bb0(%a: f32):
    linalg.yield %x : f32
  } -> tensor<f32>
  return
}
// -----
func.func @short_forms(%t: tensor<4x6xf32>, %u: tensor<6x4xf32>, %v: tensor<4xf32>, %m: memref<4x6xf32>, %w: memref<6xf32>, %x: f32) {
  %0 = linalg.map { arith.subf {fastmath = #arith.fastmath<fast>} } ins(%t, %t : tensor<4x6xf32>, tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {note}
  linalg.map { math.exp } ins(%m : memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  %1 = linalg.map ins(%t, %t : tensor<4x6xf32>, tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) {note} (%a: f32, %b: f32, %o: f32) {
    %c = arith.subf %b, %a : f32
    linalg.yield %c : f32
  }
  %2 = linalg.map outs(%v : tensor<4xf32>) (%o: f32) {
    linalg.yield %x : f32
  }
  %3 = linalg.reduce { arith.subf } ins(%t : tensor<4x6xf32>) outs(%v : tensor<4xf32>) dimensions = [1] {note}
  linalg.reduce ins(%m : memref<4x6xf32>) outs(%w : memref<6xf32>) dimensions = [0] (%a: f32, %b: f32) {
    %c = arith.subf %a, %b : f32
    linalg.yield %c : f32
  }
  %4:2 = linalg.reduce ins(%t, %t : tensor<4x6xf32>, tensor<4x6xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) dimensions = [1] (%a: f32, %b: f32, %c: f32, %d: f32) {
    linalg.yield %a, %d : f32, f32
  }
  %5 = linalg.transpose ins(%t : tensor<4x6xf32>) outs(%u : tensor<6x4xf32>) permutation = [1, 0] {note}
  %6 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<4x6xf32>) dimensions = [1]
  linalg.broadcast ins(%w : memref<6xf32>) outs(%m : memref<4x6xf32>) dimensions = [0]
  return
}
// -----
#a = affine_map<(m, n, k) -> (k, m)>
#b = affine_map<(m, n, k) -> (k, n)>
#c = affine_map<(m, n, k) -> (m, n)>
func.func @maps(%a: tensor<5x4xi8>, %b: tensor<5x6xi8>, %c: tensor<4x6xi32>, %v: tensor<5xi8>, %t: tensor<2x5x6xi8>, %o: tensor<2x4x6xi32>) {
  %0 = linalg.matmul indexing_maps = [#a, #b, #c] {cast = #linalg.type_fn<cast_unsigned>, note} ins(%a, %b : tensor<5x4xi8>, tensor<5x6xi8>) outs(%c : tensor<4x6xi32>) -> tensor<4x6xi32>
  %1 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k)>, #b, #c] ins(%v, %b : tensor<5xi8>, tensor<5x6xi8>) outs(%c : tensor<4x6xi32>) -> tensor<4x6xi32>
  %2 = linalg.contract indexing_maps = [#a, #b, #c] {cast = #linalg.type_fn<cast_signed>} ins(%a, %b : tensor<5x4xi8>, tensor<5x6xi8>) outs(%c : tensor<4x6xi32>) -> tensor<4x6xi32>
  %3 = linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (b, m, n)>] ins(%v, %t : tensor<5xi8>, tensor<2x5x6xi8>) outs(%o : tensor<2x4x6xi32>) -> tensor<2x4x6xi32>
  %4 = linalg.batch_reduce_matmul indexing_maps = [affine_map<(b, m, n, k) -> (k)>, affine_map<(b, m, n, k) -> (b, k, n)>, affine_map<(b, m, n, k) -> (m, n)>] ins(%v, %t : tensor<5xi8>, tensor<2x5x6xi8>) outs(%c : tensor<4x6xi32>) -> tensor<4x6xi32>
  %5 = linalg.elementwise kind = #linalg.elementwise_kind<max_unsigned> indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>] ins(%v, %b : tensor<5xi8>, tensor<5x6xi8>) outs(%b : tensor<5x6xi8>) -> tensor<5x6xi8>
  %6 = linalg.elementwise kind = #linalg.elementwise_kind<sub> {note} ins(%b, %b : tensor<5x6xi8>, tensor<5x6xi8>) outs(%b : tensor<5x6xi8>) -> tensor<5x6xi8>
  return
}
// -----
func.func @named(%i: memref<1x9x3xf32>, %k: memref<2x3x5xf32>, %o: memref<1x3x5xf32>, %t: tensor<4xvector<2xf32>>, %v: vector<2xf32>, %d: tensor<?xf32>, %x: f32) {
  linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<3> : vector<1xi64>} ins(%i, %k : memref<1x9x3xf32>, memref<2x3x5xf32>) outs(%o : memref<1x3x5xf32>)
  linalg.conv_1d_nwc_wcf <{strides = dense<1> : tensor<1xi64>}> {note} ins(%i, %k : memref<1x9x3xf32>, memref<2x3x5xf32>) outs(%o : memref<1x3x5xf32>)
  %0 = linalg.fill {note} ins(%x : f32) outs(%d : tensor<?xf32>) -> (tensor<?xf32>)
  %1 = linalg.copy ins(%t : tensor<4xvector<2xf32>>) outs(%t : tensor<4xvector<2xf32>>) -> tensor<4xvector<2xf32>>
  %2 = linalg.add ins(%x, %d : f32, tensor<?xf32>) outs(%d : tensor<?xf32>) -> tensor<?xf32>
  %3 = linalg.softmax dimension(0) ins(%d : tensor<?xf32>) outs(%d : tensor<?xf32>) -> tensor<?xf32>
  linalg.softmax {note} dimension(2) ins(%o : memref<1x3x5xf32>) outs(%o : memref<1x3x5xf32>)
  return
}
// -----
func.func @relayout(%t: tensor<8x15xf32>, %p: tensor<4x4x2x4xf32>, %d: tensor<?x8x?xf32>, %x: f32, %n: index) {
  %0 = linalg.pack %t padding_value(%x : f32) inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %p : tensor<8x15xf32> -> tensor<4x4x2x4xf32>
  %1 = linalg.pack %t outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%n] into %d {note} : tensor<8x15xf32> -> tensor<?x8x?xf32>
  %2 = linalg.unpack %p inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %t : tensor<4x4x2x4xf32> -> tensor<8x15xf32>
  %3 = linalg.unpack %d outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [%n] into %t : tensor<?x8x?xf32> -> tensor<8x15xf32>
  return
}
// -----
func.func @winograd(%f: tensor<2x3x3x5xf32>, %g: tensor<6x6x5x2xf32>, %i: tensor<2x6x6x5xf32>, %j: tensor<6x6x1x1x2x5xf32>, %o: tensor<2x4x4x5xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%f : tensor<2x3x3x5xf32>) outs(%g : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  %1 = linalg.winograd_input_transform fmr(F_4_3) ins(%i : tensor<2x6x6x5xf32>) outs(%j : tensor<6x6x1x1x2x5xf32>) -> tensor<6x6x1x1x2x5xf32>
  %2 = linalg.winograd_output_transform {note} fmr(F_4_3) ins(%j : tensor<6x6x1x1x2x5xf32>) outs(%o : tensor<2x4x4x5xf32>) -> tensor<2x4x4x5xf32>
  return
}
