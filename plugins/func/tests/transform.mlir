// RUN: dialecta-opt %s --transform-interpreter | FileCheck %s

// CHECK: func.func private @rotate(%arg0: i16, %arg1: i32, %arg2: i8) -> (i16, i32, i8)
// CHECK-NEXT: return %arg0, %arg1, %arg2
func.func private @rotate(%a: i8, %b: i16, %c: i32, %again: i8) -> (i8, i16, i32) {
  return %again, %b, %c : i8, i16, i32
}

// CHECK: %[[R:.*]]:3 = call @rotate(%arg1, %arg2, %arg0)
// CHECK: %[[WIDE:.*]] = tensor.cast %arg3
// CHECK: %[[NEW:.*]] = call @library(%[[WIDE]])
// CHECK: %[[NARROW:.*]] = tensor.cast %[[NEW]]
// CHECK: return %[[R]]#2, %[[R]]#0, %[[R]]#1, %[[NARROW]]
func.func @main(%a: i8, %b: i16, %c: i32, %t: tensor<4xf32>) -> (i8, i16, i32, tensor<4xf32>) {
  %r:3 = call @rotate(%a, %b, %c, %a) : (i8, i16, i32, i8) -> (i8, i16, i32)
  %negated = arith.negf %t : tensor<4xf32>
  return %r#0, %r#1, %r#2, %negated : i8, i16, i32, tensor<4xf32>
}
func.func private @library(tensor<?xf32>) -> tensor<?xf32>

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["arith.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    %in = transform.get_operand %op[0] : (!transform.any_op) -> !transform.any_value
    %out = transform.get_result %op[0] : (!transform.any_op) -> !transform.any_value
    transform.func.cast_and_call @library(%in) -> %out before %op {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!transform.any_op, !transform.any_value, !transform.any_value) -> !transform.any_op
    %module, %f = transform.func.deduplicate_func_args @rotate at %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.func.replace_func_signature @rotate args_interchange = [1, 2, 0] results_interchange = [1, 2, 0] at %module
        {adjust_func_calls} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
