// The operators that are known by name.
#pragma once

#include "vxops.h"
#include "vxops/Definition.h"

#include <string_view>

namespace vx::ops {

/// An operator with its description for C.
struct Entry {
  explicit Entry(const Operator &op);

  const Operator &op;
  std::vector<std::vector<const char *>> choices;
  std::vector<vxops_parameter> parameters;
  vxops_operator description;
};

/// Null past the last.
const Entry *entryAt(size_t index);
/// Null if no operator has the name. Of two that a program links, the first has it.
const Entry *findEntry(std::string_view name);

/// Adds a library's operators, or refuses and adds none. Loading it again changes nothing.
void loadOperators(const char *path);

} // namespace vx::ops
