/* The host API of the Vortex GPU, version 3: devices, buffers, modules, queues and events.
 *
 * Every function may be called from any thread. Each object starts with one reference, which the
 * caller owns. A queued command keeps its buffers, kernel and events alive. */
#ifndef VORTEX2_H
#define VORTEX2_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef void *vx_device_h;
typedef void *vx_buffer_h;
typedef struct vx_queue *vx_queue_h;
typedef struct vx_event *vx_event_h;
typedef struct vx_module *vx_module_h;
typedef struct vx_kernel *vx_kernel_h;

typedef enum {
  VX_SUCCESS = 0,
  VX_ERR_INVALID_HANDLE = 1,
  VX_ERR_INVALID_INFO = 2,
  VX_ERR_INVALID_VALUE = 3,
  VX_ERR_OUT_OF_HOST_MEMORY = 4,
  VX_ERR_OUT_OF_DEVICE_MEMORY = 5,
  VX_ERR_DEVICE_LOST = 6, /* No backend, or a kernel faulted. */
  VX_ERR_TIMEOUT = 7,
  VX_ERR_EVENT_FAILED = 8,
  VX_ERR_NOT_SUPPORTED = 9,
  VX_ERR_INTERNAL = 10
} vx_result_t;

const char *vx_result_string(vx_result_t result);

#define VX_TIMEOUT_INFINITE (~(uint64_t)0)

/* Devices */

#define VX_CAPS_VERSION 0x0
#define VX_CAPS_NUM_THREADS 0x1 /* lanes in a warp */
#define VX_CAPS_NUM_WARPS 0x2   /* in a core */
#define VX_CAPS_NUM_CORES 0x3
#define VX_CAPS_CACHE_LINE_SIZE 0x4
#define VX_CAPS_GLOBAL_MEM_SIZE 0x5
#define VX_CAPS_LOCAL_MEM_SIZE 0x6 /* in a core */
#define VX_CAPS_ISA_FLAGS 0x7
#define VX_CAPS_NUM_MEM_BANKS 0x8
#define VX_CAPS_MEM_BANK_SIZE 0x9
#define VX_CAPS_NUM_CLUSTERS 0xA
#define VX_CAPS_SOCKET_SIZE 0xB
#define VX_CAPS_ISSUE_WIDTH 0xC
#define VX_CAPS_CLOCK_RATE 0xD  /* MHz */
#define VX_CAPS_PEAK_MEM_BW 0xE /* MB/s */
#define VX_CAPS_VM_SUPPORT 0xF
#define VX_CAPS_VM_PINNED_SIZE 0x10
#define VX_CAPS_VM_PINNED_FREE 0x11

#define VX_ISA_STD_A (1ull << 0)
#define VX_ISA_STD_C (1ull << 2)
#define VX_ISA_STD_D (1ull << 3)
#define VX_ISA_STD_E (1ull << 4)
#define VX_ISA_STD_F (1ull << 5)
#define VX_ISA_STD_H (1ull << 7)
#define VX_ISA_STD_I (1ull << 8)
#define VX_ISA_STD_N (1ull << 13)
#define VX_ISA_STD_Q (1ull << 16)
#define VX_ISA_STD_S (1ull << 18)
#define VX_ISA_STD_V (1ull << 21)
#define VX_ISA_EXT_ICACHE (1ull << 32)
#define VX_ISA_EXT_DCACHE (1ull << 33)
#define VX_ISA_EXT_L2CACHE (1ull << 34)
#define VX_ISA_EXT_L3CACHE (1ull << 35)
#define VX_ISA_EXT_LMEM (1ull << 36)
#define VX_ISA_EXT_ZICOND (1ull << 37)
#define VX_ISA_EXT_TEX (1ull << 38)
#define VX_ISA_EXT_RASTER (1ull << 39)
#define VX_ISA_EXT_OM (1ull << 40)
#define VX_ISA_EXT_TCU (1ull << 41)
#define VX_ISA_EXT_DXA (1ull << 42)
#define VX_ISA_EXT_RTU (1ull << 43)
#define VX_ISA_ARCH(flags) (1 << (4 + (((flags) >> 30) & 3)))

vx_result_t vx_device_count(uint32_t *count);
/* A process has one device, which lasts as long as the process. Every call gives that device. */
vx_result_t vx_device_open(uint32_t index, vx_device_h *out);
vx_result_t vx_device_retain(vx_device_h device);
vx_result_t vx_device_release(vx_device_h device);
vx_result_t vx_device_query(vx_device_h device, uint32_t caps_id, uint64_t *value);
vx_result_t vx_device_memory_info(vx_device_h device, uint64_t *free_bytes, uint64_t *used_bytes);
/* Reads the counter in CSR addr. Core 0xFFFFFFFF gives the sum over all cores. */
vx_result_t vx_device_mpm_query(vx_device_h device, uint32_t mpm_class, uint32_t addr,
                                uint32_t core_id, uint64_t *value);
