// A transform is one *sweep* for each axis, which transforms all the lines along it. A sweep takes
// them in chunks that stay in a cache, and a chunk through one pass for each factor of the length.
// Stockham's passes go to and fro between two buffers, and leave the result in order.
//
// A length with a large prime factor becomes a convolution with a chirp (Bluestein), which two
// transforms of a power of two compute. Real lines are widened to complex ones on the way in.

#include "Fft.h"

#include "Steps.cuh"

#include <vxops/Definition.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace vx::ops {
namespace {

using namespace fft;

constexpr int64_t kChunkElements = 1 << 16;

DType complexOf(DType dtype) {
  return realPartOf(dtype) == DType::Float32 ? DType::Complex64 : DType::Complex128;
}

/// Their product is n, unless that has a prime factor which is too large.
std::vector<int> radicesOf(int64_t n) {
  std::vector<int> radices;
  const auto takeAll = [&](int radix) {
    for (; n % radix == 0; n /= radix)
      radices.push_back(radix);
  };
  for (const int radix : {8, 4, 2})
    takeAll(radix);
  for (int radix = 3; radix <= kLargestRadix; radix += 2)
    takeAll(radix);
  return radices;
}

bool needsChirp(int64_t n) {
  const std::vector<int> radices = radicesOf(n);
  return std::reduce(radices.begin(), radices.end(), int64_t{1}, std::multiplies()) != n;
}

/// Hands out parts of the workspace, or only counts its bytes if there is none yet.
class Arena {
public:
  explicit Arena(void *start) : start(static_cast<char *>(start)) {}

  Tensor take(DType dtype, const Dims &shape) {
    constexpr int64_t kAlignment = 16;
    const Tensor part(start ? start + used : nullptr, dtype, shape);
    if (part.elements() > kMaxElements)
      refuse("x", "is too large to transform along one of its axes", Code::Unsupported);
    used += divideRoundingUp(part.elements() * sizeOf(dtype), kAlignment) * kAlignment;
    return part;
  }
  size_t bytes() const { return used; }

private:
  char *start;
  size_t used = 0;
};

/// Some steps along the first axis.
Tensor sliceOf(Tensor tensor, int64_t first, int64_t count) {
  const auto bytes = static_cast<int64_t>(sizeOf(tensor.dtype));
  tensor.data = tensor.as<char>() + first * tensor.strides[0] * bytes;
  tensor.shape[0] = count;
  return tensor;
}

class Sweep {
public:
  /// `op` has one axis.
  Sweep(const Fft &op, Arena arena) : op(op), arena(arena) {
    const int axis = static_cast<int>(op.axes[0]);
    n = op.realLength ? op.realLength : op.x.shape[axis];
    hasChirp = needsChirp(n);
    length = hasChirp ? static_cast<int64_t>(std::bit_ceil<uint64_t>(2 * n - 1)) : n;
    findLines(axis);
    takeMemory();
  }

  size_t workspaceBytes() const { return arena.bytes(); }

  void run(const Launch &launch) const {
    for (const Pass &pass : passes)
      fillTwiddles(launch, pass);
    if (hasChirp)
      prepareChirp(launch);
    for (int64_t first = 0; first < source.shape[0]; first += buffers[0].shape[0]) {
      const int64_t count = std::min(buffers[0].shape[0], source.shape[0] - first);
      Chunk chunk = {sliceOf(source, first, count),
                     {sliceOf(buffers[0], 0, count), sliceOf(buffers[1], 0, count)}};
      const Tensor result = sliceOf(target, first, count);
      if (hasChirp)
        convolve(launch, chunk, result);
      else
        transform(launch, chunk, result);
    }
  }

private:
  /// Lines on their way through two buffers.
  struct Chunk {
    Tensor lines;
    std::array<Tensor, 2> buffers;

    /// The buffer that does not hold the lines.
    const Tensor &spare() const { return buffers[lines.data == buffers[0].data]; }
  };

