#include "runtime/upstream/Probe.h"

#include "isa/backend/DeviceShape.h"
#include "isa/instructions/Instruction.h"
#include "isa/instructions/Tile.h"

#include <stdexcept>
#include <thread>
#include <vector>

namespace vx::upstream {
namespace {

using isa::Dcr;
using isa::Feature;

constexpr uint32_t kDataAddress = isa::kIoEnd;
constexpr uint32_t kCodeAddress = kDataAddress + 0x1000;
constexpr std::chrono::seconds kPatience{120};

struct Format {
  Feature feature;
  isa::Opcode product;
  /// A word of factors that are not zero. A unit without the format gives zeros for them.
  uint32_t factors;
};

constexpr Format kFormats[] = {
    {Feature::Tensor, isa::Opcode::MmaF16, 0x3C003C00},
    {Feature::TensorTf32, isa::Opcode::MmaTf32, 0x0001FC00},
    {Feature::TensorInt8, isa::Opcode::MmaS8, 0x01010101},
    {Feature::TensorInt4, isa::Opcode::MmaS4, 0x11111111},
};

/// The kernel replaces each word with its result.
struct Data {
  uint32_t ballot = 0;
  uint32_t products[std::size(kFormats)]{};
};

std::vector<uint32_t> assemble(bool hasTensorUnit) {
  using enum isa::Opcode;
  constexpr uint8_t kBase = 5;
  constexpr uint8_t kValue = 6;
  std::vector<uint32_t> code;
  const auto emit = [&](const isa::Instruction &instruction) {
    code.push_back(isa::encode(instruction));
  };

  emit({.opcode = Lui, .rd = kBase, .immediate = kDataAddress});
  emit({.opcode = Addi, .rd = kValue, .immediate = 1});
  emit({.opcode = VoteBallot, .rd = kValue, .rs1 = kValue});
  emit({.opcode = Sw, .rs1 = kBase, .rs2 = kValue, .immediate = offsetof(Data, ballot)});
  for (size_t index = 0; hasTensorUnit && index < std::size(kFormats); ++index) {
    const auto offset = static_cast<int32_t>(offsetof(Data, products) + index * sizeof(uint32_t));
    emit({.opcode = Lw, .rd = kValue, .rs1 = kBase, .immediate = offset});
    for (uint8_t number = 0; number < isa::kRegisterCount; ++number) {
      const bool isSum = (isa::tile::maskOf(isa::tile::kC) >> number & 1) != 0;
      emit({.opcode = FmvWX, .rd = number, .rs1 = isSum ? uint8_t{0} : kValue});
    }
    emit({.opcode = kFormats[index].product});
    emit({.opcode = Fsw, .rs1 = kBase, .rs2 = isa::tile::kC[0][0], .immediate = offset});
  }
  emit({.opcode = Wsync});
  emit({.opcode = Tmc});
  return code;
}

void runOneWarp(CommandProcessor &processor, uint32_t cores) {
  isa::DcrFile dcrs;
  dcrs.setAddress(Dcr::StartAddressLow, kCodeAddress);
  dcrs[Dcr::BlockDimX] = dcrs[Dcr::BlockThreads] = isa::kWarpLanes;
  for (const Dcr size : {Dcr::BlockDimY, Dcr::BlockDimZ, Dcr::GridDimX, Dcr::GridDimY,
                         Dcr::GridDimZ, Dcr::ClusterDimX, Dcr::ClusterDimY, Dcr::ClusterDimZ})
    dcrs[size] = 1;

  const auto start = std::chrono::steady_clock::now();
  processor.startLaunch(dcrs);
  while (!processor.hasLaunchEnded()) {
    const auto age = std::chrono::steady_clock::now() - start;
    if (age > kPatience)
      throw std::runtime_error("a first small kernel does not end on the device; build upstream "
                               "with all its units 32 lanes wide");
    std::this_thread::sleep_for(pollingPause(age));
  }
  processor.flushCaches(cores);
}

uint64_t countInstructions(CommandProcessor &processor, uint32_t cores) {
  uint64_t sum = 0;
  for (uint32_t core = 0; core < cores; ++core)
    sum += processor.readCounter(isa::Csr::Minstret, core);
  return sum;
}

template <class T> std::span<uint8_t> bytesOf(std::span<T> objects) {
  return {reinterpret_cast<uint8_t *>(objects.data()), objects.size_bytes()};
}

} // namespace

Findings probe(CommandProcessor &processor, uint32_t cores, bool hasTensorUnit) {
  Data data;
  for (size_t index = 0; hasTensorUnit && index < std::size(kFormats); ++index)
    data.products[index] = kFormats[index].factors;
  std::vector<uint32_t> code = assemble(hasTensorUnit);
  processor.write(kCodeAddress, bytesOf(std::span(code)));
  processor.write(kDataAddress, bytesOf(std::span(&data, 1)));
  runOneWarp(processor, cores);
  processor.read(kDataAddress, bytesOf(std::span(&data, 1)));

  Findings findings;
  findings.votesSpanWarp = data.ballot == UINT32_MAX;
  for (size_t index = 0; index < std::size(kFormats); ++index)
    if (data.products[index] != 0)
      findings.tensorFormats |= isa::Features::of(kFormats[index].feature);

  const uint64_t afterOne = countInstructions(processor, cores);
  runOneWarp(processor, cores);
  findings.keepsCounting = countInstructions(processor, cores) > afterOne + code.size() / 2;
  return findings;
}

} // namespace vx::upstream
