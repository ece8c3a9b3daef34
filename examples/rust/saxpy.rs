//! y = a * x + y, in one file:
//!
//!     vxrustc -run saxpy.rs

mod common;

#[cfg(vx_kernel)]
#[no_mangle]
pub extern "C" fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    let i = common::device::vxr_global_id_x();
    if i < y.len() {
        y[i] += a * x[i];
    }
}

#[cfg(not(vx_kernel))]
fn main() -> common::host::Result {
    use common::host::Buffer;
    vxk_macro::vxk!(saxpy);

    let x = Buffer::from_slice(&[1.0, 2.0, 3.0])?;
    let mut y = Buffer::filled(10.0, x.len())?;
    saxpy!(<<<1, 32>>>(2.0, &x, &mut y)).wait()?;
    println!("{:?}", y.to_vec()?);
    Ok(())
}
