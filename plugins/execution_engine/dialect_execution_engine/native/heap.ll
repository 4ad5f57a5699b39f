; The allocator of compiled code: the process's own, with a cache of freed buffers in front of it.
;
; The C library gives a large buffer back to the system at once, and the next call would pay for each of its pages
; again. So capacities are rounded up to four steps in each power of two, and a freed buffer waits in the bin of its
; capacity, linked through its first word. A cache that would grow past its limit is emptied first.

%class = type {i64, ptr}

@bins = private global [256 x ptr] zeroinitializer
@cached = private global i64 0
@cache.lock = private global i32 0

declare ptr @calloc(i64, i64)
declare ptr @aligned_alloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

; The capacity for a size, and its bin, which is null for what is too large to keep.
define private %class @classify(i64 %size) {
  %last = call i64 @llvm.usub.sat(i64 %size, i64 1)
  %least = or i64 %last, 256
  %zeros = call i64 @llvm.ctlz(i64 %least, i1 false)
  %shift = sub i64 61, %zeros
  %step = lshr i64 %last, %shift
  %steps = add i64 %step, 1
  %rounded = shl i64 %steps, %shift
  %row = shl i64 %shift, 2
  %index = add i64 %row, %step
  %listed = getelementptr ptr, ptr @bins, i64 %index
  %fits = icmp ule i64 %size, $cache_limit
  %capacity = select i1 %fits, i64 %rounded, i64 %size
  %bin = select i1 %fits, ptr %listed, ptr null
  %half = insertvalue %class poison, i64 %capacity, 0
  %class = insertvalue %class %half, ptr %bin, 1
  ret %class %class
}

; Gives up after a while, since the holder may be descheduled, or may not have survived a fork.
define private i1 @lock.cache(ptr %bin) {
start:
  %is.kept = icmp ne ptr %bin, null
  br i1 %is.kept, label %try, label %no
try:
  %tries = phi i32 [0, %start], [%more, %again]
  %was.locked = atomicrmw xchg ptr @cache.lock, i32 1 acquire
  %is.ours = icmp eq i32 %was.locked, 0
  br i1 %is.ours, label %yes, label %again
again:
  %more = add i32 %tries, 1
  %is.patient = icmp ult i32 %more, 200
  br i1 %is.patient, label %try, label %no
yes:
  ret i1 true
no:
  ret i1 false
}

define private void @empty.cache() noinline {
start:
  store i64 0, ptr @cached
  br label %read
read:
  %index = phi i64 [0, %start], [%index, %drop], [%next, %advance]
  %bin = getelementptr ptr, ptr @bins, i64 %index
  %buffer = load ptr, ptr %bin
  %is.empty = icmp eq ptr %buffer, null
  br i1 %is.empty, label %advance, label %drop
drop:
  %rest = load ptr, ptr %buffer
  store ptr %rest, ptr %bin
  call void @free(ptr %buffer)
  br label %read
advance:
  %next = add i64 %index, 1
  %has.more = icmp ult i64 %next, 256
  br i1 %has.more, label %read, label %done
done:
  ret void
}

; Frees a buffer that had this size in a ledger. The size -1 is too large to keep.
define void @dialecta.release(ptr %buffer, i64 %size) {
  %class = call %class @classify(i64 %size)
  %capacity = extractvalue %class %class, 0
  %own.bin = extractvalue %class %class, 1
  %address = ptrtoint ptr %buffer to i64
  %excess = and i64 %address, 63
  %is.aligned = icmp eq i64 %excess, 0
  %bin = select i1 %is.aligned, ptr %own.bin, ptr null
  %is.locked = call i1 @lock.cache(ptr %bin)
  br i1 %is.locked, label %measure, label %drop
measure:
  %held = load i64, ptr @cached
  %wanted = add i64 %held, %capacity
  %has.room = icmp ule i64 %wanted, $cache_limit
  br i1 %has.room, label %keep, label %empty
empty:
  call void @empty.cache()
  br label %keep
keep:
  %total = phi i64 [%wanted, %measure], [%capacity, %empty]
  store i64 %total, ptr @cached
  %rest = load ptr, ptr %bin
  store ptr %rest, ptr %buffer
  store ptr %buffer, ptr %bin
  store atomic i32 0, ptr @cache.lock release, align 4
  ret void
drop:
  call void @free(ptr %buffer)
  ret void
}

; Lowered code does not test for null, so the call ends here.
define private ptr @allocated(ptr %buffer, i64 %size) noinline {
  %has.failed = icmp eq ptr %buffer, null
  br i1 %has.failed, label %fail, label %done
fail:
  call void @dialecta.leave(i32 $out_of_memory)
  br label %done
done:
  call i64 @note(ptr %buffer, i64 %size)
  ret ptr %buffer
}

define ptr @dialecta.aligned_alloc(i64 %wanted, i64 %size) {
  %class = call %class @classify(i64 %size)
  %capacity = extractvalue %class %class, 0
  %own.bin = extractvalue %class %class, 1
  %alignment = call i64 @llvm.umax(i64 %wanted, i64 64)
  %is.usual = icmp eq i64 %alignment, 64
  %bin = select i1 %is.usual, ptr %own.bin, ptr null
  %is.locked = call i1 @lock.cache(ptr %bin)
  br i1 %is.locked, label %look, label %fresh
look:
  %kept = load ptr, ptr %bin
  %is.empty = icmp eq ptr %kept, null
  br i1 %is.empty, label %miss, label %take
take:
  %rest = load ptr, ptr %kept
  store ptr %rest, ptr %bin
  %held = load i64, ptr @cached
  %total = sub i64 %held, %capacity
  store i64 %total, ptr @cached
  store atomic i32 0, ptr @cache.lock release, align 4
  br label %done
miss:
  store atomic i32 0, ptr @cache.lock release, align 4
  br label %fresh
fresh:
  %new = call ptr @aligned_alloc(i64 %alignment, i64 %capacity)
  br label %done
done:
  %buffer = phi ptr [%kept, %take], [%new, %fresh]
  %result = call ptr @allocated(ptr %buffer, i64 %size)
  ret ptr %result
}

define ptr @dialecta.malloc(i64 %size) {
  %buffer = call ptr @dialecta.aligned_alloc(i64 64, i64 %size)
  ret ptr %buffer
}

; LLVM makes this of a `malloc` that is filled with zeros.
define ptr @dialecta.calloc(i64 %count, i64 %each) {
  %size = call i64 @llvm.umul.fix.sat(i64 %count, i64 %each, i32 0)
  %buffer = call ptr @dialecta.malloc(i64 %size)
  %has.failed = icmp eq ptr %buffer, null
  %filled = select i1 %has.failed, i64 0, i64 %size
  call void @llvm.memset.p0.i64(ptr %buffer, i8 0, i64 %filled, i1 false)
  ret ptr %buffer
}

define ptr @dialecta.realloc(ptr %old, i64 %size) {
  %class = call %class @classify(i64 %size)
  %capacity = extractvalue %class %class, 0
  %old.size = call i64 @note(ptr %old, i64 -1)
  %buffer = call ptr @realloc(ptr %old, i64 %capacity)
  %has.failed = icmp eq ptr %buffer, null
  %remaining = select i1 %has.failed, ptr %old, ptr null
  call i64 @note(ptr %remaining, i64 %old.size)
  %result = call ptr @allocated(ptr %buffer, i64 %size)
  ret ptr %result
}

define void @dialecta.free(ptr %buffer) {
  %size = call i64 @note(ptr %buffer, i64 -1)
  call void @dialecta.release(ptr %buffer, i64 %size)
  ret void
}
