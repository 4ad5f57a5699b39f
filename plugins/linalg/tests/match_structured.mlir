// RUN: dialecta-opt %s --transform-interpreter --verify-diagnostics

func.func @ops(%a: tensor<4x6xf16>, %b: tensor<6x5xf16>, %c: tensor<4x5xf32>, %image: tensor<1x9x2xf32>,
               %filter: tensor<2x2x3xf32>, %out: tensor<1x3x3xf32>) {
  // expected-remark @below {{reduces over 6}}
  %product = linalg.matmul ins(%a, %b : tensor<4x6xf16>, tensor<6x5xf16>) outs(%c : tensor<4x5xf32>) -> tensor<4x5xf32>
  %sum = linalg.add ins(%c, %c : tensor<4x5xf32>, tensor<4x5xf32>) outs(%c : tensor<4x5xf32>) -> tensor<4x5xf32>
  // expected-remark @below {{strides by 3}}
  %conv = linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x9x2xf32>, tensor<2x2x3xf32>) outs(%out : tensor<1x3x3xf32>) -> tensor<1x3x3xf32>
  return
}

!op = !transform.any_op
!number = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @matmul(%op: !op {transform.readonly}) -> (!op, !number) {
    %depth = transform.match.structured %op : (!op) -> !number {
    ^bb0(%it: !op):
      transform.match.structured.input %it[all] {projected_permutation} : !op
      transform.match.structured.body %it {contraction = ["arith.mulf", "arith.addf"]} : !op
      transform.match.structured.dim %it[except(-1)] {parallel} : !op
      %size = transform.match.structured.dim %it[-1] {reduction} : (!op) -> !number
      transform.match.structured.yield %size : !number
    }
    transform.yield %op, %depth : !op, !number
  }
  transform.named_sequence @convolution(%op: !op {transform.readonly}) -> (!op, !number) {
    %stride = transform.match.structured %op : (!op) -> !number {
    ^bb0(%it: !op):
      %dims:8 = transform.match.structured.classify_convolution_dims %it
          : (!op) -> (!number, !number, !number, !number, !number, !number, !number, !number)
      transform.match.structured.yield %dims#6 : !number
    }
    transform.yield %op, %stride : !op, !number
  }
  transform.named_sequence @depth(%op: !op {transform.readonly}, %number: !number {transform.readonly}) {
    transform.debug.emit_param_as_remark %number, "reduces over" at %op : !number, !op
    transform.yield
  }
  transform.named_sequence @stride(%op: !op {transform.readonly}, %number: !number {transform.readonly}) {
    transform.debug.emit_param_as_remark %number, "strides by" at %op : !number, !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    transform.foreach_match in %root @matmul -> @depth, @convolution -> @stride : (!op) -> !op
    transform.yield
  }
}
