; RUN: vx-opt -passes=retarget -emit-assembly %s | FileCheck %s

; CHECK-LABEL: floor_branches:
; CHECK: # split
; CHECK: {{beqz|bnez}}
; CHECK: fcvt.w.s {{.*}} rdn
; CHECK: # join
define float @floor_branches(float %x) {
  %result = call float @llvm.floor.f32(float %x)
  ret float %result
}

; CHECK-LABEL: float_select_does_not:
; CHECK-NOT: # split
; CHECK: czero
; CHECK: ret
define float @float_select_does_not(i1 %which, float %x, float %y) {
  %result = select i1 %which, float %x, float %y
  ret float %result
}

; CHECK-LABEL: float_atomic_retries_under_pred:
; CHECK-NOT: lr.w
; CHECK: amocas.w
; CHECK: # pred
define float @float_atomic_retries_under_pred(ptr %cell) {
  %old = atomicrmw fadd ptr %cell, float 1.0 monotonic
  ret float %old
}
