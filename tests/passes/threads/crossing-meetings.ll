; Which uses of warp functions get the scheduler, whose header is the block "round".
; RUN: vx-opt -passes=independent-threads %s | FileCheck %s --implicit-check-not=round:

declare i64 @__vx_csr(i32)

; The two calls become one.
; CHECK-LABEL: @both_sides(
; CHECK-NOT: @llvm.nvvm.bar.warp.sync
; CHECK: round:
; CHECK-COUNT-1: @llvm.nvvm.bar.warp.sync
; CHECK-NOT: @llvm.nvvm.bar.warp.sync
define void @both_sides(ptr %out) "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %low = icmp ult i64 %thread, 16
  br i1 %low, label %then, label %else
then:
  store i32 1, ptr %out
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %end
else:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  store i32 2, ptr %out
  br label %end
end:
  ret void
}

; CHECK-LABEL: @each_side_its_own_lanes(
define void @each_side_its_own_lanes() "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %low = icmp ult i64 %thread, 16
  br i1 %low, label %then, label %else
then:
  call void @llvm.nvvm.bar.warp.sync(i32 u0xffff)
  br label %end
else:
  call void @llvm.nvvm.bar.warp.sync(i32 u0xffff0000)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @branch_on_the_warp(
define void @branch_on_the_warp() "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %first = icmp ult i64 %thread, 32
  br i1 %first, label %then, label %end
then:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %end
end:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

; CHECK-LABEL: @the_others_return(
define void @the_others_return(i64 %n) "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %inside = icmp ult i64 %thread, %n
  br i1 %inside, label %then, label %end
then:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %end
end:
  ret void
}
