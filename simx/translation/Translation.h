// What the simulator asks of the translator, and what it gets back. Code is named by its offset in
// its region, so neither depends on where the image is loaded.
#pragma once

#include "isa/instructions/Instruction.h"
#include "simx/translation/Form.h"
#include "simx/translation/Frame.h"

#include <string>
#include <vector>

namespace vx::simx::jit {

enum class Host : uint8_t { Avx2, Avx512, Neon };

/// Whether scattered loads use the host's gather instruction, if it has one, or loop over the
/// lanes.
enum class Gathering : uint8_t { IfQuick, Always, Never };

/// An offset or an index that stands for none.
inline constexpr uint32_t kNone = UINT32_MAX;

/// All that a translation takes for granted, apart from the instructions themselves.
struct Specialization {
  uint32_t regionBytes = 0;
  uint32_t start = 0;
  uint32_t entry = kNone;
  Index3 blockDim{};
  uint32_t stackLog2 = 0;
  bool privateHarts = false;
  /// The image is vxcc's: it has a header, sets no trap vector, and its warps inherit no register.
  bool followsKernelAbi = false;
  Host host = Host::Avx2;
  Gathering gathering = Gathering::IfQuick;

  bool operator==(const Specialization &) const = default;
};

/// What the translator should no longer bet on at an instruction. Each includes those before it.
enum class Caution : uint32_t {
  None,
  Careful,        ///< That lanes do not wrap, or that inactive ones have legal addresses.
  Irregular,      ///< That an access keeps to one window.
  OverwritesSlot, ///< That a store misses the stack slots whose forms are known.
};

/// What runs of a kernel have shown. Each list is sorted.
struct Profile {
  struct Jump {
    uint32_t from, to;
    auto operator<=>(const Jump &) const = default;
  };
  struct Warning {
    uint32_t offset;
    Caution caution;
    auto operator<=>(const Warning &) const = default;
  };

  /// The code to translate; if empty, all that can be reached.
  std::vector<uint32_t> executed;
  std::vector<Jump> jumps;
  std::vector<Warning> warnings;

  bool operator==(const Profile &) const = default;
};

struct Request {
  Specialization specialization;
  Profile profile;
  std::vector<uint32_t> region;
  bool wantsListing = false;
};

/// A register, or from kFirstSlot on a doubleword of the stack, by its height.
using Variable = uint32_t;
inline constexpr Variable kFirstSlot = kArchitecturalRegs;
inline constexpr uint32_t kSlotBytes = 8;

struct Binding {
  Variable variable;
  uint32_t form;
  uint32_t home;
  uint32_t onlyLowWord; ///< The upper half is dead, and the form need not give it.
};

/// A place at which a warp's state is wholly in its frame, and how to read it there.
struct Checkpoint {
  uint64_t callPath; ///< See Warp::callPath.
  uint32_t offset;
  uint32_t firstBinding;
  uint32_t bindingCount;
  uint32_t scope;     ///< The innermost, or kNone.
  uint32_t diverging; ///< A bit for each level that may have inactive lanes.
  uint16_t loaded;    ///< See Pace.
  uint16_t isEntry;   ///< An interpreted warp may come in here.
};

/// One side of a split, or a divergent loop, and the checkpoints of the lanes that are not in it.
struct Scope {
  uint64_t callPath;
  uint32_t parent;
  uint32_t resumeOffset; ///< After the split; kNone for a loop.
  uint32_t otherSide;
  uint32_t after;
};

struct Exit {
  enum Kind : uint32_t {
    Scheduler, ///< Every warp is at its `resume`. This is exit 0.
    Barrier,   ///< The warp is at a barrier other than the usual one. It resumes at `detail`.
    Uncovered, ///< The code ahead was not translated.
    Bet,       ///< A bet on the instruction `culprit` is lost.
    Access,    ///< An address of `culprit` lies outside the window of the site `detail`.
    Refusal,   ///< The routine for `culprit` refused.
  };

  Kind kind;
  uint32_t checkpoint;
  uint32_t culprit;
  uint32_t detail;
};

/// A group of accesses that share one check, or an instruction that a routine does.
struct Site {
  enum Kind : uint8_t {
    Direct,   ///< The window is in shared or global memory.
    StackRow, ///< The window holds heights in the stack.
    Routed,
  };

  uint32_t spanBytes;  ///< From the address that is checked to the end of the last access.
  uint32_t leader;     ///< The offset of the group's first access.
  Caution afterMisses; ///< What to ask for if moving its window does not help.
  isa::Opcode opcode;
  isa::RoundingMode rounding;
  Kind kind;
  Provenance provenance;
  Indexing indexing;
  bool writes;
  bool sparesSlots;   ///< It must not write the translation's `slots`.
  bool isInOwnStacks; ///< Its base lies in lane 0's stack, and stands for each lane's own.
};

struct Translation {
  struct Word {
    uint32_t offset, value;
  };

  /// Why there is none, if so.
  std::string failure;
  Specialization specialization;
  Profile profile;
  /// Every instruction that it depends on.
  std::vector<Word> words;

  std::vector<LanePattern> patterns;
  std::vector<Form> forms;
  std::vector<Binding> bindings;
  std::vector<Checkpoint> checkpoints;
  /// The checkpoints at which the code can be entered.
  std::vector<uint32_t> resumptions;
  std::vector<Scope> scopes;
  std::vector<Exit> exits;
  std::vector<Site> sites;
  /// The heights of the stack slots whose forms are tracked, sorted.
  std::vector<uint32_t> slots;
  uint32_t homeCount = 0;
  uint32_t instructionCount = 0;

  /// Position-independent code and its constants, to be mapped at the start of a page.
  std::string code;
  uint32_t codeEntry = 0;
  std::string listing;

  /// An odd number of cache lines, so that the warps' frames do not share cache sets.
  size_t frameBytes() const {
    return (sizeof(Frame) + homeCount * sizeof(Home) + 63) / 64 * 64 | 64;
  }
};

} // namespace vx::simx::jit
