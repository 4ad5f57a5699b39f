// RUN: dialecta-opt %s --inline --canonicalize --cse | FileCheck %s
// DIFFERS: mlir-opt has no StableHLO.

!v = tensor<4xf32>

func.func private @twice(%x: !v) -> !v {
  %two = stablehlo.constant dense<2.0> : !v
  %0 = stablehlo.multiply %two, %x : !v
  return %0 : !v
}

// CHECK-LABEL: func @shares_and_drops
// CHECK-NEXT: %cst = stablehlo.constant dense<2.000000e+00>
// CHECK-NEXT: %0 = stablehlo.multiply %arg0, %cst
// CHECK-NEXT: return %0, %0
func.func @shares_and_drops(%x: !v, %f: tensor<f32>) -> (!v, !v) {
  %0 = call @twice(%x) : (!v) -> !v
  %1 = call @twice(%x) : (!v) -> !v
  %sum = stablehlo.reduce(%x init: %f) applies stablehlo.add across dimensions = [0] : (!v, tensor<f32>) -> tensor<f32>
  %pure = stablehlo.custom_call @f(%x) {has_side_effect = false} : (!v) -> !v
  %pure_by_default = stablehlo.custom_call @f(%x) : (!v) -> !v
  return %0, %1 : !v, !v
}

// CHECK-LABEL: func @keeps_effects
// CHECK-NEXT: stablehlo.custom_call @log
// CHECK-NEXT: stablehlo.rng
// CHECK-NEXT: stablehlo.rng
// CHECK-NEXT: stablehlo.collective_permute
// CHECK-NEXT: stablehlo.case
// CHECK-NEXT: stablehlo.outfeed
func.func @keeps_effects(%x: !v, %f: tensor<f32>, %s: tensor<1xi32>, %i: tensor<i32>, %t: !stablehlo.token) {
  stablehlo.custom_call @log(%x) {has_side_effect = true} : (!v) -> ()
  %0 = stablehlo.rng %f, %f, %s, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> !v
  %1 = stablehlo.rng %f, %f, %s, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> !v
  %2 = "stablehlo.collective_permute"(%x) <{source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (!v) -> !v
  "stablehlo.case"(%i) ({
    %3 = "stablehlo.outfeed"(%x, %t) : (!v, !stablehlo.token) -> !stablehlo.token
    stablehlo.return
  }) : (tensor<i32>) -> ()
  return
}
