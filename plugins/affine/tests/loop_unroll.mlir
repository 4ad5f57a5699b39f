// RUN: dialecta-opt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=3}),affine-expand-index-ops)' | FileCheck %s

// CHECK: affine.for %{{.*}} = 0 to 2 {
// CHECK: affine.for %{{.*}} = 0 to 6 step 3 {
// CHECK-COUNT-3: arith.floordivsi
// CHECK: }
// CHECK: affine.for %{{.*}} = 6 to 8 {
func.func @innermost() {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 8 {
      %digits:2 = affine.delinearize_index %j into (4, 2) : index, index
      func.call @use(%digits#0) : (index) -> ()
    }
  }
  return
}
func.func private @use(index)
