; A meeting that no lane reaches after waiting stays where it is, and costs no round.
; RUN: vx-opt -passes=independent-threads %s | FileCheck %s

; CHECK:     call i32 @llvm.nvvm.vote.ballot.sync(i32 -1,
; CHECK-NOT: @llvm.nvvm.barrier
; CHECK:     round:
; CHECK:     meet:
; CHECK:     @llvm.nvvm.barrier
define void @vote_wait_barrier(ptr %flag, i1 %vote) "vx-kernel" {
entry:
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %vote)
  br label %loop
loop:
  %seen = load volatile i32, ptr %flag
  %done = icmp eq i32 %seen, %votes
  br i1 %done, label %end, label %loop
end:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}