vx_result_t vx_device_dump_perf(vx_device_h device, FILE *stream);
vx_result_t vx_device_max_occupancy_grid(vx_device_h device, uint32_t ndim,
                                         const uint32_t *global_dim, uint32_t *grid_out,
                                         uint32_t *block_out);

/* Buffers */

#define VX_MEM_READ 0x1
#define VX_MEM_WRITE 0x2
#define VX_MEM_READ_WRITE 0x3
#define VX_MEM_PIN_MEMORY 0x4
#define VX_MEM_PHYS 0x8
#define VX_MEM_HOST 0x10 /* The host and kernels both reach it at the buffer's address. */

vx_result_t vx_buffer_create(vx_device_h device, uint64_t size, uint32_t flags, vx_buffer_h *out);
vx_result_t vx_buffer_reserve(vx_device_h device, uint64_t address, uint64_t size, uint32_t flags,
                              vx_buffer_h *out);
vx_result_t vx_buffer_retain(vx_buffer_h buffer);
vx_result_t vx_buffer_release(vx_buffer_h buffer);
vx_result_t vx_buffer_address(vx_buffer_h buffer, uint64_t *address);
vx_result_t vx_buffer_access(vx_buffer_h buffer, uint64_t offset, uint64_t size, uint32_t flags);
/* A buffer has one mapping at a time. */
vx_result_t vx_buffer_map(vx_buffer_h buffer, uint64_t offset, uint64_t size, uint32_t flags,
                          void **host_ptr);
vx_result_t vx_buffer_unmap(vx_buffer_h buffer, void *host_ptr);

/* Modules and kernels */

vx_result_t vx_module_load_file(vx_device_h device, const char *path, vx_module_h *out);
vx_result_t vx_module_load_bytes(vx_device_h device, const void *bytes, size_t size,
                                 vx_module_h *out);
vx_result_t vx_module_retain(vx_module_h module);
vx_result_t vx_module_release(vx_module_h module);
vx_result_t vx_module_get_kernel(vx_module_h module, const char *name, vx_kernel_h *out);
vx_result_t vx_kernel_retain(vx_kernel_h kernel);
vx_result_t vx_kernel_release(vx_kernel_h kernel);
vx_result_t vx_kernel_address(vx_kernel_h kernel, uint64_t *address);
vx_result_t vx_kernel_get_max_block_size(vx_kernel_h kernel, uint32_t *x, uint32_t *y, uint32_t *z);

/* Events: a counter that never falls, and the first error. A command's event goes to 1. */

typedef struct {
  uint64_t queued_ns;
  uint64_t submit_ns;
  uint64_t start_ns;
  uint64_t end_ns;
} vx_profile_info_t;

vx_result_t vx_event_create(vx_device_h device, vx_event_h *out);
vx_result_t vx_event_signal(vx_event_h event, uint64_t value);
vx_result_t vx_event_get_value(vx_event_h event, uint64_t *value);
vx_result_t vx_event_wait_value(vx_event_h event, uint64_t value, uint64_t timeout_ns);
vx_result_t vx_event_wait_values(uint32_t n, const vx_event_h *events, const uint64_t *values,
                                 uint64_t timeout_ns);
vx_result_t vx_event_retain(vx_event_h event);
vx_result_t vx_event_release(vx_event_h event);
vx_result_t vx_event_get_profiling(vx_event_h event, vx_profile_info_t *info);

/* Queues, which run their commands in order */

typedef enum {
  VX_QUEUE_PRIORITY_LOW = 0,
  VX_QUEUE_PRIORITY_NORMAL = 1,
  VX_QUEUE_PRIORITY_HIGH = 2
} vx_queue_priority_e;

#define VX_QUEUE_PROFILING_ENABLE 0x1

typedef struct {
  size_t struct_size;
  const void *next;
  vx_queue_priority_e priority;
  uint32_t flags;
} vx_queue_info_t;

vx_result_t vx_queue_create(vx_device_h device, const vx_queue_info_t *info, vx_queue_h *out);
vx_result_t vx_queue_retain(vx_queue_h queue);
/* The last release waits for the queue's commands. */
vx_result_t vx_queue_release(vx_queue_h queue);
vx_result_t vx_queue_flush(vx_queue_h queue);
/* Waits for all earlier commands, and returns the first error since the previous call. */
vx_result_t vx_queue_finish(vx_queue_h queue, uint64_t timeout_ns);

/* Commands. Each waits for its wait list, and is skipped if an event there has failed. */

typedef struct {
  size_t struct_size;
  const void *next;
  vx_kernel_h kernel;    /* Null keeps the previous launch's. */
  const void *args_host; /* Copied during the call. */
  size_t args_size;      /* 0 keeps the previous launch's. */
  uint32_t ndim;         /* 0 keeps the previous geometry and lmem_size. */
  uint32_t grid_dim[3];
  uint32_t block_dim[3];
  uint32_t lmem_size; /* In addition to what a kernel built by vxcc declares. */
  uint32_t cluster_dim[3];
} vx_launch_info_t;

