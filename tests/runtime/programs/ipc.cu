// flags: -lcuda
// Two processes share an allocation and an event.
#include "check_driver.h"

#include <sys/wait.h>
#include <unistd.h>

constexpr int kWords = 3000;

struct Handles {
  cudaIpcMemHandle_t memory;
  cudaIpcEventHandle_t event;
};

__global__ void add(int *words, int term) { words[blockIdx.x] += term; }

template <class T> void send(int pipe, const T &value) {
  if (write(pipe, &value, sizeof value) != sizeof value)
    exit(1);
}

template <class T> T receive(int pipe) {
  T value;
  if (read(pipe, &value, sizeof value) != sizeof value)
    exit(1);
  return value;
}

void importer(int in, int out) {
  const auto handles = receive<Handles>(in);
  int *words, *again;
  cudaEvent_t event;
  CHECK(cudaIpcOpenMemHandle((void **)&words, handles.memory, cudaIpcMemLazyEnablePeerAccess));
  CHECK(cudaIpcOpenMemHandle((void **)&again, handles.memory, cudaIpcMemLazyEnablePeerAccess));
  printf("opened twice: %d\n", again == words);
  CHECK(cudaIpcCloseMemHandle(again));
  CHECK(cudaIpcOpenEventHandle(&event, handles.event));
  SHOW(cudaEventQuery(event));
  // A GPU waits when it first loads a kernel.
  add<<<1, 1>>>(zeros<int>(1), 0);
  CHECK(cudaStreamWaitEvent(nullptr, event));
  add<<<kWords, 1>>>(words, 100);
  CHECK(cudaEventRecord(event));
  send(out, true);
  printf("importer: %d\n", fetch(words + kWords - 1));
  CHECK(cudaIpcCloseMemHandle(words));
  CHECK(cudaEventDestroy(event));
}

void exporter(int in, int out) {
  // Its neighbours share pages with it.
  int *before = zeros<int>(1), *words = zeros<int>(kWords), *after = zeros<int>(1);
  add<<<1, 1>>>(before, 7);
  add<<<1, 1>>>(after, 8);
  add<<<kWords, 1>>>(words, 1);
  volatile unsigned *gate;
  CHECK(cudaMallocHost((void **)&gate, sizeof *gate));
  *gate = 0;
  Handles handles;
  cudaEvent_t event;
  SHOW(cudaIpcGetMemHandle(&handles.memory, &handles));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  CHECK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  CHECK(cudaIpcGetMemHandle(&handles.memory, words));
  CHECK(cudaIpcGetEventHandle(&handles.event, event));

  CHECK(cuStreamWaitValue32(nullptr, CUdeviceptr(gate), 1, CU_STREAM_WAIT_VALUE_EQ));
  add<<<kWords, 1>>>(words, 10);
  CHECK(cudaEventRecord(event));
  send(out, handles);
  receive<bool>(in);
  *gate = 1;
  CHECK(cudaEventSynchronize(event));
  const int first = fetch(words);
  wait(nullptr);
  printf("exporter: %d\n", first);
  CHECK(cudaFree(words));
  printf("neighbours: %d %d\n", fetch(before), fetch(after));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  int down[2], up[2];
  if (pipe(down) != 0 || pipe(up) != 0)
    return 1;
  const bool isChild = fork() == 0;
  close(isChild ? down[1] : up[1]);
  if (isChild)
    importer(down[0], up[1]);
  else
    exporter(up[0], down[1]);
}
