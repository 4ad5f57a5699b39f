// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<2xf32>) {
  // expected-error @+2 {{specified tensor and buffer types match}}
  // expected-error @+1 {{element types do not match}}
  %0 = bufferization.to_tensor %m : memref<2xf32> to tensor<2xi32>
  return
}

// -----

func.func @f(%m: memref<2xf32>) {
  // expected-error @+2 {{specified tensor and buffer types match}}
  // expected-error @+1 {{shapes do not match}}
  %0 = bufferization.to_tensor %m : memref<2xf32> to tensor<3xf32>
  return
}
