// RUN: dialecta-opt %s --toy-double | FileCheck %s

// CHECK: %[[X:.*]] = toy.double
// CHECK-NEXT: toy.double %[[X]]
// CHECK-NOT: toy.add
%one = toy.constant 1 : !toy.number<"s">
%x = toy.double %one : !toy.number<"s">
%twice = toy.add %x, %x : !toy.number<"s">
toy.print %twice : !toy.number<"s">
