// RUN: dialecta-opt %s --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s
// RUN: dialecta-opt %s --convert-to-llvm --reconcile-unrealized-casts | FileCheck %s --check-prefix=ALL
// DIFFERS: static sizes are computed at compile time, and views need no expansion first

// ALL-NOT: {{memref|unrealized|func\.func}}

// CHECK: llvm.mlir.global private constant @table(dense<[1, 2]> : tensor<2xi32>) {addr_space = 0 : i32, alignment = 64 : i64} : !llvm.array<2 x i32>
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 64}
// CHECK: llvm.mlir.global external @scratch() {addr_space = 3 : i32} : f32 {
memref.global @scratch : memref<f32, 3> = uninitialized
// CHECK: llvm.mlir.global external @elsewhere()
memref.global "private" @elsewhere : memref<3xi8>

// CHECK-LABEL: llvm.func @strides
// CHECK: llvm.getelementptr inbounds|nuw
// CHECK: llvm.mul %{{.*}} overflow<nsw> : i64
// CHECK: llvm.getelementptr inbounds %
// CHECK: llvm.store {{.*}} {nontemporal}
func.func @strides(%a: memref<?x4xf32>, %b: memref<?xf32, strided<[?], offset: ?>>, %i: index) {
  %0 = memref.load %a[%i, %i] : memref<?x4xf32>
  memref.store %0, %b[%i] {nontemporal = true} : memref<?xf32, strided<[?], offset: ?>>
  return
}

// CHECK-LABEL: llvm.func @hints
// CHECK: llvm.intr.assume %{{.*}} ["align"(
// CHECK: llvm.intr.assume %{{.*}} ["separate_storage"(
// CHECK: llvm.intr.prefetch
func.func @hints(%a: memref<4xf32>, %b: memref<4xf32>, %i: index) {
  %0 = memref.assume_alignment %a, 16 : memref<4xf32>
  %1, %2 = memref.distinct_objects %0, %b : memref<4xf32>, memref<4xf32>
  memref.prefetch %1[%i], write, locality<2>, data : memref<4xf32>
  return
}

// CHECK-LABEL: llvm.func @spaces
// CHECK-COUNT-4: llvm.addrspacecast
func.func @spaces(%a: memref<4xf32>, %b: memref<*xf32>) -> (memref<4xf32, 1>, memref<*xf32, 1>) {
  %0 = memref.memory_space_cast %a : memref<4xf32> to memref<4xf32, 1>
  %1 = memref.memory_space_cast %b : memref<*xf32> to memref<*xf32, 1>
  return %0, %1 : memref<4xf32, 1>, memref<*xf32, 1>
}

// CHECK-LABEL: llvm.func @scoped
// CHECK: llvm.intr.stacksave
// CHECK: llvm.alloca %{{.*}} x vector<8xf32> {alignment = 32 : i64}
// CHECK: llvm.intr.stackrestore
func.func @scoped(%n: index) -> index {
  %0 = memref.alloca_scope -> index {
    %a = memref.alloca(%n) {alignment = 32} : memref<?xvector<8xf32>>
    %address = memref.extract_aligned_pointer_as_index %a : memref<?xvector<8xf32>> -> index
    memref.alloca_scope.return %address : index
  }
  return %0 : index
}

// CHECK-LABEL: llvm.func @unreachable_block
func.func @unreachable_block(%c: i1) {
  cf.assert %c, "first"
  cf.assert %c, "second"
  return
^dead(%a: memref<f32>):
  %0 = memref.load %a[] : memref<f32>
  return
}
