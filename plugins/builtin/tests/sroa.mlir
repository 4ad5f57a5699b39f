// RUN: dialecta-opt %s --sroa --mem2reg | FileCheck %s

// CHECK-LABEL: @elements
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: arith.constant 1
// CHECK-NEXT: return %arg1, %arg0
func.func @elements(%a: i32, %b: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<2x2xi32>
  memref.store %a, %m[%c0, %c1] : memref<2x2xi32>
  memref.store %b, %m[%c1, %c0] : memref<2x2xi32>
  %x = memref.load %m[%c1, %c0] : memref<2x2xi32>
  %y = memref.load %m[%c0, %c1] : memref<2x2xi32>
  return %x, %y : i32, i32
}

// CHECK-LABEL: @unknown_index
// CHECK: memref.alloca() : memref<2xi32>
func.func @unknown_index(%a: i32, %i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<2xi32>
  memref.store %a, %m[%i] : memref<2xi32>
  %x = memref.load %m[%c0] : memref<2xi32>
  return %x : i32
}

!nested = !llvm.struct<(i32, array<3 x i32>)>

// CHECK-LABEL: @fields
// CHECK-NOT: llvm.alloca
// CHECK: llvm.sub %arg0, %arg1
llvm.func @fields(%a: i32, %b: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !nested : (i32) -> !llvm.ptr
  %array = llvm.getelementptr %slot[0, 1] : (!llvm.ptr) -> !llvm.ptr, !nested
  %last = llvm.getelementptr %array[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<3 x i32>
  %same = llvm.getelementptr %slot[0, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !nested
  llvm.store %a, %slot : i32, !llvm.ptr
  llvm.store %b, %last : i32, !llvm.ptr
  %x = llvm.load %slot : !llvm.ptr -> i32
  %y = llvm.load %same : !llvm.ptr -> i32
  %difference = llvm.sub %x, %y : i32
  llvm.return %difference : i32
}

// CHECK-LABEL: @load_across_fields
// CHECK: llvm.alloca %{{.*}} x !llvm.struct<(i32, i32)>
llvm.func @load_across_fields() -> i64 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr
  %first = llvm.getelementptr %slot[0, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, i32)>
  %both = llvm.load %first : !llvm.ptr -> i64
  llvm.return %both : i64
}
