; Threads meet in NVVM's intrinsics, which the scheduling of independent threads looks for.
; RUN: vx-opt -passes=lower-ptx %s | FileCheck %s

; CHECK: @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK: @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 %x)
; CHECK: @llvm.nvvm.barrier.cta.red.or.aligned.count(i32 2, i32 64, i1 %p)
; CHECK: @llvm.nvvm.bar.warp.sync(i32 %mask)
; CHECK: @llvm.nvvm.shfl.sync.up.i32p(i32 %mask, i32 %x, i32 1, i32 0)
; CHECK: @llvm.nvvm.vote.ballot.sync(i32 %mask, i1
; CHECK: @llvm.nvvm.match.any.sync.i32(i32 %mask, i32 %x)
; CHECK: @llvm.nvvm.redux.sync.umin(i32 %x, i32 %mask)
; CHECK: @llvm.nvvm.exit()
define i32 @meetings(i32 %x, i32 %mask, i1 %p) {
  %d = call i32 asm sideeffect "bar.sync 0; barrier.sync 1, $1; bar.red.or.pred $3, 2, 64, $3; bar.warp.sync $2; shfl.sync.up.b32 $0|$3, $1, 1, 0, $2; vote.sync.ballot.b32 $0, $3, $2; match.any.sync.b32 $0, $1, $2; redux.sync.min.u32 $0, $1, $2; exit;", "=r,r,r,b"(i32 %x, i32 %mask, i1 %p)
  ret i32 %d
}

; CHECK: @llvm.nvvm.wmma.m16n16k16.load.a.col.stride.s8.p0(ptr %matrix, i32 48)
; CHECK: @llvm.nvvm.wmma.m16n16k16.mma.col.row.s8.satfinite(
; CHECK: @llvm.nvvm.wmma.m16n16k16.store.d.row.s32.p0(ptr %matrix,
define void @wmma(ptr %matrix) {
  call void asm sideeffect "{ .reg .b32 r<8>; wmma.load.a.sync.aligned.col.m16n16k16.global.s8 {r0, r1}, [$0], 48; wmma.mma.sync.aligned.col.row.m16n16k16.s32.s8.s8.s32.satfinite {r0, r1, r2, r3, r4, r5, r6, r7}, {r0, r1}, {r0, r1}, {0, 0, 0, 0, 0, 0, 0, 0}; wmma.store.d.sync.aligned.row.m16n16k16.s32 [$0], {r0, r1, r2, r3, r4, r5, r6, r7}; }", "l"(ptr %matrix)
  ret void
}

; The product of whole floats has a made-up intrinsic, and its fragments are those of tf32.
; CHECK-LABEL: @whole_floats(
; CHECK: @llvm.nvvm.mma.m16n8k8.row.col.f32(i32 %a, i32 1, i32 2, i32 3, i32 %b, i32 4, float %c, float 0.0
define float @whole_floats(i32 %a, i32 %b, float %c) {
  %d = call float asm sideeffect "mma.sync.aligned.m16n8k8.row.col.f32.f32.f32.f32 {$0, _, _, _}, {$1, 1, 2, 3}, {$2, 4}, {$3, 0, 0, 0};", "=f,r,r,f"(i32 %a, i32 %b, float %c)
  ret float %d
}
