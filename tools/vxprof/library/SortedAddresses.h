// The addresses of some lanes of an access, in order, and the counts that costs are made of.
#pragma once

#include "isa/model/Lanes.h"

#include <algorithm>
#include <array>
#include <span>

namespace vx::prof {

inline constexpr unsigned kBankBytes = 4;

class SortedAddresses {
public:
  static constexpr unsigned kMaxBanks = 64;

  /// `addressOf` takes a lane. There is at least one.
  template <class AddressOf> SortedAddresses(model::LaneMask lanes, AddressOf addressOf) {
    for (const unsigned lane : model::SetBits(lanes))
      addresses[count++] = addressOf(lane);
    if (const std::span all(addresses.data(), count); !std::ranges::is_sorted(all))
      std::ranges::sort(all);
  }

  /// How many different aligned pieces of the given size they fall in.
  uint64_t countPieces(uint64_t pieceBytes) const {
    uint64_t pieces = 1;
    for (size_t index = 1; index < count; ++index)
      pieces += (addresses[index] ^ addresses[index - 1]) >= pieceBytes;
    return pieces;
  }

  /// The most rows that are wanted of one bank. An access of several words uses its banks alike, so
  /// the first stands for all.
  unsigned busiestBank(unsigned banks) const {
    std::array<uint8_t, kMaxBanks> rows{};
    uint8_t most = 0;
    uint64_t previousCell = UINT64_MAX;
    for (const uint64_t address : std::span(addresses.data(), count)) {
      const uint64_t cell = address / kBankBytes;
      if (cell != previousCell)
        most = std::max(most, ++rows[cell & (banks - 1)]);
      previousCell = cell;
    }
    return most;
  }

private:
  model::Lanes<uint64_t> addresses;
  size_t count = 0;
};

} // namespace vx::prof
