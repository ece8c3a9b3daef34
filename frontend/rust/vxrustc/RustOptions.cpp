// Takes rustc's options out of the command line, and leaves the rest to vxcc's parser.

#include "frontend/rust/vxrustc/RustOptions.h"

#include "driver/Plan.h"
#include "support/tool/Files.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

namespace vx::rust {
namespace {

using llvm::Error;
using llvm::StringRef;

struct Parsed {
  RustOptions rust;
  /// What vxcc's parser gets.
  Arguments rest;
};

struct Row {
  /// Every spelling, with spaces between. One that ends in '*' may have its value joined to it.
  StringRef names;
  /// What --help calls the value, or "" if there is none. With '|' in it, the only values allowed.
  StringRef value;
  void (*apply)(Parsed &parsed, StringRef name, StringRef value);
  StringRef help;
};

template <auto Member> void store(Parsed &parsed, StringRef, StringRef value) {
  parsed.rust.*Member = value;
}

void passToBoth(Parsed &parsed, StringRef name, StringRef value) {
  append(parsed.rust.flags, {name.str(), value.str()});
}

void addKernels(Parsed &parsed, StringRef, StringRef names) {
  for (const StringRef name : llvm::split(names, ','))
    parsed.rust.kernels.push_back(name.trim().str());
}

/// The device's code generation is not rustc's, so it gets only what changes a program's meaning.
void addCodeOption(Parsed &parsed, StringRef, StringRef option) {
  const bool isForBoth = llvm::is_contained({"debug-assertions", "overflow-checks"}, //
                                            option.split('=').first);
  append(isForBoth ? parsed.rust.flags : parsed.rust.hostFlags, {"-C", option.str()});
}

void addExtern(Parsed &parsed, StringRef, StringRef value) {
  if (const auto [name, path] = value.split('='); path.ends_with(".rs"))
    parsed.rust.dependencies.push_back({name.str(), path.str()});
  else
    append(parsed.rust.hostFlags, {"--extern", value.str()});
}

void setCrateType(Parsed &parsed, StringRef, StringRef type) {
  if (type != "bin")
    parsed.rest.emplace_back(type == "staticlib" ? "-lib" : "-shared");
}

constexpr Row kRows[] = {
    {"--kernels", "NAME,...", addKernels, "Make these functions the kernels, and no others"},
    {"--crate-type", "bin|staticlib|cdylib", setCrateType,
     "Make a program, or the same as -lib or -shared"},
    {"--crate-name", "NAME", store<&RustOptions::crateName>, "The crate's name"},
    {"--edition", "2018|2021|2024", store<&RustOptions::edition>, "2021 by default"},
    {"--cfg", "SPEC", passToBoth, "Set a configuration option on both sides"},
    {"--extern", "NAME=FILE", addExtern,
     "A crate: from its lib.rs for both sides, or built, for the host"},
    {"-C* --codegen", "OPTION", addCodeOption,
     "rustc's; overflow-checks and debug-assertions hold for kernels too"},
    {"-A --allow -W --warn -D --deny -F --forbid", "LINT", passToBoth, "Set a lint's level"},
    {"-Dwarnings -Awarnings", "",
     [](Parsed &parsed, StringRef name, StringRef) { parsed.rust.flags.push_back(name.str()); },
     ""},
    {"-O", "", [](Parsed &parsed, StringRef, StringRef) { parsed.rest.emplace_back("-O3"); }, ""},
    {"-fmad --fmad", "true|false",
     [](Parsed &parsed, StringRef, StringRef value) {
       parsed.rust.fusesMultiplyAdds = value == "true";
       parsed.rest.push_back("-fmad=" + value.str());
     },
     "Let kernels fuse a * b + c, as CUDA does and Rust does not"},
    {"--cargo", "DIR", store<&RustOptions::cargoDirectory>,
     "For build.rs: compile the kernels into DIR, and instruct Cargo"},
    {"--prepare", "", [](Parsed &parsed, StringRef, StringRef) { parsed.rust.onlyPrepares = true; },
     "Only build the libraries that all programs need"},
};

struct Match {
  const Row *row = nullptr;
  StringRef name;
  std::optional<StringRef> value;
};

Match findRow(StringRef argument) {
  for (const Row &row : kRows) {
    for (StringRef name : llvm::split(row.names, ' ')) {
      const bool isJoinable = name.consume_back("*");
      StringRef rest = argument;
      if (argument == name)
        return {&row, name, std::nullopt};
      if (!row.value.empty() && rest.consume_front(name) && (rest.consume_front("=") || isJoinable))
        return {&row, name, rest};
    }
  }
  return {};
}

llvm::Expected<Parsed> takeRustOptions(llvm::ArrayRef<std::string> arguments) {
  Parsed parsed;
  while (!arguments.empty()) {
    const std::string &argument = arguments.consume_front();
    auto [row, name, value] = findRow(argument);
    // To rustc this is a flag, and to vxcc the start of "-O 2".
    if (name == "-O" && !arguments.empty() && arguments.front().size() == 1)
      row = nullptr;
    if (!row) {
      parsed.rest.push_back(argument);
      continue;
    }
    if (!row->value.empty() && !value) {
      if (arguments.empty())
        return failure("'" + argument + "' needs a value");
      value = arguments.consume_front();
    }
    const StringRef text = value.value_or("");
    if (row->value.contains('|') && !is_contained(split(row->value, '|'), text))
      return failure("'" + name + "' takes " + row->value + ", not '" + text + "'");
    row->apply(parsed, name, text);
  }
  return parsed;
}

/// Any file's name gives a name in snake case, as rustc wants, that no library of ours has.
std::string crateNameOf(StringRef source) {
  std::string name;
  for (const char c : llvm::sys::path::stem(source)) {
    if (llvm::isAlnum(c))
      name += llvm::toLower(c);
    else if (!name.empty() && !name.ends_with('_'))
      name += '_';
  }
  const bool isTaken = llvm::is_contained(
      {"alloc", "compiler_builtins", "core", "std", "vortex", "vxk_macro"}, StringRef(name));
  return isTaken || name.empty() || !llvm::isAlpha(name[0]) ? "crate_" + name : name;
}

Error takeSource(CommandLine &line) {
  Arguments sources;
  std::erase_if(line.driver.inputs, [&](const Input &input) {
    const bool isRust = input.kind <= InputKind::Linkable && input.text.ends_with(".rs");
    if (isRust)
      sources.push_back(input.text);
    return isRust;
  });
  if (sources.empty())
    return failure("no .rs file among the inputs\n  note: vxrustc --help lists the options");
  if (sources.size() > 1)
    return failure("'" + sources[0] + "' and '" + sources[1] + "' cannot both be the crate's root" +
                   "\n  note: give only the file that has the other's `mod` line");
  line.rust.source = sources.front();
  if (line.rust.crateName.empty())
    line.rust.crateName = crateNameOf(line.rust.source);
  return Error::success();
}

Error checkCommandLine(const CommandLine &line) {
  const auto &[rust, driver] = line;
  if (llvm::sys::fs::is_directory(rust.source))
    return failure("cannot read '" + rust.source + "': it is a directory");
  if (auto file = readFile(rust.source); !file)
    return file.takeError();
  if (llvm::sys::fs::equivalent(rust.source, driver.output))
    return failure("the output '" + driver.output + "' is also an input");
  if (driver.goal == Goal::Object)
    return failure("Rust's code needs its standard library, so it cannot be one object file\n"
                   "  note: -lib makes a static library, which vxcc can link");
  if (driver.goal < Goal::DeviceCode || driver.goal == Goal::DeviceLink || driver.isHostOnly ||
      driver.dependencies.isWanted)
    return failure("-E, -M, -MD, -dlink and --host-only are for CUDA, and vxrustc has none");
  if (driver.goal == Goal::DeviceCode && !driver.inputs.empty())
    return failure("--device-only takes only the Rust file, not '" + driver.inputs[0].text + "'");
  if (driver.goal != Goal::DeviceCode && driver.deviceOutput != DeviceOutput::Image)
    return failure("--emit, -S and -emit-llvm need --device-only");
  if (llvm::is_contained(rust.kernels, ""))
    return failure("--kernels has an empty name");
  const bool hasFiles = llvm::any_of(
      driver.inputs, [](const Input &input) { return input.kind <= InputKind::Linkable; });
  return hasFiles ? checkOptions(driver) : Error::success();
}

/// Outputs are named after the source, as rustc names them.
std::string defaultOutput(const CommandLine &line) {
  const Options &driver = line.driver;
  const std::string stem = llvm::sys::path::stem(line.rust.source).str();
  if (driver.goal == Goal::DeviceCode)
    return stem + deviceOutputSuffix(driver);
  if (driver.goal == Goal::Archive)
    return "lib" + stem + ".a";
  return driver.isShared ? "lib" + stem + ".so" : stem;
}

} // namespace

llvm::Expected<CommandLine> parseCommandLine(const Arguments &arguments) {
  llvm::Expected<Parsed> parsed = takeRustOptions(arguments);
  if (!parsed)
    return parsed.takeError();
  llvm::Expected<Options> driver = parseOptions(parsed->rest);
  if (!driver)
    return driver.takeError();
  CommandLine line{std::move(parsed->rust), std::move(*driver)};
  if (line.driver.query != Query::None || line.rust.onlyPrepares)
    return line;

  if (Error error = takeSource(line))
    return error;
  if (Error error = checkCommandLine(line))
    return error;
  if (line.driver.output.empty())
    line.driver.output = joinPath(line.driver.outputDirectory, defaultOutput(line));
  return line;
}

void printHelp(llvm::raw_ostream &out) {
  constexpr unsigned kNameColumns = 36;
  auto printRow = [&](const llvm::Twine &option, StringRef help) {
    out << "  " << llvm::left_justify(option.str(), kNameColumns) << help << '\n';
  };
  out << "Usage: vxrustc [OPTION...] MAIN.rs [FILE...]\n\n"
         "Compiles a Rust program and its kernels for the Vortex GPU. The other files may be any\n"
         "that vxcc takes, such as .cu, .o and .a.\n\n";
  printRow("-o FILE", "Name the output");
  printRow("-I DIR", "Search DIR for the modules that MAIN.rs declares");
  printRow("-g", "Host debug information and device line tables");
  printRow("-O0", "Optimise neither side");
  printRow("--device-only", "Write a kernel image (.vxbin)");
  for (const Row &row : kRows)
    if (!row.help.empty())
      printRow(row.names.split(' ').first.rtrim('*') + " " + row.value, row.help);
  out << "\nvxcc's options work too, such as -l, -L, -run, -lineinfo, -v and --keep.\n";
}

} // namespace vx::rust
