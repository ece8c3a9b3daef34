// A range of the host's address space. Its pages cost nothing until they are touched.
#pragma once

#include <cstdint>

namespace vx {

uint64_t hostPageBytes();

class HostMapping {
public:
  enum class Kind {
    Inaccessible, ///< Only keeps the host from using the addresses.
    Private,
    Mirrorable ///< Can be made to appear at a second address.
  };

  HostMapping() = default;
  /// Is empty if the host refuses.
  HostMapping(uint64_t size, Kind kind, uint64_t alignment = 1);
  /// Inaccessible, and empty if any of the addresses is in use.
  static HostMapping reserveAt(uint64_t address, uint64_t size);
  /// Shows a part of an open file, and can be mirrored.
  static HostMapping ofFile(int file, uint64_t offset, uint64_t size);
  HostMapping(HostMapping &&other) noexcept { *this = static_cast<HostMapping &&>(other); }
  HostMapping &operator=(HostMapping &&other) noexcept;
  ~HostMapping();

  explicit operator bool() const { return start != nullptr; }
  uint8_t *data() const { return start; }
  uint64_t address() const { return reinterpret_cast<uint64_t>(start); }
  uint64_t size() const { return bytes; }

  /// Makes whole pages of an inaccessible mapping private memory.
  bool makeAccessible(uint64_t offset, uint64_t size) const;
  /// Returns whole pages to the system. They read as zeros afterwards.
  void discard(uint64_t offset, uint64_t size) const;
  /// Says that a range will be used densely, so that it takes fewer page faults.
  void preferHugePages(uint64_t offset, uint64_t size) const;
  /// Makes the same bytes appear in `target`, from the offset on.
  bool mirrorInto(const HostMapping &target, uint64_t offset) const;
  /// Puts private pages in the place of whatever is there.
  void replaceWithZeros(uint64_t offset, uint64_t size) const;

private:
  uint8_t *start = nullptr;
  uint64_t bytes = 0;
};

} // namespace vx
