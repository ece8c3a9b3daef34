//! The process's one device, which threads take in turn.

use super::error::call;
use super::{cuda, event, Result};
use crate::ffi;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CStr;
use std::ptr;
use std::sync::{Mutex, PoisonError};

pub struct Device {
    pub handle: ffi::vx_device_h,
    pub queue: ffi::vx_queue_h,
    /// The handles that `host::buffer` has made and `host::release` has not yet taken back.
    pub buffers: BTreeSet<ffi::vx_buffer_h>,
    modules: BTreeMap<*const u8, ffi::vx_module_h>,
    kernels: BTreeMap<(*const u8, &'static CStr), ffi::vx_kernel_h>,
}

// Any thread may use libvortex's handles.
unsafe impl Send for Device {}

static DEVICE: Mutex<Option<Device>> = Mutex::new(None);

/// Gives `action` the idle device. Fails first with any launch failure that nobody has seen.
pub fn with_device<T>(action: impl FnOnce(&mut Device) -> Result<T>) -> Result<T> {
    event::take_unseen_failure()?;
    lock_device(|device| {
        cuda::synchronize()?;
        action(device)
    })
}

/// Keeps other threads, and so their kernels' faults, away during `action`.
pub fn lock_device<T>(action: impl FnOnce(&mut Device) -> Result<T>) -> Result<T> {
    let mut slot = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
    match &mut *slot {
        Some(device) => action(device),
        None => action(slot.insert(Device::open()?)),
    }
}

impl Device {
    fn open() -> Result<Self> {
        let (mut handle, mut queue) = (ptr::null_mut(), ptr::null_mut());
        unsafe {
            call!(vx_device_open(0, &mut handle))?;
            call!(vx_queue_create(handle, ptr::null(), &mut queue))?;
        }
        let (buffers, modules, kernels) = Default::default();
        Ok(Self { handle, queue, buffers, modules, kernels })
    }

    pub fn finish(&self) -> Result {
        unsafe { call!(vx_queue_finish(self.queue, ffi::VX_TIMEOUT_INFINITE)) }
    }

    pub fn query(&self, capability: u32) -> Result<u64> {
        let mut value = 0;
        unsafe { call!(vx_device_query(self.handle, capability, &mut value)) }?;
        Ok(value)
    }

    /// `image` must be a kernel image that lasts as long as the process.
    pub unsafe fn kernel(
        &mut self,
        image: *const u8,
        name: &'static CStr,
    ) -> Result<ffi::vx_kernel_h> {
        if let Some(&kernel) = self.kernels.get(&(image, name)) {
            return Ok(kernel);
        }
        let mut kernel = ptr::null_mut();
        unsafe { call!(vx_module_get_kernel(self.module(image)?, name.as_ptr(), &mut kernel)) }?;
        self.kernels.insert((image, name), kernel);
        Ok(kernel)
    }

    unsafe fn module(&mut self, image: *const u8) -> Result<ffi::vx_module_h> {
        if let Some(&module) = self.modules.get(&image) {
            return Ok(module);
        }
        let (mut size, mut module) = (0, ptr::null_mut());
        unsafe {
            call!(vx_image_get_size(image.cast(), &mut size))?;
            call!(vx_module_load_bytes(self.handle, image.cast(), size, &mut module))?;
        }
        self.modules.insert(image, module);
        Ok(module)
    }
}

/// Waits for CUDA code's work, and fails if a launch has failed and nobody has seen it.
pub fn synchronize() -> Result {
    with_device(|_| Ok(()))
}

/// Sets the size of the heap behind a kernel's `Box` and `Vec`, before any kernel has used it.
pub fn set_heap_size(bytes: usize) -> Result {
    set_limit(ffi::VX_LIMIT_HEAP_SIZE, bytes)
}

/// Sets the room for each thread's recursion, as `cudaLimitStackSize` does.
pub fn set_stack_size(bytes: usize) -> Result {
    set_limit(ffi::VX_LIMIT_STACK_SIZE, bytes)
}

fn set_limit(limit: u32, bytes: usize) -> Result {
    with_device(|device| unsafe { call!(vx_device_set_limit(device.handle, limit, bytes as u64)) })
}
