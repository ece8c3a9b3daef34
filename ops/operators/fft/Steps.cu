#include "Butterflies.cuh"

#include <vxops/Elements.cuh>
#include <vxops/Layout.cuh>

namespace vx::ops::fft {
namespace {

constexpr int kAnyOddRadix = 0;
constexpr uint32_t kButterfliesPerWarp = 16 * kWarpThreads;

/// The tensors of a pass, in its Layout.
enum { kSource, kTarget, kTwiddles };

/// Where a warp's butterflies lie. Unless it is anywhere, one lane's index arithmetic serves all.
enum class Lanes { Anywhere, AdjacentInSource, Adjacent };

template <class T> struct Butterflies {
  Layout<3> layout;
  const Number<T> *source;
  Number<T> *target;
  const Number<T> *twiddles; ///< Null if all are 1.
  Offsets<3> legs;           ///< From each of a butterfly's numbers to the next.
  Lanes lanes;
  int64_t twiddleStep; ///< From lane to lane, if they are adjacent.
  int radix;
  T sign; ///< The inverse is the forward transform between two conjugations.
  Number<T> roots[kLargestRadix];

  template <int kRadix> __device__ __forceinline__ void compute(Offsets<3> at) const {
    const int count = kRadix == kAnyOddRadix ? radix : kRadix;
    const auto conjugated = [&](Number<T> x) { return Number<T>{x.real, x.imaginary * sign}; };
    const auto store = [&](int leg, Number<T> value) {
      target[at[kTarget] + leg * legs[kTarget]] = conjugated(value);
    };

    Number<T> x[kRadix == kAnyOddRadix ? kLargestRadix : kRadix];
    for (int leg = 0; leg < count; ++leg)
      x[leg] = conjugated(source[at[kSource] + leg * legs[kSource]]);
    if (twiddles)
      for (int leg = 1; leg < count; ++leg)
        x[leg] = x[leg] * twiddles[at[kTwiddles] + leg * legs[kTwiddles]];

    if constexpr (kRadix == kAnyOddRadix || kRadix % 2 == 1) {
      transformOdd(x, count, roots, store);
    } else {
      transformByHalves<kRadix>(x);
#pragma unroll
      for (int leg = 0; leg < kRadix; ++leg)
        store(leg, x[leg]);
    }
  }
};

template <class T, int kRadix>
__global__ void computeButterflies(const __grid_constant__ Butterflies<T> pass) {
  const uint32_t first = blockIdx.x * kButterfliesPerWarp;
  const uint32_t last = min(first + kButterfliesPerWarp, pass.layout.count());
  const int64_t lane = threadIdx.x;
  const auto computeWarps = [&](Offsets<3> own) {
#pragma unroll 1
    for (const uint32_t start : Steps{first, last, kWarpThreads})
      pass.template compute<kRadix>(pass.layout.offsetsOf(start) + own);
  };
  if (kRadix != kAnyOddRadix && pass.lanes == Lanes::Adjacent)
    return computeWarps({lane, lane, lane * pass.twiddleStep});
  if (kRadix == 8 && pass.lanes == Lanes::AdjacentInSource) {
    const Offsets<3> own = pass.layout.offsetsOf(lane);
    return computeWarps({lane, own[kTarget], own[kTwiddles]});
  }
#pragma unroll 1
  for (const uint32_t butterfly : Steps{first + threadIdx.x, last, kWarpThreads})
    pass.template compute<kRadix>(pass.layout.offsetsOf(butterfly));
}

/// exp(pi i * halfTurns)
__device__ Complex unitAt(double halfTurns) {
  Complex unit;
  sincospi(halfTurns, &unit.imaginary, &unit.real);
  return unit;
}

__global__ void writeTwiddles(Elements table, Divisor spans, uint32_t span, uint32_t length) {
#pragma unroll 1
  for (const uint32_t element : threadElements(length - span)) {
    uint32_t leg = span + element;
    const uint32_t k = spans.takeRemainder(leg);
    table.store(span + element, unitAt(-2.0 * (leg * k) / length));
  }
}

__global__ void writeChirp(Elements chirp, uint32_t length, uint64_t n, double sign) {
#pragma unroll 1
  for (const uint32_t element : threadElements(length)) {
    const uint64_t distance = element < n ? element : length - element;
    chirp.store(element, distance < n ? unitAt(sign * (distance * distance % (2 * n)) / n) : 0);
  }
}

__device__ bool isComplex(Elements elements) {
  return elements.dtype == DType::Complex64 || elements.dtype == DType::Complex128;
}

/// The layout gives the target's offset, that of the source's line, and the place in the line.
__global__ void transferLines(const __grid_constant__ Layout<3> layout, Elements source,
                              int64_t stride, int64_t length, int64_t realLength, Elements factors,
                              double scale, Elements target) {
#pragma unroll 1
  for (const uint32_t element : threadElements(layout.count())) {
    const Offsets<3> at = layout.offsetsOf(element);
    const int64_t place = at[2];
    const bool isMirrored = place >= length && place < realLength;
    Complex value = 0;
    if (place < length || isMirrored) {
      const int64_t offset = at[1] + (isMirrored ? realLength - place : place) * stride;
      value = isComplex(source) ? source.load<Complex>(offset) : source.load<double>(offset);
    }
    if (realLength && (place == 0 || 2 * place == realLength))
      value.imaginary = 0;
    value = conjugateIf(isMirrored, value);
    if (factors.isPresent())
      value = value * factors.load<Complex>(place);
    if (isComplex(target))
      target.store(at[0], scaled(scale, value));
    else
      target.store(at[0], scale * value.real);
  }
}

/// Axes that three tensors share.
struct Axes {
  Dims shape;
  Dims strides[3];

