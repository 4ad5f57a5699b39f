// RUN: dialecta-opt %s | dialecta-opt | FileCheck %s
// RUN: dialecta-opt %s --mlir-print-op-generic | dialecta-opt | FileCheck %s

// CHECK: pdl.pattern @everything : benefit(3) attributes {note} {
pdl.pattern @everything : benefit(3) attributes {note} {
  %any = type
  // CHECK: type : i32
  %i32 = type : i32
  %rest = types
  %pair = types : [i1, f32]
  %x = operand
  %y = operand : %i32
  %more = operands : %pair
  %size = attribute : %i32
  // CHECK: attribute = 1 : i64 attributes {note}
  %one = attribute = 1 attributes {note}
  %inner = operation(%more : !pdl.range<value>) -> (%any, %rest : !pdl.type, !pdl.range<type>)
  %first = result 0 of %inner
  // CHECK: results 1 of %{{.*}} -> !pdl.range<value>
  %others = results 1 of %inner -> !pdl.range<value>
  %root = operation "toy.op"(%x, %y, %first : !pdl.value, !pdl.value, !pdl.value) {"size" = %size, "one" = %one}
  apply_native_constraint "odd"(%size : !pdl.attribute) {isNegated = true}
  %half = apply_native_constraint "halve"(%size : !pdl.attribute) : !pdl.attribute
  rewrite %root {
    %all = results of %inner
    %joined = range %x, %others, %all : !pdl.value, !pdl.range<value>, !pdl.range<value>
    // CHECK: range : !pdl.range<type>
    %none = range : !pdl.range<type>
    %made = apply_native_rewrite "make" : !pdl.operation
    apply_native_rewrite "log"(%made, %none : !pdl.operation, !pdl.range<type>)
    %new = operation "toy.new" {"size" = %half}
    replace %root with %new
    replace %inner with (%joined : !pdl.range<value>)
    erase %made
  }
}

// CHECK: pdl.pattern : benefit(0) {
pdl.pattern : benefit(0) {
  %root = operation
  // CHECK: rewrite with "external"(%0 : !pdl.operation)
  rewrite with "external"(%root : !pdl.operation)
}
