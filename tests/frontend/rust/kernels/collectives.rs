// RUN: %{vxrustc} -run -o %t %s
//
// Ids, shuffles, votes and counting barriers. The kernels check themselves, and count the threads
// that got through.

use vortex::*;

#[cfg(vx_kernel)]
mod kernels {
    use crate::device::*;

    #[no_mangle]
    pub unsafe extern "C" fn positions(seen: &mut [u8]) {
        assert!([vxr_grid_dim_x(), vxr_grid_dim_y(), vxr_grid_dim_z()] == [2, 3, 4]);
        assert!([vxr_block_dim_x(), vxr_block_dim_y(), vxr_block_dim_z()] == [5, 6, 7]);
        let rank = (vxr_thread_id_z() * 6 + vxr_thread_id_y()) * 5 + vxr_thread_id_x();
        assert!(vxr_warp_id() * WARP_SIZE + vxr_lane_id() == rank && vxr_global_dim_z() == 28);
        let row = vxr_global_id_z() * vxr_global_dim_y() + vxr_global_id_y();
        seen[row * vxr_global_dim_x() + vxr_global_id_x()] += 1;
    }

    #[no_mangle]
    pub unsafe extern "C" fn together(passed: *mut u32) {
        let lane = vxr_lane_id();
        let wide = |lane: u32| (i128::from(lane) - 9) * 0x1_0000_0003_0000_0005_0000_0007;
        assert!(vxr_shfl(wide(lane), 3) == wide(3));
        assert!(vxr_shfl_up(lane as i8 - 9, 2) == if lane < 2 { lane } else { lane - 2 } as i8 - 9);
        assert!(
            vxr_shfl_down(f64::from(lane), 30) == f64::from(lane + if lane < 2 { 30 } else { 0 })
        );
        assert!(vxr_shfl_xor(lane % 2 == 0, 1) == (lane % 2 == 1));
        assert!(vxr_vote_all(lane < 32) && !vxr_vote_all(lane < 31));
        assert!(vxr_vote_any(lane == 31) && !vxr_vote_any(lane == 32));
        assert!(vxr_ballot(lane % 4 == 0) == 0x1111_1111 && vxr_active_mask() == FULL_MASK);

        let half = if lane < 16 { 0xFFFF } else { 0xFFFF_0000 };
        assert!(vxr_ballot_sync(half, true) == half);
        assert!(vxr_vote_all_sync(half, lane < 16) == (lane < 16));
        assert!(vxr_vote_any_sync(half, lane == 0) == (lane < 16));
        // The two arms meet, as they would on an sm_80.
        let other = if lane % 2 == 0 {
            vxr_shfl_xor_sync(FULL_MASK, lane as f32, 1) - 1.0
        } else {
            vxr_shfl_xor_sync(FULL_MASK, -(lane as f32), 1) + 1.0
        };
        assert!(other == if lane % 2 == 0 { -(lane as f32) - 2.0 } else { lane as f32 });
        vxr_sync_warp(FULL_MASK);

        let thread = vxr_thread_id_x();
        assert!(vxr_barrier_count(thread % 3 == 0) == 32);
        assert!(vxr_barrier_all(thread < 96) & !vxr_barrier_all(thread < 95));
        assert!(vxr_barrier_any(thread == 95) & !vxr_barrier_any(thread == 96));
        vxr_atomic_add(passed, 1);
    }
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(positions, together);
    let mut seen = host::Buffer::<u8>::new(24 * 210)?;
    positions!(<<<(2, 3u8, 4usize), [5, 6, 7]>>>(&mut seen));
    assert!(seen.to_vec()?.iter().all(|&times| times == 1));
    let mut passed = host::Buffer::<u32>::new(1)?;
    together!(<<<2, 96>>>(&mut passed));
    assert_eq!(passed.to_vec()?, [192]);
    Ok(())
}
