; RUN: vx-opt -passes=lower-built-ins %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

@blockDim = extern_weak addrspace(1) global [3 x i32]

; CHECK-LABEL: @height(
; CHECK:       %[[COPY:.*]] = alloca [3 x i32]
; CHECK:       call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
; CHECK:       addrspacecast ptr %[[COPY]] to ptr addrspace(1)
; CHECK-NOT:   @blockDim
define i32 @height() {
  %y = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @blockDim to ptr), i64 4)
  ret i32 %y
}
