; RUN: vx-opt -passes=optimize %s | FileCheck %s

; Only the half that leaves the function gets the bits of a GPU's NaN.
; CHECK-LABEL: @twice(
; CHECK:      [[FIRST:%.*]] = fptrunc float %x to half
; CHECK-NEXT: fpext half [[FIRST]] to float
; CHECK:      fcmp uno
; CHECK-NOT:  fcmp
define i16 @twice(float %x, float %y) {
  %first = call i16 @narrow(float %x)
  %half = bitcast i16 %first to half
  %wide = fpext half %half to float
  %sum = fadd float %wide, %y
  %second = call i16 @narrow(float %sum)
  ret i16 %second
}

define internal i16 @narrow(float %x) {
  %rounded = fptrunc float %x to half
  %bits = bitcast half %rounded to i16
  %isNan = fcmp uno float %x, 0.0
  %forced = select i1 %isNan, i16 32767, i16 0
  %result = or i16 %forced, %bits
  ret i16 %result
}
