//! What the threads of a block have in common: barriers and shared memory.

use super::vxr_shared_bytes;
use core::ptr;

unsafe extern "C" {
    #[link_name = "nvvm.barrier.cta.sync.aligned.all"]
    safe fn barrier(number: u32);
    #[link_name = "nvvm.barrier.cta.red.popc.aligned.all"]
    safe fn counting_barrier(number: u32, vote: bool) -> u32;
    #[link_name = "nvvm.barrier.cta.red.and.aligned.all"]
    safe fn and_barrier(number: u32, vote: bool) -> bool;

    /// vxrustc replaces each call with a variable of its own.
    #[doc(hidden)]
    pub safe fn __vx_static_shared(size: usize, alignment: usize) -> *mut u8;
    safe fn __vx_dynamic_shared(alignment: usize) -> *mut u8;
}

/// Waits for every thread of the block that has not returned, and makes their stores visible.
#[no_mangle]
pub extern "C" fn vxr_barrier() {
    barrier(0);
}

/// A barrier that tells how many of its threads voted `true`.
#[inline]
pub fn vxr_barrier_count(vote: bool) -> u32 {
    counting_barrier(0, vote)
}

/// A barrier that tells whether all of its threads voted `true`.
#[inline]
pub fn vxr_barrier_all(vote: bool) -> bool {
    and_barrier(0, vote)
}

/// A barrier that tells whether any of its threads voted `true`.
#[inline]
pub fn vxr_barrier_any(vote: bool) -> bool {
    !and_barrier(0, !vote)
}

/// `shared!(T)` declares a `T` in shared memory, and gives a `*mut T` to it.
///
/// As with CUDA's `__shared__`, each block has one for each place where the macro is written, and
/// it starts with any contents.
#[doc(hidden)]
#[macro_export]
macro_rules! __shared {
    ($type:ty) => {
        $crate::device::__vx_static_shared(
            const { ::core::mem::size_of::<$type>() },
            const { ::core::mem::align_of::<$type>() },
        )
        .cast::<$type>()
    };
}

/// The start of the shared memory that the launch asked for.
#[inline]
pub fn vxr_shared_memory<T>() -> *mut T {
    __vx_dynamic_shared(const { align_of::<T>() }).cast()
}

/// The shared memory that the launch asked for, as so many `T` as fit.
#[inline]
pub fn vxr_shared_slice<T>() -> *mut [T] {
    let length = vxr_shared_bytes() as usize / size_of::<T>();
    ptr::slice_from_raw_parts_mut(vxr_shared_memory(), length)
}
