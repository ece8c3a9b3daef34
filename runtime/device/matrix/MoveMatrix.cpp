// ldmatrix and movmatrix, on 8 x 8 matrices of 16-bit elements.

#include "runtime/device/matrix/Fragment.h"

using namespace vx::device;

namespace {

constexpr uint32_t kRows = 8;
constexpr uint64_t kRowBytes = 16;

/// Lane 8 * i + r has the address of row r of matrix i. Lanes exchange those as offsets into
/// shared memory, which fit a word.
class Rows {
public:
  VX_INLINE explicit Rows(const void *row)
      : offset(requireAlignment<int32_t>(reinterpret_cast<uint64_t>(row) - base, kRowBytes)) {}

  template <class T> VX_INLINE T load(uint32_t row, uint32_t index) const {
    const auto *start = reinterpret_cast<const char *>(base + index * sizeof(T));
    return loadAt<T>(start + fromLane(offset, row), 0);
  }

private:
  uint64_t base = __vx_csr(Csr::BlockSharedBase);
  int32_t offset;
};

template <int kMatrices> VX_INLINE auto loadRows(Rows rows) {
  return asResult(generate<kMatrices>(
      [rows](int i) { return rows.load<uint32_t>(i * kRows + quad(), placeInQuad()); }));
}

template <int kMatrices> VX_INLINE auto loadColumns(Rows rows) {
  return asResult(generate<kMatrices>([rows](int i) {
    const uint32_t first = i * kRows + 2 * placeInQuad();
    return packHalves(rows.load<uint16_t>(first, quad()), rows.load<uint16_t>(first + 1, quad()));
  }));
}

} // namespace

#define VX_LOAD_MATRICES(count)                                                                    \
  auto VX_NVVM(ldmatrix_sync_aligned_m8n8_x##count##_b16)(const void *row) {                       \
    return loadRows<count>(Rows(row));                                                             \
  }                                                                                                \
  auto VX_NVVM(ldmatrix_sync_aligned_m8n8_x##count##_trans_b16)(const void *row) {                 \
    return loadColumns<count>(Rows(row));                                                          \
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
