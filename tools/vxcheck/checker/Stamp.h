// Who made an access, when and where, in one word.
#pragma once

#include <cstdint>

namespace vx::check {

/// Counts the lanes of a launch's blocks, in the order in which those start.
using ThreadId = uint32_t;
/// Counts the times that the threads of one block have synchronised, from 1.
using Clock = uint32_t;

class Stamp {
  static constexpr unsigned kSiteBits = 16;
  static constexpr unsigned kClockBits = 21;
  static constexpr unsigned kClockShift = kSiteBits + 1;
  static constexpr unsigned kThreadShift = kClockShift + kClockBits;

public:
  /// When a count runs out, the checker forgets all stamps and starts it again.
  static constexpr Clock kClockLimit = 1U << kClockBits;
  static constexpr ThreadId kThreadLimit = 1U << (64 - kThreadShift);
  static constexpr uint32_t kSiteLimit = 1U << kSiteBits;

  /// Of no access.
  Stamp() = default;
  Stamp(ThreadId thread, Clock clock, bool isStrong, uint16_t site)
      : bits(uint64_t{thread} << kThreadShift | uint64_t{clock} << kClockShift |
             uint64_t{isStrong} << kSiteBits | site) {}

  explicit operator bool() const { return bits != 0; }
  bool operator==(const Stamp &) const = default;

  ThreadId thread() const { return bits >> kThreadShift; }
  Clock clock() const { return (bits >> kClockShift) % kClockLimit; }
  /// Whether the access was one of those that may race with each other; see Races.h.
  bool isStrong() const { return (bits >> kSiteBits & 1) != 0; }
  uint16_t site() const { return bits; }

  /// Whether both are from one site and as strong. Site 0 stands for none too.
  bool isLike(Stamp other) const { return (bits ^ other.bits) % (uint64_t{1} << kClockShift) == 0; }

  /// The same access by another lane of the warp, given lane 0's.
  Stamp ofLane(unsigned lane) const {
    Stamp result;
    result.bits = bits + (uint64_t{lane} << kThreadShift);
    return result;
  }

private:
  uint64_t bits = 0;
};

} // namespace vx::check
