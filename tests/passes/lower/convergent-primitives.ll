; A warp primitive stays convergent through the optimiser, which would otherwise copy it to both
; sides of a branch.
; RUN: vx-opt -passes=link-convergent-library,tidy -library=%S/../Inputs/library.ll %s | FileCheck %s

; CHECK: call i64 @__vx_vote_any(i64 %wide) [[ATTRIBUTES:#[0-9]+]]
; CHECK: attributes [[ATTRIBUTES]] = { convergent
define i1 @kernel(i1 %condition) {
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %condition)
  ret i1 %any
}
