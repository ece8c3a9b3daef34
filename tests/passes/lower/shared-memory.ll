; RUN: vx-opt -passes=lay-out-shared %s | FileCheck %s --implicit-check-not="addrspace(3) global"

@only_first = internal addrspace(3) global [100 x i8] undef, align 1
@only_second = internal addrspace(3) global i32 undef, align 4
@common = internal addrspace(3) global i32 undef, align 4
@dynamic = external addrspace(3) global [0 x i8], align 4

; Both kernels call this, so they agree on `common` and on where dynamic memory starts.
; CHECK-LABEL: @helper(
; CHECK: [[CSR:%.*]] = call i64 @__vx_csr(i32 3295)
; CHECK: %shared = inttoptr i64 [[CSR]] to ptr
; CHECK: getelementptr i8, ptr %shared, i64 1024
; CHECK: getelementptr i8, ptr %shared, i64 1152
define void @helper() {
  %value = load i32, ptr addrspace(3) @common
  store i32 %value, ptr addrspace(3) @dynamic
  ret void
}

; CHECK-LABEL: @first(
; CHECK-SAME: [[FIRST:#[0-9]+]]
; CHECK: getelementptr i8, ptr %shared, i64 1040
define void @first() "vx-kernel" {
  store i8 1, ptr addrspacecast (ptr addrspace(3) @only_first to ptr)
  call void @helper()
  ret void
}

; CHECK-LABEL: @second(
; CHECK-SAME: [[SECOND:#[0-9]+]]
; CHECK: getelementptr i8, ptr %shared, i64 1028
define void @second() "vx-kernel" {
  store i32 1, ptr addrspace(3) @only_second
  call void @helper()
  ret void
}

; CHECK-LABEL: @generic_to_offset(
; CHECK: [[ADDRESS:%.*]] = ptrtoint ptr %pointer to i64
; CHECK: sub i64 [[ADDRESS]],
define ptr addrspace(3) @generic_to_offset(ptr %pointer) {
  %offset = addrspacecast ptr %pointer to ptr addrspace(3)
  ret ptr addrspace(3) %offset
}

; CHECK: attributes [[FIRST]] = { "vx-declared-shared"="104" "vx-kernel" "vx-shared-variables"="2" "vx-static-shared"="1152" }
; CHECK: attributes [[SECOND]] = { "vx-declared-shared"="8" "vx-kernel" "vx-shared-variables"="2" "vx-static-shared"="1152" }
