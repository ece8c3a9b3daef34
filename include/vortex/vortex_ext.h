/* What vxcc adds to vortex2.h. The CUDA runtime needs nothing but the two. */
#ifndef VORTEX_EXT_H
#define VORTEX_EXT_H

#include "vortex2.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Devices */

/* The backend's name, as VORTEX_DRIVER gives it. */
vx_result_t vx_device_get_backend(vx_device_h device, const char **name);
/* Its number among the VORTEX_DEVICES, which differs from its index under CUDA_VISIBLE_DEVICES. */
vx_result_t vx_device_get_number(vx_device_h device, uint32_t *number);
/* Whether the device's kernels reach the peer's device memory; at first they do not. Transfers
 * reach any buffer, and so do kernels if it is VX_MEM_HOST or imported. */
vx_result_t vx_device_set_peer_access(vx_device_h device, vx_device_h peer, int is_enabled);
/* Whether a launch that has ended since the device was opened or reset has printed anything. */
vx_result_t vx_device_has_printed(vx_device_h device, int *has_printed);

typedef enum {
  VX_LIMIT_STACK_SIZE = 0, /* For each thread's recursion, in bytes of NVIDIA's smaller frames. */
  VX_LIMIT_HEAP_SIZE = 1,  /* For malloc in kernels. Fixed once a kernel has used the heap. */
  VX_LIMIT_PENDING_LAUNCHES = 2 /* From kernels. Brought into the range from 32 to 2^20. */
} vx_limit_e;

vx_result_t vx_device_set_limit(vx_device_h device, vx_limit_e limit, uint64_t value);
vx_result_t vx_device_get_limit(vx_device_h device, vx_limit_e limit, uint64_t *value);
/* What cudaDeviceGetAttribute tells kernels, by the attribute's number. */
vx_result_t vx_device_set_attributes(vx_device_h device, const int32_t *values, uint32_t count);

typedef enum {
  VX_FAULT_NONE = 0,
  VX_FAULT_ILLEGAL_ADDRESS = 1,
  VX_FAULT_MISALIGNED_ADDRESS = 2,
  VX_FAULT_ILLEGAL_INSTRUCTION = 3,
  VX_FAULT_ILLEGAL_PC = 4,
  VX_FAULT_STACK_OVERFLOW = 5,
  VX_FAULT_TRAP = 6,
  VX_FAULT_ASSERTION = 7,
  VX_FAULT_DIVERGENCE = 8,
  VX_FAULT_DEADLOCK = 9,
  VX_FAULT_INTERRUPTED = 10
} vx_fault_e;

/* The first fault since the device was opened or reset. A fault stops all running kernels. */
vx_result_t vx_device_get_fault(vx_device_h device, vx_fault_e *fault);
/* What was printed about that fault, cut to fit; empty if there is none. */
vx_result_t vx_device_get_fault_text(vx_device_h device, char *text, size_t capacity);
/* Forgets the fault and nothing else. `text` gets what was printed about it, cut to fit. */
vx_result_t vx_device_take_fault(vx_device_h device, char *text, size_t capacity);
/* Forgets the fault, frees the kernels' heap and restores the limits. Buffers and modules stay. */
vx_result_t vx_device_reset(vx_device_h device);
/* Stops the running kernels, if any, with VX_FAULT_INTERRUPTED. A signal handler may call it. */
vx_result_t vx_device_interrupt(vx_device_h device);
/* Prints what queues with VX_QUEUE_DEFER_OUTPUT have held back. */
vx_result_t vx_device_flush_output(vx_device_h device);

/* Buffers */

vx_result_t vx_buffer_get_size(vx_buffer_h buffer, uint64_t *size);
/* Whether a tool checks the accesses to the buffer. An allocator should then not reuse it. */
vx_result_t vx_buffer_is_checked(vx_buffer_h buffer, int *is_checked);
/* Lets kernels reach the caller's own memory at its host address; without VX_MEM_WRITE they may
 * only read it. It must stay mapped until the buffer is released and running kernels have ended. */
