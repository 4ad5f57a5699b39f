// RUN: dialecta-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s
// DIFFERS: mlir-opt changes the result of each of these, or makes IR that does not verify.

// CHECK-LABEL: @generate_that_reads(
// CHECK-NEXT: %generated = tensor.generate  {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: %0 = memref.load %arg0[%arg3] : memref<4xi32>
// CHECK-NEXT: tensor.yield %0 : i32
// CHECK-NEXT: } : tensor<4xi32>
// CHECK-NEXT: memref.store %arg2, %arg0[%arg1] : memref<4xi32>
// CHECK-NEXT: %extracted = tensor.extract %generated[%arg1] : tensor<4xi32>
// CHECK-NEXT: return %extracted : i32
func.func @generate_that_reads(%m: memref<4xi32>, %i: index, %y: i32) -> i32 {
  %copy = tensor.generate {
  ^bb0(%k: index):
    %x = memref.load %m[%k] : memref<4xi32>
    tensor.yield %x : i32
  } : tensor<4xi32>
  memref.store %y, %m[%i] : memref<4xi32>
  %0 = tensor.extract %copy[%i] : tensor<4xi32>
  return %0 : i32
}

// CHECK-LABEL: @size_that_becomes_one(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [1, %arg1, 1] [1, 1, 1] : tensor<8x8x8xi8> to tensor<1x?xi8>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<1x?xi8> to tensor<?x?xi8>
// CHECK-NEXT: return %cast : tensor<?x?xi8>
func.func @size_that_becomes_one(%t: tensor<8x8x8xi8>, %n: index) -> tensor<?x?xi8> {
  %c1 = arith.constant 1 : index
  %0 = tensor.extract_slice %t[0, 0, 0] [%c1, %n, 1] [1, 1, 1] : tensor<8x8x8xi8> to tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

// CHECK-LABEL: @encoding_of_empty(
// CHECK-NEXT: %0 = tensor.empty() : tensor<4xi8, "encoded">
// CHECK-NEXT: return %0 : tensor<4xi8, "encoded">
func.func @encoding_of_empty(%n: index) -> (tensor<4xi8, "encoded">) {
  %0 = tensor.empty(%n) : tensor<?xi8, "encoded">
  %1 = tensor.cast %0 : tensor<?xi8, "encoded"> to tensor<4xi8, "encoded">
  return %1 : tensor<4xi8, "encoded">
}

// CHECK-LABEL: @constant_of_dynamic_shape(
// CHECK-NEXT: %cst = arith.constant dense<1> : tensor<i8>
// CHECK-NEXT: %expanded = tensor.expand_shape %cst [] output_shape [%arg0] : tensor<i8> into tensor<?xi8>
// CHECK-NEXT: return %expanded : tensor<?xi8>
func.func @constant_of_dynamic_shape(%n: index) -> tensor<?xi8> {
  %one = arith.constant dense<1> : tensor<i8>
  %0 = tensor.expand_shape %one [] output_shape [%n] : tensor<i8> into tensor<?xi8>
  return %0 : tensor<?xi8>
}

// CHECK-LABEL: @elements_that_are_vectors(
// CHECK-NEXT: %cst = arith.constant dense<1> : vector<2xi8>
// CHECK-NEXT: %from_elements = tensor.from_elements %cst : tensor<1xvector<2xi8>>
// CHECK-NEXT: return %from_elements : tensor<1xvector<2xi8>>
func.func @elements_that_are_vectors() -> tensor<1xvector<2xi8>> {
  %v = arith.constant dense<1> : vector<2xi8>
  %0 = tensor.from_elements %v : tensor<1xvector<2xi8>>
  return %0 : tensor<1xvector<2xi8>>
}

// CHECK-LABEL: @pad_that_shifts(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[-1] high[1] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg1 : i8
// CHECK-NEXT: } : tensor<4xi8> to tensor<4xi8>
// CHECK-NEXT: return %padded : tensor<4xi8>
func.func @pad_that_shifts(%t: tensor<4xi8>, %x: i8) -> tensor<4xi8> {
  %0 = tensor.pad %t low[-1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<4xi8> to tensor<4xi8>
  return %0 : tensor<4xi8>
}