  /// Puts the other axes first, in the target's memory order and merged where they can be.
  void findLines(int axis) {
    const unsigned others = ~(1U << axis);
    Dims shape = select(op.x.shape, others);
    Dims strides[] = {select(op.y.strides, others), select(op.x.strides, others)};
    sortAxes(shape, strides, 2);
    mergeAxes(shape, strides, 2);
    const auto linesOf = [&](const Tensor &whole, const Dims &own) {
      Tensor lines(whole.data, whole.dtype, shape, own);
      lines.shape.append(whole.shape[axis]);
      lines.strides.append(whole.strides[axis]);
      return lines;
    };
    target = linesOf(op.y, strides[0]);
    source = linesOf(op.x, strides[1]);
  }

  void takeMemory() {
    const DType dtype = complexOf(op.x.dtype);
    const Tensor twiddles = arena.take(dtype, {length});
    int64_t span = 1;
    for (const int radix : radicesOf(length)) {
      passes.push_back({radix, span, false, twiddles});
      span *= radix;
    }
    if (hasChirp) {
      chirp = arena.take(dtype, {length});
      chirpSpectrum = arena.take(dtype, {length});
    }
    for (Tensor &buffer : buffers)
      buffer = takeBuffer(dtype);
  }

  /// Its lines lie side by side if the target's do, so that a warp reads and writes neighbours.
  Tensor takeBuffer(DType dtype) {
    const int last = target.rank() - 1;
    const bool areSideBySide = target.strides[last - 1] == 1;
    Tensor buffer(dtype, target.shape);
    buffer.shape[0] = 1;
    buffer.shape[last] = length;
    int64_t count = divideRoundingUp(kChunkElements, buffer.elements());
    if (areSideBySide && last == 1)
      count = divideRoundingUp(count, kWarpThreads) * kWarpThreads;
    // A pass splits the last axis in two, and so needs one to spare.
    buffer.shape[0] = target.rank() == kMaxRank ? 1 : std::min(count, target.shape[0]);
    if (!areSideBySide)
      return arena.take(dtype, buffer.shape);
    return arena.take(dtype, buffer.transposed(-1, -2).shape).transposed(-1, -2);
  }

  /// The last pass writes `end` if that is present.
  void runPasses(const Launch &launch, Chunk &chunk, bool isInverse, const Tensor &end = {}) const {
    for (Pass pass : passes) {
      pass.isInverse = isInverse;
      const bool isLast = pass.span * pass.radix == length;
      const Tensor next = isLast && end.isPresent() ? end : chunk.spare();
      runPass(launch, pass, chunk.lines, next);
      chunk.lines = next;
    }
  }

  static void moveToSpare(const Launch &launch, Chunk &chunk, int64_t realLength,
                          const Tensor &factors = {}) {
    runTransfer(launch, {chunk.lines, chunk.spare(), realLength, factors});
    chunk.lines = chunk.spare();
  }

  void transform(const Launch &launch, Chunk &chunk, const Tensor &result) const {
    const bool isComplex = op.x.dtype == op.y.dtype;
    if (!isComplex)
      moveToSpare(launch, chunk, op.realLength);
    if (isComplex && op.scale == 1 && n > 1)
      return runPasses(launch, chunk, op.inverse, result);
    runPasses(launch, chunk, op.inverse);
    runTransfer(launch, {.source = chunk.lines, .target = result, .scale = op.scale});
  }

  void prepareChirp(const Launch &launch) const {
    const int sign = op.inverse ? 1 : -1;
    const auto lineIn = [&](const Tensor &buffer) {
      return Tensor(buffer.data, buffer.dtype, {length});
    };
    Chunk conjugate = {lineIn(buffers[0]), {lineIn(buffers[0]), lineIn(buffers[1])}};
    fillChirp(launch, chirp, n, sign);
    fillChirp(launch, conjugate.lines, n, -sign);
    runPasses(launch, conjugate, false, chirpSpectrum);
  }

