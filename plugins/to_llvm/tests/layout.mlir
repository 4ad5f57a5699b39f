// RUN: dialecta-opt %s --convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts | FileCheck %s
// RUN: dialecta-opt %s --convert-to-llvm=dynamic | FileCheck %s
// RUN: dialecta-opt %s --convert-to-llvm | FileCheck %s --check-prefix=FIXED
// DIFFERS: upstream's lowering of arith does not read the layout

// CHECK: llvm.func @twice(%arg0: i16) -> i16
// CHECK-NEXT: llvm.add %arg0, %arg0 : i16
// FIXED: llvm.add %arg0, %arg0 : i64
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16>} {
  func.func @twice(%i: index) -> index {
    %0 = arith.addi %i, %i : index
    return %0 : index
  }
}
