// Many copies in one call, in both APIs. None starts unless all are valid.

#include "runtime/cuda/Batch.h"
#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Transfers.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

struct Item {
  Copy copy;
  cudaMemcpySrcAccessOrder order;
  unsigned flags;
};

/// `make` gives the Item at an index.
template <class Make>
void submitBatch(Call &call, cudaStream_t stream, size_t count, size_t *failedIndex, Make make) {
  std::vector<Item> items;
  for (size_t index = 0; index < count; ++index) {
    reportIfAsked(failedIndex, index);
    const Item &item = items.emplace_back(make(index));
    require(numberOf(item.order) != cudaMemcpySrcAccessOrderInvalid);
    requireUpTo(item.order, cudaMemcpySrcAccessOrderAny);
    requireOnly(item.flags, cudaMemcpyFlagPreferOverlapWithCompute);
  }
  reportIfAsked(failedIndex, SIZE_MAX);

  bool mustRead = false;
  for (Item &item : items) {
    mustRead |= item.order == cudaMemcpySrcAccessOrderDuringApiCall && item.copy.from.buffer;
    // In the stream's order even a pageable source is read late, so it cannot be set aside now.
    if (item.order == cudaMemcpySrcAccessOrderStream && item.copy.to.buffer)
      call.submit(call.stream(stream), std::move(item.copy));
    else
      submit(call, std::move(item.copy), stream);
  }
  if (mustRead)
    call.synchronize(call.stream(stream));
}

bool isArray(const cudaMemcpy3DOperand &operand) {
  return numberOf(operand.type) == cudaMemcpyOperandTypeArray;
}

Pitched resolve(Context &context, const cudaMemcpy3DOperand &operand, const cudaExtent &bytes,
                size_t elementBytes) {
  if (isArray(operand)) {
    const auto &[handle, offset] = operand.op.array;
    const cudaArray &array = context.arrays[handle];
    require(array.elementBytes == elementBytes);
    return inArray(array, {vx::cappedProduct(offset.x, elementBytes), offset.y, offset.z}, bytes);
  }
  require(numberOf(operand.type) == cudaMemcpyOperandTypePointer);
  const auto &[pointer, rowLength, layerHeight, hint] = operand.op.ptr;
  const size_t rowPitch = rowLength ? vx::cappedProduct(rowLength, elementBytes) : bytes.width;
  return {pointer, rowPitch, vx::cappedProduct(rowPitch, layerHeight ? layerHeight : bytes.height)};
}

Copy makeBox(Context &context, const cudaMemcpy3DBatchOp &box) {
  size_t elementBytes = 1;
  for (const cudaMemcpy3DOperand *operand : {&box.src, &box.dst})
    if (isArray(*operand))
      elementBytes = context.arrays[operand->op.array.array].elementBytes;
  cudaExtent bytes = box.extent;
  bytes.width = vx::cappedProduct(bytes.width, elementBytes);
  require(!isEmpty(bytes));
  return makeCopy(context, resolve(context, box.dst, bytes, elementBytes),
                  resolve(context, box.src, bytes, elementBytes), bytes, cudaMemcpyDefault);
}

} // namespace

cudaError_t cudaMemcpyBatchAsync(void *const *dsts, const void *const *srcs, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes,
                                 size_t *attributeStarts, size_t numAttributes, size_t *failedIndex,
                                 cudaStream_t stream) {
  reportIfAsked(failedIndex, SIZE_MAX);
  return api([&](Call &call) {
    streamForBatch(call, stream);
    require(dsts && srcs && sizes);
    const Batch batch(count, attributes, attributeStarts, numAttributes);
    submitBatch(call, stream, count, failedIndex, [&](size_t index) {
      const cudaExtent bytes{sizes[index], 1, 1};
      return Item{makeCopy(call.context, {dsts[index]}, {srcs[index]}, bytes, cudaMemcpyDefault),
                  batch[index].srcAccessOrder, batch[index].flags};
    });
  });
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, cudaMemcpy3DBatchOp *copies, size_t *failedIndex,
                                   unsigned long long flags, cudaStream_t stream) {
  reportIfAsked(failedIndex, SIZE_MAX);
  return api([&](Call &call) {
    streamForBatch(call, stream);
    require(copies && count > 0 && flags == 0);
    submitBatch(call, stream, count, failedIndex, [&](size_t index) {
      const cudaMemcpy3DBatchOp &box = copies[index];
      return Item{makeBox(call.context, box), box.srcAccessOrder, box.flags};
    });
  });
}

CUresult cuMemcpyBatchAsync(CUdeviceptr *dsts, CUdeviceptr *srcs, size_t *sizes, size_t count,
                            CUmemcpyAttributes *attributes, size_t *attributeStarts,
                            size_t numAttributes, size_t *failedIndex, CUstream stream) {
  return forward(cudaMemcpyBatchAsync, dsts, srcs, sizes, count, attributes, attributeStarts,
                 numAttributes, failedIndex, stream);
}

CUresult cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failedIndex,
                              unsigned long long flags, CUstream stream) {
  return forward(cudaMemcpy3DBatchAsync, count, copies, failedIndex, flags, stream);
}
