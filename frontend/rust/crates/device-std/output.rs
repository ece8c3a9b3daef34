//! `println!` and panics. A thread formats its whole text first and sends it as one record, so that
//! the lines of different threads do not mix.

use alloc_crate::vec::Vec;
use core::fmt::{self, Write};
use core::mem::MaybeUninit;
use core::panic::{Location, PanicInfo};

unsafe extern "C" {
    fn vprintf(format: *const core::ffi::c_char, arguments: *const Counted) -> i32;
    fn __vx_panic(file: *const Counted, line: u32, column: u32, message: *const Counted) -> !;
}

/// The arguments of `%.*s`.
#[repr(C)]
struct Counted {
    length: i32,
    bytes: *const u8,
}

impl Counted {
    fn new(text: &[u8]) -> Self {
        Self { length: text.len().min(i32::MAX as usize) as i32, bytes: text.as_ptr() }
    }
}

/// Text on the thread's stack.
struct Line<const CAPACITY: usize> {
    bytes: [MaybeUninit<u8>; CAPACITY],
    length: usize,
}

impl<const CAPACITY: usize> Line<CAPACITY> {
    fn new() -> Self {
        Self { bytes: [const { MaybeUninit::uninit() }; CAPACITY], length: 0 }
    }

    fn text(&self) -> &[u8] {
        unsafe { core::slice::from_raw_parts(self.bytes.as_ptr().cast(), self.length) }
    }
}

impl<const CAPACITY: usize> Write for Line<CAPACITY> {
    /// Keeps what fits, and fails if that is not all.
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kept = text.len().min(CAPACITY - self.length);
        let end = unsafe { self.bytes.as_mut_ptr().add(self.length) };
        unsafe { end.copy_from_nonoverlapping(text.as_ptr().cast(), kept) };
        self.length += kept;
        if kept == text.len() {
            Ok(())
        } else {
            Err(fmt::Error)
        }
    }
}

const PRINTED_ON_STACK: usize = 256;
const PANIC_MESSAGE_LIMIT: usize = 1024;

/// Text that moves to the heap when it outgrows the stack.
struct GrowingLine {
    short: Line<PRINTED_ON_STACK>,
    long: Vec<u8>,
}

impl Write for GrowingLine {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.long.is_empty() {
            if text.len() <= PRINTED_ON_STACK - self.short.length {
                return self.short.write_str(text);
            }
            self.long.extend_from_slice(self.short.text());
        }
        self.long.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

pub fn print(arguments: fmt::Arguments) {
    let mut line = GrowingLine { short: Line::new(), long: Vec::new() };
    line.write_fmt(arguments).expect("a formatting trait returned an error");
    let text = if line.long.is_empty() { line.short.text() } else { &line.long };
    // `%s` stops at a NUL, so each of those goes as a `%c`.
    for (index, piece) in text.split(|&byte| byte == 0).enumerate() {
        if index > 0 {
            unsafe { vprintf(c"%c".as_ptr(), &Counted::new(&[])) };
        }
        unsafe { vprintf(c"%.*s".as_ptr(), &Counted::new(piece)) };
    }
}

/// What `#[panic_handler]` would define. This way a `no_std` program may still have its own.
#[rustc_std_internal_symbol]
#[linkage = "weak"]
fn rust_begin_unwind(info: &PanicInfo) -> ! {
    let mut message = Line::<PANIC_MESSAGE_LIMIT>::new();
    // Too long a message is cut, since the panic may be about the heap.
    let _ = write!(message, "{}", info.message());
    let place = info.location().unwrap_or(Location::caller());
    let (file, message) = (Counted::new(place.file().as_bytes()), Counted::new(message.text()));
    unsafe { __vx_panic(&file, place.line(), place.column(), &message) }
}

#[macro_export]
macro_rules! print {
    ($($argument:tt)*) => { $crate::output::print($crate::format_args!($($argument)*)) };
}

#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($argument:tt)*) => { $crate::print!("{}\n", $crate::format_args!($($argument)*)) };
}

#[macro_export]
macro_rules! dbg {
    () => { $crate::println!("[{}:{}:{}]", file!(), line!(), column!()) };
    ($value:expr $(,)?) => {
        match $value {
            value => {
                let (file, line, column) = (file!(), line!(), column!());
                $crate::println!("[{file}:{line}:{column}] {} = {:#?}", stringify!($value), &value);
                value
            }
        }
    };
    ($($value:expr),+ $(,)?) => { ($($crate::dbg!($value)),+) };
}
