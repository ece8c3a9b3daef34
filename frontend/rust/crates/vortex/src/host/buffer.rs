//! Typed device memory that frees itself.

use super::device::{lock_device, with_device};
use super::{cuda, Error, Result};
use std::fmt;
use std::ptr::NonNull;

/// An array in the device's memory. It comes from `cudaMalloc`, so CUDA code can use it too.
///
/// A launch takes `&buffer` for a kernel's `*const T` or `&[T]`, and `&mut buffer` also for its
/// `*mut T` or `&mut [T]`.
pub struct Buffer<T: Copy> {
    start: NonNull<T>,
    length: usize,
}

unsafe impl<T: Copy + Send> Send for Buffer<T> {}
unsafe impl<T: Copy + Sync> Sync for Buffer<T> {}

/// How much of a fill comes from the host; copies on the device then double it.
const FILL_SEED_BYTES: usize = 1 << 16;

impl<T: Copy> Buffer<T> {
    /// A buffer of `length` default values, which for numbers are zeros.
    pub fn new(length: usize) -> Result<Self>
    where
        T: Default,
    {
        Self::filled(T::default(), length)
    }

    /// A buffer of `length` copies of `value`.
    pub fn filled(value: T, length: usize) -> Result<Self> {
        let mut buffer = Self::uninitialized(length)?;
        buffer.fill(value)?;
        Ok(buffer)
    }

    /// A buffer with a copy of `values`.
    pub fn from_slice(values: &[T]) -> Result<Self> {
        let mut buffer = Self::uninitialized(values.len())?;
        buffer.write(values)?;
        Ok(buffer)
    }

    fn uninitialized(length: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= 256, "device memory is aligned to 256 bytes only") };
        let bytes = length as u128 * size_of::<T>() as u128;
        let bytes = usize::try_from(bytes).map_err(|_| Error::OutOfMemory { bytes })?;
        let memory = with_device(|_| cuda::allocate(bytes))?;
        Ok(Self { start: NonNull::new(memory.cast()).unwrap_or(NonNull::dangling()), length })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// The first element's address on the device. The host cannot read through it.
    pub fn as_ptr(&self) -> *const T {
        self.start.as_ptr()
    }

    /// [`Self::as_ptr`], for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.start.as_ptr()
    }

    /// Sets every element to `value`.
    pub fn fill(&mut self, value: T) -> Result {
        let seed = vec![value; self.length.min(FILL_SEED_BYTES.div_ceil(size_of::<T>().max(1)))];
        let start = self.as_mut_ptr();
        with_device(|_| {
            unsafe { cuda::copy(start, seed.as_ptr(), seed.len()) }?;
            let mut done = seed.len();
            while done < self.length {
                let count = done.min(self.length - done);
                unsafe { cuda::copy(start.wrapping_add(done), start, count) }?;
                done += count;
            }
            Ok(())
        })
    }

    /// Copies from a slice of the same length.
    pub fn write(&mut self, values: &[T]) -> Result {
        self.check_length(values.len())?;
        with_device(|_| unsafe { cuda::copy(self.as_mut_ptr(), values.as_ptr(), values.len()) })
    }

    /// Copies to a slice of the same length.
    pub fn read(&self, values: &mut [T]) -> Result {
        self.check_length(values.len())?;
        with_device(|_| unsafe { cuda::copy(values.as_mut_ptr(), self.as_ptr(), self.length) })
    }

    /// Copies to a new vector.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = Vec::with_capacity(self.length);
        with_device(|_| unsafe { cuda::copy(values.as_mut_ptr(), self.as_ptr(), self.length) })?;
        unsafe { values.set_len(self.length) };
        Ok(values)
    }

    fn check_length(&self, host: usize) -> Result {
        if host == self.length {
            Ok(())
        } else {
            Err(Error::LengthMismatch { host, device: self.length })
        }
    }
}

impl<T: Copy> Drop for Buffer<T> {
    fn drop(&mut self) {
        if self.length != 0 && size_of::<T>() != 0 {
            // This fails only once CUDA code has lost or reset the device, and the memory with it.
            let _ = lock_device(|_| unsafe { cuda::free(self.start.as_ptr().cast()) });
        }
    }
}

impl<T: Copy> fmt::Debug for Buffer<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Buffer")
            .field("start", &self.start)
            .field("length", &self.length)
            .finish()
    }
}
