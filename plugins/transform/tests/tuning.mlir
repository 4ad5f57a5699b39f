// RUN: dialecta-opt %s --transform-interpreter --split-input-file --verify-diagnostics

module attributes {transform.with_named_sequence, dlti.map = #dlti.map<"cache" = #dlti.map<"line" = 64>>} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %way = transform.tune.knob<"way"> = 1 from options = [0, 1] -> !transform.param<i64>
    %size = transform.tune.alternatives<"size"> selected_region = %way : !transform.param<i64> -> !transform.any_param {
      %fixed = transform.param.constant 8 -> !transform.any_param
      transform.yield %fixed : !transform.any_param
    }, {
      %line = transform.dlti.query ["cache", "line"] at %root : (!transform.any_op) -> !transform.any_param
      transform.yield %line : !transform.any_param
    }
    // expected-remark @below {{64}}
    transform.debug.emit_param_as_remark %size : !transform.any_param
    // expected-error @below {{non-deterministic choice "open" is only resolved through providing a `selected` attr}}
    %open = transform.tune.knob<"open"> options = [true, false] -> !transform.any_param
    transform.yield
  }
}

// -----

// expected-error @below {{provided `selected` attribute is not an element of `options` array of attributes}}
%way = transform.tune.knob<"way"> = 2 from options = [0, 1] -> !transform.param<i64>
