; RUN: vx-opt -vortex=upstream -passes=emulate-atomics %s | FileCheck %s
; RUN: vx-opt -passes=emulate-atomics %s | FileCheck %s --check-prefix=NATIVE
; NATIVE-NOT: __vx_lock

@counter = addrspace(3) global i16 poison
@other = addrspace(3) global i32 poison
@total = addrspace(1) global i32 0

; A narrow value needs no word around it under the lock.
; CHECK-LABEL: @in_shared_memory(
; CHECK: call void @__vx_lock()
; CHECK: load volatile i16, ptr addrspace(3) @counter
; CHECK: store volatile i16
; CHECK: call void @__vx_unlock()
define i16 @in_shared_memory() {
  %old = atomicrmw add ptr addrspace(3) @counter, i16 1 monotonic
  ret i16 %old
}

; CHECK-LABEL: @stores(
; CHECK-NEXT: call void @__vx_lock()
; CHECK-NEXT: store volatile i16 0
; CHECK-NEXT: call void @__vx_unlock()
; CHECK-NEXT: store volatile i32 0
; CHECK-NEXT: ret void
define void @stores() {
  store volatile i16 0, ptr addrspace(3) @counter
  store volatile i32 0, ptr addrspace(3) @other
  ret void
}

; CHECK-LABEL: @swap_in_global_memory(
; CHECK: "lr.w
; CHECK: "sc.w
; CHECK: call void @__vx_lock()
; CHECK: "lr.w
; CHECK-NOT: cmpxchg
; CHECK: ret
define { i32, i1 } @swap_in_global_memory() {
  %result = cmpxchg ptr addrspace(1) @total, i32 0, i32 1 monotonic monotonic
  ret { i32, i1 } %result
}

; Upstream ignores an atomic's own ordering.
; CHECK-LABEL: @ordered(
; CHECK-NEXT: fence release
; CHECK-NEXT: atomicrmw add
; CHECK-NEXT: fence acquire
define void @ordered() {
  atomicrmw add ptr addrspace(1) @total, i32 1 acq_rel
  ret void
}
