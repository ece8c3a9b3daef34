; RUN: vx-opt -passes=divergence %s | FileCheck %s

declare i64 @__vx_csr(i32)
declare void @work(i32) convergent

; CHECK-LABEL: @branch_on_block_index(
; CHECK-NOT: asm
; CHECK: br i1 %first, {{.*}} !vx.uniform
; CHECK-NOT: asm
define void @branch_on_block_index() "vx-kernel" {
  %block = call i64 @__vx_csr(i32 u0xCD6)
  %first = icmp eq i64 %block, 0
  br i1 %first, label %then, label %end
then:
  call void @work(i32 1)
  br label %end
end:
  ret void
}

; CHECK-LABEL: @if_else_takes_one_split(
; CHECK: [[SPLIT:%.*]] = call { i64, i64 } asm sideeffect "{{.*}}# split"
; CHECK: %token = extractvalue { i64, i64 } [[SPLIT]], 0
; CHECK-NOT: # split
; CHECK: # join", "r"(i64 %token)
; CHECK-NOT: asm
define void @if_else_takes_one_split(i1 %divergent) {
  br i1 %divergent, label %then, label %else
then:
  call void @work(i32 1)
  br label %end
else:
  call void @work(i32 2)
  br label %end
end:
  ret void
}

; Lanes that come to the body by either test have met before it.
; CHECK-LABEL: @short_circuit(
; CHECK: # split
; CHECK: join:
; CHECK: # join
; CHECK: # split
; CHECK: call void @work(i32 1)
; CHECK-NOT: call void @work
; CHECK: # join
define void @short_circuit(i1 %a, i1 %b) {
  br i1 %a, label %body, label %second
second:
  br i1 %b, label %body, label %end
body:
  call void @work(i32 1)
  br label %end
end:
  ret void
}

; A uniform branch that jumps into a divergent one's body is restructured, but gets no split.
; CHECK-LABEL: @entered_from_the_side(
; CHECK: br i1 %uniform, {{.*}} !vx.uniform
; CHECK-COUNT-1: # split
; CHECK-NOT: # split
; CHECK: ret void
define void @entered_from_the_side(i1 %uniform) "vx-kernel" {
  br i1 %uniform, label %body, label %test
test:
  %lane = call i64 @__vx_csr(i32 u0xCC0)
  %odd = trunc i64 %lane to i1
  br i1 %odd, label %body, label %end
body:
  call void @work(i32 1)
  br label %end
end:
  ret void
}

; Each lane's register holds something else.
; CHECK-LABEL: @frozen_poison(
; CHECK: # split
define void @frozen_poison() "vx-kernel" {
  %anything = freeze i1 poison
  br i1 %anything, label %then, label %end
then:
  call void @work(i32 1)
  br label %end
end:
  ret void
}
