// RUN: dialecta-opt %s --one-shot-bufferize=bufferize-function-boundaries --canonicalize --cse --canonicalize \
// RUN:   --drop-equivalent-buffer-results | FileCheck %s
// DIFFERS: mlir-opt refuses a masked write that needs a copy.

// CHECK: memref.global "private" constant @__constant_2xi32 : memref<2xi32> = dense<[1, 2]>
// CHECK-NOT: memref.global

// CHECK-LABEL: func private @in_place(
// CHECK-NEXT: memref.store %arg1, %arg0[%arg2]
// CHECK-NEXT: return{{$}}
func.func private @in_place(%t: tensor<4xi32>, %v: i32, %i: index) -> tensor<4xi32> {
  %0 = tensor.insert %v into %t[%i] : tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: func @read_after_call(
// CHECK-NEXT: %alloc = memref.alloc()
// CHECK-NEXT: memref.copy %arg0, %alloc
// CHECK: call @in_place(%cast,
// CHECK-NEXT: memref.load %arg0
func.func @read_after_call(%t: tensor<4xi32>, %v: i32, %i: index) -> (tensor<4xi32>, i32) {
  %0 = call @in_place(%t, %v, %i) : (tensor<4xi32>, i32, index) -> tensor<4xi32>
  %1 = tensor.extract %t[%i] : tensor<4xi32>
  return %0, %1 : tensor<4xi32>, i32
}

// CHECK-LABEL: func @constants(
// CHECK-SAME: -> (memref<2xi32>, memref<2xi32>)
// CHECK: memref.copy %0, %alloc
// CHECK: return %0, %alloc
func.func @constants(%v: i32, %i: index) -> (tensor<2xi32>, tensor<2xi32>) {
  %a = arith.constant dense<[1, 2]> : tensor<2xi32>
  %b = arith.constant dense<[1, 2]> : tensor<2xi32>
  %0 = tensor.insert %v into %b[%i] : tensor<2xi32>
  return %a, %0 : tensor<2xi32>, tensor<2xi32>
}

// CHECK-LABEL: func @tiles(
// CHECK-NOT: memref.alloc
// CHECK-NOT: memref.copy
// CHECK: return %arg0
func.func @tiles(%t: tensor<?xi32>, %v: i32, %zero: index, %n: index, %step: index) -> tensor<?xi32> {
  %0 = scf.for %i = %zero to %n step %step iter_args(%whole = %t) -> tensor<?xi32> {
    %tile = tensor.extract_slice %whole[%i] [%step] [1] : tensor<?xi32> to tensor<?xi32>
    %1 = scf.forall (%j) in (%step) shared_outs(%shared = %tile) -> tensor<?xi32> {
      %one = tensor.extract_slice %shared[%j] [1] [1] : tensor<?xi32> to tensor<1xi32>
      %filled = linalg.fill ins(%v : i32) outs(%one : tensor<1xi32>) -> tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %filled into %shared[%j] [1] [1] : tensor<1xi32> into tensor<?xi32>
      }
    }
    %2 = tensor.insert_slice %1 into %whole[%i] [%step] [1] : tensor<?xi32> into tensor<?xi32>
    scf.yield %2 : tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}

// CHECK-LABEL: func @exclusive_branches(
// CHECK-NOT: memref.alloc
func.func @exclusive_branches(%t: tensor<4xi32>, %v: i32, %i: index, %c: i1) -> i32 {
  %0 = scf.if %c -> i32 {
    %1 = tensor.insert %v into %t[%i] : tensor<4xi32>
    %2 = tensor.extract %1[%i] : tensor<4xi32>
    scf.yield %2 : i32
  } else {
    %2 = tensor.extract %t[%i] : tensor<4xi32>
    scf.yield %2 : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func @masked_write(
// CHECK-NEXT: %alloc = memref.alloc()
// CHECK-NEXT: memref.copy %arg0, %alloc
// CHECK-NEXT: vector.mask %arg2 { vector.transfer_write %arg1, %alloc
func.func @masked_write(%t: tensor<4xi32> {bufferization.writable = false}, %v: vector<4xi32>, %m: vector<4xi1>,
                        %i: index) -> tensor<4xi32> {
  %0 = vector.mask %m { vector.transfer_write %v, %t[%i] : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  return %0 : tensor<4xi32>
}

// CHECK-LABEL: func @scatter_and_gather(
// CHECK-NEXT: vector.scatter %arg0
// CHECK-NEXT: vector.gather %arg0
func.func @scatter_and_gather(%t: tensor<8xi32>, %v: vector<2xi32>, %m: vector<2xi1>, %i: index) -> vector<2xi32> {
  %0 = vector.scatter %t[%i] [%v], %m, %v : tensor<8xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> -> tensor<8xi32>
  %1 = vector.gather %0[%i] [%v], %m, %v : tensor<8xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %1 : vector<2xi32>
}
