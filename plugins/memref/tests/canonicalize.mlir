// RUN: dialecta-opt %s --canonicalize --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func @constant_sizes
func.func @constant_sizes(%n: index, %bytes: memref<64xi8>) -> (memref<?x?x?xf32>, memref<?xf32>) {
  %three = arith.constant 3 : index
  %negative = arith.constant -3 : index
  // CHECK: memref.alloc(%arg0, %c-3) {alignment = 8 : i64} : memref<3x?x?xf32>
  %0 = memref.alloc(%three, %n, %negative) {alignment = 8} : memref<?x?x?xf32>
  %1 = memref.cast %bytes : memref<64xi8> to memref<?xi8>
  // CHECK: memref.view %arg1[%arg0][] : memref<64xi8> to memref<3xf32>
  %2 = memref.view %1[%n][%three] : memref<?xi8> to memref<?xf32>
  return %0, %2 : memref<?x?x?xf32>, memref<?xf32>
}

// CHECK-LABEL: func @never_read
// CHECK-NEXT: %alloc = memref.alloc() : memref<f32>
// CHECK-NEXT: memref.store %alloc, %arg1[]
// CHECK-NEXT: return
func.func @never_read(%x: f32, %holder: memref<memref<f32>>) {
  %0 = memref.alloc() : memref<f32>
  memref.store %x, %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  %escapes = memref.alloc() : memref<f32>
  memref.store %escapes, %holder[] : memref<memref<f32>>
  return
}

