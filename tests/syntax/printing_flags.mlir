// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=ELIDE
// RUN: dialecta-opt %s -allow-unregistered-dialect -mlir-print-elementsattrs-with-hex-if-larger 2 | FileCheck %s --check-prefix=HEX
// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-elide-resource-strings-if-larger=4 | FileCheck %s --check-prefix=BLOB
// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMES
// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-print-value-users | FileCheck %s --check-prefix=USERS
// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-print-unique-ssa-ids
// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-print-skip-regions
// RUN: dialecta-opt %s --allow-unregistered-dialect --mlir-print-debuginfo --mlir-pretty-debuginfo --mlir-print-local-scope

// ELIDE: dense_resource<__elided__> : tensor<3xi8>, splat = dense<1>
// HEX: dense<"0x010203">
// BLOB-NOT: 0x0100
"t.data"() {data = dense<[1, 2, 3]> : tensor<3xi8>, splat = dense<1> : tensor<9xi8>, blob = dense_resource<blob> : tensor<2xi8>} : () -> ()

// NAMES: %total = arith.addi %input, %input
// USERS: arith.addi {{.*}} // users:
func.func @f(%x: i32 loc("input"), %unused: f32) -> i32 {
  %c = arith.constant 1 : i32
  %0 = arith.addi %x, %x : i32 loc("total")
  %1:2 = "t.pair"(%0) : (i32) -> (i32, i32) loc(callsite("a"("a.py":1:1) at "b.py":2:2))
  "t.use"(%1#1, %0) : (i32, i32) -> ()
  return %0 : i32
}
func.func @g(%y: i32) {
  %c = arith.constant 1 : i32
  return
}
{-# dialect_resources: { builtin: { blob: "0x010000000102" } } #-}
