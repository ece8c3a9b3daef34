// A Rust program takes this way, of which the middle row is vxcc's:
//
//   rustc, device pass -> (make-kernels) -> signatures -------------------.
//                              '-> (compile-device) -> ... -> image object -+-> rustc, host pass
//   CUDA and C++ files -> objects ------------------------------------------'
//
// Under Cargo the host pass is Cargo's own, so the objects become a library for it to link.

#include "frontend/rust/vxrustc/RustPlan.h"

#include "driver/LinkCommands.h"
#include "driver/Plan.h"
#include "driver/RelocatableCode.h"
#include "frontend/rust/vxrustc/KernelModule.h"
#include "frontend/rust/vxrustc/Libraries.h"
#include "frontend/rust/vxrustc/Signatures.h"
#include "frontend/rust/vxrustc/SourceView.h"
#include "support/tool/CacheKeys.h"
#include "support/tool/Files.h"
#include "support/tool/MakeRules.h"
#include "support/tool/Report.h"

#include "llvm/Support/FileSystem.h"

#include <cstdlib>

namespace vx::rust {
namespace {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

constexpr StringRef kDeviceFailure =
    "the device side does not compile\n"
    "  note: kernels have `core` and `alloc`; what only the host needs goes under "
    "#[cfg(not(vx_kernel))]";

class RustPlanner {
public:
  RustPlanner(Invocation &invocation, const RustOptions &options, JobList &jobs, Rustc rustc)
      : invocation(invocation), driver(invocation.options), options(options), jobs(jobs),
        rustc(std::move(rustc)), libraries(planLibraries(invocation, jobs, this->rustc)) {}

  Error plan() {
    if (options.onlyPrepares)
      return Error::success();
    stem = invocation.workspace.reserveStem(options.crateName);
    passes = std::make_shared<PassRunner>(stem + ".log");
    // Two libraries of one program may have the same crate name.
    imageSymbol = "__vx_rust_image_" +
                  digest({realPath(options.source), driver.output, options.cargoDirectory});
    signatures = isForCargo() ? joinPath(options.cargoDirectory, options.crateName + ".kernels")
                              : stem + ".kernels";
    showSource();
    KernelModuleJob module = compileDeviceSide();
    if (isForCargo())
      invocation.options.dependencies.directory = makeFolder(".rules");
    Expected<std::vector<Input>> inputs = planLinkerInputs(invocation, jobs);
    if (!inputs)
      return inputs.takeError();
    // Without the object of the device link, which comes first and would mark the others as done.
    module.cudaFiles =
        findStaticInputs(driver, llvm::ArrayRef(*inputs).take_back(driver.inputs.size()));
    jobs.addStep("make-kernels", {module.input}, module.output,
                 [&options = options, module] { return makeKernelModule(options, module); });
    if (driver.goal == Goal::DeviceCode) {
      planDeviceCode(invocation, jobs, module.output, jobs.claim(driver.output));
      return Error::success();
    }

    planDeviceCode(invocation, jobs, module.output, stem + ".vxbin");
    inputs->insert(inputs->begin(),
                   planImageObject(invocation, jobs, stem + ".vxbin", imageSymbol));
    if (isForCargo())
      instructCargo(*inputs);
    else if (driver.goal == Goal::Archive)
      makeStaticLibrary(*inputs);
    else
      link(*inputs);
    return Error::success();
  }

private:
  bool isForCargo() const { return !options.cargoDirectory.empty(); }

  /// Cargo's own rustc could not see through the view.
  void showSource() {
    Arguments folders = driver.includeDirectories;
    folders.push_back(invocation.installation.file("lib/vxcc/rust/modules"));
    const SourceView view(options.source, isForCargo() ? Arguments() : folders, stem + ".view");
    source = view.rustcArguments();
    source.push_back("--crate-name=" + options.crateName);
    jobs.addStep("show-modules", folders, stem + ".view", [view] { return view.create(); });
  }

