#include "runtime/upstream/Hardware.h"

#include "isa/image/FeatureNames.h"
#include "runtime/upstream/Probe.h"
#include "support/Messages.h"
#include "support/Ranges.h"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <stdexcept>

namespace vx::upstream {
namespace {

using isa::Feature;
using isa::Features;

constexpr unsigned kMebibyteLog2 = 20;
constexpr uint32_t kMostWarps = 32;
constexpr uint32_t kUsualBarriers = 8;

struct Requirement {
  uint64_t flag;
  const char *what;
  const char *setting;
};

constexpr Requirement kRequirements[] = {
    {kIs64Bit, "64-bit registers", "configure --xlen=64"},
    {kHasMultiplier, "the extension M", "-DVX_CFG_EXT_M_ENABLE"},
    {kHasFloats, "the extension F", "-DVX_CFG_EXT_F_ENABLE"},
    {kHasDoubles, "the extension D", "-DVX_CFG_EXT_D_ENABLE"},
    {kHasZicond, "Zicond", "-DVX_CFG_EXT_ZICOND_ENABLE"},
    {kHasSharedMemory, "local memory", "-DVX_CFG_LMEM_ENABLE"},
};

constexpr std::pair<Feature, const char *> kFormatSettings[] = {
    {Feature::Tensor, "-DVX_CFG_TCU_FP16_ENABLE"},
    {Feature::TensorTf32, "-DVX_CFG_TCU_TF32_ENABLE"},
    {Feature::TensorInt8, "-DVX_CFG_TCU_INT8_ENABLE"},
    {Feature::TensorInt4, "-DVX_CFG_TCU_INT4_ENABLE"},
};

void append(std::string &list, const char *separator, const std::string &item) {
  list += (list.empty() ? "" : separator) + item;
}

/// All that is wrong is named at once, since building upstream again takes long.
void requireBasics(uint64_t isaFlags, uint32_t lanes, bool hasMmu) {
  std::string lacks;
  std::string settings;
  const auto require = [&](bool isMet, const std::string &what, const char *setting) {
    if (isMet)
      return;
    append(lacks, ", ", what);
    append(settings, ", ", setting);
  };
  for (const auto &[flag, what, setting] : kRequirements)
    require((isaFlags & flag) != 0, what, setting);
  require(lanes == isa::kWarpLanes, formatText("warps of 32 lanes (it has %u)", lanes),
          "-DVX_CFG_NUM_THREADS=32");
  require(!hasMmu, "physical addresses", "no -DVX_CFG_VM_ENABLE");
  if (!lacks.empty())
    throw std::runtime_error("the device lacks " + lacks + "; build upstream with " + settings);
}

} // namespace

Hardware::Hardware(CommandProcessor &processor) {
  const uint64_t word = processor.readWideRegister(Register::DeviceWord);
  const uint64_t flags = processor.readWideRegister(Register::IsaFlags);
  requireBasics(flags, 1U << kLanesField.in(word),
                (processor.readRegister(Register::Features) & kHasMmu) != 0);

  const uint32_t warps = 1U << kWarpsField.in(word);
  hasClusters = kClustersField.in(word) != 0;
  shape.cores =
      1U << (kSocketCoresField.in(word) + kSocketsField.in(word) + kClustersField.in(word));
  shape.warpsPerCore = std::min(warps, kMostWarps);
  shape.barriersPerBlock = kUsualBarriers;
  shape.sharedBytesPerCore = 1U << std::min<unsigned>(kSharedBytesField.in(word),
                                                      std::countr_zero(isa::kSharedWindowBytes));
  harts = uint64_t{shape.cores} * warps * isa::kWarpLanes;

  // The stacks lie at the end of 8 GiB. A smaller memory repeats, so they are at its end too.
  const uint64_t memoryBytes =
      uint64_t{1} << (kBanksField.in(word) + kBankMebibytesField.in(word) + kMebibyteLog2);
  const bool isSmall = memoryBytes < isa::kGlobalMemoryBytes;
  addressLimit = isSmall ? memoryBytes / 4 * 3 : isa::kStackWindowBase;
  stackRoom = isa::kStackTop % std::min(memoryBytes, isa::kGlobalMemoryBytes) - addressLimit;

  const Findings found = probe(processor, shape.cores, (flags & kHasTensorUnit) != 0);
  if (!found.votesSpanWarp)
    throw std::runtime_error("the device's votes and shuffles do not span a warp; build upstream "
                             "with -DVX_CFG_SIMD_WIDTH=32 and -DVX_CFG_NUM_ALU_LANES=32");
  features = found.tensorFormats;
  keepsCounting = found.keepsCounting;

  // Atomics take effect in the last cache, which all cores must therefore share.
  hasAtomicsOnCore = (flags & kHasAtomics) != 0;
  const bool hasOneLastCache =
      shape.cores == 1 || (flags & (hasClusters ? kHasL3 : kHasL2 | kHasL3));
  if (hasAtomicsOnCore && hasOneLastCache)
    features |= Features::of(Feature::Atomics);
  if (shape.cores == 1)
    features |= Features::of(Feature::CoherentLoads);
}

std::string Hardware::whyNotImage(Features needs) const {
  const Features missing = needs - features;
  if (missing.empty())
    return "";
  const std::string problem = "it needs what this device lacks (" + isa::describe(missing) + "); ";
  if (!(missing - isa::kUpstreamFeatures - isa::kTensorFeatures).empty())
    return problem + "compile it with --vortex=upstream";

  std::string settings;
  if (missing.has(Feature::Atomics) && !hasAtomicsOnCore)
    append(settings, " ", "-DVX_CFG_EXT_A_ENABLE");
  if (missing.has(Feature::CoherentLoads))
    append(settings, " ", "-DVX_CFG_NUM_CORES=1 -DVX_CFG_NUM_CLUSTERS=1");
  else if (missing.has(Feature::Atomics) && shape.cores > 1)
    append(settings, " ", hasClusters ? "-DVX_CFG_L3_ENABLE" : "-DVX_CFG_L2_ENABLE");
  const bool lacksFormats = !(missing & isa::kTensorFeatures).empty();
  if (lacksFormats)
    append(settings, " ", "-DVX_CFG_EXT_TCU_ENABLE");
  for (const auto &[format, setting] : kFormatSettings)
    if (missing.has(format))
      append(settings, " ", setting);
  return problem + "build upstream with " + settings +
         (lacksFormats ? ", or compile with --vortex=upstream, which needs no tensor unit" : "");
}

std::string Hardware::whyNotBlock(uint64_t threads, uint64_t sharedBytes) const {
  if (const uint64_t warps = divideUp(threads, isa::kWarpLanes); warps > shape.warpsPerCore)
    return formatText("a block has %" PRIu64 " warps, and a core only %u; build upstream with "
                      "-DVX_CFG_NUM_WARPS=%" PRIu64,
                      warps, shape.warpsPerCore, std::bit_ceil(warps));
  if (sharedBytes > shape.sharedBytesPerCore)
    return formatText("a block needs %" PRIu64 " bytes of shared memory, and a core has %u; build "
                      "upstream with -DVX_CFG_LMEM_LOG_SIZE=%d",
                      sharedBytes, shape.sharedBytesPerCore,
                      static_cast<int>(std::bit_width(sharedBytes - 1)));
  return "";
}

std::string Hardware::whyNotStacks(uint32_t stackLog2) const {
  if (harts << stackLog2 <= stackRoom)
    return "";
  return formatText("its stacks take %u bytes for each of the device's %" PRIu64
                    " threads, and there is room for %" PRIu64
                    " in all; build upstream with a smaller -DVX_CFG_NUM_CORES",
                    1U << stackLog2, harts, stackRoom);
}

} // namespace vx::upstream
