// RUN: %{vxrustc} -run -o %t %s
// RUN: %{vxrustc} -run -o %t %s -G -C debug-assertions=on -C overflow-checks=off
//
// Each case runs on both sides, with a seed for each thread so that lanes part, and must agree.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;
use vortex::*;

const CASES: [(&str, fn(u64) -> u64); 11] = [
    ("narrow integers", narrow_integers),
    ("wide integers", wide_integers),
    ("conversions", conversions),
    ("iterators", iterators),
    ("slices", slices),
    ("enums", enums),
    ("trait objects", trait_objects),
    ("recursion", recursion),
    ("tables", tables),
    ("text", text),
    ("heap", heap),
];

fn hash(values: impl IntoIterator<Item = u64>) -> u64 {
    values
        .into_iter()
        .fold(17, |hash, value| (hash ^ value).wrapping_mul(0x100_0000_01B3).rotate_left(23))
}

fn numbers(seed: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(seed), |&last| Some(hash([last])))
}

macro_rules! arithmetic {
    ($a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        let (product, overflows) = a.overflowing_mul(b);
        let values = [
            product,
            a.saturating_add(b),
            a.saturating_mul(b),
            a.checked_div(b).unwrap_or(1),
            a.checked_rem_euclid(b).unwrap_or(1),
            a.wrapping_shl(b as u32),
            a.wrapping_shr(b as u32),
            a.rotate_left(b as u32),
            a.reverse_bits(),
            a.swap_bytes(),
            a.wrapping_pow(b as u32 % 9),
            a.abs_diff(b) as _,
            a.max(1).isqrt(),
            (a.leading_zeros() + a.trailing_zeros() + a.count_ones() + u32::from(overflows)) as _,
            a.cmp(&b) as _,
        ];
        hash(values.map(|value| value as u64 ^ (value as u128 >> 64) as u64))
    }};
}

fn narrow_integers(seed: u64) -> u64 {
    let other = hash([seed]) >> (seed % 64);
    hash([
        arithmetic!(seed as u8, other as u8),
        arithmetic!(seed as i8, other as i8),
        arithmetic!(seed as i16, other as i16),
        arithmetic!(seed as u32, other as u32),
        arithmetic!(seed as i32, other as i32),
    ])
}

fn wide_integers(seed: u64) -> u64 {
    let wide = u128::from(seed) << 64 | u128::from(hash([seed]));
    let other = wide.swap_bytes() >> (seed % 128);
    hash([
        arithmetic!(seed, other as u64),
        arithmetic!(seed as i64, other as i64),
        arithmetic!(wide, other),
        arithmetic!(wide as i128, other as i128),
    ])
}

fn conversions(seed: u64) -> u64 {
    let specials = [f64::NAN, f64::INFINITY, -1e30, -0.0, 255.9, 3e9, 1e25, seed as i64 as f64];
    let x = specials[seed as usize % 8];
    let wide = i128::from(seed as i64) << (seed % 60);
    hash([
        x as u8 as u64,
        x as i16 as u64,
        x as u32 as u64,
        x as f32 as i32 as u64,
        x as u64,
        x as i64 as u64,
        (x as i128 >> 40) as u64,
        (x as f32 as u128 >> 40) as u64,
        (wide as f64).to_bits(),
        (wide as u128 as f32).to_bits().into(),
        x.max(1.0).min(1e10).to_bits(),
        x.total_cmp(&0.0) as u64 ^ x.classify() as u64,
        char::from_u32(seed as u32 % 0x11_0000).map_or(0, |c| c.len_utf8() as u64),
    ])
}

fn iterators(seed: u64) -> u64 {
    let limit = seed as usize % 20;
    let nested = (0..limit as u64).flat_map(|i| (0..=i).rev().step_by(3));
    let running = numbers(seed).take(limit).scan(0, |sum: &mut u64, x| {
        *sum ^= x;
        (*sum % 13 != 0).then_some(*sum)
    });
    let pairs = nested.zip(numbers(seed)).filter(|(_, x)| x % 3 > 0).map(|(i, x)| i ^ x);
    let largest = numbers(seed).take(limit).enumerate().max_by_key(|&(_, x)| x % 7);
    hash(pairs.chain(running).chain(largest.map(|(index, _)| index as u64)))
}

fn slices(seed: u64) -> u64 {
    let mut source = numbers(seed);
    let mut storage: [u16; 40] = std::array::from_fn(|_| source.next().unwrap() as u16 % 100);
    let values = &mut storage[..10 + seed as usize % 30];
    values.sort_unstable();
    let place = values.binary_search(&50).unwrap_or_else(|place| place);
    values.rotate_left(place / 2);
    values.copy_within(1..6, 3);
    values[2..].reverse();
    let bytes = seed.to_be_bytes();
    let unaligned = unsafe { bytes.as_ptr().add(place % 4).cast::<u32>().read_unaligned() };
    let rises = values.windows(2).filter(|pair| pair[0] < pair[1]).count();
    let sums = values.chunks(3).map(|chunk| chunk.iter().sum::<u16>().into());
    hash(sums.chain([rises as u64, unaligned.into(), (bytes[..4] < bytes[4..]).into()]))
}

