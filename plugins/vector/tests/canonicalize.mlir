// RUN: dialecta-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @poison(
// CHECK-NEXT: %0 = ub.poison : vector<3xi8>
// CHECK-NEXT: %1 = ub.poison : vector<2x3xi8>
// CHECK-NEXT: %2 = ub.poison : vector<4x3xi8>
// CHECK-NEXT: %cst = arith.constant dense<[5, 4, 4]> : vector<3xi8>
// CHECK-NEXT: return %0, %1, %2, %cst : vector<3xi8>, vector<2x3xi8>, vector<4x3xi8>, vector<3xi8>
func.func @poison(%v: vector<2x3xi8>, %x: i8) -> (vector<3xi8>, vector<2x3xi8>, vector<4x3xi8>, vector<3xi8>) {
  %minus_one = arith.constant -1 : index
  %p = ub.poison : vector<3xi8>
  %0 = vector.extract %v[%minus_one] : vector<3xi8> from vector<2x3xi8>
  %1 = vector.insert %x, %v [0, -1] : i8 into vector<2x3xi8>
  %2 = vector.broadcast %p : vector<3xi8> to vector<4x3xi8>
  %known = arith.constant dense<[4, 5]> : vector<2xi8>
  %3 = vector.shuffle %p, %known [4, 0, -1] : vector<3xi8>, vector<2xi8>
  return %0, %1, %2, %3 : vector<3xi8>, vector<2x3xi8>, vector<4x3xi8>, vector<3xi8>
}

