// Loads a kernel image and runs its kernel "square" with vortex2.h.

#include <vortex2.h>

#include <stdio.h>
#include <stdlib.h>

enum { kCount = 8 };

static void check(vx_result_t result) {
  if (result == VX_SUCCESS)
    return;
  fprintf(stderr, "%s\n", vx_result_string(result));
  exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "Usage: %s IMAGE\n", argv[0]);
    return EXIT_FAILURE;
  }

  int squares[kCount];
  vx_device_h device;
  vx_queue_h queue;
  vx_module_h module;
  vx_kernel_h kernel;
  vx_buffer_h buffer;
  uint64_t address;
  check(vx_device_open(0, &device));
  check(vx_queue_create(device, NULL, &queue));
  check(vx_module_load_file(device, argv[1], &module));
  check(vx_module_get_kernel(module, "square", &kernel));
  check(vx_buffer_create(device, sizeof squares, VX_MEM_READ_WRITE, &buffer));
  check(vx_buffer_address(buffer, &address));

  const vx_launch_info_t launch = {.struct_size = sizeof launch,
                                   .kernel = kernel,
                                   .args_host = &address,
                                   .args_size = sizeof address,
                                   .ndim = 1,
                                   .grid_dim = {1},
                                   .block_dim = {kCount}};
  check(vx_enqueue_launch(queue, &launch, 0, NULL, NULL));
  check(vx_enqueue_read(queue, squares, buffer, 0, sizeof squares, 0, NULL, NULL));
  check(vx_queue_finish(queue, VX_TIMEOUT_INFINITE));
  for (int i = 0; i < kCount; ++i)
    printf("%d%c", squares[i], i + 1 < kCount ? ' ' : '\n');

  check(vx_buffer_release(buffer));
  check(vx_kernel_release(kernel));
  check(vx_module_release(module));
  check(vx_queue_release(queue));
  check(vx_device_release(device));
}
