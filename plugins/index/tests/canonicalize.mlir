// RUN: dialecta-opt %s --canonicalize | FileCheck %s

func.func @constants() -> (index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index) {
  %a = index.constant 23
  %b = index.constant 5
  %r0 = index.add %a, %b
  %r1 = index.sub %a, %b
  %r2 = index.mul %a, %b
  %r3 = index.divs %a, %b
  %r4 = index.divu %a, %b
  %r5 = index.ceildivs %a, %b
  %r6 = index.ceildivu %a, %b
  %r7 = index.floordivs %a, %b
  %r8 = index.rems %a, %b
  %r9 = index.remu %a, %b
  %r10 = index.maxs %a, %b
  %r11 = index.maxu %a, %b
  %r12 = index.mins %a, %b
  %r13 = index.minu %a, %b
  %r14 = index.shl %a, %b
  %r15 = index.shrs %a, %b
  %r16 = index.shru %a, %b
  %r17 = index.and %a, %b
  %r18 = index.or %a, %b
  %r19 = index.xor %a, %b
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15, %r16, %r17, %r18, %r19 : index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index
}
// CHECK-LABEL: func @constants(
// CHECK-NEXT: %idx28 = index.constant 28
// CHECK-NEXT: %idx18 = index.constant 18
// CHECK-NEXT: %idx115 = index.constant 115
// CHECK-NEXT: %idx4 = index.constant 4
// CHECK-NEXT: %idx5 = index.constant 5
// CHECK-NEXT: %idx3 = index.constant 3
// CHECK-NEXT: %idx23 = index.constant 23
// CHECK-NEXT: %idx736 = index.constant 736
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: return %idx28, %idx18, %idx115, %idx4, %idx4, %idx5, %idx5, %idx4, %idx3, %idx3, %idx23, %idx23, %idx5, %idx5, %idx736, %idx0, %idx0, %idx5, %idx23, %idx18 : index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index, index

func.func @negative() -> (index, index, index, index, index, index, index) {
  %a = index.constant -23
  %b = index.constant 5
  %r0 = index.divs %a, %b
  %r1 = index.ceildivs %a, %b
  %r2 = index.floordivs %a, %b
  %r3 = index.rems %a, %b
  %r4 = index.shrs %a, %b
  %r5 = index.divu %a, %b
  %r6 = index.shru %a, %b
  return %r0, %r1, %r2, %r3, %r4, %r5, %r6 : index, index, index, index, index, index, index
}
// CHECK-LABEL: func @negative(
// CHECK-NEXT: %idx-23 = index.constant -23
// CHECK-NEXT: %idx5 = index.constant 5
// CHECK-NEXT: %idx-4 = index.constant -4
// CHECK-NEXT: %idx-5 = index.constant -5
// CHECK-NEXT: %idx-3 = index.constant -3
// CHECK-NEXT: %idx-1 = index.constant -1
// CHECK-NEXT: %idx3689348814741910318 = index.constant 3689348814741910318
// CHECK-NEXT: %0 = index.shru %idx-23, %idx5
// CHECK-NEXT: return %idx-4, %idx-4, %idx-5, %idx-3, %idx-1, %idx3689348814741910318, %0 : index, index, index, index, index, index, index

func.func @undefined_or_dependent_on_the_width() -> (index, index, index, index, i1) {
  %big = index.constant 4294967296
  %zero = index.constant 0
  %n = index.constant 32
  %r0 = index.divs %n, %zero
  %r1 = index.shl %n, %n
  %r2 = index.maxu %big, %n
  %r3 = index.divu %big, %n
  %r4 = index.cmp eq(%big, %zero)
  return %r0, %r1, %r2, %r3, %r4 : index, index, index, index, i1
}
// CHECK-LABEL: func @undefined_or_dependent_on_the_width(
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %idx32 = index.constant 32
// CHECK-NEXT: %0 = index.divs %idx32, %idx0
// CHECK-NEXT: %1 = index.shl %idx32, %idx32
// CHECK-NEXT: %2 = index.maxu %idx4294967296, %idx32
// CHECK-NEXT: %3 = index.divu %idx4294967296, %idx32
// CHECK-NEXT: %4 = index.cmp eq(%idx4294967296, %idx0)
// CHECK-NEXT: return %0, %1, %2, %3, %4 : index, index, index, index, i1

