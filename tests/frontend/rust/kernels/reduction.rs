// RUN: %{vxrustc} -run -o %t %s
//
// Sums in static and in dynamic shared memory, and by shuffles.

use vortex::*;

const THREADS: usize = 128;

#[cfg(vx_kernel)]
mod kernels {
    use crate::{device::*, THREADS};

    unsafe fn sum_block(partial: *mut [u64], values: &[u32]) -> u64 {
        let thread = vxr_thread_id_x() as usize;
        let own = values.iter().skip(vxr_global_id_x()).step_by(vxr_global_dim_x());
        (*partial)[thread] = own.map(|&value| u64::from(value)).sum();
        let mut half = partial.len() / 2;
        while half > 0 {
            vxr_barrier();
            if thread < half {
                (*partial)[thread] += (*partial)[thread + half];
            }
            half /= 2;
        }
        vxr_barrier();
        (*partial)[0]
    }

    #[no_mangle]
    pub unsafe extern "C" fn sum_static(sums: &mut [u64], values: &[u32]) {
        sums[vxr_block_id_x() as usize] = sum_block(shared!([u64; THREADS]), values);
    }

    #[no_mangle]
    pub unsafe extern "C" fn sum_dynamic(sums: &mut [u64], values: &[u32]) {
        // The two kinds must not overlap.
        let guard = shared!([u32; THREADS]);
        (*guard)[vxr_thread_id_x() as usize] = 7;
        sums[vxr_block_id_x() as usize] = sum_block(vxr_shared_slice(), values);
        assert!((*guard).iter().all(|&value| value == 7));
    }

    #[no_mangle]
    pub unsafe extern "C" fn sum_warps(sums: &mut [u64], values: &[u32]) {
        let mut sum = values.get(vxr_global_id_x()).map_or(0, |&value| u64::from(value));
        for distance in [16, 8, 4, 2, 1] {
            sum += vxr_shfl_down(sum, distance);
        }
        if vxr_lane_id() == 0 {
            vxr_atomic_add(&mut sums[0], sum);
        }
    }
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(sum_static, sum_dynamic, sum_warps);
    let values: Vec<u32> = (0..1000u32).map(|i| i.wrapping_mul(2_654_435_761)).collect();
    let expected: u64 = values.iter().map(|&value| u64::from(value)).sum();
    let values = host::Buffer::from_slice(&values)?;
    let mut sums = host::Buffer::<u64>::new(3)?;

    sum_static!(<<<3, THREADS>>>(&mut sums, &values));
    assert_eq!(sums.to_vec()?.iter().sum::<u64>(), expected);
    sums.fill(0)?;
    sum_dynamic!(<<<3, THREADS, THREADS * size_of::<u64>()>>>(&mut sums, &values));
    assert_eq!(sums.to_vec()?.iter().sum::<u64>(), expected);
    sums.fill(0)?;
    sum_warps!(<<<1024 >> 7, THREADS>>>(&mut sums, &values));
    assert_eq!(sums.to_vec()?, [expected, 0, 0]);
    Ok(())
}
