// A child process imports its parent's pool, and writes to an allocation from it.
#include "check.h"

#include <string>

#include <unistd.h>

constexpr auto kType = cudaMemHandleTypePosixFileDescriptor;

__global__ void add(int *word, int term) { *word += term; }

static int importer(int descriptor) {
  cudaMemPoolPtrExportData data;
  if (read(STDIN_FILENO, &data, sizeof data) != sizeof data)
    return 1;
  cudaMemPool_t pool;
  int *word;
  CHECK(cudaMemPoolImportFromShareableHandle(&pool, (void *)intptr_t(descriptor), kType, 0));
  CHECK(cudaMemPoolImportPointer((void **)&word, pool, &data));
  printf("importer: %d\n", fetch(word));
  add<<<1, 1>>>(word, 20);
  CHECK(cudaFreeAsync(word, nullptr));
  CHECK(cudaDeviceSynchronize());
  SHOW(cudaMallocFromPoolAsync(&word, 4, pool, nullptr));
  return 0;
}

int main(int count, char **words) {
  if (count > 1)
    return importer(atoi(words[1]));

  const cudaMemPoolProps properties{
      cudaMemAllocationTypePinned, kType, {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool;
  int descriptor, *word;
  CHECK(cudaMemPoolCreate(&pool, &properties));
  CHECK(cudaMemPoolExportToShareableHandle(&descriptor, pool, kType, 0));
  CHECK(cudaMallocFromPoolAsync(&word, 4, pool, nullptr));
  CHECK(cudaMemset(word, 0, 4));
  add<<<1, 1>>>(word, 1);
  CHECK(cudaDeviceSynchronize());
  cudaMemPoolPtrExportData data;
  CHECK(cudaMemPoolExportPointer(&data, word));

  // Unlike the descriptor itself, a copy stays open in the child.
  setenv("SELF", words[0], 1);
  FILE *child = popen(("\"$SELF\" " + std::to_string(dup(descriptor))).c_str(), "w");
  fwrite(&data, sizeof data, 1, child);
  const int status = pclose(child);
  printf("status %d, exporter: %d\n", status, fetch(word));
  CHECK(cudaFreeAsync(word, nullptr));
}
