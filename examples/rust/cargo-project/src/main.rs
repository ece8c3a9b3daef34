//! Finds the primes in a range with a Rust kernel, and counts them with a CUDA one.

mod range;

#[cfg(vx_kernel)]
#[unsafe(no_mangle)]
pub extern "C" fn mark_primes(range: range::Range, marks: &mut [bool]) {
    let index = vortex::device::vxr_global_id_x();
    if let Some(mark) = marks.get_mut(index) {
        *mark = range::is_prime(range.start + index as u32);
    }
}

#[cfg(not(vx_kernel))]
fn main() -> vortex::host::Result {
    use vortex::{host::Buffer, vxk};
    vxk!(mark_primes);
    unsafe extern "C" {
        fn count_marks(marks: *const bool, length: u32) -> u32;
    }

    let range = range::Range { start: 0, length: 10_000 };
    let mut marks = Buffer::new(range.length as usize)?;
    mark_primes!(<<<range.length.div_ceil(256), 256>>>(range, &mut marks)).wait()?;
    let count = unsafe { count_marks(marks.as_ptr(), range.length) };
    let expected = (0..range.length).filter(|&number| range::is_prime(number)).count();
    println!("{count} primes below {}; the host finds {expected}", range.length);
    Ok(())
}
