// The options of vxcc, which are nvcc's and a few of its own.

#include "driver/OptionTable.h"

#include "frontend/cuda/CudaVersion.h"
#include "isa/image/FeatureNames.h"
#include "passes/DeviceCompiler.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"

#include <algorithm>

namespace vx {
namespace {

using enum ValueKind;
using Value = const std::string &;

template <auto Member, auto To = true> void set(Options &options, Value) { options.*Member = To; }
template <auto Member> void store(Options &options, Value value) { options.*Member = value; }
template <auto Member> void collect(Options &options, Value value) {
  (options.*Member).push_back(value);
}
template <auto Member> void inspect(Options &options, Value value) {
  (options.inspection.*Member).push_back(value);
}
template <Goal At> void stop(Options &options, Value = "") {
  options.goal = std::min(options.goal, At);
}
void ignore(Options &, Value) {}

/// Text as a template argument, so that a row can name the flag that it stands for.
template <size_t Size> struct Flag {
  constexpr Flag(const char (&literal)[Size]) { std::ranges::copy(literal, text); }
  char text[Size]{};
};

/// Hands Clang a flag, with the option's value joined to it.
template <auto Member, Flag Name> void pass(Options &options, Value value) {
  (options.*Member).push_back(Name.text + value);
}

template <Flag Name> void addIncludeDirectory(Options &options, Value directory) {
  append(options.preprocessorFlags, {Name.text, directory});
  options.includeDirectories.push_back(directory);
}

template <Flag Suffix> void writeImageAs(Options &options, Value) {
  stop<Goal::DeviceCode>(options);
  options.imageSuffix = Suffix.text;
}

template <bool SkipsSystemHeaders, Goal At> void listDependencies(Options &options, Value) {
  stop<At>(options);
  options.dependencies.isWanted = true;
  options.dependencies.skipsSystemHeaders = SkipsSystemHeaders;
}

void setLanguage(Options &options, Value name) {
  options.language = llvm::StringSwitch<InputKind>(name)
                         .Case("c", InputKind::C)
                         .Case("c++", InputKind::Cxx)
                         .Case("ir", InputKind::Ir)
                         .Default(InputKind::Cuda);
}

void setDeviceOutput(Options &options, Value name) {
  options.deviceOutput = llvm::StringSwitch<DeviceOutput>(name)
                             .Case("nvvm", DeviceOutput::Nvvm)
                             .Case("ir", DeviceOutput::Ir)
                             .Case("asm", DeviceOutput::Assembly)
                             .Default(DeviceOutput::Image);
}

void setRuntime(Options &options, Value name) {
  options.runtime = llvm::StringSwitch<RuntimeLibrary>(name)
                        .Case("shared", RuntimeLibrary::Shared)
                        .Case("none", RuntimeLibrary::None)
                        .Default(RuntimeLibrary::Static);
}

void compileRelocatable(Options &options, Value) {
  stop<Goal::Object>(options);
  options.isRelocatable = true;
}

void writePortableCode(Options &options, Value) {
  stop<Goal::DeviceCode>(options);
  options.deviceOutput = DeviceOutput::Portable;
}

void linkDeviceCode(Options &options, Value) {
  stop<Goal::DeviceLink>(options);
  options.joinsDeviceCode = true;
}

/// The newest that the program was written for counts, as far as the device goes.
void addArchitecture(Options &options, Value text) {
  constexpr unsigned kOldest = 70;
  const llvm::StringRef value = text;
  const llvm::StringRef name = value.contains("arch=") ? value.split("arch=").second : value;
  unsigned number = 0;
  if (!name.split('_').second.take_while(llvm::isDigit).getAsInteger(10, number) &&
      number >= kOldest)
    options.architecture = std::clamp(number, options.architecture.value_or(0), kComputeCapability);
}

void treatAsError(Options &options, Value kind) {
  options.warningFlags.push_back(kind == "all-warnings" ? "-Werror" : "-Werror=" + kind);
}

void disableWarnings(Options &options, Value) {
  options.isQuiet = true;
  options.warningFlags.emplace_back("-w");
}

constexpr OptionRow kSteps[] = {
    {"-o* --output-file", One, "FILE", store<&Options::output>, "Name the output"},
    {"-odir --output-directory", One, "DIR", store<&Options::outputDirectory>,
     "Put outputs that -o does not name in DIR"},
    {"-x* --x", One, "cu|cuda|c|c++|ir", setLanguage, "The language of every source file"},
    {"-c --compile -dw --device-w", None, "", stop<Goal::Object>, "Compile to an object file"},
    {"-cuda --cuda", None, "",
     [](Options &options, Value) {
       stop<Goal::Object>(options);
       options.wrapsObjectInCxx = true;
     },
     "Write C++ that any compiler turns into that object file"},
    {"-dc --device-c", None, "", compileRelocatable, "The same as -c -rdc=true"},
    {"-dlink --device-link", None, "", linkDeviceCode,
     "Link relocatable device code into one host object"},
    {"-lib --lib", None, "", stop<Goal::Archive>, "Make a static library"},
    {"-shared --shared", None, "", set<&Options::isShared>, "Make a shared library"},
    {"-run --run", None, "", stop<Goal::Run>, "Link a program and run it"},
    {"-run-args --run-args", Line, "ARG", collect<&Options::runArguments>, "Arguments for -run"},
    {"-E --preprocess", None, "", stop<Goal::Preprocess>, "Only preprocess"},
    {"--device-only -fvortex-kernel-only", None, "", stop<Goal::DeviceCode>,
     "Write a kernel image (.vxbin)"},
    {"--emit", One, "nvvm|ir|asm|image", setDeviceOutput, "Where --device-only stops"},
    {"-S", None, "",
     [](Options &options, Value) {
       options.deviceOutput = std::min(options.deviceOutput, DeviceOutput::Assembly);
     },
     "The same as --emit=asm"},
    {"-emit-llvm", None, "", set<&Options::deviceOutput, DeviceOutput::Ir>,
     "The same as --emit=ir"},
    {"-cubin --cubin", None, "", writeImageAs<".cubin">, "Write a kernel image named .cubin"},
    {"-fatbin --fatbin", None, "", writeImageAs<".fatbin">, "Write a kernel image named .fatbin"},
    {"-ptx --ptx", None, "", writePortableCode,
     "Write text that cuModuleLoad and cuLink take as PTX"},
    {"--cache-image", None, "", set<&Options::cachesImage>,
     "With -dlink -cubin, keep the image in the cache"},
    {"--host-only -fvortex-launch", None, "", set<&Options::isHostOnly>, "Run the host pass alone"},
    {"--device-image", One, "FILE", store<&Options::deviceImage>,
     "The kernel image that --host-only embeds"},
};

constexpr OptionRow kPreprocessor[] = {
    {"-I* --include-path", List, "DIR", addIncludeDirectory<"-I">, "Search DIR for headers"},
    {"-iquote*", One, "DIR", pass<&Options::preprocessorFlags, "-iquote">,
     "Look in DIR for headers in quotes"},
    {"-isystem* --system-include", List, "DIR", addIncludeDirectory<"-isystem">,
     "Search DIR for system headers"},
    {"-D* --define-macro", List, "NAME[=VALUE]", pass<&Options::preprocessorFlags, "-D">,
     "Define a macro"},
    {"-U* --undefine-macro", List, "NAME", pass<&Options::preprocessorFlags, "-U">,
     "Undefine a macro"},
    {"-include --pre-include", List, "FILE",
     [](Options &options, Value file) { append(options.preprocessorFlags, {"-include", file}); },
     "Include FILE first"},
    {"--precompile", One, "HEADER",
     [](Options &options, Value header) { options.precompiledHeaders.push_back(header); },
     "Include HEADER first in CUDA source, and cache it precompiled"},
    {"-M --generate-dependencies", None, "", listDependencies<false, Goal::Dependencies>,
     "Only write a make rule that lists the headers"},
    {"-MM --generate-nonsystem-dependencies", None, "", listDependencies<true, Goal::Dependencies>,
     "The same, without system headers"},
    {"-MD --generate-dependencies-with-compile", None, "", listDependencies<false, Goal::Link>,
     "Write that rule and compile as well"},
    {"-MMD --generate-nonsystem-dependencies-with-compile", None, "",
     listDependencies<true, Goal::Link>, "The same, without system headers"},
    {"-MF* --dependency-output", One, "FILE",
     [](Options &options, Value file) { options.dependencies.file = file; },
     "Write the rule to FILE"},
    {"-MT* --dependency-target-name", One, "TARGET",
     [](Options &options, Value target) { options.dependencies.target = target; },
     "The rule's target"},
    {"-MP --generate-dependency-targets", None, "",
     [](Options &options, Value) { options.dependencies.hasPhonyTargets = true; },
     "Add an empty rule for each header"},
};

constexpr OptionRow kLanguage[] = {
    {"-std --std", One, "STANDARD", store<&Options::standard>, "The standard; c++17 by default"},
    {"--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda", None, "",
     pass<&Options::cudaFlags, "-D__CUDACC_EXTENDED_LAMBDA__">,
     "Define __CUDACC_EXTENDED_LAMBDA__"},
    {"--expt-relaxed-constexpr -expt-relaxed-constexpr", None, "",
     pass<&Options::cudaFlags, "-D__CUDACC_RELAXED_CONSTEXPR__">,
     "Define __CUDACC_RELAXED_CONSTEXPR__"},
    {"--default-stream -default-stream", One, "legacy|null|per-thread",
     [](Options &options, Value stream) {
       if (stream == "per-thread")
         options.preprocessorFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
     },
     "What stream 0 means"},
    {"-ftemplate-depth --ftemplate-depth", One, "N", pass<&Options::hostFlags, "-ftemplate-depth=">,
     "The deepest template instantiation"},
    {"-ftemplate-backtrace-limit --ftemplate-backtrace-limit", One, "N",
     pass<&Options::hostFlags, "-ftemplate-backtrace-limit=">, "Most instantiations in a message"},
    {"-noeh --no-exceptions", None, "", pass<&Options::hostFlags, "-fno-exceptions">,
     "Compile without exceptions"},
    {"-w --disable-warnings", None, "", disableWarnings, "Print no warnings"},
    {"-Werror --Werror", List, "KIND", treatAsError, "With all-warnings, make warnings errors"},
    {"-Wreorder --Wreorder", None, "", pass<&Options::warningFlags, "-Wreorder">,
     "Warn of member initialisers out of order"},
    {"-Wno-deprecated-declarations --Wno-deprecated-declarations", None, "",
     pass<&Options::warningFlags, "-Wno-deprecated-declarations">, "Allow deprecated names"},
};

constexpr OptionRow kCode[] = {
    {"-O* --optimize", One, "LEVEL", store<&Options::optLevel>,
     "Optimise host code; device code is optimised unless 0"},
    {"-g --debug", None, "", set<&Options::hasDebugInfo>,
     "Host debug information and device line tables"},
    {"-G --device-debug", None, "", set<&Options::debugsDevice>,
     "Unoptimised device code with full debug information"},
    {"-dopt --dopt", One, "on", set<&Options::optimisesDebugCode>, "Optimise in spite of -G"},
    {"-lineinfo --generate-line-info", None, "", set<&Options::hasLineInfo>, "Device line tables"},
    {"-rdc --relocatable-device-code", One, "true|false",
     [](Options &options, Value value) { options.isRelocatable = value == "true"; },
     "Let device code refer to other files"},
    {"--vortex", One, isa::kTargetNames, store<&Options::target>,
     "The device: simx and rtlsim, or also upstream Vortex 3.0"},
    {"--independent-threads", One, "auto|always|never", store<&Options::independentThreads>,
     "Which kernels schedule their lanes independently"},
    {"-use_fast_math --use_fast_math", None, "", pass<&Options::cudaFlags, "-D__USE_FAST_MATH__">,
     "Prefer the faster maths functions"},
    {"-arch --gpu-architecture", One, "ARCH", addArchitecture,
     "From sm_70 to sm_80, set __CUDA_ARCH__; any other gives 800"},
    {"-gencode --generate-code", One, "arch=ARCH,code=CODE", addArchitecture,
     "The same, for the newest of several"},
    {"-ftz --ftz", One, "true|false",
     [](Options &options, Value value) { options.flushesSubnormals = value == "true"; },
     "Take subnormal floats for zero"},
    {"-fmad --fmad", One, "true|false",
     [](Options &options, Value value) {
       options.deviceFlags.emplace_back(value == "true" ? "-ffp-contract=fast"
                                                        : "-ffp-contract=off");
     },
     "Fuse device multiplies with adds"},
    {"-res-usage --resource-usage", None, "", set<&Options::reportsResources>,
     "Print each kernel's shared memory and stack"},
    {"-Xptxas --ptxas-options", Line, "FLAG",
     [](Options &options, Value flag) {
       options.reportsResources |= flag == "-v" || flag == "--verbose";
     },
     "-v means -res-usage; the rest change nothing"},
};

constexpr OptionRow kHost[] = {
    {"-ccbin --compiler-bindir", One, "PATH", store<&Options::hostCompiler>,
     "The compiler for C and C++ files and for linking"},
    {"-Xcompiler --compiler-options", Line, "FLAG", collect<&Options::hostFlags>,
     "Pass FLAG to the host compiler"},
    {"-pg --profile", None, "", pass<&Options::hostFlags, "-pg">, "Instrument host code for gprof"},
    {"-Xlinker --linker-options", Line, "FLAG",
     [](Options &options, Value flag) { options.inputs.push_back({flag, InputKind::LinkerFlag}); },
     "Pass FLAG to the host linker"},
    {"-L* --library-path", List, "DIR", collect<&Options::libraryDirectories>,
     "Search DIR for libraries"},
    {"-l* --library", List, "NAME",
     [](Options &options, Value name) { options.inputs.push_back({name, InputKind::Library}); },
     "Link a library"},
    {"-cudart --cudart", One, "static|shared|none", setRuntime, "How to link the runtime"},
    {"-nodlink --no-device-link", None, "", set<&Options::skipsDeviceLink>,
     "Leave relocatable device code unlinked"},
    {"-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
     "-forward-unknown-to-host-linker --forward-unknown-to-host-linker "
     "-forward-unknown-opts --forward-unknown-opts",
     None, "", set<&Options::forwardsUnknownOptions>, "Pass unknown options to the host compiler"},
};

constexpr OptionRow kInspection[] = {
    {"--list-steps", None, "", set<&Options::query, Query::ListSteps>,
     "Print the names of the device compiler's steps"},
    {"--print-before", List, "STEP", inspect<&Inspection::printBefore>,
     "Print the device code before STEP, or before all"},
    {"--print-after", List, "STEP", inspect<&Inspection::printAfter>,
     "Print the device code after STEP, or after all"},
    {"--print-function", List, "TEXT", inspect<&Inspection::functions>,
     "Print only the functions with TEXT in their names"},
    {"--verify-each", None, "",
     [](Options &options, Value) { options.inspection.verifiesEach = true; },
     "Verify the device code after each step"},
    {"-fdevice-time-trace --fdevice-time-trace", One, "NAME", store<&Options::timeTrace>,
     "Write the time of each step and pass to NAME.json, for Perfetto"},
};

constexpr OptionRow kDriver[] = {
    {"-optf --options-file", List, "FILE", nullptr, "Read more options from FILE, as @FILE does"},
    {"-v --verbose", None, "", set<&Options::isVerbose>, "Print each step before taking it"},
    {"--dryrun -dryrun", None, "", set<&Options::isDryRun>, "Print the steps and take none"},
    {"--keep -keep --save-temps -save-temps", None, "", set<&Options::keepsFiles>,
     "Keep the intermediate files"},
    {"--keep-dir -keep-dir", One, "DIR", store<&Options::keepDirectory>, "Where --keep puts them"},
    {"--list-gpu-arch -arch-ls", None, "", set<&Options::query, Query::ListArchitectures>,
     "Print the virtual architecture"},
    {"--list-gpu-code -code-ls", None, "", set<&Options::query, Query::ListCodes>,
     "Print the real architecture"},
    {"--version -V", None, "", set<&Options::query, Query::Version>, "Print the version"},
    {"--doctor", None, "", set<&Options::query, Query::Doctor>,
     "Check the installation, and run a kernel"},
    {"--help -h", None, "", set<&Options::query, Query::Help>, "Print this text"},
};

// Device code is compiled once, for Vortex, so these choose or tune something that is not there.
constexpr OptionRow kWithoutEffect[] = {
    {"-code --gpu-code", One, "", ignore, ""},
    {"-maxrregcount --maxrregcount -jtd --jump-table-density -Ofc --Ofast-compile", One, "", ignore,
     ""},
    {"-prec-div --prec-div -prec-sqrt --prec-sqrt", One, "true|false", ignore, ""},
    {"-t* --threads -split-compile --split-compile -split-compile-extended "
     "--split-compile-extended",
     One, "", ignore, ""},
    {"-Xcudafe -Xcicc -Xnvlink --nvlink-options -Xfatbin -Xarchive --archive-options", One, "",
     ignore, ""},
    {"-diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error --diag-error "
     "-brief-diag --brief-diagnostics -opt-info --optimization-info",
     One, "", ignore, ""},
    {"-compress-mode --compress-mode -cudadevrt --cudadevrt -frandom-seed --frandom-seed "
     "-static-global-template-stub --static-global-template-stub "
     "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility "
     "-device-stack-protector --device-stack-protector -ldir --libdevice-directory "
     "-target-dir --target-directory -arbin --archiver-binary -idp --input-drive-prefix "
     "-ddp --dependency-drive-prefix -dp --drive-prefix -e --entries -qpp-config --qpp-config",
     One, "", ignore, ""},
    {"-m --machine", One, "|64", ignore, ""},
    {"-m64 --m64 -link --link -lto --lto -dlto --dlink-time-opt "
     "-gen-opt-lto --gen-opt-lto -restrict --restrict "
     "-extra-device-vectorization --extra-device-vectorization -ewp --extensible-whole-program "
     "-keep-device-functions --keep-device-functions -src-in-ptx --source-in-ptx "
     "-no-compress --no-compress -objtemp --objdir-as-tempdir -jobserver --jobserver "
     "-allow-unsupported-compiler --allow-unsupported-compiler -use-local-env --use-local-env "
     "-noprof --dont-use-profile -err-no --display-error-number -no-err-no "
     "--no-display-error-number -nohdinitlist --no-host-device-initializer-list "
     "-nohdmoveforward --no-host-device-move-forward -force-cl-env-setup --force-cl-env-setup "
     "-fdevice-syntax-only --fdevice-syntax-only --no-align-double -astoolspatch "
     "--compile-as-tools-patch -reloc-ptx --relocatable-ptx",
     None, "", ignore, ""},
    {"-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -Wdefault-stream-launch "
     "--Wdefault-stream-launch -Wmissing-launch-bounds --Wmissing-launch-bounds "
     "-Wext-lambda-captures-this --Wext-lambda-captures-this",
     None, "", ignore, ""},
};

constexpr OptionGroup kGroups[] = {
    {"Outputs", kSteps},
    {"Preprocessing", kPreprocessor},
    {"Language and warnings", kLanguage},
    {"Code generation", kCode},
    {"Host compiler and linker", kHost},
    {"Looking into the compiler", kInspection},
    {"Driver", kDriver},
    {"", kWithoutEffect},
};

struct Refusal {
  llvm::StringRef names;
  llvm::StringRef reason;
};

constexpr Refusal kRefusals[] = {
    {"-m32 --m32", "Vortex programs are 64-bit"},
    {"-sanitize --sanitize", "vxcheck checks any program, built with no flag"},
    {"-hls --host-linker-script -aug-hls --augment-host-linker-script",
     "the host link needs no script"},
    {"-optix-ir --optix-ir", "Vortex has no OptiX"},
    {"-ltoir --ltoir", "-dc puts the device code's IR in an object file"},
    {"-r --relocatable-link", "run 'ld -r' on the object files"},
    {"-time --time", "-v prints each step as it starts"},
    {"-clean --clean-targets", "delete the outputs by name"},
};

} // namespace

llvm::ArrayRef<OptionGroup> optionGroups() { return kGroups; }

llvm::StringRef reasonForRefusing(llvm::StringRef name) {
  for (const Refusal &refusal : kRefusals)
    if (llvm::is_contained(llvm::split(refusal.names, ' '), name))
      return refusal.reason;
  return "";
}

void printHelp(llvm::raw_ostream &out) {
  constexpr unsigned kNameColumns = 42;
  out << "Usage: vxcc [OPTION...] FILE...\n\n"
         "Compiles CUDA for the Vortex GPU. Files may be .cu, .cpp, .c, .s, .o, .a and .so, or\n"
         "with --device-only, LLVM IR (.ll and .bc).\n";
  for (const OptionGroup &group : kGroups) {
    if (!group.title.empty())
      out << '\n' << group.title << ":\n";
    for (const OptionRow &row : group.rows) {
      if (row.help.empty())
        continue;
      const llvm::StringRef name = row.names.split(' ').first.rtrim('*');
      out << "  " << llvm::left_justify((name + " " + row.value).str(), kNameColumns) << row.help
          << '\n';
    }
  }
  out << "\nnvcc's other spellings work too. Its options that tune an NVIDIA GPU, such as\n"
         "-maxrregcount, are accepted and change nothing.\n";
}

void printStepNames(llvm::raw_ostream &out) {
  for (const llvm::StringRef name : stepNames())
    out << name << '\n';
}

} // namespace vx
