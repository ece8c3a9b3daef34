#include "tools/common/CommandLine.h"

#include "support/tool/Report.h"

#include <cstdlib>

namespace vx::tools {
namespace {

namespace cl = llvm::cl;
using llvm::StringRef;

constexpr int kUsageStatus = 2;

[[noreturn]] void refuse(StringRef tool, const llvm::Twine &message) {
  reportOutcome(tool, failure(message));
  std::exit(kUsageStatus);
}

std::string hintFor(StringRef name, const cl::OptionCategory &category) {
  constexpr unsigned kMaxEdits = 2;
  for (const auto &[known, option] : cl::getRegisteredOptions())
    if (llvm::is_contained(option->Categories, &category) && name.edit_distance(known) <= kMaxEdits)
      return "did you mean '--" + known.str() + "'?";
  return "--help lists the options";
}

/// LLVM's parser must not see the program's arguments: it would replace @FILE by the file's words.
/// Nor may it see an unknown option, since it takes any that begins with h for -h.
int countOwnWords(int argc, char **argv, StringRef tool, const cl::OptionCategory &category) {
  int count = 1;
  while (count < argc && argv[count][0] == '-' && StringRef(argv[count]) != "--") {
    const StringRef word = argv[count++];
    const StringRef name = word.ltrim('-').split('=').first;
    const cl::Option *option = cl::getRegisteredOptions().lookup(name == "h" ? "help" : name);
    if (option == nullptr)
      refuse(tool, "unknown option '" + word + "'\n  note: " + hintFor(name, category));
    if (option->getValueExpectedFlag() == cl::ValueRequired && !word.contains('='))
      ++count;
  }
  return std::min(count, argc);
}

} // namespace

std::vector<std::string> parseCommandLine(int argc, char **argv, StringRef tool,
                                          cl::OptionCategory &category, StringRef overview) {
  // Only for the usage line of --help.
  const cl::list<std::string> usage{cl::Positional, cl::desc("[--] PROGRAM [ARGUMENT...]"),
                                    cl::cat(category)};
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([tool](llvm::raw_ostream &out) { out << tool << " " VXCC_VERSION "\n"; });

  int first = countOwnWords(argc, argv, tool, category);
  if (!cl::ParseCommandLineOptions(first, argv, overview, &llvm::errs()))
    std::exit(kUsageStatus);
  if (first < argc && StringRef(argv[first]) == "--")
    ++first;
  if (first == argc)
    refuse(tool, "no program to run\n  usage: " + tool +
                     " [OPTION...] PROGRAM [ARGUMENT...]; --help lists the options");
  return {argv + first, argv + argc};
}

} // namespace vx::tools
