// Gives a test program its arrays from files, and writes them back.

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

static void check(int status, const char *what) {
  if (status != 0) {
    fprintf(stderr, "%s gave %d\n", what, status);
    exit(1);
  }
}

// An access just past the array's end faults.
static char *readArray(const char *path, size_t size) {
  const size_t page = 4096, rounded = (size + page - 1) / page * page;
  char *pages = mmap(NULL, rounded + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  check(mprotect(pages, rounded, PROT_READ | PROT_WRITE), "mprotect");
  FILE *file = fopen(path, "rb");
  check(fread(pages + rounded - size, 1, size, file) != size, "fread");
  fclose(file);
  return pages + rounded - size;
}

static void writeArray(const char *path, const void *array, size_t size) {
  FILE *file = fopen(path, "wb");
  check(fwrite(array, 1, size, file) != size, "fwrite");
  fclose(file);
}

#ifdef __riscv
typedef void *Buffer;
#define load readArray
#define save writeArray
#else
#include <cuda_runtime.h>
typedef CUdeviceptr Buffer;

static Buffer load(const char *path, size_t size) {
  void *buffer = NULL;
  check(cudaMalloc(&buffer, size), "cudaMalloc");
  check(cudaMemcpy(buffer, readArray(path, size), size, cudaMemcpyHostToDevice), "copying in");
  return (Buffer)buffer;
}

static void save(const char *path, Buffer buffer, size_t size) {
  void *array = malloc(size);
  check(cudaMemcpy(array, (void *)buffer, size, cudaMemcpyDeviceToHost), "copying out");
  writeArray(path, array, size);
  free(array);
}
#endif
