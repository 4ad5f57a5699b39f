// RUN: dialecta-opt %s --symbol-dce --allow-unregistered-dialect | FileCheck %s
// RUN: dialecta-opt %s --symbol-dce --allow-unregistered-dialect | FileCheck %s --check-prefix=GONE

// GONE-NOT: dead

func.func private @dead_declaration()
func.func nested @dead_nested()

func.func private @dead_ping() {
  call @dead_pong() : () -> ()
  return
}
func.func private @dead_pong() {
  call @dead_ping() : () -> ()
  return
}

// CHECK: func private @leaf
func.func private @leaf()
// CHECK: func private @middle
func.func private @middle() {
  call @leaf() : () -> ()
  return
}
// CHECK: func private @in_attribute
func.func private @in_attribute()
// CHECK: func @main
func.func @main() attributes {demo.deep = [{it = @in_attribute}], demo.missing = @nowhere} {
  call @middle() : () -> ()
  return
}

// CHECK: module @library
module @library attributes {sym_visibility = "private"} {
  // CHECK-NEXT: func nested @exported
  func.func nested @exported()
  func.func nested @dead_export()
  func.func private @dead_inside()
}
"demo.use"() {it = @library::@exported} : () -> ()

module @dead_library attributes {sym_visibility = "private"} {
  func.func @f() { return }
}
