// RUN: dialecta-opt --inline %s | FileCheck %s
// DIFFERS: a callee with an alloca or with alias scopes is not inlined.

#scope = #llvm.alias_scope<id = "s", domain = <id = "d">>

llvm.func @twice(%x: i32) -> i32 {
  %0 = llvm.add %x, %x : i32
  llvm.return %0 : i32
}
llvm.func @with_slot(%x: i32) -> i32 {
  %0 = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %1 = llvm.load %0 : !llvm.ptr -> i32
  llvm.return %1 : i32
}
llvm.func @with_scope(%x: i32, %p: !llvm.ptr) {
  llvm.store %x, %p {noalias_scopes = [#scope]} : i32, !llvm.ptr
  llvm.return
}

// CHECK-LABEL: @caller
// CHECK-NEXT: llvm.add
// CHECK-NEXT: llvm.call @with_slot
// CHECK-NEXT: llvm.call @with_scope
llvm.func @caller(%x: i32, %p: !llvm.ptr) {
  %0 = llvm.call @twice(%x) : (i32) -> i32
  %1 = llvm.call @with_slot(%0) : (i32) -> i32
  llvm.call @with_scope(%1, %p) : (i32, !llvm.ptr) -> ()
  llvm.return
}
