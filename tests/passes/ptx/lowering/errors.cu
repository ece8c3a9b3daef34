// An error names the instruction and the user's line, unless its code is never reached.
// RUN: not vxcc --device-only -o %t %s 2>&1 | FileCheck %s --implicit-check-not=error:
// clang-format off

__device__ __forceinline__ void fenceIf(bool isNewDevice) {
  if (isNewDevice)
    asm volatile("wgmma.commit_group.sync.aligned;");
}

__global__ void unreachable() { fenceIf(false); }

// CHECK-DAG: error: the PTX instruction 'wgmma.fence.sync.aligned' is not supported{{[[:space:]]+}}in kernel 'newer()' at {{.*}}errors.cu:[[#@LINE+1]]
__global__ void newer() { asm volatile("wgmma.fence.sync.aligned;"); }

__global__ void malformed(int x) {
  // CHECK-DAG: error: the PTX instruction 'cvt.s32.f32' is not supported
  asm volatile("cvt.s32.f32 %0, %0;" : "+r"(x));
  // CHECK-DAG: error: invalid PTX instruction 'add.s32': expected 3 operands, not 2
  asm volatile("add.s32 %0, %0;" : "+r"(x));
  // CHECK-DAG: error: invalid PTX instruction 'mov.u32': there is no register 't'
  asm volatile("{ .reg .u32 t; } mov.u32 %0, t;" : "=r"(x));
  // CHECK-DAG: error: invalid PTX instruction 'ld.u32': expected an address in square brackets
  asm volatile("ld.u32 %0, %0;" : "+r"(x));
  // CHECK-DAG: error: invalid PTX instruction 'ld.v4.u32': the result needs 4 registers, not 2
  asm volatile("ld.v4.u32 {%0, %0}, [%0];" : "+r"(x));
  // CHECK-DAG: error: invalid PTX instruction 'mma.{{.*}}': these modifiers do not go together
  asm volatile("mma.sync.aligned.m16n8k8.col.row.f32.tf32.tf32.f32 %0, %0;" : "+r"(x));
  // CHECK-DAG: error: invalid PTX instruction 'mma.sp.{{.*}}': the selector must be a constant below 2
  asm volatile("mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
               "{%0, %0, %0, %0}, {%0, %0}, {%0, %0}, {%0, %0, %0, %0}, %0, 2;" : "+r"(x));
  // CHECK-DAG: error: invalid inline PTX: expected ';' before '1;'
  asm volatile("bar.sync 0 1;");
  // CHECK-DAG: error: invalid inline PTX: this function has no label 'elsewhere'
  asm volatile("bra elsewhere;");
  // CHECK-DAG: error: invalid inline PTX: '}' closes no block
  asm volatile("}");
}
