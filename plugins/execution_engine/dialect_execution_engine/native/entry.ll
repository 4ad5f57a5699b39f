; The way into compiled code, and the way back from a failure.

; The thread's slot under the key points to a %call: room for the `jmp_buf` of any C library, the ledger, and the
; number of cores once the pool has counted them.
%call = type {[1024 x i8], ptr, i64}

declare ptr @pthread_getspecific(i64)
declare i32 @pthread_setspecific(i64, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define i32 @dialecta.enter(ptr %function, ptr %packed, ptr %ledger) {
  %call = alloca %call, align 16
  %ledger.at = getelementptr %call, ptr %call, i32 0, i32 1
  %cores.at = getelementptr %call, ptr %call, i32 0, i32 2
  store ptr %ledger, ptr %ledger.at
  store i64 0, ptr %cores.at
  %outer = call ptr @pthread_getspecific(i64 $key)
  call i32 @pthread_setspecific(i64 $key, ptr %call)
  %failure = call i32 @_setjmp(ptr %call)
  %is.first = icmp eq i32 %failure, 0
  br i1 %is.first, label %run, label %done
run:
  call void %function(ptr %packed)
  br label %done
done:
  call i32 @pthread_setspecific(i64 $key, ptr %outer)
  ret i32 %failure
}

define void @dialecta.leave(i32 %failure) {
  %call = call ptr @pthread_getspecific(i64 $key)
  %has.entered = icmp ne ptr %call, null
  br i1 %has.entered, label %jump, label %stay
jump:
  call void @_longjmp(ptr %call, i32 %failure)
  unreachable
stay:
  ret void
}

; Where this thread's call has its ledger and its number of cores. Null outside a call.
define ptr @dialecta.current() {
  %call = call ptr @pthread_getspecific(i64 $key)
  %fields = getelementptr %call, ptr %call, i32 0, i32 1
  %has.entered = icmp ne ptr %call, null
  %result = select i1 %has.entered, ptr %fields, ptr null
  ret ptr %result
}
