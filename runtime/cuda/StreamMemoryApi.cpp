// Stream memory operations: a stream writes a word, or waits for one.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/NodeParams.h"
#include "runtime/cuda/Transfers.h"

using namespace vx::cuda;

namespace {

constexpr unsigned kLargestBatch = 255;

Location wordAt(Context &context, CUdeviceptr address, uint32_t bytes, uint32_t access) {
  const Allocation *allocation = context.allocations.find(pointerTo(address));
  require(address % bytes == 0 && (!allocation || allocation->kind != MemoryKind::Managed));
  return locate(context, {pointerTo(address)}, {bytes, 1, 1}, access, true);
}

WordOperation makeWait(Context &context, CUdeviceptr address, uint32_t bytes, uint64_t value,
                       unsigned flags) {
  requireOnly(flags, CU_STREAM_WAIT_VALUE_FLUSH | CU_STREAM_WAIT_VALUE_NOR);
  require(!(flags & CU_STREAM_WAIT_VALUE_FLUSH), cudaErrorNotSupported);
  return {wordAt(context, address, bytes, VX_MEM_READ), bytes, value,
          static_cast<vx_condition_e>(flags)};
}

// A GPU refuses CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER too.
WordOperation makeWrite(Context &context, CUdeviceptr address, uint32_t bytes, uint64_t value,
                        unsigned flags) {
  require(flags == CU_STREAM_WRITE_VALUE_DEFAULT);
  return {wordAt(context, address, bytes, VX_MEM_WRITE), bytes, value, std::nullopt};
}

using Make = WordOperation (*)(Context &, CUdeviceptr, uint32_t, uint64_t, unsigned);

WordOperation makeFrom(Context &context, const CUstreamBatchMemOpParams &params) {
  constexpr std::pair<int, std::pair<Make, uint32_t>> kOperations[] = {
      {CU_STREAM_MEM_OP_WAIT_VALUE_32, {makeWait, 4}},
      {CU_STREAM_MEM_OP_WAIT_VALUE_64, {makeWait, 8}},
      {CU_STREAM_MEM_OP_WRITE_VALUE_32, {makeWrite, 4}},
      {CU_STREAM_MEM_OP_WRITE_VALUE_64, {makeWrite, 8}}};
  const int operation = numberOf(params.operation);
  require(operation != CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES, cudaErrorNotSupported);
  const auto [make, bytes] = lookUp(kOperations, operation);
  // A write has the same fields.
  const auto &word = params.waitValue;
  return make(context, word.address, bytes, bytes == 4 ? word.value : word.value64, word.flags);
}

CUresult submitOne(CUstream stream, CUstreamBatchMemOpType type, CUdeviceptr address,
                   uint64_t value, unsigned flags) {
  CUstreamBatchMemOpParams params{type};
  params.waitValue.address = address;
  params.waitValue.value64 = value;
  params.waitValue.flags = flags;
  return cuStreamBatchMemOp(stream, 1, &params, 0);
}

Recipe batching(const CUDA_BATCH_MEM_OP_NODE_PARAMS *params) {
  return [=](Context &context) { return makeBatch(context, required(params)); };
}

} // namespace

WordOperations vx::cuda::makeBatch(Context &context, const CUDA_BATCH_MEM_OP_NODE_PARAMS &params) {
  const auto &[named, count, operations, flags] = params;
  require(flags == 0 && count <= kLargestBatch && (operations || count == 0));
  WordOperations batch{{}, {operations, operations + count}};
  // Every operation is ordered anyway, so a barrier adds nothing.
  for (const CUstreamBatchMemOpParams &operation : batch.params)
    if (numberOf(operation.operation) != CU_STREAM_MEM_OP_BARRIER)
      batch.steps.push_back(makeFrom(context, operation));
  return batch;
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                             unsigned flags) {
  return submitOne(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, address, value, flags);
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                             unsigned flags) {
  return submitOne(stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, address, value, flags);
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                              unsigned flags) {
  return submitOne(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, address, value, flags);
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address, cuuint64_t value,
                              unsigned flags) {
  return submitOne(stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, address, value, flags);
}

CUresult cuStreamBatchMemOp(CUstream stream, unsigned count, CUstreamBatchMemOpParams *operations,
                            unsigned flags) {
  return driverCall([&](Call &call) {
    Stream &target = call.stream(stream);
    call.submit(target, makeBatch(call.context, {nullptr, count, operations, flags}));
  });
}

CUresult cuGraphAddBatchMemOpNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                  size_t count, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params) {
  return driverApi([&] { return addNode({node, graph, dependencies, count}, batching(params)); });
}

CUresult cuGraphBatchMemOpNodeSetParams(CUgraphNode node,
                                        const CUDA_BATCH_MEM_OP_NODE_PARAMS *params) {
  return driverApi([&] { return setParams(node, batching(params)); });
}

CUresult cuGraphExecBatchMemOpNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                            const CUDA_BATCH_MEM_OP_NODE_PARAMS *params) {
  return driverApi([&] { return setExecParams(exec, node, batching(params)); });
}

CUresult cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS *params) {
  return driverCall([&](Call &call) {
    auto &given = taskOf<WordOperations>(call.context, node).params;
    required(params) = {call.context.handle, static_cast<unsigned>(given.size()), given.data(), 0};
  });
}
