; Steps that the tensor core lacks become one call for each tile, and tiles share their arrays.
; RUN: vx-opt -passes=pack-products %s | FileCheck %s

%sums = type { float, float, float, float }
declare %sums @__vx_software_step(ptr, i32, i32, i32, float, float, float, float)
declare void @routine(ptr, ptr, ptr, ptr, i32)

; CHECK-LABEL: @three_chains(
; CHECK: call void @routine(ptr [[SUMS:%.*]], ptr [[A:%.*]], ptr [[B0:%.*]], ptr [[B1:%.*]], i32 1)
; CHECK-NOT: store i32
; CHECK: call void @routine(ptr [[SUMS]], ptr {{%.*}}, ptr [[B1]], ptr [[B1]], i32 1)
; CHECK-NOT: call
; CHECK: ret
define void @three_chains(i32 %a0, i32 %a1, i32 %b0, i32 %b1, float %c) {
  call %sums @__vx_software_step(ptr @routine, i32 %a0, i32 %a1, i32 %b0, float %c, float %c, float %c, float %c)
  call %sums @__vx_software_step(ptr @routine, i32 %a0, i32 %a1, i32 %b1, float %c, float %c, float %c, float %c)
  call %sums @__vx_software_step(ptr @routine, i32 %a1, i32 %a0, i32 %b1, float %c, float %c, float %c, float %c)
  ret void
}
