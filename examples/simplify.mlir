// What `make demo` canonicalizes: a clamp with constants to fold, a repeated product, and a branch that is never taken.
func.func @clamped_area(%width: i32, %height: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %kilo = arith.constant 1024 : i32
  %limit = arith.muli %kilo, %kilo : i32
  %area = arith.muli %width, %height : i32
  %again = arith.muli %height, %width : i32
  %padded = arith.addi %again, %zero : i32
  %is_broken = arith.cmpi slt, %limit, %zero : i32
  cf.cond_br %is_broken, ^give_up, ^clamp
^give_up:
  return %zero : i32
^clamp:
  %is_large = arith.cmpi sgt, %area, %limit : i32
  %result = arith.select %is_large, %limit, %padded : i32
  return %result : i32
}
