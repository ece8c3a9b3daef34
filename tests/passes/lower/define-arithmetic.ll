; RUN: vx-opt -passes=define-arithmetic %s | FileCheck %s

; CHECK-LABEL: @narrow_conversion(
; CHECK-NEXT: [[WORD:%.*]] = call i32 @llvm.fptoui.sat.i32.f32(float %x)
; CHECK-NEXT: trunc i32 [[WORD]] to i8
define i8 @narrow_conversion(float %x) {
  %result = fptoui float %x to i8
  ret i8 %result
}

; CHECK-LABEL: @nan_from_double(
; CHECK: [[NAN:%.*]] = fcmp uno double %x, %x
; CHECK: select i1 [[NAN]], i32 -2147483648
define i32 @nan_from_double(double %x) {
  %result = fptosi double %x to i32
  ret i32 %result
}

; CHECK-LABEL: @long_shifts(
; CHECK: [[FITS:%.*]] = icmp ule i32 %n, 31
; CHECK: select i1 [[FITS]], i32 {{%.*}}, i32 0
; CHECK: @llvm.umin.i32(i32 %n, i32 31)
define i32 @long_shifts(i32 %x, i32 %n) {
  %left = shl i32 %x, %n
  %right = ashr i32 %left, %n
  ret i32 %right
}

; CHECK-LABEL: @wide_saturation(
; CHECK: [[PLAIN:%.*]] = fptoui float %x to i128
; CHECK: select i1 {{%.*}}, i128 -1, i128 [[PLAIN]]
; CHECK-NOT: call
; CHECK: ret
define i128 @wide_saturation(float %x) {
  %result = call i128 @llvm.fptoui.sat.i128.f32(float %x)
  ret i128 %result
}
