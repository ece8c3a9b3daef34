// RUN: not vxrustc -o %t %s 2>&1 | FileCheck %s --implicit-check-not='error[' --implicit-check-not=.view
// RUN: not ls %t
// RUN: not vxrustc -o %t %s --cfg macros 2>&1 | FileCheck %s --check-prefix=MACROS
// RUN: not vxrustc -o %t %s --cfg layout 2>&1 | FileCheck %s --check-prefix=LAYOUT

mod common;

#[repr(C)]
pub struct Size(u32, u32);
#[repr(C)]
pub struct Point(u32, u32);

#[repr(C)]
pub struct Uneven(#[cfg(all(layout, vx_kernel))] u64, u8);

#[cfg(vx_kernel)]
mod kernels {
    #[no_mangle]
    pub extern "C" fn scale(_out: *mut f32, _input: &[f32], _count: u32) {}
    #[no_mangle]
    pub extern "C" fn resize(_size: crate::Size) {}
    #[no_mangle]
    pub extern "C" fn uneven(_values: *const crate::Uneven) {}
}

#[cfg(not(vx_kernel))]
// LAYOUT:      `crate::Uneven` differs between the two sides: on the device it has 16 bytes
// LAYOUT-NEXT: mismatched-launch.rs:[[@LINE+1]]:
vxk_macro::vxk!(scale, resize, uneven);

#[cfg(not(any(vx_kernel, macros, layout)))]
fn main() {
    let input = common::host::Buffer::<f32>::new(1).unwrap();
    let out: *mut f32 = std::ptr::null_mut();
    // CHECK:      error[E0061]: this method takes 3 arguments but 2 arguments were supplied
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:
    scale!(<<<1, 1>>>(out, &input));
    // CHECK:      error[E0061]: this method takes 3 arguments but 4 arguments were supplied
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:
    scale!(<<<1, 1>>>(out, &input, 1, 2));
    // CHECK:      error[E0308]: mismatched types
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+2]]:36
    // CHECK:      expected `u32`, found `i32`
    scale!(<<<1, 1>>>(out, &input, 1i32));
    // CHECK:      error[E0277]: {{.*}} kernel takes `*mut f32`, but the launch passes `*mut u32`
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:23
    scale!(<<<1, 1>>>(out.cast::<u32>(), &input, 1));
    // CHECK:      error[E0277]: {{.*}} kernel takes `*mut f32`, but the launch passes `*const f32`
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:23
    scale!(<<<1, 1>>>(input.as_ptr(), &input, 1));
    // CHECK:      error[E0277]: {{.*}} kernel takes `*mut f32`, but the launch passes `&Buffer<f32>`
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:23
    scale!(<<<1, 1>>>(&input, &input, 1));
    // CHECK:      error[E0277]: {{.*}} but the launch passes `&[f32]`
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:28
    scale!(<<<1, 1>>>(out, &[1f32][..], 1));
    // CHECK:      error[E0308]: mismatched types
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+2]]:
    // CHECK:      expected `Size`, found `Point`
    resize!(<<<1, 1>>>(Point(1, 2)));
    // CHECK:      error[E0277]: a launch takes `<<<grid, block>>>` or
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:
    resize!(<<<1>>>(Size(1, 2)));
    // CHECK:      error[E0277]: `f32` is not the size of a grid or a block
    // CHECK-NEXT: mismatched-launch.rs:[[@LINE+1]]:
    resize!(<<<1, 2f32>>>(Size(1, 2)));
}

#[cfg(all(not(vx_kernel), any(macros, layout)))]
fn main() {
    // MACROS:      error: there is no kernel `scael`; the device side has `resize`, `scale`, `uneven`
    // MACROS:      mismatched-launch.rs:[[@LINE+2]]:21
    #[cfg(macros)]
    vxk_macro::vxk!(scael);
    // MACROS-NOT: there is no kernel
    #[cfg(macros)]
    scael!(<<<1, 1>>>()).wait().unwrap();
    // MACROS:      error: expected `resize!(<<<grid, block>>>(arguments))`
    // MACROS-NEXT: mismatched-launch.rs:[[@LINE+2]]:13
    #[cfg(macros)]
    resize!(1, 1, Size(1, 2));
}
