// RUN: dialecta-opt %s --lower-affine | FileCheck %s
// RUN: dialecta-opt %S/syntax.mlir --lower-affine | FileCheck %s --check-prefix=ALL

// ALL-NOT: affine.
// ALL: vector.load
// ALL-NOT: affine.

// CHECK-LABEL: func @loop
func.func @loop(%m: memref<?xf32>, %n: index, %start: f32) -> f32 {
  // CHECK: %[[END:.*]] = arith.minsi %arg1, %c9
  // CHECK: scf.for %[[I:.*]] = %c1 to %[[END]] step %c2 iter_args
  %0 = affine.for %i = 1 to min affine_map<()[s0] -> (s0, 9)>()[%n] step 2 iter_args(%sum = %start) -> f32 {
    // CHECK: %[[AT:.*]] = arith.muli %[[I]], %c3 overflow<nsw>
    // CHECK: memref.load %arg0[%[[AT]]]
    %1 = affine.load %m[%i * 3] : memref<?xf32>
    %2 = arith.addf %sum, %1 : f32
    // CHECK: scf.yield
    affine.yield %2 : f32
  }
  return %0 : f32
}

// CHECK-LABEL: func @ops_fold_first
func.func @ops_fold_first(%n: index) -> (index, index) {
  // CHECK-NEXT: %c1 = arith.constant 1
  // CHECK-NEXT: return %c1, %arg0
  %0 = affine.min affine_map<() -> (1, 2)>()
  %1 = affine.apply affine_map<(d0) -> (d0)>(%n)
  %2 = affine.for %i = 0 to 0 iter_args(%x = %1) -> index {
    %3 = affine.apply affine_map<(d0) -> (d0 + 1)>(%x)
    affine.yield %3 : index
  }
  return %0, %2 : index, index
}

// CHECK-LABEL: func @invariant_terms_come_first
func.func @invariant_terms_come_first(%m: memref<?xindex>, %a: index, %b: index) {
  affine.for %i = 0 to 4 {
    // CHECK: %[[VARYING:.*]] = arith.muli %arg3, %c30
    // CHECK: %[[FIXED:.*]] = arith.addi %{{.*}}, %arg2
    // CHECK: arith.addi %[[FIXED]], %[[VARYING]]
    %0 = affine.linearize_index [%i, %a, %b] by (5, 6) : index
    affine.store %0, %m[%i] : memref<?xindex>
  }
  return
}

// CHECK-LABEL: func @identities
func.func @identities(%x: i8, %y: f32) {
  // CHECK: arith.constant -1 : i8
  // CHECK: arith.constant 0xFF800000 : f32
  // CHECK: arith.andi
  // CHECK: arith.maximumf
  affine.parallel (%i) = (0) to (4) reduce ("andi", "maximumf") -> (i8, f32) {
    affine.yield %x, %y : i8, f32
  }
  return
}
