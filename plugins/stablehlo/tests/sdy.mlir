// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// DIFFERS: mlir-opt has no Shardy; test_against_jaxlib.py compares with jaxlib.

!m = tensor<8x8xf32>

// CHECK: sdy.mesh @mesh = <["x"=4, "y"=2]>
sdy.mesh @mesh = <["x" = 4, "y" = 2]>
// CHECK: sdy.mesh @third = <[], device_ids=[2]>
sdy.mesh @third = <[], device_ids = [2]>

// CHECK: sdy.mesh @in_order = <["x"=8]>
sdy.mesh @in_order = <["x" = 8], device_ids = [0, 1, 2, 3, 4, 5, 6, 7]>

// CHECK: {sdy.sharding = #sdy.sharding<@mesh, [{"x":(1)2, ?}p1, {?}], replicated={"y"}>}
func.func @constraints(%m: !m {sdy.sharding = #sdy.sharding<@mesh, [{"x":(1)2, ?}p1, {?}], replicated={"y"}>}) -> !m {
  // CHECK: <mesh<["z"=8]>, [{}, {"z"}]>
  %0 = sdy.sharding_constraint %m <mesh<["z"=8]>, [{}, {"z"}]> : !m
  // CHECK: #sdy.op_sharding_rule<([ij, k])->([ij, k]) {i=2, j=4, k=8} need_replication={k}, custom>
  %1 = stablehlo.custom_call @f(%0) {sdy.sharding = #sdy.sharding_per_value<[<@third, []>]>, sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([ij, k]) {i=2, j=4, k=8} need_replication={k}, custom>} : (!m) -> !m
  %2 = sdy.data_flow_edge %1 sharding=<@mesh, [{}, {}]> : !m
  %3 = sdy.propagation_barrier %2 allowed_direction=BACKWARD : !m
  sdy.sharding_group %3 group_id=1 : !m
  // CHECK: #sdy.propagation_edges<[{step-1 = [{"x" = operand-0 -> [result-0, operand-1]}]}]>
  %4 = sdy.constant {a.edges = #sdy.propagation_edges<[{step-1 = [{"x" = operand-0 -> [result-0, operand-1]}]}]>} dense<1.0> : !m
  %index = sdy.constant dense<1> : tensor<index>
  %5 = call @constraints(%4) : (!m) -> !m
  %6 = sdy.func_data_flow_edge %5 : !m
  return %6 : !m
}

// CHECK-LABEL: func @collectives
func.func @collectives(%m: !m) {
  %0 = sdy.reshard %m <@mesh, [{"y"}, {}]> : !m
  // CHECK: sdy.all_to_all [{"y"}: 0->1] %0 out_sharding=<@mesh, [{}, {"y"}]>
  %1 = sdy.all_to_all [{"y"}: 0->1] %0 out_sharding=<@mesh, [{}, {"y"}]> : !m
  %2 = sdy.collective_permute %1 out_sharding=<@mesh, [{}, {"x":(2)2}]> : !m
  %3 = sdy.all_gather [{}, {"y"}] %1 out_sharding=<@mesh, [{}, {}]> : !m
  %4 = sdy.all_slice [{"x"}, {}] %3 out_sharding=<@mesh, [{"x"}, {}]> : !m
  %5 = sdy.sharded_to_unreduced [{"x"}, {}] %4 out_sharding=<@mesh, [{}, {}], unreduced={"x"}> : !m
  %6 = sdy.all_reduce {"x"} %5 out_sharding=<@mesh, [{}, {}]> : !m
  %7 = sdy.replicated_to_unreduced {"y"} %6 out_sharding=<@mesh, [{}, {}], unreduced={"y"}> : !m
  %8 = sdy.reduce_scatter [{"y"}, {}] %7 out_sharding=<@mesh, [{"y"}, {}]> : !m
  return
}

// CHECK-LABEL: func @computations
func.func @computations(%m: !m) {
  // CHECK: manual_axes={"x"} (%arg1: tensor<2x8xf32>) {
  %0 = sdy.manual_computation(%m) in_shardings=[<@mesh, [{"x", "y"}, {}]>] out_shardings=[<@mesh, [{}, {"x"}]>] manual_axes={"x"} (%part: tensor<2x8xf32>) {
    sdy.return %part : tensor<2x8xf32>
  } : (!m) -> tensor<2x32xf32>
  // A mesh with no axes is one that is not chosen yet.
  %2 = sdy.manual_computation(%m) in_shardings=[<@mesh, [{}, {}]>] out_shardings=[<mesh<[]>, [{}, {}]>] manual_axes={"x"} (%all: !m) {
    sdy.return %all : !m
  } : (!m) -> !m
  %1 = sdy.named_computation<"f">(%m) out_shardings=[<@mesh, [{}, {}]>] (%a: !m) {
    sdy.return %a : !m
  } : (!m) -> !m
  return
}
