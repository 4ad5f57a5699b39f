// RUN: dialecta-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect \
// RUN:   --transform-interpreter=debug-bind-trailing-args=toy.a,toy.b | FileCheck %s

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-remark @below {{goes on}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    transform.sequence %root : !op failures(suppress) {
    ^bb0(%inner: !op):
      transform.match.operation_name %b ["toy.other"] : !op
      transform.debug.emit_remark_at %b, "goes on" : !op
    }
    // expected-error @below {{wrong operation name}}
    transform.match.operation_name %b ["toy.other"] : !op
    transform.debug.emit_remark_at %b, "not reached" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  // expected-remark @below {{zipped}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-remark @below {{zipped}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0 = transform.foreach %a, %b with_zip_shortest : !op, !op -> !op {
    ^bb0(%x: !op, %y: !op):
      %both = transform.merge_handles %x, %y : !op
      transform.yield %both : !op
    }
    transform.debug.emit_remark_at %0, "zipped" : !op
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
    // expected-error @below {{prior targets' payload size (2) differs from payload size (1) of target <block argument> of type}}
    transform.foreach %a, %b : !op, !op {
    ^bb0(%x: !op, %y: !op):
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK: "toy.a"(%arg0) {each}
// CHECK: "toy.a"(%0#0) {each}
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
    transform.foreach %a : !op {
    ^bb0(%x: !op):
      transform.annotate %x "each" : !op
      transform.test_consume_operand %x : !op
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
func.func @f(%x: i32) {
  // expected-remark @below {{collected}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-remark @below {{collected}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_a(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["toy.a"] : !op
    transform.yield %op : !op
  }
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %0 = transform.include @is_a failures(suppress) (%b) : (!op) -> !op
    %n = transform.num_associations %0 : (!op) -> !int
    // expected-remark @below {{count 1 : i64}}
    transform.debug.emit_param_as_remark %n, "count" : !int
    %1 = transform.collect_matching @is_a in %root : (!op) -> !op
    transform.debug.emit_remark_at %1, "collected" : !op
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
  transform.named_sequence private @missing()
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{unresolved external named sequence}}
    transform.include @missing failures(suppress) () : () -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK: "toy.a"(%arg0) {marked}
func.func @f(%x: i32) {
  // expected-remark @below {{acted}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-remark @below {{acted}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_a(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["toy.a"] : !op
    transform.yield %op : !op
  }
  transform.named_sequence @mark(%op: !op {transform.readonly}) -> !op {
    transform.annotate %op "marked" : !op
    transform.yield %op : !op
  }
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    %0:2 = transform.foreach_match in %f @is_a -> @mark : (!op) -> (!op, !op)
    transform.debug.emit_remark_at %0#1, "acted" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  // expected-note @below {{when applied to this matching payload}}
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    // expected-note @below {{when applied to this matching payload}}
    %1 = "toy.a"(%0#0) : (i32) -> i32
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_a(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["toy.a"] : !op
    transform.yield %op : !op
  }
  // expected-note @below {{failed action: operation is not empty}}
  transform.named_sequence @fail(%op: !op {transform.readonly}) {
    transform.match.operation_empty %op : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    // expected-error @below {{actions failed}}
    %0 = transform.foreach_match in %f @is_a -> @fail : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
// CHECK: func.func @f(%arg0: i32) attributes {second, then}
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
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    %0 = transform.alternatives %f : !op -> !op {
    ^bb0(%x: !op):
      transform.annotate %x "first" : !op
      transform.match.operation_empty %x : !op
      transform.yield %x : !op
    }, {
    ^bb0(%x: !op):
      transform.annotate %x "second" : !op
      transform.yield %x : !op
    }
    transform.annotate %0 "then" : !op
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
    %f = transform.get_parent_op %b {isolated_from_above} : (!op) -> !op
    // expected-error @below {{all alternatives failed}}
    transform.alternatives %f : !op {
    ^bb0(%x: !op):
      transform.match.operation_empty %x : !op
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op
func.func @f(%x: i32) {
  %0:2 = "toy.a"(%x) : (i32) -> (i32, vector<2xf32>)
  "toy.loop"() ({
    %1 = "toy.a"(%0#0) : (i32) -> i32
    // expected-note @below {{scope}}
    "toy.b"(%1, %0#0) : (i32, i32) -> ()
  }) : () -> ()
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op, %a: !op, %b: !op) {
    // expected-error @below {{only isolated-from-above ops can be alternative scopes}}
    transform.alternatives %b : !op {
    ^bb0(%x: !op):
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op
// expected-note @below {{scope}}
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
      // expected-error @below {{scope must not contain the transforms being applied}}
      transform.alternatives %root : !op {
      ^bb0(%x: !op):
      }
      transform.yield
    }
  }
}

// -----

// expected-error @below {{could not find a nested named sequence with name: __transform_main}}
module {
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
  // expected-error @below {{operation expects 0 extra value bindings, but 2 were provided to the interpreter}}
  transform.named_sequence @__transform_main(%root: !op) {
    transform.yield
  }
}
