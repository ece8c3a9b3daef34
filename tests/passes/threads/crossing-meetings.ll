; Which warp functions get a test, whose way to the scheduler is the block "leave".
; RUN: vx-opt -passes=independent-threads %s | FileCheck %s --implicit-check-not='{{^leave[0-9]*:}}'

declare i64 @__vx_csr(i32)

; CHECK-LABEL: define void @both_sides(
; CHECK-COUNT-2: {{^leave[0-9]*:}}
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

; CHECK-LABEL: define void @each_side_its_own_lanes(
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

; Only the launch's shape is tested.
; CHECK-LABEL: define void @branch_on_the_warp(
; CHECK:      across.rows:
; CHECK:      call void @branch_on_the_warp.scheduled(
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

; CHECK-LABEL: define void @in_a_required_shape(
; CHECK-NOT:  scheduled
define void @in_a_required_shape() "vx-kernel" "nvvm.reqntid"="128" {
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

; CHECK-LABEL: define void @the_others_return(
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

; CHECK-LABEL: define void @the_others_store_and_return(
; CHECK: {{^leave:}}
define void @the_others_store_and_return(i64 %n, ptr %tile) "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %inside = icmp ult i64 %thread, %n
  br i1 %inside, label %then, label %else
then:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %seen = load i32, ptr %tile
  ret void
else:
  store i32 0, ptr %tile
  ret void
}

; CHECK-LABEL: define void @grid_stride_loop(
define void @grid_stride_loop(i64 %n, ptr %out) "vx-kernel" {
entry:
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  br label %loop
loop:
  %i = phi i64 [ %thread, %entry ], [ %next, %loop ]
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 1, i32 1, i32 31)
  %next = add i64 %i, 1024
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  store i32 %other, ptr %out
  ret void
}

; CHECK-LABEL: define void @among_the_active_lanes(
define void @among_the_active_lanes(i64 %n) "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %inside = icmp ult i64 %thread, %n
  br i1 %inside, label %then, label %end
then:
  %active = call i32 @llvm.nvvm.activemask()
  call void @llvm.nvvm.bar.warp.sync(i32 %active)
  br label %end
end:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

; CHECK-LABEL: define void @any_mask(
; CHECK: {{^leave:}}
define void @any_mask(ptr %masks) "vx-kernel" {
  %thread = call i64 @__vx_csr(i32 u0xCD3)
  %address = getelementptr i32, ptr %masks, i64 %thread
  %mask = load i32, ptr %address
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
  call void @llvm.nvvm.bar.warp.sync(i32 %mask)
  ret void
}

; In the scheduler the two calls have become one.
; CHECK-LABEL: define internal void @both_sides.scheduled(
; CHECK-NOT:  @llvm.nvvm.bar.warp.sync
; CHECK:      round:
; CHECK:      @llvm.nvvm.bar.warp.sync
; CHECK-NOT:  @llvm.nvvm.bar.warp.sync
; CHECK:      {{^}}}
