//! Kernels for the Vortex GPU, and the host code that launches them.
//!
//! A program is compiled twice. Its device side, under `cfg(vx_kernel)`, sees `device`; its host
//! side sees `host`, `ffi` and the `vxk!` macro.

#![deny(missing_docs, unsafe_op_in_unsafe_fn)]

#[cfg(any(vx_kernel, doc))]
pub mod device;
#[cfg(not(vx_kernel))]
pub mod ffi;
#[cfg(not(vx_kernel))]
pub mod host;

#[cfg(not(vx_kernel))]
pub use vxk_macro::{__launch, vxk};
