; RUN: vx-opt -passes=kargs-unpack %s | FileCheck %s
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"

%Pair = type { i8, double }

; CHECK-LABEL: @scalars(ptr {{.*}}dereferenceable(24) %arguments)
; CHECK-SAME: [[SCALARS:#[0-9]+]]
; CHECK: %flag = load i1, ptr {{%.*}}, align 1, !invariant.load
; CHECK: [[AT:%.*]] = getelementptr inbounds i8, ptr %arguments, i64 16
; CHECK: %out = load ptr, ptr [[AT]], align 8
define void @scalars(i1 %flag, i16 %unused, double %also_unused, ptr %out) "vx-kernel" {
  store i1 %flag, ptr %out
  ret void
}

; CHECK-LABEL: @struct_that_is_only_read(
; CHECK-NOT: alloca
; CHECK: ret void
define void @struct_that_is_only_read(ptr readonly byval(%Pair) align 8 %pair, ptr %out) "vx-kernel" {
  %tag = load i8, ptr %pair
  store i8 %tag, ptr %out
  ret void
}

; CHECK-LABEL: @struct_that_is_written(
; CHECK: %pair = alloca %Pair, align 32
; CHECK: call void @llvm.memcpy{{.*}}(ptr align 32 %pair, {{.*}}, i64 16
define void @struct_that_is_written(i8 %first, ptr byval(%Pair) align 32 %pair) "vx-kernel" {
  store i8 %first, ptr %pair
  ret void
}

; CHECK: attributes [[SCALARS]] = { "vx-kernel" "vx-parameters"="0,1,2,2,8,8,16,8" }
; CHECK: "vx-parameters"="0,1,32,16"
