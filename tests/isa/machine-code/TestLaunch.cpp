#include "tests/isa/machine-code/TestLaunch.h"

#include "isa/instructions/Disassembler.h"

#include <sstream>

namespace vx::test {

isa::Launch TestLaunch::launch() {
  using isa::Dcr;
  code.resize(code.size() + code.size() % 2); // A region is a whole number of doublewords.
  regions = isa::FixedRegions(
      {{kCodeAddress, code.size() * 4, reinterpret_cast<uint8_t *>(code.data()), false},
       {kDataAddress, data.size() * 8, reinterpret_cast<uint8_t *>(data.data()), true}});

  isa::Launch result{.dcrs = {}, .memory = &regions, .imageAddress = kCodeAddress};
  isa::DcrFile &dcrs = result.dcrs;
  dcrs.setAddress(Dcr::StartAddressLow, kCodeAddress);
  dcrs.setAddress(Dcr::KernelEntryLow, kCodeAddress);
  dcrs.setAddress(Dcr::ArgumentsLow, kDataAddress);
  uint32_t step = isa::kWarpLanes;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const auto along = [axis](Dcr x) { return Dcr{static_cast<uint32_t>(x) + axis}; };
    dcrs[along(Dcr::BlockDimX)] = block[axis];
    dcrs[along(Dcr::GridDimX)] = grid[axis];
    dcrs[along(Dcr::ClusterDimX)] = 1;
    dcrs[along(Dcr::WarpStepX)] = step % block[axis];
    step /= block[axis];
  }
  dcrs[Dcr::BlockThreads] = block[0] * block[1] * block[2];
  dcrs[Dcr::SharedBytes] = sharedBytes;
  dcrs[Dcr::StackLog2] = stackLog2;
  dcrs[Dcr::PrivateHarts] = privateHarts ? 1 : 0;
  return result;
}

std::string TestLaunch::listing() const {
  std::ostringstream text;
  uint64_t pc = kCodeAddress;
  for (const uint32_t word : code) {
    text << std::hex << pc << "  " << isa::disassemble(word, pc) << '\n';
    pc += isa::kInstructionBytes;
  }
  return text.str();
}

isa::LaunchEnd runToEnd(isa::Backend &backend, const isa::Launch &launch) {
  std::vector<isa::LaunchEnd> ended;
  backend.submit(launch);
  while (ended.empty())
    backend.advance(ended);
  return ended.front();
}

} // namespace vx::test
