// Most are nvcc's too. Only those in the table get through, so none can redirect vxcc's work.

#include "runtime/compile/NvrtcOptions.h"

#include <algorithm>

namespace vx::compile {
namespace {

using std::string_view;

enum class Takes { Nothing, Value, JoinedValue };
using enum Takes;

struct Row {
  string_view names;
  Takes takes;
  /// vxcc's option; empty for one that changes nothing here.
  string_view flag = {};
  bool NvrtcOptions::*sets = nullptr;
};

constexpr Row kRows[] = {
    {"-arch --gpu-architecture", Value, "-arch"},
    {"-D --define-macro", JoinedValue, "-D"},
    {"-U --undefine-macro", JoinedValue, "-U"},
    {"-I --include-path", JoinedValue, "-I"},
    {"-include --pre-include", Value, "-include"},
    {"-std --std", Value, "-std"},
    {"-ftz --ftz", Value, "-ftz"},
    {"-fmad --fmad", Value, "-fmad"},
    {"-prec-div --prec-div", Value, "-prec-div"},
    {"-prec-sqrt --prec-sqrt", Value, "-prec-sqrt"},
    {"-dopt --dopt", Value, "-dopt"},
    {"-rdc --relocatable-device-code", Value, "-rdc"},
    {"-dc --device-c", Nothing, "-rdc=true", &NvrtcOptions::isRelocatable},
    {"-dlto --dlink-time-opt", Nothing, "-rdc=true", &NvrtcOptions::wantsLto},
    {"-default-device --device-as-default-execution-space", Nothing, "",
     &NvrtcOptions::defaultsToDevice},
    {"-no-source-include --no-source-include", Nothing, "", &NvrtcOptions::ignoresSourceFolder},
    {"-G --device-debug", Nothing, "-G"},
    {"-lineinfo --generate-line-info", Nothing, "-lineinfo"},
    {"-use_fast_math --use_fast_math", Nothing, "-use_fast_math"},
    {"-w --disable-warnings", Nothing, "-w"},
    {"-dw --device-w -ewp --extensible-whole-program -restrict --restrict -minimal --minimal "
     "-extra-device-vectorization --extra-device-vectorization -device-int128 --device-int128 "
     "-device-float128 --device-float128 -gen-opt-lto --gen-opt-lto -no-cache --no-cache "
     "-err-no --display-error-number -no-err-no "
     "--no-display-error-number -pch --pch",
     Nothing},
    {"-maxrregcount --maxrregcount -Xptxas --ptxas-options -diag-error --diag-error -diag-suppress "
     "--diag-suppress -diag-warn --diag-warn -brief-diag --brief-diagnostics -split-compile "
     "--split-compile -opt-info --optimization-info -version-ident --version-ident "
     "-builtin-move-forward --builtin-move-forward -builtin-initializer-list "
     "--builtin-initializer-list -modify-stack-limit --modify-stack-limit -jtd "
     "--jump-table-density -Ofc --Ofast-compile -pch-dir --pch-dir -frandom-seed --frandom-seed "
     "-fdevice-syntax-only --fdevice-syntax-only -device-stack-protector --device-stack-protector",
     Value},
};

struct Match {
  const Row *row = nullptr;
  string_view value;
};

Match findRow(string_view option) {
  for (const Row &row : kRows) {
    for (string_view names = row.names; !names.empty();) {
      const string_view name = names.substr(0, names.find(' '));
      names.remove_prefix(std::min(names.size(), name.size() + 1));
      if (!option.starts_with(name))
        continue;
      const string_view rest = option.substr(name.size());
      const size_t separator = std::min(rest.find_first_not_of("= "), rest.size());
      if (rest.empty() || (row.takes != Nothing && (separator > 0 || row.takes == JoinedValue)))
        return {&row, rest.substr(separator)};
    }
  }
  return {};
}

bool isArchitecture(string_view value) {
  const size_t digits = value.find('_') + 1;
  return (value.starts_with("sm_") || value.starts_with("compute_")) &&
         value.find_first_of("0123456789") == digits;
}

} // namespace

NvrtcOptions parseNvrtcOptions(std::span<const char *const> given) {
  NvrtcOptions options;
  for (size_t index = 0; index < given.size(); ++index) {
    string_view option = given[index] ? given[index] : "";
    option.remove_prefix(std::min(option.find_first_not_of(' '), option.size()));
    if (option.empty())
      continue;
    auto [row, value] = findRow(option);
    if (row && row->takes != Nothing && value.empty() && index + 1 < given.size() &&
        given[index + 1])
      value = given[++index];
    if (!row || (row->takes != Nothing && value.empty()) ||
        (row->flag == "-arch" && !isArchitecture(value))) {
      options.problem = "nvrtc: error: invalid option '" + std::string(option) + "'\n";
      break;
    }
    if (row->sets)
      options.*row->sets = true;
    if (row->flag == "-arch")
      options.wantsMachineCode = value.starts_with("sm_");
    if (row->flag == "-rdc")
      options.isRelocatable = value == "true";
    if (row->flag.empty())
      continue;
    options.flags.emplace_back(row->flag);
    if (row->takes == Nothing)
      continue;
    // vxcc splits a value at commas, and NVRTC does not.
    std::string &escaped = options.flags.emplace_back();
    for (const char character : value)
      escaped += character == ',' ? "\\," : std::string(1, character);
  }
  return options;
}

} // namespace vx::compile
