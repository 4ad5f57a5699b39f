// RUN: dialecta-opt %s --canonicalize | FileCheck %s

// CHECK: (%[[SHADE:.*]]: !lamp.shade<of f32>, %[[LEVEL:.*]]: i8)
// CHECK-NEXT: %[[BULB:.*]] = lamp.light <warm> spare {count = 2 : i32} : !lamp.bulb<40>
// CHECK-NEXT: lamp.show(%[[BULB]], %[[SHADE]] : !lamp.bulb<40>, !lamp.shade<of f32>) at %[[LEVEL]] : i8
func.func @room(%shade: !lamp.shade<of f32>, %level: i8) {
  %unused = lamp.light <cold> : !lamp.bulb<60>
  %bulb = lamp.light <warm> spare {count = 2 : i32} : !lamp.bulb<40>
  %same = lamp.mix %bulb, %bulb : !lamp.bulb<40>
  lamp.show(%same, %shade : !lamp.bulb<40>, !lamp.shade<of f32>) at %level : i8 {}
  return
}
