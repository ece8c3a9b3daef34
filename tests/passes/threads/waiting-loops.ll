; Which loops count their iterations, and come to the block "impatient" after many.
; RUN: vx-opt -passes=independent-threads %s | FileCheck %s --implicit-check-not=impatient:

declare i64 @__vx_csr(i32)

; CHECK-LABEL: define void @spin_lock(
; CHECK: impatient:
define void @spin_lock(ptr %lock) "vx-kernel" {
entry:
  br label %loop
loop:
  %swap = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %got = extractvalue { i32, i1 } %swap, 1
  br i1 %got, label %end, label %loop
end:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

; CHECK-LABEL: define void @lock_free_retry(
define void @lock_free_retry(ptr %cell, ptr %out) "vx-kernel" {
entry:
  br label %loop
loop:
  %seen = phi i32 [ 0, %entry ], [ %old, %loop ]
  %new = mul i32 %seen, 3
  %swap = cmpxchg ptr %cell, i32 %seen, i32 %new monotonic monotonic
  %old = extractvalue { i32, i1 } %swap, 0
  %same = icmp eq i32 %old, %seen
  br i1 %same, label %end, label %loop
end:
  store i32 %old, ptr %out
  ret void
}

; CHECK-LABEL: define void @expects_something_else(
; CHECK: impatient:
define void @expects_something_else(ptr %cell) "vx-kernel" {
entry:
  br label %loop
loop:
  %seen = phi i32 [ 0, %entry ], [ %old, %loop ]
  %open = and i32 %seen, -2
  %swap = cmpxchg ptr %cell, i32 %open, i32 1 monotonic monotonic
  %old = extractvalue { i32, i1 } %swap, 0
  %same = icmp eq i32 %old, %open
  br i1 %same, label %end, label %loop
end:
  store atomic i32 0, ptr %cell release, align 4
  ret void
}

; The parked lanes can do nothing that the first waits for.
; CHECK-LABEL: define void @waits_in_front_of_a_barrier(
define void @waits_in_front_of_a_barrier(ptr %flag, ptr %out) "vx-kernel" {
entry:
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %first = icmp eq i64 %thread, 0
  br i1 %first, label %loop, label %end
loop:
  %seen = load volatile i32, ptr %flag
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %end, label %loop
end:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 1, ptr %out
  ret void
}

; CHECK-LABEL: define i1 @peek(
define i1 @peek(ptr %flag) noinline {
  %value = load volatile i32, ptr %flag
  %set = icmp ne i32 %value, 0
  ret i1 %set
}

; CHECK-LABEL: define void @polls_through_a_call(
; CHECK-NOT: @peek
; CHECK: impatient:
define void @polls_through_a_call(ptr %flags) "vx-kernel" {
entry:
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %flag = getelementptr i32, ptr %flags, i64 %thread
  br label %loop
loop:
  %set = call i1 @peek(ptr %flag)
  br i1 %set, label %end, label %loop
end:
  %next = getelementptr i32, ptr %flag, i64 1
  store volatile i32 1, ptr %next
  ret void
}

; CHECK-LABEL: define void @other_kernels_keep_their_calls(
; CHECK-NEXT: call i1 @peek
define void @other_kernels_keep_their_calls(ptr %flag) "vx-kernel" {
  %set = call i1 @peek(ptr %flag)
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}
