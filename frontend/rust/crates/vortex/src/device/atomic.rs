//! Atomic operations on plain numbers in global or shared memory. They are relaxed, as in CUDA;
//! `core::sync::atomic` has the other orderings.

use core::sync::atomic::{self, Ordering, Ordering::Relaxed};

/// Orders the thread's earlier memory accesses before its later ones, for the whole device.
#[inline]
pub fn vxr_fence() {
    atomic::fence(Ordering::SeqCst);
}

/// Defines a trait with one method for each operation, and the functions that call them.
macro_rules! operations {
    (#[doc = $doc:literal] $trait:ident {
        $($name:ident = $method:ident($($operand:ident),*), $meaning:literal;)*
    }) => {
        #[doc = $doc]
        pub trait $trait: Copy {$(
            #[doc(hidden)]
            unsafe fn $method(place: *mut Self, $($operand: Self),*) -> Self;
        )*}

        $(
            #[doc = concat!($meaning, " Returns the old value.")]
            ///
            /// # Safety
            /// `place` must be valid and aligned, and others may only use it atomically meanwhile.
            #[inline]
            pub unsafe fn $name<T: $trait>(place: *mut T, $($operand: T),*) -> T {
                unsafe { T::$method(place, $($operand),*) }
            }
        )*
    };
}

operations! {
    /// An integer of up to 64 bits, or a float.
    AtomicNumber {
        vxr_atomic_add = fetch_add(value), "Adds `value`; integers wrap.";
        vxr_atomic_sub = fetch_sub(value), "Subtracts `value`; integers wrap.";
        vxr_atomic_min = fetch_min(value), "Stores `value` if it is smaller.";
        vxr_atomic_max = fetch_max(value), "Stores `value` if it is larger.";
        vxr_atomic_exch = swap(value), "Stores `value`.";
        vxr_atomic_cas = compare_and_swap(expected, value),
            "Stores `value` if the old value has the bits of `expected`.";
    }
}

operations! {
    /// An integer of up to 64 bits.
    AtomicInteger {
        vxr_atomic_and = fetch_and(bits), "Keeps only `bits`.";
        vxr_atomic_or = fetch_or(bits), "Sets `bits`.";
        vxr_atomic_xor = fetch_xor(bits), "Flips `bits`.";
    }
}

macro_rules! forward_to_core {
    ($atomic:ident: $($method:ident),*) => {$(
        #[inline]
        unsafe fn $method(place: *mut Self, value: Self) -> Self {
            unsafe { atomic::$atomic::from_ptr(place) }.$method(value, Relaxed)
        }
    )*};
}

macro_rules! integers {
    ($($type:ty: $atomic:ident),*) => {$(
        impl AtomicNumber for $type {
            forward_to_core!($atomic: fetch_add, fetch_sub, fetch_min, fetch_max, swap);

            #[inline]
            unsafe fn compare_and_swap(place: *mut Self, expected: Self, value: Self) -> Self {
                let atomic = unsafe { atomic::$atomic::from_ptr(place) };
                let (Ok(old) | Err(old)) = atomic.compare_exchange(expected, value, Relaxed, Relaxed);
                old
            }
        }

        impl AtomicInteger for $type {
            forward_to_core!($atomic: fetch_and, fetch_or, fetch_xor);
        }
    )*};
}

integers! {
    u8: AtomicU8, u16: AtomicU16, u32: AtomicU32, u64: AtomicU64, usize: AtomicUsize,
    i8: AtomicI8, i16: AtomicI16, i32: AtomicI32, i64: AtomicI64, isize: AtomicIsize
}

macro_rules! retry_until_swapped {
    ($atomic:ident: $($method:ident = $combine:path),*) => {$(
        #[inline]
        unsafe fn $method(place: *mut Self, value: Self) -> Self {
            let update = |old| Some($combine(Self::from_bits(old), value).to_bits());
            let atomic = unsafe { atomic::$atomic::from_ptr(place.cast()) };
            let (Ok(old) | Err(old)) = atomic.fetch_update(Relaxed, Relaxed, update);
            Self::from_bits(old)
        }
    )*};
}

macro_rules! floats {
    ($($type:ty: $atomic:ident),*) => {$(
        impl AtomicNumber for $type {
            retry_until_swapped! {
                $atomic:
                fetch_add = core::ops::Add::add, fetch_sub = core::ops::Sub::sub,
                fetch_min = Self::min, fetch_max = Self::max
            }

            #[inline]
            unsafe fn swap(place: *mut Self, value: Self) -> Self {
                Self::from_bits(unsafe { vxr_atomic_exch(place.cast(), value.to_bits()) })
            }

            #[inline]
            unsafe fn compare_and_swap(place: *mut Self, expected: Self, value: Self) -> Self {
                let (expected, value) = (expected.to_bits(), value.to_bits());
                Self::from_bits(unsafe { vxr_atomic_cas(place.cast(), expected, value) })
            }
        }
    )*};
}

floats!(f32: AtomicU32, f64: AtomicU64);
