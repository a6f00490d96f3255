func.func @tensors(%t: tensor<?xf32>, %m: memref<?xf32>, %n: index) {
  %0 = bufferization.alloc_tensor() : tensor<4xf32>
  %1 = bufferization.alloc_tensor(%n) {memory_space = 1} : tensor<?xf32>
  %2 = bufferization.alloc_tensor() copy(%t) size_hint = %n : tensor<?xf32>
  bufferization.dealloc_tensor %0 : tensor<4xf32>
  %3 = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %4 = bufferization.to_buffer %t read_only {note} : tensor<?xf32> to memref<?xf32, strided<[?], offset: ?>, 2>
  %5 = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %6 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %7 = bufferization.materialize_in_destination %t in %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  return
}
// -----
func.func @buffers(%m: memref<?xf32>, %u: memref<*xi8>, %c: i1) {
  %0 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  bufferization.dealloc
  bufferization.dealloc (%m, %u : memref<?xf32>, memref<*xi8>) if (%c, %c) {note}
  %1:2 = bufferization.dealloc (%m : memref<?xf32>) if (%c) retain (%0, %u : memref<?xf32>, memref<*xi8>)
  %2 = bufferization.dealloc retain (%0 : memref<?xf32>)
  return
}
