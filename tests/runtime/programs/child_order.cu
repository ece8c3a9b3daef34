// flags: -rdc=true
// Launches from kernels: their order, their arguments, and the ways to name the kernel.
#include <cstdio>

__global__ void say(int number) { printf("  %d\n", number); }

__global__ void branch(int number) {
  printf("  %d\n", number);
  say<<<1, 1, 0, cudaStreamTailLaunch>>>(number + 2);
  say<<<1, 1>>>(number + 1);
}

__global__ void tree() {
  printf("  0\n");
  branch<<<1, 1, 0, cudaStreamTailLaunch>>>(30);
  branch<<<1, 1>>>(10);
  say<<<1, 1, 0, cudaStreamTailLaunch>>>(40);
  branch<<<1, 1>>>(20);
}

__global__ void twoStreams() {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  branch<<<1, 1, 0, first>>>(10);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  say<<<1, 1, 0, second>>>(20);
  cudaEventDestroy(event);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}

__device__ int total;
__global__ void count() { atomicAdd(&total, 1); }
__global__ void report() { printf("  total %d\n", atomicExch(&total, 0)); }

__global__ void fanOut() {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    report<<<1, 1, 0, cudaStreamTailLaunch>>>();
  if (threadIdx.x % 3 == 0)
    count<<<2, 1 + threadIdx.x, 0, cudaStreamFireAndForget>>>();
}

// The inner launch is made while the outer one's arguments are being worked out.
__device__ int sayAndGive(int number) {
  say<<<1, 1>>>(number);
  return number + 1;
}
__global__ void nestedInArguments() { say<<<1, 1>>>(sayAndGive(1)); }

// More rounds than launches may be pending.
__global__ void iterate(int left) {
  ++total;
  if (left > 1)
    iterate<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
  else
    report<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

struct alignas(16) Wide {
  int words[200];
};
struct Empty {};

__global__ void mixed(bool flag, Wide wide, char letter, Empty, double real, short3 small) {
  printf("  %d %d %d %c %g %d\n", flag, wide.words[0], wide.words[199], letter, real, small.z);
}

template <class T> __global__ void shape(T scale) {
  extern __shared__ int cells[];
  __shared__ int own;
  const int rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  cells[rank] = rank;
  if (rank == 0)
    own = 1000;
  __syncthreads();
  if (rank == 0 && blockIdx.x == 1 && blockIdx.y == 2 && blockIdx.z == 3)
    printf("  %u %u %u: %g\n", gridDim.x, gridDim.y, gridDim.z, double(scale * (own + cells[59])));
}

// Its lanes wait for each other, so it needs the lane scheduler.
__device__ int lock;
static __global__ void takeTurns() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  *(volatile int *)&total = *(volatile int *)&total + 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__device__ void (*chosen)(int) = say;

__host__ __device__ void fromEitherSide(int number) { say<<<1, 1>>>(number); }

__global__ void kinds() {
  Wide wide;
  for (int index = 0; index < 200; ++index)
    wide.words[index] = index + 1;
  mixed<<<1, 1>>>(true, wide, 'x', Empty{}, 2.5, make_short3(1, 2, 3));
  shape<<<dim3(2, 3, 4), dim3(3, 4, 5), 60 * sizeof(int)>>>(0.5f);
  takeTurns<<<2, 40>>>();
  report<<<1, 1>>>();
  chosen<<<1, 1>>>(7);
  fromEitherSide(8);

  int *buffer = static_cast<int *>(cudaGetParameterBuffer(alignof(int), sizeof(int)));
  *buffer = 9;
  cudaLaunchDevice((void *)say, buffer, dim3(1), dim3(1), 0, 0);
}

template <class Launch> void run(const char *title, Launch launch) {
  printf("%s\n", title);
  launch();
  if (const cudaError_t error = cudaDeviceSynchronize())
    printf("  %s\n", cudaGetErrorName(error));
}

int main() {
  run("depth first, tails last, then the host's next", [] {
    tree<<<1, 1>>>();
    say<<<1, 1>>>(50);
  });
  run("an event between two streams", [] { twoStreams<<<1, 1>>>(); });
  run("a tail follows all that was fired", [] { fanOut<<<3, 40>>>(); });
  run("a launch among the arguments", [] { nestedInArguments<<<1, 1>>>(); });
  run("a loop of tails", [] { iterate<<<1, 1>>>(2500); });
  run("kinds of kernel and argument", [] { kinds<<<1, 1>>>(); });
  run("the same function on the host", [] { fromEitherSide(8); });
}
