//! What stands between `<<<` and `>>>`.

use super::device::Device;
use super::{Error, Result};
use crate::ffi;

/// An integer of any type, as a number of blocks, threads or bytes.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer")]
pub trait Count: Copy {
    /// The value, in a type that is wide enough to show a wrong one.
    fn count(self) -> i128;
}

/// The size of a grid or a block: an integer, or a tuple or an array of up to three.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of a grid or a block",
    note = "use an integer, or a tuple or an array of up to three"
)]
pub trait Extent {
    /// The sizes along x, y and z.
    fn axes(self) -> [i128; 3];
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Count for $type {
            fn count(self) -> i128 {
                self as i128
            }
        }

        impl Extent for $type {
            fn axes(self) -> [i128; 3] {
                [self].axes()
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl<T: Count, const N: usize> Extent for [T; N] {
    fn axes(self) -> [i128; 3] {
        const { assert!(N >= 1 && N <= 3, "a grid or a block has 1 to 3 dimensions") };
        std::array::from_fn(|axis| self.get(axis).map_or(1, |size| size.count()))
    }
}

impl<X: Count, Y: Count> Extent for (X, Y) {
    fn axes(self) -> [i128; 3] {
        (self.0, self.1, 1).axes()
    }
}

impl<X: Count, Y: Count, Z: Count> Extent for (X, Y, Z) {
    fn axes(self) -> [i128; 3] {
        [self.0.count(), self.1.count(), self.2.count()]
    }
}

/// A launch's sizes as the program gave them.
#[derive(Clone, Copy)]
pub struct Shape {
    grid: [i128; 3],
    block: [i128; 3],
    shared_bytes: i128,
}

/// The tuple of what stands between the chevrons.
#[diagnostic::on_unimplemented(
    message = "a launch takes `<<<grid, block>>>` or `<<<grid, block, shared_bytes>>>`"
)]
pub trait IntoShape {
    /// Widens the sizes.
    fn into_shape(self) -> Shape;
}

impl<Grid: Extent, Block: Extent> IntoShape for (Grid, Block) {
    fn into_shape(self) -> Shape {
        (self.0, self.1, 0).into_shape()
    }
}

impl<Grid: Extent, Block: Extent, Bytes: Count> IntoShape for (Grid, Block, Bytes) {
    fn into_shape(self) -> Shape {
        Shape { grid: self.0.axes(), block: self.1.axes(), shared_bytes: self.2.count() }
    }
}

fn narrow(sizes: [i128; 3]) -> Option<[u32; 3]> {
    let [x, y, z] = sizes.map(|size| u32::try_from(size).ok());
    Some([x?, y?, z?])
}

impl Shape {
    /// The grid, the block and the shared bytes, if the device can have them.
    pub(super) fn check(
        self,
        device: &Device,
        kernel: &'static str,
    ) -> Result<([u32; 3], [u32; 3], u32)> {
        let Self { grid, block, shared_bytes } = self;
        let refuse = |message| Error::InvalidLaunch { kernel, message };
        let most_threads =
            device.query(ffi::VX_CAPS_NUM_THREADS)? * device.query(ffi::VX_CAPS_NUM_WARPS)?;
        let fits_core = |sizes: &[u32; 3]| {
            (1..=most_threads.into()).contains(&sizes.map(u128::from).iter().product::<u128>())
        };

        let grid = narrow(grid).ok_or_else(|| refuse(format!("the grid is {grid:?}")))?;
        let block = narrow(block).filter(fits_core).ok_or_else(|| {
            refuse(format!("the block is {block:?}, and must have 1 to {most_threads} threads"))
        })?;
        let shared_bytes = shared_bytes.try_into().map_err(|_| self.lacks_room(kernel))?;
        Ok((grid, block, shared_bytes))
    }

    pub(super) fn lacks_room(self, kernel: &'static str) -> Error {
        let bytes = self.shared_bytes;
        let message = format!("a core has no room for it with {bytes} more bytes of shared memory");
        Error::InvalidLaunch { kernel, message }
    }
}
