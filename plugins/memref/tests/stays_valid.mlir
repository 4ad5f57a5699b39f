// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt rewrites each of these to IR that does not verify.

// CHECK-LABEL: func @negative_sizes
func.func @negative_sizes(%bytes: memref<?xi8>, %i: index) -> (memref<?xi32>, memref<?xi8>) {
  %negative = arith.constant -2 : index
  // CHECK: memref.view %arg0[%arg1][%c-2]
  %0 = memref.view %bytes[%i][%negative] : memref<?xi8> to memref<?xi32>
  // CHECK: sizes: [%c-2]
  %1 = memref.reinterpret_cast %bytes to offset: [0], sizes: [%negative], strides: [1] : memref<?xi8> to memref<?xi8>
  return %0, %1 : memref<?xi32>, memref<?xi8>
}

// CHECK-LABEL: func @contradicting_casts
func.func @contradicting_casts(%m: memref<4xi8>, %other: memref<8xi8>) -> (memref<8xi8>, memref<6xi8, strided<[1]>>) {
  // CHECK: %cast = memref.cast %arg0 : memref<4xi8> to memref<?xi8>
  %0 = memref.cast %m : memref<4xi8> to memref<?xi8>
  // CHECK: memref.cast %cast : memref<?xi8> to memref<8xi8>
  %1 = memref.cast %0 : memref<?xi8> to memref<8xi8>
  // CHECK: memref.copy %cast, %arg1
  memref.copy %0, %other : memref<?xi8> to memref<8xi8>
  // CHECK: memref.subview %cast
  %2 = memref.subview %0[0] [6] [1] : memref<?xi8> to memref<6xi8, strided<[1]>>
  return %1, %2 : memref<8xi8>, memref<6xi8, strided<[1]>>
}
