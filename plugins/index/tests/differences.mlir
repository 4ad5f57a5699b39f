// RUN: dialecta-opt %s --canonicalize | FileCheck %s
// DIFFERS: mlir-opt miscompiles these

// With x = 0 and y = 1 this is true, and x > y is not.
func.func @order_of_a_difference(%x: index, %y: index) -> i1 {
  %zero = index.constant 0
  %d = index.sub %x, %y
  %r0 = index.cmp ugt(%d, %zero)
  return %r0 : i1
}
// CHECK-LABEL: func @order_of_a_difference(
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %0 = index.sub %arg0, %arg1
// CHECK-NEXT: %1 = index.cmp ugt(%0, %idx0)
// CHECK-NEXT: return %1 : i1

func.func @ceiling_of_the_least_index() -> index {
  %a = index.constant -9223372036854775808
  %b = index.constant 2147483648
  %r0 = index.ceildivs %a, %b
  return %r0 : index
}
// CHECK-LABEL: func @ceiling_of_the_least_index(
// CHECK-NEXT: %idx-4294967296 = index.constant -4294967296
// CHECK-NEXT: return %idx-4294967296 : index
