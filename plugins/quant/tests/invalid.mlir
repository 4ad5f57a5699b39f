// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{both scalars or both tensors with matching shape}}
  quant.qcast %a : tensor<2xf32> to tensor<?x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @below {{must be scalar or tensor of floating-point}}
  quant.qcast %a : i8 to !quant.uniform<i8:f32, 0.5>
  return
}

// -----

func.func @f(%a: !quant.uniform<i8:f32, 0.5>) {
  // expected-error @below {{expected to match float type}}
  quant.dcast %a : !quant.uniform<i8:f32, 0.5> to f16
  return
}

// -----

func.func @f(%a: !quant.uniform<i8:f32, 0.5>) {
  // expected-error @below {{expected to match integer type}}
  quant.scast %a : !quant.uniform<i8:f32, 0.5> to i16
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @below {{input must be integer and result must be quantized}}
  quant.scast %a : i8 to i8
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{scalar types may not use per-axis quantization}}
  quant.qcast %a : f32 to !quant.uniform<i8:f32:0, {0.5}>
  return
}

// -----

func.func @f(%a: tensor<1xf32>) {
  // expected-error @below {{must be less than tensor rank}}
  quant.qcast %a : tensor<1xf32> to tensor<1x!quant.uniform<i8:f32:1, {0.5}>>
  return
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @below {{does not match number of scales}}
  quant.qcast %a : tensor<2xf32> to tensor<2x!quant.uniform<i8:f32:0, {0.5}>>
  return
}

// -----

// expected-error @below {{scale 1.000000e-09 out of expressed type range [5.960464e-08, 6.550400e+04]}}
func.func private @f(!quant.uniform<i8:f16, 1.0e-9>)
