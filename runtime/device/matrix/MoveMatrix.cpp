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

  VX_INLINE uint32_t load(uint32_t row, uint32_t word) const {
    const auto *start = reinterpret_cast<const char *>(base + word * sizeof(uint32_t));
    return loadAt<uint32_t>(start + fromLane(offset, row), 0);
  }

private:
  uint64_t base = __vx_csr(Csr::BlockSharedBase);
  int64_t offset;
};

template <int kMatrices> VX_INLINE auto loadRows(Rows rows) {
  return asResult(
      generate<kMatrices>([rows](int i) { return rows.load(i * kRows + quad(), placeInQuad()); }));
}

/// Two neighbouring quads load a word from each of their two rows. Each keeps the half that is of
/// its column, and sends the other.
template <int kMatrices> VX_INLINE auto loadColumns(Rows rows) {
  const uint32_t keptShift = quad() % 2 * 16;
  return asResult(generate<kMatrices>([=](int i) {
    const uint32_t word = rows.load(i * kRows + 2 * placeInQuad() + quad() % 2, quad() / 2);
    const uint32_t sent = word >> (16 - keptShift) << keptShift;
    return (word & 0xFFFFU << keptShift) | fromLane(sent, laneId() ^ kQuadLanes);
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
