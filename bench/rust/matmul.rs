//! Counts the warp instructions of a tiled matrix product, in Rust and in CUDA, and checks each
//! result. Prints a line for each kernel: its name and its count.

use vortex::*;

const TILE: u32 = 16;

#[cfg(vx_kernel)]
mod kernels {
    use crate::{device::*, TILE};

    type Tile = [[f32; TILE as usize]; TILE as usize];

    /// Returns the thread's index in the product, and the value there.
    unsafe fn multiply(
        a: impl Fn(usize) -> f32,
        b: impl Fn(usize) -> f32,
        n: u32,
        multiply_add: impl Fn(f32, f32, f32) -> f32,
    ) -> (usize, f32) {
        let (a_tile, b_tile) = (shared!(Tile), shared!(Tile));
        let (x, y) = (vxr_thread_id_x(), vxr_thread_id_y());
        let (column, row) = (vxr_block_id_x() * TILE + x, vxr_block_id_y() * TILE + y);
        let (tile_x, tile_y) = (x as usize, y as usize);
        let mut sum = 0.0;
        for tile in 0..n / TILE {
            (*a_tile)[tile_y][tile_x] = a((row * n + tile * TILE + x) as usize);
            (*b_tile)[tile_y][tile_x] = b(((tile * TILE + y) * n + column) as usize);
            vxr_barrier();
            for k in 0..TILE as usize {
                sum = multiply_add((*a_tile)[tile_y][k], (*b_tile)[k][tile_x], sum);
            }
            vxr_barrier();
        }
        ((row * n + column) as usize, sum)
    }

    #[no_mangle]
    pub unsafe extern "C" fn fused(c: *mut f32, a: *const f32, b: *const f32, n: u32) {
        let (index, sum) = multiply(|i| *a.add(i), |i| *b.add(i), n, f32::mul_add);
        *c.add(index) = sum;
    }

    #[no_mangle]
    pub unsafe extern "C" fn unfused(c: *mut f32, a: *const f32, b: *const f32, n: u32) {
        let (index, sum) = multiply(|i| *a.add(i), |i| *b.add(i), n, |a, b, sum| sum + a * b);
        *c.add(index) = sum;
    }

    #[no_mangle]
    pub unsafe extern "C" fn slices(c: &mut [f32], a: &[f32], b: &[f32], n: u32) {
        let (index, sum) = multiply(|i| a[i], |i| b[i], n, f32::mul_add);
        c[index] = sum;
    }
}

#[cfg(not(vx_kernel))]
fn warp_instructions() -> host::Result<u64> {
    const RETIRED: u32 = 0xB02;
    const ALL_CORES: u32 = u32::MAX;
    host::synchronize()?;
    let (mut device, mut count) = (std::ptr::null_mut(), 0);
    unsafe {
        assert_eq!(ffi::vx_device_open(0, &mut device), ffi::VX_SUCCESS);
        let result = ffi::vx_device_mpm_query(device, 0, RETIRED, ALL_CORES, &mut count);
        assert_eq!(result, ffi::VX_SUCCESS);
    }
    Ok(count)
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(fused, unfused, slices);
    extern "C" {
        fn cuda_fused(c: *mut f32, a: *const f32, b: *const f32, n: u32);
        fn cuda_unfused(c: *mut f32, a: *const f32, b: *const f32, n: u32);
    }
    const N: u32 = 256;
    let n = N as usize;

    // Small whole numbers, whose sums are exact whether fused or not.
    let matrix = |period| (0..n * n).map(|i| (i % period) as f32 - 5.0).collect::<Vec<_>>();
    let (a, b) = (matrix(11), matrix(13));
    let element = |i: usize| (0..n).map(|k| a[i / n * n + k] * b[k * n + i % n]).sum();
    let expected: Vec<f32> = (0..n * n).map(element).collect();
    let (a, b) = (host::Buffer::from_slice(&a)?, host::Buffer::from_slice(&b)?);

    let measure = |name: &str, launch: &dyn Fn(&mut host::Buffer<f32>)| {
        let mut c = host::Buffer::new(n * n)?;
        let before = warp_instructions()?;
        launch(&mut c);
        println!("{name} {}", warp_instructions()? - before);
        assert!(c.to_vec()? == expected, "{name} gives a wrong product");
        Ok(())
    };
    let (grid, block) = ([N / TILE; 2], [TILE; 2]);
    measure("cuda-fused", &|c| unsafe { cuda_fused(c.as_mut_ptr(), a.as_ptr(), b.as_ptr(), N) })?;
    measure("cuda-unfused", &|c| unsafe {
        cuda_unfused(c.as_mut_ptr(), a.as_ptr(), b.as_ptr(), N)
    })?;
    measure("fused", &|c| _ = fused!(<<<grid, block>>>(c, &a, &b, N)))?;
    measure("unfused", &|c| _ = unfused!(<<<grid, block>>>(c, &a, &b, N)))?;
    measure("slices", &|c| _ = slices!(<<<grid, block>>>(c, &a, &b, N)))
}
