// A warp product in the host's vectors, for the interpreter and for translated code.
//
// A step's factors become plain matrices of floats. Each term is then one element of A, broadcast,
// times a row of B.
//
// Integers are multiplied as floats too, in which a step's sum is exact. The model starts each sum
// from +0, which only keeps the result from being -0, so that is added once, at the end.
#pragma once

#include "isa/model/WarpProduct.h"
#include "simx/engine/TilePart.h"
#include "simx/interpreter/Vectors.h"

#include <tuple>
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

inline constexpr unsigned kQuads = kLanes / kQuadLanes;

template <class T, unsigned kCount = kHostLanes>
using Several [[clang::ext_vector_type(kCount)]] = T;
using Floats = Several<float>;
using Words = Several<uint32_t>;

template <class V> VX_ALWAYS_INLINE V loadAt(const void *address) {
  V values;
  std::memcpy(&values, address, sizeof values);
  return values;
}

template <class V> VX_ALWAYS_INLINE void storeAt(void *address, V values) {
  std::memcpy(address, &values, sizeof values);
}

template <unsigned kCount, class Action> VX_ALWAYS_INLINE void unroll(Action action) {
#pragma unroll
  for (unsigned i = 0; i != kCount; ++i) [[clang::always_inline]]
    action(i);
}

/// Lane n of the result is lane `kSource(n)` of `low` and `high` together.
template <unsigned kCount, auto kSource, class V> VX_ALWAYS_INLINE auto rearrange(V low, V high) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) {
    return __builtin_shufflevector(low, high, kSource(kLane)...);
  }(std::make_index_sequence<kCount>());
}

template <class V> VX_ALWAYS_INLINE auto join(V low, V high) {
  return rearrange<2 * __builtin_vectorelements(V), std::identity{}>(low, high);
}

VX_ALWAYS_INLINE Floats loadHalves(const uint32_t *words) {
  const auto halves = loadAt<Several<uint16_t>>(words);
#if defined(__F16C__) || defined(__aarch64__)
  return __builtin_convertvector(__builtin_bit_cast(Several<_Float16>, halves), Floats);
#else
  const Words bits = __builtin_convertvector(halves, Words);
  const Words moved = (bits & 0x7FFF) << 13;
  const Words scaled = __builtin_bit_cast(Words, __builtin_bit_cast(Floats, moved) * 0x1p112F);
  const Words magnitude = (bits & 0x7C00) == 0x7C00 ? moved | 0x7F800000 : scaled;
  return __builtin_bit_cast(Floats, magnitude | (bits & 0x8000) << 16);
#endif
}

/// Element `k` of each word, for all formats but halves, which hosts convert in memory order.
template <Action kAction> VX_ALWAYS_INLINE Floats loadElements(const uint32_t *from, unsigned k) {
  using Integers = Several<int32_t>;
  constexpr FactorFormat kFormat = factorFormatOf(kAction);
  constexpr unsigned kSpare = 32 - kFormat.bits;
  const Words atBottom = loadAt<Words>(from) >> k * kFormat.bits;
  const Words atTop = loadAt<Words>(from) << (kSpare - k * kFormat.bits);
  if constexpr (kFormat.isFloat())
    return __builtin_bit_cast(Floats,
                              atBottom << (kSingle.fractionBits - kFormat.floats.fractionBits));
  else if constexpr (kFormat.isSigned)
    return __builtin_convertvector(__builtin_bit_cast(Integers, atTop) >> kSpare, Floats);
  else
    return __builtin_convertvector(__builtin_bit_cast(Integers, atTop >> kSpare), Floats);
}

using Quad = Several<uint32_t, kQuadLanes>;
using TwoQuads = Several<uint32_t, 2 * kQuadLanes>;

/// Interleaves the units of each quad: first those of its lower half, and then of its upper.
template <class Unit> VX_ALWAYS_INLINE std::pair<TwoQuads, TwoQuads> zip(TwoQuads a, TwoQuads b) {
  constexpr unsigned kInQuad = sizeof(Quad) / sizeof(Unit);
  constexpr unsigned kCount = 2 * kInQuad;
  static constexpr auto kLower = [](size_t n) {
    return n / kInQuad * kInQuad + n % kInQuad / 2 + n % 2 * kCount;
  };
  constexpr auto kUpper = [](size_t n) { return kLower(n) + kInQuad / 2; };
  const auto left = __builtin_bit_cast(Several<Unit, kCount>, a);
  const auto right = __builtin_bit_cast(Several<Unit, kCount>, b);
  return {__builtin_bit_cast(TwoQuads, (rearrange<kCount, kLower>(left, right))),
          __builtin_bit_cast(TwoQuads, (rearrange<kCount, kUpper>(left, right)))};
}

