// One launch on a core of the reference model, with no more than upstream Vortex 3.0 has.
#pragma once

#include "isa/model/Lockstep.h"
#include "tests/runtime/upstream/driver/Board.h"

namespace vx::strict {

class Core {
public:
  Core(const Settings &settings, const Memory &memory, const isa::DcrFile &dcrs);

  /// Moves on for a moment, and gives whether the launch has ended.
  bool advance();

  uint64_t instructions = 0;

private:
  static constexpr unsigned kBarriers = 8;

  struct Barrier {
    unsigned arrivals = 0;
    uint32_t waitingSlots = 0;
  };
  /// A barrier instruction waits for all the core's accesses, and holds up half the warps
  /// meanwhile.
  struct Half {
    std::optional<model::Step> barrier;
    unsigned slot = 0;
    uint64_t since = 0;
  };
  struct Block {
    unsigned liveWarps = 0;
    std::array<Barrier, kBarriers> barriers;
  };

  void dispatchBlocks();
  void releaseBarriers();
  void step(unsigned slot);
  void checkExists(const model::Step &step) const;
  void applyLimits(model::ReferenceWarp &warp, const model::Step &step);
  void arrive(model::ReferenceWarp &warp, const model::Step &step);

  const Settings &settings;
  const isa::DeviceShape shape;
  const model::Grid grid;
  model::Lockstep model{shape};
  /// By slot. The warps of one have neighbouring slots.
  std::vector<Block> blocks;
  std::array<Half, 2> halves;
  uint64_t rounds = 0;
  uint64_t lastAccess = 0;
  uint64_t nextBlock = 0;
  uint32_t liveSlots = 0;
  uint32_t waitingSlots = 0;
  /// The core has a single reservation, which the latest lr takes.
  model::ReferenceWarp *reserver = nullptr;
};

} // namespace vx::strict
