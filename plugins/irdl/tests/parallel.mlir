// RUN: dialecta-opt %s --irdl-file=%S/geo.irdl --pass-pipeline='builtin.module(func.func(cse))' --jobs=2 | FileCheck %s
// DIFFERS: mlir-opt has no --jobs

// CHECK: "geo.length"(%arg0) : (!geo.point<i8>) -> i8
func.func @first(%p: !geo.point<i8>) -> i8 {
  %0 = "geo.length"(%p) : (!geo.point<i8>) -> i8
  return %0 : i8
}

// CHECK: @second(%arg0: !geo.origin) attributes {span = #geo.span<1 : i64, 2 : i64>}
func.func @second(%o: !geo.origin) attributes {span = #geo.span<1, 2>} {
  return
}
