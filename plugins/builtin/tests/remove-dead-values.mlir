// RUN: dialecta-opt %s --remove-dead-values | FileCheck %s
// DIFFERS: mlir-opt changes the type of a function whose address is taken.

// An argument that only feeds itself through recursion is dead.
// CHECK: func.func private @count(%arg0: i1 {a.b}) -> (i1 {a.d})
// CHECK: call @count(%arg0) : (i1) -> i1
func.func private @count(%depth: i32 {a.a}, %go: i1 {a.b}) -> (i32 {a.c}, i1 {a.d}) {
  %deeper = arith.addi %depth, %depth : i32
  %r:2 = call @count(%deeper, %go) : (i32, i1) -> (i32, i1)
  return %r#0, %go : i32, i1
}

// CHECK: func.func private @taken(%arg0: i32) -> i32
func.func private @taken(%unused: i32) -> i32 {
  %one = arith.constant 1 : i32
  return %one : i32
}

// The initial value is the result of a loop that never runs.
// CHECK: func.func @main
// CHECK: %[[FIRST:.*]] = arith.muli
// CHECK: scf.for {{.*}} iter_args(%{{[a-z0-9]*}} = %[[FIRST]]) -> (i32)
func.func @main(%x: i32, %go: i1, %n: index) -> (i1, i32, (i32) -> i32) {
  %r:2 = call @count(%x, %go) : (i32, i1) -> (i32, i1)
  %f = constant @taken : (i32) -> i32
  %first = arith.muli %x, %x : i32
  %c1 = arith.constant 1 : index
  %last:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %first, %b = %r#0) -> (i32, i32) {
    %more = arith.addi %b, %a : i32
    scf.yield %x, %more : i32, i32
  }
  return %r#1, %last#0, %f : i1, i32, (i32) -> i32
}
