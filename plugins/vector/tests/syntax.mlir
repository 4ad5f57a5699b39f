// RUN: dialecta-opt %s --mlir-print-local-scope | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @elements(
// CHECK-NEXT: %0 = vector.extract %arg0[%arg3] : vector<3xf32> from vector<2x3xf32>
// CHECK-NEXT: %1 = vector.extract %arg0[1, -1] : f32 from vector<2x3xf32>
// CHECK-NEXT: %2 = vector.insert %arg2, %arg0 [1, %arg3] : f32 into vector<2x3xf32>
// CHECK-NEXT: %3:3 = vector.to_elements %0 : vector<3xf32>
// CHECK-NEXT: %4 = vector.from_elements %arg2, %3#1 : vector<2xf32>
// CHECK-NEXT: %5 = vector.scalable.insert %4, %arg1[2] : vector<2xf32> into vector<[4]xf32>
// CHECK-NEXT: %6 = vector.scalable.extract %arg1[0] : vector<[2]xf32> from vector<[4]xf32>
// CHECK-NEXT: %7 = vector.extract_strided_slice %arg0 {offsets = [1], sizes = [1], strides = [1]} : vector<2x3xf32> to vector<1x3xf32>
// CHECK-NEXT: %8 = vector.insert_strided_slice %4, %arg0 {offsets = [1, 1], strides = [1]} : vector<2xf32> into vector<2x3xf32>
func.func @elements(%v: vector<2x3xf32>, %s: vector<[4]xf32>, %x: f32, %i: index) {
  %0 = vector.extract %v[%i] : vector<3xf32> from vector<2x3xf32>
  %1 = vector.extract %v[1, -1] : f32 from vector<2x3xf32>
  %2 = vector.insert %x, %v [1, %i] : f32 into vector<2x3xf32>
  %3:3 = vector.to_elements %0 : vector<3xf32>
  %4 = vector.from_elements %x, %3#1 : vector<2xf32>
  %5 = vector.scalable.insert %4, %s[2] : vector<2xf32> into vector<[4]xf32>
  %6 = vector.scalable.extract %s[0] : vector<[2]xf32> from vector<[4]xf32>
  %7 = vector.extract_strided_slice %v {offsets = [1], sizes = [1], strides = [1]} : vector<2x3xf32> to vector<1x3xf32>
  %8 = vector.insert_strided_slice %4, %v {offsets = [1, 1], strides = [1]} : vector<2xf32> into vector<2x3xf32>
  return
}

// CHECK-LABEL: @layouts(
// CHECK-NEXT: %0 = vector.broadcast %arg1 : vector<f32> to vector<2x[4]xf32>
// CHECK-NEXT: %1 = vector.shuffle %arg0, %arg0 [3, -1, 0] : vector<2x3xf32>, vector<2x3xf32>
// CHECK-NEXT: %2 = vector.interleave %arg1, %arg1 : vector<f32> -> vector<2xf32>
// CHECK-NEXT: %res1, %res2 = vector.deinterleave %0 : vector<2x[4]xf32> -> vector<2x[2]xf32>
// CHECK-NEXT: %3 = vector.shape_cast %arg0 : vector<2x3xf32> to vector<6xf32>
// CHECK-NEXT: %4 = vector.bitcast %arg0 : vector<2x3xf32> to vector<2x12xi8>
// CHECK-NEXT: %5 = vector.transpose %arg0, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
func.func @layouts(%v: vector<2x3xf32>, %z: vector<f32>) {
  %0 = vector.broadcast %z : vector<f32> to vector<2x[4]xf32>
  %1 = vector.shuffle %v, %v [3, -1, 0] : vector<2x3xf32>, vector<2x3xf32>
  %2 = vector.interleave %z, %z : vector<f32> -> vector<2xf32>
  %3, %4 = vector.deinterleave %0 : vector<2x[4]xf32> -> vector<2x[2]xf32>
  %5 = vector.shape_cast %v : vector<2x3xf32> to vector<6xf32>
  %6 = vector.bitcast %v : vector<2x3xf32> to vector<2x12xi8>
  %7 = vector.transpose %v, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return
}

