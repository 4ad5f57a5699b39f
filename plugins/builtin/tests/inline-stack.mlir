// RUN: dialecta-opt %s --inline=default-pipeline= | FileCheck %s
// DIFFERS: mlir-opt inlines every call, and the stack overflows

func.func @scratch() {
  %buffer = memref.alloca() : memref<1024xi64>
  return
}

func.func @scoped_scratch() {
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<1024xi64>
  }
  return
}

func.func @indirect_scratch() {
  call @scratch() : () -> ()
  return
}

// CHECK-LABEL: func @regions
func.func @regions(%n: index, %c: i1) {
  // CHECK-NEXT: scf.if
  // CHECK-NEXT: memref.alloca()
  scf.if %c {
    func.call @scratch() : () -> ()
  }
  // CHECK: scf.for
  scf.for %i = %n to %n step %n {
    // CHECK-NEXT: scf.if
    // CHECK-NEXT: call @indirect_scratch
    scf.if %c {
      func.call @indirect_scratch() : () -> ()
    }
    // CHECK: memref.alloca_scope
    // CHECK-NEXT: memref.alloca()
    func.call @scoped_scratch() : () -> ()
    // CHECK: memref.alloca_scope
    // CHECK-NEXT: memref.alloca()
    memref.alloca_scope {
      func.call @scratch() : () -> ()
    }
  }
  // CHECK: scf.while
  // CHECK-NEXT: call @scratch
  scf.while : () -> () {
    func.call @scratch() : () -> ()
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: func @branches
func.func @branches(%c: i1) {
  cf.br ^self
// CHECK: ^bb1:
// CHECK-NEXT: call @scratch
^self:
  call @scratch() : () -> ()
  cf.cond_br %c, ^self, ^between
// CHECK: ^bb2:
// CHECK-NEXT: memref.alloca()
^between:
  call @scratch() : () -> ()
  cf.br ^head
^head:
  cf.cond_br %c, ^body, ^exit
// CHECK: ^bb4:
// CHECK-NEXT: call @scratch
^body:
  call @scratch() : () -> ()
  cf.br ^head
^exit:
  return
}
