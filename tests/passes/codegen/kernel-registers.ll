; RUN: vx-opt -passes=retarget -emit-assembly %s | FileCheck %s

; CHECK-LABEL: kernel:
; CHECK-NOT: sd s
; CHECK: ret
define void @kernel() "vx-kernel" {
  call void asm sideeffect "", "~{x18},~{x27}"()
  ret void
}

; CHECK-LABEL: function:
; CHECK: sd s2
; CHECK: sd s11
define void @function() {
  call void asm sideeffect "", "~{x18},~{x27}"()
  ret void
}
