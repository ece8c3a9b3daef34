// The mask is cut into pieces, one for each warp. A first kernel counts each piece's marks, and a
// scan of the counts says where its part of y starts. Within a piece, votes give each lane its
// slot. The kernels take contiguous tensors only; any other is first copied to the workspace.

#include "Compress.h"

#include "../copy/Copy.h"
#include "../scan/Scan.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

constexpr int64_t kPieceLength = 2048;
constexpr unsigned kAllLanes = ~0U;

struct Marks {
  const uint8_t *mask;
  int64_t length;
  int64_t *ends; ///< For each piece its count, and after the scan the slot that follows its last.

  /// Calls action(element, is marked) in all lanes together, for the whole of the warp's piece.
  template <class Action> __device__ void walkPiece(Action action) const {
    const int64_t first = blockIdx.x * kPieceLength;
    const int64_t last = min(first + kPieceLength, length);
#pragma unroll 1
    for (int64_t row = first; row < last; row += kWarpThreads) {
      const int64_t element = row + threadIdx.x;
      action(element, element < last && mask[element] != 0);
    }
  }
};

__global__ void countMarks(Marks marks) {
  unsigned count = 0;
  marks.walkPiece([&](int64_t, bool isMarked) { count += isMarked; });
  count = __reduce_add_sync(kAllLanes, count);
  if (threadIdx.x == 0)
    marks.ends[blockIdx.x] = count;
}

template <class Writer>
__global__ void compress(Marks marks, uint32_t slots, const __grid_constant__ Writer writer) {
  const unsigned upToOwn = kAllLanes >> (kWarpThreads - 1 - threadIdx.x);
  int32_t next = blockIdx.x == 0 ? 0 : marks.ends[blockIdx.x - 1];
  marks.walkPiece([&](int64_t element, bool isMarked) {
    const int32_t after = next + __popc(__ballot_sync(kAllLanes, isMarked) & upToOwn);
    if (isMarked && static_cast<uint32_t>(after) <= slots)
      writer(after - 1, element);
    next = __shfl_sync(kAllLanes, after, kWarpThreads - 1);
  });
}

template <class Bits> struct ValueWriter {
  const Bits *x;
  Bits *y;

  __device__ void operator()(int64_t slot, int64_t element) const { y[slot] = x[element]; }
};

struct IndexWriter {
  int64_t *y;
  int rank;
  Divisor sizes[kMaxRank];

  explicit IndexWriter(const Compress &op) : y(op.y.as<int64_t>()), rank(op.mask.rank()) {
    for (int axis = 0; axis < rank; ++axis)
      sizes[axis] = Divisor(op.mask.shape[axis]);
  }

  __device__ void operator()(int64_t slot, uint32_t element) const {
#pragma unroll 1
    for (int axis = rank - 1; axis >= 0; --axis)
      y[slot * rank + axis] = sizes[axis].takeRemainder(element);
  }
};

void check(Compress &op) {
  requireDType("mask", op.mask.dtype, DType::Bool);
  if (op.x.isPresent()) {
    requireBroadcastsTo("x", op.x, op.mask.shape);
    requireSameDType("y", op.y.dtype, "x", op.x.dtype);
    requireRank("y", op.y, 1, 1);
  } else {
    requireDType("y", op.y.dtype, DType::Int64);
    requireRank("y", op.y, 2, 2);
    requireShape("y", op.y, {op.y.shape[0], op.mask.rank()});
  }
  if (!op.y.isContiguous())
    refuse("y", "must be contiguous", Code::Unsupported);
}

/// Where everything lies: in the caller's tensors, or in a workspace that starts at `memory`.
class Buffers {
public:
  Buffers(const Compress &op, void *memory) : memory(static_cast<char *>(memory)) {
    const auto contiguous = [&](const Tensor &tensor) {
      const Tensor whole = tensor.broadcastTo(op.mask.shape);
      return !tensor.isPresent() || whole.isContiguous() ? whole : take(tensor.dtype, whole.shape);
    };
    mask = contiguous(op.mask);
    x = contiguous(op.x);
    ends = take(DType::Int64, {divideRoundingUp(op.mask.elements(), kPieceLength)});
    Plan planned;
    requireSuccess(plan(scanOfCounts(), planned));
    forScan = {next(), planned.tiling.workspaceBytes};
    bytes += forScan.bytes;
  }

  Scan scanOfCounts() const { return {Scan::Function::Sum, ends, ends}; }

  Tensor mask, x, ends;
  Workspace forScan;
  size_t bytes = 0;

private:
  void *next() const { return memory ? memory + bytes : nullptr; }

  Tensor take(DType dtype, const Dims &shape) {
    constexpr int64_t kAlignment = 16;
    const Tensor tensor(next(), dtype, shape);
    bytes += divideRoundingUp(tensor.elements() * sizeOf(dtype), kAlignment) * kAlignment;
    return tensor;
  }

  char *memory;
};

Tiling tile(const Compress &op) {
  const Buffers buffers(op, nullptr);
  return {.grid = dim3(buffers.ends.elements()),
          .block = dim3(kWarpThreads),
          .workspaceBytes = buffers.bytes};
}

void launchPieces(const Compress &op, const Launch &launch) {
  if (op.mask.elements() == 0)
    return;
  const Buffers buffers(op, launch.workspace);
  for (const auto &[given, used] : {std::pair{op.mask, buffers.mask}, {op.x, buffers.x}})
    if (given.data != used.data)
      requireSuccess(run(Copy{given, used}, launch.stream));

  const Marks marks = {buffers.mask.as<uint8_t>(), op.mask.elements(), buffers.ends.as<int64_t>()};
  if (buffers.ends.elements() > 1) {
    launch(countMarks, marks);
    requireSuccess(run(buffers.scanOfCounts(), launch.stream, buffers.forScan));
  }
  if (!op.x.isPresent())
    return launch(compress<IndexWriter>, marks, op.y.shape[0], IndexWriter(op));
  withBitsType(op.x.dtype, [&]<class Bits>(Bits) {
    launch(compress<ValueWriter<Bits>>, marks, op.y.shape[0],
           {buffers.x.as<Bits>(), op.y.as<Bits>()});
  });
}

} // namespace

VXOPS_DEFINE(Compress) {
  return {.name = "compress",
          .summary = "y = the elements of x where mask is true, or without x their indices",
          .parameters = {input("mask", &Compress::mask), updated("y", &Compress::y),
                         input("x", &Compress::x).optional()},
          .infer = check,
          .kernels = {{"pieces", always, tile, launchPieces}}};
}

} // namespace vx::ops
