; The code generator rounds to bfloat by calling a helper, which must be linked in ahead of it.
; RUN: vx-opt -passes=lower -library=%{build}/lib/vxcc/device.bc -emit-assembly %s | FileCheck %s

; CHECK-DAG: call __truncsfbf2
; CHECK-DAG: {{^}}__truncsfbf2:
define ptx_kernel void @square(ptr %cell) {
  %value = load bfloat, ptr %cell
  %square = fmul bfloat %value, %value
  store bfloat %square, ptr %cell
  ret void
}