// CHECK-LABEL: func @scopes
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.alloca_scope
// CHECK: %alloca = memref.alloca() : memref<2xf32>
// CHECK-NEXT: "some.region"
func.func @scopes(%x: f32, %m: memref<f32>) {
  memref.alloca_scope {
    memref.store %x, %m[] : memref<f32>
  }
  memref.alloca_scope {
    "some.call"() : () -> ()
    memref.alloca_scope.return
  }
  "some.region"() ({
    memref.alloca_scope {
      %0 = memref.alloca() : memref<2xf32>
      "some.use"(%0) : (memref<2xf32>) -> ()
      memref.alloca_scope.return
    }
    "some.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: func @through_casts
// CHECK-NEXT: memref.load %arg0[%arg2] : memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %arg1 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: memref.dealloc %arg0
func.func @through_casts(%m: memref<4xf32>, %other: memref<?xf32>, %i: index, %empty: memref<0xf32>) -> f32 {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %x = memref.load %0[%i] : memref<?xf32>
  memref.copy %0, %other : memref<?xf32> to memref<?xf32>
  memref.copy %0, %m : memref<?xf32> to memref<4xf32>
  memref.copy %empty, %other : memref<0xf32> to memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  return %x : f32
}

// CHECK-LABEL: func @sizes
func.func @sizes(%m: memref<?x?xf32>, %flat: memref<?xf32>, %shape: memref<2xi32>, %a: index, %b: index)
    -> (index, index, index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %0 = memref.alloc(%a, %b) : memref<?x?xf32>
  %1 = memref.dim %0, %one : memref<?x?xf32>
  %2 = memref.subview %m[0, 0] [1, %a] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1]>>
  %3 = memref.dim %2, %zero : memref<?xf32, strided<[1]>>
  // CHECK: memref.load %arg2[%c1]
  // CHECK-NEXT: %[[SIZE:.*]] = arith.index_cast
  // CHECK-NEXT: "some.write"
  %4 = memref.reshape %flat(%shape) : (memref<?xf32>, memref<2xi32>) -> memref<?x?xf32>
  "some.write"(%shape) : (memref<2xi32>) -> ()
  %5 = memref.dim %4, %one : memref<?x?xf32>
  %6 = memref.rank %m : memref<?x?xf32>
  // CHECK: return %arg4, %arg3, %[[SIZE]], %c2
  return %1, %3, %5, %6 : index, index, index, index
}

// CHECK-LABEL: func @subviews
func.func @subviews(%m: memref<8x8xf32>, %i: index) {
  %two = arith.constant 2 : index
  %nine = arith.constant 9 : index
  // CHECK: memref.subview %arg0[2, 0] [1, 2] [1, 2] : memref<8x8xf32> to memref<2xf32, strided<[2], offset: 16>>
  %0 = memref.subview %m[%two, 0] [1, %two] [1, %two] : memref<8x8xf32> to memref<?xf32, strided<[?], offset: ?>>
  "some.use"(%0) : (memref<?xf32, strided<[?], offset: ?>>) -> ()
  // CHECK: memref.subview %arg0[2, 0] [1, %c9] [1, 1]
  %1 = memref.subview %m[%two, 0] [1, %nine] [1, 1] : memref<8x8xf32> to memref<?xf32, strided<[1], offset: ?>>
  "some.use"(%1) : (memref<?xf32, strided<[1], offset: ?>>) -> ()
  // CHECK: memref.subview %arg0[%arg1, 0] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32, strided<[8, 1], offset: ?>>
  %2 = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %3 = memref.subview %2[%i, 0] [2, 2] [1, 1] : memref<?x?xf32> to memref<2x2xf32, strided<[?, 1], offset: ?>>
  "some.use"(%3) : (memref<2x2xf32, strided<[?, 1], offset: ?>>) -> ()
  // CHECK: "some.use"(%arg0)
  %4 = memref.subview %m[0, 0] [8, 8] [1, 1] : memref<8x8xf32> to memref<8x8xf32>
  "some.use"(%4) : (memref<8x8xf32>) -> ()
  return
}

// CHECK-LABEL: func @metadata_round_trip
// CHECK-NEXT: %c4 = arith.constant 4
// CHECK-NEXT: return %arg0, %c4
func.func @metadata_round_trip(%m: memref<?x4xf32>) -> (memref<?x4xf32>, index) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [0], sizes: [%sizes#0, 4], strides: [4, 1]
      : memref<f32> to memref<?x4xf32>
  return %0, %strides#0 : memref<?x4xf32>, index
}

// CHECK-LABEL: func @reinterpret_twice
// CHECK-NEXT: memref.reinterpret_cast %arg0 to offset: [0], sizes: [5], strides: [1] : memref<8xf32> to memref<5xf32, strided<[1]>>
func.func @reinterpret_twice(%m: memref<8xf32>) -> memref<?xf32> {
  %five = arith.constant 5 : index
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [2, 4], strides: [4, 1] : memref<8xf32> to memref<2x4xf32>
  %1 = memref.reinterpret_cast %0 to offset: [0], sizes: [%five], strides: [1] : memref<2x4xf32> to memref<?xf32>
  return %1 : memref<?xf32>
}

// CHECK-LABEL: func @reshapes
func.func @reshapes(%m: memref<2x3x4xf32>, %flat: memref<?xf32>, %n: index)
    -> (memref<6x4xf32>, memref<?x5xf32>, memref<?xf32>) {
  // CHECK: memref.collapse_shape %arg0 {{\[\[}}0, 1], [2]]
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [6, 4] : memref<24xf32> into memref<6x4xf32>
  // CHECK: %[[ROWS:.*]] = arith.muli %arg2, %c2
  // CHECK: memref.expand_shape %arg1 {{\[\[}}0, 1]] output_shape [%[[ROWS]], 5]
  %2 = memref.expand_shape %flat [[0, 1, 2]] output_shape [%n, 2, 5] : memref<?xf32> into memref<?x2x5xf32>
  %3 = memref.collapse_shape %2 [[0, 1], [2]] : memref<?x2x5xf32> into memref<?x5xf32>
  // CHECK: memref.collapse_shape %arg0 {{\[\[}}0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
  %4 = memref.cast %m : memref<2x3x4xf32> to memref<?x3x4xf32>
  %5 = memref.collapse_shape %4 [[0, 1, 2]] : memref<?x3x4xf32> into memref<?xf32>
  return %1, %3, %5 : memref<6x4xf32>, memref<?x5xf32>, memref<?xf32>
}

// CHECK-LABEL: func @round_trips
// CHECK-NEXT: memref.assume_alignment %arg0, 16
// CHECK-NEXT: return %arg0, %arg0, %assume_align
func.func @round_trips(%m: memref<2x3xf32>) -> (memref<2x3xf32>, memref<2x3xf32>, memref<2x3xf32>) {
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  %1 = memref.transpose %0 (i, j) -> (j, i) : memref<3x2xf32, strided<[1, 3]>> to memref<2x3xf32>
  %2 = memref.memory_space_cast %m : memref<2x3xf32> to memref<2x3xf32, 1>
  %3 = memref.memory_space_cast %2 : memref<2x3xf32, 1> to memref<2x3xf32>
  %4 = memref.assume_alignment %m, 16 : memref<2x3xf32>
  %5 = memref.assume_alignment %4, 16 : memref<2x3xf32>
  return %1, %3, %5 : memref<2x3xf32>, memref<2x3xf32>, memref<2x3xf32>
}
