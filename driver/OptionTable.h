// Every option as a row: its names, the value it takes, its effect and its line in --help.
#pragma once

#include "driver/Options.h"

#include "llvm/ADT/StringRef.h"

namespace vx {

enum class ValueKind {
  None,
  One,  ///< Follows '=' or is the next argument.
  List, ///< The same, split at commas.
  Line, ///< A list whose items are split again into words, as a shell would.
};

struct OptionRow {
  /// Every spelling, with spaces between. One that ends in '*' may have its value joined to it.
  llvm::StringRef names;
  ValueKind kind;
  /// What --help calls the value. With '|' in it, the only values allowed.
  llvm::StringRef value;
  /// Called once for each item of a list.
  void (*apply)(Options &options, const std::string &value);
  /// Empty for an option that changes nothing on Vortex.
  llvm::StringRef help;
};

struct OptionGroup {
  llvm::StringRef title;
  llvm::ArrayRef<OptionRow> rows;
};

llvm::ArrayRef<OptionGroup> optionGroups();

/// Why one of nvcc's options cannot be had, or "" if `name` is not such an option.
llvm::StringRef reasonForRefusing(llvm::StringRef name);

void printHelp(llvm::raw_ostream &out);
void printStepNames(llvm::raw_ostream &out);

} // namespace vx