  std::string makeFolder(StringRef suffix) {
    std::string folder = stem + suffix.str();
    jobs.add({formatCommand({"mkdir", "-p", folder})}, [folder]() -> Error {
      if (const std::error_code code = llvm::sys::fs::create_directories(folder))
        return failure("cannot create '" + folder + "': " + code.message());
      return Error::success();
    });
    return folder;
  }

  /// `complaint` follows rustc's own messages if it fails.
  void addPass(llvm::ArrayRef<Arguments> parts, StringRef complaint = "") {
    // Each side would call unused what only the other uses.
    Command command = {rustc.program,     "--edition=" + options.edition,
                       "-Adead_code",     "-Aunused_imports",
                       "-Aunused_macros", "-Cdebug-assertions=off"};
    if (driver.isQuiet)
      command.emplace_back("-Awarnings");
    for (const Arguments &part : parts)
      append(command, part);
    jobs.add({formatCommand(command)}, [passes = passes, command, complaint]() -> Error {
      Expected<bool> succeeded = passes->run(command);
      if (!succeeded)
        return succeeded.takeError();
      return *succeeded ? Error::success() : failure(complaint);
    });
  }

  static Arguments dependencyFlags(const Dependency &dependency, const std::string &folder) {
    return {dependency.root, "--crate-name=" + dependency.name, "--crate-type=rlib",
            "--cap-lints=allow", "--out-dir=" + folder};
  }

  /// KernelModule.cpp says why rustc must not optimise this.
  KernelModuleJob compileDeviceSide() {
    KernelModuleJob job;
    job.crates = libraries.ownBitcode;
    job.standardCrates = libraries.standardBitcode;
    job.imageSymbol = imageSymbol;
    job.output = stem + ".nvvm.bc";
    job.signatures = signatures;
    job.describesVariables = driver.debugsDevice;

    Arguments flags = libraries.deviceFlags;
    append(flags, {"-Copt-level=0", "-Cno-prepopulate-passes", "-Cpasses=name-anon-globals",
                   "-Aimproper_ctypes_definitions"});
    append(flags, options.flags);
    const std::string folder = makeFolder(".device-crates");
    for (const Dependency &dependency : options.dependencies) {
      addPass({dependencyFlags(dependency, folder),
               flags,
               {"--emit=metadata,llvm-bc,dep-info", "-Cdebuginfo=line-tables-only"}},
              kDeviceFailure);
      append(flags, {"-L" + folder, "--extern=" + dependency.name});
      job.crates.push_back(joinPath(folder, dependency.name + ".bc"));
      makeRules.push_back(joinPath(folder, dependency.name + ".d"));
    }

    job.input = joinPath(folder, options.crateName + ".bc");
    makeRules.push_back(joinPath(folder, options.crateName + ".d"));
    // The signatures come from the debug information.
    addPass(
        {source,
         flags,
         {"--crate-type=rlib", "--emit=llvm-bc,dep-info", "-Cdebuginfo=2", "--out-dir=" + folder}},
        kDeviceFailure);
    return job;
  }

  void compileHostSide(const Arguments &outputFlags) {
    setenv(kSignaturesVariable, signatures.c_str(), /*overwrite=*/1);
    Arguments flags = libraries.hostFlags;
    append(flags, {"-Copt-level=" + driver.optLevel.value_or("2"),
                   driver.hasDebugInfo ? "-Cdebuginfo=2" : "-Cdebuginfo=0"});
    for (const std::string &directory : driver.libraryDirectories)
      flags.push_back("-Ldependency=" + directory);
    append(flags, options.flags);
    append(flags, options.hostFlags);
    const std::string folder = makeFolder(".host-crates");
    for (const Dependency &dependency : options.dependencies) {
      addPass({dependencyFlags(dependency, folder), flags});
      append(flags, {"-L" + folder, "--extern=" + dependency.name});
    }
    addPass({source, outputFlags, flags});
  }

