// How printf and assert reach the host. A thread claims space by adding its record's size to
// `used`, fills it in, and stores `kind` last. The host formats the records after the launch, also
// after a fault, and zeroes what it has read.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// Records follow the buffer's header, end to end.
struct PrintBuffer {
  uint64_t used;     ///< Bytes claimed. A thread whose claim passes `capacity` traps.
  uint64_t capacity; ///< Bytes that follow the header.
};

enum class PrintKind : uint32_t {
  Unfinished, ///< The kernel stopped while the record was being written.
  Output,     ///< Goes to standard output.
  Assertion,  ///< Goes to standard error; the thread traps next.
};

/// After the record's header come the format, as a string, and then an item for each argument that
/// the format takes, `*` included. A string is its bytes and a NUL, padded to a multiple of 8; a
/// null pointer is the string "(null)". Any other item is 8 bytes: a double, or an integer whose
/// upper half is unspecified if its conversion takes only 32 bits.
struct PrintRecord {
  uint32_t bytes; ///< Of the whole record, a multiple of 8. Stored first.
  PrintKind kind;
};

} // namespace vx::isa
