// RUN: dialecta-opt %s --split-input-file --verify-diagnostics
// DIFFERS: mlir-opt lacks the dialect. test_against_jaxlib.py checks that jaxlib has the same errors.

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  // expected-error @below {{replicated axes are not ordered}}
  sdy.sharding_constraint %a <@m, [{}, {}], replicated={"y", "x"}> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  // expected-error @below {{two consecutive sub-axes can be merged}}
  sdy.sharding_constraint %a <@m, [{"y":(1)2, "y":(2)2}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  // expected-error @below {{both sub-axis and full-axis are used}}
  sdy.sharding_constraint %a <@m, [{"y":(2)2}, {"y"}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !stablehlo.token) {
  // expected-error @below {{non-shaped tensors can only have a sharding with rank 0}}
  sdy.sharding_constraint %a <@m, [{}]> : !stablehlo.token
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{number of operands and mappings must match: 1 != 2}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i], [i])->([i]) {i=8}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{result - mapping rank must match: 2 != 1}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i, j]) {i=8, j=2}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{expecting factor indices to be within}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([j])->([i]) {i=8}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{cannot reuse factors}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([ii])->([i]) {i=8}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{can't have a factor of size 1}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([ij])->([i]) {i=8, j=1}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{has factor j=2 that isn't used}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i]) {i=8, j=2}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{reduction factor cannot be in result mappings}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i]) {i=8} reduction={i}>} : tensor<8xf32>
  return
}

// -----

func.func @f(%a: tensor<8xf32>) {
  // expected-error @below {{a factor can only be in one of}}
  stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i]) {i=8} need_replication={i} permutation={i}>} : tensor<8xf32>
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  // expected-error @below {{collective on operand without sharding}}
  sdy.all_gather [{"x"}, {}] %a out_sharding=<@m, [{}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x", "y"}, {}]>}) {
  // expected-error @below {{can't apply gathering axis}}
  sdy.all_gather [{"x"}, {}] %a out_sharding=<@m, [{"y"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"y"}, {}]>}) {
  // expected-error @below {{expected sharding ["y":(1)2] on dimension 0}}
  sdy.all_gather [{"y":(2)2}, {}] %a out_sharding=<@m, [{}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{result mesh does not match operand mesh}}
  sdy.all_gather [{"x"}, {}] %a out_sharding=<mesh<["x"=8]>, [{}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{}, {}]>}) {
  // expected-error @below {{but collective axes has rank 1}}
  sdy.all_slice [{"x"}] %a out_sharding=<@m, [{"x"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{expected sharding ["x", "y"] on dimension 0}}
  sdy.reduce_scatter [{"y"}, {}] %a out_sharding=<@m, [{"y", "x"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{overlaps with operand dimension sharding}}
  sdy.all_reduce {"x"} %a out_sharding=<@m, [{"x"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{}, {}]>}) {
  // expected-error @below {{overlaps with result unreduced axes}}
  sdy.all_reduce {"x"} %a out_sharding=<@m, [{}, {}], unreduced={"x"}> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{overlapping source/target dimensions}}
  sdy.all_to_all [{"x"}: 0->0] %a out_sharding=<@m, [{"x"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{on dimension 0: 4 != 2}}
  sdy.collective_permute %a out_sharding=<@m, [{"y"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{in_unreduced_axes + sharded_to_unreduced_axes}}
  sdy.sharded_to_unreduced [{"x"}, {}] %a out_sharding=<@m, [{}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t {sdy.sharding = #sdy.sharding<@m, [{"x"}, {}]>}) {
  // expected-error @below {{in_unreduced_axes + r2u_axes}}
  sdy.replicated_to_unreduced {"y"} %a out_sharding=<@m, [{"x"}, {}]> : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  stablehlo.abs %a : !t
  // expected-error @below {{to have a single user}}
  sdy.data_flow_edge %a : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  %0 = stablehlo.abs %a : !t
  // expected-error @below {{to be a result of call op}}
  sdy.func_data_flow_edge %0 : !t
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  // expected-error @below {{must have all manual axes come before free axes}}
  sdy.manual_computation(%a) in_shardings=[<@m, [{"y", "x"}, {}]>] out_shardings=[] manual_axes={"x"} (%b: tensor<4x8xf32>) {
    sdy.return
  } : (!t) -> ()
  return
}

// -----

!t = tensor<8x8xf32>
sdy.mesh @m = <["x"=2, "y"=4]>
func.func @f(%a: !t) {
  sdy.manual_computation(%a) in_shardings=[<@m, [{}, {}]>] out_shardings=[] manual_axes={"x"} (%b: !t) {
    // expected-error @below {{already bound by a parent sdy.manual_computation op}}
    sdy.sharding_constraint %b <@m, [{"x"}, {}]> : !t
    sdy.return
  } : (!t) -> ()
  return
}

// -----

!t = tensor<8xf32>
func.func @f(%a: !t) {
  // expected-error @below {{must be bound to the same mesh or an empty mesh}}
  sdy.manual_computation(%a) in_shardings=[<mesh<["x"=2]>, [{}]>] out_shardings=[<mesh<["y"=2]>, [{}]>] manual_axes={"x"} (%b: !t) {
    sdy.return %b : !t
  } : (!t) -> !t
  return
}
