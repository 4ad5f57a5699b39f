// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

// CHECK-LABEL: func @tensors
func.func @tensors(%t: tensor<?xf32> {bufferization.writable = true, bufferization.access = "read-write"},
                   %m: memref<?xf32>, %n: index) {
  // CHECK: bufferization.alloc_tensor(%arg2) size_hint=%arg2 {memory_space = 2 : i64} : tensor<?x3xf32>
  %0 = bufferization.alloc_tensor(%n) size_hint = %n {memory_space = 2} : tensor<?x3xf32>
  // CHECK: bufferization.alloc_tensor() copy(%arg0) : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  // CHECK: bufferization.materialize_in_destination %1 in %arg0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %2 = bufferization.materialize_in_destination %1 in %t : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  // CHECK: bufferization.materialize_in_destination %2 in restrict writable %arg1
  bufferization.materialize_in_destination %2 in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  // CHECK: bufferization.dealloc_tensor %0 : tensor<?x3xf32>
  bufferization.dealloc_tensor %0 : tensor<?x3xf32>
  // CHECK: bufferization.to_tensor %arg1 restrict writable : memref<?xf32> to tensor<?xf32>
  %3 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  // CHECK: bufferization.to_buffer %arg0 read_only : tensor<?xf32> to memref<?xf32, 1>
  %4 = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32, 1>
  return
}

// CHECK-LABEL: func @buffers
func.func @buffers(%m: memref<2xf32>, %unranked: memref<*xi8>, %c: i1) {
  // CHECK: bufferization.clone %arg0 {bufferization.manual_deallocation} : memref<2xf32> to memref<?xf32>
  %0 = bufferization.clone %m {bufferization.manual_deallocation} : memref<2xf32> to memref<?xf32>
  // CHECK: bufferization.dealloc (%0 : memref<?xf32>) if (%arg2) retain (%arg0, %arg1 : memref<2xf32>, memref<*xi8>)
  %1:2 = bufferization.dealloc (%0 : memref<?xf32>) if (%c) retain (%m, %unranked : memref<2xf32>, memref<*xi8>)
  // CHECK: bufferization.dealloc retain (%arg0 : memref<2xf32>)
  %2 = bufferization.dealloc retain (%m : memref<2xf32>)
  // CHECK: bufferization.dealloc{{$}}
  bufferization.dealloc
  return
}
