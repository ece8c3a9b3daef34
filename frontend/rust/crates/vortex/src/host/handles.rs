//! The layer that works on libvortex's buffer handles and bytes. Each function panics if it fails.

// A handle is looked up among the live ones before libvortex sees it.
#![allow(clippy::not_unsafe_ptr_arg_deref)]

use super::device::{with_device, Device};
use super::error::call;
use super::{Error, Event, Result};
use crate::ffi::{self, vx_buffer_h};
use std::{ptr, slice};

#[track_caller]
fn with_buffer<T>(buffer: vx_buffer_h, action: impl FnOnce(&mut Device) -> Result<T>) -> T {
    let outcome =
        with_device(|device| device.buffers.contains(&buffer).then(|| action(device)).transpose());
    expect(outcome).expect("the buffer has been released, or is not from host::buffer")
}

#[track_caller]
fn expect<T>(outcome: Result<T>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn check_fits(buffer: vx_buffer_h, bytes: u64) {
    let mut size = 0;
    with_buffer(buffer, |_| unsafe { call!(vx_buffer_get_size(buffer, &mut size)) });
    assert!(bytes <= size, "cannot copy {bytes} bytes, since the buffer has {size}");
}

/// Allocates `bytes` that kernels may use as `flags` say, such as [`ffi::VX_MEM_READ`].
#[track_caller]
pub fn buffer(flags: u32, bytes: u64) -> vx_buffer_h {
    expect(with_device(|device| {
        let mut buffer = ptr::null_mut();
        // libvortex has no empty buffers.
        match unsafe { ffi::vx_buffer_create(device.handle, bytes.max(1), flags, &mut buffer) } {
            ffi::VX_ERR_OUT_OF_DEVICE_MEMORY => Err(Error::OutOfMemory { bytes: bytes.into() }),
            result => super::error::check_vortex("vx_buffer_create", result),
        }?;
        device.buffers.insert(buffer);
        Ok(buffer)
    }))
}

/// Frees a buffer.
#[track_caller]
pub fn release(buffer: vx_buffer_h) {
    with_buffer(buffer, |device| {
        device.buffers.remove(&buffer);
        unsafe { call!(vx_buffer_release(buffer)) }
    });
}

/// A buffer's address on the device, to be cast to a kernel's pointer type.
#[track_caller]
pub fn addr(buffer: vx_buffer_h) -> u64 {
    let mut address = 0;
    with_buffer(buffer, |_| unsafe { call!(vx_buffer_address(buffer, &mut address)) });
    address
}

/// The bytes of a slice, for [`upload`]. Those that are padding must not be read.
pub fn bytemsg<T: Copy>(values: &[T]) -> &[u8] {
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

/// Copies `values` to the start of a buffer.
#[track_caller]
pub fn upload<T: Copy>(buffer: vx_buffer_h, values: &[T]) -> Event {
    let (from, bytes) = (values.as_ptr().cast(), size_of_val(values) as u64);
    transfer(buffer, bytes, |queue| unsafe {
        call!(vx_enqueue_write(queue, buffer, 0, from, bytes, 0, ptr::null(), ptr::null_mut()))
    })
}

/// Fills `values` from the start of a buffer, once `after` has succeeded. The bytes there must be
/// valid values of `T`.
#[track_caller]
pub fn download<T: Copy>(buffer: vx_buffer_h, values: &mut [T], after: Option<Event>) -> Event {
    wait(after.unwrap_or(Event::SUCCESS));
    let (to, bytes) = (values.as_mut_ptr().cast(), size_of_val(values) as u64);
    transfer(buffer, bytes, |queue| unsafe {
        call!(vx_enqueue_read(queue, to, buffer, 0, bytes, 0, ptr::null(), ptr::null_mut()))
    })
}

#[track_caller]
fn transfer(
    buffer: vx_buffer_h,
    bytes: u64,
    enqueue: impl FnOnce(ffi::vx_queue_h) -> Result,
) -> Event {
    check_fits(buffer, bytes);
    if bytes > 0 {
        with_buffer(buffer, |device| enqueue(device.queue).and_then(|()| device.finish()));
    }
    Event::SUCCESS
}

/// Panics if the operation failed.
#[track_caller]
pub fn wait(event: Event) {
    expect(event.wait());
}

/// A grid and a block that cover the first `dimensions` of `threads`, with blocks that fill a core.
#[track_caller]
pub fn max_occupancy(dimensions: u32, threads: &[u32]) -> ([u32; 3], [u32; 3]) {
    assert!((1..=3).contains(&dimensions), "a grid has 1 to 3 dimensions, not {dimensions}");
    let threads = threads[..dimensions as usize].as_ptr();
    let (mut grid, mut block) = ([1; 3], [1; 3]);
    expect(with_device(|device| unsafe {
        let (grid, block) = (grid.as_mut_ptr(), block.as_mut_ptr());
        call!(vx_device_max_occupancy_grid(device.handle, dimensions, threads, grid, block))
    }));
    (grid, block)
}
