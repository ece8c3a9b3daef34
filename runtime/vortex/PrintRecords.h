// Formats the records that printf and assert leave in the print buffer (isa/image/PrintBuffer.h).
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace vx {

struct PrintedText {
  std::string output;
  std::string assertions;
};

/// A faulty kernel may have written anything here, so nothing in `records` is trusted.
PrintedText formatPrintRecords(std::span<const uint8_t> records);

} // namespace vx
