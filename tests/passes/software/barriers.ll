; RUN: vx-opt -vortex=upstream -passes=emulate-traps,emulate-barriers,pace-waits %s | FileCheck %s

declare i64 @__vx_csr(i32)
declare void @__vx_bar(i64, i64)

; CHECK-LABEL: @no_barrier(
; CHECK-NEXT: ret void
define void @no_barrier() "vx-kernel" {
  ret void
}

; CHECK-LABEL: @early_return(
; CHECK-NEXT: call void @__vx_enter_whole()
; CHECK: call void @__vx_bar_whole(
; CHECK: call void @__vx_leave_whole()
; CHECK-NEXT: ret void
; CHECK-NOT: ret void
define void @early_return(i1 %leaves) "vx-kernel" {
  br i1 %leaves, label %early, label %meet
early:
  ret void
meet:
  %warps = call i64 @__vx_csr(i32 u0xCD2)
  call void @__vx_bar(i64 0, i64 %warps)
  ret void
}

; CHECK-LABEL: @common_trap(
; CHECK-NEXT: call void @__vx_trap_named()
define void @common_trap() {
  call void @llvm.trap()
  ret void
}

; CHECK-LABEL: @part_of_block(
; CHECK-NEXT: call void @__vx_enter_named()
; CHECK-NEXT: call void @__vx_heed_traps_named()
; CHECK-NEXT: call void @__vx_bar_named(i64 3072, i64 2)
; CHECK-NEXT: call void @__vx_heed_traps_named()
define void @part_of_block() "vx-kernel" {
  call void @__vx_bar(i64 3072, i64 2)
  call void @common_trap()
  ret void
}

; It has no barrier, but shares a trap with a kernel that has.
; CHECK-LABEL: @waits(
; CHECK: call void @__vx_enter_named()
; CHECK: loop:
; CHECK-NEXT: call void @__vx_pause()
; CHECK-NEXT: call void @__vx_heed_traps_named()
define void @waits(ptr %flag) "vx-kernel" {
  call void @common_trap()
  br label %loop
loop:
  %seen = load volatile i1, ptr %flag
  br i1 %seen, label %done, label %loop
done:
  ret void
}
