// Reads a command line by nvcc's rules, which no stock parser has: any option's value may follow a
// space or an '=', a few may be joined to their name, and lists are split at commas.

#include "driver/Options.h"

#include "driver/OptionTable.h"
#include "passes/DeviceCompiler.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

#include <cstdlib>

namespace vx {
namespace {

using llvm::Error;
using llvm::StringRef;

constexpr unsigned kMaxOptionsFileDepth = 16;

constexpr std::pair<StringRef, InputKind> kSuffixes[] = {
    {".cu", InputKind::Cuda},      {".c", InputKind::C},          {".cpp", InputKind::Cxx},
    {".cc", InputKind::Cxx},       {".cxx", InputKind::Cxx},      {".c++", InputKind::Cxx},
    {".C", InputKind::Cxx},        {".s", InputKind::Assembly},   {".S", InputKind::Assembly},
    {".ll", InputKind::Ir},        {".bc", InputKind::Ir},        {".o", InputKind::Linkable},
    {".obj", InputKind::Linkable}, {".lo", InputKind::Linkable},  {".cu_o", InputKind::Linkable},
    {".a", InputKind::Linkable},   {".lib", InputKind::Linkable}, {".so", InputKind::Linkable},
    {".ptx", InputKind::Ir},
};

/// nvcc wants these behind -Xcompiler, but their meaning is plain without it.
constexpr StringRef kHostFlagPrefixes[] = {
    "-f", "-W", "-m", "-g", "-pthread", "-pedantic", "-static", "-rdynamic", "--coverage"};

/// Builds ask for the host compiler's version through nvcc, and name a file that does not exist.
constexpr StringRef kHostQueries[] = {"--version", "-dumpversion", "-dumpfullversion",
                                      "-dumpmachine"};

InputKind kindOfFile(StringRef path, std::optional<InputKind> language) {
  InputKind kind = InputKind::Unknown;
  if (llvm::sys::path::filename(path).contains(".so."))
    kind = InputKind::Linkable;
  for (const auto &[suffix, candidate] : kSuffixes)
    if (path.ends_with(suffix))
      kind = candidate;
  return kind == InputKind::Linkable ? kind : language.value_or(kind);
}

/// Splits at commas, but for those after a backslash, in quotes or brackets, or in a file's name.
Arguments splitList(StringRef list) {
  if (llvm::sys::fs::exists(list))
    return {list.str()};
  Arguments items(1);
  bool isQuoted = false;
  int depth = 0;
  while (!list.empty()) {
    if (list.consume_front("\\,")) {
      items.back() += ',';
      continue;
    }
    const char next = list.front();
    list = list.drop_front();
    isQuoted ^= next == '"';
    depth += StringRef("({").contains(next) - StringRef(")}").contains(next);
    if (next == ',' && !isQuoted && depth == 0)
      items.emplace_back();
    else
      items.back() += next;
  }
  std::erase(items, "");
  return items;
}

Arguments splitValue(ValueKind kind, StringRef value) {
  if (kind == ValueKind::One)
    return {value.str()};
  if (kind == ValueKind::List)
    return splitList(value);
  Arguments words;
  for (const std::string &item : splitList(value))
    append(words, splitWords(item));
  return words;
}

struct Match {
  const OptionRow *row = nullptr;
  StringRef name;
  std::optional<StringRef> value;
};

void forEachSpelling(llvm::function_ref<void(const OptionRow &, StringRef)> visit) {
  for (const OptionGroup &group : optionGroups())
    for (const OptionRow &row : group.rows)
      for (const StringRef spelling : llvm::split(row.names, ' '))
        visit(row, spelling);
}

/// The longest name that fits wins, so -lineinfo is no library.
Match findOption(StringRef argument) {
  Match best;
  forEachSpelling([&](const OptionRow &row, StringRef name) {
    const bool isJoinable = name.consume_back("*");
    StringRef rest = argument;
    if (name.size() <= best.name.size() || !rest.consume_front(name))
      return;
    if (rest.empty())
      best = {&row, name, std::nullopt};
    else if (row.kind != ValueKind::None && (rest.consume_front("=") || isJoinable))
      best = {&row, name, rest};
  });
  return best;
}

Error unknownOption(StringRef argument) {
  StringRef nearest;
  unsigned leastDistance = 3;
  forEachSpelling([&](const OptionRow &, StringRef name) {
    const unsigned distance = argument.split('=').first.edit_distance(name);
    if (distance < leastDistance && name.size() > 4) {
      leastDistance = distance;
      nearest = name.rtrim('*');
    }
  });
  const std::string hint = nearest.empty() ? "-Xcompiler passes an option to the host compiler"
                                           : "did you mean '" + nearest.str() + "'?";
  return failure("unknown option '" + argument + "'\n  note: " + hint);
}

class Parser {
public:
  Error parse(llvm::ArrayRef<std::string> arguments, unsigned depth = 0) {
    while (!arguments.empty()) {
      const std::string &argument = arguments.consume_front();
      if (Error error = parseArgument(argument, arguments, depth))
        return error;
    }
    return Error::success();
  }

