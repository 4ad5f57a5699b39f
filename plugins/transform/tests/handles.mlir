// RUN: dialecta-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect \
// RUN:   --transform-interpreter=debug-bind-trailing-args=toy.a,toy.b

!op = !transform.any_op
!int = !transform.param<i64>
// expected-remark @below {{second parent}}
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
    %0 = transform.get_parent_op %a {nth_parent = 2} : (!op) -> !op
    %1 = transform.select "func.func" in %0 : (!op) -> !op
    transform.debug.emit_remark_at %1, "second parent" : !op
    %2 = transform.get_parent_op %a {isolated_from_above, deduplicate} : (!op) -> !op
    %n = transform.num_associations %2 : (!op) -> !int
    // expected-remark @below {{count 1 : i64}}
    transform.debug.emit_param_as_remark %n, "count" : !int
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-note @below {{target op}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{could not find a parent op that matches all requirements}}
    %0 = transform.get_parent_op %b {op_name = "toy.none"} : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-remark @below {{user}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-remark @below {{user}}
    // expected-remark @below {{holds f32}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0:2 = transform.split_handle %a : (!op) -> (!op, !op)
    %1 = transform.get_consumers_of_result %0#0[0] : (!op) -> !op
    transform.debug.emit_remark_at %1, "user" : !op
    %2 = transform.get_result %0#0[except(0)] : (!op) -> !value
    %3 = transform.get_type elemental %2 : (!value) -> !transform.type
    transform.debug.emit_param_as_remark %3, "holds" at %b : !transform.type, !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
// expected-remark @below {{operand}}
// expected-note @below {{value handle points to a block argument #0 in block #0 in region #0}}
// expected-note @below {{target value}}
func.func @f(%x: i32) {
  // expected-remark @below {{operand}}
  // expected-note @below {{value handle points to an op result #0}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0 = transform.get_operand %a[-1] : (!op) -> !value
    transform.debug.emit_remark_at %0, "operand" : !value
    // expected-error @below {{cannot get defining op of block argument}}
    %1 = transform.get_defining_op %0 : (!value) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-note @below {{while considering positions of this payload operation}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{position overflow 1 (updated from 1) for maximum 1}}
    %0 = transform.get_result %a[1] : (!op) -> !value
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  // expected-note @below {{target op}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{could not find a producer for operand number: 0 of %0:2 = "toy.a"(%arg0) : (i32) -> (i32,}}
    %0 = transform.get_producer_of_operand %a[0] : (!op) -> !op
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
    // expected-error @below {{handle must be mapped to exactly one payload op}}
    %0 = transform.get_consumers_of_result %a[0] : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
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
    %0 = transform.merge_handles %a, %b, %a : !op
    %1:2 = transform.split_handle %0 {overflow_result = 0} : (!op) -> (!op, !op)
    %2 = transform.replicate num(%a) %1#0 : !op, !op
    %n = transform.num_associations %2 : (!op) -> !int
    // expected-remark @below {{count 8 : i64}}
    transform.debug.emit_param_as_remark %n, "count" : !int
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
    // expected-error @below {{expected to contain 3 payloads but it contains 2 payloads}}
    %0:3 = transform.split_handle %a : (!op) -> (!op, !op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  // expected-note @below {{payload operation}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{incompatible payload operation name expected toy.b vs toy.a -> %0:2 = "toy.a"(%arg0) : (i32) ->}}
    %0 = transform.cast %a : !op to !transform.op<"toy.b">
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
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
    // expected-error @below {{expected the type of the parameter attribute ('i32') to match the parameter type ('i64')}}
    %0 = transform.param.constant 1 : i32 -> !int
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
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
    // expected-note @below {{value # 0 associated with the parameter defined here}}
    %0 = transform.num_associations %a : (!op) -> !int
    %1 = transform.param.constant 2 -> !int
    transform.match.param.cmpi ge %0, %1 : !int
    // expected-error @below {{expected parameter to be less than 2, got 2}}
    transform.match.param.cmpi lt %0, %1 : !int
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
    // expected-error @below {{SingleOpMatchOpTrait requires the operand handle to point to a single payload op}}
    transform.match.operation_name %a ["toy.a"] : !op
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
    // expected-error @below {{operation is not empty}}
    transform.match.operation_empty %b : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  // expected-note @below {{ancestor payload op}}
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-note @below {{nested payload op}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  // expected-note @below {{handle to invalidated ops}}
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0 = transform.get_parent_op %b : (!op) -> !op
    // expected-note @below {{invalidated by this transform op that consumes its operand #0 and invalidates all handles to}}
    transform.test_consume_operand %0 : !op
    // expected-error @below {{op uses a handle invalidated by a previously executed transform op}}
    transform.debug.emit_remark_at %b, "inside" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-note @below {{ancestor op associated with the consumed handle}}
    // expected-note @below {{op defining the value as result #0}}
    // expected-note @below {{payload value}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-note @below {{invalidated handle}}
    %0 = transform.get_operand %b[0] : (!op) -> !value
    // expected-note @below {{invalidated by this transform op that consumes its operand #0 and invalidates all handles to}}
    transform.test_consume_operand %a : !op
    // expected-error @below {{op uses a handle invalidated by a previously executed transform op}}
    transform.debug.emit_remark_at %0, "result" : !value
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-note @below {{ancestor payload op}}
    // expected-note @below {{nested payload op}}
    // expected-note @below {{consumed handle points to this payload value}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  // expected-note @below {{handle to invalidated ops}}
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0 = transform.get_operand %b[0] : (!op) -> !value
    // expected-note @below {{invalidated by this transform op that consumes its operand #0 and invalidates all handles to}}
    transform.test_consume_operand %0 : !value
    // expected-error @below {{op uses a handle invalidated by a previously executed transform op}}
    transform.debug.emit_remark_at %a, "definer" : !op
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
    %0 = transform.select "toy.none" in %a : (!op) -> !op
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    transform.test_consume_operand %0 : !op
    // expected-error @below {{op uses a handle associated with empty payload and invalidated by a previously executed transform op}}
    transform.debug.emit_remark_at %0, "empty" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-note @below {{repeated target op}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0 = transform.merge_handles %b, %b : !op
    // expected-error @below {{a handle passed as operand #0 and consumed by this operation points to a payload entity more than}}
    transform.test_consume_operand %0 : !op
    transform.yield
  }
}
