//! What a kernel can ask of the device. `use common::device::*` brings in all of it.
//!
//! vxrustc turns a function named `nvvm.NAME` into the intrinsic `llvm.nvvm.NAME`, which stable
//! Rust cannot declare.

mod atomic;
mod block;
mod grid;
mod warp;

pub use crate::__shared as shared;
pub use atomic::*;
pub use block::*;
pub use grid::*;
pub use warp::*;
