// What the checker, inside the user's program, tells vxcheck.
#pragma once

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
    {"uninitialised-read", "A kernel uses a value from memory that nothing has written"},
    {"data-race", "Two threads access the same memory in no defined order, and one writes"},
    {"barrier-divergence", "The threads of a block do not all reach a barrier"},
    {"sync-mask", "The lanes of a warp do not honour a member mask"},
    {"deadlock", "Every warp waits for something that cannot happen"},
    {"fault", "The device stops a kernel"},
};

constexpr const KindInfo &infoOf(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }

struct Place {
  std::string file;
  uint32_t line = 0; ///< 0 if it is not known.
  std::string function;
  uint64_t pc = 0; ///< As vxdump shows it; 0 in host code.
};

using Index3 = std::array<uint32_t, 3>;

/// One thing that one thread did.
struct Event {
  std::string action; ///< Such as "write of 4 bytes".
  Place place;
  std::optional<Index3> block = {};
  std::optional<Index3> thread = {};
};

/// A return address in the host program.
struct HostFrame {
  std::string module;
  uint64_t offset = 0;
};

/// The allocation or variable that a finding is about.
struct Object {
  std::string space;     ///< "global", "shared", "local" or "heap".
  std::string name = {}; ///< Of a variable.
  uint64_t address = 0;
  uint64_t size = 0;
  int64_t offset = 0; ///< Of the access.
  /// Innermost first.
  std::vector<HostFrame> allocatedBy = {};
  std::vector<HostFrame> freedBy = {};
};

struct Finding {
  Kind kind = Kind::Fault;
  std::string message;
  /// The first is the one at fault. For a race, the second is the other side.
  std::vector<Event> events = {};
  std::optional<Object> object = {};
  std::string hint = {};
  std::string kernel = {};
};

enum class Record : uint32_t {
  Finding,
  Repeats, ///< The index of one of the process's findings, and how many more times it was seen.
  Warning, ///< A text that says what could not be checked.
  Launch,  ///< Empty; one for each launch that was checked.
};

std::string encode(const Finding &finding);
Finding decodeFinding(std::string_view bytes);

/// "1 byte", "4 bytes"
std::string countOf(uint64_t count, std::string_view noun);
/// "(1,0,0)"
std::string formatIndex(const Index3 &index);
std::string formatAddress(uint64_t address);
/// Such as "the shared variable 'tile' of 256 bytes".
std::string describe(const Object &object);

} // namespace vx::check
