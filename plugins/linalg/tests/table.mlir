// RUN: dialecta-opt %s | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic --mlir-print-debuginfo | FileCheck %s --check-prefix=GENERIC
// RUN: dialecta-opt %s --linalg-generalize-named-ops | FileCheck %s --check-prefix=GENERALIZED

// Every op of the table. The comparison with mlir-opt checks its maps and its body.

// CHECK-LABEL: func @table
// CHECK: linalg.conv_1d_nwc_wcf {dilations = dense<3> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(
// GENERIC: linalg.memoized_indexing_maps
// GENERALIZED: affine_map<(d0, d1, d2, d3, d4) -> (d0, d1 * 2 + d3 * 3, d4)>
// GENERALIZED-NOT: linalg.{{conv|pooling|add|dot}}

!a0 = memref<i8>
!r0 = memref<i32>
!a1 = memref<?xi8>
!r1 = memref<?xi32>
!a2 = memref<?x?xi8>
!r2 = memref<?x?xi32>
!a3 = memref<?x?x?xi8>
!r3 = memref<?x?x?xi32>
!a4 = memref<?x?x?x?xi8>
!r4 = memref<?x?x?x?xi32>
!a5 = memref<?x?x?x?x?xi8>
!r5 = memref<?x?x?x?x?xi32>
!a6 = memref<?x?x?x?x?x?xi8>
!r6 = memref<?x?x?x?x?x?xi32>
!f = memref<?xf32>

