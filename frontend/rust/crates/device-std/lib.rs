//! The `std` of kernels: `core` and `alloc`, with float maths, printing, panics and a heap.
//!
//! Because it has this name, a program needs no `#![no_std]` for its device side. It uses the
//! compiler's internals, so vxrustc builds it, and Cargo never does.

#![no_std]
#![feature(linkage, rustc_attrs)]
#![allow(internal_features)]

extern crate alloc as alloc_crate;

mod float;
mod heap;
#[doc(hidden)]
pub mod output;

pub use alloc_crate::{
    alloc, borrow, boxed, collections, fmt, format, rc, slice, str, string, vec,
};
pub use core::*;
// The device has one stream of output.
pub use {print as eprint, println as eprintln};

pub mod sync {
    pub use alloc_crate::sync::{Arc, Weak};
    pub use core::sync::atomic;
}

pub mod os {
    pub use core::ffi as raw;
}

pub mod prelude {
    macro_rules! editions {
        ($($edition:ident),*) => {$(
            pub mod $edition {
                pub use crate::{borrow::ToOwned, boxed::Box, string::String, string::ToString};
                pub use crate::{dbg, eprint, eprintln, format, print, println, vec, vec::Vec};
                pub use core::prelude::$edition::*;
            }
        )*};
    }
    editions!(v1, rust_2015, rust_2018, rust_2021, rust_2024);
}
