// Features and targets as users read and write them.
#pragma once

#include "isa/image/Features.h"

#include <optional>
#include <string>
#include <string_view>

namespace vx::isa {

/// Such as "atomics, half conversions".
std::string describe(Features features);

/// The values of vxcc's --vortex. The first is the default.
inline constexpr std::string_view kTargetNames = "native|upstream|upstream+tensor";

std::optional<Features> featuresOfTarget(std::string_view name);

} // namespace vx::isa
