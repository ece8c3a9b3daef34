; If the `continue` became an inner loop, some lanes would reach the barrier without the rest.
; RUN: vx-opt -passes=link-scalar-library,retarget,optimize,tidy,divergence \
; RUN:   -library=%S/../Inputs/library.ll %s | FileCheck %s

declare void @__vx_bar(i64, i64)
declare i1 @test() memory(inaccessiblemem: readwrite)

; CHECK-LABEL: @continue_after_barrier(
; CHECK-NOT: outer
; CHECK-COUNT-1: # pred
; CHECK-NOT: # pred
define void @continue_after_barrier(ptr %out) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 1, %entry ], [ %sum, %loop ], [ %next, %rest ]
  call void @__vx_bar(i64 0, i64 1)
  %skip = call i1 @test()
  br i1 %skip, label %loop, label %rest
rest:
  %next = mul i32 %sum, 3
  store i32 %next, ptr %out
  %more = call i1 @test()
  br i1 %more, label %loop, label %end
end:
  ret void
}
