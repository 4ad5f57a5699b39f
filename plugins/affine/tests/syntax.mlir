// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// GENERIC: <{disjoint, operandSegmentSizes
// GENERIC: <{disjoint = false, operandSegmentSizes

// CHECK-LABEL: func @arithmetic
func.func @arithmetic(%i: index, %n: index) -> (index, index, index) {
  // CHECK: affine.apply #{{.*}}(%arg0)[%arg1] {note}
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%i)[%n] {note}
  // CHECK: affine.min #{{.*}}(%0)
  %1 = affine.min affine_map<(d0) -> (d0, 9)>(%0)
  // CHECK: affine.max #{{.*}}()[%1]
  %2 = affine.max affine_map<()[s0] -> (s0, 0)>()[%1]
  // CHECK: %3:3 = affine.delinearize_index %2 into (%arg1, 5) : index, index, index
  %3:3 = affine.delinearize_index %2 into (%n, 5) : index, index, index
  // CHECK: affine.linearize_index disjoint [%3#1, %3#2] by (%arg1, 5) : index
  %4 = affine.linearize_index disjoint [%3#1, %3#2] by (%n, 5) : index
  // CHECK: affine.linearize_index [%3#0, %arg0] by (7) : index
  %5 = affine.linearize_index [%3#0, %i] by (7) : index
  return %2, %4, %5 : index, index, index
}

// CHECK-LABEL: func @loops
func.func @loops(%n: index, %start: f32) -> f32 {
  // CHECK: affine.for %arg2 = -2 to %arg0 step 3 {
  affine.for %i = -2 to %n step 3 {
    // CHECK: affine.for %arg3 = max #{{.*}}(%arg2) to min #{{.*}}(%arg2)[%arg0] {
    affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 3, s0)>(%i)[%n] {
    // CHECK-NEXT: } {tiled}
    } {tiled}
  }
  // CHECK: iter_args(%arg3 = %arg1) -> (f32) {
  %0 = affine.for %i = 0 to 4 iter_args(%sum = %start) -> f32 {
    affine.yield %sum : f32
  }
  // CHECK: affine.parallel (%arg2, %arg3) = (0, max(%arg0, 1)) to (min(symbol(%arg0), 6), 8) step (1, 2) reduce ("mulf") -> (f32) {
  %1 = affine.parallel (%i, %j) = (0, max(%n, 1)) to (min(symbol(%n), 6), 8) step (1, 2) reduce ("mulf") -> f32 {
    affine.yield %0 : f32
  }
  return %1 : f32
}

// CHECK-LABEL: func @conditions
func.func @conditions(%i: index, %a: i8, %b: i8) -> i8 {
  // CHECK: affine.if #{{.*}}(%arg0) {
  affine.if affine_set<(d0) : (d0 <= 5)>(%i) {
  }
  // CHECK: affine.if #{{.*}}()[%arg0] -> i8 {
  %0 = affine.if affine_set<()[s0] : (s0 mod 2 == 0)>()[%i] -> i8 {
    affine.yield %a : i8
  // CHECK: } else {
  } else {
    affine.yield %b : i8
  }
  return %0 : i8
}

// CHECK-LABEL: func @memory
func.func @memory(%m: memref<?x8xf32>, %tag: memref<1xi32>, %i: index, %n: index) {
  // CHECK: affine.load %arg0[%arg2 + symbol(%arg3), %arg2 mod 8] {hot} : memref<?x8xf32>
  %0 = affine.load %m[symbol(%n) + %i, %i mod 8] {hot} : memref<?x8xf32>
  // CHECK: affine.store %0, %arg0[0, 1] : memref<?x8xf32>
  affine.store %0, %m[0, 1] : memref<?x8xf32>
  // CHECK: affine.vector_load %arg0[%arg2, 0] : memref<?x8xf32>, vector<4xf32>
  %1 = affine.vector_load %m[%i, 0] : memref<?x8xf32>, vector<4xf32>
  // CHECK: affine.vector_store %1, %arg0[%arg2, 4] : memref<?x8xf32>, vector<4xf32>
  affine.vector_store %1, %m[%i, 4] : memref<?x8xf32>, vector<4xf32>
  // CHECK: affine.prefetch %arg0[%arg2 + 1, 0], write, locality<2>, data : memref<?x8xf32>
  affine.prefetch %m[%i + 1, 0], write, locality<2>, data : memref<?x8xf32>
  // CHECK: affine.dma_start %arg0[%arg2, 0], %arg0[0, 0], %arg1[0], %arg3, %arg2, %arg3 : memref
  affine.dma_start %m[%i, 0], %m[0, 0], %tag[0], %n, %i, %n : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
  // CHECK: affine.dma_start %arg0[1, 0], %arg0[0, 0], %arg1[0], %arg3 : memref
  affine.dma_start %m[1, 0], %m[0, 0], %tag[0], %n, : memref<?x8xf32>, memref<?x8xf32>, memref<1xi32>
  // CHECK: affine.dma_wait %arg1[0], %arg3 : memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// CHECK-LABEL: func @symbols_inside_a_loop
func.func @symbols_inside_a_loop(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %zero = arith.constant 0 : index
    %size = memref.dim %m, %zero : memref<?xf32>
    %twice = arith.addi %size, %n : index
    %local = memref.alloc(%twice) : memref<?xf32>
    %same = memref.dim %local, %zero : memref<?xf32>
    // CHECK: affine.for %{{.*}} = %0 to %dim_0 {
    affine.for %j = %twice to %same {
    }
  }
  return
}
