// RUN: dialecta-opt %s | FileCheck %s

// CHECK: !quant.uniform<i8:f32, 5.000000e-01:-3>, !quant.uniform<u8:bf16, 0.0039215686274509803>, !quant.uniform<u4:f32, 2.000000e+00:1>
func.func private @per_tensor(!quant.uniform<i8<-128:127>:f32, 0.5:-3>, !quant.uniform<u8:bf16, 0.0039215686274509803:0>, !quant.uniform<ui4:f32, 2.0:1>)

// CHECK: !quant.uniform<i8<-127:127>:f32:1, {5.000000e-01:3,2.000000e-02}>
func.func private @per_axis(tensor<4x2x!quant.uniform<i8<-127:127>:f32:1, {0.5:3, 0.02}>>)

!q = !quant.uniform<i8:f32, 0.5>
!rows = tensor<2x?x!quant.uniform<u8:f16:0, {0.5, 0.25:3}>>

// CHECK-LABEL: func @casts
func.func @casts(%x: f32, %t: tensor<2x?xf16>) {
  // CHECK: quant.qcast %arg0 : f32 to !quant.uniform<i8:f32, 5.000000e-01>
  %0 = quant.qcast %x : f32 to !q
  %1 = quant.dcast %0 : !q to f32
  %2 = quant.qcast %t : tensor<2x?xf16> to !rows
  // CHECK: to tensor<2x?xi8>
  %3 = quant.scast %2 : !rows to tensor<2x?xi8>
  %4 = quant.scast %3 : tensor<2x?xi8> to !rows
  return
}

// CHECK: @other_kinds(!quant.any<i8<-8:7>:f32>, !quant.any<u4>, !quant.calibrated<f32<-5.000000e-01:1.232100e+00>>)
func.func private @other_kinds(!quant.any<i8<-8:7>:f32>, !quant.any<u4>, !quant.calibrated<f32<-0.5:1.2321>>)

// CHECK: tensor<2x?x!quant.uniform<i8:f32:{0:1, 1:2}, {{[{][{]}}2.000000e+00:-10, 3.000000e-01}, {4.000000e+00, 5.000000e+00:40}}>>
func.func @blocks(%a: tensor<2x?xf32>) {
  quant.qcast %a : tensor<2x?xf32> to tensor<2x?x!quant.uniform<i8:f32:{0:1, 1:2}, {{2.0:-10, 0.3}, {4.0, 5.0:40}}>>
  return
}
