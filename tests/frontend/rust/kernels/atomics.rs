// RUN: %{vxrustc} -run -o %t %s
//
// A histogram through shared memory, each of our atomic functions, and a lock from `core`'s.

use vortex::*;

const BINS: usize = 64;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    bytes: [u8; 2],
    short: i16,
    least: i32,
    most: u64,
    bits: [u32; 3],
    float: f32,
    double: f64,
    largest: f32,
    claims: u32,
}

#[cfg(vx_kernel)]
mod kernels {
    use crate::{device::*, Totals, BINS};
    use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::*};

    #[no_mangle]
    pub unsafe extern "C" fn histogram(bins: &[AtomicU32], bytes: &[u8]) {
        let own = shared!([u32; BINS]).cast::<u32>();
        let thread = vxr_thread_id_x() as usize;
        *own.add(thread) = 0;
        vxr_barrier();
        for index in (vxr_global_id_x()..bytes.len()).step_by(vxr_global_dim_x()) {
            vxr_atomic_add(own.add(usize::from(bytes[index]) % BINS), 1);
        }
        vxr_barrier();
        bins[thread].fetch_add(*own.add(thread), Relaxed);
    }

    #[no_mangle]
    pub unsafe extern "C" fn each_operation(totals: *mut Totals) {
        static mut OWNER: u32 = u32::MAX;
        static mut LAST: f64 = 0.0;
        let id = vxr_global_id_x() as u32;
        vxr_atomic_add(&raw mut (*totals).bytes[id as usize % 2], 5);
        vxr_atomic_sub(&raw mut (*totals).short, 3);
        vxr_atomic_min(&raw mut (*totals).least, 7 - id as i32);
        vxr_atomic_max(&raw mut (*totals).most, u64::from(id) << 40);
        vxr_atomic_or(&raw mut (*totals).bits[0], 1 << (id % 20));
        vxr_atomic_and(&raw mut (*totals).bits[1], !(1 << (id % 20)));
        vxr_atomic_xor(&raw mut (*totals).bits[2], id + 1);
        vxr_atomic_add(&raw mut (*totals).float, 0.5);
        vxr_atomic_sub(&raw mut (*totals).double, vxr_atomic_exch(&raw mut LAST, 2.0));
        vxr_atomic_max(&raw mut (*totals).largest, id as f32 / 2.0);
        if vxr_atomic_cas(&raw mut OWNER, u32::MAX, id) == u32::MAX {
            vxr_atomic_add(&raw mut (*totals).claims, 1);
        }
    }

    /// Lanes of one warp wait for each other here.
    #[no_mangle]
    pub unsafe extern "C" fn count_under_lock(count: *mut u32) {
        static LOCK: AtomicBool = AtomicBool::new(false);
        while LOCK.compare_exchange_weak(false, true, Acquire, Relaxed).is_err() {
            std::hint::spin_loop();
        }
        *count += 1;
        LOCK.store(false, Release);
    }
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(histogram, each_operation, count_under_lock);
    let bytes: Vec<u8> = (0..3001u32).map(|i| (i * i / 7) as u8).collect();
    let mut expected = [0; BINS];
    bytes.iter().for_each(|&byte| expected[usize::from(byte) % BINS] += 1);
    let mut bins = host::Buffer::<u32>::new(BINS)?;
    histogram!(<<<4, BINS>>>(&mut bins, &host::Buffer::from_slice(&bytes)?));
    assert_eq!(bins.to_vec()?, expected);

    let mut totals = host::Buffer::filled(Totals { bits: [0, !0, 0], ..Totals::default() }, 1)?;
    each_operation!(<<<2, 64>>>(&mut totals));
    let expected = Totals {
        bytes: [(64 * 5 % 256) as u8; 2],
        short: -384,
        least: -120,
        most: 127 << 40,
        bits: [0xF_FFFF, !0xF_FFFF, 128],
        float: 64.0,
        double: -254.0,
        largest: 63.5,
        claims: 1,
    };
    assert_eq!(totals.to_vec()?, [expected]);

    let mut count = host::Buffer::<u32>::new(1)?;
    count_under_lock!(<<<1, 40>>>(&mut count));
    assert_eq!(count.to_vec()?, [40]);
    Ok(())
}
