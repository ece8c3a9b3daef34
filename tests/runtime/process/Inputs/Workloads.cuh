// Work on very many streams, events, ranges or nodes, whose time must grow with their number and no
// faster. Each checks its own result. many-objects.cu runs them, and bench/runtime times them.
#pragma once

#include "../../programs/check.h"

#include <future>
#include <vector>

#define EXPECT(condition) checkSuccess((condition) ? cudaSuccess : cudaErrorAssert, __LINE__)

static __global__ void addOne(int *cell) { atomicAdd(cell, 1); }

/// Counts the kernels that have run.
struct Tally {
  void launch(cudaStream_t stream) const { addOne<<<1, 1, 0, stream>>>(cell); }

  void expect(int launches) const {
    CHECK(cudaDeviceSynchronize());
    EXPECT(fetch(cell) == launches);
    CHECK(cudaFree(cell));
  }

  int *cell = zeros<int>(1);
};

inline std::vector<cudaStream_t> createStreams(int count) {
  std::vector<cudaStream_t> streams(count);
  for (cudaStream_t &stream : streams)
    CHECK(cudaStreamCreate(&stream));
  return streams;
}

inline void destroyStreams(const std::vector<cudaStream_t> &streams) {
  for (cudaStream_t stream : streams)
    CHECK(cudaStreamDestroy(stream));
}

inline void launchAndDestroy(cudaGraph_t graph) {
  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph));
  CHECK(cudaGraphLaunch(exec, nullptr));
  CHECK(cudaGraphExecDestroy(exec));
}

inline void useStreams(int count) {
  const Tally tally;
  const std::vector<cudaStream_t> streams = createStreams(count);
  for (cudaStream_t stream : streams)
    tally.launch(stream);
  for (cudaStream_t stream : streams) {
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaStreamQuery(stream));
  }
  destroyStreams(streams);
  tally.expect(count);
}

inline void alternateWithLegacy(int count) {
  const Tally tally;
  const std::vector<cudaStream_t> streams = createStreams(count);
  for (cudaStream_t stream : streams) {
    tally.launch(stream);
    tally.launch(nullptr);
  }
  destroyStreams(streams);
  tally.expect(2 * count);
}

inline void alternateWithMalloc(int count) {
  const Tally tally;
  const std::vector<cudaStream_t> streams = createStreams(count);
  for (cudaStream_t stream : streams) {
    void *memory;
    CHECK(cudaMalloc(&memory, 16));
    tally.launch(stream);
    CHECK(cudaFree(memory));
  }
  destroyStreams(streams);
  tally.expect(count);
}

inline void destroyHeldUpStreams(int count) {
  const Tally tally;
  std::promise<void> opening;
  const auto gate = [](void *opened) { static_cast<std::future<void> *>(opened)->wait(); };
  std::future<void> opened = opening.get_future();
  CHECK(cudaLaunchHostFunc(nullptr, gate, &opened));

  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {tally.cell, cudaCreateChannelDesc<int>(), sizeof(int)};
  const cudaTextureDesc sampling = {};
  for (cudaStream_t stream : createStreams(count)) {
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    tally.launch(stream);
    EXPECT(cudaStreamQuery(stream) == cudaErrorNotReady);
    CHECK(cudaDestroyTextureObject(texture));
    CHECK(cudaStreamDestroy(stream));
  }
  opening.set_value();
  tally.expect(count);
}

inline void captureInEachStream(int count) {
  const Tally tally;
  const std::vector<cudaStream_t> streams = createStreams(count);
  std::vector<void *> buffers(count);
  for (int index = 0; index < count; ++index) {
    CHECK(cudaStreamBeginCapture(streams[index], cudaStreamCaptureModeRelaxed));
    CHECK(cudaMalloc(&buffers[index], 16));
    void *scratch;
    CHECK(cudaMallocAsync(&scratch, 16, streams[index]));
    tally.launch(streams[index]);
    CHECK(cudaFreeAsync(scratch, streams[index]));
  }
  std::vector<cudaGraph_t> graphs(count);
  for (int index = 0; index < count; ++index)
    CHECK(cudaStreamEndCapture(streams[index], &graphs[index]));
  for (int index = 0; index < count; ++index) {
    launchAndDestroy(graphs[index]);
    CHECK(cudaGraphDestroy(graphs[index]));
    CHECK(cudaFree(buffers[index]));
  }
  destroyStreams(streams);
  tally.expect(count);
}

inline void chainEvents(int count) {
  const Tally tally;
  const std::vector<cudaStream_t> streams = createStreams(2);
  std::vector<cudaEvent_t> events(count);
  for (int index = 0; index < count; ++index) {
    CHECK(cudaEventCreate(&events[index]));
    tally.launch(streams[index % 2]);
    CHECK(cudaEventRecord(events[index], streams[index % 2]));
    CHECK(cudaStreamWaitEvent(streams[1 - index % 2], events[index]));
  }
  CHECK(cudaEventSynchronize(events.back()));
  for (cudaEvent_t event : events) {
    CHECK(cudaEventQuery(event));
    CHECK(cudaEventDestroy(event));
  }
  destroyStreams(streams);
  tally.expect(count);
}

inline void registerRanges(int count) {
  constexpr int kStride = 16;
  std::vector<int> cells(size_t(count) * kStride);
  for (int index = 0; index < count; ++index) {
    CHECK(cudaHostRegister(&cells[index * kStride], sizeof(int), cudaHostRegisterMapped));
    addOne<<<1, 1>>>(&cells[index * kStride]);
  }
  for (int index = 0; index < count; ++index) {
    CHECK(cudaHostUnregister(&cells[index * kStride]));
    EXPECT(cells[index * kStride] == 1);
  }
}

