// What the checker, inside the user's program, tells vxcheck.
#pragma once

#include "support/HostStack.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vx::check {

enum class Kind : uint8_t {
  OutOfBounds,
  UseAfterFree,
  InvalidFree,
  Leak,
  Uninitialised,
  Race,
  Barrier,
  WarpMask,
  Deadlock,
  Fault,
  StreamRace,
  HostRace,
  UninitialisedCopy,
  IgnoredError,
};

struct KindInfo {
  std::string_view id;
  std::string_view summary;
};

/// Indexed by Kind.
inline constexpr KindInfo kKinds[] = {
    {"out-of-bounds", "An access lies outside the memory that it may touch"},
    {"use-after-free", "An access is to memory that has been freed"},
    {"invalid-free", "A kernel frees what malloc did not return, or frees it twice"},
    {"leak", "An allocation is never freed"},
    {"uninitialised-read", "A kernel uses a value that nothing has written"},
    {"data-race", "Two threads access the same memory in no defined order, and one writes"},
    {"barrier-divergence", "The threads of a block do not all reach a barrier"},
    {"sync-mask", "The lanes of a warp do not honour a member mask"},
    {"deadlock", "Every warp waits for something that cannot happen"},
    {"fault", "The device stops a kernel"},
    {"stream-race",
     "Work in two streams accesses the same memory in no defined order, and one writes"},
    {"host-race", "The host accesses memory without waiting for the kernel or copy that uses it"},
    {"uninitialised-copy", "Device memory that nothing has written is copied to the host"},
    {"ignored-error", "A CUDA call fails, and the program never looks at the error"},
};

constexpr const KindInfo &infoOf(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

/// Its first two events are the two sides.
constexpr bool isRace(Kind kind) {
  return kind == Kind::Race || kind == Kind::StreamRace || kind == Kind::HostRace;
}

struct Place {
  std::string file = {};
  uint32_t line = 0; ///< 0 if it is not known.
  std::string function = {};
  uint64_t pc = 0; ///< As vxdump shows it. In host code with no line, an offset into its file.
  /// Counts the process's DebugFile records from 1; 0 for none.
  uint32_t debugFile = 0;
  /// The call instructions that the thread is in, innermost first.
  std::vector<uint64_t> calls = {};

  static auto fields(auto &self) {
    return std::tie(self.file, self.line, self.function, self.pc, self.debugFile, self.calls);
  }
};

using Index3 = std::array<uint32_t, 3>;

/// One thing that one thread did.
struct Event {
  std::string action; ///< Such as "write of 4 bytes".
  Place place;
  std::optional<Index3> block = {};
  std::optional<Index3> thread = {};
  /// For the host. vxcheck makes the place of it.
  PortableStack host = {};
  /// vxcheck finds these too.
  std::vector<SourceFrame> callers = {};

  static Event onHost(std::string action, PortableStack stack) {
    return {.action = std::move(action), .place = {}, .host = std::move(stack)};
  }
  static auto fields(auto &self) {
    return std::tie(self.action, self.place, self.block, self.thread, self.host);
  }
};

/// The allocation or variable that a finding is about.
struct Object {
  std::string space;     ///< "global", "shared", "local" or "heap".
  std::string name = {}; ///< Of a variable.
  uint64_t address = 0;
  uint64_t size = 0;
  int64_t offset = 0; ///< Of the access.
  PortableStack allocatedBy = {};
  PortableStack freedBy = {};

  static auto fields(auto &self) {
    return std::tie(self.space, self.name, self.address, self.size, self.offset, self.allocatedBy,
                    self.freedBy);
  }
};

struct Finding {
  Kind kind = Kind::Fault;
  std::string message;
  /// The first is the one at fault. For a race, the second is the other side.
  std::vector<Event> events = {};
  std::optional<Object> object = {};
  std::string hint = {};
  std::string kernel = {};
  /// Of that kernel, and in a race between streams then of the other.
  std::vector<Event> launches = {};

  static auto fields(auto &self) {
    return std::tie(self.kind, self.message, self.events, self.object, self.hint, self.kernel,
                    self.launches);
  }
};

/// It becomes a finding unless the program looks at the error.
struct FailedCall {
  uint64_t thread = 0;
  std::string error;
  /// Whether cudaGetLastError would give it too.
  bool isLastError = false;
  PortableStack stack;

  static auto fields(auto &self) {
    return std::tie(self.thread, self.error, self.isLastError, self.stack);
  }
};

enum class Record : uint32_t {
  Finding,
  Repeats, ///< The index of one of the process's findings, and how many more times it was seen.
  Warning, ///< A text that says what could not be checked.
  Launch,  ///< Empty; one for each launch that was checked.
  SkippedLaunch, ///< The same for one that the user has left out.
  DebugFile,     ///< Of an image, before the first finding in it.
  FailedCall,
  LastErrorRead, ///< The number of a thread.
};

/// "1 byte", "4 bytes"
std::string countOf(uint64_t count, std::string_view noun);
/// "(1,0,0)"
std::string formatIndex(const Index3 &index);
std::string formatAddress(uint64_t address);
/// Such as "the shared variable 'tile' of 256 bytes".
std::string describe(const Object &object);

} // namespace vx::check
