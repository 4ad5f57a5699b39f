// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{a number needs a unit}}
%0 = toy.constant 1 : !toy.number<"">

// -----

%0 = toy.constant 1 : !toy.number<"m">
%1 = toy.constant 1 : !toy.number<"s">
// expected-error @+1 {{requires the same type for all operands and results}}
%2 = "toy.add"(%0, %1) : (!toy.number<"m">, !toy.number<"s">) -> !toy.number<"m">
