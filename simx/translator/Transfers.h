// Moves a warp's lanes to and from host memory that has been checked.
//
// Gather and scatter instructions are slow on most hosts, so it uses none. Where the lanes' places
// are known in advance it picks the few vector moves that cover them, and otherwise it moves one
// element at a time, without branches.
#pragma once

#include "simx/translator/Recorder.h"

namespace vx::simx {

/// Where each lane's element is.
struct Places {
  /// A pointer, and a displacement for each lane. Even the inactive lanes' places may be read.
  Ref host;
  Lanes<int64_t> displacements{};
  /// Without `host`: a pointer for each active lane, to which its displacement is added.
  Vec pointers{};

  Places operator+(int64_t bytes) const {
    Places moved = *this;
    for (int64_t &displacement : moved.displacements)
      displacement += bytes;
    return moved;
  }
};

/// Elements smaller than a word are extended to one as `type` says.
Vec loadLanes(Recorder &recorder, const Places &places, Type type);

/// Only the active lanes, in order.
void storeLanes(Recorder &recorder, const Places &places, const Vec &values, unsigned bytes);

} // namespace vx::simx
