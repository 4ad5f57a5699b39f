// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-op-generic --mlir-print-debuginfo | dialecta-opt --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-debuginfo
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-debuginfo --mlir-print-local-scope --mlir-print-op-generic

// CHECK: {a = -1 : i8, b = 255 : ui8, c = -128 : si8, d = true, e = 340282366920938463463374607431768211455 : ui128, f = 16 : index, g = 0 : i0}
"t.integers"() {a = 255 : i8, b = 0xFF : ui8, c = -128 : si8, d = 1 : i1, e = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : ui128, f = 0x10 : index, g = 0 : i0} : () -> ()
// CHECK: {a = -0.000000e+00 : f32, b = 0x7FC00001 : f32, c = 1.000000e-01 : f64, d = 0.333333343 : f32, e = 0x7C00 : f16, f = 4.940660e-324 : f64}
"t.floats"() {a = -0.0 : f32, b = 0x7FC00001 : f32, c = 0.1, d = 0.333333333 : f32, e = 1.0e9 : f16, f = 5.0e-324} : () -> ()
// CHECK: {"a b" = "caf\C3\A9 \22\0A\FF\\", s = @"odd name"::@inner, t = "typed" : i32, u}
"t.strings"() {"a b" = "café \"\n\FF\\", s = @"odd name"::@inner, t = "typed" : i32, u = unit} : () -> ()
// CHECK: {a = [1, 2.500000e+00, 0x7FF0000000000000 : f64, 3 : i32, [], {k = i1}], b = array<i1: true, false>, c = array<f32: 1.500000e+00>, d = array<i64>}
"t.arrays"() {a = [1, 2.5, 0x7FF0000000000000 : f64, 3 : i32, [], {k = i1}], b = array<i1: true, false>, c = array<f32: 1.5>, d = array<i64>} : () -> ()
// CHECK: {a = dense<7> : tensor<2x2xi8>, b = dense<[true, false, true]> : vector<3xi1>, c = dense<[(1,-2), (3,4)]> : tensor<2xcomplex<i16>>, d = dense<> : tensor<2x0xf32>}
"t.dense"() {a = dense<[[7, 7], [7, 7]]> : tensor<2x2xi8>, b = dense<"0x05"> : vector<3xi1>, c = dense<[(1, -2), (3, 4)]> : tensor<2xcomplex<i16>>, d = dense<[[], []]> : tensor<2x0xf32>} : () -> ()
// CHECK: {a = dense<[1.000000e+00, -2.000000e+00]> : tensor<2xbf16>, b = dense<["x", "y"]> : tensor<2x!other.text>, c = dense<1> : tensor<4000000000x4000000000xi4>}
"t.more"() {a = dense<"0x803F00C0"> : tensor<2xbf16>, b = dense<["x", "y"]> : tensor<2x!other.text>, c = dense<1> : tensor<4000000000x4000000000xi4>} : () -> ()
// CHECK: {a = sparse<{{\[}}[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, b = sparse<> : tensor<3xf32>}
"t.sparse"() {a = sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, b = sparse<> : tensor<3xf32>} : () -> ()
// CHECK: "t.properties"() <{p = 1 : i64}> {o = #other.thing<1> : i8}
"t.properties"() <{p = 1}> {o = #other.thing<1> : i8} : () -> ()

// -----

// CHECK: #distinct = distinct[0]<1 : i64>
// CHECK-NEXT: #distinct1 = distinct[1]<1 : i64>
// CHECK-NEXT: #map = affine_map<(d0, d1)[s0] -> (d0 - d1 * 3, (d0 + s0) mod 4, d1 ceildiv 2)>
// CHECK-NEXT: #set = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 - 1 == 0)>
// CHECK: {a = #map, b = #set, c = [#distinct, #distinct1, #distinct], d = distinct[2]<>}
"t.aliased"() {a = affine_map<(i, j)[n] -> (i - 3 * j, (n + i) mod 4, j ceildiv 2)>, b = affine_set<(i)[n] : (i <= n, i == 1)>,
               c = [distinct[7]<1>, distinct[3]<1>, distinct[7]<1>], d = distinct[0]<>} : () -> ()

// -----

// CHECK: dense_resource<used> : tensor<2xi8>
// CHECK: used: "0x010000000102"
// CHECK-NOT: unused
// CHECK: flag: true
"t.resource"() {a = dense_resource<used> : tensor<2xi8>} : () -> ()
{-#
  dialect_resources: { builtin: { used: "0x010000000102", unused: "0x01000000" } },
  external_resources: { tool: { flag: true, text: "kept" } }
#-}
