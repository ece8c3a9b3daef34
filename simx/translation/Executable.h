// A translation whose code has been mapped. All host threads share it.
#pragma once

#include "simx/translation/Translation.h"

#include <atomic>
#include <memory>
#include <span>

namespace vx::simx::jit {

class Executable {
public:
  /// Throws std::system_error if the process may not map code.
  explicit Executable(Translation translated);
  Executable(const Executable &) = delete;
  Executable &operator=(const Executable &) = delete;
  ~Executable();

  const Translation translation;

  TranslatedCode code() const;
  const void *mapping() const { return memory; }
  Routine routineOf(const Site &site) const;

  /// Whether it was made from these instructions.
  bool matches(const isa::Region &region) const;

  /// The resumptions at which an interpreted warp may come in.
  std::span<const uint32_t> entriesAt(uint64_t offset) const;
  bool hasEntryAt(uint64_t offset) const {
    const uint64_t index = offset / isa::kInstructionBytes;
    return index < isEntry.size() && isEntry[index];
  }
  const Checkpoint &checkpointOf(uint32_t resumption) const {
    return translation.checkpoints[translation.resumptions[resumption]];
  }

  /// An address that the site has used, from which the next launch guesses its window.
  std::atomic<uint64_t> &lastAddressOf(uint32_t site) const { return lastAddresses[site]; }

private:
  void *memory;
  std::vector<bool> isEntry;
  std::vector<uint32_t> entries; ///< By their offsets.
  mutable std::vector<std::atomic<uint64_t>> lastAddresses;
};

} // namespace vx::simx::jit