vx_result_t vx_buffer_import(vx_device_h device, void *host_ptr, uint64_t size, uint32_t flags,
                             vx_buffer_h *out);

/* Moves a buffer that vx_buffer_create made on the device into a file in memory, which stays open.
 * No command may be running, since the buffer shares pages with others. */
vx_result_t vx_buffer_export(vx_buffer_h buffer, int *file, uint64_t *offset);
/* A buffer whose bytes are those of an open file, from an offset that is a multiple of 8. */
vx_result_t vx_buffer_open_file(vx_device_h device, int file, uint64_t offset, uint64_t size,
                                vx_buffer_h *out);

/* Virtual memory. All devices share the addresses. Those and the sizes are multiples of the unit,
 * and a range must not cut a mapping. */

#define VX_MAPPING_UNIT 0x200000

/* `alignment` is 0 or a power of two. The range starts at `preferred` if that is free. */
vx_result_t vx_address_reserve(uint64_t size, uint64_t alignment, uint64_t preferred,
                               uint64_t *address);
/* Takes a whole reservation, in which nothing is mapped. */
vx_result_t vx_address_free(uint64_t address, uint64_t size);
/* A buffer for vx_address_map. Its bytes are the first of an open file, unless `file` is -1. */
vx_result_t vx_buffer_create_mappable(vx_device_h device, uint64_t size, int file,
                                      vx_buffer_h *out);
/* The mapping holds a reference to the buffer. No device has access to it yet. */
vx_result_t vx_address_map(uint64_t address, vx_buffer_h buffer);
/* Does not wait for work that uses the range. */
vx_result_t vx_address_unmap(uint64_t address, uint64_t size);
/* `flags` is 0, VX_MEM_READ or VX_MEM_READ_WRITE. All of the range must be mapped. */
vx_result_t vx_address_set_access(vx_device_h device, uint64_t address, uint64_t size,
                                  uint32_t flags);
/* A buffer through which commands reach any bytes to which the device has the access in `flags`. */
vx_result_t vx_buffer_create_view(vx_device_h device, uint64_t address, uint64_t size,
                                  uint32_t flags, vx_buffer_h *out);

/* The reservation and the mapping that hold an address. The size is 0 where there is none. */
typedef struct {
  size_t struct_size; /* Set by the caller. */
  uint64_t reserved_address;
  uint64_t reserved_size;
  uint64_t mapped_address;
  uint64_t mapped_size;
  uint32_t flags; /* The device's access. */
  /* Whether devices allocate there, so that it is not the program's own memory, even if it is free.
   */
  uint32_t is_in_pool;
} vx_address_info_t;

vx_result_t vx_address_get_info(vx_device_h device, uint64_t address, vx_address_info_t *info);

/* Modules and kernels */

/* The length of the image, built by vxcc, that starts at these bytes. */
vx_result_t vx_image_get_size(const void *bytes, size_t *size);
/* Fails past the last kernel. The name lasts as long as the module. */
vx_result_t vx_module_get_kernel_name(vx_module_h module, uint32_t index, const char **name);
/* The memory that holds the module. The caller gets a reference. */
vx_result_t vx_module_get_buffer(vx_module_h module, vx_buffer_h *out);
vx_result_t vx_module_get_variable(vx_module_h module, const char *name, uint64_t *address,
                                   uint64_t *size);
/* From now on the host, too, reaches the module's variables at their device addresses. */
vx_result_t vx_module_share_variables(vx_module_h module);
/* Has a module that has not yet run use the __managed__ variables of `home`, which must be of the
 * same image, share its variables, and last as long. It may be on any device. */
vx_result_t vx_module_use_managed_variables(vx_module_h module, vx_module_h home);

