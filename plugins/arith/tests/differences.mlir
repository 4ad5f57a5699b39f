// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt miscompiles these, or makes invalid IR of them

func.func @lossy_round_trip(%x: index) -> index {
  %n = arith.index_cast %x : index to i8
  %r0 = arith.index_cast %n : i8 to index
  return %r0 : index
}
// CHECK-LABEL: func @lossy_round_trip(
// CHECK-NEXT: %0 = arith.index_cast %arg0 : index to i8
// CHECK-NEXT: %1 = arith.index_cast %0 : i8 to index
// CHECK-NEXT: return %1 : index

func.func @dynamic_shape(%x: tensor<?xi8>) -> tensor<?xi8> {
  %r0 = arith.xori %x, %x : tensor<?xi8>
  return %r0 : tensor<?xi8>
}
// CHECK-LABEL: func @dynamic_shape(
// CHECK-NEXT: %0 = arith.xori %arg0, %arg0 : tensor<?xi8>
// CHECK-NEXT: return %0 : tensor<?xi8>

func.func @no_infinity() -> f4E2M1FN {
  %c = arith.constant 0x7F800000 : f32
  %r0 = arith.truncf %c : f32 to f4E2M1FN
  return %r0 : f4E2M1FN
}
// CHECK-LABEL: func @no_infinity(
// CHECK-NEXT: %cst = arith.constant 0x7F800000 : f32
// CHECK-NEXT: %0 = arith.truncf %cst : f32 to f4E2M1FN
// CHECK-NEXT: return %0 : f4E2M1FN

// With x = -100 neither step overflows, but x + -56 does.
func.func @merged_constants_overflow(%x: i8) -> i8 {
  %c = arith.constant 100 : i8
  %a = arith.addi %x, %c overflow<nsw> : i8
  %r0 = arith.addi %a, %c overflow<nsw> : i8
  return %r0 : i8
}
// CHECK-LABEL: func @merged_constants_overflow(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %0 = arith.addi %arg0, %c-56_i8 : i8
// CHECK-NEXT: return %0 : i8

// With x = 65536 the second step drops only zeros.
func.func @merged_truncations(%x: i32) -> i8 {
  %a = arith.trunci %x : i32 to i16
  %r0 = arith.trunci %a overflow<nuw> : i16 to i8
  return %r0 : i8
}
// CHECK-LABEL: func @merged_truncations(
// CHECK-NEXT: %0 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT: return %0 : i8

func.func @sign_becomes_zeros(%x: i16) -> i8 {
  %c = arith.constant 8 : i16
  %a = arith.shrsi %x, %c : i16
  %r0 = arith.trunci %a overflow<nsw> : i16 to i8
  return %r0 : i8
}
// CHECK-LABEL: func @sign_becomes_zeros(
// CHECK-NEXT: %c8_i16 = arith.constant 8 : i16
// CHECK-NEXT: %0 = arith.shrui %arg0, %c8_i16 : i16
// CHECK-NEXT: %1 = arith.trunci %0 : i16 to i8
// CHECK-NEXT: return %1 : i8

// 2^60 + 2^36 + 1 rounds down in two steps, and up in one.
func.func @double_rounding(%x: i64) -> f32 {
  %a = arith.sitofp %x : i64 to f64
  %r0 = arith.truncf %a : f64 to f32
  return %r0 : f32
}
// CHECK-LABEL: func @double_rounding(
// CHECK-NEXT: %0 = arith.sitofp %arg0 : i64 to f64
// CHECK-NEXT: %1 = arith.truncf %0 : f64 to f32
// CHECK-NEXT: return %1 : f32

func.func @high_half_of_an_index(%x: index) -> index {
  %c = arith.constant 1 : index
  %p:2 = arith.mulsi_extended %x, %c : index
  %r0 = arith.addi %p#0, %p#1 : index
  return %r0 : index
}
// CHECK-LABEL: func @high_half_of_an_index(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %c1 : index
// CHECK-NEXT: %0 = arith.addi %low, %high : index
// CHECK-NEXT: return %0 : index

func.func @scale_has_no_sign() -> f8E8M0FNU {
  %c = arith.constant 2.0 : f8E8M0FNU
  %r0 = arith.negf %c : f8E8M0FNU
  return %r0 : f8E8M0FNU
}
// CHECK-LABEL: func @scale_has_no_sign(
// CHECK-NEXT: %cst = arith.constant 2.000000e+00 : f8E8M0FNU
// CHECK-NEXT: %0 = arith.negf %cst : f8E8M0FNU
// CHECK-NEXT: return %0 : f8E8M0FNU

// -0 comes back as 0, and 1000 becomes NaN.
func.func @formats_that_lack_a_value(%x: f4E2M1FN, %n: i16) -> (f4E2M1FN, i1) {
  %wide = arith.extf %x : f4E2M1FN to f8E4M3FNUZ
  %back = arith.truncf %wide : f8E4M3FNUZ to f4E2M1FN
  %three = arith.constant 3.0 : f8E4M3FN
  %converted = arith.sitofp %n : i16 to f8E4M3FN
  %more = arith.cmpf ogt, %converted, %three : f8E4M3FN
  return %back, %more : f4E2M1FN, i1
}
// CHECK-LABEL: func @formats_that_lack_a_value(
// CHECK: arith.truncf
// CHECK: arith.cmpf
