#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { kThreads = 16 };

static pthread_barrier_t start;
static int copied;

cudaError_t cudaProfilerStart(void) { return cudaErrorUnknown; }

static void *copyColumns(void *unused) {
  char to[6] = ".....";
  pthread_barrier_wait(&start);
  const cudaError_t error = cudaMemcpy2D(to, 3, "abcd", 2, 2, 2, cudaMemcpyHostToHost);
  if (error == cudaSuccess && strcmp(to, "ab.cd") == 0)
    __atomic_add_fetch(&copied, 1, __ATOMIC_RELAXED);
  return unused;
}

__attribute__((constructor(101))) static void callFromThreads(void) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&start, NULL, kThreads);
  for (int index = 0; index < kThreads; ++index)
    pthread_create(&threads[index], NULL, copyColumns, NULL);
  for (int index = 0; index < kThreads; ++index)
    pthread_join(threads[index], NULL);
}

int main(void) { printf("%d threads copied, own function gave %d\n", copied, cudaProfilerStart()); }
