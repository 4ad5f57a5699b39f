// RUN: dialecta-opt %s --canonicalize --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @applies_compose
func.func @applies_compose(%m: memref<?xf32>, %n: index) {
  %three = arith.constant 3 : index
  affine.for %i = 0 to %n {
    %0 = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%i, %n)
    %1 = affine.apply affine_map<(d0, d1, d2) -> (d0 + d1 - d2)>(%0, %i, %three)
    // CHECK: affine.load %arg0[%arg2 * 3 + symbol(%arg1) - 3]
    %2 = affine.load %m[%1] : memref<?xf32>
    "test.use"(%2) : (f32) -> ()
  }
  return
}

// CHECK-LABEL: func @constants
func.func @constants() -> (index, index, index) {
  // CHECK-DAG: arith.constant -4 : index
  // CHECK-DAG: arith.constant 2 : index
  // CHECK-DAG: ub.poison : index
  %a = arith.constant -7 : index
  %zero = arith.constant 0 : index
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv 2)>(%a)
  %1 = affine.max affine_map<(d0) -> (d0, d0 mod 3)>(%a)
  %2 = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%a)[%zero]
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: func @extrema
func.func @extrema(%a: index, %b: index) -> index {
  // CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (5, s1, s0 + 1)>()[%arg0, %arg1]
  %0 = affine.min affine_map<(d0) -> (d0 + 1, 5)>(%a)
  %1 = affine.min affine_map<(d0, d1) -> (d0, d1, 5)>(%0, %b)
  return %1 : index
}

// CHECK-LABEL: func @ranges
func.func @ranges(%m: memref<?x?x?xf32>) {
  affine.for %i = 0 to 64 step 8 {
    affine.for %j = 0 to 8 {
      // CHECK: affine.load %arg0[%arg1 floordiv 16, %arg2, 0]
      %0 = affine.load %m[(%i + %j) floordiv 16, (%i + %j) mod 8, %i mod 4] : memref<?x?x?xf32>
      // CHECK: affine.for %arg3 = 8 to 10 {
      affine.for %k = max affine_map<(d0) -> (d0, 8)>(%j) to min affine_map<(d0) -> (10, d0 + 20)>(%j) {
        "test.use"(%0) : (f32) -> ()
      }
    }
  }
  return
}

// CHECK-LABEL: func @empty_loops
func.func @empty_loops(%a: i8, %b: i8, %n: index) -> (i8, i8, i8) {
  %0 = affine.for %i = 0 to 3 iter_args(%x = %a) -> i8 {
    affine.yield %b : i8
  }
  %1 = affine.for %i = 3 to 0 iter_args(%x = %a) -> i8 {
    %y = "test.make"() : () -> i8
    affine.yield %y : i8
  }
  // CHECK-NEXT: %0 = affine.for %{{.*}} = 0 to %arg2
  %2 = affine.for %i = 0 to %n iter_args(%x = %a) -> i8 {
    affine.yield %b : i8
  }
  // CHECK: return %arg1, %arg0, %0
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: func @conditions
func.func @conditions(%n: index) {
  %one = arith.constant 1 : index
  // CHECK-NEXT: "test.taken"
  affine.if affine_set<(d0) : (d0 == 0)>(%one) {
    "test.skipped"() : () -> ()
  } else {
    "test.taken"() : () -> ()
  }
  %0 = affine.apply affine_map<(d0) -> (d0 - 4)>(%n)
  // CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 4 >= 0)>()[%arg0] {
  // CHECK-NOT: else
  affine.if affine_set<(d0) : (d0 >= 0)>(%0) {
    "test.maybe"() : () -> ()
  } else {
  }
  return
}

memref.global "private" constant @primes : memref<2x2xi8> = dense<[[2, 3], [5, 7]]>

// CHECK-LABEL: func @memory
func.func @memory(%m: memref<4xi8>) {
  %primes = memref.get_global @primes : memref<2x2xi8>
  %0 = affine.load %primes[1, 0] : memref<2x2xi8>
  %1 = memref.cast %m : memref<4xi8> to memref<?xi8>
  // CHECK: affine.store %c5_i8, %arg0[1] : memref<4xi8>
  affine.store %0, %1[1] : memref<?xi8>
  return
}

// CHECK-LABEL: func @digits_cancel
func.func @digits_cancel(%x: index) -> (index, index, index) {
  %0:3 = affine.delinearize_index %x into (2, 3, 5) : index, index, index
  %1 = affine.linearize_index [%0#0, %0#1, %0#2] by (2, 3, 5) : index
  %2 = affine.apply affine_map<(d0, d1, d2) -> (d0 * 15 + d1 * 5 + d2)>(%0#0, %0#1, %0#2)
  // CHECK: %[[DIGITS:.*]]:2 = affine.delinearize_index %arg0 into (2, 15)
  %3 = affine.linearize_index [%0#1, %0#2] by (3, 5) : index
  // CHECK: return %arg0, %arg0, %[[DIGITS]]#1
  return %1, %2, %3 : index, index, index
}

// CHECK-LABEL: func @digits_of_a_linear_index
func.func @digits_of_a_linear_index(%x: index, %y: index) -> (index, index, index, index) {
  %0 = affine.linearize_index disjoint [%x, %y] by (7, 6) : index
  // CHECK: %0:2 = affine.delinearize_index %arg1 into (2, 3)
  %1:4 = affine.delinearize_index %0 into (7, 2, 1, 3) : index, index, index, index
  // CHECK: return %arg0, %0#0, %c0, %0#1
  return %1#0, %1#1, %1#2, %1#3 : index, index, index, index
}

// CHECK-LABEL: func @needless_indices
func.func @needless_indices(%x: index, %y: index) -> index {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  // CHECK-NEXT: affine.linearize_index disjoint [%arg0, %arg1] by (3, 4)
  %0 = affine.linearize_index disjoint [%zero, %x, %x, %y] by (2, 3, 1, %four) : index
  return %0 : index
}
