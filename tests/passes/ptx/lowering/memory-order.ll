; Orderings and volatility are kept, and hints are dropped.
; RUN: vx-opt -passes=lower-ptx %s | FileCheck %s

; CHECK-LABEL: @loads(
; CHECK-NEXT:  load i32, ptr %p, align 4
; CHECK-NEXT:  load volatile i32, ptr %p, align 4
; CHECK-NEXT:  load volatile i32, ptr %p, align 4
; CHECK-NEXT:  load atomic i32, ptr %p monotonic, align 4
; CHECK-NEXT:  load atomic i32, ptr %p acquire, align 4
; CHECK-NEXT:  store atomic i32 1, ptr %p release, align 4
; CHECK-NEXT:  fence seq_cst
; CHECK-NEXT:  ret
define i32 @loads(ptr %p) {
  %x = call i32 asm sideeffect "ld.global.nc.L2::256B.u32 $0, [$1]; ld.volatile.u32 $0, [$1]; ld.cg.u32 $0, [$1]; ld.relaxed.gpu.u32 $0, [$1]; ld.acquire.sys.u32 $0, [$1]; st.release.cta.u32 [$1], 1; prefetch.L2 [$1]; membar.gl;", "=r,l"(ptr %p)
  ret i32 %x
}

; A shared address is an offset, and a constant added to it stays apart.
; CHECK-LABEL: @shared_address(
; CHECK-NEXT:  %[[WIDE:.*]] = sext i32 %address to i64
; CHECK-NEXT:  %[[BASE:.*]] = inttoptr i64 %[[WIDE]] to ptr addrspace(3)
; CHECK-NEXT:  %[[CELL:.*]] = getelementptr i8, ptr addrspace(3) %[[BASE]], i64 -8
; CHECK-NEXT:  load float, ptr addrspace(3) %[[CELL]]
define float @shared_address(i32 %address) {
  %x = call float asm "ld.shared.f32 $0, [$1 + $2];", "=f,r,n"(i32 %address, i32 -8)
  ret float %x
}

; CHECK-LABEL: @compiler_barrier(
; CHECK-NEXT:  call void asm sideeffect "", "~{memory}"()
; CHECK-NEXT:  ret float %x
define float @compiler_barrier(float %x) {
  %y = call float asm sideeffect "// nothing", "=f,0,~{memory}"(float %x)
  ret float %y
}

; CUB publishes a status and a value in one vector, which must not be seen half written.
; CHECK-LABEL: @whole_vectors(
; CHECK:       load atomic i64, ptr %p monotonic, align 8
; CHECK:       store volatile i64 {{.*}}, ptr %p, align 8
; CHECK:       call i128 @__vx_ptx_load_whole(ptr %p,
; CHECK:       call void @__vx_ptx_store_whole(ptr %p,
define void @whole_vectors(ptr %p) {
  call void asm sideeffect "{ .reg .v2 .u32 a; .reg .v2 .u64 b; ld.relaxed.gpu.v2.u32 a, [$0]; st.volatile.v2.u32 [$0], a; ld.acquire.gpu.v2.u64 b, [$0]; st.release.gpu.v2.u64 [$0], b; }", "l"(ptr %p)
  ret void
}
