// RUN: dialecta-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{shows nothing}}
lamp.show( : ) {}

// -----

func.func @wide(%level: i32) {
  // expected-error @+1 {{must be a small integer}}
  lamp.show(%level : i32) at %level : i32 {}
  return
}
