// A merge sort with a thread for each element. A round doubles the length of the sorted runs: each
// element finds by bisection how many of the neighbouring run come before it, and so its own place.
// The rounds move integers that are ordered as the elements are, and so serve every dtype.
//
// In a short row an element just counts those that come before it, which needs no workspace.

#include "Argsort.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

#include <utility>

namespace vx::ops {
namespace {

/// The workspace has two arrays of these, with each row in one piece.
struct Item {
  int64_t key;
  int64_t position;
};

constexpr int64_t kShortRow = 32;

enum TensorNumber { kItem, kTensor, kTensors };

__device__ int64_t keyOf(int64_t value) { return value; }

__device__ int64_t keyOf(double value) {
  if (isnan(value))
    return INT64_MAX;
  const int64_t magnitude = __double_as_longlong(fabs(value));
  return value < 0 ? -magnitude : magnitude;
}

template <class T>
__global__ void makeItems(const __grid_constant__ Layout<kTensors> layout, Item *items, Elements x,
                          uint32_t rowLength, bool descends) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<kTensors> at = layout.offsetsOf(element);
    const int64_t key = keyOf(x.load<T>(at[kTensor]));
    items[at[kItem]] = {descends ? ~key : key, at[kItem] % rowLength};
  }
}

__global__ void mergeRuns(const Item *from, Item *to, uint32_t count, uint32_t rowLength,
                          uint32_t runLength) {
#pragma unroll 1
  for (const uint32_t element : threadElements(count)) {
    const Item item = from[element];
    const uint32_t place = element % rowLength;
    const uint32_t row = element - place;
    const uint32_t own = place & ~(runLength - 1);
    const uint32_t other = own ^ runLength;
    uint32_t low = other;
    uint32_t high = min(other + runLength, rowLength);
    while (low < high) {
      const uint32_t middle = (low + high) / 2;
      const int64_t key = from[row + middle].key;
      const bool comesBefore = (key < item.key) | ((key == item.key) & (other < own));
      low = comesBefore ? middle + 1 : low;
      high = comesBefore ? high : middle;
    }
    to[row + min(own, other) + (place - own) + (low - other)] = item;
  }
}

__global__ void writeOrder(const __grid_constant__ Layout<kTensors> layout, const Item *items,
                           int64_t *order) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<kTensors> at = layout.offsetsOf(element);
    order[at[kTensor]] = items[at[kItem]].position;
  }
}

/// The layout has each element's place in its row, then where that row starts in x and in the
/// order.
template <class T>
__global__ void countEarlier(const __grid_constant__ Layout<3> layout, Elements x, int64_t *order,
                             int64_t xStride, int64_t orderStride, int32_t rowLength,
                             bool descends) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<3> at = layout.offsetsOf(element);
    const auto keyAt = [&](int64_t place) {
      const int64_t key = keyOf(x.load<T>(at[1] + place * xStride));
      return descends ? ~key : key;
    };
    const int64_t own = keyAt(at[0]);
    int32_t earlier = 0;
#pragma unroll 1
    for (int32_t place = 0; place < rowLength; ++place) {
      const int64_t key = keyAt(place);
      earlier += (key < own) | ((key == own) & (place < at[0]));
    }
    order[at[2] + earlier * orderStride] = at[0];
  }
}

int axisOf(const Argsort &op) { return requireAxis("axis", op.axis, op.x.rank()); }

void describeOutput(Argsort &op) {
  requireDType("x", op.x.dtype, DType::Bool | kReals);
  requireRank("x", op.x, 1, kMaxRank);
  axisOf(op);
  op.order = Tensor(DType::Int64, op.x.shape);
}

bool hasShortRows(const Argsort &op) { return op.x.shape[axisOf(op)] <= kShortRow; }
Tiling tileEach(const Argsort &op) { return tileElements(op.x.elements()); }

void launchCounts(const Argsort &op, const Launch &launch) {
  const int axis = axisOf(op);
  Dims strides[] = {Tensor().broadcastTo(op.x.shape).strides, op.x.strides, op.order.strides};
  strides[0][axis] = 1;
  strides[1][axis] = strides[2][axis] = 0;
  launch(kFloats.contains(op.x.dtype) ? countEarlier<double> : countEarlier<int64_t>,
         {op.x.shape, strides}, op.x, op.order.as<int64_t>(), op.x.strides[axis],
         op.order.strides[axis], op.x.shape[axis], op.descending);
}

Tiling tileRounds(const Argsort &op) {
  Tiling tiling = tileEach(op);
  tiling.workspaceBytes = 2 * op.x.elements() * sizeof(Item);
  return tiling;
}

void launchRounds(const Argsort &op, const Launch &launch) {
  const int axis = axisOf(op);
  const int last = op.x.rank() - 1;
  const Tensor x = op.x.transposed(axis, last);
  const Tensor packed(DType::Int64, x.shape);
  const int64_t rowLength = x.shape[last];
  Item *items = static_cast<Item *>(launch.workspace);
  Item *spare = items + x.elements();

  launch(kFloats.contains(x.dtype) ? makeItems<double> : makeItems<int64_t>, layoutOf(packed, x),
         items, x, rowLength, op.descending);
  for (int64_t runLength = 1; runLength < rowLength; runLength *= 2) {
    launch(mergeRuns, items, spare, x.elements(), rowLength, runLength);
    std::swap(items, spare);
  }
  launch(writeOrder, layoutOf(packed, op.order.transposed(axis, last)), items,
         op.order.as<int64_t>());
}

} // namespace

VXOPS_DEFINE(Argsort) {
  return {.name = "argsort",
          .summary = "order = the indices that sort x along the axis",
          .parameters = {input("x", &Argsort::x), output("order", &Argsort::order),
                         attribute("axis", &Argsort::axis),
                         attribute("descending", &Argsort::descending)},
          .infer = describeOutput,
          .kernels = {{"counts", hasShortRows, tileEach, launchCounts},
                      {"merges", always, tileRounds, launchRounds}}};
}

} // namespace vx::ops
