memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 64}
memref.global @blank : memref<2x3xi8> = uninitialized
memref.global "public" @"outside name" : memref<f32, 1>
memref.global constant @splat : memref<2x2xi1> = dense<true>
memref.global @weights : memref<2xi32> = dense_resource<weights>
func.func @globals() {
  %0 = memref.get_global @table : memref<2xf32> {note}
  return
}
// -----
func.func @lifetimes(%n: index) {
  %0 = memref.alloc() : memref<4xf32>
  %1 = memref.alloc(%n)[%n] {alignment = 8} : memref<?x4xf32, affine_map<(i, j)[s] -> (i + s, j)>, 1>
  %2 = memref.alloca(%n, %n) : memref<?x?xf32>
  %3 = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %4 = memref.realloc %0 : memref<4xf32> to memref<8xf32>
  %5 = memref.realloc %4(%n) {alignment = 16} : memref<8xf32> to memref<?xf32>
  memref.dealloc %5 : memref<?xf32>
  memref.alloca_scope {
  } {note}
  %6 = memref.alloca_scope -> index {
    memref.alloca_scope.return %n : index
  }
  %7 = memref.assume_alignment %0, 16 : memref<4xf32>
  %8:2 = memref.distinct_objects %0, %2 : memref<4xf32>, memref<?x?xf32>
  return
}
// -----
func.func @access(%m: memref<4x?xf32>, %z: memref<i32>, %far: memref<4xf32, 2>, %n: index, %i: i32) {
  %0 = memref.load %m[%n, %n] : memref<4x?xf32>
  %1 = memref.load %z[] {alignment = 4, nontemporal = true} : memref<i32>
  memref.store %0, %m[%n, %n] {nontemporal = true} : memref<4x?xf32>
  %2 = memref.atomic_rmw maximumf %0, %m[%n, %n] : (f32, memref<4x?xf32>) -> f32
  %3 = memref.atomic_rmw xori %i, %z[] : (i32, memref<i32>) -> i32
  %4 = memref.generic_atomic_rmw %m[%n, %n] : memref<4x?xf32> {
  ^bb0(%x: f32):
    memref.atomic_yield %x : f32
  } {note}
  memref.prefetch %m[%n, %n], read, locality<3>, data : memref<4x?xf32>
  memref.prefetch %z[], write, locality<0>, instr : memref<i32>
  memref.copy %m, %m : memref<4x?xf32> to memref<4x?xf32>
  memref.dma_start %m[%n, %n], %far[%n], %n, %z[] : memref<4x?xf32>, memref<4xf32, 2>, memref<i32>
  memref.dma_start %far[%n], %m[%n, %n], %n, %far[%n], %n, %n : memref<4xf32, 2>, memref<4x?xf32>, memref<4xf32, 2>
  memref.dma_wait %z[], %n : memref<i32>
  %5 = memref.dim %m, %n : memref<4x?xf32>
  %6 = memref.rank %m : memref<4x?xf32>
  %7 = memref.extract_aligned_pointer_as_index %m : memref<4x?xf32> -> index
  %8:6 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index {note}
  return
}
// -----
func.func @views(%m: memref<8x6xf32>, %bytes: memref<256xi8>, %s: memref<1xi32>, %l: memref<?xindex>, %n: index) {
  %0 = memref.cast %m : memref<8x6xf32> to memref<?x6xf32, strided<[?, 1], offset: ?>>
  %1 = memref.cast %m : memref<8x6xf32> to memref<*xf32>
  %2 = memref.memory_space_cast %m : memref<8x6xf32> to memref<8x6xf32, 3>
  %3 = memref.subview %m[1, 2] [3, 2] [2, 1] : memref<8x6xf32> to memref<3x2xf32, strided<[12, 1], offset: 8>>
  %4 = memref.subview %m[%n, 0] [1, %n] [1, %n] : memref<8x6xf32> to memref<?xf32, strided<[?], offset: ?>>
  %5 = memref.subview %m[0, 0] [4, 6] [1, 1] : memref<8x6xf32> to memref<4x6xf32>
  %6 = memref.reinterpret_cast %m to offset: [0], sizes: [%n, 4], strides: [4, 1] : memref<8x6xf32> to memref<?x4xf32>
  %7 = memref.reinterpret_cast %1 to offset: [%n], sizes: [2], strides: [%n] : memref<*xf32> to memref<2xf32, strided<[?], offset: ?>>
  %8 = memref.reinterpret_cast %m to offset: [0], sizes: [], strides: [] : memref<8x6xf32> to memref<f32>
  %9 = memref.reshape %m(%s) : (memref<8x6xf32>, memref<1xi32>) -> memref<48xf32>
  %10 = memref.reshape %1(%l) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  %11 = memref.collapse_shape %m [[0, 1]] : memref<8x6xf32> into memref<48xf32>
  %12 = memref.collapse_shape %0 [[0, 1]] : memref<?x6xf32, strided<[?, 1], offset: ?>> into memref<?xf32, strided<[1], offset: ?>>
  %13 = memref.expand_shape %0 [[0, 1], [2, 3]] output_shape [%n, 2, 3, 2] : memref<?x6xf32, strided<[?, 1], offset: ?>> into memref<?x2x3x2xf32, strided<[?, ?, 2, 1], offset: ?>>
  %14 = memref.transpose %m (i, j) -> (j, i) {note} : memref<8x6xf32> to memref<6x8xf32, strided<[1, 6]>>
  %15 = memref.view %bytes[%n][%n] : memref<256xi8> to memref<?x4xf32>
  %16 = memref.view %bytes[%n][] : memref<256xi8> to memref<4xf32>
  return
}
