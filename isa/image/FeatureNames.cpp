#include "isa/image/FeatureNames.h"

#include <utility>

namespace vx::isa {
namespace {

constexpr std::pair<Feature, std::string_view> kFeatureNames[] = {
    {Feature::Atomics, "atomics"},
    {Feature::CompareAndSwap, "compare-and-swap"},
    {Feature::HalfConversions, "half conversions"},
    {Feature::SharedAtomics, "atomics in shared memory"},
    {Feature::FullBarriers, "16 barriers that allow early exits"},
    {Feature::Traps, "traps"},
    {Feature::CoherentLoads, "loads that see other cores' stores"},
    {Feature::Tensor, "fp16 and bf16 tensor products"},
    {Feature::TensorTf32, "tf32 tensor products"},
    {Feature::TensorInt8, "8-bit tensor products"},
    {Feature::TensorInt4, "4-bit tensor products"},
};

constexpr std::pair<std::string_view, Features> kTargets[] = {
    {"native", kAllFeatures},
    {"upstream", kUpstreamFeatures},
    {"upstream+tensor", kUpstreamFeatures | kTensorFeatures},
};

} // namespace

std::string describe(Features features) {
  std::string text;
  const auto add = [&](std::string_view name) { text.append(text.empty() ? "" : ", ") += name; };
  for (const auto &[feature, name] : kFeatureNames)
    if (features.has(feature))
      add(name);
  if (!(features - kAllFeatures).empty())
    add("features of a later release");
  return text;
}

std::optional<Features> featuresOfTarget(std::string_view name) {
  for (const auto &[candidate, features] : kTargets)
    if (candidate == name)
      return features;
  return std::nullopt;
}

} // namespace vx::isa
