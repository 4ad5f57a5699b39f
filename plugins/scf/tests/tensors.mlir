// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func private @change(tensor<?xf32>) -> tensor<?xf32>

// CHECK-LABEL: func @for_carries_the_static_type
// CHECK: scf.for {{.*}} iter_args(%{{.*}} = %arg0) -> (tensor<4xf32>)
func.func @for_carries_the_static_type(%t: tensor<4xf32>, %n: index) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%x = %vague) -> tensor<?xf32> {
    %y = func.call @change(%x) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func @forall_shares_the_static_type
// CHECK: scf.forall {{.*}} shared_outs(%{{.*}} = %arg0) -> (tensor<4xf32>)
// CHECK: return %{{.*}}, %c4
func.func @forall_shares_the_static_type(%t: tensor<4xf32>, %part: tensor<1xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.forall (%i) in (4) shared_outs(%o = %vague) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %r, %c0 : tensor<?xf32>
  return %r, %size : tensor<?xf32>, index
}

// CHECK-LABEL: func @one_thread
// CHECK-NEXT: tensor.insert_slice %arg1 into %arg0[0] [1] [1]
func.func @one_thread(%t: tensor<4xf32>, %part: tensor<1xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}
