// RUN: dialecta-opt %s --eliminate-empty-tensors --canonicalize --empty-tensor-to-alloc-tensor | FileCheck %s
// DIFFERS: mlir-opt also replaces the empty tensor in @other_size, which changes the size of a result.

// CHECK-LABEL: func @offset_comes_later(
// CHECK-NEXT: %0 = arith.addi
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%0]
// CHECK-NEXT: linalg.fill {{.*}} outs(%extracted_slice
func.func @offset_comes_later(%t: tensor<8xi8>, %v: i8, %i: index) -> tensor<8xi8> {
  %empty = tensor.empty() : tensor<2xi8>
  %filled = linalg.fill ins(%v : i8) outs(%empty : tensor<2xi8>) -> tensor<2xi8>
  %offset = arith.addi %i, %i : index
  %0 = tensor.insert_slice %filled into %t[%offset] [2] [1] : tensor<2xi8> into tensor<8xi8>
  return %0 : tensor<8xi8>
}

// CHECK-LABEL: func @into_buffer(
// CHECK-NEXT: %0 = bufferization.to_tensor %arg0 restrict writable
// CHECK-NEXT: linalg.fill {{.*}} outs(%0
// CHECK-NEXT: in writable %arg0
func.func @into_buffer(%m: memref<2xi8>, %v: i8) {
  %empty = tensor.empty() : tensor<2xi8>
  %filled = linalg.fill ins(%v : i8) outs(%empty : tensor<2xi8>) -> tensor<2xi8>
  bufferization.materialize_in_destination %filled in restrict writable %m : (tensor<2xi8>, memref<2xi8>) -> ()
  return
}

// CHECK-LABEL: func @other_size(
// CHECK-NEXT: bufferization.alloc_tensor(%arg3)
func.func @other_size(%t: tensor<8xi8>, %other: tensor<?xi8>, %v: i8, %n: index, %m: index, %c: i1)
    -> (tensor<8xi8>, tensor<?xi8>) {
  %empty = tensor.empty(%n) : tensor<?xi8>
  %filled = linalg.fill ins(%v : i8) outs(%empty : tensor<?xi8>) -> tensor<?xi8>
  %chosen = arith.select %c, %filled, %other : tensor<?xi8>
  %0 = tensor.insert_slice %chosen into %t[0] [%m] [1] : tensor<?xi8> into tensor<8xi8>
  return %0, %filled : tensor<8xi8>, tensor<?xi8>
}
