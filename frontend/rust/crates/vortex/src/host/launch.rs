//! What the launch macros expand to. Programs do not name any of this.

use super::device::{with_device, Device};
use super::error::{call, check_vortex};
use super::{Buffer, Error, Event, Result};
use crate::ffi;
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::sync::atomic;
use std::{ptr, slice};

pub use super::shape::{IntoShape, Shape};

/// What a launch may pass for a kernel's pointer or reference `P`.
#[diagnostic::on_unimplemented(
    message = "mismatched types: the kernel takes `{P}`, but the launch passes `{Self}`",
    label = "expected `{P}`",
    note = "a kernel reaches only the device's memory: pass `&buffer` or `&mut buffer` of a \
            `host::Buffer`, or for a raw pointer a device address of the same type"
)]
pub trait PointsTo<P> {
    /// What has `P`'s layout, and may exist on the host.
    type Address;

    /// The value that the kernel gets.
    fn address(self) -> Self::Address;
}

/// Each row is: the argument => the parameter, what is passed = how it is made.
macro_rules! points_to {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty, $address:ty = |$value:ident| $body:expr;)*) => {$(
        impl<$($generics)*> PointsTo<$parameter> for $argument {
            type Address = $address;

            fn address(self) -> $address {
                let $value = self;
                $body
            }
        }
    )*};
}

fn whole<T: Copy>(buffer: &Buffer<T>) -> *const [T] {
    ptr::slice_from_raw_parts(buffer.as_ptr(), buffer.len())
}

fn first<T: Copy>(buffer: &Buffer<T>) -> *const T {
    assert!(!buffer.is_empty(), "a kernel's reference cannot be to an empty buffer");
    buffer.as_ptr()
}

points_to! {
    [T: ?Sized] *const T => *const T, *const T = |pointer| pointer;
    [T: ?Sized] *mut T => *const T, *const T = |pointer| pointer;
    [T: ?Sized] *mut T => *mut T, *const T = |pointer| pointer;
    [T: Copy] &Buffer<T> => *const T, *const T = |buffer| buffer.as_ptr();
    [T: Copy] &mut Buffer<T> => *const T, *const T = |buffer| buffer.as_ptr();
    [T: Copy] &mut Buffer<T> => *mut T, *const T = |buffer| buffer.as_ptr();
    [T: Copy] &mut Buffer<T> => *mut [T], *const [T] = |buffer| whole(buffer);
    [T: Copy] &Buffer<T> => &T, *const T = |buffer| first(buffer);
    [T: Copy] &mut Buffer<T> => &mut T, *const T = |buffer| first(buffer);
    [T: Copy] &Buffer<T> => &[T], *const [T] = |buffer| whole(buffer);
    [T: Copy] &mut Buffer<T> => &[T], *const [T] = |buffer| whole(buffer);
    [T: Copy] &mut Buffer<T> => &mut [T], *const [T] = |buffer| whole(buffer);
}

/// A kernel may see a buffer of integers as atomics.
macro_rules! atomic_views {
    ($($type:ty: $atomic:ident),*) => {$(
        points_to! {
            [] &mut Buffer<$type> => *const atomic::$atomic, *const $type = |buffer| buffer.as_ptr();
            [] &mut Buffer<$type> => *mut atomic::$atomic, *const $type = |buffer| buffer.as_ptr();
            [] &mut Buffer<$type> => &atomic::$atomic, *const $type = |buffer| first(buffer);
            [] &mut Buffer<$type> => &[atomic::$atomic], *const [$type] = |buffer| whole(buffer);
        }
    )*};
}

atomic_views! {
    u8: AtomicU8, u16: AtomicU16, u32: AtomicU32, u64: AtomicU64, usize: AtomicUsize,
    i8: AtomicI8, i16: AtomicI16, i32: AtomicI32, i64: AtomicI64, isize: AtomicIsize,
    bool: AtomicBool
}

/// An argument's bytes, padding included.
pub type Argument<'a> = &'a [MaybeUninit<u8>];

/// The bytes of `value`.
pub fn argument<T>(value: &T) -> Argument<'_> {
    unsafe { slice::from_raw_parts(ptr::from_ref(value).cast(), size_of::<T>()) }
}

/// Runs a kernel to its end.
///
/// # Safety
/// `image` must be a kernel image that lasts as long as the process.
pub unsafe fn run(
    image: *const u8,
    name: &'static CStr,
    shape: Shape,
    arguments: &[Argument],
) -> Event {
    Event::of(with_device(|device| {
        let kernel = unsafe { device.kernel(image, name) }?;
        let name = name.to_str().expect("a kernel's name is an identifier");
        let (grid_dim, block_dim, lmem_size) = shape.check(device, name)?;
        let block = pack(kernel, arguments)?;
        let info = ffi::vx_launch_info_t {
            struct_size: size_of::<ffi::vx_launch_info_t>(),
            next: ptr::null(),
            kernel,
            args_host: block.as_ptr().cast(),
            args_size: block.len(),
            ndim: 3,
            grid_dim,
            block_dim,
            lmem_size,
            cluster_dim: [1; 3],
        };
        let (no_events, no_event) = (ptr::null(), ptr::null_mut());
        match unsafe { ffi::vx_enqueue_launch(device.queue, &info, 0, no_events, no_event) } {
            ffi::VX_ERR_INVALID_VALUE => Err(shape.lacks_room(name)),
            result => check_vortex("vx_enqueue_launch", result),
        }?;
        device.finish().or_else(|error| Err(take_fault(device, name)?.unwrap_or(error)))
    }))
}

/// Lays the arguments out as the image says. Those of no size are not among its parameters.
fn pack(kernel: ffi::vx_kernel_h, arguments: &[Argument]) -> Result<Vec<MaybeUninit<u8>>> {
    let mut block = Vec::new();
    for (index, bytes) in (0..).zip(arguments.iter().filter(|bytes| !bytes.is_empty())) {
        let (mut offset, mut size) = (0, 0);
        unsafe { call!(vx_kernel_get_param(kernel, index, &mut offset, &mut size)) }?;
        block.resize(offset as usize, MaybeUninit::zeroed());
        block.extend_from_slice(bytes);
    }
    Ok(block)
}

/// Clears the device's fault, which would otherwise end all of CUDA's work in the process.
fn take_fault(device: &Device, kernel: &'static str) -> Result<Option<Error>> {
    let mut fault = ffi::VX_FAULT_NONE;
    let mut text = vec![0u8; 8192];
    unsafe {
        call!(vx_device_get_fault(device.handle, &mut fault))?;
        call!(vx_device_take_fault(device.handle, text.as_mut_ptr().cast(), text.len()))?;
    }
    let text = CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy();
    let message = text.trim_end().to_owned();
    Ok(match fault {
        ffi::VX_FAULT_NONE => None,
        ffi::VX_FAULT_ASSERTION => Some(Error::Panic { kernel, message }),
        _ => Some(Error::Fault { kernel, message }),
    })
}