/// A register of A or B, as floats.
template <Action kAction> class Unpacked {
public:
  VX_ALWAYS_INLINE void setRows(const Lanes<uint32_t> &words) {
    if constexpr (kIsHalves) {
      unroll<2 * kLanes / kHostLanes>([&](size_t i) {
        storeAt(&floats[i * kHostLanes], loadHalves(&words[i * kHostLanes / 2]));
      });
    } else {
      unroll<kPerWord>([&](size_t k) {
        for (size_t lane = 0; lane < kLanes; lane += kHostLanes)
          storeAt(&floats[k * kLanes + lane], loadElements<kAction>(&words[lane], k));
      });
    }
  }

  VX_ALWAYS_INLINE float ofRow(size_t row, size_t word, size_t k) const {
    const size_t lane = row * kQuadLanes + word;
    return floats[kIsHalves ? 2 * lane + k : k * kLanes + lane];
  }

  VX_ALWAYS_INLINE void setColumns(const Lanes<uint32_t> &words) { setRows(transpose(words)); }

  VX_ALWAYS_INLINE auto ofColumns(size_t word, size_t k) const {
    const size_t line = kIsHalves ? 2 * word + k : k * kQuadLanes + word;
    return loadAt<Several<float, kQuads>>(&floats[line * kQuads]);
  }

private:
  static constexpr unsigned kPerWord = factorFormatOf(kAction).perWord();
  static constexpr bool kIsHalves = kAction == Action::MmaF16;

  /// Puts the same word of all eight quads side by side, or for halves the same element.
  VX_ALWAYS_INLINE static Lanes<uint32_t> transpose(const Lanes<uint32_t> &words) {
    using Unit = std::conditional_t<kIsHalves, uint16_t, uint32_t>;
    using Pair = std::conditional_t<kIsHalves, uint32_t, uint64_t>;
    const auto quads = [&](size_t first) {
      return join(loadAt<Quad>(&words[first * kQuadLanes]),
                  loadAt<Quad>(&words[(first + 4) * kQuadLanes]));
    };
    const auto [left0, left1] = zip<Unit>(quads(0), quads(1));
    const auto [right0, right1] = zip<Unit>(quads(2), quads(3));
    std::array<TwoQuads, kQuadLanes> lines;
    std::tie(lines[0], lines[1]) = zip<Pair>(left0, right0);
    std::tie(lines[2], lines[3]) = zip<Pair>(left1, right1);
    if constexpr (kIsHalves)
      for (TwoQuads &line : lines)
        line = __builtin_shufflevector(line, line, 0, 1, 4, 5, 2, 3, 6, 7);
    return __builtin_bit_cast(Lanes<uint32_t>, lines);
  }

  alignas(64) float floats[kPerWord * kLanes];
};