// CHECK-LABEL: @constants(
// CHECK-NEXT{LITERAL}: %cst = arith.constant dense<[[4, 5, 6], [4, 5, 6]]> : vector<2x3xi8>
// CHECK-NEXT{LITERAL}: %cst_0 = arith.constant dense<[[2, 3, 3], [5, 6, 6]]> : vector<2x3xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<-258> : vector<2xi16>
// CHECK-NEXT: %cst_2 = arith.constant dense<0.125236511> : vector<2xf32>
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2 : vector<2x3xi8>, vector<2x3xi8>, vector<2xi16>, vector<2xf32>
func.func @constants() -> (vector<2x3xi8>, vector<2x3xi8>, vector<2xi16>, vector<2xf32>) {
  %table = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %row = vector.extract %table[1] : vector<3xi8> from vector<2x3xi8>
  %0 = vector.insert %row, %table [0] : vector<3xi8> into vector<2x3xi8>
  %corner = vector.extract_strided_slice %table {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi8> to vector<2x2xi8>
  %1 = vector.insert_strided_slice %corner, %table {offsets = [0, 0], strides = [1, 1]} : vector<2x2xi8> into vector<2x3xi8>
  %bytes = arith.constant dense<-2> : vector<4xi8>
  %2 = vector.bitcast %bytes : vector<4xi8> to vector<2xi16>
  %halves = arith.constant dense<1.5> : vector<4xf16>
  %3 = vector.bitcast %halves : vector<4xf16> to vector<2xf32>
  return %0, %1, %2, %3 : vector<2x3xi8>, vector<2x3xi8>, vector<2xi16>, vector<2xf32>
}

// CHECK-LABEL: @extract_through_ops(
// CHECK-NEXT: %0 = vector.extract %arg1[3] : i8 from vector<4xi8>
// CHECK-NEXT: %1 = vector.extract %arg0[1, 0] : vector<4xi8> from vector<2x3x4xi8>
// CHECK-NEXT: %2 = vector.extract %arg0[1, 1, 1] : i8 from vector<2x3x4xi8>
// CHECK-NEXT: %3 = vector.extract %arg1[%arg2] : i8 from vector<4xi8>
// CHECK-NEXT: %4 = vector.broadcast %arg1 : vector<4xi8> to vector<3x4xi8>
// CHECK-NEXT: return %0, %1, %2, %3, %4 : i8, vector<4xi8>, i8, i8, vector<3x4xi8>
func.func @extract_through_ops(%v: vector<2x3x4xi8>, %row: vector<4xi8>, %i: index) -> (i8, vector<4xi8>, i8, i8, vector<3x4xi8>) {
  %inserted = vector.insert %row, %v [1, 2] : vector<4xi8> into vector<2x3x4xi8>
  %turned = vector.transpose %inserted, [1, 0, 2] : vector<2x3x4xi8> to vector<3x2x4xi8>
  %0 = vector.extract %turned[2, 1, 3] : i8 from vector<3x2x4xi8>
  %1 = vector.extract %turned[0, 1] : vector<4xi8> from vector<3x2x4xi8>
  %flat = vector.shape_cast %v : vector<2x3x4xi8> to vector<24xi8>
  %2 = vector.extract %flat[17] : i8 from vector<24xi8>
  %repeated = vector.broadcast %row : vector<4xi8> to vector<2x3x4xi8>
  %3 = vector.extract %repeated[1, 1, %i] : i8 from vector<2x3x4xi8>
  %4 = vector.extract %repeated[%i] : vector<3x4xi8> from vector<2x3x4xi8>
  return %0, %1, %2, %3, %4 : i8, vector<4xi8>, i8, i8, vector<3x4xi8>
}

// CHECK-LABEL: @element_lists(
// CHECK-NEXT: %0:2 = vector.to_elements %arg1 : vector<2xi8>
// CHECK-NEXT: %1 = vector.from_elements %0#0, %0#1, %arg2, %arg3 : vector<2x2xi8>
// CHECK-NEXT: %2 = vector.extract %arg0[1] : vector<2xi8> from vector<2x2xi8>
// CHECK-NEXT: %3 = vector.shape_cast %2 : vector<2xi8> to vector<2x1xi8>
// CHECK-NEXT: return %1, %3, %arg1 : vector<2x2xi8>, vector<2x1xi8>, vector<2xi8>
func.func @element_lists(%v: vector<2x2xi8>, %pair: vector<2xi8>, %x: i8, %y: i8) -> (vector<2x2xi8>, vector<2x1xi8>, vector<2xi8>) {
  %first = vector.insert %pair, %v [0] : vector<2xi8> into vector<2x2xi8>
  %second = vector.insert %x, %first [1, 0] : i8 into vector<2x2xi8>
  %0 = vector.insert %y, %second [1, 1] : i8 into vector<2x2xi8>
  %a = vector.extract %v[1, 0] : i8 from vector<2x2xi8>
  %b = vector.extract %v[1, 1] : i8 from vector<2x2xi8>
  %1 = vector.from_elements %a, %b : vector<2x1xi8>
  %repeated = vector.broadcast %pair : vector<2xi8> to vector<2x2xi8>
  %parts:4 = vector.to_elements %repeated : vector<2x2xi8>
  %2 = vector.from_elements %parts#2, %parts#1 : vector<2xi8>
  return %0, %1, %2 : vector<2x2xi8>, vector<2x1xi8>, vector<2xi8>
}

// CHECK-LABEL: @shuffles(
// CHECK-NEXT: %0 = vector.interleave %arg0, %arg1 : vector<2xi8> -> vector<4xi8>
// CHECK-NEXT: %1 = vector.broadcast %arg3 : vector<i8> to vector<1xi8>
// CHECK-NEXT: %2 = vector.interleave %arg2, %arg3 : vector<i8> -> vector<2xi8>
// CHECK-NEXT: return %arg1, %0, %1, %2 : vector<2xi8>, vector<4xi8>, vector<1xi8>, vector<2xi8>
func.func @shuffles(%a: vector<2xi8>, %b: vector<2xi8>, %y: vector<i8>, %z: vector<i8>) -> (vector<2xi8>, vector<4xi8>, vector<1xi8>, vector<2xi8>) {
  %0 = vector.shuffle %a, %b [2, 3] : vector<2xi8>, vector<2xi8>
  %1 = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xi8>, vector<2xi8>
  %2 = vector.shuffle %y, %z [1] : vector<i8>, vector<i8>
  %3 = vector.shuffle %y, %z [0, 1] : vector<i8>, vector<i8>
  return %0, %1, %2, %3 : vector<2xi8>, vector<4xi8>, vector<1xi8>, vector<2xi8>
}

// CHECK-LABEL: @rearranged_broadcasts(
// CHECK-NEXT: %0 = vector.broadcast %arg0 : vector<3xi8> to vector<4x2x3xi8>
// CHECK-NEXT: %1 = vector.broadcast %arg0 : vector<3xi8> to vector<8x3xi8>
// CHECK-NEXT: %2 = vector.extract_strided_slice %arg0 {offsets = [1], sizes = [2], strides = [1]} : vector<3xi8> to vector<2xi8>
// CHECK-NEXT: %3 = vector.broadcast %2 : vector<2xi8> to vector<2x2x2xi8>
// CHECK-NEXT: %4 = vector.broadcast %arg1 : i8 to vector<[8]xi8>
// CHECK-NEXT: return %0, %1, %3, %4 : vector<4x2x3xi8>, vector<8x3xi8>, vector<2x2x2xi8>, vector<[8]xi8>
func.func @rearranged_broadcasts(%row: vector<3xi8>, %x: i8) -> (vector<4x2x3xi8>, vector<8x3xi8>, vector<2x2x2xi8>, vector<[8]xi8>) {
  %repeated = vector.broadcast %row : vector<3xi8> to vector<2x4x3xi8>
  %0 = vector.transpose %repeated, [1, 0, 2] : vector<2x4x3xi8> to vector<4x2x3xi8>
  %1 = vector.shape_cast %repeated : vector<2x4x3xi8> to vector<8x3xi8>
  %2 = vector.extract_strided_slice %repeated {offsets = [0, 1, 1], sizes = [2, 2, 2], strides = [1, 1, 1]} : vector<2x4x3xi8> to vector<2x2x2xi8>
  %splat = vector.broadcast %x : i8 to vector<2x[4]xi8>
  %3 = vector.shape_cast %splat : vector<2x[4]xi8> to vector<[8]xi8>
  return %0, %1, %2, %3 : vector<4x2x3xi8>, vector<8x3xi8>, vector<2x2x2xi8>, vector<[8]xi8>
}

// CHECK-LABEL: @known_masks(
// CHECK-NEXT: %cst = arith.constant dense<false> : vector<[4]xi1>
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = vector.constant_mask [2, 4] : vector<3x4xi1>
// CHECK-NEXT: %1 = vector.constant_mask [2, 4] : vector<3x[4]xi1>
// CHECK-NEXT: %2 = vector.create_mask %c0 : vector<[2]xi1>
// CHECK-NEXT: %3 = vector.constant_mask [1, 4] : vector<2x4xi1>
// CHECK-NEXT: return %0, %1, %cst, %2, %3 : vector<3x4xi1>, vector<3x[4]xi1>, vector<[4]xi1>, vector<[2]xi1>, vector<2x4xi1>
func.func @known_masks() -> (vector<3x4xi1>, vector<3x[4]xi1>, vector<[4]xi1>, vector<[2]xi1>, vector<2x4xi1>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %negative = arith.constant -2 : index
  %vscale = vector.vscale
  %lanes = arith.muli %vscale, %c9 : index
  %0 = vector.create_mask %c2, %c9 : vector<3x4xi1>
  %1 = vector.create_mask %c2, %lanes : vector<3x[4]xi1>
  %2 = vector.create_mask %negative : vector<[4]xi1>
  %3 = vector.create_mask %c0 : vector<[2]xi1>
  %4 = vector.extract_strided_slice %0 {offsets = [1], sizes = [2], strides = [1]} : vector<3x4xi1> to vector<2x4xi1>
  return %0, %1, %2, %3, %4 : vector<3x4xi1>, vector<3x[4]xi1>, vector<[4]xi1>, vector<[2]xi1>, vector<2x4xi1>
}

// CHECK-LABEL: @rearranged_masks(
// CHECK-NEXT: %cst = arith.constant dense<false> : vector<4x1xi1>
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = vector.create_mask %arg0, %c1, %c1 : vector<4x2x1xi1>
// CHECK-NEXT: %1 = vector.create_mask %c1, %arg0 : vector<2x4xi1>
// CHECK-NEXT: %2 = vector.create_mask %arg0, %c1 : vector<4x1xi1>
// CHECK-NEXT: %3 = arith.subi %arg0, %c1 : index
// CHECK-NEXT: %4 = vector.create_mask %c1, %3, %c1 : vector<2x2x1xi1>
// CHECK-NEXT: return %0, %1, %2, %cst, %4 : vector<4x2x1xi1>, vector<2x4xi1>, vector<4x1xi1>, vector<4x1xi1>, vector<2x2x1xi1>
func.func @rearranged_masks(%n: index) -> (vector<4x2x1xi1>, vector<2x4xi1>, vector<4x1xi1>, vector<4x1xi1>, vector<2x2x1xi1>) {
  %c1 = arith.constant 1 : index
  %mask = vector.create_mask %c1, %n, %c1 : vector<2x4x1xi1>
  %0 = vector.transpose %mask, [1, 0, 2] : vector<2x4x1xi1> to vector<4x2x1xi1>
  %1 = vector.shape_cast %mask : vector<2x4x1xi1> to vector<2x4xi1>
  %2 = vector.extract %mask[0] : vector<4x1xi1> from vector<2x4x1xi1>
  %3 = vector.extract %mask[1] : vector<4x1xi1> from vector<2x4x1xi1>
  %4 = vector.extract_strided_slice %mask {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x4x1xi1> to vector<2x2x1xi1>
  return %0, %1, %2, %3, %4 : vector<4x2x1xi1>, vector<2x4xi1>, vector<4x1xi1>, vector<4x1xi1>, vector<2x2x1xi1>
}

// CHECK-LABEL: @mask_ops(
// CHECK-NEXT: %0 = vector.reduction <add>, %arg1 : vector<2xi8> into i8
// CHECK-NEXT: vector.transfer_write %arg1, %arg3[%arg4] : vector<2xi8>, memref<?xi8>
// CHECK-NEXT: %1 = arith.select %arg0, %arg1, %arg2 : vector<2xi1>, vector<2xi8>
// CHECK-NEXT: return %0, %1 : i8, vector<2xi8>
func.func @mask_ops(%k: vector<2xi1>, %a: vector<2xi8>, %b: vector<2xi8>, %m: memref<?xi8>, %i: index) -> (i8, vector<2xi8>) {
  %all = vector.constant_mask [2] : vector<2xi1>
  %0 = vector.mask %all { vector.reduction <add>, %a : vector<2xi8> into i8 } : vector<2xi1> -> i8
  vector.mask %all { vector.transfer_write %a, %m[%i] : vector<2xi8>, memref<?xi8> } : vector<2xi1>
  %1 = vector.mask %k, %b { vector.yield %a : vector<2xi8> } : vector<2xi1> -> vector<2xi8>
  return %0, %1 : i8, vector<2xi8>
}

// CHECK-LABEL: @step(
// CHECK-NEXT: %cst = arith.constant dense<false> : vector<3xi1>
// CHECK-NEXT: %cst_0 = arith.constant dense<true> : vector<3xi1>
// CHECK-NEXT: %cst_1 = arith.constant dense<2> : vector<3xindex>
// CHECK-NEXT: %0 = vector.step : vector<3xindex>
// CHECK-NEXT: %1 = arith.cmpi ult, %0, %cst_1 : vector<3xindex>
// CHECK-NEXT: return %cst_0, %1, %cst : vector<3xi1>, vector<3xi1>, vector<3xi1>
func.func @step() -> (vector<3xi1>, vector<3xi1>, vector<3xi1>) {
  %step = vector.step : vector<3xindex>
  %two = arith.constant dense<2> : vector<3xindex>
  %0 = arith.cmpi ule, %step, %two : vector<3xindex>
  %1 = arith.cmpi ult, %step, %two : vector<3xindex>
  %2 = arith.cmpi ult, %two, %step : vector<3xindex>
  return %0, %1, %2 : vector<3xi1>, vector<3xi1>, vector<3xi1>
}

// CHECK-LABEL: @reductions(
// CHECK-NEXT: %0 = vector.extract %arg3[0] : i1 from vector<1xi1>
// CHECK-NEXT: %1 = vector.extract %arg0[0] : f32 from vector<1xf32>
// CHECK-NEXT: %2 = arith.mulf %1, %arg4 fastmath<nsz> : f32
// CHECK-NEXT: %3 = arith.select %0, %2, %arg4 : f32
// CHECK-NEXT: %4 = vector.shape_cast %arg1 : vector<2x1xi8> to vector<2xi8>
// CHECK-NEXT: %5 = arith.maxui %arg2, %4 : vector<2xi8>
// CHECK-NEXT: %6 = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %arg2, %arg2, %arg5 : vector<2xi8>, vector<2xi8> into i8
// CHECK-NEXT: return %3, %5, %6 : f32, vector<2xi8>, i8
func.func @reductions(%one: vector<1xf32>, %column: vector<2x1xi8>, %a: vector<2xi8>, %k: vector<1xi1>, %x: f32, %y: i8) -> (f32, vector<2xi8>, i8) {
  %0 = vector.mask %k { vector.reduction <mul>, %one, %x fastmath<nsz> : vector<1xf32> into f32 } : vector<1xi1> -> f32
  %1 = vector.multi_reduction <maxui>, %column, %a [1] : vector<2x1xi8> to vector<2xi8>
  %zero = arith.constant 0 : i8
  %dot = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %a, %zero : vector<2xi8>, vector<2xi8> into i8
  %2 = arith.addi %y, %dot : i8
  return %0, %1, %2 : f32, vector<2xi8>, i8
}

// CHECK-LABEL: @accesses(
// CHECK-NEXT: %0 = vector.load %arg0[%arg3] : memref<8xi8>, vector<2xi8>
// CHECK-NEXT: %1 = vector.maskedload %arg0[%arg3], %arg2, %arg1 : memref<8xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
// CHECK-NEXT: vector.store %arg1, %arg0[%arg3] : memref<8xi8>, vector<2xi8>
// CHECK-NEXT: vector.maskedstore %arg0[%arg3], %arg2, %arg1 : memref<8xi8>, vector<2xi1>, vector<2xi8>
// CHECK-NEXT: return %0, %arg1, %1 : vector<2xi8>, vector<2xi8>, vector<2xi8>
func.func @accesses(%m: memref<8xi8>, %v: vector<2xi8>, %k: vector<2xi1>, %i: index) -> (vector<2xi8>, vector<2xi8>, vector<2xi8>) {
  %all = vector.constant_mask [2] : vector<2xi1>
  %none = vector.constant_mask [0] : vector<2xi1>
  %step = vector.step : vector<2xindex>
  %counting = arith.constant dense<[0, 1]> : vector<2xi32>
  %loose = memref.cast %m : memref<8xi8> to memref<?xi8>
  %0 = vector.maskedload %loose[%i], %all, %v : memref<?xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  %1 = vector.expandload %m[%i], %none, %v : memref<8xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  %2 = vector.gather %m[%i] [%step], %k, %v : memref<8xi8>, vector<2xindex>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  vector.maskedstore %m[%i], %none, %v : memref<8xi8>, vector<2xi1>, vector<2xi8>
  vector.compressstore %m[%i], %all, %v : memref<8xi8>, vector<2xi1>, vector<2xi8>
  vector.scatter %m[%i] [%counting], %k, %v : memref<8xi8>, vector<2xi32>, vector<2xi1>, vector<2xi8>
  return %0, %1, %2 : vector<2xi8>, vector<2xi8>, vector<2xi8>
}

// CHECK-LABEL: @transfers_that_cancel(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %0 = vector.transfer_write %arg3, %arg0[%c2] {in_bounds = [true]} : vector<2xi8>, tensor<4xi8>
// CHECK-NEXT: %1 = vector.transfer_write %arg3, %0[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<4xi8>
// CHECK-NEXT: return %arg2, %1, %arg0 : vector<2xi8>, tensor<4xi8>, tensor<4xi8>
func.func @transfers_that_cancel(%t: tensor<4xi8>, %u: tensor<4xi8>, %a: vector<2xi8>, %b: vector<2xi8>, %x: i8) -> (vector<2xi8>, tensor<4xi8>, tensor<4xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %low = vector.transfer_write %a, %t[%c0] : vector<2xi8>, tensor<4xi8>
  %high = vector.transfer_write %b, %low[%c2] : vector<2xi8>, tensor<4xi8>
  %0 = vector.transfer_read %high[%c0], %x : tensor<4xi8>, vector<2xi8>
  %1 = vector.transfer_write %b, %high[%c0] : vector<2xi8>, tensor<4xi8>
  %whole = vector.transfer_read %t[%c0], %x : tensor<4xi8>, vector<4xi8>
  %2 = vector.transfer_write %whole, %u[%c0] : vector<4xi8>, tensor<4xi8>
  return %0, %1, %2 : vector<2xi8>, tensor<4xi8>, tensor<4xi8>
}

// CHECK-LABEL: @read_in_another_order(
// CHECK-NEXT: %0 = vector.broadcast %arg1 : vector<2x3xi8> to vector<5x2x3xi8>
// CHECK-NEXT: %1 = vector.transpose %0, [2, 0, 1] : vector<5x2x3xi8> to vector<3x5x2xi8>
// CHECK-NEXT: return %1 : vector<3x5x2xi8>
func.func @read_in_another_order(%t: tensor<?x?xi8>, %v: vector<2x3xi8>, %i: index, %x: i8) -> vector<3x5x2xi8> {
  %written = vector.transfer_write %v, %t[%i, %i] {in_bounds = [true, true]} : vector<2x3xi8>, tensor<?x?xi8>
  %0 = vector.transfer_read %written[%i, %i], %x {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (j, 0, i)>} : tensor<?x?xi8>, vector<3x5x2xi8>
  return %0 : vector<3x5x2xi8>
}

// CHECK-LABEL: @masked_read_of_splat(
// CHECK-NEXT: %cst = arith.constant dense<7> : vector<2xi8>
// CHECK-NEXT: return %cst : vector<2xi8>
func.func @masked_read_of_splat(%t: tensor<?xi8>, %k: vector<2xi1>, %i: index) -> vector<2xi8> {
  %x = arith.constant 7 : i8
  %splat = arith.constant dense<7> : vector<2xi8>
  %written = vector.transfer_write %splat, %t[%i], %k {in_bounds = [true]} : vector<2xi8>, tensor<?xi8>
  %0 = vector.transfer_read %written[%i], %x, %k {in_bounds = [true]} : tensor<?xi8>, vector<2xi8>
  return %0 : vector<2xi8>
}

// CHECK-LABEL: @write_into_slice(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg1[%arg3] [%arg4] [1] : tensor<9xi8> to tensor<?xi8>
// CHECK-NEXT: %0 = vector.transfer_write %arg2, %extracted_slice[%c0] : vector<4xi8>, tensor<?xi8>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %0 into %arg1[%arg3] [%arg4] [1] : tensor<?xi8> into tensor<9xi8>
// CHECK-NEXT: return %inserted_slice : tensor<9xi8>
func.func @write_into_slice(%scratch: tensor<4xi8>, %t: tensor<9xi8>, %v: vector<4xi8>, %i: index, %n: index) -> tensor<9xi8> {
  %c0 = arith.constant 0 : index
  %written = vector.transfer_write %v, %scratch[%c0] : vector<4xi8>, tensor<4xi8>
  %part = tensor.extract_slice %written[0] [%n] [1] : tensor<4xi8> to tensor<?xi8>
  %0 = tensor.insert_slice %part into %t[%i] [%n] [1] : tensor<?xi8> into tensor<9xi8>
  return %0 : tensor<9xi8>
}
