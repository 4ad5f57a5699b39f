// RUN: dialecta-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @allocated_sizes
func.func @allocated_sizes(%n: index) -> (tensor<?x?xf32>, index) {
  %one = arith.constant 1 : index
  // CHECK: bufferization.alloc_tensor(%arg0) : tensor<1x?xf32>
  %0 = bufferization.alloc_tensor(%one, %n) : tensor<?x?xf32>
  %1 = tensor.dim %0, %one : tensor<?x?xf32>
  // CHECK: return %cast, %arg0
  return %0, %1 : tensor<?x?xf32>, index
}

// CHECK-LABEL: func @across_the_border
// CHECK-NEXT: tensor.dim %arg0, %arg2
// CHECK-NEXT: tensor.extract %arg0[%arg2]
// CHECK-NEXT: memref.dim %arg1, %arg2
// CHECK-NEXT: return
func.func @across_the_border(%t: tensor<?xf32>, %m: memref<?xf32>, %i: index) -> (index, f32, index) {
  %buffer = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %0 = memref.dim %buffer, %i : memref<?xf32>
  %1 = memref.load %buffer[%i] : memref<?xf32>
  %tensor = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %2 = tensor.dim %tensor, %i : tensor<?xf32>
  return %0, %1, %2 : index, f32, index
}

// CHECK-LABEL: func @tensor_round_trip
func.func @tensor_round_trip(%t: tensor<f32>, %x: f32) -> (tensor<f32>, tensor<f32>) {
  %0 = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %before = bufferization.to_tensor %0 : memref<f32> to tensor<f32>
  memref.store %x, %0[] : memref<f32>
  // CHECK: %[[AFTER:.*]] = bufferization.to_tensor
  %after = bufferization.to_tensor %0 : memref<f32> to tensor<f32>
  // CHECK: return %arg0, %[[AFTER]]
  return %before, %after : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: func @buffer_round_trip
func.func @buffer_round_trip(%m: memref<?xf32, strided<[2]>>)
    -> (memref<?xf32, strided<[2]>>, memref<?xf32, strided<[?]>>, memref<?xf32>, memref<?xf32, 1>) {
  %t = bufferization.to_tensor %m : memref<?xf32, strided<[2]>> to tensor<?xf32>
  %same = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32, strided<[2]>>
  %vaguer = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32, strided<[?]>>
  // CHECK: memref.copy %arg0, %alloc
  %dense = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %far = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32, 1>
  // CHECK: return %arg0, %cast, %alloc
  return %same, %vaguer, %dense, %far
      : memref<?xf32, strided<[2]>>, memref<?xf32, strided<[?]>>, memref<?xf32>, memref<?xf32, 1>
}

// CHECK-LABEL: func @buffer_of_cast
// CHECK-NEXT: bufferization.to_buffer %arg0 read_only : tensor<3xf32> to memref<3xf32, 1>
// CHECK-NEXT: memref.cast
func.func @buffer_of_cast(%t: tensor<3xf32>) -> memref<?xf32, 1> {
  %0 = tensor.cast %t : tensor<3xf32> to tensor<?xf32>
  %1 = bufferization.to_buffer %0 read_only : tensor<?xf32> to memref<?xf32, 1>
  return %1 : memref<?xf32, 1>
}

// CHECK-LABEL: func @clone_takes_over
// CHECK-NEXT: memref.cast %arg0
// CHECK-NEXT: return
func.func @clone_takes_over(%m: memref<2xf32>) -> memref<?xf32> {
  %0 = bufferization.clone %m : memref<2xf32> to memref<?xf32>
  memref.dealloc %m : memref<2xf32>
  return %0 : memref<?xf32>
}

// CHECK-LABEL: func @clone_outlives_a_possible_alias
// CHECK-NEXT: bufferization.clone
func.func @clone_outlives_a_possible_alias(%m: memref<f32>, %alias: memref<f32>) -> f32 {
  %0 = bufferization.clone %m : memref<f32> to memref<f32>
  memref.dealloc %alias : memref<f32>
  %x = memref.load %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  return %x : f32
}

// CHECK-LABEL: func @dealloc_repeats
// CHECK-NEXT: %[[EITHER:.*]] = arith.ori %arg2, %arg3
// CHECK-NEXT: %[[KEPT:.*]] = bufferization.dealloc (%arg0 : memref<f32>) if (%[[EITHER]]) retain (%arg1 : memref<f32>)
// CHECK-NEXT: return %[[KEPT]], %[[KEPT]]
func.func @dealloc_repeats(%m: memref<f32>, %kept: memref<f32>, %a: i1, %b: i1) -> (i1, i1) {
  %0:2 = bufferization.dealloc (%m, %m : memref<f32>, memref<f32>) if (%a, %b)
      retain (%kept, %kept : memref<f32>, memref<f32>)
  return %0#0, %0#1 : i1, i1
}

// CHECK-LABEL: func @dealloc_of_nothing
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: return %false
func.func @dealloc_of_nothing(%m: memref<f32>, %a: i1) -> i1 {
  %never = arith.constant false
  %unused = memref.alloc() : memref<f32>
  %base, %offset = memref.extract_strided_metadata %unused : memref<f32> -> memref<f32>, index
  %0 = bufferization.dealloc (%m, %base : memref<f32>, memref<f32>) if (%never, %a) retain (%m : memref<f32>)
  return %0 : i1
}
