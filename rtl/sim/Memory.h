// The host's regions, as the GPU's memory port sees them: in lines.
#pragma once

#include "isa/backend/DeviceShape.h"

#include <array>
#include <span>
#include <vector>

namespace vx::rtl {

inline constexpr unsigned kLineBytes = isa::DeviceShape{}.cacheLineBytes;
inline constexpr unsigned kWordBytes = 8;

using Line = std::array<uint64_t, kLineBytes / kWordBytes>;

/// Bit i of `strobes` says whether byte i counts.
struct MarkedLine {
  Line data{};
  uint64_t strobes = 0;
};

/// Bit i of `strobes` says whether byte i is taken from `from`.
void mergeBytes(Line &into, const Line &from, uint64_t strobes);

/// A sorted list of regions, addressed by lines. Outside them, reads give zeros and writes are
/// lost. Other threads may use the memory at the same time.
class Memory {
public:
  Memory() = default;
  explicit Memory(std::vector<isa::Region> regions);

  Line read(uint64_t address) const;
  /// Returns false, and leaves a word as it is, if its bytes among `expected` are not as there.
  [[nodiscard]] bool write(uint64_t address, const MarkedLine &line,
                           const MarkedLine &expected) const;

  /// The region that holds the address, or null.
  const isa::Region *find(uint64_t address) const;
  std::span<const isa::Region> regions() const { return sorted; }

private:
  template <class Visitor> void forEachWord(uint64_t address, Visitor visit) const;

  std::vector<isa::Region> sorted;
};

} // namespace vx::rtl
