// vxcc's own mma.m16n8k8 on whole floats, which the tensor core lacks. Each sum is a chain of fused
// multiply-adds, in rising k.

#include "runtime/device/matrix/Products.h"

using namespace vx::device;

namespace {

/// A float's bits, as a register holds them. Narrower, they would be extended again after a
/// shuffle.
using Word = int64_t;

VX_INLINE float floatOfLane(Word word, uint32_t lane) {
  return bitCast<float>(static_cast<int32_t>(fromLane(word, lane)));
}

/// Quad 2k + i gets element k of the columns 2t + i. After that one shuffle, the eight that take
/// the elements from there only repeat a quad, which is cheap for simx.
VX_INLINE Word byElement(Word b) {
  return fromLane(b, (2 * placeInQuad() + quad() % 2) * kQuadLanes + quad() / 2);
}

/// Each lane fetches its two rows and four columns, an element at a time.
VX_INLINE void addStep(Fragment<float, 8> &sums, Fragment<Word, 2> rows,
                       Fragment<Word, 2> columns) {
  forEach<kQuadLanes>([&](int k) {
    const auto ofA =
        generate<2>([&](int i) { return floatOfLane(rows[i], quad() * kQuadLanes + k); });
    const auto ofB = generate<4>([&](int i) {
      return floatOfLane(columns[i / 2], (2 * k + i % 2) * kQuadLanes + placeInQuad());
    });
    forEach<8>([&](int i) {
      sums[i] = fma(ofA[i / 2 % 2], ofB[i / 4 * 2 + i % 2], sums[i]);
      // Otherwise all the shuffles would come first, and their results be spilled.
      asm volatile("" : "+f"(sums[i]));
    });
  });
}

/// Out of line and a loop, so that a kernel's size does not grow with its tiles. An mma has two
/// steps.
[[gnu::noinline, gnu::flatten]] void multiplyTile(float *sums, const int32_t *a,
                                                  const int32_t *left, const int32_t *right,
                                                  uint32_t steps) {
  // With sums that can hold no odd NaN from the start, simx need not mend them in each round.
  auto own = generate<8>([&](int i) { return __builtin_canonicalizef(sums[i]); });
  // The vote tells the compiler that the lanes agree.
#pragma nounroll
  do {
    const auto columns =
        generate<4>([&](int i) { return byElement(i % 2 == 0 ? *left++ : *right++); });
    forEach<2>([&](int step) { addStep(own, {*a++, *a++}, slice<2>(columns, step)); });
  } while (__vx_vote_any((steps -= 2) != 0));
  forEach<8>([&](int i) { sums[i] = own[i]; });
}

} // namespace

extern "C" {
VX_PRODUCT(mma_m16n8k8_row_col_f32, 4, 2, float, 4) {
  const auto [s0, s1, s2, s3] = __vx_software_step(multiplyTile, a0, a1, b0, c0, c1, c2, c3);
  return __vx_software_step(multiplyTile, a2, a3, b1, s0, s1, s2, s3);
}
}
