// RUN: %{vxrustc} -run -o %t %s | FileCheck %s
//
// Every kind of parameter arrives as it was sent. The kernels print what they got.

use std::{marker::PhantomData, num::NonZero, num::Wrapping, ops::Range};
use vortex::*;

pub mod shapes {
    #[repr(C)]
    #[derive(Clone, Copy, Debug)]
    pub struct Padded(pub u8, pub f64, pub u16);

    #[repr(C, packed)]
    #[derive(Clone, Copy, Debug)]
    pub struct Packed(pub u8, pub u32);

    #[repr(C, align(16))]
    #[derive(Debug)]
    pub struct Vector<T, const N: usize>(pub [T; N]);

    #[repr(transparent)]
    #[derive(Debug)]
    pub struct Metres(pub f32);
}
use shapes::*;

#[repr(u8)]
#[derive(Debug)]
pub enum Mode {
    Slow = 3,
    Fast = 200,
}

#[derive(Debug)]
pub enum Shape {
    Empty,
    Circle(f32),
    Box { width: u16, height: i64 },
}

#[repr(C)]
pub union Bits {
    float: f32,
    word: u32,
}

#[repr(C)]
pub struct View {
    start: *const i16,
    length: usize,
}

#[cfg(vx_kernel)]
mod kernels {
    use super::*;

    #[repr(C)]
    pub struct Twin(u32, u8);

    macro_rules! echoes {
        ($($name:ident($($parameter:ident: $type:ty),*);)*) => {$(
            #[no_mangle]
            pub extern "C" fn $name($($parameter: $type),*) {
                println!("{:?}", ($($parameter,)*));
            }
        )*};
    }

    echoes! {
        nothing();
        small(a: bool, b: i8, c: u16, d: bool, e: char, f: i16, g: u8, h: f32);
        large(a: u8, b: u128, c: i32, d: i128, e: f64, f: usize, g: i64);
        structs(a: u8, b: Packed, c: Padded, d: Vector<i16, 3>, e: Metres, f: (), g: [u8; 3]);
        enums(a: Mode, b: Shape, c: PhantomData<u8>, d: Option<u32>, e: Result<i8, Mode>);
        from_core(a: NonZero<u8>, b: Wrapping<i32>, c: Range<usize>, d: (u8, f32), e: [[u8; 2]; 2]);
        references(a: &u64, b: &[Padded], c: &mut [[u8; 2]]);
    }

    #[no_mangle]
    pub unsafe extern "C" fn others(view: View, bits: Bits, (x, y): (u8, u8), _: u8, twin: Twin) {
        let values = std::slice::from_raw_parts(view.start, view.length);
        println!("{values:?} {:x} {x} {y} {} {}", bits.word, twin.0, twin.1);
    }

    #[no_mangle]
    pub unsafe extern "C" fn table(values: [u32; 1000], index: usize, r#in: *const u8) {
        println!("{} {}", values[index], r#in.is_null());
        // A kernel is a function too.
        nothing();
    }
}

#[cfg(not(vx_kernel))]
#[repr(C)]
struct HostTwin(u32, u8);

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(nothing, small, large, structs, enums, from_core, references, table);
    vxk!(others; Twin = crate::HostTwin);

    // CHECK: ()
    nothing!(<<<1, 1>>>());
    // CHECK-NEXT: (true, -128, 65535, false, 'é', -2, 200, 0.1)
    small!(<<<1, 1>>>(true, -128, 65535, false, 'é', -2, 200, 0.1));
    // CHECK-NEXT: (1, 340282366920938463463374607431768211455, -3, -1267650600228229401496703205376,
    // CHECK-SAME: 1e300, 18446744073709551615, -7)
    large!(<<<1, 1>>>(1, u128::MAX, -3, -1 << 100, 1e300, usize::MAX, -7));
    // CHECK-NEXT: (1, Packed(2, 3), Padded(4, 5.5, 6), Vector([-7, 8, 9]), Metres(1.5), (), [1, 2, 3])
    structs!(<<<1, 1>>>(1, Packed(2, 3), Padded(4, 5.5, 6), Vector([-7, 8, 9]), Metres(1.5), (), [1, 2, 3]));
    // CHECK-NEXT: (Fast, Box { width: 2, height: -3 }, PhantomData<u8>, Some(4), Err(Slow))
    let shape = Shape::Box { width: 2, height: -3 };
    enums!(<<<1, 1>>>(Mode::Fast, shape, PhantomData, Some(4), Err(Mode::Slow)));
    // CHECK-NEXT: (Slow, Circle(0.5), PhantomData<u8>, None, Ok(-1))
    enums!(<<<1, 1>>>(Mode::Slow, Shape::Circle(0.5), PhantomData, None, Ok(-1)));
    // CHECK-NEXT: (255, -1, 2..3, (4, 5.0), {{\[}}[6, 7], [8, 9]])
    from_core!(<<<1, 1>>>(NonZero::<u8>::MAX, Wrapping(-1), 2..3, (4, 5.0), [[6, 7], [8, 9]]));

    // CHECK-NEXT: (9, [Padded(1, 2.0, 3), Padded(1, 2.0, 3)], [])
    let (one, two) = (host::Buffer::filled(9, 1)?, host::Buffer::filled(Padded(1, 2.0, 3), 2)?);
    references!(<<<1, 1>>>(&one, &two, &mut host::Buffer::new(0)?));
    // CHECK-NEXT: [-1, 2] 3f800000 1 2 4 5
    let values = host::Buffer::from_slice(&[-1, 2])?;
    let view = View { start: values.as_ptr(), length: 2 };
    others!(<<<1, 1>>>(view, Bits { float: 1.0 }, (1, 2), 3, HostTwin(4, 5)));
    // CHECK-NEXT: 998001 true
    // CHECK-NEXT: ()
    table!(<<<1, 1>>>(std::array::from_fn(|i| (i * i) as u32), 999u16 as _, 0u64 as _)).wait()
}
