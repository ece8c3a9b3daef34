// RUN: %{vxrustc} -run -o %t %s
//
// Each float method that `core` lacks, against the host's.

use vortex::*;

macro_rules! methods {
    ($module:ident: $type:ty) => {
        pub mod $module {
            pub type Float = $type;
            pub const EXACT: usize = 13;
            pub const COUNT: usize = 38;

            /// The first `EXACT` have only one right answer.
            #[rustfmt::skip]
            pub fn all(x: Float, y: Float) -> [Float; COUNT] {
                [x.floor(), x.ceil(), x.trunc(), x.round(), x.round_ties_even(), x.fract(),
                 x.sqrt(), x.mul_add(y, 0.1), x % y, x.rem_euclid(y), x.div_euclid(y),
                 x.abs().copysign(y), x.clamp(-1.0, 1.0).recip().to_degrees(),
                 x.cbrt(), x.hypot(y), x.powi(y as i32), x.powf(y), x.exp(), x.exp2(), x.exp_m1(),
                 x.ln(), x.log2(), x.log10(), x.ln_1p(), x.log(3.0), x.sin(), x.sin_cos().1,
                 x.tan(), x.asin(), x.acos(), x.atan(), x.atan2(y), x.sinh(), x.cosh(), x.tanh(),
                 x.asinh(), x.acosh(), x.atanh()]
            }

            pub fn operands(index: usize) -> (Float, Float) {
                ((index as Float - 32.0) / 4.0, [-2.5, 0.3, 3.0][index % 3])
            }
        }
    };
}
methods!(single: f32);
methods!(double: f64);

#[cfg(vx_kernel)]
#[no_mangle]
pub extern "C" fn evaluate(
    singles: &mut [[f32; single::COUNT]],
    doubles: &mut [[f64; double::COUNT]],
) {
    let index = device::vxr_global_id_x();
    singles[index] = single::all(single::operands(index).0, single::operands(index).1);
    doubles[index] = double::all(double::operands(index).0, double::operands(index).1);
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(evaluate);
    let mut singles = host::Buffer::filled([0.0; single::COUNT], 64)?;
    let mut doubles = host::Buffer::filled([0.0; double::COUNT], 64)?;
    evaluate!(<<<1, 64>>>(&mut singles, &mut doubles));

    macro_rules! compare {
        ($module:ident, $results:expr) => {
            for (index, results) in $results.to_vec()?.iter().enumerate() {
                let (x, y) = $module::operands(index);
                for (method, (&got, expected)) in results.iter().zip($module::all(x, y)).enumerate()
                {
                    let places = if method < $module::EXACT { 0.0 } else { 4.0 };
                    let is_near =
                        (got - expected).abs() < places * $module::Float::EPSILON * expected.abs();
                    let is_same =
                        got.to_bits() == expected.to_bits() || got.is_nan() && expected.is_nan();
                    assert!(
                        is_same || is_near,
                        "method {method} of {x} and {y}: {got}, not {expected}"
                    );
                }
            }
        };
    }
    compare!(single, singles);
    compare!(double, doubles);
    Ok(())
}
