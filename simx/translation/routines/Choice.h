// Picks the routine for each row of the instruction table, and has those that touch no memory.
#pragma once

#include "simx/interpreter/TileProduct.h"
#include "simx/translation/routines/Accesses.h"

namespace vx::simx::jit::VX_HOST {

inline bool softFloat(Team &team, const Frame &frame, uint32_t number, uint64_t, uint64_t) {
  const Site &site = team.translation->sites[number];
  const auto &[a, b, c] = team.operands;
  uint8_t flags = 0;
  for (const unsigned lane : SetBits(frame.mask))
    team.result.wide[lane] = floatResult(operationOf(site.opcode), a.wide[lane], b.wide[lane],
                                         c.wide[lane], site.rounding, flags);
  return true;
}

template <Operation kOperation>
bool divide(Team &team, const Frame &frame, uint32_t, uint64_t, uint64_t) {
  for (const unsigned lane : SetBits(frame.mask))
    team.result.wide[lane] =
        integerResult(kOperation, team.operands[0].wide[lane], team.operands[1].wide[lane]);
  return true;
}

template <Action kAction>
bool permute(Team &team, const Frame &frame, uint32_t site, uint64_t, uint64_t) {
  const LaneMask active = frame.mask;
  const auto sources = mapLanes<uint32_t>([&](unsigned lane) {
    return shuffleSource(kAction, lane, team.operands[1].words[lane], active);
  });
  const Operand &values = team.operands[0];
  if (team.translation->sites[site].indexing == Indexing::Wide)
    team.result.wide =
        mapLanes<uint64_t>([&](unsigned lane) { return values.wide[sources[lane]]; });
  else
    team.result.words =
        mapLanes<uint32_t>([&](unsigned lane) { return values.words[sources[lane]]; });
  return true;
}

template <Operation kOperation>
bool multiply(Team &team, const Frame &, uint32_t, uint64_t, uint64_t part) {
  multiplyTile<kOperation>(team.tile, std::bit_cast<TilePart>(static_cast<uint32_t>(part)));
  return true;
}

template <Operation kOperation> constexpr Routine routineOf() {
  constexpr Type kType = kOperation.type;
  if constexpr (kOperation.action == Action::Load)
    return gather < bytesOf(kType) < 4 ? kType : (bytesOf(kType) == 4 ? Type::U32 : Type::U64) > ;
  else if constexpr (kOperation.action == Action::Store)
    return scatter<Element<bytesOf(kType)>>;
  else if constexpr (kOperation.isIn(Action::AmoSwap, Action::AmoCas))
    return update<kOperation>;
  else if constexpr (kOperation.isIn(Action::Div, Action::Remu))
    return divide<kOperation>;
  else if constexpr (kOperation.isShuffle())
    return permute<kOperation.action>;
  else if constexpr (kOperation.isWarpProduct())
    return multiply<kOperation>;
  else
    return softFloat;
}

inline Routine routineFor(const Site &site) {
  static constexpr auto kRoutines = []<size_t... kRows>(std::index_sequence<kRows...>) {
    return std::array{routineOf<kOperations[kRows]>()...};
  }(std::make_index_sequence<kOperations.size()>());
  return kRoutines[static_cast<size_t>(site.opcode)];
}

} // namespace vx::simx::jit::VX_HOST
