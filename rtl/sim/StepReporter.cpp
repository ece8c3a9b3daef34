#include "rtl/sim/StepReporter.h"

#include <utility>

namespace vx::rtl {
namespace {

uint32_t fetch(const Memory &memory, uint64_t pc) {
  using Words = std::array<uint32_t, kLineBytes / isa::kInstructionBytes>;
  const auto words = std::bit_cast<Words>(memory.read(pc - pc % kLineBytes));
  return words[pc % kLineBytes / isa::kInstructionBytes];
}

} // namespace

void StepReporter::retired(uint64_t cycle, const Retirement &retirement) {
  const auto [observer, firstCycle] = launches[retirement.launch];
  const uint64_t since = std::max(firstCycle, std::exchange(idleSince[retirement.core], cycle + 1));
  if (observer == nullptr)
    return;
  isa::Step step{.pc = retirement.pc,
                 .word = fetch(memory, retirement.pc),
                 .mask = retirement.mask,
                 .cycles = cycle + 1 - since};

  model::Lanes<uint64_t> addresses = retirement.firstOperand;
  const std::optional<isa::Instruction> instruction = isa::decode(step.word);
  if (instruction && model::operationOf(instruction->opcode).accessesMemory()) {
    if (!model::operationOf(instruction->opcode).isAtomic())
      for (uint64_t &address : addresses)
        address += instruction->immediate;
    step.addresses = addresses.data();
  }
  observer->executed(step);
}

} // namespace vx::rtl
