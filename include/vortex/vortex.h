/* The older, blocking host API of the Vortex GPU. Every function returns 0, or -1 on failure.
 * Copies, launches and register writes take effect in the order of the calls. */
#ifndef VORTEX_H
#define VORTEX_H

#include "vortex2.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define VX_MAX_TIMEOUT 86400000 /* a day, in milliseconds */

int vx_dev_open(vx_device_h *device);
int vx_dev_close(vx_device_h device);
int vx_dev_caps(vx_device_h device, uint32_t caps_id, uint64_t *value);

int vx_mem_alloc(vx_device_h device, uint64_t size, int flags, vx_buffer_h *buffer);
int vx_mem_reserve(vx_device_h device, uint64_t address, uint64_t size, int flags,
                   vx_buffer_h *buffer);
int vx_mem_free(vx_buffer_h buffer);
int vx_mem_access(vx_buffer_h buffer, uint64_t offset, uint64_t size, int flags);
int vx_mem_address(vx_buffer_h buffer, uint64_t *address);
int vx_mem_info(vx_device_h device, uint64_t *free_bytes, uint64_t *used_bytes);

int vx_copy_to_dev(vx_buffer_h buffer, const void *host_ptr, uint64_t dst_offset, uint64_t size);
int vx_copy_from_dev(void *host_ptr, vx_buffer_h buffer, uint64_t src_offset, uint64_t size);
int vx_copy_dev_to_dev(vx_buffer_h dst, uint64_t dst_offset, vx_buffer_h src, uint64_t src_offset,
                       uint64_t size);

/* Starts one warp on each core at the kernel buffer's address, and returns. */
int vx_start(vx_device_h device, vx_buffer_h kernel, vx_buffer_h arguments);
/* Waits for that launch; all ones means no time limit. Fails if the kernel faulted. */
int vx_ready_wait(vx_device_h device, uint64_t timeout_ms);

int vx_dcr_write(vx_device_h device, uint32_t addr, uint32_t value);
int vx_dcr_read(vx_device_h device, uint32_t addr, uint32_t tag, uint32_t *value);
int vx_mpm_query(vx_device_h device, uint32_t mpm_class, uint32_t addr, uint32_t core_id,
                 uint64_t *value);

/* These load a .vxbin at its link address. */
int vx_upload_kernel_bytes(vx_device_h device, const void *content, uint64_t size,
                           vx_buffer_h *buffer);
int vx_upload_kernel_file(vx_device_h device, const char *filename, vx_buffer_h *buffer);

int vx_upload_bytes(vx_device_h device, const void *content, uint64_t size, vx_buffer_h *buffer);
int vx_upload_file(vx_device_h device, const char *filename, vx_buffer_h *buffer);

int vx_check_occupancy(vx_device_h device, uint32_t block_size, uint32_t max_localmem);
int vx_max_occupancy_grid(vx_device_h device, uint32_t ndim, const uint32_t *global_dim,
                          uint32_t *grid_dim, uint32_t *block_dim);
int vx_dump_perf(vx_device_h device, FILE *stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