inline void editDependencies(int count) {
  Tally tally;
  void *arguments[] = {&tally.cell};
  const cudaKernelNodeParams params = {reinterpret_cast<void *>(addOne), 1, 1, 0, arguments};
  cudaGraph_t graph;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t fork, join;
  CHECK(cudaGraphAddEmptyNode(&fork, graph, nullptr, 0));
  std::vector<cudaGraphNode_t> nodes(count);
  for (cudaGraphNode_t &node : nodes)
    CHECK(cudaGraphAddKernelNode(&node, graph, &fork, 1, &params));
  CHECK(cudaGraphAddEmptyNode(&join, graph, nodes.data(), count));

  for (cudaGraphNode_t node : nodes) {
    cudaGraphNode_t first;
    size_t found = 1;
    CHECK(cudaGraphNodeGetDependencies(join, &first, &found));
    EXPECT(first == node);
    CHECK(cudaGraphNodeGetDependentNodes(node, &first, &found));
    EXPECT(first == join);
    CHECK(cudaGraphRemoveDependencies(graph, &node, &join, 1));
    CHECK(cudaGraphAddDependencies(graph, &node, &join, 1));
    CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, &found));
    EXPECT(found == 2 * nodes.size());
  }

  cudaGraphExec_t exec;
  CHECK(cudaGraphInstantiate(&exec, graph));
  for (cudaGraphNode_t node : nodes)
    CHECK(cudaGraphExecKernelNodeSetParams(exec, node, &params));
  CHECK(cudaGraphLaunch(exec, nullptr));
  CHECK(cudaGraphExecDestroy(exec));
  for (cudaGraphNode_t node : nodes)
    CHECK(cudaGraphDestroyNode(node));
  size_t roots = 0;
  CHECK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  EXPECT(roots == 2);
  CHECK(cudaGraphDestroy(graph));
  tally.expect(count);
}

inline void captureDependencies(int count) {
  const Tally tally;
  const std::vector<cudaStream_t> streams = createStreams(count);
  cudaStream_t origin;
  cudaEvent_t forked, done;
  CHECK(cudaStreamCreate(&origin));
  CHECK(cudaEventCreate(&forked));
  CHECK(cudaEventCreate(&done));
  CHECK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  CHECK(cudaEventRecord(forked, origin));
  for (cudaStream_t stream : streams) {
    CHECK(cudaStreamWaitEvent(stream, forked));
    tally.launch(stream);
    CHECK(cudaEventRecord(done, stream));
    CHECK(cudaStreamWaitEvent(origin, done));
  }
  tally.launch(origin);
  cudaGraph_t graph;
  CHECK(cudaStreamEndCapture(origin, &graph));
  size_t edges = 0;
  CHECK(cudaGraphGetEdges(graph, nullptr, nullptr, &edges));
  EXPECT(edges == streams.size());
  launchAndDestroy(graph);
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaEventDestroy(forked));
  CHECK(cudaEventDestroy(done));
  CHECK(cudaStreamDestroy(origin));
  destroyStreams(streams);
  tally.expect(count + 1);
}

inline void reuseGraphMemory(int count) {
  const Tally tally;
  const cudaStream_t stream = cudaStreamPerThread;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  void *first = nullptr;
  for (int index = 0; index < count; ++index) {
    void *scratch;
    CHECK(cudaMallocAsync(&scratch, 1 << 20, stream));
    first = first ? first : scratch;
    EXPECT(scratch == first);
    CHECK(cudaFreeAsync(scratch, stream));
    tally.launch(stream);
  }
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphExecUpdateResultInfo update;
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph));
  CHECK(cudaGraphExecUpdate(exec, graph, &update));
  CHECK(cudaGraphLaunch(exec, stream));
  CHECK(cudaGraphExecDestroy(exec));
  CHECK(cudaGraphDestroy(graph));
  tally.expect(count);
}

inline void chainConditionals(int count) {
  const Tally tally;
  const cudaStream_t stream = cudaStreamPerThread;
  cudaGraph_t graph;
  cudaGraphNode_t last;
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddEmptyNode(&last, graph, nullptr, 0));
  for (int index = 0; index < count; ++index) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional.size = 1;
    CHECK(cudaGraphConditionalHandleCreate(&params.conditional.handle, graph, 1,
                                           cudaGraphCondAssignDefault));
    const cudaGraphNode_t previous = last;
    CHECK(cudaGraphAddNode(&last, graph, &previous, 1, &params));
    cudaGraph_t body = params.conditional.phGraph_out[0];
    CHECK(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                        cudaStreamCaptureModeGlobal));
    tally.launch(stream);
    CHECK(cudaStreamEndCapture(stream, &body));
  }
  launchAndDestroy(graph);
  CHECK(cudaGraphDestroy(graph));
  tally.expect(count);
}

struct Workload {
  const char *name;
  void (*run)(int count);
};

inline constexpr Workload kWorkloads[] = {
    {"streams, each used and queried", useStreams},
    {"streams, in turn with the legacy stream", alternateWithLegacy},
    {"streams, in turn with `cudaMalloc` and `cudaFree`", alternateWithMalloc},
    {"streams and textures, destroyed while held up", destroyHeldUpStreams},
    {"streams, each with a capture that allocates", captureInEachStream},
    {"events, chained between two streams", chainEvents},
    {"registered ranges, each used by a kernel", registerRanges},
    {"dependencies of a node, edited and launched", editDependencies},
    {"dependencies of a node, captured and launched", captureDependencies},
    {"allocation nodes that share memory, updated and launched", reuseGraphMemory},
    {"conditional nodes in a chain", chainConditionals}};
