; RUN: vx-opt -passes=lower-copies %s | FileCheck %s --implicit-check-not="call void @llvm.mem" \
; RUN:   --implicit-check-not=byval

; CHECK-LABEL: @small_copy(
; CHECK-COUNT-2: store i32
; CHECK-COUNT-2: store i8
; CHECK-NEXT: ret void
define void @small_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr align 8 %to, ptr align 4 %from, i64 10, i1 false)
  ret void
}

; CHECK-LABEL: @long_fill(
; CHECK: phi i64
; CHECK: store i64 72340172838076673
; CHECK: icmp eq i64 {{%.*}}, 512
define void @long_fill(ptr %to) {
  call void @llvm.memset(ptr align 16 %to, i8 1, i64 4096, i1 false)
  ret void
}

; CHECK-LABEL: @passes_struct(
; CHECK: [[COPY:%.*]] = alloca [2 x i64]
; CHECK: call void @takes_struct(ptr align 8 [[COPY]])
define void @passes_struct(ptr %value) {
  call void @takes_struct(ptr byval([2 x i64]) align 8 %value)
  ret void
}

define void @takes_struct(ptr byval([2 x i64]) align 8 %value) {
  ret void
}
