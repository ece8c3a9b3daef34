// The numbers of the control and status registers. Device code includes this file too.
#pragma once

#include <stdint.h>

namespace vx::isa {

enum class Csr : uint32_t {
#define VX_CSR(name, number, text) name = (number),
#include "isa/instructions/Csr.def"
};

/// The performance counters, whose meaning depends on the class that the host asks for.
inline constexpr uint32_t kFirstCounterCsr = static_cast<uint32_t>(Csr::Mcycle);
inline constexpr uint32_t kLastCounterCsr = kFirstCounterCsr + 31;

} // namespace vx::isa
