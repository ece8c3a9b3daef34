// flags: -lcuda
// Streams that write words of memory, and wait for them.
#include "check_driver.h"

#include <chrono>
#include <thread>

__global__ void put(unsigned *word, unsigned value) { *word = value; }

CUdeviceptr addressOf(const void *pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

cudaStream_t makeStream() {
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

void showIfWaiting(const char *what, cudaStream_t stream) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  printf("%s: %s\n", what, cudaGetErrorName(cudaStreamQuery(stream)));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  unsigned *words = zeros<unsigned>(8);
  const CUdeviceptr gate = addressOf(words);
  const cudaStream_t waiter = makeStream(), writer = makeStream();
  put<<<1, 1>>>(words, 0);
  CHECK(cudaDeviceSynchronize());

  const struct {
    const char *name;
    unsigned flags, value, closed, open;
  } kConditions[] = {{"at least", CU_STREAM_WAIT_VALUE_GEQ, 5, 4, 6},
                     {"at least, wrapping", CU_STREAM_WAIT_VALUE_GEQ, 2, 0xFFFFFFF0, 2},
                     {"equal", CU_STREAM_WAIT_VALUE_EQ, 5, 6, 5},
                     {"and", CU_STREAM_WAIT_VALUE_AND, 6, 9, 2},
                     {"nor", CU_STREAM_WAIT_VALUE_NOR, 0xFFFFFFF0, 0xF, 0xE}};
  for (const auto &condition : kConditions) {
    CHECK(cuStreamWriteValue32(waiter, gate, condition.closed, 0));
    CHECK(cuStreamWaitValue32(waiter, gate, condition.value, condition.flags));
    showIfWaiting(condition.name, waiter);
    put<<<1, 1, 0, writer>>>(words, condition.open);
    CHECK(cudaStreamSynchronize(waiter));
  }

  volatile cuuint64_t *pinned;
  CHECK(cudaMallocHost((void **)&pinned, 16));
  pinned[0] = 1;
  const CUdeviceptr flag = addressOf((void *)pinned);
  CHECK(cuStreamWaitValue64(waiter, flag, 1ULL << 40 | 1, CU_STREAM_WAIT_VALUE_EQ));
  CHECK(cuStreamWriteValue64(waiter, flag + 8, 3ULL << 40, 0));
  showIfWaiting("for the host", waiter);
  pinned[0] = 1ULL << 40 | 1;
  while (pinned[1] != 3ULL << 40)
    std::this_thread::yield();

  CUstreamBatchMemOpParams batch[3] = {};
  batch[0].waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
  batch[0].waitValue.address = gate + 4;
  batch[0].waitValue.value = 1;
  batch[1].memoryBarrier.operation = CU_STREAM_MEM_OP_BARRIER;
  batch[2].writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_64;
  batch[2].writeValue.address = gate + 8;
  batch[2].writeValue.value64 = 7ULL << 32 | 6;
  SHOW(cuStreamBatchMemOp(waiter, 3, batch, 0));
  showIfWaiting("batch", waiter);
  SHOW(cuStreamWriteValue32(writer, gate + 4, 1, CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
  CHECK(cuStreamWriteValue32(writer, gate + 4, 1, 0));
  CHECK(cudaDeviceSynchronize());
  printf("%u %u\n", fetch(words + 2), fetch(words + 3));

  unsigned pageable = 0, *managed;
  CHECK(cudaMallocManaged(&managed, 8));
  SHOW(cuStreamWriteValue32(writer, 0, 1, 0));
  SHOW(cuStreamWriteValue32(writer, gate + 2, 1, 0));
  SHOW(cuStreamWriteValue64(writer, gate + 4, 1, 0));
  SHOW(cuStreamWriteValue32(writer, gate, 1, 8));
  SHOW(cuStreamWriteValue32(writer, addressOf(&pageable), 1, 0));
  SHOW(cuStreamWriteValue32(writer, addressOf(managed), 1, 0));
  SHOW(cuStreamWaitValue32(writer, gate, 0, 4));
  SHOW(cuStreamWaitValue32(writer, gate, 0, CU_STREAM_WAIT_VALUE_FLUSH));
  SHOW(cuStreamBatchMemOp(writer, 0, batch, 0));
  SHOW(cuStreamBatchMemOp(writer, 3, batch, 1));
  static CUstreamBatchMemOpParams many[257];
  for (CUstreamBatchMemOpParams &one : many)
    one = batch[2];
  SHOW(cuStreamBatchMemOp(writer, 256, many, 0));
  SHOW(cuStreamBatchMemOp(writer, 257, many, 0));
  many[0].operation = CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES;
  SHOW(cuStreamBatchMemOp(writer, 1, many, 0));
  many[0].operation = CUstreamBatchMemOpType(0);
  SHOW(cuStreamBatchMemOp(writer, 1, many, 0));
  CHECK(cudaDeviceSynchronize());

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CHECK(cudaStreamBeginCapture(waiter, cudaStreamCaptureModeGlobal));
  SHOW(cuStreamWaitValue32(waiter, gate + 16, 1, CU_STREAM_WAIT_VALUE_EQ));
  SHOW(cuStreamWriteValue32(waiter, gate + 20, 8, 0));
  CHECK(cudaStreamEndCapture(waiter, &graph));
  size_t nodes = 0;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  printf("%zu nodes\n", nodes);
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  CHECK(cudaGraphLaunch(exec, waiter));
  showIfWaiting("graph", waiter);
  CHECK(cuStreamWriteValue32(writer, gate + 16, 1, 0));
  CHECK(cudaDeviceSynchronize());
  printf("%u\n", fetch(words + 5));
}
