// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s
// DIFFERS: mlir-opt has no StableHLO, and jaxlib has no quantized types.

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
