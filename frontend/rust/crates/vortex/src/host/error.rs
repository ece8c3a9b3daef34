//! What can go wrong on the host's side.

use crate::ffi;
use std::ffi::CStr;
use std::fmt;

/// The result of an operation on the device.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why an operation on the device failed. The device stays usable after each of these.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A kernel panicked.
    Panic {
        /// The kernel's name.
        kernel: &'static str,
        /// The thread, the source line and the panic's message.
        message: String,
    },
    /// The device stopped a kernel, as for a wild pointer.
    Fault {
        /// The kernel's name.
        kernel: &'static str,
        /// The kind of fault, and where it happened.
        message: String,
    },
    /// A launch asked for a grid, a block or shared memory that the device cannot have.
    InvalidLaunch {
        /// The kernel's name.
        kernel: &'static str,
        /// What was wrong.
        message: String,
    },
    /// The device has no room for a buffer.
    OutOfMemory {
        /// The size that was asked for.
        bytes: u128,
    },
    /// A copy's two sides have different numbers of elements.
    LengthMismatch {
        /// The elements on the host.
        host: usize,
        /// The elements on the device.
        device: usize,
    },
    /// The runtime refused a call, as when there is no backend.
    Runtime {
        /// The C function.
        function: &'static str,
        /// The runtime's words for its error code.
        message: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Panic { kernel, message } => write!(out, "kernel '{kernel}' failed: {message}"),
            Self::Fault { message, .. } => out.write_str(message),
            Self::InvalidLaunch { kernel, message } => {
                write!(out, "cannot launch kernel '{kernel}': {message}")
            }
            Self::OutOfMemory { bytes } => write!(out, "the device has no room for {bytes} bytes"),
            Self::LengthMismatch { host, device } => {
                write!(out, "the slice has {host} elements, but the buffer has {device}")
            }
            Self::Runtime { function, message } => write!(out, "{function} failed: {message}"),
        }
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

pub(super) fn check_vortex(function: &'static str, result: ffi::vx_result_t) -> Result {
    if result == ffi::VX_SUCCESS {
        return Ok(());
    }
    let message = unsafe { CStr::from_ptr(ffi::vx_result_string(result)) };
    Err(Error::Runtime { function, message: message.to_string_lossy().into() })
}

/// Calls a function of libvortex, and gives a [`Result`].
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::host::error::check_vortex(
            stringify!($function),
            $crate::ffi::$function($($argument),*),
        )
    };
}
pub(super) use call;