  /// Only rustc knows how to link its standard library, so it gets the rest of vxcc's command.
  void link(llvm::ArrayRef<Input> inputs) {
    Command command = hostLinkCommand(invocation, inputs, "");
    // rustc turns the default libraries off, and the runtime is C++.
    append(command, {"-lstdc++", "-lm", "-lgcc"});
    Arguments flags = {driver.isShared ? "--crate-type=cdylib" : "--crate-type=bin", "-o",
                       outputForTools(jobs.claim(driver.output)), "-Clinker=" + command.front()};
    if (!driver.hasDebugInfo)
      flags.emplace_back("-Cstrip=debuginfo");
    for (const std::string &argument : llvm::drop_begin(command))
      flags.push_back("-Clink-arg=" + argument);
    compileHostSide(flags);
  }

  void makeStaticLibrary(std::vector<Input> inputs) {
    inputs.insert(inputs.begin(), {stem + ".rust.a", InputKind::Linkable});
    compileHostSide({"--crate-type=staticlib", "-o", inputs.front().text});
    planArchive(invocation, jobs, inputs, jobs.claim(driver.output));
  }

  void instructCargo(llvm::ArrayRef<Input> inputs) {
    const std::string library = options.crateName + "_kernels";
    planArchive(invocation, jobs, inputs,
                jobs.claim(joinPath(options.cargoDirectory, "lib" + library + ".a")));
    const std::string runtime = invocation.installation.file("lib");
    Arguments lines = {std::string("rustc-env=") + kSignaturesVariable + "=" + signatures,
                       "rustc-check-cfg=cfg(vx_kernel)",
                       "rustc-link-search=native=" + options.cargoDirectory,
                       "rustc-link-lib=static=" + library};
    for (const std::string &directory : driver.libraryDirectories)
      lines.push_back("rustc-link-search=native=" + directory);
    for (const Input &input : driver.inputs)
      if (input.kind == InputKind::Library)
        lines.push_back("rustc-link-lib=" + input.text);
      else if (input.kind == InputKind::LinkerFlag)
        lines.push_back("rustc-link-arg=-Wl," + input.text);
      else
        lines.push_back("rerun-if-changed=" + input.text);
    append(lines, {"rustc-link-search=native=" + runtime, "rustc-link-lib=static:-bundle=vortex",
                   "rustc-link-lib=stdc++", "rerun-if-changed=" + joinPath(runtime, "libvortex.a"),
                   "rerun-if-changed=" + invocation.installation.file("bin/vxrustc")});

    jobs.addStep("instruct-cargo", makeRules, "-",
                 [lines, makeRules = makeRules, &driver = driver]() -> Error {
                   Arguments files = listDirectory(driver.dependencies.directory);
                   append(files, makeRules);
                   Expected<MakeRule> rule = readMakeRules(files);
                   if (!rule)
                     return rule.takeError();
                   for (const std::string &line : lines)
                     llvm::outs() << "cargo:" << line << '\n';
                   for (const std::string &file : rule->prerequisites)
                     llvm::outs() << "cargo:rerun-if-changed=" << unescapeMakeWord(file) << '\n';
                   return Error::success();
                 });
  }

  Invocation &invocation;
  const Options &driver;
  const RustOptions &options;
  JobList &jobs;
  Rustc rustc;
  Libraries libraries;

  std::string stem;
  std::string imageSymbol;
  std::string signatures;
  /// The arguments that give rustc the user's crate.
  Arguments source;
  /// The files in which rustc lists what the device side read.
  Arguments makeRules;
  std::shared_ptr<PassRunner> passes;
};

} // namespace

Error planRustJobs(Invocation &invocation, const RustOptions &options, JobList &jobs) {
  Expected<Rustc> rustc = findRustc(invocation);
  if (!rustc)
    return rustc.takeError();
  return RustPlanner(invocation, options, jobs, std::move(*rustc)).plan();
}

} // namespace vx::rust
