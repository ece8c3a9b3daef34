; RUN: vx-opt -passes=export %s | FileCheck %s --implicit-check-not=unused

; CHECK: @for_host = dso_local addrspace(1) externally_initialized global
; CHECK: @vtable = internal constant
@for_host = linkonce_odr addrspace(1) externally_initialized global i32 0
@vtable = linkonce_odr constant ptr @helper
@unused_table = linkonce_odr constant i32 0

; CHECK: define internal void @helper()
define void @helper() {
  ret void
}

define void @unused_function() {
  ret void
}

; CHECK: define dso_local ptx_kernel void @kernel(ptr %out) [[KERNEL:#[0-9]+]]
; CHECK: attributes [[KERNEL]] = { "vx-kernel" }
define weak_odr ptx_kernel void @kernel(ptr %out) {
  store ptr @vtable, ptr %out
  ret void
}