/* Index 0 counts bytes, 1 rows and 2 slices. A pitch of 0 means tightly packed. */
typedef struct {
  size_t struct_size;
  const void *next;
  size_t buffer_origin[3];
  size_t host_origin[3];
  size_t region[3];
  size_t buffer_row_pitch;
  size_t buffer_slice_pitch;
  size_t host_row_pitch;
  size_t host_slice_pitch;
} vx_rect_info_t;

typedef enum { VX_COMMAND_LAUNCH = 0, VX_COMMAND_DCR_WRITE = 1 } vx_command_type_e;

typedef struct {
  vx_command_type_e type;
  union {
    const vx_launch_info_t *launch;
    struct {
      uint32_t addr;
      uint32_t value;
    } dcr;
  } data;
} vx_command_t;

vx_result_t vx_enqueue_launch(vx_queue_h queue, const vx_launch_info_t *info,
                              uint32_t n_wait_events, const vx_event_h *wait_events,
                              vx_event_h *out_event);
/* No other queue's launch comes between these commands. */
vx_result_t vx_enqueue_commands(vx_queue_h queue, const vx_command_t *commands, uint32_t count,
                                uint32_t n_wait_events, const vx_event_h *wait_events,
                                vx_event_h *out_event);
/* The host's bytes are read when the command runs. */
vx_result_t vx_enqueue_write(vx_queue_h queue, vx_buffer_h dst, uint64_t dst_off,
                             const void *host_src, uint64_t size, uint32_t n_wait_events,
                             const vx_event_h *wait_events, vx_event_h *out_event);
vx_result_t vx_enqueue_read(vx_queue_h queue, void *host_dst, vx_buffer_h src, uint64_t src_off,
                            uint64_t size, uint32_t n_wait_events, const vx_event_h *wait_events,
                            vx_event_h *out_event);
vx_result_t vx_enqueue_copy(vx_queue_h queue, vx_buffer_h dst, uint64_t dst_off, vx_buffer_h src,
                            uint64_t src_off, uint64_t size, uint32_t n_wait_events,
                            const vx_event_h *wait_events, vx_event_h *out_event);
vx_result_t vx_enqueue_read_rect(vx_queue_h queue, void *host_dst, vx_buffer_h src,
                                 const vx_rect_info_t *rect, uint32_t n_wait_events,
                                 const vx_event_h *wait_events, vx_event_h *out_event);
vx_result_t vx_enqueue_write_rect(vx_queue_h queue, vx_buffer_h dst, const void *host_src,
                                  const vx_rect_info_t *rect, uint32_t n_wait_events,
                                  const vx_event_h *wait_events, vx_event_h *out_event);
/* The rectangle's buffer_ fields describe dst, and its host_ fields src. */
vx_result_t vx_enqueue_copy_rect(vx_queue_h queue, vx_buffer_h dst, vx_buffer_h src,
                                 const vx_rect_info_t *rect, uint32_t n_wait_events,
                                 const vx_event_h *wait_events, vx_event_h *out_event);
vx_result_t vx_enqueue_fill_buffer(vx_queue_h queue, vx_buffer_h dst, uint64_t offset,
                                   uint64_t size, const void *pattern, size_t pattern_size,
                                   uint32_t n_wait_events, const vx_event_h *wait_events,
                                   vx_event_h *out_event);
vx_result_t vx_enqueue_map(vx_queue_h queue, vx_buffer_h buffer, uint64_t offset, uint64_t size,
                           uint32_t flags, uint32_t n_wait_events, const vx_event_h *wait_events,
                           vx_event_h *out_event, void **out_host_ptr);
vx_result_t vx_enqueue_unmap(vx_queue_h queue, vx_buffer_h buffer, void *host_ptr,
                             uint32_t n_wait_events, const vx_event_h *wait_events,
                             vx_event_h *out_event);
vx_result_t vx_enqueue_barrier(vx_queue_h queue, uint32_t n_wait_events,
                               const vx_event_h *wait_events, vx_event_h *out_event);
vx_result_t vx_enqueue_dcr_write(vx_queue_h queue, uint32_t addr, uint32_t value,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event);
vx_result_t vx_enqueue_dcr_read(vx_queue_h queue, uint32_t addr, uint32_t *host_dst,
                                uint32_t n_wait_events, const vx_event_h *wait_events,
                                vx_event_h *out_event);
vx_result_t vx_enqueue_signal(vx_queue_h queue, vx_event_h event, uint64_t value,
                              uint32_t n_wait_events, const vx_event_h *wait_events,
                              vx_event_h *out_event);
vx_result_t vx_enqueue_wait_value(vx_queue_h queue, vx_event_h event, uint64_t value,
                                  uint32_t n_wait_events, const vx_event_h *wait_events,
                                  vx_event_h *out_event);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
