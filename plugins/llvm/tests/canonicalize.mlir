// RUN: dialecta-opt --canonicalize %s | FileCheck %s

!nested = !llvm.struct<(i32, array<2 x i32>)>
llvm.func @use(...)

// CHECK-LABEL: @integers
// CHECK: llvm.mlir.constant(203 : i32)
llvm.func @integers() -> i32 {
  %small = llvm.mlir.constant(-56 : i8) : i8
  %one = llvm.mlir.constant(1 : i32) : i32
  %wide = llvm.zext %small : i8 to i32
  %two = llvm.shl %one, %one : i32
  %three = llvm.or %one, %two : i32
  %result = llvm.or %wide, %three : i32
  llvm.return %result : i32
}

// CHECK-LABEL: @parts
// CHECK-NEXT: llvm.return %arg1
llvm.func @parts(%s: !nested, %a: i32, %b: i32) -> i32 {
  %0 = llvm.insertvalue %a, %s[1, 0] : !nested
  %1 = llvm.insertvalue %b, %0[0] : !nested
  %2 = llvm.extractvalue %1[1] : !nested
  %3 = llvm.extractvalue %2[0] : !llvm.array<2 x i32>
  llvm.return %3 : i32
}

// CHECK-LABEL: @part_of_constant
// CHECK-NEXT: llvm.mlir.constant(4 : i32)
llvm.func @part_of_constant() -> i32 {
  %0 = llvm.mlir.constant(dense<[3, 4]> : tensor<2xi32>) : !llvm.array<2 x i32>
  %1 = llvm.extractvalue %0[1] : !llvm.array<2 x i32>
  llvm.return %1 : i32
}

// CHECK-LABEL: @addresses
// CHECK-NEXT: llvm.getelementptr %arg0[5]
// CHECK-NEXT: llvm.return
llvm.func @addresses(%p: !llvm.ptr) -> !llvm.ptr {
  %five = llvm.mlir.constant(5 : i64) : i64
  %0 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %1 = llvm.addrspacecast %0 : !llvm.ptr<1> to !llvm.ptr
  %2 = llvm.getelementptr %1[0] : (!llvm.ptr) -> !llvm.ptr, i32
  %3 = llvm.getelementptr %2[%five] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.return %3 : !llvm.ptr
}

// CHECK-LABEL: @slot_is_not_null
// CHECK-NEXT: llvm.mlir.constant(true)
llvm.func @slot_is_not_null(%n: i32) -> i1 {
  %null = llvm.mlir.zero : !llvm.ptr
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  %0 = llvm.icmp "ne" %null, %slot : !llvm.ptr
  llvm.return %0 : i1
}

// CHECK-LABEL: @volatile_stays
// CHECK-NEXT: llvm.load volatile
// CHECK-NEXT: llvm.return
llvm.func @volatile_stays(%p: !llvm.ptr) {
  %0 = llvm.load volatile %p : !llvm.ptr -> i8
  %1 = llvm.load %p : !llvm.ptr -> i8
  llvm.return
}

// CHECK-LABEL: @shared_constants
// CHECK: llvm.call @use([[ZERO:%.]], [[ZERO]], [[ADDRESS:%.]], [[ADDRESS]])
llvm.func @shared_constants() {
  %0 = llvm.mlir.zero : i32
  %1 = llvm.mlir.zero : !nested
  %2 = llvm.extractvalue %1[0] : !nested
  %3 = llvm.mlir.addressof @use : !llvm.ptr
  %4 = llvm.mlir.addressof @use : !llvm.ptr
  llvm.call @use(%0, %2, %3, %4) vararg(!llvm.func<void (...)>) : (i32, i32, !llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
