; RUN: vx-opt -passes=lower-atomics %s | FileCheck %s

; CHECK-LABEL: @half_add(
; CHECK: atomic.retry:
; CHECK: fadd half
; CHECK: cmpxchg ptr {{%.*}}, i32 {{%.*}}, i32 {{%.*}} monotonic monotonic, align 4
define half @half_add(ptr %cell, half %x) {
  %old = atomicrmw fadd ptr %cell, half %x monotonic
  ret half %old
}

; CHECK-LABEL: @word_add(
; CHECK-NEXT: atomicrmw add
define i32 @word_add(ptr %cell) {
  %old = atomicrmw add ptr %cell, i32 1 monotonic
  ret i32 %old
}