/* The sizes are all 0 for a kernel that vxcc did not build. */
typedef struct {
  size_t struct_size; /* Set by the caller. */
  const char *name;   /* Lasts as long as the kernel. */
  uint32_t num_params;
  uint32_t args_size;
  uint32_t declared_lmem_size; /* The kernel's static __shared__ variables. */
  uint32_t stack_size;
  uint32_t max_block_threads;
} vx_kernel_info_t;

vx_result_t vx_kernel_get_info(vx_kernel_h kernel, vx_kernel_info_t *info);
/* The bytes of all the __constant__ variables in the kernel's module. */
vx_result_t vx_kernel_get_constant_size(vx_kernel_h kernel, uint32_t *size);
/* The compute capability that the kernel was compiled for, such as 75; 0 for the device's own. */
vx_result_t vx_kernel_get_architecture(vx_kernel_h kernel, uint32_t *architecture);
/* The most dynamic shared memory that a kernel may launch this one with. At first it is what the
 * kernel's own variables leave of 48 KiB. */
vx_result_t vx_kernel_set_child_lmem_limit(vx_kernel_h kernel, uint32_t lmem_size);
/* Where a parameter lies in the argument block. */
vx_result_t vx_kernel_get_param(vx_kernel_h kernel, uint32_t index, uint32_t *offset,
                                uint32_t *size);
/* How many blocks of the kernel a core holds at once; 0 if it cannot hold one. */
vx_result_t vx_kernel_get_occupancy(vx_kernel_h kernel, uint32_t block_threads, uint32_t lmem_size,
                                    uint32_t *blocks_per_core);

/* Events */

/* The time between the ends of two finished commands of one device: the device's own time if the
 * backend models it, and otherwise the host's. */
vx_result_t vx_event_get_elapsed(vx_event_h start, vx_event_h end, int64_t *elapsed_ns);

/* Queues and commands */

#define VX_QUEUE_STOP_ON_FAULT 0x10000 /* While the device has a fault, commands are skipped. */
#define VX_QUEUE_DEFER_OUTPUT 0x20000  /* printf waits for vx_device_flush_output. */

/* A launch whose blocks are all resident at once. INVALID_VALUE if they do not fit. */
vx_result_t vx_enqueue_cooperative_launch(vx_queue_h queue, const vx_launch_info_t *info,
                                          uint32_t n_wait_events, const vx_event_h *wait_events,
                                          vx_event_h *out_event);

/* Fills the part of dst that the rectangle's region and buffer_ fields describe. */
vx_result_t vx_enqueue_fill_rect(vx_queue_h queue, vx_buffer_h dst, const vx_rect_info_t *rect,
                                 const void *pattern, size_t pattern_size, uint32_t n_wait_events,
                                 const vx_event_h *wait_events, vx_event_h *out_event);

typedef enum {
  VX_CONDITION_AT_LEAST = 0, /* The signed difference, word - value, is not negative. */
  VX_CONDITION_EQUAL = 1,
  VX_CONDITION_AND = 2, /* word & value is not 0. */
  VX_CONDITION_NOR = 3  /* ~(word | value) is not 0. */
} vx_condition_e;

/* These two work on an aligned word of 4 or 8 bytes, in one access. The wait polls, so it may miss
 * a value that does not last. */
vx_result_t vx_enqueue_write_word(vx_queue_h queue, vx_buffer_h buffer, uint64_t offset,
                                  uint32_t size, uint64_t value, uint32_t n_wait_events,
                                  const vx_event_h *wait_events, vx_event_h *out_event);
vx_result_t vx_enqueue_wait_word(vx_queue_h queue, vx_buffer_h buffer, uint64_t offset,
                                 uint32_t size, vx_condition_e condition, uint64_t value,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event);

/* Calls the function once, in queue order, on any thread. The status is not VX_SUCCESS where
 * another command would have been skipped. The function must not wait for its own queue. */
typedef void (*vx_host_function_t)(void *user_data, vx_result_t status);
vx_result_t vx_enqueue_host_call(vx_queue_h queue, vx_host_function_t function, void *user_data,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