  void convolve(const Launch &launch, Chunk &chunk, const Tensor &result) const {
    moveToSpare(launch, chunk, op.realLength, chirp);
    runPasses(launch, chunk, false);
    moveToSpare(launch, chunk, 0, chirpSpectrum);
    runPasses(launch, chunk, true);
    runTransfer(launch, {chunk.lines, result, 0, chirp, op.scale / static_cast<double>(length)});
  }

  Fft op;
  Arena arena;
  int64_t n;      ///< The transform's length.
  int64_t length; ///< That of the passes.
  bool hasChirp;
  Tensor source, target, chirp, chirpSpectrum;
  std::array<Tensor, 2> buffers;
  std::vector<Pass> passes;
};

std::vector<int> axesOf(const Fft &op) {
  std::vector<int> axes(op.axes.size() ? 0 : op.x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  for (const int64_t given : op.axes) {
    const int axis = requireAxis("axes", given, op.x.rank());
    if (std::ranges::count(axes, axis))
      refuse("axes", "names axis " + std::to_string(axis) + " twice");
    axes.push_back(axis);
  }
  return axes;
}

/// The real axis comes first from real numbers, and last to them. The sweeps in between work in y,
/// or in a copy of x if y is real.
std::vector<Sweep> sweepsOf(const Fft &op, void *workspace) {
  std::vector<int> axes = axesOf(op);
  if (!op.realLength)
    std::ranges::reverse(axes);
  Arena arena(workspace);
  const bool needsCopy = op.realLength && axes.size() > 1;
  const Tensor between = needsCopy ? arena.take(op.x.dtype, op.x.shape) : op.y;

  std::vector<Sweep> sweeps;
  for (const int axis : axes) {
    const Tensor &source = axis == axes.front() ? op.x : between;
    if (axis == axes.back())
      sweeps.emplace_back(Fft{source, op.y, {axis}, op.inverse, op.realLength, op.scale}, arena);
    else
      sweeps.emplace_back(Fft{source, between, {axis}, op.inverse}, arena);
  }
  return sweeps;
}

void describeOutput(Fft &op) {
  requireDType("x", op.x.dtype,
               op.realLength ? kComplexes : kComplexes | DType::Float32 | DType::Float64);
  requireRank("x", op.x, 1, kMaxRank);
  const std::vector<int> axes = axesOf(op);
  for (const int axis : axes)
    if (op.x.shape[axis] == 0)
      refuse("x", "has no elements along axis " + std::to_string(axis));

  Dims shape = op.x.shape;
  int64_t &last = shape[axes.back()];
  if (op.realLength < 0 || (op.realLength && op.realLength / 2 + 1 != last))
    refuse("real_length", "is " + std::to_string(op.realLength) + ", but the spectrum has " +
                              std::to_string(last) + " elements");
  if (op.realLength)
    last = op.realLength;
  else if (!kComplexes.contains(op.x.dtype))
    last = last / 2 + 1;
  op.y = Tensor(op.realLength ? realPartOf(op.x.dtype) : complexOf(op.x.dtype), shape);
}

/// Each step tiles itself.
Tiling tile(const Fft &op) {
  Tiling tiling;
  for (const Sweep &sweep : sweepsOf(op, nullptr))
    tiling.workspaceBytes = std::max(tiling.workspaceBytes, sweep.workspaceBytes());
  return tiling;
}

void launchSweeps(const Fft &op, const Launch &launch) {
  for (const Sweep &sweep : sweepsOf(op, launch.workspace))
    sweep.run(launch);
}

} // namespace

VXOPS_DEFINE(Fft) {
  return {.name = "fft",
          .summary = "y = the discrete Fourier transform of x along some axes",
          .parameters = {input("x", &Fft::x), output("y", &Fft::y).inPlace(),
                         attribute("axes", &Fft::axes), attribute("inverse", &Fft::inverse),
                         attribute("real_length", &Fft::realLength),
                         attribute("scale", &Fft::scale)},
          .infer = describeOutput,
          .kernels = {{"stockham", always, tile, launchSweeps}}};
}

} // namespace vx::ops
