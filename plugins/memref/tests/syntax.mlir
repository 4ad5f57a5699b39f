// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

// CHECK: memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]> {alignment = 16 : i64}
memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]> {alignment = 16}
// CHECK: memref.global @scratch : memref<8xf32> = uninitialized
memref.global @scratch : memref<8xf32> = uninitialized
// CHECK: memref.global @elsewhere : memref<f64>
memref.global @elsewhere : memref<f64>

// CHECK-LABEL: func @lifetimes
func.func @lifetimes(%n: index) -> index {
  // CHECK: %alloc = memref.alloc(%arg0)[%arg0] {alignment = 64 : i64} : memref<?xf32, strided<[1], offset: ?>>
  %0 = memref.alloc(%n)[%n] {alignment = 64} : memref<?xf32, strided<[1], offset: ?>>
  %1 = memref.alloc() : memref<3xf32>
  // CHECK: memref.realloc %alloc_0(%arg0) : memref<3xf32> to memref<?xf32>
  %2 = memref.realloc %1(%n) : memref<3xf32> to memref<?xf32>
  // CHECK: memref.dealloc %0 : memref<?xf32>
  memref.dealloc %2 : memref<?xf32>
  // CHECK: memref.alloca_scope {
  // CHECK-NEXT: %alloca = memref.alloca() : memref<i1>
  // CHECK-NEXT: }
  memref.alloca_scope {
    %3 = memref.alloca() : memref<i1>
  }
  // CHECK: memref.alloca_scope -> (index) {
  %4 = memref.alloca_scope -> index {
    memref.alloca_scope.return %n : index
  }
  // CHECK: memref.get_global @table : memref<2xi32>
  %5 = memref.get_global @table : memref<2xi32>
  return %4 : index
}

// CHECK-LABEL: func @accesses
func.func @accesses(%m: memref<4xf32>, %far: memref<4xf32, 2>, %tag: memref<i32>, %i: index) {
  // CHECK: memref.load %arg0[%arg3] {nontemporal = true} : memref<4xf32>
  %x = memref.load %m[%i] {nontemporal = true} : memref<4xf32>
  // CHECK: memref.store %0, %arg0[%arg3] : memref<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  // CHECK: memref.copy %arg0, %arg1 : memref<4xf32> to memref<4xf32, 2>
  memref.copy %m, %far : memref<4xf32> to memref<4xf32, 2>
  // CHECK: memref.prefetch %arg0[%arg3], write, locality<2>, instr : memref<4xf32>
  memref.prefetch %m[%i], write, locality<2>, instr : memref<4xf32>
  // CHECK: memref.atomic_rmw mulf %0, %arg0[%arg3] : (f32, memref<4xf32>) -> f32
  %y = memref.atomic_rmw mulf %x, %m[%i] : (f32, memref<4xf32>) -> f32
  // CHECK: memref.generic_atomic_rmw %arg0[%arg3] : memref<4xf32> {
  // CHECK: } {tries = 3 : i64}
  %z = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  } {tries = 3}
  // CHECK: memref.dma_start %arg0[%arg3], %arg1[%arg3], %arg3, %arg2[], %arg3, %arg3 : memref<4xf32>, memref<4xf32, 2>
  memref.dma_start %m[%i], %far[%i], %i, %tag[], %i, %i : memref<4xf32>, memref<4xf32, 2>, memref<i32>
  // CHECK: memref.dma_wait %arg2[], %arg3 : memref<i32>
  memref.dma_wait %tag[], %i : memref<i32>
  return
}

// CHECK-LABEL: func @views
func.func @views(%m: memref<6x4xf32>, %bytes: memref<96xi8>, %shape: memref<1xi32>, %i: index) {
  // CHECK: %cast = memref.cast %arg0 : memref<6x4xf32> to memref<*xf32>
  %0 = memref.cast %m : memref<6x4xf32> to memref<*xf32>
  // CHECK: %memspacecast = memref.memory_space_cast
  %1 = memref.memory_space_cast %0 : memref<*xf32> to memref<*xf32, 1>
  // CHECK: %subview = memref.subview %arg0[%arg3, 1] [1, 2] [1, 2]
  %2 = memref.subview %m[%i, 1][1, 2][1, 2] : memref<6x4xf32> to memref<2xf32, strided<[2], offset: ?>>
  // CHECK: %reinterpret_cast = memref.reinterpret_cast %cast to offset: [2], sizes: [%arg3], strides: [3]
  %3 = memref.reinterpret_cast %0 to offset: [2], sizes: [%i], strides: [3]
      : memref<*xf32> to memref<?xf32, strided<[3], offset: 2>>
  // CHECK: %expand_shape = memref.expand_shape %reinterpret_cast {{\[\[}}0, 1]] output_shape [%arg3, 2]
  %4 = memref.expand_shape %3 [[0, 1]] output_shape [%i, 2]
      : memref<?xf32, strided<[3], offset: 2>> into memref<?x2xf32, strided<[6, 3], offset: 2>>
  // CHECK: %collapse_shape = memref.collapse_shape
  %5 = memref.collapse_shape %m [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  // CHECK: %reshape = memref.reshape %arg0(%arg2) : (memref<6x4xf32>, memref<1xi32>) -> memref<?xf32>
  %6 = memref.reshape %m(%shape) : (memref<6x4xf32>, memref<1xi32>) -> memref<?xf32>
  // CHECK: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0)
  %7 = memref.transpose %m (i, j) -> (j, i) : memref<6x4xf32> to memref<4x6xf32, strided<[1, 4]>>
  // CHECK: %view = memref.view %arg1[%arg3][%arg3] : memref<96xi8> to memref<?x2xf32>
  %8 = memref.view %bytes[%i][%i] : memref<96xi8> to memref<?x2xf32>
  return
}

// CHECK-LABEL: func @metadata
func.func @metadata(%m: memref<?x4xf32>, %other: memref<2xi8>, %i: index) {
  // CHECK: %dim = memref.dim %arg0, %arg2 : memref<?x4xf32>
  %0 = memref.dim %m, %i : memref<?x4xf32>
  // CHECK: memref.rank %arg0 : memref<?x4xf32>
  %1 = memref.rank %m : memref<?x4xf32>
  // CHECK: %intptr = memref.extract_aligned_pointer_as_index
  %2 = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  // CHECK: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata
  %3:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  // CHECK: %assume_align = memref.assume_alignment %arg0, 32 : memref<?x4xf32>
  %4 = memref.assume_alignment %m, 32 : memref<?x4xf32>
  // CHECK: :2 = memref.distinct_objects %arg0, %arg1 : memref<?x4xf32>, memref<2xi8>
  %5:2 = memref.distinct_objects %m, %other : memref<?x4xf32>, memref<2xi8>
  return
}
