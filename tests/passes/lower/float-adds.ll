; RUN: vx-opt -passes=expand-float-adds %s | FileCheck %s

; CHECK-LABEL: @shared_add(
; CHECK: fadd double
; CHECK: cmpxchg ptr addrspace(3) %cell, i64 {{%.*}}, i64 {{%.*}} syncscope("vx-block") seq_cst seq_cst
; CHECK: add.guess:
; CHECK: call i64 @__vx_guess_double(
; CHECK: add.retry:
; CHECK: cmpxchg ptr addrspace(3) %cell, i64 {{%.*}}, i64 {{%.*}} syncscope("vx-block") seq_cst seq_cst
; CHECK-NOT: atomicrmw
; CHECK: ret double
define double @shared_add(ptr addrspace(3) %cell, double %x) {
  %old = atomicrmw fadd ptr addrspace(3) %cell, double %x syncscope("vx-block") seq_cst
  ret double %old
}
