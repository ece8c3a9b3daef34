//! The host's side: memory, launches and their errors.
//!
//! [`Buffer`] and [`Event::wait`] are the safe layer, which reports errors as [`Result`]. The free
//! functions, such as [`buffer`] and [`upload`], work on libvortex's handles and panic instead.
//!
//! Every operation has finished when it returns, and comes after all the work that CUDA code has
//! queued. So borrows need last no longer than the call, and the two languages need no events.

mod buffer;
mod cuda;
mod device;
mod error;
mod event;
mod handles;
#[doc(hidden)]
pub mod launch;
mod shape;

pub use buffer::Buffer;
pub use device::{set_heap_size, set_stack_size, synchronize};
pub use error::{Error, Result};
pub use event::Event;
pub use handles::{addr, buffer, bytemsg, download, max_occupancy, release, upload, wait};
pub use shape::{Count, Extent};
