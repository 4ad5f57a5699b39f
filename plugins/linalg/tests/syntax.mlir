// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --linalg-generalize-named-ops --mlir-print-debuginfo | FileCheck %s --check-prefix=GENERALIZED

// GENERALIZED-NOT: linalg.{{matmul|contract|map|reduce|transpose|broadcast|elementwise|copy|fill}}

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
!m = tensor<3x3xf32>
!v = tensor<3xf32>
!b = tensor<5x3x3xf32>

// CHECK-LABEL: func @generic
// CHECK: linalg.generic {doc = "sum", indexing_maps = [{{.*}}], iterator_types = ["reduction", "parallel"], library_call = "f"}
// CHECK-SAME: attrs = {tag}
// CHECK-NEXT: ^bb0(%in: f32, %out: f32):
// CHECK-NEXT: linalg.index 1 : index
func.func @generic(%m: !m, %v: !v) -> !v {
  %0 = linalg.generic {tag, doc = "sum", library_call = "f", indexing_maps = [#same, #row],
                       iterator_types = ["reduction", "parallel"]} ins(%m : !m) outs(%v : !v) {
  ^bb0(%x: f32, %total: f32):
    %j = linalg.index 1 : index
    %sum = arith.addf %x, %total : f32
    linalg.yield %sum : f32
  } -> !v
  return %0 : !v
}

// CHECK-LABEL: func @contractions
// CHECK-NEXT: linalg.matmul ins(
// CHECK-NEXT: linalg.matmul indexing_maps = [{{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK-NEXT: linalg.contract indexing_maps = [
// CHECK-NEXT: linalg.batch_matmul ins(
// CHECK-NEXT: linalg.batch_reduce_matmul ins(
func.func @contractions(%m: !m, %bytes: tensor<3x3xi8>, %b: !b) -> (!m, !b) {
  %0 = linalg.matmul ins(%m, %m : !m, !m) outs(%m : !m) -> !m
  %1 = linalg.matmul indexing_maps = [#km, #kn, #mn] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%bytes, %m : tensor<3x3xi8>, !m) outs(%0 : !m) -> !m
  %2 = linalg.contract indexing_maps = [#km, #kn, #mn] ins(%m, %m : !m, !m) outs(%1 : !m) -> !m
  %3 = linalg.batch_matmul ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  %4 = linalg.batch_reduce_matmul ins(%b, %b : !b, !b) outs(%2 : !m) -> !m
  return %4, %3 : !m, !b
}

// CHECK-LABEL: func @pointwise
// CHECK-NEXT: linalg.fill ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [
func.func @pointwise(%m: !m, %v: !v, %x: f32, %z: memref<3xcomplex<f64>>, %w: memref<3xcomplex<f32>>,
                     %bits: memref<3xi1>) -> !m {
  %0 = linalg.fill ins(%x : f32) outs(%m : !m) -> !m
  %1 = linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%0 : !m) outs(%m : !m) -> !m
  %2 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#same, #row, #same]
      ins(%1, %v : !m, !v) outs(%m : !m) -> !m
  linalg.copy ins(%w : memref<3xcomplex<f32>>) outs(%z : memref<3xcomplex<f64>>)
  linalg.copy ins(%x : f32) outs(%z : memref<3xcomplex<f64>>)
  linalg.mul ins(%bits, %bits : memref<3xi1>, memref<3xi1>) outs(%bits : memref<3xi1>)
  return %2 : !m
}

// CHECK-LABEL: func @by_dimensions
// CHECK-NEXT: %mapped = linalg.map { arith.mulf } ins(
// CHECK-NEXT: %mapped_0 = linalg.map ins(
// CHECK-NEXT: (%in: f32, %in_1: f32, %init: f32) {
// CHECK: %reduced = linalg.reduce { arith.addf {fastmath = #arith.fastmath<nnan>} } ins({{.*}} dimensions = [0]
// CHECK-NEXT: %broadcasted = linalg.broadcast
// CHECK-NEXT: %transposed = linalg.transpose {{.*}} permutation = [1, 0] {tag}
func.func @by_dimensions(%m: !m, %v: !v) -> !m {
  %0 = linalg.map ins(%m, %m : !m, !m) outs(%m : !m) (%x: f32, %y: f32, %old: f32) {
    %product = arith.mulf %x, %y : f32
    linalg.yield %product : f32
  }
  %1 = linalg.map ins(%0, %m : !m, !m) outs(%m : !m) (%x: f32, %y: f32, %old: f32) {
    %swapped = arith.subf %y, %x : f32
    linalg.yield %swapped : f32
  }
  %2 = linalg.reduce { arith.addf {fastmath = #arith.fastmath<nnan>} } ins(%1 : !m) outs(%v : !v) dimensions = [0]
  %3 = linalg.broadcast ins(%2 : !v) outs(%m : !m) dimensions = [1]
  %4 = linalg.transpose ins(%3 : !m) outs(%m : !m) permutation = [1, 0] {tag}
  return %4 : !m
}

// CHECK-LABEL: func @relayout
// CHECK-NEXT: %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%arg3]
// CHECK-NEXT: %unpack = linalg.unpack
func.func @relayout(%m: !m, %tiles: tensor<3x?x?xf32>, %x: f32, %n: index) -> !m {
  %0 = linalg.pack %m padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%n]
      into %tiles : !m -> tensor<3x?x?xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%n]
      into %m : tensor<3x?x?xf32> -> !m
  return %1 : !m
}

!filter = tensor<7x3x3x2xf32>
!image = tensor<1x6x6x2xf32>
!tiles = tensor<4x4x2x2x1x2xf32>

// CHECK-LABEL: func @aggregates
// CHECK-NEXT: linalg.softmax dimension(1)
// CHECK-NEXT: linalg.winograd_filter_transform fmr(F_2_3)
func.func @aggregates(%m: !m, %f: !filter, %g: tensor<4x4x2x7xf32>, %i: !image, %t: !tiles, %o: tensor<1x4x4x2xf32>) {
  %0 = linalg.softmax dimension(1) ins(%m : !m) outs(%m : !m) -> !m
  %1 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : !filter) outs(%g : tensor<4x4x2x7xf32>) -> tensor<4x4x2x7xf32>
  %2 = linalg.winograd_input_transform fmr(F_2_3) ins(%i : !image) outs(%t : !tiles) -> !tiles
  %3 = linalg.winograd_output_transform fmr(F_2_3) ins(%2 : !tiles) outs(%o : tensor<1x4x4x2xf32>) -> tensor<1x4x4x2xf32>
  return
}
