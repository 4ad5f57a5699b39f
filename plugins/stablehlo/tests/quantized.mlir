// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// DIFFERS: mlir-opt has no StableHLO; test_against_jaxlib.py compares with jaxlib.

!q = tensor<2x!quant.uniform<i8:f32, 0.5:3>>
!r = tensor<2x!quant.uniform<i8:f32, 0.25>>

func.func @quantized(%x: tensor<2xf32>) -> tensor<2xf32> {
  // CHECK: -> tensor<2x!quant.uniform<i8:f32, 5.000000e-01:3>>
  %0 = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> !q
  // CHECK: stablehlo.constant() <{value = dense<[1, 2]> : tensor<2xi8>}> : () -> tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>
  %1 = stablehlo.constant() {value = dense<[1, 2]> : tensor<2xi8>} : () -> !r
  %2 = stablehlo.multiply %0, %1 : (!q, !r) -> !q
  %3 = stablehlo.uniform_dequantize %2 : (!q) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}

!columns = tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
!rows = tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
!deep = tensor<1x2x2x!quant.uniform<i8:f32:2, {0.5, 0.25}>>

// CHECK-LABEL: func @per_axis
func.func @per_axis(%x: tensor<2xf32>, %q: !q, %w: !rows) {
  %0 = stablehlo.transpose %w, dims = [1, 0] : (!rows) -> !columns
  %1 = stablehlo.add %0, %0 : !columns
  %2 = stablehlo.reshape %1 : (!columns) -> !deep
  %3 = stablehlo.broadcast_in_dim %1, dims = [1, 2] : (!columns) -> !deep
  %4 = stablehlo.dot_general %x, %1, contracting_dims = [0] x [0] : (tensor<2xf32>, !columns) -> tensor<2xf32>
  %5 = stablehlo.dot_general %q, %1, contracting_dims = [0] x [0] : (!q, !columns) -> !r
  %6 = stablehlo.uniform_dequantize %w : (!rows) -> tensor<2x2xf32>
  return
}
