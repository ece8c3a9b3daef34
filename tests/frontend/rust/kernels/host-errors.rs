// RUN: %{vxrustc} -o %t %s
// RUN: %t 2>%t.err | FileCheck %s
// RUN: FileCheck %s --check-prefix=STDERR < %t.err
// RUN: env VORTEX_DRIVER=none not %t 2>&1 | FileCheck %s --check-prefix=NO-DEVICE
//
// NO-DEVICE: Error: vx_device_open failed

use vortex::*;

#[cfg(vx_kernel)]
#[no_mangle]
pub extern "C" fn increment(values: &mut [u32]) {
    values[device::vxr_global_id_x()] += 1;
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    use host::Buffer;
    vxk!(increment);
    let mut values = Buffer::filled(1u32, 100_001)?;
    let show = |outcome: host::Result| println!("{}", outcome.unwrap_err());

    // CHECK: cannot launch kernel 'increment': the block is [1025, 1, 1], and must have 1 to 1024
    show(increment!(<<<1, 1025>>>(&mut values)).wait());
    // CHECK-NEXT: the block is [32, 0, 1]
    show(increment!(<<<1, (32, 0)>>>(&mut values)).wait());
    // CHECK-NEXT: the grid is [-1, 1, 1]
    show(increment!(<<<-1, 1>>>(&mut values)).wait());
    // CHECK-NEXT: no room for it with 1000000 more bytes of shared memory
    show(increment!(<<<1, 1, 1_000_000>>>(&mut values)).wait());
    // CHECK-NEXT: the slice has 2 elements, but the buffer has 100001
    show(values.write(&[1, 2]));
    // CHECK-NEXT: the device has no room for 17179869184 bytes
    show(Buffer::<u8>::new(16 << 30).map(drop));
    // CHECK-NEXT: the device has no room for 147573952589676412920 bytes
    show(Buffer::<u64>::new(usize::MAX).map(drop));
    increment!(<<<0, 32>>>(&mut values)).wait()?;
    assert_eq!(values.to_vec()?, vec![1; 100_001]);

    // A failure belongs to the thread that launched.
    std::thread::scope(|scope| {
        for threads in [32, 33, 32, 33] {
            scope.spawn(move || {
                let mut values = Buffer::<u32>::new(32).unwrap();
                for _ in 0..10 {
                    let outcome = increment!(<<<1, threads>>>(&mut values)).wait();
                    assert_eq!(outcome.is_ok(), threads == 32);
                }
            });
        }
    });

    let used_bytes = || unsafe {
        let (mut device, mut free, mut used) = (std::ptr::null_mut(), 0, 0);
        ffi::vx_device_open(0, &mut device);
        ffi::vx_device_memory_info(device, &mut free, &mut used);
        used
    };
    let (before, large) = (used_bytes(), Buffer::<u8>::new(8 << 20)?);
    assert!(used_bytes() >= before + (8 << 20));
    drop(large);
    assert_eq!(used_bytes(), before);

    let handle = host::buffer(ffi::VX_MEM_READ, 8);
    // STDERR:      panicked at {{.*}}host-errors.rs:[[@LINE+2]]
    // STDERR-NEXT: cannot copy 12 bytes, since the buffer has 8
    std::panic::catch_unwind(|| host::upload(handle, &[0u32; 3])).unwrap_err();
    host::release(handle);
    // STDERR:      panicked at {{.*}}host-errors.rs:[[@LINE+2]]
    // STDERR-NEXT: the buffer has been released
    std::panic::catch_unwind(|| host::release(handle)).unwrap_err();

    // STDERR: vortex: error: cannot launch kernel 'increment': the block is [2000, 1, 1]
    increment!(<<<1, 2000>>>(&mut values));
    Ok(())
}
