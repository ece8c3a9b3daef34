//! libvortex's C API, as `vortex2.h` and `vortex_ext.h` declare and document it: the parts for
//! devices, buffers, modules, queues and events.

#![allow(missing_docs, non_camel_case_types)]

use std::ffi::{c_char, c_void};

pub type vx_device_h = *mut c_void;
pub type vx_buffer_h = *mut c_void;
pub type vx_queue_h = *mut c_void;
pub type vx_event_h = *mut c_void;
pub type vx_module_h = *mut c_void;
pub type vx_kernel_h = *mut c_void;

pub type vx_result_t = u32;
pub const VX_SUCCESS: vx_result_t = 0;
pub const VX_ERR_INVALID_HANDLE: vx_result_t = 1;
pub const VX_ERR_INVALID_INFO: vx_result_t = 2;
pub const VX_ERR_INVALID_VALUE: vx_result_t = 3;
pub const VX_ERR_OUT_OF_HOST_MEMORY: vx_result_t = 4;
pub const VX_ERR_OUT_OF_DEVICE_MEMORY: vx_result_t = 5;
pub const VX_ERR_DEVICE_LOST: vx_result_t = 6;
pub const VX_ERR_TIMEOUT: vx_result_t = 7;
pub const VX_ERR_EVENT_FAILED: vx_result_t = 8;
pub const VX_ERR_NOT_SUPPORTED: vx_result_t = 9;
pub const VX_ERR_INTERNAL: vx_result_t = 10;

pub const VX_TIMEOUT_INFINITE: u64 = u64::MAX;

pub const VX_CAPS_NUM_THREADS: u32 = 0x1;
pub const VX_CAPS_NUM_WARPS: u32 = 0x2;
pub const VX_CAPS_NUM_CORES: u32 = 0x3;
pub const VX_CAPS_CACHE_LINE_SIZE: u32 = 0x4;
pub const VX_CAPS_GLOBAL_MEM_SIZE: u32 = 0x5;
pub const VX_CAPS_LOCAL_MEM_SIZE: u32 = 0x6;

pub const VX_MEM_READ: u32 = 0x1;
pub const VX_MEM_WRITE: u32 = 0x2;
pub const VX_MEM_READ_WRITE: u32 = 0x3;
pub const VX_MEM_HOST: u32 = 0x10;

pub const VX_LIMIT_STACK_SIZE: u32 = 0;
pub const VX_LIMIT_HEAP_SIZE: u32 = 1;

pub const VX_FAULT_NONE: u32 = 0;
pub const VX_FAULT_ASSERTION: u32 = 7;

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct vx_launch_info_t {
    pub struct_size: usize,
    pub next: *const c_void,
    pub kernel: vx_kernel_h,
    pub args_host: *const c_void,
    pub args_size: usize,
    pub ndim: u32,
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    pub lmem_size: u32,
    pub cluster_dim: [u32; 3],
}

macro_rules! functions {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        unsafe extern "C" {$(
            pub fn $name($($parameter: $type),*) -> vx_result_t;
        )*}
    };
}

/// Each command takes a queue first, and last the events that it waits for and its own.
macro_rules! commands {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        functions! {$(
            $name(queue: vx_queue_h, $($parameter: $type,)* n_wait_events: u32,
                  wait_events: *const vx_event_h, out_event: *mut vx_event_h);
        )*}
    };
}

unsafe extern "C" {
    pub safe fn vx_result_string(result: vx_result_t) -> *const c_char;
}

functions! {
    vx_device_open(index: u32, out: *mut vx_device_h);
    vx_device_release(device: vx_device_h);
    vx_device_query(device: vx_device_h, caps_id: u32, value: *mut u64);
    vx_device_memory_info(device: vx_device_h, free_bytes: *mut u64, used_bytes: *mut u64);
    vx_device_mpm_query(device: vx_device_h, class: u32, csr: u32, core: u32, value: *mut u64);
    vx_device_max_occupancy_grid(device: vx_device_h, ndim: u32, global_dim: *const u32,
                                 grid_out: *mut u32, block_out: *mut u32);
    vx_device_get_backend(device: vx_device_h, name: *mut *const c_char);
    vx_device_set_limit(device: vx_device_h, limit: u32, value: u64);
    vx_device_get_limit(device: vx_device_h, limit: u32, value: *mut u64);
    vx_device_get_fault(device: vx_device_h, fault: *mut u32);
    vx_device_take_fault(device: vx_device_h, text: *mut c_char, capacity: usize);
    vx_device_reset(device: vx_device_h);

    vx_buffer_create(device: vx_device_h, size: u64, flags: u32, out: *mut vx_buffer_h);
    vx_buffer_retain(buffer: vx_buffer_h);
    vx_buffer_release(buffer: vx_buffer_h);
    vx_buffer_address(buffer: vx_buffer_h, address: *mut u64);
    vx_buffer_get_size(buffer: vx_buffer_h, size: *mut u64);

    vx_image_get_size(bytes: *const c_void, size: *mut usize);
    vx_module_load_file(device: vx_device_h, path: *const c_char, out: *mut vx_module_h);
    vx_module_load_bytes(device: vx_device_h, bytes: *const c_void, size: usize,
                         out: *mut vx_module_h);
    vx_module_release(module: vx_module_h);
    vx_module_get_kernel(module: vx_module_h, name: *const c_char, out: *mut vx_kernel_h);
    vx_module_get_variable(module: vx_module_h, name: *const c_char, address: *mut u64,
                           size: *mut u64);
    vx_kernel_release(kernel: vx_kernel_h);
    vx_kernel_get_param(kernel: vx_kernel_h, index: u32, offset: *mut u32, size: *mut u32);

    vx_event_wait_value(event: vx_event_h, value: u64, timeout_ns: u64);
    vx_event_release(event: vx_event_h);

    vx_queue_create(device: vx_device_h, info: *const c_void, out: *mut vx_queue_h);
    vx_queue_release(queue: vx_queue_h);
    vx_queue_finish(queue: vx_queue_h, timeout_ns: u64);
}

commands! {
    vx_enqueue_launch(info: *const vx_launch_info_t);
    vx_enqueue_write(dst: vx_buffer_h, dst_off: u64, host_src: *const c_void, size: u64);
    vx_enqueue_read(host_dst: *mut c_void, src: vx_buffer_h, src_off: u64, size: u64);
    vx_enqueue_copy(dst: vx_buffer_h, dst_off: u64, src: vx_buffer_h, src_off: u64, size: u64);
    vx_enqueue_fill_buffer(dst: vx_buffer_h, offset: u64, size: u64, pattern: *const c_void,
                           pattern_size: usize);
}
