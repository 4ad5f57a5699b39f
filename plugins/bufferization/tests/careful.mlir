// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt loses the memory space, and reads a buffer that may have been freed.

// CHECK: bufferization.alloc_tensor() size_hint=%arg0 {memory_space = 3 : i64} : tensor<2xf32>
func.func @keeps_memory_space(%n: index) -> tensor<?xf32> {
  %two = arith.constant 2 : index
  %0 = bufferization.alloc_tensor(%two) size_hint = %n {memory_space = 3} : tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK: bufferization.clone
func.func @source_may_be_freed(%m: memref<f32>, %c: i1) -> f32 {
  %0 = bufferization.clone %m : memref<f32> to memref<f32>
  bufferization.dealloc (%m : memref<f32>) if (%c)
  %x = memref.load %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  return %x : f32
}
