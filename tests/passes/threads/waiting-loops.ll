; Which loops get the scheduler, whose header is the block "round".
; RUN: vx-opt -passes=independent-threads %s | FileCheck %s --implicit-check-not=round:

; CHECK-LABEL: @spin_lock(
; CHECK: round:
define void @spin_lock(ptr %lock) "vx-kernel" {
entry:
  br label %loop
loop:
  %swap = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %got = extractvalue { i32, i1 } %swap, 1
  br i1 %got, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @lock_free_retry(
define void @lock_free_retry(ptr %cell) "vx-kernel" {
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
  ret void
}

; CHECK-LABEL: @hash_probe(
define void @hash_probe(ptr %table) "vx-kernel" {
entry:
  br label %loop
loop:
  %slot = phi ptr [ %table, %entry ], [ %next, %loop ]
  %swap = cmpxchg ptr %slot, i32 0, i32 7 monotonic monotonic
  %got = extractvalue { i32, i1 } %swap, 1
  %next = getelementptr i32, ptr %slot, i64 1
  br i1 %got, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @peek(
define i1 @peek(ptr %flag) noinline {
  %value = load volatile i32, ptr %flag
  %set = icmp ne i32 %value, 0
  ret i1 %set
}

; CHECK-LABEL: @polls_through_a_call(
; CHECK-NOT: @peek
; CHECK: round:
define void @polls_through_a_call(ptr %flag) "vx-kernel" {
entry:
  br label %loop
loop:
  %set = call i1 @peek(ptr %flag)
  br i1 %set, label %end, label %loop
end:
  ret void
}

; CHECK-LABEL: @other_kernels_keep_their_calls(
; CHECK-NEXT: call i1 @peek
define void @other_kernels_keep_their_calls(ptr %flag) "vx-kernel" {
  %set = call i1 @peek(ptr %flag)
  ret void
}
