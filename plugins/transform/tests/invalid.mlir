// RUN: dialecta-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @below {{only supports integer types with width <=64}}
func.func private @f(!transform.param<f32>)

// -----

!op = !transform.any_op
// expected-error @below {{"transform.with_named_sequence" attribute can only be attached to operations with symbol tables}}
func.func private @f(!op) attributes {transform.with_named_sequence}

// -----

!op = !transform.any_op
// expected-error @below {{"transform.target_tag" attribute must be a string}}
func.func private @f(!op) attributes {transform.target_tag}

// -----

!op = !transform.any_op
// expected-error @below {{unknown attribute: "transform.other"}}
func.func private @f(!op) attributes {transform.other}

// -----

!op = !transform.any_op
// expected-error @below {{"transform.readonly" must be a unit attribute}}
func.func private @f(!op) attributes {transform.readonly = 1}

// -----

// expected-error @below {{'transform.sequence' op expects the entry block to have at least one argument}}
transform.sequence failures(propagate) {
}

// -----

// expected-error @below {{'transform.sequence' op expects the first entry block argument to be of type implementing}}
transform.sequence failures(propagate) {
^bb0(%op: i32):
}

// -----

!op = !transform.any_op
// expected-error @below {{'transform.sequence' op expects trailing entry block arguments to be of type implementing}}
// expected-note @below {{argument #1 does not}}
transform.sequence failures(propagate) {
^bb0(%op: !op, %other: i32):
}

// -----

!op = !transform.any_op
// expected-note @below {{nested in another possible top-level op}}
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.sequence' op expects operands to be provided for a nested op}}
  sequence failures(propagate) {
  ^bb0(%inner: !op):
  }
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.sequence' op expects the type of the block argument to match the type of the operand}}
  sequence %op : !op failures(propagate) {
  ^bb0(%inner: !transform.op<"a.b">):
  }
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{expected ','}}
  sequence %op, %op : !op failures(propagate) {
  ^bb0(%inner: !op):
  }
}

// -----

!op = !transform.any_op
// expected-error @below {{'transform.sequence' op expected children ops to implement TransformOpInterface}}
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-note @below {{op without interface}}
  "toy.op"() : () -> ()
}

// -----

!op = !transform.any_op
// expected-error @below {{'transform.sequence' op expects the types of the terminator operands to match the types of the}}
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-note @below {{terminator}}
  yield %op : !op
}

// -----

!op = !transform.any_op
// expected-error @below {{'transform.sequence' op block argument #0 has more than one potential consumer}}
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-note @below {{used here as operand #0}}
  test_consume_operand %op : !op
  // expected-note @below {{used here as operand #0}}
  foreach %op : !op {
  ^bb0(%each: !op):
    transform.test_consume_operand %each : !op
  }
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{result #0 has more than one potential consumer}}
  %0 = get_parent_op %op : (!op) -> !op
  // expected-note @below {{used here as operand #0}}
  test_consume_operand %0 : !op
  // expected-note @below {{used here as operand #0}}
  test_consume_operand %0 : !op
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{attribute 'nth_parent' failed to satisfy constraint}}
  %0 = get_parent_op %op {nth_parent = 0} : (!op) -> !op
}

// -----

!op = !transform.any_op
!value = !transform.any_value
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.get_parent_op' op result #0 must be TransformHandleTypeInterface instance, but got}}
  %0 = get_parent_op %op : (!op) -> !value
}

// -----

!op = !transform.any_op
!value = !transform.any_value
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.get_result' op expected the listed values to be unique}}
  %0 = get_result %op[1, 1] : (!op) -> !value
}

// -----

!op = !transform.any_op
!value = !transform.any_value
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.get_result' op must request specific values in the list if 'all' is not specified}}
  %0 = "transform.get_result"(%op) <{raw_position_list = array<i64>}> : (!op) -> !value
}

// -----

