// RUN: dialecta-opt %s --finalize-memref-to-llvm="use-aligned-alloc" | FileCheck %s --check-prefix=ALIGNED
// RUN: dialecta-opt %s --finalize-memref-to-llvm="use-generic-functions" | FileCheck %s --check-prefix=GENERIC
// RUN: dialecta-opt %s --convert-func-to-llvm="use-bare-ptr-memref-call-conv index-bitwidth=32" | FileCheck %s --check-prefix=BARE
// RUN: dialecta-opt %s --convert-to-llvm="filter-dialects=math" | FileCheck %s --check-prefix=FILTER
// RUN: dialecta-opt %s --convert-math-to-libm | FileCheck %s --check-prefix=LIBM
// DIFFERS: static sizes are computed at compile time

// ALIGNED: llvm.call @aligned_alloc
// GENERIC: llvm.call @_mlir_memref_to_llvm_alloc
// GENERIC: llvm.call @_mlir_memref_to_llvm_free
// BARE: llvm.func @f(%arg0: !llvm.ptr, %arg1: i32, %arg2: f16) -> !llvm.ptr
// FILTER: func.func @f
// FILTER: memref.alloc
// FILTER: llvm.intr.cos
// LIBM: func.func private @cosf(f32) -> f32 attributes {llvm.readnone}
// LIBM: arith.extf
// LIBM: call @cosf
// LIBM: arith.truncf
func.func @f(%m: memref<4xf32>, %n: index, %x: f16) -> memref<4xf32> {
  %0 = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  %1 = math.cos %x : f16
  return %m : memref<4xf32>
}
