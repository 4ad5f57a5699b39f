; The runner's clocks. They are native, so that reading one does not wait for the interpreter.

declare i32 @clock_gettime(i32, ptr)

define weak i64 @_mlir_ciface_nanoTime() {
  %time = alloca {i64, i64}
  call i32 @clock_gettime(i32 0, ptr %time)
  %rest.at = getelementptr i64, ptr %time, i64 1
  %seconds = load i64, ptr %time
  %rest = load i64, ptr %rest.at
  %whole = mul i64 %seconds, 1000000000
  %sum = add i64 %whole, %rest
  ret i64 %sum
}

define weak double @rtclock() {
  %nanoseconds = call i64 @_mlir_ciface_nanoTime()
  %real = sitofp i64 %nanoseconds to double
  %seconds = fdiv double %real, 1.0e9
  ret double %seconds
}
