; The buffers that a call has allocated, with their sizes, in a hash table that its threads share.
;
; Open addressing. A freed buffer keeps its entry, with the size -1, until the table is rebuilt. If there is no memory
; for a larger table, the buffer goes unrecorded and the call fails.

declare i32 @sched_yield()

%ledger = type {ptr, i64, i64, i64, i64}
%entry = type {ptr, i64}

; The buffer's entry, or the empty one that it would take.
define private ptr @find(ptr %entries, i64 %capacity, ptr %buffer) {
start:
  %address = ptrtoint ptr %buffer to i64
  %mixed = mul i64 %address, u0x9E3779B97F4A7C15
  %hash = lshr i64 %mixed, 32
  %mask = sub i64 %capacity, 1
  br label %probe
probe:
  %position = phi i64 [%hash, %start], [%next, %probe]
  %index = and i64 %position, %mask
  %entry = getelementptr %entry, ptr %entries, i64 %index
  %found = load ptr, ptr %entry
  %is.same = icmp eq ptr %found, %buffer
  %is.empty = icmp eq ptr %found, null
  %ends = or i1 %is.same, %is.empty
  %next = add i64 %index, 1
  br i1 %ends, label %done, label %probe
done:
  ret ptr %entry
}

define private i64 @put(ptr %ledger, ptr %buffer, i64 %size) {
  %capacity.at = getelementptr %ledger, ptr %ledger, i32 0, i32 1
  %used.at = getelementptr %ledger, ptr %ledger, i32 0, i32 2
  %live.at = getelementptr %ledger, ptr %ledger, i32 0, i32 3
  %entries = load ptr, ptr %ledger
  %capacity = load i64, ptr %capacity.at
  %entry = call ptr @find(ptr %entries, i64 %capacity, ptr %buffer)
  %size.at = getelementptr %entry, ptr %entry, i32 0, i32 1
  %old = load ptr, ptr %entry
  %old.size = load i64, ptr %size.at
  %is.new = icmp eq ptr %old, null
  %was.freed = icmp slt i64 %old.size, 0
  %was.absent = or i1 %is.new, %was.freed
  %is.freed = icmp slt i64 %size, 0
  store ptr %buffer, ptr %entry
  store i64 %size, ptr %size.at
  call void @count(ptr %used.at, i1 %is.new, i1 false)
  call void @count(ptr %live.at, i1 %was.absent, i1 %is.freed)
  %before = select i1 %is.new, i64 -1, i64 %old.size
  ret i64 %before
}

define private void @count(ptr %at, i1 %up, i1 %down) {
  %old = load i64, ptr %at
  %plus = zext i1 %up to i64
  %minus = zext i1 %down to i64
  %more = add i64 %old, %plus
  %new = sub i64 %more, %minus
  store i64 %new, ptr %at
  ret void
}

; Moves the live entries to a table that they fill by at most a quarter.
define private i1 @rebuild(ptr %ledger) noinline {
start:
  %capacity.at = getelementptr %ledger, ptr %ledger, i32 0, i32 1
  %used.at = getelementptr %ledger, ptr %ledger, i32 0, i32 2
  %live.at = getelementptr %ledger, ptr %ledger, i32 0, i32 3
  %old = load ptr, ptr %ledger
  %old.capacity = load i64, ptr %capacity.at
  %live = load i64, ptr %live.at
  %wanted = or i64 %live, 3
  %zeros = call i64 @llvm.ctlz(i64 %wanted, i1 false)
  %bits = sub i64 66, %zeros
  %capacity = shl i64 1, %bits
  %new = call ptr @calloc(i64 %capacity, i64 16)
  %has.room = icmp ne ptr %new, null
  br i1 %has.room, label %reset, label %done
reset:
  store ptr %new, ptr %ledger
  store i64 %capacity, ptr %capacity.at
  store i64 0, ptr %used.at
  store i64 0, ptr %live.at
  br label %test
test:
  %index = phi i64 [0, %reset], [%next, %read], [%next, %move]
  %has.more = icmp ult i64 %index, %old.capacity
  br i1 %has.more, label %read, label %drop
read:
  %next = add i64 %index, 1
  %buffer.at = getelementptr %entry, ptr %old, i64 %index
  %size.at = getelementptr %entry, ptr %old, i64 %index, i32 1
  %buffer = load ptr, ptr %buffer.at
  %size = load i64, ptr %size.at
  %is.used = icmp ne ptr %buffer, null
  %is.allocated = icmp sge i64 %size, 0
  %is.live = and i1 %is.used, %is.allocated
  br i1 %is.live, label %move, label %test
move:
  call i64 @put(ptr %ledger, ptr %buffer, i64 %size)
  br label %test
drop:
  call void @free(ptr %old)
  br label %done
done:
  ret i1 %has.room
}

; Enters a buffer, or with the size -1 strikes it out. Returns the size that it had, or -1.
define i64 @dialecta.record(ptr %ledger, ptr %buffer, i64 %size) {
  %capacity.at = getelementptr %ledger, ptr %ledger, i32 0, i32 1
  %used.at = getelementptr %ledger, ptr %ledger, i32 0, i32 2
  %lock = getelementptr %ledger, ptr %ledger, i32 0, i32 4
  br label %wait
wait:
  %was.locked = atomicrmw xchg ptr %lock, i64 1 acquire
  %is.ours = icmp eq i64 %was.locked, 0
  br i1 %is.ours, label %measure, label %yield
yield:
  call i32 @sched_yield()
  br label %wait
measure:
  %capacity = load i64, ptr %capacity.at
  %used = load i64, ptr %used.at
  %half = lshr i64 %capacity, 1
  %is.roomy = icmp ult i64 %used, %half
  br i1 %is.roomy, label %write, label %grow
grow:
  %has.room = call i1 @rebuild(ptr %ledger)
  br i1 %has.room, label %write, label %exhausted
write:
  %before = call i64 @put(ptr %ledger, ptr %buffer, i64 %size)
  store atomic i64 0, ptr %lock release, align 8
  ret i64 %before
exhausted:
  store atomic i64 0, ptr %lock release, align 8
  call void @dialecta.leave(i32 $out_of_memory)
  ret i64 -1
}

; The same for the ledger of this thread's call, if there is one.
define private i64 @note(ptr %buffer, i64 %size) {
  %fields = call ptr @dialecta.current()
  %has.entered = icmp ne ptr %fields, null
  %is.buffer = icmp ne ptr %buffer, null
  %applies = and i1 %has.entered, %is.buffer
  br i1 %applies, label %write, label %done
write:
  %ledger = load ptr, ptr %fields
  %before = call i64 @dialecta.record(ptr %ledger, ptr %buffer, i64 %size)
  ret i64 %before
done:
  ret i64 -1
}
