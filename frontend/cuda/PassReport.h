// What the plug-in tells vxcc about one of Clang's passes.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace vx {

/// The name by which Clang knows the plug-in, and its arguments.
inline constexpr llvm::StringLiteral kPluginName = "vxcc";
inline constexpr llvm::StringLiteral kReportArgument = "report=";
inline constexpr llvm::StringLiteral kLateTemplatesArgument = "late-templates";

struct Finding {
  enum class Kind : char {
    Error = 'E',         ///< `key` is the same in both passes, and `text` is as Clang prints it.
    Warning = 'W',       ///< The same.
    MissingHeader = 'H', ///< `key` is its name.
    WantedHeader = 'I',  ///< `key` is one of ours that the next run is to include.
    BadPrelude = 'P',    ///< The precompiled prelude cannot be used.
    Repair = 'R',        ///< `key` is the place, and `text` says what was mended there.
    MendedFile = 'M',    ///< `key` is its path, and `text` that of the copy to read instead.
    EarlyTemplate = 'T'  ///< An error lay in a device template that had not been instantiated.
  };

  Kind kind;
  std::string key = "";
  std::string text = "";
};

using PassReport = std::vector<Finding>;

/// Paths may hold any bytes, so each field simply ends with a null.
std::string formatReport(const PassReport &report);
PassReport parseReport(llvm::StringRef text);

} // namespace vx
