func.func @elements(%t: tensor<4x?xf32>, %u: tensor<*xf32>, %z: tensor<f32>, %n: index, %x: f32) {
  %0 = tensor.empty() : tensor<f32>
  %1 = tensor.empty(%n, %n) {note} : tensor<?x3x?xi8, "encoded">
  %2 = tensor.extract %t[%n, %n] : tensor<4x?xf32>
  %3 = tensor.extract %z[] {note} : tensor<f32>
  %4 = tensor.insert %x into %t[%n, %n] : tensor<4x?xf32>
  %5 = tensor.from_elements %x : tensor<f32>
  %6 = tensor.from_elements %x, %x {note} : tensor<1x2xf32>
  %7 = tensor.from_elements : tensor<0xf32>
  %8 = tensor.splat %x : tensor<3xf32>
  %9 = tensor.splat %x[%n, %n] : tensor<?x2x?xf32>
  %10 = tensor.dim {note} %u, %n : tensor<*xf32>
  %11 = tensor.rank %u : tensor<*xf32>
  %12 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } {note} : tensor<2x?xf32>
  %13 = tensor.generate {
    tensor.yield %x {note} : f32
  } : tensor<f32>
  return
}
// -----
func.func @shapes(%t: tensor<4x6xf32>, %d: tensor<?x6xf32>, %z: tensor<f32>, %s: tensor<1xi32>, %l: tensor<?xindex>, %n: index) {
  %0 = tensor.cast %t : tensor<4x6xf32> to tensor<?x6xf32>
  %1 = tensor.cast %t : tensor<4x6xf32> to tensor<*xf32>
  %2 = tensor.bitcast %t : tensor<4x6xf32> to tensor<4x?xui32>
  %3 = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %4 = tensor.collapse_shape %d [[0, 1]] {note} : tensor<?x6xf32> into tensor<?xf32>
  %5 = tensor.expand_shape %d [[0, 1], [2, 3]] output_shape [%n, 2, 2, 3] : tensor<?x6xf32> into tensor<?x2x2x3xf32>
  %6 = tensor.expand_shape %z [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %7 = tensor.collapse_shape %6 [] : tensor<1x1xf32> into tensor<f32>
  %8 = tensor.reshape %t(%s) : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<24xf32>
  %9 = tensor.reshape %1(%l) : (tensor<*xf32>, tensor<?xindex>) -> tensor<*xf32>
  %10 = tensor.concat dim(0) %t, %d : (tensor<4x6xf32>, tensor<?x6xf32>) -> tensor<9x6xf32>
  %11 = tensor.concat dim(1) %t, %d {note} : (tensor<4x6xf32>, tensor<?x6xf32>) -> tensor<?x12xf32>
  return
}
// -----
func.func @slices(%t: tensor<8x6x4xf32>, %z: tensor<f32>, %i: tensor<5x2xindex>, %n: index, %x: f32) {
  %0 = tensor.extract_slice %t[0, %n, 1] [4, %n, 1] [2, 1, %n] : tensor<8x6x4xf32> to tensor<4x?x1xf32>
  %1 = tensor.extract_slice %t[0, 0, 1] [1, 6, 1] [1, 1, 1] {note} : tensor<8x6x4xf32> to tensor<6xf32>
  %2 = tensor.extract_slice %z[] [] [] : tensor<f32> to tensor<f32>
  %3 = tensor.insert_slice %1 into %t[%n, 0, 3] [1, 6, 1] [1, 1, 1] : tensor<6xf32> into tensor<8x6x4xf32>
  %4 = tensor.pad %1 low[1] high[2] {
  ^bb0(%a: index):
    tensor.yield %x : f32
  } : tensor<6xf32> to tensor<9xf32>
  %5 = tensor.pad %0 nofold low[%n, 0, -1] high[0, 1, 3] {
  ^bb0(%a: index, %b: index, %c: index):
    tensor.yield %x : f32
  } {note} : tensor<4x?x1xf32> to tensor<7x?x3xf32>
  %6 = tensor.gather %t[%i] gather_dims([0, 2]) : (tensor<8x6x4xf32>, tensor<5x2xindex>) -> tensor<5x1x6x1xf32>
  %7 = tensor.gather %t[%i] gather_dims([0, 2]) unique : (tensor<8x6x4xf32>, tensor<5x2xindex>) -> tensor<5x6xf32>
  %8 = tensor.scatter %7 into %t[%i] scatter_dims([0, 2]) unique : (tensor<5x6xf32>, tensor<8x6x4xf32>, tensor<5x2xindex>) -> tensor<8x6x4xf32>
  return
}