// CHECK-LABEL: @arithmetic(
// CHECK-NEXT: %0 = vector.fma %arg1, %arg1, %arg1 : vector<2xf32>
// CHECK-NEXT: %1 = vector.reduction <maxnumf>, %arg1, %arg3 fastmath<nnan> : vector<2xf32> into f32
// CHECK-NEXT: %2 = vector.multi_reduction <mul>, %arg0, %arg1 [1] : vector<2x3xf32> to vector<2xf32>
// CHECK-NEXT: %dest, %accumulated_value = vector.scan <add>, %arg0, %arg2 {inclusive = false, reduction_dim = 0 : i64} : vector<2x3xf32>, vector<3xf32>
// CHECK-NEXT: %3 = vector.outerproduct %arg1, %arg2, %arg0 {kind = #vector.kind<minimumf>} : vector<2xf32>, vector<3xf32>
// CHECK-NEXT: %4 = vector.outerproduct %arg1, %arg3 : vector<2xf32>, f32
// CHECK-NEXT: %5 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg0, %arg2, %arg1 {note} : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
func.func @arithmetic(%m: vector<2x3xf32>, %a: vector<2xf32>, %b: vector<3xf32>, %x: f32) {
  %0 = vector.fma %a, %a, %a : vector<2xf32>
  %1 = vector.reduction <maxnumf>, %a, %x fastmath<nnan> : vector<2xf32> into f32
  %2 = vector.multi_reduction <mul>, %m, %a [1] : vector<2x3xf32> to vector<2xf32>
  %3:2 = vector.scan <add>, %m, %b {inclusive = false, reduction_dim = 0} : vector<2x3xf32>, vector<3xf32>
  %4 = vector.outerproduct %a, %b, %m {kind = #vector.kind<minimumf>} : vector<2xf32>, vector<3xf32>
  %5 = vector.outerproduct %a, %x : vector<2xf32>, f32
  %6 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %m, %b, %a {note} : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
  return
}

// CHECK-LABEL: @memory(
// CHECK-NEXT: %0 = vector.load %arg0[%arg2] {alignment = 16 : i64} : memref<8xf32>, vector<4xf32>
// CHECK-NEXT: vector.store %0, %arg0[%arg2] {nontemporal = true} : memref<8xf32>, vector<4xf32>
// CHECK-NEXT: %1 = vector.maskedload %arg0[%arg2], %arg3, %0 : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
// CHECK-NEXT: vector.maskedstore %arg0[%arg2], %arg3, %1 : memref<8xf32>, vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %2 = vector.expandload %arg0[%arg2], %arg3, %0 : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
// CHECK-NEXT: vector.compressstore %arg0[%arg2], %arg3, %2 : memref<8xf32>, vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %3 = vector.gather %arg1[%arg2] [%arg4], %arg3, %0 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
// CHECK-NEXT: vector.scatter %arg0[%arg2] [%arg4], %arg3, %3 : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
// CHECK-NEXT: %4 = vector.scatter %arg1[%arg2] [%arg4], %arg3, %3 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
// CHECK-NEXT: %5 = vector.type_cast %arg0 : memref<8xf32> to memref<vector<8xf32>>
func.func @memory(%m: memref<8xf32>, %t: tensor<8xf32>, %i: index, %k: vector<4xi1>, %at: vector<4xi32>) {
  %0 = vector.load %m[%i] {alignment = 16} : memref<8xf32>, vector<4xf32>
  vector.store %0, %m[%i] {nontemporal = true} : memref<8xf32>, vector<4xf32>
  %1 = vector.maskedload %m[%i], %k, %0 : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %k, %1 : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.expandload %m[%i], %k, %0 : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %k, %2 : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %3 = vector.gather %t[%i] [%at], %k, %0 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i] [%at], %k, %3 : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %4 = vector.scatter %t[%i] [%at], %k, %3 : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  %5 = vector.type_cast %m : memref<8xf32> to memref<vector<8xf32>>
  return
}

// CHECK-LABEL: @transfers(
// CHECK-NEXT: %0 = vector.transfer_read %arg0[%arg2, %arg2], %arg3, %arg4 {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : memref<?x?xf32>, vector<2x3xf32>
// CHECK-NEXT: %1 = vector.transfer_read %arg1[%arg2], %arg3 : tensor<?xf32>, vector<[2]xf32>
// CHECK-NEXT: vector.transfer_write %0, %arg0[%arg2, %arg2] : vector<2x3xf32>, memref<?x?xf32>
// CHECK-NEXT: %2 = vector.transfer_write %1, %arg1[%arg2] {in_bounds = [true]} : vector<[2]xf32>, tensor<?xf32>
func.func @transfers(%m: memref<?x?xf32>, %t: tensor<?xf32>, %i: index, %x: f32, %k: vector<3x2xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %x, %k {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xf32>, vector<2x3xf32>
  %1 = vector.transfer_read %t[%i], %x {in_bounds = [false]} : tensor<?xf32>, vector<[2]xf32>
  vector.transfer_write %0, %m[%i, %i] : vector<2x3xf32>, memref<?x?xf32>
  %2 = vector.transfer_write %1, %t[%i] {in_bounds = [true]} : vector<[2]xf32>, tensor<?xf32>
  return
}

// CHECK-LABEL: @masks(
// CHECK-NEXT: %0 = vector.create_mask %arg2 : vector<4xi1>
// CHECK-NEXT: %1 = vector.constant_mask [1, 4] : vector<2x[4]xi1>
// CHECK-NEXT: %2 = vector.mask %0 { vector.reduction <add>, %arg1 : vector<4xf32> into f32 } : vector<4xi1> -> f32
// CHECK-NEXT: %3 = vector.mask %0, %arg1 { vector.transfer_read %arg0[%arg2], %arg3 : memref<?xf32>, vector<4xf32> } {note} : vector<4xi1> -> vector<4xf32>
// CHECK-NEXT: %4 = vector.mask %0 { vector.yield %arg1 : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
// CHECK-NEXT: vector.mask %0 { vector.yield } : vector<4xi1>
func.func @masks(%m: memref<?xf32>, %v: vector<4xf32>, %i: index, %x: f32) {
  %0 = vector.create_mask %i : vector<4xi1>
  %1 = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  %2 = vector.mask %0 { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %3 = vector.mask %0, %v { vector.transfer_read %m[%i], %x : memref<?xf32>, vector<4xf32> } {note} : vector<4xi1> -> vector<4xf32>
  %4 = vector.mask %0 { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %0 { } : vector<4xi1>
  return
}

// CHECK-LABEL: @others(
// CHECK-NEXT: %vscale = vector.vscale
// CHECK-NEXT: %0 = vector.step : vector<[4]xindex>
// CHECK-NEXT: vector.print %vscale : index punctuation <comma>
// CHECK-NEXT: vector.print str "text"
// CHECK-NEXT: vector.print punctuation <open>
func.func @others() {
  %0 = vector.vscale
  %1 = vector.step : vector<[4]xindex>
  vector.print %0 : index punctuation <comma>
  vector.print str "text"
  vector.print punctuation <open>
  return
}
