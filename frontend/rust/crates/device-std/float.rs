//! The methods of `f32` and `f64` that `core` lacks, from the device library.

macro_rules! library_methods {
    ($type:ty, $suffix:literal: $($method:ident($($operand:ident: $operand_type:ty),*) = $function:literal;)*) => {
        impl $type {$(
            #[rustc_allow_incoherent_impl]
            #[must_use]
            #[inline]
            pub fn $method(self, $($operand: $operand_type),*) -> $type {
                unsafe extern "C" {
                    #[link_name = concat!("__nv_", $function, $suffix)]
                    safe fn compute(value: $type, $($operand: $operand_type),*) -> $type;
                }
                compute(self, $($operand),*)
            }
        )*}
    };
}

macro_rules! derived_methods {
    ($type:ty: $(fn $method:ident $parameters:tt -> $result:ty $body:block)*) => {
        impl $type {$(
            #[rustc_allow_incoherent_impl]
            #[must_use]
            #[inline]
            pub fn $method $parameters -> $result $body
        )*}
    };
}

macro_rules! float_methods {
    ($type:ty, $suffix:literal) => {
        library_methods! {
            $type, $suffix:
            floor() = "floor"; ceil() = "ceil"; trunc() = "trunc";
            round() = "round"; round_ties_even() = "rint";
            mul_add(factor: $type, addend: $type) = "fma";
            sqrt() = "sqrt"; cbrt() = "cbrt"; hypot(other: $type) = "hypot";
            powi(exponent: i32) = "powi"; powf(exponent: $type) = "pow";
            exp() = "exp"; exp2() = "exp2"; exp_m1() = "expm1";
            ln() = "log"; log2() = "log2"; log10() = "log10"; ln_1p() = "log1p";
            sin() = "sin"; cos() = "cos"; tan() = "tan";
            asin() = "asin"; acos() = "acos"; atan() = "atan"; atan2(x: $type) = "atan2";
            sinh() = "sinh"; cosh() = "cosh"; tanh() = "tanh";
            asinh() = "asinh"; acosh() = "acosh"; atanh() = "atanh";
        }

        derived_methods! {
            $type:
            fn fract(self) -> Self {
                self - self.trunc()
            }
            fn log(self, base: Self) -> Self {
                self.ln() / base.ln()
            }
            fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }
            fn div_euclid(self, divisor: Self) -> Self {
                let quotient = (self / divisor).trunc();
                if self % divisor < 0.0 { quotient - divisor.signum() } else { quotient }
            }
            fn rem_euclid(self, divisor: Self) -> Self {
                let remainder = self % divisor;
                if remainder < 0.0 { remainder + divisor.abs() } else { remainder }
            }
        }
    };
}

float_methods!(f32, "f");
float_methods!(f64, "");
