// RUN: dialecta-opt %s --set-llvm-module-datalayout=data-layout=e-i64:64 --llvm-request-c-wrappers --convert-func-to-llvm | FileCheck %s

// CHECK: module attributes {llvm.data_layout = "e-i64:64"}
// CHECK: llvm.func @_mlir_ciface_outside(i32)
func.func private @outside(i32)

// CHECK: llvm.func @_mlir_ciface_same(%arg0: f32) -> f32
func.func @same(%x: f32) -> f32 {
  return %x : f32
}