  llvm::Expected<Options> finish() {
    if (!unknownOptions.empty() && !options.forwardsUnknownOptions)
      return unknownOption(unknownOptions.front());
    append(options.hostFlags, unknownOptions);
    if (options.query == Query::None &&
        std::ranges::find_first_of(options.hostFlags, kHostQueries) != options.hostFlags.end())
      options.query = Query::HostCompiler;
    for (Input &input : options.inputs)
      if (input.kind == InputKind::Unknown)
        input.kind = kindOfFile(input.text, options.language);
    return std::move(options);
  }

private:
  Error parseArgument(StringRef argument, llvm::ArrayRef<std::string> &rest, unsigned depth) {
    if (argument.starts_with("@"))
      return parseFile(argument.drop_front().str(), depth);
    if (!argument.starts_with("-") || argument == "-") {
      if (!argument.empty())
        options.inputs.push_back({argument.str()});
      return Error::success();
    }
    if (const StringRef reason = reasonForRefusing(argument); !reason.empty())
      return failure("'" + argument + "' is not supported: " + reason);

    Match match = findOption(argument);
    if (!match.row || isHostSpelling(match, rest)) {
      forward(argument);
      return Error::success();
    }
    if (match.row->kind == ValueKind::None) {
      match.row->apply(options, "");
      return Error::success();
    }
    if (!match.value && rest.empty())
      return failure("'" + argument + "' needs a value");
    return applyValue(match, match.value ? *match.value : StringRef(rest.consume_front()), depth);
  }

  /// -O and -Werror take a value in nvcc and none in GCC, and build files use both forms.
  static bool isHostSpelling(const Match &match, llvm::ArrayRef<std::string> rest) {
    const StringRef next = rest.empty() ? "-" : StringRef(rest.front());
    if (match.name == "-O")
      return !match.value && !(next.size() == 1 && llvm::isDigit(next[0]));
    if (match.name == "-Werror")
      return !match.value && (next.starts_with("-") || next.contains('.'));
    return false;
  }

  void forward(StringRef argument) {
    auto isPrefix = [&](StringRef prefix) { return argument.starts_with(prefix); };
    if (argument.consume_front("-Wl,"))
      for (const StringRef flag : llvm::split(argument, ','))
        options.inputs.push_back({flag.str(), InputKind::LinkerFlag});
    else if (argument == "-O" || llvm::any_of(kHostFlagPrefixes, isPrefix))
      options.hostFlags.push_back(argument.str());
    else
      unknownOptions.push_back(argument.str());
  }

  Error applyValue(const Match &match, StringRef value, unsigned depth) {
    const StringRef choices = match.row->value;
    if (choices.contains('|') && (value.empty() || !is_contained(split(choices, '|'), value)))
      return failure("'" + match.name + "' takes " + choices.ltrim('|') + ", not '" + value + "'");
    for (const std::string &item : splitValue(match.row->kind, value)) {
      if (match.row->apply)
        match.row->apply(options, item);
      else if (Error error = parseFile(item, depth))
        return error;
    }
    return Error::success();
  }

  Error parseFile(const std::string &path, unsigned depth) {
    if (depth == kMaxOptionsFileDepth)
      return failure("options files are nested more than " + llvm::Twine(depth) + " deep at '" +
                     path + "'");
    auto file = readFile(path);
    if (!file)
      return file.takeError();
    StringRef text = (*file)->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    return parse(splitWords(text), depth + 1);
  }

