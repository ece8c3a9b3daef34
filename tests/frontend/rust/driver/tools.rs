// RUN: %{vxrustc} -g -o %t %s
// RUN: not vxcheck %t 2>&1 | FileCheck %s
// RUN: vxprof %t 2>&1 | FileCheck %s --check-prefix=PROFILE --implicit-check-not=/rustc/
//
// vxcheck and vxprof name the program's lines, not those of `core` or of our crate.

use vortex::*;

#[cfg(vx_kernel)]
#[no_mangle]
pub unsafe extern "C" fn careless(out: *mut u32) {
    // CHECK: tools.rs:[[@LINE+3]]: error: {{.*}} variable 'shared! on line [[@LINE+1]]' {{.*}}[data-race]
    let tile = device::shared!([u32; 64]);
    let thread = device::vxr_thread_id_x() as usize;
    (*tile)[thread] = 100;
    let count = (*tile)[63 - thread] % 128;
    // CHECK:        tools.rs:[[@LINE+3]]: error: write of 4 bytes {{.*}}[out-of-bounds]
    // PROFILE:      Hottest lines
    // PROFILE:      tools.rs:[[@LINE+1]]
    out.add(thread).write((0..count).map(|x| x * x % 7).sum());
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(careless);
    // CHECK: allocated at {{.*}}tools.rs:[[@LINE+1]]
    let mut out = host::Buffer::<u32>::new(63)?;
    careless!(<<<1, 64>>>(&mut out)).wait()
}
