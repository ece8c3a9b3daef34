; RUN: vx-opt -passes=divergence %s | FileCheck %s

declare i1 @test(i32)
declare void @work(i32) convergent

; CHECK-LABEL: @divergent_count(
; CHECK: [[ENTERED:%.*]] = call {{.*}} @__vx_live_csr(i32 3268)
; CHECK: loop:
; CHECK-NOT: # split
; CHECK: # pred", "=r,0,r"(i64 {{%.*}}, i64 [[ENTERED]])
define void @divergent_count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @break_shares_the_latch(
; CHECK-COUNT-1: # pred
; CHECK-NOT: # pred
; CHECK: ret void
define void @break_shares_the_latch() {
entry:
  br label %loop
loop:
  %stop = call i1 @test(i32 1)
  br i1 %stop, label %broke, label %latch
latch:
  %more = call i1 @test(i32 2)
  br i1 %more, label %loop, label %end
broke:
  call void @work(i32 1)
  br label %end
end:
  ret void
}

; A check that traps is no exit, so the loop stays uniform.
; CHECK-LABEL: @trap_in_uniform_loop(
; CHECK-NOT: # pred
; CHECK: call void @llvm.debugtrap()
; CHECK-NOT: # pred
; CHECK: br i1 %more, {{.*}} !vx.uniform
define void @trap_in_uniform_loop(i32 %n) "vx-kernel" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %bad = call i1 @test(i32 %i)
  br i1 %bad, label %fail, label %latch
fail:
  call void @llvm.trap()
  unreachable
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @endless_on_one_side(
; CHECK: # split
; CHECK: call void @work(i32 1)
; CHECK: # join
define void @endless_on_one_side(i1 %divergent) {
  br i1 %divergent, label %forever, label %end
forever:
  call void @work(i32 1)
  br label %forever
end:
  ret void
}

; CHECK-LABEL: @indirect_call(
; CHECK: call.pick:
; CHECK: @__vx_shfl_idx(
; CHECK: # split
; CHECK: call i32 %target()
; CHECK: # join
; CHECK: # pred
define i32 @indirect_call(ptr %target) {
  %result = call i32 %target()
  ret i32 %result
}
