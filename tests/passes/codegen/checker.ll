; Without lower-atomics, the code generator's last pass makes a loop that nothing guards.
; RUN: not vx-opt -passes=retarget -emit-assembly %s 2>&1 >/dev/null | FileCheck %s

; CHECK: error: internal error: the code for 'byte_add' is unsafe for a warp: a branch that may diverge has no split
define i8 @byte_add(ptr %cell) {
  %old = atomicrmw add ptr %cell, i8 1 monotonic
  ret i8 %old
}
