// RUN: %{vxrustc} -o %t %s -C overflow-checks=on -lineinfo
// RUN: %t 2>%t.err | FileCheck %s
// RUN: FileCheck %s --check-prefix=STDERR < %t.err
// RUN: not %t unseen 2>&1 | FileCheck %s --check-prefix=UNSEEN

use vortex::*;

#[cfg(vx_kernel)]
#[no_mangle]
pub unsafe extern "C" fn misbehave(how: u32, values: &mut [u32]) {
    let id = device::vxr_global_id_x();
    match how {
        // CHECK:      kernel 'misbehave' failed: block (1,0,0), thread (18,0,0) panicked at
        // CHECK-SAME: {{ [^ ]*}}kernels/panics.rs:[[@LINE+4]]:14:
        // CHECK-NEXT: index out of bounds: the len is 50 but the index is 50
        // STDERR:      thread (18,0,0) panicked at {{.*}}panics.rs:[[@LINE+2]]:14:
        // STDERR-NEXT: index out of bounds
        0 => values[id] = 1,
        // CHECK-NEXT: thread (7,0,0) panicked at {{.*}}panics.rs:[[@LINE+2]]
        // CHECK-NEXT: 100% café {{\[}}7, 8] 0x00ff 2.50 Some("x")
        1 if id == 7 => panic!("100% café {:?} {:#06x} {:.2} {:?}", [id, 8], 255, 2.5, Some("x")),
        // CHECK-NEXT: panicked at {{.*}}panics.rs:[[@LINE+2]]
        // CHECK-NEXT: called `Option::unwrap()` on a `None` value
        2 if id == 0 => values[0] = *values.iter().find(|&&value| value == 9).unwrap(),
        // CHECK-NEXT: panicked at {{.*}}panics.rs:[[@LINE+2]]
        // CHECK-NEXT: attempt to divide by zero
        3 if id == 3 => values[0] /= how - 3,
        // CHECK-NEXT: panicked at {{.*}}panics.rs:[[@LINE+2]]
        // CHECK-NEXT: attempt to subtract with overflow
        4 if id == 4 => values[0] = how - 5,
        // CHECK-NEXT: panicked at {{.*}}panics.rs:[[@LINE+4]]
        // CHECK-NEXT: assertion `left == right` failed: before a barrier
        // CHECK-NEXT: left: 0
        // CHECK-NEXT: right: 1
        5 => assert_eq!(id / 63 * 0, id / 63, "before a barrier"),
        // CHECK-NEXT: panicked at {{.*}}panics.rs:[[@LINE+2]]
        // CHECK-NEXT: {{^x+$}}
        6 if id == 0 => panic!("{:x<5000}", ""),
        // CHECK-NEXT: store {{.*}}in kernel 'misbehave', {{.*}} at {{.*}}panics.rs:[[@LINE+1]]
        7 => *(8 as *mut u32) = 1,
        // CHECK-NEXT: the device works on
        8 if id < 50 => values[id] = 8,
        _ => {}
    }
    device::vxr_barrier();
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(misbehave);
    let mut values = host::Buffer::<u32>::new(50)?;
    if std::env::args().len() > 1 {
        // UNSEEN:     Error: kernel 'misbehave' failed: {{.*}}panics.rs:
        // UNSEEN-NOT: skipped
        misbehave!(<<<2, 32>>>(0, &mut values));
        misbehave!(<<<2, 32>>>(8, &mut values));
        println!("skipped {:?}", values.to_vec()?);
    }
    for how in 0..8 {
        let error = misbehave!(<<<2, 32>>>(how, &mut values)).wait().unwrap_err();
        assert_eq!(matches!(error, host::Error::Panic { .. }), how != 7);
        println!("{error}");
    }
    misbehave!(<<<2, 32>>>(8, &mut values)).wait()?;
    assert_eq!(values.to_vec()?, [8; 50]);
    println!("the device works on");
    Ok(())
}
