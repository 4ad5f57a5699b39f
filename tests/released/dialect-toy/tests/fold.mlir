// RUN: dialecta-opt %s --canonicalize | FileCheck %s

// CHECK: %[[SUM:.*]] = toy.constant 5 : !toy.number<"m">
// CHECK-NEXT: toy.print %[[SUM]]
%two = toy.constant 2 : !toy.number<"m">
%three = toy.constant 3 : !toy.number<"m">
%sum = toy.add %two, %three : !toy.number<"m">
toy.print %sum : !toy.number<"m">
