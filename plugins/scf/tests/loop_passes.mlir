// RUN: dialecta-opt %s --scf-for-loop-canonicalization --scf-forall-to-for | FileCheck %s
// DIFFERS: mlir-opt crashes on an scf.forall with shared tensors.

// CHECK-LABEL: @shared
// CHECK: scf.for %[[I:arg[0-9]+]] = {{.*}} iter_args(%[[T:.*]] = %arg0)
// CHECK-NEXT: tensor.insert_slice %arg1 into %[[T]][%[[I]]] [2] [1]
func.func @shared(%start: tensor<8xf32>, %part: tensor<2xf32>) -> tensor<8xf32> {
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%t = %start) -> tensor<8xf32> {
    scf.forall.in_parallel { tensor.parallel_insert_slice %part into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32> }
  }
  return %r : tensor<8xf32>
}

// CHECK-LABEL: @sizes
// CHECK: %[[KEPT:.*]] = tensor.dim %arg0
// CHECK: %[[CHANGED:.*]] = tensor.dim %arg4
// CHECK: %[[RAGGED:.*]] = affine.min
// CHECK: call @use(%[[KEPT]], %[[CHANGED]], %c4, %[[RAGGED]])
func.func @sizes(%a: tensor<?xf32>, %b: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c12 = arith.constant 12 : index
  %r:2 = scf.for %i = %c0 to %c12 step %c4 iter_args(%t = %a, %u = %a) -> (tensor<?xf32>, tensor<?xf32>) {
    %kept = tensor.dim %t, %c0 : tensor<?xf32>
    %changed = tensor.dim %u, %c0 : tensor<?xf32>
    %whole = affine.min affine_map<(i) -> (4, 12 - i)>(%i)
    %ragged = affine.min affine_map<(i) -> (4, 11 - i)>(%i)
    func.call @use(%kept, %changed, %whole, %ragged) : (index, index, index, index) -> ()
    scf.yield %t, %b : tensor<?xf32>, tensor<?xf32>
  }
  return
}
func.func private @use(index, index, index, index)