func.func @table(%a0: !a0, %a1: !a1, %a2: !a2, %a3: !a3, %a4: !a4, %a5: !a5, %a6: !a6,
                 %r0: !r0, %r1: !r1, %r2: !r2, %r3: !r3, %r4: !r4, %r5: !r5, %r6: !r6,
                 %f: !f, %mask: memref<?xi1>, %z: i32, %d: f64) {
  linalg.dot ins(%a1, %a1 : !a1, !a1) outs(%r0 : !r0)
  linalg.matvec ins(%a2, %a1 : !a2, !a1) outs(%r1 : !r1)
  linalg.vecmat ins(%a1, %a2 : !a1, !a2) outs(%r1 : !r1)
  linalg.batch_matvec ins(%a3, %a2 : !a3, !a2) outs(%r2 : !r2)
  linalg.batch_vecmat ins(%a2, %a3 : !a2, !a3) outs(%r2 : !r2)
  linalg.mmt4d ins(%a4, %a4 : !a4, !a4) outs(%r4 : !r4)
  linalg.batch_mmt4d ins(%a5, %a5 : !a5, !a5) outs(%r5 : !r5)
  linalg.quantized_matmul ins(%a2, %a2, %z, %z : !a2, !a2, i32, i32) outs(%r2 : !r2)
  linalg.quantized_batch_matmul ins(%a3, %a3, %z, %z : !a3, !a3, i32, i32) outs(%r3 : !r3)
  linalg.conv_1d ins(%a1, %a1 : !a1, !a1) outs(%r1 : !r1)
  linalg.conv_2d ins(%a2, %a2 : !a2, !a2) outs(%r2 : !r2)
  linalg.conv_3d ins(%a3, %a3 : !a3, !a3) outs(%r3 : !r3)
  linalg.fill_rng_2d ins(%d, %d, %z : f64, f64, i32) outs(%r2 : !r2)
  linalg.conv_1d_nwc_wcf {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a3 : !a3, !a3) outs(%r3 : !r3)
  linalg.conv_1d_ncw_fcw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a3 : !a3, !a3) outs(%r3 : !r3)
  linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4 : !a4, !a4) outs(%r4 : !r4)
  linalg.conv_2d_nhwc_hwcf_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4, %z, %z : !a4, !a4, i32, i32) outs(%r4 : !r4)
  linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4 : !a4, !a4) outs(%r4 : !r4)
  linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4, %z, %z : !a4, !a4, i32, i32) outs(%r4 : !r4)
  linalg.conv_2d_nchw_fchw {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4 : !a4, !a4) outs(%r4 : !r4)
  linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4, %z, %z : !a4, !a4, i32, i32) outs(%r4 : !r4)
  linalg.conv_2d_ngchw_fgchw {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a5, %a5 : !a5, !a5) outs(%r5 : !r5)
  linalg.conv_2d_ngchw_gfchw {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a5, %a5 : !a5, !a5) outs(%r5 : !r5)
  linalg.conv_2d_ngchw_gfchw_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a5, %a5, %z, %z : !a5, !a5, i32, i32) outs(%r5 : !r5)
  linalg.conv_2d_nhwgc_gfhwc {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a5, %a5 : !a5, !a5) outs(%r5 : !r5)
  linalg.conv_2d_nhwgc_gfhwc_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a5, %a5, %z, %z : !a5, !a5, i32, i32) outs(%r5 : !r5)
  linalg.conv_3d_ndhwc_dhwcf {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a5 : !a5, !a5) outs(%r5 : !r5)
  linalg.conv_3d_ndhwc_dhwcf_q {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a5, %z, %z : !a5, !a5, i32, i32) outs(%r5 : !r5)
  linalg.conv_3d_ncdhw_fcdhw {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a5 : !a5, !a5) outs(%r5 : !r5)
  linalg.depthwise_conv_1d_nwc_wc {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a2 : !a3, !a2) outs(%r3 : !r3)
  linalg.depthwise_conv_1d_ncw_cw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a2 : !a3, !a2) outs(%r3 : !r3)
  linalg.depthwise_conv_1d_nwc_wcm {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a3 : !a3, !a3) outs(%r4 : !r4)
  linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a3 : !a4, !a3) outs(%r4 : !r4)
  linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a3, %z, %z : !a4, !a3, i32, i32) outs(%r4 : !r4)
  linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a3 : !a4, !a3) outs(%r4 : !r4)
  linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4 : !a4, !a4) outs(%r5 : !r5)
  linalg.depthwise_conv_2d_nhwc_hwcm_q {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a4, %z, %z : !a4, !a4, i32, i32) outs(%r5 : !r5)
  linalg.depthwise_conv_3d_ndhwc_dhwc {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a4 : !a5, !a4) outs(%r5 : !r5)
  linalg.depthwise_conv_3d_ncdhw_cdhw {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a4 : !a5, !a4) outs(%r5 : !r5)
  linalg.depthwise_conv_3d_ndhwc_dhwcm {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a5 : !a5, !a5) outs(%r6 : !r6)
  linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a3, %a1 : !a3, !a1) outs(%r3 : !r3)
  linalg.pooling_nhwc_sum {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_nhwc_max {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_nhwc_min {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_nchw_sum {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_nchw_max {strides = dense<[2, 4]> : tensor<2xi64>, dilations = dense<[3, 5]> : tensor<2xi64>} ins(%a4, %a2 : !a4, !a2) outs(%r4 : !r4)
  linalg.pooling_ndhwc_sum {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a3 : !a5, !a3) outs(%r5 : !r5)
  linalg.pooling_ndhwc_max {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a3 : !a5, !a3) outs(%r5 : !r5)
  linalg.pooling_ndhwc_min {strides = dense<[2, 4, 6]> : tensor<3xi64>, dilations = dense<[3, 5, 7]> : tensor<3xi64>} ins(%a5, %a3 : !a5, !a3) outs(%r5 : !r5)
  linalg.exp ins(%f : !f) outs(%f : !f)
  linalg.log ins(%f : !f) outs(%f : !f)
  linalg.abs ins(%f : !f) outs(%f : !f)
  linalg.ceil ins(%f : !f) outs(%f : !f)
  linalg.floor ins(%f : !f) outs(%f : !f)
  linalg.negf ins(%f : !f) outs(%f : !f)
  linalg.reciprocal ins(%f : !f) outs(%f : !f)
  linalg.round ins(%f : !f) outs(%f : !f)
  linalg.sqrt ins(%f : !f) outs(%f : !f)
  linalg.rsqrt ins(%f : !f) outs(%f : !f)
  linalg.square ins(%f : !f) outs(%f : !f)
  linalg.tanh ins(%f : !f) outs(%f : !f)
  linalg.erf ins(%f : !f) outs(%f : !f)
  linalg.add ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.sub ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.mul ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.div ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.div_unsigned ins(%r1, %r1 : !r1, !r1) outs(%r1 : !r1)
  linalg.max ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.min ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.powf ins(%f, %f : !f, !f) outs(%f : !f)
  linalg.select ins(%mask, %f, %f : memref<?xi1>, !f, !f) outs(%f : !f)
  return
}
