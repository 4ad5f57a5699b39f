// RUN: dialecta-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect \
// RUN:   --transform-interpreter=debug-bind-trailing-args=toy.a,toy.b | FileCheck %s

!op = !transform.any_op
// CHECK: %[[M:.*]] = arith.muli %arg0, %arg0 {kept}
// CHECK: "toy.b"(%0, %[[M]], %[[M]],
func.func @f(%x: i32) {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %one : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.muli %x, %x : i32
  %3 = arith.subi %1, %x : i32
  %4 = arith.xori %3, %x : i32
  %5 = arith.muli %x, %one : i32
  "toy.b"(%0, %1, %2, %5) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    %p = transform.get_producer_of_operand %b[2] : (!op) -> !op
    transform.apply_cse to %f : !op
    transform.annotate %p "kept" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: attributes {dce}
// CHECK-NOT: arith.subi
// CHECK: return
func.func @f(%x: i32) {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %one : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.muli %x, %x : i32
  %3 = arith.subi %1, %x : i32
  %4 = arith.xori %3, %x : i32
  %5 = arith.muli %x, %one : i32
  "toy.b"(%0, %1, %2, %5) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    transform.apply_dce to %f : !op
    transform.annotate %f "dce" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK: arith.constant {folded} 2 : i32
func.func @f(%x: i32) {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %one : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.muli %x, %x : i32
  %3 = arith.subi %1, %x : i32
  %4 = arith.xori %3, %x : i32
  %5 = arith.muli %x, %one : i32
  "toy.b"(%0, %1, %2, %5) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    %p = transform.get_producer_of_operand %b[0] : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    transform.annotate %p "folded" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
// expected-note @below {{[0] replacement value 0}}
func.func @f(%x: i32) {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %one : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.muli %x, %x : i32
  %3 = arith.subi %1, %x : i32
  %4 = arith.xori %3, %x : i32
  // expected-note @below {{[0] replaced op}}
  %5 = arith.muli %x, %one : i32
  "toy.b"(%0, %1, %2, %5) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    // expected-note @below {{replacement is required because this handle must be updated}}
    %p = transform.get_producer_of_operand %b[3] : (!op) -> !op
    // expected-error @below {{tracking listener failed to find replacement op during application of this transform op}}
    // expected-note @below {{replacement values belong to different ops}}
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } : !op
    %n = transform.num_associations %p : (!op) -> !int
    transform.debug.emit_param_as_remark %n, "count" : !int
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
func.func @f(%x: i32) {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %one : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.muli %x, %x : i32
  %3 = arith.subi %1, %x : i32
  %4 = arith.xori %3, %x : i32
  %5 = arith.muli %x, %one : i32
  "toy.b"(%0, %1, %2, %5) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    %p = transform.get_producer_of_operand %b[3] : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.canonicalization
    } {transform.silence_tracking_failures} : !op
    %n = transform.num_associations %p : (!op) -> !int
    // expected-remark @below {{count 0 : i64}}
    transform.debug.emit_param_as_remark %n, "count" : !int
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
// CHECK-LABEL: attributes {n = 5 : i64}
// CHECK-NEXT: arith.constant 2
func.func @f(%x: i32) {
  %one = arith.constant 1 : i32
  %0 = arith.addi %one, %one : i32
  %1 = arith.muli %x, %x : i32
  %2 = arith.muli %x, %x : i32
  %3 = arith.subi %1, %x : i32
  %4 = arith.xori %3, %x : i32
  %5 = arith.muli %x, %one : i32
  "toy.b"(%0, %1, %2, %5) : (i32, i32, i32, i32) -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    %n = transform.param.constant 5 -> !int
    %0 = transform.apply_registered_pass "canonicalize" with options = {"top-down" = false, "max-iterations" = %n} to %f : (!op, !int) -> !op
    transform.verify %0 : !op
    transform.annotate %0 "n" = %n : !op, !int
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{unknown pass or pass pipeline: no-such-pass}}
    %0 = transform.apply_registered_pass "no-such-pass" to %b : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-error @below {{'toy.b' op trying to schedule a pass on an unregistered operation}}
    // expected-note @below {{target op}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{pass pipeline failed}}
    %0 = transform.apply_registered_pass "cse" to %b : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// expected-note @below {{target payload op}}
module {
  func.func @f(%x: i32) {
    %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
    "toy.loop"() ({
      %1 = "toy.a"(%0#0) : (i32) -> i32
      "toy.b"(%1, %0#0) : (i32, i32) -> ()
    }) : () -> ()
    return
  }
  module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
      // expected-error @below {{cannot apply transform to itself (or one of its ancestors)}}
      transform.apply_cse to %root : !op
      transform.yield
    }
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  // expected-note @below {{when applied to this op}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-note @below {{when applied to this op}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{transform applied to the wrong op kind}}
    transform.apply_licm to %a : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK-LABEL: func.func @f(%arg0: index)
// CHECK: arith.subi
// CHECK-NEXT: scf.for
func.func @f(%n: index) {
  scf.for %i = %n to %n step %n {
    %0 = arith.muli %n, %n : index
    %1 = arith.addi %0, %i : index
    %2 = arith.subi %0, %n : index
    "toy.b"(%1, %2) : (index, index) -> ()
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %l = transform.get_parent_op %b : (!op) -> !op
    transform.apply_licm to %l : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-remark @below {{matched}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    transform.with_pdl_patterns %root : !op {
    ^bb0(%scope: !op):
      pdl.pattern @single : benefit(1) {
        %input = operands
        %type = type : i32
        %found = operation "toy.a"(%input : !pdl.range<value>) -> (%type : !pdl.type)
        rewrite %found with "transform.dialect"
      }
      sequence %scope : !op failures(propagate) {
      ^bb0(%inner: !op):
        %0 = pdl_match @single in %inner : (!op) -> !pdl.operation
        transform.debug.emit_remark_at %0, "matched" : !pdl.operation
      }
    }
    transform.yield
  }
}
