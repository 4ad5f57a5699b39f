// RUN: dialecta-opt --mem2reg %s | FileCheck %s

// CHECK-NOT: llvm.alloca
// CHECK: llvm.return %arg0
llvm.func @stored(%x: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %slot : i32, !llvm.ptr
  %0 = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %0 : i32
}

// CHECK: llvm.load volatile
llvm.func @volatile(%n: i32) -> i32 {
  %slot = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %0 = llvm.load volatile %slot : !llvm.ptr -> i32
  llvm.return %0 : i32
}