!op = !transform.any_op
!value = !transform.any_value
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.get_result' op cannot both request 'all' and specific values in the list}}
  %0 = "transform.get_result"(%op) <{raw_position_list = array<i64: 1>, is_all}> : (!op) -> !value
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{expected the type of the parameter attribute ('i64') to match the parameter type ('i32')}}
  %0 = num_associations %op : (!op) -> !transform.param<i32>
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.split_handle' op overflow_result is not a valid result index}}
  %0 = split_handle %op {overflow_result = 1} : (!op) -> !op
}

// -----

!op = !transform.any_op
!value = !transform.any_value
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.split_handle' op expects result types to implement the same transform interface as the}}
  %0 = split_handle %op : (!op) -> !value
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.merge_handles' op expected 1 or more operands, but found 0}}
  %0 = "transform.merge_handles"() : () -> !op
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.foreach' op expects the same number of targets as the body has block arguments}}
  foreach %op, %op : !op, !op {
  ^bb0(%each: !op):
  }
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.foreach' op expects the same number of results as the yield terminator has operands}}
  %0 = foreach %op : !op -> !op {
  ^bb0(%each: !op):
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.foreach' op expects co-indexed results and yield operands to have the same}}
  %0 = foreach %op : !op -> !value {
  ^bb0(%each: !op):
    transform.yield %each : !op
  }
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.alternatives' op expects terminator operands to have the same type as results of the}}
  %0 = alternatives %op : !op -> !op {
  ^bb0(%each: !op):
    // expected-note @below {{terminator}}
    transform.yield
  }
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.apply_patterns' op expected children ops to implement PatternDescriptorOpInterface}}
  apply_patterns to %op {
    // expected-note @below {{op without interface}}
    transform.print
  } : !op
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.apply_conversion_patterns' op expected pattern children ops to implement}}
  apply_conversion_patterns to %op {
    // expected-note @below {{op without interface}}
    transform.print
  } : !op
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{'transform.apply_conversion_patterns' op expected exactly one op in default type converter region}}
  apply_conversion_patterns to %op {
  } with type_converter {
  } : !op
}

// -----