/// For one half of the columns, or both.
template <Action kAction, unsigned kColumnHalves> class Product {
public:
  VX_ALWAYS_INLINE Product(Lanes<uint32_t> *f, TilePart part)
      : f(f), firstColumns(kColumnHalves == kHalves ? 0 : lowestLane(part.columnHalves)) {
    for (const size_t step : SetBits(part.steps)) {
      unroll<kColumnHalves>(
          [&](size_t half) { b[step][half].setColumns(f[kB[firstColumns + half][step]]); });
      for (const size_t half : SetBits(part.rowHalves))
        a[step][half].setRows(f[kA[half][step]]);
    }
    for (const size_t half : SetBits(part.rowHalves))
      for (size_t row = 0; row < kQuads; row += kAbreast)
        addToRows(half, row, part.steps);
  }

private:
  static constexpr FactorFormat kFormat = factorFormatOf(kAction);
  static constexpr unsigned kColumns = kColumnHalves * kQuads;
  using Row = Several<float, kColumns>;
  using Sums = Several<std::conditional_t<kFormat.isFloat(), float, uint32_t>, kColumns>;

  /// As many rows as AVX2 has registers for.
  static constexpr unsigned kAbreast = 4;
  /// A product of bf16s or tf32s may overflow or underflow, so it has to be rounded by itself.
  static constexpr bool kFuses = kHostFuses && kFormat.floats.exponentBits < kSingle.exponentBits;

  VX_ALWAYS_INLINE Row rowOfB(size_t step, size_t word, size_t k) const {
    if constexpr (kColumnHalves == 1)
      return b[step][0].ofColumns(word, k);
    else
      return join(b[step][0].ofColumns(word, k), b[step][1].ofColumns(word, k));
  }

  VX_ALWAYS_INLINE Row sumOfWord(size_t half, size_t row, size_t step, size_t word) const {
    Row sum = a[step][half].ofRow(row, word, 0) * rowOfB(step, word, 0);
    unroll<kFormat.perWord() - 1>([&](size_t before) {
      const Row left = a[step][half].ofRow(row, word, before + 1);
      const Row right = rowOfB(step, word, before + 1);
      sum = kFuses ? __builtin_elementwise_fma(left, right, sum) : sum + left * right;
    });
    return sum;
  }

  VX_ALWAYS_INLINE void addToRows(size_t half, size_t first, unsigned steps) {
    Sums sums[kAbreast];
    unroll<kAbreast>([&](size_t i) { sums[i] = loadSums(half, first + i); });
    for (const size_t step : SetBits(steps)) {
      Row ofStep[kAbreast];
      unroll<kAbreast>([&](size_t i) { ofStep[i] = sumOfWord(half, first + i, step, 0); });
      // Unrolled, this would have all its additions put off, and their terms spilled.
#pragma nounroll
      for (size_t word = 1; word < kQuadLanes; ++word)
        unroll<kAbreast>([&](size_t i) { ofStep[i] += sumOfWord(half, first + i, step, word); });
      unroll<kAbreast>([&](size_t i) {
        if constexpr (kFormat.isFloat())
          sums[i] += ofStep[i];
        else
          sums[i] += __builtin_bit_cast(
              Sums, __builtin_convertvector(ofStep[i], Several<int32_t, kColumns>));
      });
    }
    unroll<kAbreast>([&](size_t i) { storeSums(half, first + i, sums[i]); });
  }

  VX_ALWAYS_INLINE uint32_t *quadOfSums(size_t half, size_t row, size_t block) const {
    return &f[kC[half][2 * firstColumns + block]][row * kQuadLanes];
  }

  VX_ALWAYS_INLINE Sums loadSums(size_t half, size_t row) const {
    const auto twoQuads = [&](size_t block) {
      return join(loadAt<Quad>(quadOfSums(half, row, block)),
                  loadAt<Quad>(quadOfSums(half, row, block + 1)));
    };
    if constexpr (kColumnHalves == 1)
      return __builtin_bit_cast(Sums, twoQuads(0));
    else
      return __builtin_bit_cast(Sums, join(twoQuads(0), twoQuads(2)));
  }

  VX_ALWAYS_INLINE void storeSums(size_t half, size_t row, Sums sums) const {
    if constexpr (kFormat.isFloat()) // NOLINTNEXTLINE(misc-redundant-expression): finds NaNs
      sums = sums != sums ? Sums(std::numeric_limits<float>::quiet_NaN()) : sums + 0.0F;
    const auto quads = __builtin_bit_cast(std::array<Quad, 2 * kColumnHalves>, sums);
    unroll<2 * kColumnHalves>(
        [&](size_t block) { storeAt(quadOfSums(half, row, block), quads[block]); });
  }

  Lanes<uint32_t> *f;
  size_t firstColumns;
  Unpacked<kAction> a[kSteps][kHalves];
  Unpacked<kAction> b[kSteps][kColumnHalves];
};

} // namespace tile

/// `f` has the low words of the float registers. Those outside `part` are not touched.
template <Operation kOperation> void multiplyTile(Lanes<uint32_t> *f, TilePart part) {
  if (part.columnHalves == TilePart().columnHalves)
    tile::Product<kOperation.action, 2>(f, part);
  else if (part.columnHalves != 0)
    tile::Product<kOperation.action, 1>(f, part);
}

} // namespace vx::simx::VX_HOST
