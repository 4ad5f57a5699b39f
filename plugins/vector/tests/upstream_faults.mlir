// RUN: dialecta-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s
// DIFFERS: mlir-opt changes the result of each of these, or prints text that it cannot read.

// CHECK-LABEL: @scalable_unit_is_not_one(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: vector.transfer_write %arg0, %arg1[%c0] : vector<[1]xi8>, memref<1xi8>
// CHECK-NEXT: %0 = vector.reduction <add>, %arg0 : vector<[1]xi8> into i8
// CHECK-NEXT: return %0 : i8
func.func @scalable_unit_is_not_one(%v: vector<[1]xi8>, %m: memref<1xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%c0] : vector<[1]xi8>, memref<1xi8>
  %0 = vector.reduction <add>, %v : vector<[1]xi8> into i8
  return %0 : i8
}

// CHECK-LABEL: @accumulator_is_kept(
// CHECK-NEXT: %0 = arith.addi %arg1, %arg0 : vector<2xi8>
// CHECK-NEXT: %1 = arith.muli %arg1, %arg0 : vector<2xi8>
// CHECK-NEXT: %2 = arith.select %arg2, %1, %arg1 : vector<2xi1>, vector<2xi8>
// CHECK-NEXT: return %0, %2 : vector<2xi8>, vector<2xi8>
func.func @accumulator_is_kept(%v: vector<2xi8>, %acc: vector<2xi8>, %k: vector<2xi1>) -> (vector<2xi8>, vector<2xi8>) {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<2xi8> to vector<2xi8>
  %1 = vector.mask %k { vector.multi_reduction <mul>, %v, %acc [] : vector<2xi8> to vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  return %0, %1 : vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @masks_are_kept(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = vector.transfer_read %arg0[%c0], %arg5 {in_bounds = [true]} : tensor<2xi8>, vector<2xi8>
// CHECK-NEXT: %1 = vector.transfer_write %0, %arg1[%c0], %arg2 {in_bounds = [true]} : vector<2xi8>, tensor<2xi8>
// CHECK-NEXT: %2 = vector.mask %arg4 { vector.reduction <add>, %arg3 : vector<1xi8> into i8 } : vector<1xi1> -> i8
// CHECK-NEXT: return %1, %2 : tensor<2xi8>, i8
func.func @masks_are_kept(%t: tensor<2xi8>, %u: tensor<2xi8>, %k: vector<2xi1>, %v: vector<1xi8>, %lane: vector<1xi1>, %x: i8) -> (tensor<2xi8>, i8) {
  %c0 = arith.constant 0 : index
  %whole = vector.transfer_read %t[%c0], %x : tensor<2xi8>, vector<2xi8>
  %0 = vector.transfer_write %whole, %u[%c0], %k : vector<2xi8>, tensor<2xi8>
  %1 = vector.mask %lane { vector.reduction <add>, %v : vector<1xi8> into i8 } : vector<1xi1> -> i8
  return %0, %1 : tensor<2xi8>, i8
}

// CHECK-LABEL: @slice_that_overlaps_an_insertion(
// CHECK-NEXT: %0 = vector.insert_strided_slice %arg0, %arg1 {offsets = [0, 0], strides = [1, 1]} : vector<2x1xi8> into vector<2x3xi8>
// CHECK-NEXT: %1 = vector.extract %0[1] : vector<3xi8> from vector<2x3xi8>
// CHECK-NEXT: %2 = vector.shape_cast %1 : vector<3xi8> to vector<1x3xi8>
// CHECK-NEXT: return %2 : vector<1x3xi8>
func.func @slice_that_overlaps_an_insertion(%column: vector<2x1xi8>, %v: vector<2x3xi8>) -> vector<1x3xi8> {
  %0 = vector.insert_strided_slice %column, %v {offsets = [0, 0], strides = [1, 1]} : vector<2x1xi8> into vector<2x3xi8>
  %1 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<2x3xi8> to vector<1x3xi8>
  return %1 : vector<1x3xi8>
}

// CHECK-LABEL: @shape_cast_that_repeats_otherwise(
// CHECK-NEXT: %0 = vector.broadcast %arg0 : vector<2x1xi8> to vector<3x2x2xi8>
// CHECK-NEXT: %1 = vector.shape_cast %0 : vector<3x2x2xi8> to vector<2x6xi8>
// CHECK-NEXT: return %1 : vector<2x6xi8>
func.func @shape_cast_that_repeats_otherwise(%v: vector<2x1xi8>) -> vector<2x6xi8> {
  %0 = vector.broadcast %v : vector<2x1xi8> to vector<3x2x2xi8>
  %1 = vector.shape_cast %0 : vector<3x2x2xi8> to vector<2x6xi8>
  return %1 : vector<2x6xi8>
}

// CHECK-LABEL: @masked_write_to_cast(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<4xi8> to tensor<?xi8>
// CHECK-NEXT: %0 = vector.mask %arg2 { vector.transfer_write %arg1, %cast[%arg3] : vector<2xi8>, tensor<?xi8> } : vector<2xi1> -> tensor<?xi8>
// CHECK-NEXT: return %0 : tensor<?xi8>
func.func @masked_write_to_cast(%t: tensor<4xi8>, %v: vector<2xi8>, %k: vector<2xi1>, %i: index) -> tensor<?xi8> {
  %loose = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
  %0 = vector.mask %k { vector.transfer_write %v, %loose[%i] : vector<2xi8>, tensor<?xi8> } : vector<2xi1> -> tensor<?xi8>
  return %0 : tensor<?xi8>
}

// CHECK-LABEL: @mask_with_two_results(
// CHECK-NEXT: %0:2 = vector.mask %arg0, %arg1 { vector.yield %arg1, %arg2 : vector<2xi8>, i8 } : vector<2xi1> -> (vector<2xi8>, i8)
// CHECK-NEXT: return %0#0, %0#1 : vector<2xi8>, i8
func.func @mask_with_two_results(%k: vector<2xi1>, %v: vector<2xi8>, %x: i8) -> (vector<2xi8>, i8) {
  %0:2 = vector.mask %k, %v { vector.yield %v, %x : vector<2xi8>, i8 } : vector<2xi1> -> (vector<2xi8>, i8)
  return %0#0, %0#1 : vector<2xi8>, i8
}

// CHECK-LABEL: @cast_that_adds_unit_stride(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<8xi8, strided<[?]>> to memref<8xi8>
// CHECK-NEXT: %0 = vector.load %cast[%arg1] : memref<8xi8>, vector<2xi8>
// CHECK-NEXT: return %0 : vector<2xi8>
func.func @cast_that_adds_unit_stride(%m: memref<8xi8, strided<[?]>>, %i: index) -> vector<2xi8> {
  %dense = memref.cast %m : memref<8xi8, strided<[?]>> to memref<8xi8>
  %0 = vector.load %dense[%i] : memref<8xi8>, vector<2xi8>
  return %0 : vector<2xi8>
}
