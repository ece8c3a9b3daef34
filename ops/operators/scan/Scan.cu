// A thread scans a piece of a row by itself, which takes far fewer instructions than shuffles do.
// Where rows are cut into pieces, a first kernel finds each piece's total. Those form shorter rows
// in the workspace, which are scanned in the same way, and then give each piece its starting value.
// The order of combination is fixed, so results repeat exactly.

#include "Scan.h"

#include <vxops/Definition.h>
#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops {
namespace {

constexpr int64_t kPieceLength = 32;

enum TensorNumber { kX, kY, kTotal, kPosition, kTensors };

/// What a kernel knows of the pieces. A piece's position is that of its first element in the row.
template <class T> struct Pieces {
  Layout<kTensors> layout;
  Elements x, y;
  T *totals;
  int64_t xStride, yStride, totalStride;
  int64_t rowLength, pieceLength;
  bool multiplies;

  __device__ T identity() const { return multiplies; }

  /// Calls action(step, total so far) for each element, and returns the last total.
  template <class Action>
  __device__ T walk(const Offsets<kTensors> &start, T total, Action action) const {
    const int32_t length = min(pieceLength, rowLength - start[kPosition]);
#pragma unroll 1
    for (int32_t step = 0; step < length; ++step) {
      const T value = x.load<T>(start[kX] + step * xStride);
      total = multiplies ? total * value : total + value;
      action(step, total);
    }
    return total;
  }
};

template <class T> __global__ void totalPieces(const __grid_constant__ Pieces<T> pieces) {
  const uint32_t piece = blockIdx.x * blockDim.x + threadIdx.x;
  if (piece >= pieces.layout.count())
    return;
  const Offsets<kTensors> start = pieces.layout.offsetsOf(piece);
  pieces.totals[start[kTotal]] = pieces.walk(start, pieces.identity(), [](int32_t, T) {});
}

template <class T> __global__ void scanPieces(const __grid_constant__ Pieces<T> pieces) {
  const uint32_t piece = blockIdx.x * blockDim.x + threadIdx.x;
  if (piece >= pieces.layout.count())
    return;
  const Offsets<kTensors> start = pieces.layout.offsetsOf(piece);
  const T before =
      start[kPosition] == 0 ? pieces.identity() : pieces.totals[start[kTotal] - pieces.totalStride];
  pieces.walk(start, before, [&](int32_t step, T total) {
    pieces.y.store(start[kY] + step * pieces.yStride, total);
  });
}

/// One round of the method: the call itself, or the scan of another round's totals.
struct Round {
  Tensor x, y;
  int axis;

  int64_t rowLength() const { return x.shape[axis]; }

  /// Whole rows save a pass, if there are enough and neighbouring lanes read neighbouring elements.
  bool isCut() const {
    const Device &device = currentDevice();
    const bool hasRowForEachThread =
        x.elements() / rowLength() >= device.cores * device.warpsPerCore * kWarpThreads;
    return rowLength() > 2 * kPieceLength && (x.strides[axis] == 1 || !hasRowForEachThread);
  }

  int64_t pieceLength() const { return isCut() ? kPieceLength : rowLength(); }

  /// Has an element for each piece.
  Tensor totals(void *memory) const {
    Dims shape = x.shape;
    shape[axis] = divideRoundingUp(rowLength(), pieceLength());
    Tensor result(memory, DType::None, shape);
    withWideType(x.dtype, [&]<class T>(T) { result.dtype = kDTypeOf<T>; });
    return result;
  }

  Round next(void *memory) const { return {totals(memory), totals(memory), axis}; }

  size_t ownBytes() const {
    const Tensor own = totals(nullptr);
    return own.elements() * sizeOf(own.dtype);
  }
  size_t workspaceBytes() const {
    return isCut() ? ownBytes() + next(nullptr).workspaceBytes() : 0;
  }

  Tiling tiling() const {
    const int64_t threads = currentDevice().blockThreads;
    return {.grid = dim3(divideRoundingUp(totals(nullptr).elements(), threads)),
            .block = dim3(threads),
            .workspaceBytes = workspaceBytes()};
  }
};

template <class T> void launchRound(const Round &round, bool multiplies, const Launch &launch) {
  const int axis = round.axis;
  const Tensor totals = round.totals(launch.workspace);
  const auto firstOfPieces = [&](Tensor tensor) {
    tensor.shape = totals.shape;
    tensor.strides[axis] *= round.pieceLength();
    return tensor;
  };
  Tensor positions = Tensor().broadcastTo(totals.shape);
  positions.strides[axis] = round.pieceLength();
  const Pieces<T> pieces = {
      .layout = layoutOf(firstOfPieces(round.x), firstOfPieces(round.y), totals, positions),
      .x = round.x,
      .y = round.y,
      .totals = totals.as<T>(),
      .xStride = round.x.strides[axis],
      .yStride = round.y.strides[axis],
      .totalStride = totals.strides[axis],
      .rowLength = round.rowLength(),
      .pieceLength = round.pieceLength(),
      .multiplies = multiplies};

  if (round.isCut()) {
    launch(totalPieces<T>, pieces);
    const Round next = round.next(launch.workspace);
    void *rest = totals.as<char>() + round.ownBytes();
    launchRound<T>(next, multiplies, {next.tiling(), launch.stream, rest});
  }
  launch(scanPieces<T>, pieces);
}

void describeOutput(Scan &op) {
  requireAxis("axis", op.axis, op.x.rank());
  op.y =
      Tensor((kFloats | kComplexes).contains(op.x.dtype) ? op.x.dtype : DType::Int64, op.x.shape);
}

Round firstRound(const Scan &op) {
  if (op.x.rank() == 0)
    return {op.x.broadcastTo({1}), op.y.broadcastTo({1}), 0};
  // Broadcasting clears the strides of axes of size 1, which may be too large to multiply.
  return {op.x.broadcastTo(op.x.shape), op.y.broadcastTo(op.x.shape),
          requireAxis("axis", op.axis, op.x.rank())};
}

Tiling tile(const Scan &op) { return firstRound(op).tiling(); }

void launchPieces(const Scan &op, const Launch &launch) {
  withWideType(op.x.dtype, [&]<class T>(T) {
    launchRound<T>(firstRound(op), op.function == Scan::Function::Prod, launch);
  });
}

} // namespace

VXOPS_DEFINE(Scan) {
  return {.name = "scan",
          .summary = "y = the running sum or product of x along the axis",
          .parameters = {choice("function", &Scan::function, {"sum", "prod"}), input("x", &Scan::x),
                         output("y", &Scan::y).inPlace(), attribute("axis", &Scan::axis)},
          .infer = describeOutput,
          .kernels = {{"pieces", always, tile, launchPieces}}};
}

} // namespace vx::ops
