#include "tools/vxcheck/checker/UnsetLocals.h"

#include <algorithm>

namespace vx::check {

void UnsetLocals::reset() {
  for (unsigned lane = 0; !areSet() && lane < kLanes; ++lane) {
    for (const Variable &variable : variables) {
      const uint64_t begin = lane * stackBytes + variable.offset;
      std::fill(&bits[begin / 8], &bits[(begin + variable.size - 1) / 8] + 1, 0);
    }
  }
  unsetBytes = 0;
  variables.clear();
}

void UnsetLocals::begin(const simx::Warp &warp, const isa::Note &note, const Site &site) {
  stackBytes = warp.grid->stackBytes();
  bottom = model::stackBottom(warp, kLanes - 1);
  bits.resize(kLanes * stackBytes / 8);
  for (const unsigned lane : SetBits(warp.mask)) {
    const uint64_t begin = warp.peek(note.base, lane) - bottom;
    const Variable variable{begin % stackBytes, note.size, &site,
                            static_cast<isa::UnsetKind>(note.value)};
    // The stack may have overflowed.
    if (begin / stackBytes != kLanes - 1 - lane || note.size - 1 >= stackBytes - variable.offset)
      continue;
    std::erase_if(variables, [&](const Variable &known) {
      return known.offset == variable.offset && known.size == variable.size;
    });
    variables.push_back(variable);
    for (uint64_t at = begin, end = begin + note.size; at < end; at = at / 8 * 8 + 8) {
      const uint8_t covered = allBytes(std::min(end - at, 8 - at % 8)) << at % 8;
      unsetBytes += std::popcount<uint8_t>(covered & ~bits[at / 8]);
      bits[at / 8] |= covered;
    }
  }
}

auto UnsetLocals::variableAt(uint64_t address) const -> const Variable & {
  const uint64_t offset = (address - bottom) % stackBytes;
  return *std::find_if(variables.rbegin(), variables.rend(), [&](const Variable &variable) {
    return offset - variable.offset < variable.size;
  });
}

} // namespace vx::check
