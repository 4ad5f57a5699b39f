// RUN: dialecta-opt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only print-conflicts \
// RUN:   dump-alias-sets" | FileCheck %s
// DIFFERS: of the two conflicts that call for the first copy, mlir-opt names either, from run to run.

// CHECK-LABEL: func @reasons(
// CHECK-SAME: {bufferization.access = "read-write"}
// CHECK-SAME: "C_0[DEF: bbArg 0]", "W_0[NOT-WRITABLE: bbArg 1]"
// CHECK-NEXT: "C_0[CONFL-WRITE: 1]", __inplace_operands_attr__ = ["none", "false", "none"]
// CHECK-NEXT: __inplace_operands_attr__ = ["none", "false", "none"]
// CHECK-NEXT: "C_0[READ: 1]", __inplace_operands_attr__ = ["none", "true", "none"]
// CHECK-SAME: __opresult_alias_set_attr__ = {{\[}}["%inserted_1", "%arg0"]]
// CHECK-NEXT: __equivalent_func_args__ = [-1, -1, 0]
func.func @reasons(%a: tensor<2xi8>, %b: tensor<2xi8> {bufferization.writable = false}, %v: i8, %i: index)
    -> (tensor<2xi8>, tensor<2xi8>, tensor<2xi8>) {
  %0 = tensor.insert %v into %a[%i] : tensor<2xi8>
  %1 = tensor.insert %v into %b[%i] : tensor<2xi8>
  %2 = tensor.insert %v into %a[%i] : tensor<2xi8>
  return %0, %1, %2 : tensor<2xi8>, tensor<2xi8>, tensor<2xi8>
}
