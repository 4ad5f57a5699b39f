// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

!op = !transform.any_op
!value = !transform.any_value
!int = !transform.param<i64>

module attributes {transform.with_named_sequence} {
  // CHECK: transform.named_sequence private @elsewhere(!transform.any_op {transform.consumed}) -> !transform.any_op
  transform.named_sequence private @elsewhere(!op {transform.consumed}) -> !op
  transform.named_sequence @accept(%op: !op {transform.readonly}) -> !op {
    // CHECK: transform.match.operation_name %arg0 ["a.b", "c.d"] : !transform.any_op
    transform.match.operation_name %op ["a.b", "c.d"] : !op
    transform.match.operation_empty %op : !op
    transform.yield %op : !op
  }
  transform.named_sequence @also(%op: !op {transform.readonly}) -> !op {
    transform.yield %op : !op
  }

  // CHECK-LABEL: @handles
  transform.named_sequence @handles(%op: !op, %map: !transform.affine_map) {
    // CHECK: transform.cast %arg0 : !transform.any_op to !transform.op<"a.b">
    %0 = transform.cast %op : !op to !transform.op<"a.b">
    %1 = transform.get_parent_op %op {isolated_from_above, op_name = "a.b", nth_parent = 2, deduplicate} : (!op) -> !op
    %2 = transform.get_consumers_of_result %op[1] : (!op) -> !op
    %3 = transform.get_producer_of_operand %op[2] : (!op) -> !op
    // CHECK: transform.get_operand %arg0[except(0, -1)]
    %4 = transform.get_operand %op[except(0, -1)] : (!op) -> !value
    %5 = transform.get_result %op[all] : (!op) -> !value
    %6 = transform.get_result %op[1, 0] : (!op) -> !value
    %7 = transform.get_defining_op %6 : (!value) -> !op
    %8 = transform.get_type elemental %6 : (!value) -> !transform.type
    %9 = transform.num_associations %6 : (!value) -> !int
    %10 = transform.param.constant 3 : i64 -> !int
    transform.match.param.cmpi le %9, %10 : !int
    %11 = transform.merge_handles deduplicate %1, %2 : !op
    %12:2 = transform.split_handle %11 {overflow_result = 1, fail_on_payload_too_small = false} : (!op) -> (!op, !op)
    %13:2 = transform.replicate num(%op) %1, %6 : !op, !op, !value
    %14 = transform.select "a.b" in %op : (!op) -> !op
    %15 = transform.collect_matching @accept in %op : (!op) -> !op
    // CHECK: %updated_root, %yielded = transform.foreach_match restrict_root flatten_results in
    %16:2 = transform.foreach_match flatten_results restrict_root in %14 @accept -> @elsewhere, @also -> @also : (!op) -> (!op, !op)
    %17 = transform.include @elsewhere failures(suppress) (%15) : (!op) -> !op
    transform.yield
  }

  // CHECK-LABEL: @rewrites
  transform.named_sequence @rewrites(%op: !op, %param: !transform.any_param) {
    transform.annotate %op "seen" : !op
    transform.annotate %op "size" = %param : !op, !transform.any_param
    transform.apply_cse to %op : !op
    transform.apply_dce to %op : !op
    transform.apply_licm to %op : !op
    transform.apply_patterns to %op {
    } : !op
    transform.apply_patterns to %op {
      transform.apply_patterns.canonicalization
    } {apply_cse, max_iterations = 3} : !op
    transform.apply_conversion_patterns to %op {
      transform.apply_conversion_patterns.func.func_to_llvm
    } with type_converter {
      // CHECK: memref_to_llvm_type_converter {index_bitwidth = 32 : i64}
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter {index_bitwidth = 32}
    } {legal_dialects = ["llvm"], partial_conversion, preserve_handles} : !op
    %0 = transform.apply_registered_pass "cse" to %op : (!op) -> !op
    // CHECK: with options = {"a" = [1 : i64, %arg1], "top-down" = false} to %0
    %1 = transform.apply_registered_pass "x" with options = {"top-down" = false, a = [1, %param]} to %0 : (!op, !transform.any_param) -> !op
    transform.print
    transform.print %1 {name = "title", skip_regions} : !op
    transform.verify %1 : !op
    transform.debug.emit_remark_at %1, "here" : !op
    transform.debug.emit_param_as_remark %param : !transform.any_param
    transform.debug.emit_param_as_remark %param, "is" at %1 : !transform.any_param, !op
    %2 = transform.test_produce_param (1 : i64) : !int
    transform.test_consume_operand %1 : !op
    transform.yield
  }
}

// CHECK: transform.sequence failures(propagate) attributes {tag}
transform.sequence failures(propagate) attributes {tag} {
^bb0(%op: !op, %value: !value):
  // CHECK: sequence %arg0, %arg1 : (!transform.any_op, !transform.any_value) -> !transform.any_op failures(suppress)
  %0 = sequence %op, %value : !op, !value -> !op failures(suppress) {
  ^bb0(%a: !op, %b: !value):
    yield %a : !op
  }
  %1 = foreach %op, %value with_zip_shortest : !op, !value -> !value {
  ^bb0(%a: !op, %b: !value):
    transform.yield %b : !value
  }
  foreach %op : !op {
  ^bb0(%a: !op):
  }
  alternatives %0 : !op {
  ^bb0(%a: !op):
  }, {
  ^bb0(%a: !op):
  }
}

// CHECK: transform.with_pdl_patterns {
transform.with_pdl_patterns {
^bb0(%op: !op):
  sequence %op : !op failures(propagate) {
  ^bb0(%a: !op):
    // CHECK: pdl_match @pattern in %arg1
    %0 = pdl_match @pattern in %a : (!op) -> !op
  }
}

// CHECK: transform.apply_conversion_patterns.dialect_to_llvm "func"
func.func private @loads_the_dialect()
transform.apply_conversion_patterns.dialect_to_llvm "func"

transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  %way = transform.tune.knob<"way"> = 1 from options = [0, 1] -> !transform.param<i64>
  transform.tune.alternatives<"schedule"> selected_region = %way : !transform.param<i64> {
    transform.yield
  }, {
    transform.yield
  }
}
