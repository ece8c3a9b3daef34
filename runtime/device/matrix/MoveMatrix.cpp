// ldmatrix and movmatrix, on 8 x 8 matrices of 16-bit elements.

#include "runtime/device/matrix/Fragment.h"

using namespace vx::device;

namespace {

constexpr uint32_t kRows = 8;
constexpr uint64_t kRowBytes = 16;

/// Lane 8 * i + r has the address of row r of matrix i.
template <int kMatrices> VX_INLINE auto loadRows(const void *row) {
  return asResult(generate<kMatrices>([row](int i) -> uint32_t {
    return loadAt<uint32_t>(fromLane(row, i * kRows + quad()), placeInQuad());
  }));
}

template <int kMatrices> VX_INLINE auto loadColumns(const void *row) {
  return asResult(generate<kMatrices>([row](int i) {
    const uint32_t first = i * kRows + 2 * placeInQuad();
    return packHalves(loadAt<uint16_t>(fromLane(row, first), quad()),
                      loadAt<uint16_t>(fromLane(row, first + 1), quad()));
  }));
}

} // namespace

#define VX_LOAD_MATRICES(count)                                                                    \
  auto VX_NVVM(ldmatrix_sync_aligned_m8n8_x##count##_b16)(const void *row) {                       \
    return loadRows<count>(requireAlignment(row, kRowBytes));                                      \
  }                                                                                                \
  auto VX_NVVM(ldmatrix_sync_aligned_m8n8_x##count##_trans_b16)(const void *row) {                 \
    return loadColumns<count>(requireAlignment(row, kRowBytes));                                   \
  }

extern "C" {
VX_LOAD_MATRICES(1)
VX_LOAD_MATRICES(2)
VX_LOAD_MATRICES(4)
}

/// Out of line for the same reason as the products: the warp must gather before it.
extern "C" [[gnu::noinline]] uint32_t __vx_ptx_movmatrix(uint32_t pair, Modifiers) {
  const auto elementInRow = [pair](uint32_t row) -> uint16_t {
    return fromLane(pair, row * kQuadLanes + quad() / 2) >> quad() % 2 * 16;
  };
  return packHalves(elementInRow(2 * placeInQuad()), elementInRow(2 * placeInQuad() + 1));
}
