//! Where a thread is in its launch.

/// The functions keep their names, so a program may also declare them in an `extern "C"` block.
macro_rules! special_registers {
    ($($name:ident = $register:literal, $meaning:literal;)*) => {$(
        #[doc = $meaning]
        #[no_mangle]
        pub extern "C" fn $name() -> u32 {
            unsafe extern "C" {
                #[link_name = concat!("nvvm.read.ptx.sreg.", $register)]
                safe fn read() -> u32;
            }
            read()
        }
    )*};
}

special_registers! {
    vxr_thread_id_x = "tid.x", "The thread's x in its block.";
    vxr_thread_id_y = "tid.y", "The thread's y in its block.";
    vxr_thread_id_z = "tid.z", "The thread's z in its block.";
    vxr_block_id_x = "ctaid.x", "The block's x in the grid.";
    vxr_block_id_y = "ctaid.y", "The block's y in the grid.";
    vxr_block_id_z = "ctaid.z", "The block's z in the grid.";
    vxr_block_dim_x = "ntid.x", "A block's threads along x.";
    vxr_block_dim_y = "ntid.y", "A block's threads along y.";
    vxr_block_dim_z = "ntid.z", "A block's threads along z.";
    vxr_grid_dim_x = "nctaid.x", "The grid's blocks along x.";
    vxr_grid_dim_y = "nctaid.y", "The grid's blocks along y.";
    vxr_grid_dim_z = "nctaid.z", "The grid's blocks along z.";
    vxr_lane_id = "laneid", "The thread's number in its warp.";
    vxr_warp_id = "warpid", "The warp's number in its block.";
    vxr_shared_bytes = "dynamic_smem_size", "The shared-memory size that the launch gave.";
}

macro_rules! grid_axes {
    ($($axis:literal: $id:ident, $size:ident = $thread:ident, $block:ident, $threads:ident, $blocks:ident;)*) => {$(
        #[doc = concat!("The thread's ", $axis, " in the whole grid.")]
        #[inline]
        pub fn $id() -> usize {
            $block() as usize * $threads() as usize + $thread() as usize
        }

        #[doc = concat!("The whole grid's threads along ", $axis, ".")]
        #[inline]
        pub fn $size() -> usize {
            $blocks() as usize * $threads() as usize
        }
    )*};
}

grid_axes! {
    "x": vxr_global_id_x, vxr_global_dim_x =
        vxr_thread_id_x, vxr_block_id_x, vxr_block_dim_x, vxr_grid_dim_x;
    "y": vxr_global_id_y, vxr_global_dim_y =
        vxr_thread_id_y, vxr_block_id_y, vxr_block_dim_y, vxr_grid_dim_y;
    "z": vxr_global_id_z, vxr_global_dim_z =
        vxr_thread_id_z, vxr_block_id_z, vxr_block_dim_z, vxr_grid_dim_z;
}

/// The cycles that the core has run.
#[inline]
pub fn vxr_clock() -> u64 {
    unsafe extern "C" {
        #[link_name = "nvvm.read.ptx.sreg.clock64"]
        safe fn read() -> u64;
    }
    read()
}