func.func @identities(%x: index) -> (index, index, index, index, i1) {
  %zero = index.constant 0
  %one = index.constant 1
  %r0 = index.add %zero, %x
  %r1 = index.sub %x, %zero
  %r2 = index.mul %x, %one
  %r3 = index.mul %x, %zero
  %r4 = index.cmp ule(%x, %x)
  return %r0, %r1, %r2, %r3, %r4 : index, index, index, index, i1
}
// CHECK-LABEL: func @identities(
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: return %arg0, %arg0, %arg0, %idx0, %true : index, index, index, index, i1

func.func @merged_constants(%x: index) -> (index, index, index) {
  %a = index.constant 3
  %b = index.constant 4
  %sum = index.add %a, %x
  %least = index.mins %x, %b
  %r0 = index.add %sum, %b
  %r1 = index.mins %least, %a
  %r2 = index.mul %sum, %b
  return %r0, %r1, %r2 : index, index, index
}
// CHECK-LABEL: func @merged_constants(
// CHECK-NEXT: %idx7 = index.constant 7
// CHECK-NEXT: %idx3 = index.constant 3
// CHECK-NEXT: %idx4 = index.constant 4
// CHECK-NEXT: %0 = index.add %arg0, %idx3
// CHECK-NEXT: %1 = index.add %arg0, %idx7
// CHECK-NEXT: %2 = index.mins %arg0, %idx3
// CHECK-NEXT: %3 = index.mul %0, %idx4
// CHECK-NEXT: return %1, %2, %3 : index, index, index

func.func @comparison_with_a_bound(%x: index) -> (i1, i1, i1, i1) {
  %a = index.constant 3
  %b = index.constant 4
  %m = index.maxs %x, %b
  %r0 = index.cmp sgt(%m, %a)
  %r1 = index.cmp eq(%m, %a)
  %r2 = index.cmp ult(%m, %b)
  %r3 = index.cmp sgt(%m, %b)
  return %r0, %r1, %r2, %r3 : i1, i1, i1, i1
}
// CHECK-LABEL: func @comparison_with_a_bound(
// CHECK-NEXT: %false = index.bool.constant false
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx4 = index.constant 4
// CHECK-NEXT: %0 = index.maxs %arg0, %idx4
// CHECK-NEXT: %1 = index.cmp sgt(%0, %idx4)
// CHECK-NEXT: return %true, %false, %false, %1 : i1, i1, i1, i1

func.func @difference_is_zero(%x: index, %y: index) -> (i1, i1) {
  %zero = index.constant 0
  %d = index.sub %x, %y
  %r0 = index.cmp eq(%d, %zero)
  %r1 = index.cmp ne(%zero, %d)
  return %r0, %r1 : i1, i1
}
// CHECK-LABEL: func @difference_is_zero(
// CHECK-NEXT: %0 = index.cmp eq(%arg0, %arg1)
// CHECK-NEXT: %1 = index.cmp ne(%arg1, %arg0)
// CHECK-NEXT: return %0, %1 : i1, i1

func.func @casts() -> (index, index, i1, i32) {
  %c = arith.constant -1 : i8
  %i = index.constant 3
  %r0 = index.casts %c : i8 to index
  %r1 = index.castu %c : i8 to index
  %r2 = index.casts %i : index to i1
  %r3 = index.casts %i : index to i32
  return %r0, %r1, %r2, %r3 : index, index, i1, i32
}
// CHECK-LABEL: func @casts(
// CHECK-NEXT: %idx3 = index.constant 3
// CHECK-NEXT: %idx-1 = index.constant -1
// CHECK-NEXT: %idx255 = index.constant 255
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %0 = index.casts %idx3 : index to i32
// CHECK-NEXT: return %idx-1, %idx255, %true, %0 : index, index, i1, i32
