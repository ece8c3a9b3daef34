//! The little of the CUDA runtime that is needed to share memory and order with CUDA code.

use super::{Error, Result};
use std::ffi::{c_char, c_void, CStr};
use std::ptr;

type ErrorCode = u32;
const SUCCESS: ErrorCode = 0;
const OUT_OF_MEMORY: ErrorCode = 2;
const DIRECTION_FROM_ADDRESSES: u32 = 4;

unsafe extern "C" {
    safe fn cudaDeviceSynchronize() -> ErrorCode;
    safe fn cudaGetLastError() -> ErrorCode;
    safe fn cudaGetErrorString(code: ErrorCode) -> *const c_char;
    fn cudaMalloc(out: *mut *mut c_void, bytes: usize) -> ErrorCode;
    fn cudaFree(memory: *mut c_void) -> ErrorCode;
    fn cudaMemcpy(to: *mut c_void, from: *const c_void, bytes: usize, kind: u32) -> ErrorCode;
}

fn check(function: &'static str, code: ErrorCode) -> Result {
    if code == SUCCESS {
        return Ok(());
    }
    // The error is the caller's now, and CUDA code should not find it later.
    cudaGetLastError();
    let message = unsafe { CStr::from_ptr(cudaGetErrorString(code)) };
    Err(Error::Runtime { function, message: message.to_string_lossy().into() })
}

pub fn synchronize() -> Result {
    check("cudaDeviceSynchronize", cudaDeviceSynchronize())
}

pub fn allocate(bytes: usize) -> Result<*mut c_void> {
    let mut memory = ptr::null_mut();
    let code = unsafe { cudaMalloc(&mut memory, bytes) };
    match check("cudaMalloc", code) {
        Err(_) if code == OUT_OF_MEMORY => Err(Error::OutOfMemory { bytes: bytes as u128 }),
        outcome => outcome.map(|()| memory),
    }
}

pub unsafe fn free(memory: *mut c_void) -> Result {
    check("cudaFree", unsafe { cudaFree(memory) })
}

/// Either side may be on the host or on the device.
pub unsafe fn copy<T>(to: *mut T, from: *const T, count: usize) -> Result {
    let bytes = count * size_of::<T>();
    if bytes == 0 {
        return Ok(());
    }
    let code = unsafe { cudaMemcpy(to.cast(), from.cast(), bytes, DIRECTION_FROM_ADDRESSES) };
    check("cudaMemcpy", code)
}
