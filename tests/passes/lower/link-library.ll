; RUN: vx-opt -passes=link-scalar-library -library=%S/../Inputs/library.ll %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,SCALAR --implicit-check-not=never_needed
; RUN: vx-opt -passes=link-scalar-library,link-convergent-library \
; RUN:   -library=%S/../Inputs/library.ll %s | FileCheck %s --check-prefix=ALL
; RUN: not vx-opt -passes=link-scalar-library -library=%t.missing %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSING

; MISSING: error: cannot read the device library {{.*}}.missing: {{.*}}No such file

; CHECK-LABEL: @kernel(
; CHECK:  call i32 @__vx_nvvm_read_ptx_sreg_tid_x()
; CHECK:  [[WIDE:%.*]] = fpext half %h to float
; CHECK:  call float @__nv_sinf(float [[WIDE]])
; SCALAR: call i1 @llvm.nvvm.vote.any.sync(
; ALL:    [[BIT:%.*]] = zext i1 %odd to i32
; ALL:    call {{.*}}i32 @__vx_nvvm_vote_any_sync(i32 -1, i32 [[BIT]])
define void @kernel(ptr %out, half %h) "vx-kernel" {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %sine = call half @llvm.sin.f16(half %h)
  %odd = trunc i32 %id to i1
  %any = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %odd)
  %result = select i1 %any, half %sine, half %h
  store half %result, ptr %out
  ret void
}

; What the library itself needs comes in too.
; CHECK-DAG: define internal float @__nv_fmodf(
; CHECK-DAG: call noundef range(i64 0, 1024) i64 @__vx_csr(i32 3283)