!op = !transform.any_op
transform.sequence failures(propagate) {
^bb0(%op: !op):
  // expected-error @below {{custom op 'transform.apply_registered_pass' duplicate keys found in options dictionary}}
  %0 = apply_registered_pass "a" with options = {x = 1, x = 2} to %op : (!op) -> !op
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
transform.sequence failures(propagate) {
^bb0(%op: !op):
  %p = transform.param.constant 1 -> !int
  // expected-error @below {{'transform.apply_registered_pass' op a param operand does not have a corresponding param_operand}}
  %0 = "transform.apply_registered_pass"(%op, %p) <{pass_name = "a", options = {}}> : (!op, !int) -> !op
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
transform.sequence failures(propagate) {
^bb0(%op: !op):
  %p = transform.param.constant 1 -> !int
  // expected-error @below {{'transform.apply_registered_pass' op dynamic option index 1 is out of bounds for the number of}}
  %0 = "transform.apply_registered_pass"(%op, %p) <{pass_name = "a", options = {x = #transform.param_operand<index = 1>}}> : (!op, !int) -> !op
}

// -----

!op = !transform.any_op
!int = !transform.param<i64>
transform.sequence failures(propagate) {
^bb0(%op: !op):
  %p = transform.param.constant 1 -> !int
  // expected-error @below {{'transform.apply_registered_pass' op dynamic option index 0 is already used in options}}
  %0 = "transform.apply_registered_pass"(%op, %p) <{pass_name = "a", options = {x = [#transform.param_operand<index = 0>, #transform.param_operand<index = 0>]}}> : (!op, !int) -> !op
}

// -----

// expected-note @below {{symbol table operation}}
module {
  // expected-error @below {{expects the parent symbol table to have the 'transform.with_named_sequence' attribute}}
  transform.named_sequence @f() {
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // expected-error @below {{must provide consumed/readonly status for arguments of external or called ops}}
  transform.named_sequence private @f(!op)
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument #0 cannot be both readonly and consumed}}
  transform.named_sequence @f(%op: !op {transform.readonly, transform.consumed}) {
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument #0 is consumed in the body but is not marked as such}}
  transform.named_sequence @f(%op: !op {transform.readonly}) {
    transform.test_consume_operand %op : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // expected-warning @below {{op argument #0 is not consumed in the body but is marked as consumed}}
  transform.named_sequence @f(%op: !op {transform.consumed}) {
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @f() -> !op {
    // expected-error @below {{expected terminator to have as many operands as the parent op has results}}
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !op) -> !value {
    // expected-error @below {{the type of the terminator operand #0 must match the type of the corresponding parent op result}}
    transform.yield %op : !op
  }
}

// -----

module attributes {transform.with_named_sequence} {
  // expected-note @below {{operation on recursion stack}}
  transform.named_sequence @f() {
    transform.include @g failures(suppress) () : () -> ()
    transform.yield
  }
  // expected-error @below {{recursion not allowed in named sequences}}
  transform.named_sequence @g() {
    transform.include @f failures(suppress) () : () -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{'transform.include' op does not reference a named transform sequence}}
    transform.include @f failures(suppress) () : () -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{incorrect number of operands for callee}}
    transform.include @f failures(suppress) () : () -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !op) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{TransformOpInterface requires memory effects on operands to be specified}}
    // expected-note @below {{no effects specified for operand #0}}
    transform.include @f failures(suppress) (%op) : (!op) -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !value {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{'transform.include' op operand type mismatch: expected operand type '!transform.any_value', but}}
    transform.include @f failures(suppress) (%op) : (!op) -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
module attributes {transform.with_named_sequence} {
  transform.named_sequence @f(%op: !op {transform.readonly}) -> !op {
    transform.yield %op : !op
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{'transform.include' op type of result #0 must implement the same transform dialect interface as the}}
    %0 = transform.include @f failures(suppress) (%op) : (!op) -> !value
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{unresolved matcher symbol @m}}
    %0 = transform.collect_matching @m in %op : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m() {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{expected the matcher to take one operation handle argument}}
    %0 = transform.collect_matching @m in %op : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m(%op: !op) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{expected the matcher argument to be marked readonly}}
    %0 = transform.collect_matching @m in %op : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m(%op: !op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{expected the matcher to yield as many values as op has results (1), got 0}}
    %0 = transform.collect_matching @m in %op : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{unresolved matcher symbol @m}}
    %0 = transform.foreach_match in %op @m -> @a : (!op) -> (!op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m(%op: !op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{unresolved action symbol @a}}
    %0 = transform.foreach_match in %op @m -> @a : (!op) -> (!op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  // expected-note @below {{symbol declaration}}
  transform.named_sequence @m() {
    transform.yield
  }
  transform.named_sequence @a() {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{the number of operands (1) doesn't match the number of matcher arguments (0) for @m}}
    %0 = transform.foreach_match in %op @m -> @a : (!op) -> (!op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m(%op: !op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @a(%op: !op {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{mismatching number of matcher results and action arguments between @m (0) and @a (1)}}
    %0 = transform.foreach_match in %op @m -> @a : (!op) -> (!op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m(%op: !op {transform.readonly}) -> !op {
    transform.yield %op : !op
  }
  transform.named_sequence @a(%op: !value {transform.readonly}) {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{mismatching type interfaces for matcher result and action argument #0of matcher @m and action @a}}
    %0 = transform.foreach_match in %op @m -> @a : (!op) -> (!op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @m(%op: !op {transform.readonly}) {
    transform.yield
  }
  // expected-note @below {{symbol declaration}}
  transform.named_sequence @a() {
    transform.yield
  }
  transform.named_sequence @main(%op: !op) {
    // expected-error @below {{the number of action results (0) for @a doesn't match the number of extra op results (1)}}
    %0:2 = transform.foreach_match in %op @m -> @a : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
// expected-error @below {{'transform.with_pdl_patterns' op expects at least one non-pattern op}}
transform.with_pdl_patterns {
^bb0(%op: !op):
}

// -----

!op = !transform.any_op
// expected-error @below {{'transform.with_pdl_patterns' op expects only pattern and top-level transform ops in its body}}
transform.with_pdl_patterns {
^bb0(%op: !op):
  // expected-note @below {{offending op}}
  transform.print
}
