// flags: -lcuda
// Batches of copies, and of stream memory operations in a graph.
#include "check_driver.h"

static void copies(cudaStream_t stream) {
  int *device = zeros<int>(4), *pinned;
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  int pageable = 2;
  *pinned = 1;
  void *to[] = {device, device + 1, device + 2};
  void *from[] = {pinned, &pageable, &pageable};
  size_t sizes[] = {4, 4, 4}, starts[] = {0, 2};
  cudaMemcpyAttributes attributes[] = {{cudaMemcpySrcAccessOrderDuringApiCall},
                                       {cudaMemcpySrcAccessOrderAny}};
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpyBatchAsync(to, from, sizes, 3, attributes, starts, 2, stream));
  *pinned = 9;
  CHECK(cudaStreamSynchronize(stream));
  printf("copied: %d %d %d %d\n", fetch(device), fetch(device + 1), fetch(device + 2),
         fetch(device + 3));
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 3, attributes, starts + 1, 1, stream));
}

static void boxes(cudaStream_t stream) {
  int rows[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t array;
  CHECK(cudaMallocArray(&array, &format, 4, 4));
  cudaMemcpy3DBatchOp box = {};
  box.src.type = cudaMemcpyOperandTypePointer;
  box.src.op.ptr = {&rows[1][1], 4, 3};
  box.dst.type = cudaMemcpyOperandTypeArray;
  box.dst.op.array = {array, {2, 1, 0}};
  box.extent = {2, 2, 1};
  box.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  CHECK(cudaMemcpy3DBatchAsync(1, &box, 0, stream));
  CHECK(cudaStreamSynchronize(stream));
  int corner[4];
  CHECK(cudaMemcpy2DFromArray(corner, 8, array, 8, 1, 8, 2, cudaMemcpyDeviceToHost));
  printf("in the array: %d %d %d %d\n", corner[0], corner[1], corner[2], corner[3]);
}

static void operations(cudaStream_t stream) {
  unsigned *word = zeros<unsigned>(1);
  CUstreamBatchMemOpParams write = {CU_STREAM_MEM_OP_WRITE_VALUE_32};
  write.writeValue.address = CUdeviceptr(word);
  write.writeValue.value = 5;
  CUDA_BATCH_MEM_OP_NODE_PARAMS params{nullptr, 1, &write, 0}, kept;
  CHECK(cuCtxGetCurrent(&params.ctx));
  CUgraph graph;
  CUgraphNode node;
  CUgraphExec executable;
  CHECK(cuGraphCreate(&graph, 0));
  CHECK(cuGraphAddBatchMemOpNode(&node, graph, nullptr, 0, &params));
  CHECK(cuGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 2; ++round) {
    CHECK(cudaDeviceSynchronize());
    CHECK(cuGraphLaunch(executable, stream));
    CHECK(cudaStreamSynchronize(stream));
    printf("written: %u\n", fetch(word));
    write.writeValue.value = 6;
    CHECK(cuGraphExecBatchMemOpNodeSetParams(executable, node, &params));
  }
  CHECK(cuGraphBatchMemOpNodeGetParams(node, &kept));
  printf("the node keeps: %u of %u\n", kept.count, kept.paramArray[0].writeValue.value);
}

int main() {
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  copies(stream);
  boxes(stream);
  operations(stream);
}
