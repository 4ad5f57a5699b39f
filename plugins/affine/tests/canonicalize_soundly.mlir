// RUN: dialecta-opt %s --canonicalize --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s
// DIFFERS: mlir-opt changes the meaning of these, makes invalid IR of them, or does not finish.

// CHECK-LABEL: func @remainder_that_wraps
func.func @remainder_that_wraps() {
  affine.for %i = 3 to 6 {
    // CHECK: to min affine_map<(d0) -> (d0 mod 4, 2)>
    affine.for %j = 0 to min affine_map<(d0) -> (d0 mod 4, 2)>(%i) {
      "test.use"(%j) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: func @two_terms_of_one_dim_and_symbol
func.func @two_terms_of_one_dim_and_symbol(%n: index) {
  affine.for %i = 0 to %n {
    // CHECK: d0 * s0 + d0 mod s0 + s0
    %0 = affine.apply affine_map<(d0)[s0] -> (d0 * s0 + s0 + d0 mod s0 + s0 - s0)>(%i)[%n]
    "test.use"(%0) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @alternating_order
func.func @alternating_order(%n: index) {
  affine.parallel (%i, %j) = (0, 0) to (%n, %n) {
    // CHECK: affine.apply
    %0 = affine.apply affine_map<(d0, d1)[s0] -> (d0 floordiv 8 - d0 floordiv 4 - d1 + 96 mod s0)>(%i, %j)[%n]
    "test.use"(%0) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @size_of_zero
func.func @size_of_zero(%x: index) -> index {
  %zero = arith.constant 0 : index
  // CHECK: into (%c0)
  %0:2 = affine.delinearize_index %x into (%zero) : index, index
  return %0#1 : index
}

// CHECK-LABEL: module @cycles
module @cycles {
  // CHECK: affine.apply
  %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%1)
  %1 = affine.apply affine_map<(d0) -> (d0 * 2)>(%0)
  // CHECK: affine.min
  %2 = affine.min affine_map<(d0) -> (d0, 1)>(%2)
  "test.use"(%1, %2) : (index, index) -> ()
}

// CHECK-LABEL: func @multiple_of_a_remainder
// CHECK-NEXT: affine_map<()[s0] -> (((s0 mod 10) * 3) floordiv 2)>
func.func @multiple_of_a_remainder(%hash: index) -> index {
  %0 = affine.apply affine_map<(d0) -> (((d0 mod 10) * 3) floordiv 2)>(%hash)
  return %0 : index
}

// CHECK-LABEL: func @bound_of_the_linearization_alone
// CHECK-NEXT: affine.delinearize_index %arg0 into (2)
// CHECK-NEXT: affine.delinearize_index %0#0 into (4)
func.func @bound_of_the_linearization_alone(%x: index) -> (index, index) {
  %0:3 = affine.delinearize_index %x into (4, 2) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#1] by (1, 4) : index
  return %0#0, %1 : index, index
}

// CHECK-LABEL: func @no_product_of_dimensions
// CHECK: affine_map<(d0)[s0] -> (d0 * s0)>
// CHECK: affine_map<(d0)[s0] -> (d0 * s0)>
func.func @no_product_of_dimensions(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %size = affine.apply affine_map<(d0) -> (d0 ceildiv 2)>(%i)
      %0 = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%j)[%size]
      %1 = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%j)[%i]
      "test.use"(%0, %1) : (index, index) -> ()
    }
  }
  return
}
