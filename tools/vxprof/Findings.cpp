#include "tools/vxprof/Findings.h"

#include "llvm/Support/FormatVariadic.h"

namespace vx::prof {
namespace {

using llvm::formatv;

struct SpaceWords {
  Space space;
  std::string_view cause;
  const char *nvidiaUnit;
};

constexpr SpaceWords kSpaces[] = {{Space::Global, "scattered global accesses", "sectors"},
                                  {Space::Shared, "bank conflicts", "passes"}};

/// A row that straddles one more line than it must is not worth a warning.
bool isWasteful(uint64_t taken, uint64_t fewest) { return 2 * taken > 3 * fewest; }

void addWaste(const Totals &line, const SpaceWords &words, std::vector<Finding> &findings) {
  const Traffic traffic = line.traffic(words.space);
  const auto [nvidiaTaken, nvidiaFewest] = traffic.nvidia;
  const bool onVortex = isWasteful(traffic.transactions, traffic.fewestTransactions);
  const bool onNvidia = isWasteful(nvidiaTaken, nvidiaFewest);
  if (!onVortex && !onNvidia)
    return;
  const std::string detail =
      formatv("{0:f1} times the fewest transactions; on NVIDIA, {1:f1} times the fewest {2}",
              ratio(traffic.transactions, traffic.fewestTransactions),
              ratio(nvidiaTaken, nvidiaFewest), words.nvidiaUnit);
  if (!onVortex)
    findings.push_back({words.cause, Reach::NvidiaAlone, nvidiaTaken - nvidiaFewest, detail});
  else if (onNvidia)
    findings.push_back({words.cause, Reach::AnyGpu, traffic.excess(), detail});
  else
    findings.push_back({line.vectorParts != 0 ? "vectors moved in parts" : words.cause,
                        Reach::VortexAlone, traffic.excess(), detail});
}

} // namespace

std::vector<Finding> findingsOn(const Totals &line) {
  std::vector<Finding> findings;
  for (const SpaceWords &words : kSpaces)
    addWaste(line, words, findings);
  if (line.instructions != 0 && 2 * line.activeLanes() < isa::kWarpLanes)
    findings.push_back({"idle lanes", Reach::AnyGpu,
                        line.instructions - line.threadInstructions / isa::kWarpLanes,
                        formatv("{0:f1} of {1} are active", line.activeLanes(), isa::kWarpLanes)});

  const auto addStack = [&](std::string_view cause, Reach reach, uint64_t accesses) {
    if (accesses != 0)
      findings.push_back(
          {cause, reach, accesses,
           formatv("{0} access{1} to the stack", accesses, accesses == 1 ? "" : "es")});
  };
  addStack("local variable in memory", Reach::AnyGpu, line.localAccesses);
  // Vortex has 32 integer and 32 float registers, where NVIDIA gives a thread up to 255.
  addStack("spilled registers", Reach::VortexAlone, line.spills() - line.localAccesses);
  return findings;
}

} // namespace vx::prof
