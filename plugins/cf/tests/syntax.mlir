// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

func.func @branches(%c: i1, %x: i32) {
  cf.assert %c, "must hold"
  cf.cond_br %c weights([3, 1]), ^a(%x : i32), ^b
^a(%y: i32):
  cf.switch %y : i32, [default: ^b, 1: ^a(%x : i32), -1: ^c] {test.hint}
^b:
  cf.br ^a(%x : i32)
^c:
  return
}
// CHECK-LABEL: func @branches(
// CHECK-NEXT: cf.assert %arg0, "must hold"
// CHECK-NEXT: cf.cond_br %arg0 weights([3, 1]), ^bb1(%arg1 : i32), ^bb2
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: cf.switch %0 : i32, [
// CHECK-NEXT: default: ^bb2,
// CHECK-NEXT: 1: ^bb1(%arg1 : i32),
// CHECK-NEXT: 4294967295: ^bb3
// CHECK-NEXT: ] {test.hint}
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb1(%arg1 : i32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return
