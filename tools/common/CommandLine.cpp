#include "tools/common/CommandLine.h"

#include "driver/Report.h"

#include <cstdlib>

namespace vx::tools {
namespace {

namespace cl = llvm::cl;
using llvm::StringRef;

constexpr int kUsageStatus = 2;

bool takesNextWord(StringRef word) {
  const cl::Option *option = cl::getRegisteredOptions().lookup(word.ltrim('-'));
  return option != nullptr && option->getValueExpectedFlag() == cl::ValueRequired;
}

/// LLVM's parser must not see the program's arguments: it would replace @FILE by the file's words.
int countOwnWords(int argc, char **argv) {
  int count = 1;
  while (count < argc && argv[count][0] == '-' && StringRef(argv[count]) != "--")
    count += takesNextWord(argv[count]) ? 2 : 1;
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

  int first = countOwnWords(argc, argv);
  if (!cl::ParseCommandLineOptions(first, argv, overview, &llvm::errs()))
    std::exit(kUsageStatus);
  if (first < argc && StringRef(argv[first]) == "--")
    ++first;
  if (first == argc) {
    reportOutcome(tool, failure("no program to run\n  usage: " + tool +
                                " [OPTION...] PROGRAM [ARGUMENT...]; --help lists the options"));
    std::exit(kUsageStatus);
  }
  return {argv + first, argv + argc};
}

} // namespace vx::tools
