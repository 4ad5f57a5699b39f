// RUN: dialecta-opt %s --transform-interpreter | FileCheck %s

!op = !transform.any_op
!m = tensor<?x9xf32>
!tiles = tensor<4x4x3x3x2x5xf32>

// CHECK-LABEL: func @matmul
// CHECK: scf.for %{{.*}} to %c9 step %c4
// CHECK-NEXT: scf.for %{{.*}} to %dim step %c2
// CHECK: linalg.generic {{.*}} iterator_types = ["reduction", "parallel", "parallel"]
func.func @matmul(%a: !m, %b: tensor<9x9xf32>, %c: !m) -> !m {
  %0 = linalg.matmul ins(%a, %b : !m, tensor<9x9xf32>) outs(%c : !m) -> !m
  return %0 : !m
}

// CHECK-LABEL: func @scalable
// CHECK: vector.vscale
// CHECK: memref.subview
func.func @scalable(%x: f32, %buffer: memref<?xf32>) {
  linalg.fill {wide} ins(%x : f32) outs(%buffer : memref<?xf32>)
  return
}

// CHECK-LABEL: func @aggregates
// CHECK: linalg.softmax {{.*}} -> tensor<1x9xf32>
// CHECK: linalg.winograd_filter_transform {{.*}} -> tensor<4x4x5x1xf32>
// CHECK: linalg.winograd_input_transform {{.*}} -> tensor<4x4x1x3x2x5xf32>
// CHECK: linalg.winograd_output_transform {{.*}} : tensor<4x4x1x3x2x5xf32>)
func.func @aggregates(%m: !m, %f: tensor<7x3x3x5xf32>, %g: tensor<4x4x5x7xf32>, %i: tensor<2x8x8x5xf32>, %t: !tiles,
                      %o: tensor<2x6x6x5xf32>) {
  %0 = linalg.softmax {first} dimension(1) ins(%m : !m) outs(%m : !m) -> !m
  %1 = linalg.winograd_filter_transform {first} fmr(F_2_3)
      ins(%f : tensor<7x3x3x5xf32>) outs(%g : tensor<4x4x5x7xf32>) -> tensor<4x4x5x7xf32>
  %2 = linalg.winograd_input_transform {third} fmr(F_2_3) ins(%i : tensor<2x8x8x5xf32>) outs(%t : !tiles) -> !tiles
  %3 = linalg.winograd_output_transform {third} fmr(F_2_3)
      ins(%2 : !tiles) outs(%o : tensor<2x6x6x5xf32>) -> tensor<2x6x6x5xf32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} filter_result_type = !m in %root : (!op) -> !op
    %two = transform.param.constant 2 : i64 -> !transform.param<i64>
    %tile, %loops:2 = transform.structured.tile_using_for %matmul tile_sizes [%two, 4] interchange = [1, 0]
        : (!op, !transform.param<i64>) -> (!op, !op, !op)
    %generic = transform.structured.generalize %tile : (!op) -> !op
    %moved = transform.structured.interchange %generic iterator_interchange = [2, 0, 1] : (!op) -> !op

    %fill = transform.structured.match interface{LinalgOp} attributes {wide} in %root : (!op) -> !op
    %a:2 = transform.structured.tile_using_for %fill tile_sizes [[4]] : (!op) -> (!op, !op)
    %first = transform.structured.match interface{TilingInterface} attributes {first} in %root : (!op) -> !op
    %b:2 = transform.structured.tile_using_for %first tile_sizes [1] : (!op) -> (!op, !op)
    %third = transform.structured.match attributes {third} in %root : (!op) -> !op
    %c:2 = transform.structured.tile_using_for %third tile_sizes [0, 0, 1] : (!op) -> (!op, !op)
    transform.yield
  }
}
