// RUN: %{vxrustc} -run -o %t %s
// RUN: %{vxrustc} -run -o %t %s --independent-threads=never
// RUN: %{vxrustc} --device-only %s -o %t.vxbin --independent-threads=never
// RUN: vxdump -d %t.vxbin | FileCheck %s
//
// An optimiser that takes a barrier for an ordinary call joins the two branches on one condition,
// and leaves a barrier in each arm. The second kernel's barrier is inside `core`'s generic code.

// CHECK-LABEL: {{^}}plain:
// CHECK:       {{ }}bar{{ }}
// CHECK-NOT:   {{ }}bar{{ }}
// CHECK-LABEL: {{^}}through_core:
// CHECK:       {{ }}bar{{ }}
// CHECK-NOT:   {{ }}bar{{ }}

use vortex::*;

#[cfg(vx_kernel)]
mod kernels {
    use crate::device::*;

    #[no_mangle]
    pub unsafe extern "C" fn plain(out: *mut u32) {
        let slots = shared!([u32; 128]).cast::<u32>();
        let thread = vxr_thread_id_x() as usize;
        let is_odd = thread % 2 == 1;
        if is_odd {
            *slots.add(thread) = thread as u32;
        } else {
            *slots.add(thread) = 1000;
        }
        vxr_barrier();
        if is_odd {
            *out.add(thread) = *slots.add(127 - thread) + 1;
        } else {
            vxr_atomic_add(out.add(thread), *slots.add(127 - thread));
        }
    }

    #[no_mangle]
    pub unsafe extern "C" fn through_core(out: *mut u32) {
        let slots = shared!([u32; 128]).cast::<u32>();
        let thread = vxr_thread_id_x() as usize;
        *slots.add(thread) = 1000;
        let odd = (thread % 2 == 1).then(|| *slots.add(thread) = thread as u32);
        std::iter::once(odd).inspect(|_| vxr_barrier()).for_each(|odd| match odd {
            Some(()) => *out.add(thread) = *slots.add(127 - thread) + 1,
            None => _ = vxr_atomic_add(out.add(thread), *slots.add(127 - thread)),
        });
    }
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(plain, through_core);
    let expected: Vec<u32> = (0..128).map(|i| if i % 2 == 1 { 1001 } else { 127 - i }).collect();
    let mut out = host::Buffer::<u32>::new(128)?;
    plain!(<<<1, 128>>>(&mut out));
    assert_eq!(out.to_vec()?, expected);
    out.fill(0)?;
    through_core!(<<<1, 128>>>(&mut out));
    assert_eq!(out.to_vec()?, expected);
    Ok(())
}
