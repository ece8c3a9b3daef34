; RUN: vx-opt -passes=return-in-memory %s | FileCheck %s

%Table = type { i8, [4096 x i32] }

; CHECK-LABEL: define i8 @use(
; CHECK: [[PLACE:%.*]] = alloca %Table
; CHECK: call void @make(ptr noalias [[PLACE]], ptr %from)
; CHECK: load i8
; CHECK: call void @llvm.memcpy{{.*}}%to, {{.*}} i64 16384
define i8 @use(ptr %to, ptr %from) {
  %table = call %Table @make(ptr %from)
  %tag = extractvalue %Table %table, 0
  %values = extractvalue %Table %table, 1
  store [4096 x i32] %values, ptr %to
  ret i8 %tag
}

; CHECK-LABEL: define void @make(ptr noalias %0, ptr %1)
; CHECK-NEXT: call void @llvm.memcpy{{.*}}%0, {{.*}}%1, i64 16388
; CHECK-NEXT: ret void
define %Table @make(ptr %from) {
  %table = load %Table, ptr %from
  ret %Table %table
}
