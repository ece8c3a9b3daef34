// A warp product in the host's vectors, for the interpreter and for translated code.
//
// C stays as its registers hold it, with four columns of one row in each quad of lanes. So a term
// is an element of A spread over its quad, times four columns of B repeated in every quad.
//
// Integers are multiplied as floats too, in which a step's sum is exact. The model starts each sum
// from +0, which only keeps the result from being -0, so that is added once, at the end.
#pragma once

#include "isa/model/WarpProduct.h"
#include "simx/engine/TilePart.h"
#include "simx/interpreter/Vectors.h"

#include <utility>

namespace vx::simx::VX_HOST {
namespace tile {

using namespace isa::tile;

#if defined(__AVX512F__)
inline constexpr unsigned kHostLanes = 16;
#elif defined(__AVX2__)
inline constexpr unsigned kHostLanes = 8;
#else
inline constexpr unsigned kHostLanes = 4;
#endif

#if defined(__FMA__) || defined(__aarch64__)
inline constexpr bool kHostFuses = true;
#else
inline constexpr bool kHostFuses = false;
#endif

template <class T, unsigned kCount = kHostLanes>
using Several [[clang::ext_vector_type(kCount)]] = T;
using Floats = Several<float>;
using Words = Several<uint32_t>;

/// A step's words of four columns of B.
inline constexpr unsigned kBlockLanes = kQuadLanes * kQuadLanes;

template <class V> VX_ALWAYS_INLINE V loadAt(const void *address) {
  V values;
  std::memcpy(&values, address, sizeof values);
  return values;
}

template <class V> VX_ALWAYS_INLINE void storeAt(void *address, V values) {
  std::memcpy(address, &values, sizeof values);
}

/// Lane n of the result is lane `kSource(n)` of `values`.
template <unsigned kCount, auto kSource, class V> VX_ALWAYS_INLINE auto rearrange(V values) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) {
    return __builtin_shufflevector(values, values, kSource(kLane)...);
  }(std::make_index_sequence<kCount>());
}

template <unsigned kCount>
VX_ALWAYS_INLINE Several<float, kCount> fromHalves(Several<uint32_t, kCount> bits) {
  using Result = Several<float, kCount>;
#if defined(__F16C__) || defined(__aarch64__)
  const auto halves = __builtin_convertvector(bits, Several<uint16_t, kCount>);
  return __builtin_convertvector(__builtin_bit_cast(Several<_Float16, kCount>, halves), Result);
#else
  const auto moved = (bits & 0x7FFF) << 13;
  const Result scaled = __builtin_bit_cast(Result, moved) * 0x1p112F;
  const auto magnitude =
      (bits & 0x7C00) == 0x7C00 ? moved | 0x7F800000 : __builtin_bit_cast(decltype(bits), scaled);
  return __builtin_bit_cast(Result, magnitude | (bits & 0x8000) << 16);
#endif
}

/// Element `k` of each word.
template <Action kAction, unsigned kCount>
VX_ALWAYS_INLINE Several<float, kCount> elements(Several<uint32_t, kCount> words, unsigned k) {
  using Result = Several<float, kCount>;
  using Integers = Several<int32_t, kCount>;
  constexpr FactorFormat kFormat = factorFormatOf(kAction);
  constexpr unsigned kSpare = 32 - kFormat.bits;
  const unsigned shift = k * kFormat.bits;
  if constexpr (kAction == Action::MmaF16)
    return fromHalves<kCount>(words >> shift);
  else if constexpr (kFormat.isFloat())
    return __builtin_bit_cast(
        Result, words >> shift << (kSingle.fractionBits - kFormat.floats.fractionBits));
  else if constexpr (kFormat.isSigned)
    return __builtin_convertvector(
        __builtin_bit_cast(Integers, words << (kSpare - shift)) >> kSpare, Result);
  else
    return __builtin_convertvector(
        __builtin_bit_cast(Integers, words << (kSpare - shift) >> kSpare), Result);
}

