//! `Box`, `Vec` and `String` on the device library's heap, and what else `core` expects of C.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_char, c_void};

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

const MALLOC_ALIGNMENT: usize = 16;

struct DeviceHeap;

#[global_allocator]
static HEAP: DeviceHeap = DeviceHeap;

// A value that needs more alignment than malloc's lies further in, just after its block's address.
unsafe impl GlobalAlloc for DeviceHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= MALLOC_ALIGNMENT {
            return malloc(layout.size()).cast();
        }
        let block = malloc(layout.size() + layout.align());
        if block.is_null() {
            return block.cast();
        }
        let value = block.map_addr(|address| (address + 1).next_multiple_of(layout.align()));
        unsafe { value.cast::<*mut c_void>().sub(1).write(block) };
        value.cast()
    }

    unsafe fn dealloc(&self, value: *mut u8, layout: Layout) {
        if layout.align() <= MALLOC_ALIGNMENT {
            unsafe { free(value.cast()) }
        } else {
            unsafe { free(value.cast::<*mut c_void>().sub(1).read()) }
        }
    }
}

// rustc defines these two only when it links a program itself.

#[rustc_std_internal_symbol]
fn __rust_no_alloc_shim_is_unstable_v2() {}

#[rustc_std_internal_symbol]
fn __rust_alloc_error_handler(size: usize, _alignment: usize) -> ! {
    panic!("the device's heap has no room for {size} bytes")
}

#[no_mangle]
unsafe extern "C" fn strlen(text: *const c_char) -> usize {
    let mut length = 0;
    while unsafe { *text.add(length) } != 0 {
        length += 1;
    }
    length
}