fn enums(seed: u64) -> u64 {
    enum Step {
        Push(u64),
        Add,
        Scale { by: u8 },
        Stop,
    }
    let run = || -> Result<u64, u8> {
        let (mut stack, mut depth) = ([seed; 4], 2usize);
        for x in numbers(seed).take(9) {
            let steps = [Step::Push(x), Step::Add, Step::Scale { by: x as u8 }, Step::Stop];
            match steps[(x >> 9) as usize % 4] {
                Step::Push(value) => (*stack.get_mut(depth).ok_or(1)?, depth) = (value, depth + 1),
                Step::Add => depth = depth.checked_sub(1).filter(|&left| left > 0).ok_or(2)?,
                Step::Scale { by: by @ 1.. } => stack[depth - 1] /= u64::from(by),
                Step::Scale { .. } | Step::Stop => break,
            }
        }
        Ok(hash(stack))
    };
    run().unwrap_or_else(u64::from)
}

fn trait_objects(seed: u64) -> u64 {
    trait Area {
        fn area(&self) -> u64;
    }
    struct Square(u8);
    struct Logged<'a>(&'a RefCell<u64>);
    impl Area for Square {
        fn area(&self) -> u64 {
            u64::from(self.0).pow(2)
        }
    }
    impl Area for Logged<'_> {
        fn area(&self) -> u64 {
            self.0.replace_with(|old| *old * 3)
        }
    }
    impl Drop for Logged<'_> {
        fn drop(&mut self) {
            *self.0.borrow_mut() += 1;
        }
    }
    let log = RefCell::new(seed % 1000);
    let shapes: [Box<dyn Area>; 2] = [Box::new(Square(seed as u8)), Box::new(Logged(&log))];
    let closures: [&dyn Fn(u64) -> u64; 2] = [&|x| x ^ seed, &|x| x + shapes[0].area()];
    let area = closures[seed as usize / 2 % 2](shapes[seed as usize % 2].area());
    drop(shapes);
    hash([area, log.take()])
}

fn recursion(seed: u64) -> u64 {
    fn fibonacci(n: u64) -> u64 {
        if n < 2 {
            n
        } else {
            fibonacci(n - 1) + fibonacci(n - 2)
        }
    }
    fibonacci(seed % 10)
}

fn tables(seed: u64) -> u64 {
    static WORDS: [&str; 3] = ["zero", "één", "two"];
    static SQUARES: [u32; 256] = {
        let (mut table, mut i) = ([0; 256], 0);
        while i < 256 {
            table[i] = (i * i) as u32;
            i += 1;
        }
        table
    };
    let word = WORDS[seed as usize % 3];
    let name = [c"a", c"bcd"][seed as usize % 2].as_ptr();
    let length = unsafe { std::ffi::CStr::from_ptr(name) }.count_bytes();
    hash(word.chars().map(|c| SQUARES[c as usize].into()).chain([length as u64]))
}

fn text(seed: u64) -> u64 {
    let mut text = format!("{seed:>24x}|{:+e}|{:.3}", seed as f32, seed as f64 / 7e15);
    write!(text, "|{:?}", ("é\n", seed as i8)).unwrap();
    let parsed: f64 = text.split('|').nth(2).unwrap().parse().unwrap();
    hash(text.trim().to_uppercase().bytes().map(u64::from).chain([parsed.to_bits()]))
}

fn heap(seed: u64) -> u64 {
    #[repr(align(128))]
    struct Aligned(u64);
    let mut values: Vec<u64> = numbers(seed).take(seed as usize % 30).collect();
    values.sort_by_key(|value| value % 5);
    let counts: BTreeMap<_, _> = values.iter().map(|value| (value % 17, *value)).collect();
    let mut queue = VecDeque::from(vec![seed; 3]);
    queue.push_front(std::rc::Rc::new(Aligned(seed / 2)).0);
    let aligned = std::hint::black_box(Box::new(Aligned(1)));
    queue.push_back(&raw const *aligned as u64 % 128);
    hash(values.into_iter().chain(counts.into_values()).chain(queue))
}

#[cfg(vx_kernel)]
#[no_mangle]
pub extern "C" fn run_case(case: usize, values: &mut [u64]) {
    let value = &mut values[device::vxr_global_id_x()];
    *value = CASES[case].1(*value);
}

#[cfg(not(vx_kernel))]
fn main() -> host::Result {
    vxk!(run_case);
    let seeds: Vec<u64> =
        [0, 1, u64::MAX, 1 << 63].into_iter().chain(numbers(5)).take(256).collect();
    for (case, (name, function)) in CASES.iter().enumerate() {
        let mut values = host::Buffer::from_slice(&seeds)?;
        run_case!(<<<4, 64>>>(case, &mut values));
        for (&seed, value) in seeds.iter().zip(values.to_vec()?) {
            assert_eq!(value, function(seed), "{name}, seed {seed}");
        }
    }
    Ok(())
}
