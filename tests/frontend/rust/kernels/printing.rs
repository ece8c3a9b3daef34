// RUN: %{vxrustc} -run -o %t %s | tr '\0' '@' | FileCheck %s --match-full-lines

use vortex::*;

#[cfg(vx_kernel)]
#[no_mangle]
pub extern "C" fn speak() {
    let id = device::vxr_global_id_x();
    // Lines stay whole, also those too long for the stack.
    println!("thread {} of {}{:.>width$}", id, 64, "", width = id * 10);
    device::vxr_barrier();
    if id == 0 {
        print!("100%d naïve\0 ");
        eprintln!("{:5.1}|{:<4}|", 2.26, true);
        println!();
        assert!(dbg!(id + 2) == 2);
    }
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(speak);
    // CHECK:         before
    // CHECK-COUNT-64: thread {{[0-9]+}} of 64{{\.*}}
    // CHECK-NEXT:    100%d naïve@ 2.3|true|
    // CHECK-EMPTY:
    // CHECK-NEXT:    [{{.*}}printing.rs:16:17] id + 2 = 2
    // CHECK-NEXT:    after
    println!("before");
    speak!(<<<1, 64>>>()).wait()?;
    println!("after");
    Ok(())
}
