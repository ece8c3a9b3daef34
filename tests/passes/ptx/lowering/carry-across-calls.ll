; The calls that a carry crosses are inlined, and no others.
; RUN: vx-opt -passes=lower-ptx %s | FileCheck %s --implicit-check-not=vx.ptx.carry

define i32 @start(i32 %a, i32 %b) {
  %sum = call i32 asm sideeffect "add.cc.u32 $0, $1, $2;", "=r,r,r"(i32 %a, i32 %b)
  ret i32 %sum
}

define i32 @finish() {
  %carry = call i32 asm sideeffect "addc.u32 $0, 0, 0;", "=r"()
  ret i32 %carry
}

; CHECK-LABEL: define i32 @overflows(
; CHECK-NOT:   call
; CHECK:       ret i32
define i32 @overflows(i32 %a, i32 %b) {
  %sum = call i32 @start(i32 %a, i32 %b)
  %carry = call i32 @finish()
  ret i32 %carry
}

; CHECK-LABEL: define i32 @user(
; CHECK-NEXT:  call i32 @overflows(
define i32 @user(i32 %a) {
  %carry = call i32 @overflows(i32 %a, i32 %a)
  ret i32 %carry
}
