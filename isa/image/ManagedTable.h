// How an image reaches its __managed__ variables, of which all its copies must share one set. Code
// never computes their addresses, but reads them from a table. So a loader can point a copy at the
// variables of another by changing only relocated words. Stored images rely on this layout.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// The name of the variable that is the table. An image without managed variables has none.
inline constexpr char kManagedTable[] = "__vx_managed_variables";

struct ManagedEntry {
  uint64_t address;
  uint64_t size;
};

} // namespace vx::isa
