// The bytes of one buffer that one launch or transfer has accessed, as sorted runs.
#pragma once

#include "tools/vxcheck/checker/Buffers.h"

namespace vx::check {

/// "Strong" is as in Races.h.
enum Touch : uint8_t { Read, Write, StrongRead, StrongWrite, kTouchCount };

constexpr bool writes(Touch touch) { return touch == Write || touch == StrongWrite; }
constexpr bool isStrong(Touch touch) { return touch == StrongRead || touch == StrongWrite; }

struct Run {
  uint64_t begin;
  uint64_t end;
  const Site *site; ///< Null for a transfer.
  /// For a plain write: of the bytes that it has left.
  uint64_t digest = 0;
};

struct Footprint {
  std::shared_ptr<Buffer> buffer;
  std::array<std::vector<Run>, kTouchCount> runs = {};

  /// In the order of the addresses. Of a very scattered pattern only the start is kept.
  void add(Touch touch, Run run);
  /// Once all have been added and done.
  void digestWrites();
  size_t runCount() const;
};

} // namespace vx::check
