; Triton's predicates, tied outputs, braces around one register and operands that are not integers.
; RUN: vx-opt -passes=lower-ptx %s | FileCheck %s

; CHECK-LABEL: @masked_load(
; CHECK:       br i1 %mask, label %[[LOAD:.*]], label %[[DONE:.*]]
; CHECK:       [[LOAD]]:
; CHECK:       %[[VALUE:.*]] = load i32, ptr
; CHECK:       [[DONE]]:
; CHECK-NEXT:  phi i32 [ %[[VALUE]], %[[LOAD]] ], [ %other,
define i32 @masked_load(ptr addrspace(1) %address, i1 %mask, i32 %other) {
  %value = call i32 asm sideeffect "@$2 ld.global.L1::evict_last.b32 { $0 }, [ $1 + 0 ];", "=r,l,b,0"(ptr addrspace(1) %address, i1 %mask, i32 %other)
  ret i32 %value
}

; CHECK-LABEL: @shared_store(
; CHECK:       %[[BITS:.*]] = bitcast <1 x i32> %value to i32
; CHECK:       store i32 %[[BITS]], ptr addrspace(3) %address, align 4
define void @shared_store(ptr addrspace(3) %address, <1 x i32> %value) {
  call void asm sideeffect "st.shared::cta.b32 [ $0 + 0 ], $1;", "r,r"(ptr addrspace(3) %address, <1 x i32> %value)
  ret void
}

; CHECK-LABEL: @modifiers_in_any_order(
; CHECK:       atomicrmw fadd ptr %address, <2 x half> {{.*}} acq_rel
; CHECK:       atomicrmw fadd ptr %address, <2 x half> {{.*}} acq_rel
define void @modifiers_in_any_order(ptr %address, <2 x half> %value) {
  %a = call <2 x half> asm sideeffect "atom.global.gpu.acq_rel.add.noftz.f16x2 $0, [$1], $2;", "=r,l,r"(ptr %address, <2 x half> %value)
  %b = call <2 x half> asm sideeffect "atom.add.noftz.acq_rel.gpu.global.f16x2 $0, [$1], $2;", "=r,l,r"(ptr %address, <2 x half> %value)
  ret void
}
