// RUN: dialecta-opt %s --sccp | FileCheck %s
// DIFFERS: mlir-opt returns the constant 1.

// (x - y) + y folds to x, which is no operand of the sum, and is 1 only the first time round.
// CHECK: %[[SUM:.*]] = arith.addi %{{.*}}, %arg0
// CHECK: return %[[SUM]]
func.func @f(%y: i32, %again: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %difference = arith.subi %x, %y : i32
  %sum = arith.addi %difference, %y : i32
  cf.cond_br %again, ^loop(%y : i32), ^done
^done:
  return %sum : i32
}
