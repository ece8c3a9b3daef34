// A loaded image, and what its notes say of each instruction.
#pragma once

#include "isa/image/Image.h"
#include "isa/image/Notes.h"
#include "tools/vxcheck/Finding.h"

#include <functional>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace vx::check {

class Program;

/// One instruction.
struct Site {
  const Program *program = nullptr;
  uint64_t pc = 0;
  /// Differs for all sites that the process ever has.
  uint64_t id = 0;
  uint32_t file = 0;
  uint32_t line = 0;
  /// A bit for each NoteKind that it has.
  uint32_t kinds = 0;
  /// The one variable that the access is meant for, if that is known.
  const isa::Note *variable = nullptr;

  /// Itself if it has a line, or else Program::siteNear, once it has been asked for.
  mutable const Site *nearestWithLine = nullptr;
  /// Its number in the stamps of one launch; see Stamp.h.
  mutable uint64_t numberedInLaunch = 0;
  mutable uint16_t number = 0;

  bool has(isa::NoteKind kind) const { return (kinds >> static_cast<uint32_t>(kind) & 1) != 0; }
  /// Equal for two sites on one line of the source, and without lines only for one site.
  std::pair<uint64_t, uint64_t> sourceKey() const;
  Place place() const;
};

/// A note of something that happens before an instruction. It has a line of its own.
struct Mark {
  const isa::Note &note;
  std::string_view name;
  Site site;
};

class Program {
public:
  /// For code of which nothing is known.
  Program() = default;
  /// Gives a debug file to vxcheck, and returns its number.
  using DebugFileSender = std::function<uint32_t(std::string_view)>;

  Program(std::span<const uint8_t> file, uint64_t address, DebugFileSender sendDebugFile);
  Program(const Program &) = delete;
  Program &operator=(const Program &) = delete;

  const isa::Image &image() const { return contents; }
  uint64_t address() const { return loadAddress; }
  uint64_t linked(uint64_t pc) const { return pc - loadAddress + contents.begin; }
  bool hasNotes() const { return !contents.noteNames.empty(); }
  bool hasLines() const { return !contents.lines.empty(); }

  const Site &siteAt(uint64_t pc) {
    const uint64_t index = indexOf(pc);
    return index < slots.size() && slots[index].site ? *slots[index].site : makeSite(pc);
  }

  /// The site there if it has a line, else the nearest in its function that has one, if any has.
  const Site &siteNear(uint64_t pc);

  /// Null if there are none.
  const std::vector<Mark> *marksAt(uint64_t pc) const {
    const uint64_t index = indexOf(pc);
    return index < slots.size() ? slots[index].marks.get() : nullptr;
  }

  /// Whether a fence there is the one that the compiler puts before the compare-and-swap of
  /// atomicCAS, atomicInc or atomicDec. CUDA promises no such order.
  bool isCompilersFence(uint64_t pc) const { return compilersFences.contains(pc); }

  /// Null if the address is in none.
  const isa::Symbol *functionAt(uint64_t pc) const;
  /// Null if the image lists none there.
  const isa::Kernel *kernelAt(uint64_t pc) const;
  /// The variable of the image that holds the address, if the host can name it.
  const isa::Symbol *variableAt(uint64_t address) const;
  /// A variable's name as its declaration has it.
  std::string nameOf(const isa::Note &variable) const;
  Place placeOf(const Site &site) const;

private:
  static constexpr unsigned kInstructionBytes = 4;

  struct Slot {
    const Site *site = nullptr;
    std::unique_ptr<std::vector<Mark>> marks;
  };

  uint64_t indexOf(uint64_t pc) const { return (pc - loadAddress) / kInstructionBytes; }
  Site blankSite(uint64_t pc) const;
  const Site &makeSite(uint64_t pc);

  isa::Image contents;
  uint64_t loadAddress = 0;
  DebugFileSender sendDebugFile;
  mutable std::once_flag firstPlace;
  mutable uint32_t debugFile = 0;
  /// One for each instruction of the image.
  std::vector<Slot> slots;
  std::unordered_map<uint64_t, Site> sites;
  std::unordered_set<uint64_t> compilersFences;
};

} // namespace vx::check
