; RUN: vx-opt -passes=pack-products %s | FileCheck %s --implicit-check-not='call {{.*}}asm'

%sums = type { float, float, float, float }
declare %sums @__vx_product_step(i32, i32, i32, i32, float, float, float, float)

; 67174411 is the word of mma.f16. Three steps are zeros, and the other columns are not computed.
; CHECK-LABEL: @one_step(
; CHECK: call i64 @__vx_shfl_idx
; CHECK: asm sideeffect "{{.*}} # mma.f16", "={f2},={f6},={f0},={f4},{f12},{f25},{f11},{f16},{f29},{f15},{f30},
; CHECK-SAME: 0,1,2,3,~{f3},~{f7},~{f1},~{f5}"(float %{{.*}}, float %{{.*}}, float %{{.*}}, float 0.0
define %sums @one_step(i32 %a0, i32 %a1, i32 %b, float %c) {
  %d = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b, float %c, float %c, float %c, float %c)
  ret %sums %d
}

; A chain may cross blocks, and a column that is used twice is shuffled once.
; CHECK-LABEL: @chain(
; CHECK: later:
; CHECK: call i64 @__vx_shfl_idx
; CHECK-NOT: @__vx_shfl_idx
; CHECK: call {{.*}} # mma.f16
define %sums @chain(i32 %a0, i32 %a1, i32 %b, float %c) {
  %d = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b, float %c, float %c, float %c, float %c)
  %d0 = extractvalue %sums %d, 0
  %d1 = extractvalue %sums %d, 1
  %d2 = extractvalue %sums %d, 2
  %d3 = extractvalue %sums %d, 3
  br label %later
later:
  %e = call %sums @__vx_product_step(i32 67174411, i32 %a1, i32 %a0, i32 %b, float %d0, float %d1, float %d2, float %d3)
  ret %sums %e
}

; Arithmetic on the first product's sums waits for the second.
; CHECK-LABEL: @same_rows(
; CHECK: call {{.*}} # mma.f16", "={f2},={f6},={f0},={f4},={f3},={f7},={f1},={f5},
; CHECK: fneg
define %sums @same_rows(i32 %a0, i32 %a1, i32 %b0, i32 %b1, float %c, ptr %out) {
  %d = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b0, float %c, float %c, float %c, float %c)
  %d0 = extractvalue %sums %d, 0
  %negated = fneg float %d0
  %e = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b1, float %c, float %c, float %c, float %c)
  store float %negated, ptr %out
  ret %sums %e
}

; CHECK-LABEL: @stored_between(
; CHECK: call {{.*}} # mma.f16
; CHECK: store
; CHECK: call {{.*}} # mma.f16
define %sums @stored_between(i32 %a0, i32 %a1, i32 %b0, i32 %b1, float %c, ptr %out) {
  %d = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b0, float %c, float %c, float %c, float %c)
  %d0 = extractvalue %sums %d, 0
  store float %d0, ptr %out
  %e = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b1, float %c, float %c, float %c, float %c)
  ret %sums %e
}

; The second needs a sum of the first, but is no link of its chain.
; CHECK-LABEL: @dependent(
; CHECK: call {{.*}} # mma.f16
; CHECK: call {{.*}} # mma.f16
define %sums @dependent(i32 %a0, i32 %a1, i32 %b, float %c) {
  %d = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b, float %c, float %c, float %c, float %c)
  %d0 = extractvalue %sums %d, 0
  %e = call %sums @__vx_product_step(i32 67174411, i32 %a0, i32 %a1, i32 %b, float %d0, float %c, float %c, float %c)
  ret %sums %e
}