  Options options;
  Arguments unknownOptions;
};

Arguments flagsFromEnvironment(const char *variable) {
  const char *flags = std::getenv(variable);
  return splitWords(flags ? flags : "");
}

Error checkInput(const Options &options, const Input &input) {
  const std::string &path = input.text;
  if (input.kind == InputKind::Library || input.kind == InputKind::LinkerFlag)
    return Error::success();
  if (path == "-" && input.kind != InputKind::Ir)
    return failure("only LLVM IR (-x ir) can be read from the standard input");
  if (path != "-" && !options.isDryRun) {
    if (const std::error_code code = access(path, llvm::sys::fs::AccessMode::Exist))
      return failure("cannot read '" + path + "': " + code.message());
    if (llvm::sys::fs::is_directory(path))
      return failure("cannot read '" + path + "': it is a directory");
  }
  if (input.kind == InputKind::Unknown)
    return failure("cannot tell the language of '" + path + "' from its name\n" +
                   "  note: -x cu says that it is CUDA");

  const bool hasDeviceCode = input.kind == InputKind::Cuda || input.kind == InputKind::Ir;
  if (options.goal == Goal::DeviceCode && options.joinsDeviceCode) {
    const bool isCompiled = input.kind == InputKind::Ir || input.kind == InputKind::Linkable;
    return isCompiled
               ? Error::success()
               : failure("'" + path + "' must be compiled with -dc or -ptx before this link");
  }
  if (options.goal == Goal::DeviceCode && !hasDeviceCode)
    return failure("'" + path + "' is neither CUDA, PTX nor LLVM IR, so it has no device code");
  if (options.goal != Goal::DeviceCode && input.kind == InputKind::Ir)
    return failure("'" + path + "' is " + (path.ends_with(".ptx") ? "PTX" : "LLVM IR") +
                   ", which needs --device-only");
  if (options.goal <= Goal::Object && input.kind == InputKind::Linkable)
    warn("'" + path + "' is unused, since nothing is linked");
  return Error::success();
}

} // namespace

Arguments splitWords(StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

bool isSource(InputKind kind) { return kind > InputKind::Unknown && kind < InputKind::Linkable; }

llvm::Expected<Options> parseOptions(const Arguments &arguments) {
  Parser parser;
  for (const Arguments &part : {flagsFromEnvironment("NVCC_PREPEND_FLAGS"), arguments,
                                flagsFromEnvironment("NVCC_APPEND_FLAGS")})
    if (Error error = parser.parse(part))
      return error;
  return parser.finish();
}

Error checkOptions(const Options &options) {
  for (const Input &input : options.inputs)
    if (Error error = checkInput(options, input))
      return error;

  auto count = [&](auto isCounted) {
    return llvm::count_if(options.inputs, [&](const Input &in) { return isCounted(in.kind); });
  };
  const auto sources = count(isSource);
  const auto objects = count([](InputKind kind) { return kind == InputKind::Linkable; });
  const auto libraries = count([](InputKind kind) { return kind == InputKind::Library; });
  const bool makesOneImage = options.goal == Goal::DeviceCode && options.joinsDeviceCode;
  const bool linksNothing = options.goal <= Goal::Object && !makesOneImage;
  if (sources == 0 && (linksNothing || objects + libraries == 0))
    return failure("no input files\n  note: vxcc --help lists the options");
  if (linksNothing && sources > 1 && !options.output.empty())
    return failure("-o names one file, but each of " + llvm::Twine(sources) +
                   " sources makes its own");
  if (sources > 1 && !options.dependencies.file.empty() && options.dependencies.isWanted)
    return failure("-MF names one file, but each of " + llvm::Twine(sources) +
                   " sources makes its own");
  if (options.goal >= Goal::Run && llvm::is_contained(options.hostFlags, "-static"))
    return failure("-static is not supported: a program loads its Vortex backend at run time");
  if (options.isHostOnly && options.goal == Goal::DeviceCode)
    return failure("--host-only and --device-only exclude each other");
  if (options.isHostOnly && options.isRelocatable)
    return failure("--host-only and -rdc=true exclude each other");
  if (!options.deviceImage.empty() && !options.isHostOnly)
    return failure("--device-image needs --host-only");
  if (options.deviceOutput != DeviceOutput::Image && options.goal != Goal::DeviceCode)
    return failure("--emit, -S and -emit-llvm need --device-only");
  return checkStepNames(options.inspection);
}

} // namespace vx
