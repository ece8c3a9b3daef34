#include "Copy.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

enum TensorNumber { kBatch, kListed, kList, kTensors };

template <class Bits>
__global__ void copyOnList(const __grid_constant__ Layout<kTensors> layout, Bits *batch,
                           Bits *const *list, bool fillsBatch) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<kTensors> at = layout.offsetsOf(element);
    Bits *listed = list[at[kList]] + at[kListed];
    if (fillsBatch)
      batch[at[kBatch]] = *listed;
    else
      *listed = batch[at[kBatch]];
  }
}

void check(CopyOnList &op) {
  requireRank("batch", op.batch, op.strides.size() + 1, op.strides.size() + 1);
  requireDType("list", op.list.dtype, DType::Int64);
  requireShape("list", op.list, {op.batch.shape[0]});
  if (!op.list.isContiguous())
    refuse("list", "must be contiguous");
}

Tiling tile(const CopyOnList &op) { return tileElements(op.batch.elements()); }

void launchStrided(const CopyOnList &op, const Launch &launch) {
  Dims strides[kTensors] = {op.batch.strides, {0}, {1}};
  for (const int64_t stride : op.strides) {
    strides[kListed].append(stride);
    strides[kList].append(0);
  }
  withBitsType(op.batch.dtype, [&]<class Bits>(Bits) {
    launch(copyOnList<Bits>, {op.batch.shape, strides}, op.batch.as<Bits>(), op.list.as<Bits *>(),
           op.fillsBatch);
  });
}

} // namespace

const Operator &CopyOnList::definition() {
  using Op = CopyOnList;
  static const auto *const op =
      new TypedOperator<Op>({.name = "copy",
                             .summary = "copy for a list of addresses",
                             .parameters = {input("list", &Op::list), updated("batch", &Op::batch),
                                            attribute("strides", &Op::strides)},
                             .infer = check,
                             .kernels = {{"strided", always, tile, launchStrided}}});
  return *op;
}

} // namespace vx::ops
