// RUN: dialecta-opt %s --convert-func-to-llvm | FileCheck %s

// CHECK: llvm.func private @declared(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i32)
// CHECK: llvm.call @_mlir_ciface_declared
// CHECK: llvm.func @_mlir_ciface_declared(!llvm.ptr, !llvm.ptr, i32)
func.func private @declared(memref<f32>, i32) -> memref<f32> attributes {llvm.emit_c_interface}

// CHECK: llvm.func @defined(%arg0: i64 {llvm.noundef}, %arg1: !llvm.struct<(f32, f32)>) -> !llvm.struct<(i64, struct<(f32, f32)>)>
// CHECK: llvm.func @_mlir_ciface_defined(%arg0: !llvm.ptr, %arg1: i64 {llvm.noundef}, %arg2: !llvm.struct<(f32, f32)>)
func.func @defined(%n: index {llvm.noundef}, %z: complex<f32>) -> (index, complex<f32>) attributes {llvm.emit_c_interface} {
  return %n, %z : index, complex<f32>
}

// CHECK: llvm.func internal @indirect
// CHECK: %[[F:.*]] = llvm.mlir.addressof @indirect : !llvm.ptr
// CHECK: llvm.call %[[F]](%arg0) : !llvm.ptr, (i32) -> ()
func.func @indirect(%x: i32) attributes {llvm.linkage = #llvm.linkage<internal>} {
  %f = constant @indirect : (i32) -> ()
  call_indirect %f(%x) : (i32) -> ()
  return
}

// CHECK: llvm.func @variadic(i32, ...)
func.func private @variadic(i32) attributes {func.varargs = true}

// CHECK: func.func @tensors
// CHECK-NEXT: return
func.func @tensors(%t: tensor<2xf32>) -> tensor<2xf32> {
  return %t : tensor<2xf32>
}
