// RUN: %{vxrustc} -g -G -o %t %s
// RUN: vxgdb -batch -ex 'set language c' -ex 'break debugger.rs:%(line+13) if threadIdx.x == 5' \
// RUN:   -ex run -ex 'print square' -ex backtrace %t | FileCheck %s
//
// CHECK:      thread (5,0,0)
// CHECK-NEXT: $1 = 25
// CHECK-NEXT: #0 {{.*}}squared (value=5) at {{.*}}debugger.rs
// CHECK-NEXT: #1 {{.*}}squares (out={{.*}}) at {{.*}}debugger.rs

use vortex::*;

#[cfg(vx_kernel)]
fn squared(value: u32) -> u32 {
    let square = value * value;
    square + 1
}

#[cfg(vx_kernel)]
#[no_mangle]
pub unsafe extern "C" fn squares(out: *mut u32) {
    let thread = device::vxr_thread_id_x();
    out.add(thread as usize).write(squared(thread));
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(squares);
    let mut out = host::Buffer::<u32>::new(32)?;
    squares!(<<<1, 32>>>(&mut out)).wait()
}