template <Action kAction> struct Step {
  static constexpr FactorFormat kFormat = factorFormatOf(kAction);
  static constexpr unsigned kPerWord = kFormat.perWord();
  /// A product of bf16s or tf32s may overflow or underflow, so it has to be rounded by itself.
  static constexpr bool kFuses = kHostFuses && kFormat.floats.exponentBits < kSingle.exponentBits;

  /// B, by block of four columns, by element, by word and by column.
  alignas(64) float columns[2 * kHalves][kPerWord][kQuadLanes][kQuadLanes];

  VX_ALWAYS_INLINE void unpackColumns(unsigned block, const uint32_t *words) {
    const auto byWord = rearrange<kBlockLanes, [](size_t lane) { return lane % 4 * 4 + lane / 4; }>(
        loadAt<Several<uint32_t, kBlockLanes>>(words));
    for (unsigned k = 0; k < kPerWord; ++k)
      storeAt(columns[block][k], elements<kAction, kBlockLanes>(byWord, k));
  }

  template <unsigned kWord>
  VX_ALWAYS_INLINE Floats sumOfWord(const Floats (&rows)[kPerWord], unsigned block) const {
    Floats sum;
#pragma unroll
    for (unsigned k = 0; k < kPerWord; ++k) {
      const Floats a =
          rearrange<kHostLanes, [](size_t lane) { return lane / 4 * 4 + kWord; }>(rows[k]);
      const Floats b = rearrange<kHostLanes, [](size_t lane) { return lane % 4; }>(
          loadAt<Several<float, kQuadLanes>>(columns[block][k][kWord]));
      if (k == 0)
        sum = a * b;
      else
        sum = kFuses ? __builtin_elementwise_fma(a, b, sum) : sum + a * b;
    }
    return sum;
  }

  VX_ALWAYS_INLINE void addTo(uint32_t *sums, const Floats (&rows)[kPerWord],
                              unsigned block) const {
    const Floats sum = sumOfWord<0>(rows, block) + sumOfWord<1>(rows, block) +
                       sumOfWord<2>(rows, block) + sumOfWord<3>(rows, block);
    if constexpr (kFormat.isFloat())
      storeAt(sums, loadAt<Floats>(sums) + sum);
    else
      storeAt(sums, loadAt<Words>(sums) +
                        __builtin_bit_cast(Words, __builtin_convertvector(sum, Several<int32_t>)));
  }

  VX_ALWAYS_INLINE void run(Lanes<uint32_t> *f, TilePart part, unsigned step) {
    for (const unsigned half : SetBits(part.columnHalves)) {
      unpackColumns(2 * half, &f[kB[half][step]][0]);
      unpackColumns(2 * half + 1, &f[kB[half][step]][kBlockLanes]);
    }
    for (const unsigned half : SetBits(part.rowHalves))
      for (unsigned lane = 0; lane < kLanes; lane += kHostLanes) {
        Floats rows[kPerWord];
        for (unsigned k = 0; k < kPerWord; ++k)
          rows[k] = elements<kAction, kHostLanes>(loadAt<Words>(&f[kA[half][step]][lane]), k);
#pragma unroll
        for (unsigned block = 0; block < 2 * kHalves; ++block)
          if (contains(part.columnHalves, block / 2))
            addTo(&f[kC[half][block]][lane], rows, block);
      }
  }
};

} // namespace tile

/// `f` has the low words of the float registers. Those outside `part` are not touched.
template <Operation kOperation> void multiplyTile(Lanes<uint32_t> *f, TilePart part) {
  using namespace tile;
  for (const unsigned step : SetBits(part.steps)) {
    Step<kOperation.action> work;
    work.run(f, part, step);
  }
  if constexpr (isFloat(kOperation.type))
    for (const unsigned number : SetBits(part.sums()))
      for (unsigned lane = 0; lane < kLanes; lane += kHostLanes) {
        const Floats sums = loadAt<Floats>(&f[number][lane]) + 0.0F;
        const Words nan = static_cast<uint32_t>(kSingle.canonicalNan());
        storeAt(&f[number][lane], sums != sums ? nan : __builtin_bit_cast(Words, sums));
      }
}

} // namespace vx::simx::VX_HOST
