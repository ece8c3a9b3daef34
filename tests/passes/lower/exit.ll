; RUN: vx-opt -passes=lower-exit %s | FileCheck %s

define void @leave_if(i1 %condition) noinline {
  br i1 %condition, label %leave, label %stay
leave:
  call void @llvm.nvvm.exit()
  br label %stay
stay:
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK-NOT: call
; CHECK: ret void
; CHECK: store i32 1
define void @kernel(i1 %condition, ptr %out) "vx-kernel" {
  call void @leave_if(i1 %condition)
  store i32 1, ptr %out
  ret void
}