  /// All but the last of the first two tensors.
  Axes(const Tensor &first, const Tensor &second) {
    for (int axis = 0; axis < first.rank() - 1; ++axis)
      add(first.shape[axis], first.strides[axis], second.strides[axis], 0);
  }

  void add(int64_t size, int64_t first, int64_t second, int64_t third) {
    if (size == 1)
      return;
    shape.append(size);
    strides[0].append(first);
    strides[1].append(second);
    strides[2].append(third);
  }

  void putInMemoryOrder() {
    sortAxes(shape, strides, 3);
    mergeAxes(shape, strides, 3);
  }
};

int64_t lastOf(const Dims &dims) { return dims[dims.size() - 1]; }

Lanes lanesOf(const Axes &axes) {
  const Dims &source = axes.strides[kSource];
  const int last = axes.shape.size() - 1;
  const int64_t run = axes.shape[last];
  if (source[last] != 1)
    return Lanes::Anywhere;
  if (run % kWarpThreads == 0)
    return axes.strides[kTarget][last] == 1 ? Lanes::Adjacent : Lanes::AdjacentInSource;
  const bool fillsWarps = last > 0 && kWarpThreads % run == 0 && source[last - 1] == run &&
                          axes.shape[last - 1] * run % kWarpThreads == 0;
  return fillsWarps ? Lanes::AdjacentInSource : Lanes::Anywhere;
}

template <class T> auto kernelFor(int radix) {
  switch (radix) {
  case 2:
    return computeButterflies<T, 2>;
  case 3:
    return computeButterflies<T, 3>;
  case 4:
    return computeButterflies<T, 4>;
  case 5:
    return computeButterflies<T, 5>;
  case 8:
    return computeButterflies<T, 8>;
  default:
    return computeButterflies<T, kAnyOddRadix>;
  }
}

} // namespace

void fillTwiddles(const Launch &launch, const Pass &pass) {
  const int64_t length = pass.span * pass.radix;
  if (pass.span > 1)
    launch.with(tileElements(length))(writeTwiddles, pass.twiddles, Divisor(pass.span), pass.span,
                                      length);
}

void runPass(const Launch &launch, const Pass &pass, const Tensor &source, const Tensor &target) {
  const int64_t perLine = lastOf(source.shape) / pass.radix;
  const int64_t in = lastOf(source.strides);
  const int64_t out = lastOf(target.strides);
  Axes axes(source, target);
  axes.add(perLine / pass.span, pass.span * in, pass.span * pass.radix * out, 0);
  axes.add(pass.span, in, out, 1);
  axes.putInMemoryOrder();

  withFloatType(realPartOf(source.dtype), [&]<class T>(T) {
    Butterflies<T> work = {.layout = {axes.shape, axes.strides},
                           .source = source.as<Number<T>>(),
                           .target = target.as<Number<T>>(),
                           .twiddles = pass.span > 1 ? pass.twiddles.as<Number<T>>() : nullptr,
                           .legs = {perLine * in, pass.span * out, pass.span},
                           .lanes = lanesOf(axes),
                           .twiddleStep = lastOf(axes.strides[kTwiddles]),
                           .radix = pass.radix,
                           .sign = T(pass.isInverse ? -1 : 1),
                           .roots = {}};
    for (int k = 0; k < pass.radix; ++k) {
      const double angle = -2 * M_PI * k / pass.radix;
      work.roots[k] = {T(cos(angle)), T(sin(angle))};
    }
    const int64_t warps = divideRoundingUp(work.layout.count(), kButterfliesPerWarp);
    launch.with(tileWarps(warps))(kernelFor<T>(pass.radix), work);
  });
}

void fillChirp(const Launch &launch, const Tensor &chirp, int64_t n, int sign) {
  launch.with(tileElements(chirp.elements()))(writeChirp, chirp, chirp.elements(), n, sign);
}

void runTransfer(const Launch &launch, const Transfer &transfer) {
  const auto &[source, target, realLength, factors, scale] = transfer;
  Axes axes(target, source);
  axes.add(lastOf(target.shape), lastOf(target.strides), 0, 1);
  axes.putInMemoryOrder();
  launch.with(tileElements(target.elements()))(transferLines, {axes.shape, axes.strides}, source,
                                               lastOf(source.strides), lastOf(source.shape),
                                               realLength, factors, scale, target);
}

} // namespace vx::ops::fft
