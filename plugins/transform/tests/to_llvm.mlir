// RUN: dialecta-opt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: llvm.func @whole(%arg0: !llvm.ptr, %arg1: i32) -> f32
// CHECK: llvm.load
// CHECK: llvm.fadd
// CHECK: llvm.return
module attributes {transform.with_named_sequence} {
  module @payload {
    func.func @whole(%buffer: memref<4xf32>, %i: index) -> f32 {
      %0 = memref.load %buffer[%i] : memref<4xf32>
      %1 = arith.addf %0, %0 : f32
      return %1 : f32
    }
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %payload = transform.get_parent_op %f : (!transform.any_op) -> !transform.any_op
    transform.apply_conversion_patterns to %payload {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
      transform.apply_conversion_patterns.dialect_to_llvm "memref"
      transform.apply_conversion_patterns.func.func_to_llvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
        {index_bitwidth = 32, use_aligned_alloc = false, use_bare_ptr_call_conv = true}
    } {legal_dialects = ["llvm"], legal_ops = ["builtin.module"]} : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @partial
// CHECK: unrealized_conversion_cast %arg0 : index to i64
// CHECK: llvm.add {{.*}} {followed}
// CHECK: arith.muli
module attributes {transform.with_named_sequence} {
  func.func @partial(%x: index) -> index {
    %0 = arith.addi %x, %x : index
    %1 = arith.muli %0, %x : index
    return %1 : index
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.get_parent_op %add : (!transform.any_op) -> !transform.any_op
    transform.apply_conversion_patterns to %f {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {legal_dialects = ["llvm"], legal_ops = ["arith.muli"], partial_conversion, preserve_handles} : !transform.any_op
    transform.annotate %add "followed" : !transform.any_op
    transform.yield
  }
}

// -----

// The function itself is the target.
// CHECK-LABEL: llvm.func @itself(%arg0: i64) -> i64
module attributes {transform.with_named_sequence} {
  func.func @itself(%x: index) -> index {
    return %x : index
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_conversion_patterns to %f {
      transform.apply_conversion_patterns.dialect_to_llvm "func"
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
    } {legal_dialects = ["llvm"]} : !transform.any_op
    transform.yield
  }
}

// -----

// A failure puts the payload back, and its handles with it.
// CHECK-LABEL: func.func @restored
// CHECK: arith.addi {{.*}} {kept}
module attributes {transform.with_named_sequence} {
  func.func @restored(%x: i32) -> i32 {
    %0 = arith.addi %x, %x : i32
    // expected-error @+1 {{failed to legalize operation 'math.absi' that was explicitly marked illegal}}
    %1 = math.absi %0 : i32
    return %1 : i32
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!transform.any_op) -> !transform.any_op
    %f = transform.get_parent_op %add : (!transform.any_op) -> !transform.any_op
    transform.sequence %f : !transform.any_op failures(suppress) {
    ^entry(%target: !transform.any_op):
      transform.apply_conversion_patterns to %target {
        transform.apply_conversion_patterns.dialect_to_llvm "arith"
      } with type_converter {
        transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter
      } {legal_dialects = ["llvm"], illegal_dialects = ["math"], partial_conversion, preserve_handles} : !transform.any_op
    }
    transform.annotate %add "kept" : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-error @+2 {{failed to legalize operation 'func.func'}}
  // expected-note @+1 {{target op}}
  func.func private @nothing_is_legal()
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{dialect conversion failed}}
    transform.apply_conversion_patterns to %f {} : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func private @no_converter()
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{pattern descriptor does not specify type converter}}
    transform.apply_conversion_patterns to %root {
      // expected-note @+1 {{pattern descriptor op}}
      transform.apply_conversion_patterns.dialect_to_llvm "func"
    } : !transform.any_op
    transform.yield
  }
}

// -----

// expected-note @+1 {{target payload op}}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{cannot apply transform to itself (or one of its ancestors)}}
    transform.apply_conversion_patterns to %root {} : !transform.any_op
    transform.yield
  }
}
