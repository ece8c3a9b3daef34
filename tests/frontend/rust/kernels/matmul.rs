// RUN: %{vxrustc} -run -o %t %s
// RUN: %{vxrustc} -run -o %t %s -G
//
// A tiled matrix product, generic in its element and its tile, on sizes that no tile divides.

use vortex::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sizes {
    rows: usize,
    inner: usize,
    columns: usize,
}

#[cfg(vx_kernel)]
mod kernels {
    use crate::{device::*, Sizes};
    use std::ops::{Add, Mul};

    unsafe fn multiply<T, const TILE: usize>(c: &mut [T], a: &[T], b: &[T], sizes: Sizes)
    where
        T: Copy + Default + Add<Output = T> + Mul<Output = T>,
    {
        let (a_tile, b_tile) = (shared!([[T; TILE]; TILE]), shared!([[T; TILE]; TILE]));
        let (x, y) = (vxr_thread_id_x() as usize, vxr_thread_id_y() as usize);
        let (column, row) = (vxr_global_id_x(), vxr_global_id_y());
        let element = |matrix: &[T], row, column, width| {
            matrix.get(row * width + column).filter(|_| column < width).copied().unwrap_or_default()
        };

        let mut sum = T::default();
        for start in (0..sizes.inner).step_by(TILE) {
            (*a_tile)[y][x] = element(a, row, start + x, sizes.inner);
            (*b_tile)[y][x] = element(b, start + y, column, sizes.columns);
            vxr_barrier();
            sum = (0..TILE).fold(sum, |sum, k| sum + (*a_tile)[y][k] * (*b_tile)[k][x]);
            vxr_barrier();
        }
        if row < sizes.rows && column < sizes.columns {
            c[row * sizes.columns + column] = sum;
        }
    }

    #[no_mangle]
    pub unsafe extern "C" fn floats(c: &mut [f32], a: &[f32], b: &[f32], sizes: Sizes) {
        multiply::<f32, 16>(c, a, b, sizes);
    }

    #[no_mangle]
    pub unsafe extern "C" fn integers(c: &mut [i64], a: &[i64], b: &[i64], sizes: Sizes) {
        multiply::<i64, 8>(c, a, b, sizes);
    }
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(floats, integers);
    let sizes @ Sizes { rows, inner, columns } = Sizes { rows: 19, inner: 37, columns: 21 };

    // Floats agree to the last bit, since neither side fuses a multiply with an add.
    macro_rules! check {
        ($kernel:ident, $tile:expr, $element:expr) => {
            let a: Vec<_> = (0..rows * inner).map($element).collect();
            let b: Vec<_> = (5..inner * columns + 5).map($element).collect();
            let mut c = host::Buffer::new(rows * columns)?;
            let grid = (columns.div_ceil($tile), rows.div_ceil($tile));
            let inputs = [host::Buffer::from_slice(&a)?, host::Buffer::from_slice(&b)?];
            $kernel!(<<<grid, [$tile; 2]>>>(&mut c, &inputs[0], &inputs[1], sizes));
            for (i, value) in c.to_vec()?.into_iter().enumerate() {
                let products = (0..inner).map(|k| a[i / columns * inner + k] * b[k * columns + i % columns]);
                assert_eq!(Some(value), products.reduce(|sum, product| sum + product));
            }
        };
    }
    check!(floats, 16, |i| (i as f32).sin());
    check!(integers, 8, |i| (i * i % 1009) as i64 - 500);
    Ok(())
}
