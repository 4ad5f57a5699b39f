// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-op-generic --mlir-print-debuginfo | dialecta-opt --allow-unregistered-dialect --split-input-file | FileCheck %s
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-debuginfo
// RUN: dialecta-opt %s --allow-unregistered-dialect --split-input-file --mlir-print-debuginfo --mlir-print-local-scope --mlir-print-op-generic

// CHECK: (i0, i1, si7, ui128, i16777215, index, none)
"t.integers"() : () -> (i0, i1, si7, ui128, i16777215, index, none)
// CHECK: (f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E5M2, f8E5M2FNUZ, f8E8M0FNU)
"t.small"() : () -> (f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E5M2, f8E5M2FNUZ, f8E8M0FNU)
// CHECK: (bf16, f16, tf32, f32, f64, f80, f128, complex<f32>, complex<i8>)
"t.floats"() : () -> (bf16, f16, tf32, f32, f64, f80, f128, complex< f32 >, complex<i8>)
// CHECK: (vector<f32>, vector<2x[4]xi1>, tensor<0x?xindex>, tensor<*xf16>, tensor<0x8xi8, "sparse">)
"t.shaped"() : () -> (vector<f32>, vector<2 x [4] x i1>, tensor<0x?xindex>, tensor<*xf16>, tensor<0x8xi8, "sparse">)
// CHECK: (memref<4xf32>, memref<?xi8, strided<[?], offset: -3>, 2>, memref<*xf32, "gpu">, memref<2xmemref<f32>, 1 : i32>)
"t.memrefs"() : () -> (memref<4xf32, affine_map<(i) -> (i)>, 0>, memref<?xi8, strided<[?], offset: -3>, 2>, memref<*xf32, "gpu">, memref<2xmemref<f32>, 1 : i32>)
// CHECK: () -> ((tuple<>, tuple<i1, tuple<f32>>) -> (() -> ()))
"t.nested"() : () -> ((tuple<>, tuple<i1, tuple<f32>>) -> (() -> ()))
// CHECK: (!other.plain, !other.body<a -> [b, "c>"]>, !other<"quoted">, !other.pretty)
"t.unknown"() : () -> (!other.plain, !other.body<a -> [b, "c>"]>, !other<"quoted">, !other<pretty>)

// -----

!byte = i8
!long = tuple<!byte, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, memref<4xi8, affine_map<(i) -> (i * 2)>>>
// CHECK: #map = affine_map<(d0) -> (d0 * 2)>
// CHECK-NEXT: !tuple = tuple<i8, {{.*}}, memref<4xi8, #map>>
// CHECK: () -> (!tuple, tensor<2xi8>)
"t.aliases"() : () -> (!long, tensor<2x!byte>)
