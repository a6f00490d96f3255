func.func @semiring(%x: f64, %i: i32) {
  %0 = sparse_tensor.unary %x : f64 to i32
    present = {
    ^bb0(%a: f64):
      sparse_tensor.yield %i : i32
    }
    absent = {}
  %1 = sparse_tensor.unary %x {note} : f64 to f64
    present = {}
    absent = {
      %c = arith.constant 1.0 : f64
      sparse_tensor.yield %c {note} : f64
    }
  %2 = sparse_tensor.binary %x, %x : f64, f64 to f64
    overlap = {
    ^bb0(%a: f64, %b: f64):
      sparse_tensor.yield %a : f64
    }
    left = identity
    right = {}
  %3 = sparse_tensor.binary %x, %i : {note} f64, i32 to i32
    overlap = {}
    left = {
    ^bb0(%a: f64):
      sparse_tensor.yield %i : i32
    }
    right = identity
  %4 = sparse_tensor.reduce %x, %x, %x : f64 {
  ^bb0(%a: f64, %b: f64):
    sparse_tensor.yield %b : f64
  }
  %5 = sparse_tensor.select %x : f64 {
  ^bb0(%a: f64):
    %c = arith.cmpf ogt, %a, %x : f64
    sparse_tensor.yield %c : i1
  }
  return
}
// -----
#csr = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#coo = #sparse_tensor.encoding<{map = (i, j) -> (i : compressed(nonunique), j : singleton)}>
#slice = #sparse_tensor.encoding<{map = (i : #sparse_tensor<slice(1, 4, 1)>) -> (i : compressed)}>
!csr = tensor<4x8xf32, #csr>
func.func @storage(%d: tensor<4x8xf32>, %file: !llvm.ptr, %part: tensor<4xf32, #slice>, %n: index, %x: f32, %p: tensor<5xindex>, %c: tensor<3xindex>, %v: tensor<3xf32>) {
  %s = sparse_tensor.convert %d : tensor<4x8xf32> to !csr
  %coo = sparse_tensor.new %file : !llvm.ptr to tensor<4x8xf32, #coo>
  sparse_tensor.out %s, %file : !csr, !llvm.ptr
  sparse_tensor.print %s : !csr
  %0 = sparse_tensor.number_of_entries %s : !csr
  %1 = sparse_tensor.lvl %s, %n : !csr
  %2 = sparse_tensor.values %s : !csr to memref<?xf32>
  %3 = sparse_tensor.positions %s {level = 1 : index} : !csr to memref<?xindex>
  %4 = sparse_tensor.coordinates %s {level = 1 : index} : !csr to memref<?xindex>
  %5 = sparse_tensor.coordinates_buffer %coo : tensor<4x8xf32, #coo> to memref<?xindex>
  %6 = sparse_tensor.load %s hasInserts : !csr
  %7 = sparse_tensor.concatenate %s, %d {dimension = 0 : index} : !csr, tensor<4x8xf32> to tensor<8x8xf32, #csr>
  %8 = sparse_tensor.reinterpret_map %s : !csr to !csr
  %9 = sparse_tensor.slice.offset %part at 0 : tensor<4xf32, #slice>
  %10 = sparse_tensor.slice.stride %part at 0 : tensor<4xf32, #slice>
  %11 = sparse_tensor.has_runtime_library
  %12 = sparse_tensor.assemble (%p, %c), %v : (tensor<5xindex>, tensor<3xindex>), tensor<3xf32> to !csr
  %13:6 = sparse_tensor.disassemble %s : !csr out_lvls(%p, %c : tensor<5xindex>, tensor<3xindex>) out_vals(%v : tensor<3xf32>) -> (tensor<5xindex>, tensor<3xindex>), tensor<3xf32>, (index, index), index
  %values, %filled, %added, %count = sparse_tensor.expand %s : !csr to memref<?xf32>, memref<?xi1>, memref<?xindex>
  %14 = sparse_tensor.compress %values, %filled, %added, %count into %s[%n] : memref<?xf32>, memref<?xi1>, memref<?xindex>, !csr
  %15 = sparse_tensor.foreach in %s init(%x) : !csr, f32 -> f32 do {
  ^bb0(%i: index, %j: index, %a: f32, %sum: f32):
    sparse_tensor.yield %sum : f32
  }
  %16:2 = sparse_tensor.crd_translate dim_to_lvl [%n, %n] as #csr : index, index
  %17 = sparse_tensor.reorder_coo quick_sort %coo : tensor<4x8xf32, #coo> to tensor<4x8xf32, #coo>
  sparse_tensor.sort heap_sort %n, %added {perm_map = affine_map<(i) -> (i)>} : memref<?xindex>
  sparse_tensor.sort hybrid_quick_sort %n, %added jointly %values {ny = 1 : index, perm_map = affine_map<(i) -> (i)>} : memref<?xindex> jointly memref<?xf32>
  %18:2 = sparse_tensor.push_back %n, %values, %x : index, memref<?xf32>, f32
  %19:2 = sparse_tensor.push_back inbounds %n, %values, %x, %n : index, memref<?xf32>, f32, index
  sparse_tensor.foreach in %s : !csr do {
  ^bb0(%i: index, %j: index, %a: f32):
  }
  return
}
