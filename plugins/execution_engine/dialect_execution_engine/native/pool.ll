; The process's pool of threads, which runs one parallel loop at a time.
;
; The thread that reaches a loop owns the pool, offers seats, and starts on the work itself. It waits only for workers
; that have taken a seat, so one that is asleep, descheduled or lost in a fork delays nothing.

; A loop's iterations are split into units of `grain`.
;           body context count grain threads ledger failure
%job = type {ptr, ptr, i64, i64, i64, ptr, i64}
;             context begin end
%chunk = type {ptr, i64, i64}
; What workers take over from the owner: its set of cores, and its floating-point modes.
%settings = type {[128 x i64], [4 x i64]}

@job = private global %job zeroinitializer, align 128
; The units that are left: the first in the low half, and the one after the last in the high half.
@left = private global i64 0, align 128
; The free seats in the high half, and the taken ones in the low half.
@seats = private global i32 0, align 128
@sleepers = private global i32 0, align 128
@owner.sleeps = private global i32 0
@settings = private global %settings zeroinitializer
@settings.version = private global i64 0
@owned = private global i32 0, align 128
@workers = private global i64 0

declare i32 @dialecta.enter(ptr, ptr, ptr)
declare void @dialecta.leave(i32)
declare ptr @dialecta.current()
declare i64 @syscall(i64, ...)
declare i32 @clock_gettime(i32, ptr)
declare i32 @sched_getaffinity(i32, i64, ptr)
declare i32 @sched_setaffinity(i32, i64, ptr)
declare i32 @__sched_cpucount(i64, ptr)
declare i32 @fegetmode(ptr)
declare i32 @fesetmode(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @sigfillset(ptr)
declare i32 @pthread_sigmask(i32, ptr, ptr)

define private void @sleep(ptr %word, i32 %while) {
  call i64 (i64, ...) @syscall(i64 $futex, ptr %word, i32 128, i32 %while, ptr null)
  ret void
}

define private void @wake(ptr %word, i32 %count) {
  call i64 (i64, ...) @syscall(i64 $futex, ptr %word, i32 129, i32 %count)
  ret void
}

define private i64 @nanoseconds() noinline {
  %time = alloca {i64, i64}
  call i32 @clock_gettime(i32 1, ptr %time)
  %rest.at = getelementptr i64, ptr %time, i64 1
  %seconds = load i64, ptr %time
  %rest = load i64, ptr %rest.at
  %whole = mul i64 %seconds, 1000000000
  %sum = add i64 %whole, %rest
  ret i64 %sum
}

; Watches the seats for a short while. Returns whether they are no longer as they were `seen`.
define private i1 @spin(i32 %seen) noinline {
start:
  %began = call i64 @nanoseconds()
  br label %look
look:
  %turn = phi i8 [0, %start], [%next, %pause], [0, %time]
  %seats = load atomic i32, ptr @seats monotonic, align 4
  %has.changed = icmp ne i32 %seats, %seen
  br i1 %has.changed, label %done, label %pause
pause:
  $pause
  %next = add i8 %turn, 1
  %is.due = icmp eq i8 %next, 32
  br i1 %is.due, label %time, label %look
time:
  %now = call i64 @nanoseconds()
  %spent = sub i64 %now, %began
  %is.patient = icmp ult i64 %spent, $spin_nanoseconds
  br i1 %is.patient, label %look, label %done
done:
  ret i1 %has.changed
}

; Runs chunks until none is left. They shrink towards the end, so that the threads finish together. The owner takes
; them from the front and workers from the back, so that from loop to loop a core mostly sees the same data.
;
; The failure of the earliest chunk is kept, and only later chunks are skipped: it is the one that a single thread meets.
define private void @work(i1 %is.owner) noinline {
start:
  %chunk = alloca %chunk
  %begin.at = getelementptr %chunk, ptr %chunk, i32 0, i32 1
  %end.at = getelementptr %chunk, ptr %chunk, i32 0, i32 2
  %failure.at = getelementptr %job, ptr @job, i32 0, i32 6
  %job = load %job, ptr @job
  %body = extractvalue %job %job, 0
  %context = extractvalue %job %job, 1
  %count = extractvalue %job %job, 2
  %grain = extractvalue %job %job, 3
  %threads = extractvalue %job %job, 4
  %ledger = extractvalue %job %job, 5
  %shares = shl i64 %threads, 1
  store ptr %context, ptr %chunk
  br label %look
look:
  %left = load atomic i64, ptr @left monotonic, align 8
  %front = and i64 %left, u0xFFFFFFFF
  %back = lshr i64 %left, 32
  %remaining = sub i64 %back, %front
  %is.finished = icmp eq i64 %remaining, 0
  br i1 %is.finished, label %done, label %claim
claim:
  %share = udiv i64 %remaining, %shares
  %units = call i64 @llvm.umax(i64 %share, i64 1)
  %high.units = shl i64 %units, 32
  %without.front = add i64 %left, %units
  %without.back = sub i64 %left, %high.units
  %rest = select i1 %is.owner, i64 %without.front, i64 %without.back
  %exchange = cmpxchg ptr @left, i64 %left, i64 %rest monotonic monotonic
  %is.ours = extractvalue {i64, i1} %exchange, 1
  %new.back = sub i64 %back, %units
  %first = select i1 %is.owner, i64 %front, i64 %new.back
  %rank = shl i64 %first, 32
  %earliest = load atomic i64, ptr %failure.at monotonic, align 8
  %matters = icmp ult i64 %rank, %earliest
  %is.due = and i1 %is.ours, %matters
  br i1 %is.due, label %run, label %look
run:
  %after = add i64 %first, %units
  %begin = mul i64 %first, %grain
  %reach = mul i64 %after, %grain
  %end = call i64 @llvm.umin(i64 %reach, i64 %count)
  store i64 %begin, ptr %begin.at
  store i64 %end, ptr %end.at
  %failure = call i32 @dialecta.enter(ptr %body, ptr %chunk, ptr %ledger)
  %has.failed = icmp ne i32 %failure, 0
  br i1 %has.failed, label %report, label %look
report:
  %code = zext i32 %failure to i64
  %ranked = or i64 %rank, %code
  atomicrmw umin ptr %failure.at, i64 %ranked monotonic
  br label %look
done:
  ret void
}

define private ptr @worker(ptr %unused) {
start:
  %signals = alloca [128 x i64]
  %adopted.at = alloca i64
  store i64 0, ptr %adopted.at
  call i32 @sigfillset(ptr %signals)
  call i32 @pthread_sigmask(i32 0, ptr %signals, ptr null)
  br label %look
look:
  %seats = load atomic i32, ptr @seats monotonic, align 4
  %has.seat = icmp uge i32 %seats, 65536
  br i1 %has.seat, label %sit, label %wait
wait:
  %has.changed = call i1 @spin(i32 %seats)
  br i1 %has.changed, label %look, label %rest
rest:
  atomicrmw add ptr @sleepers, i32 1 seq_cst
  call void @sleep(ptr @seats, i32 %seats)
  atomicrmw sub ptr @sleepers, i32 1 seq_cst
  br label %look
sit:
  %with.us = sub i32 %seats, 65535
  %exchange = cmpxchg ptr @seats, i32 %seats, i32 %with.us acquire monotonic
  %is.seated = extractvalue {i32, i1} %exchange, 1
  br i1 %is.seated, label %compare, label %look
compare:
  %version = load i64, ptr @settings.version
  %adopted = load i64, ptr %adopted.at
  %is.current = icmp eq i64 %version, %adopted
  br i1 %is.current, label %run, label %adopt
adopt:
  store i64 %version, ptr %adopted.at
  call i32 @sched_setaffinity(i32 0, i64 1024, ptr @settings)
  call i32 @fesetmode(ptr getelementptr (%settings, ptr @settings, i32 0, i32 1))
  br label %run
run:
  call void @work(i1 false)
  atomicrmw and ptr @seats, i32 65535 monotonic
  atomicrmw sub ptr @seats, i32 1 seq_cst
  %owner.sleeps = load atomic i32, ptr @owner.sleeps seq_cst, align 4
  %is.awaited = icmp ne i32 %owner.sleeps, 0
  br i1 %is.awaited, label %tell, label %look
tell:
  store atomic i32 0, ptr @owner.sleeps seq_cst, align 4
  call void @wake(ptr @owner.sleeps, i32 1)
  br label %look
}

; Notes this thread's settings for the workers, and returns the number of its cores.
define private i64 @publish.settings() noinline {
  %own = alloca %settings
  call void @llvm.memset.p0.i64(ptr %own, i8 0, i64 1056, i1 false)
  %modes = getelementptr %settings, ptr %own, i32 0, i32 1
  call i32 @sched_getaffinity(i32 0, i64 1024, ptr %own)
  call i32 @fegetmode(ptr %modes)
  %order = call i32 @memcmp(ptr %own, ptr @settings, i64 1056)
  %are.same = icmp eq i32 %order, 0
  br i1 %are.same, label %count, label %publish
publish:
  call void @llvm.memcpy.p0.p0.i64(ptr @settings, ptr %own, i64 1056, i1 false)
  %version = load i64, ptr @settings.version
  %next = add i64 %version, 1
  store i64 %next, ptr @settings.version
  br label %count
count:
  %cores = call i32 @__sched_cpucount(i64 1024, ptr %own)
  %wide = zext i32 %cores to i64
  %result = call i64 @llvm.umax(i64 %wide, i64 1)
  ret i64 %result
}

; If the system refuses a thread, the others do its share.
define private void @hire(i64 %wanted) {
start:
  %handle = alloca i64
  br label %test
test:
  %workers = load i64, ptr @workers
  %are.enough = icmp uge i64 %workers, %wanted
  br i1 %are.enough, label %done, label %create
create:
  %error = call i32 @pthread_create(ptr %handle, ptr null, ptr @worker, ptr null)
  %is.refused = icmp ne i32 %error, 0
  br i1 %is.refused, label %done, label %count
count:
  %more = add i64 %workers, 1
  store i64 %more, ptr @workers
  br label %test
done:
  ret void
}

; Withdraws the free seats, and waits for the workers that hold the others.
define private void @gather() {
  atomicrmw and ptr @seats, i32 65535 monotonic
  br label %look
look:
  %seated = load atomic i32, ptr @seats acquire, align 4
  %are.gone = icmp eq i32 %seated, 0
  br i1 %are.gone, label %done, label %wait
wait:
  %has.changed = call i1 @spin(i32 %seated)
  br i1 %has.changed, label %look, label %announce
announce:
  store atomic i32 1, ptr @owner.sleeps seq_cst, align 4
  %still = load atomic i32, ptr @seats seq_cst, align 4
  %have.just.gone = icmp eq i32 %still, 0
  br i1 %have.just.gone, label %look, label %rest
rest:
  call void @sleep(ptr @owner.sleeps, i32 1)
  br label %look
done:
  ret void
}

; Calls `body` with chunks that cover the iterations from 0 to `count`. With 0 `wanted` threads, it uses every core,
; unless there are fewer iterations than the `least` that pays.
define void @dialecta.parallel(ptr %body, ptr %context, i64 %count, i64 %least, i64 %wanted) {
start:
  %chunk = alloca %chunk
  %fields = call ptr @dialecta.current()
  %has.entered = icmp ne ptr %fields, null
  %is.divisible = icmp sge i64 %count, %least
  %may.share = and i1 %has.entered, %is.divisible
  %owned = load atomic i32, ptr @owned monotonic, align 4
  %seems.free = icmp eq i32 %owned, 0
  %is.worth.trying = and i1 %may.share, %seems.free
  br i1 %is.worth.trying, label %acquire, label %alone
acquire:
  %was.owned = atomicrmw xchg ptr @owned, i32 1 acquire
  %is.ours = icmp eq i32 %was.owned, 0
  br i1 %is.ours, label %recall, label %alone
recall:
  %cores.at = getelementptr i64, ptr %fields, i64 1
  %known = load i64, ptr %cores.at
  %is.first = icmp eq i64 %known, 0
  br i1 %is.first, label %ask, label %plan
ask:
  %counted = call i64 @publish.settings()
  store i64 %counted, ptr %cores.at
  br label %plan
plan:
  %cores = phi i64 [%known, %recall], [%counted, %ask]
  %wants.all = icmp eq i64 %wanted, 0
  %most = select i1 %wants.all, i64 %cores, i64 %wanted
  %threads = call i64 @llvm.umin(i64 %most, i64 %count)
  %helpers = sub i64 %threads, 1
  %has.help = icmp ne i64 %helpers, 0
  br i1 %has.help, label %offer, label %decline
decline:
  store atomic i32 0, ptr @owned release, align 4
  br label %alone
alone:
  %with.context = insertvalue %chunk zeroinitializer, ptr %context, 0
  %whole = insertvalue %chunk %with.context, i64 %count, 2
  store %chunk %whole, ptr %chunk
  call void %body(ptr %chunk)
  ret void
offer:
  call void @hire(i64 %helpers)
  %most.units = mul i64 %threads, $units_per_thread
  %last = sub i64 %count, 1
  %less.grain = udiv i64 %last, %most.units
  %grain = add i64 %less.grain, 1
  %last.unit = udiv i64 %last, %grain
  %units = add i64 %last.unit, 1
  %left = shl i64 %units, 32
  %ledger = load ptr, ptr %fields
  %job.0 = insertvalue %job poison, ptr %body, 0
  %job.1 = insertvalue %job %job.0, ptr %context, 1
  %job.2 = insertvalue %job %job.1, i64 %count, 2
  %job.3 = insertvalue %job %job.2, i64 %grain, 3
  %job.4 = insertvalue %job %job.3, i64 %threads, 4
  %job.5 = insertvalue %job %job.4, ptr %ledger, 5
  %job = insertvalue %job %job.5, i64 -1, 6
  store %job %job, ptr @job
  store atomic i64 %left, ptr @left monotonic, align 8
  %free.seats = trunc i64 %helpers to i32
  %seats = shl i32 %free.seats, 16
  store atomic i32 %seats, ptr @seats seq_cst, align 4
  %sleepers = load atomic i32, ptr @sleepers seq_cst, align 4
  %some.sleep = icmp ne i32 %sleepers, 0
  br i1 %some.sleep, label %rouse, label %run
rouse:
  call void @wake(ptr @seats, i32 %free.seats)
  br label %run
run:
  call void @work(i1 true)
  call void @gather()
  %failure = load i64, ptr getelementptr (%job, ptr @job, i32 0, i32 6)
  store atomic i32 0, ptr @owned release, align 4
  %has.failed = icmp ne i64 %failure, -1
  br i1 %has.failed, label %fail, label %done
fail:
  %code = trunc i64 %failure to i32
  call void @dialecta.leave(i32 %code)
  br label %done
done:
  ret void
}

; The child of a fork has none of the workers.
define void @dialecta.forget_workers() {
  store i64 0, ptr @workers
  store i32 0, ptr @seats
  store i32 0, ptr @sleepers
  store i32 0, ptr @owned
  ret void
}
