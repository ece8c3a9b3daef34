// Chooses the jobs that lead from the inputs to the goal. A CUDA file takes this way:
//
//   device pass -> (compile-device) -> ld.lld -> (pack-image) -.
//   host pass --------------------------------------------------+-> (finish-host) -> clang ->
//   object
//
// With -rdc the device pass's bitcode goes straight into the object, and the upper row runs once,
// at the device link, for all objects together.

#include "driver/Plan.h"

#include "driver/DevicePlan.h"
#include "driver/HostCode.h"
#include "driver/LinkCommands.h"
#include "driver/Preprocessed.h"
#include "driver/RelocatableCode.h"
#include "frontend/cuda/CompileCommands.h"
#include "frontend/cuda/DeviceVariables.h"
#include "frontend/cuda/ForeignToolkit.h"
#include "frontend/cuda/FrontEnd.h"
#include "support/tool/Files.h"
#include "support/tool/MakeRules.h"
#include "support/tool/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <unistd.h>

namespace vx {
namespace {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

std::string replaceSuffix(StringRef path, StringRef suffix) {
  return (path.drop_back(llvm::sys::path::extension(path).size()) + suffix).str();
}

/// The name that -o gives, or else `name` in the output folder.
std::string outputPath(const Options &options, StringRef name) {
  return options.output.empty() ? joinPath(options.outputDirectory, name) : options.output;
}

/// Of a source that is neither CUDA nor IR.
Language languageOf(InputKind kind) {
  if (kind == InputKind::Assembly)
    return Language::Assembly;
  return kind == InputKind::C ? Language::C : Language::Cxx;
}

class Planner {
public:
  Planner(Invocation &invocation, JobList &jobs)
      : invocation(invocation), options(invocation.options), jobs(jobs), device(invocation, jobs) {}

  Error plan() {
    if (options.goal > Goal::Archive)
      return link();
    if (options.goal == Goal::DeviceCode && options.joinsDeviceCode)
      return device.joinDeviceCode(
          jobs.claim(outputPath(options, "a_dlink" + options.imageSuffix)));
    const std::vector<Input> inputs = compileSources();
    if (options.goal == Goal::Archive)
      planArchive(invocation, jobs, inputs, jobs.claim(outputPath(options, "a.a")));
    else if (options.goal == Goal::DeviceLink)
      device.linkDeviceCode(inputs, jobs.claim(outputPath(options, "a_dlink.o")));
    return Error::success();
  }

  Expected<std::vector<Input>> prepareLink() {
    std::vector<Input> inputs = compileSources();
    Expected<bool> hasRelocatableCode = needsDeviceLink();
    if (!hasRelocatableCode)
      return hasRelocatableCode.takeError();
    if (*hasRelocatableCode) {
      const std::string object = invocation.workspace.reserveStem("a_dlink") + ".o";
      device.linkDeviceCode(inputs, object);
      inputs.insert(inputs.begin(), {object, InputKind::Linkable});
    }
    return inputs;
  }

private:
  /// The inputs, with each source's output in its place.
  std::vector<Input> compileSources() {
    if (llvm::any_of(options.inputs, [](const Input &input) { return isSource(input.kind); }))
      hideForeignToolkit();
    std::vector<Input> inputs;
    inputs.reserve(options.inputs.size());
    for (const Input &input : options.inputs)
      inputs.push_back(isSource(input.kind) ? compile(input) : input);
    return inputs;
  }

  void hideForeignToolkit() {
    const Arguments directories = findToolkitDirectories(options);
    if (directories.empty())
      return;
    invocation.toolkitOverlay = invocation.workspace.reserveStem("toolkit") + ".yaml";
    jobs.addStep("hide-toolkit", directories, invocation.toolkitOverlay,
                 [&invocation = invocation, directories] {
                   return writeToolkitOverlay(invocation.installation, directories,
                                              invocation.toolkitOverlay);
                 });
  }

  /// One source file on its way to the goal.
  struct Unit {
    std::string source;
    std::string stem;
    std::string output;
    /// The make rule's file and target, if one is wanted.
    std::string ruleFile;
    std::string ruleTarget;
    /// What the files that go with the object are named after, as GCC names them.
    std::string namesake;
  };

  std::string outputSuffix() const {
    if (options.goal == Goal::DeviceCode)
      return deviceOutputSuffix(options);
    return options.wrapsObjectInCxx ? ".cu.cpp.ii" : ".o";
  }

  Unit makeUnit(const std::string &source) {
    const std::string name = replaceSuffix(llvm::sys::path::filename(source), outputSuffix());
    const std::string &ruleFile = options.dependencies.file;
    Unit unit{source, invocation.workspace.reserveStem(source), "", "", "", ""};
    if (options.goal <= Goal::Preprocess) {
      unit.output = options.output.empty() ? "-" : jobs.claim(options.output);
      unit.ruleTarget = joinPath(options.outputDirectory, name);
    } else if (options.goal <= Goal::Object) {
      unit.output = unit.ruleTarget = unit.namesake = jobs.claim(outputPath(options, name));
    } else {
      unit.output = unit.stem + ".o";
      unit.ruleTarget = outputPath(options, name);
      unit.namesake = outputPath(options, "a") + "-" + name;
    }

    if (options.goal == Goal::Dependencies) {
      unit.ruleFile = ruleFile.empty() ? unit.output : ruleFile;
      unit.output = "/dev/null";
    } else if (const std::string &directory = options.dependencies.directory; !directory.empty()) {
      unit.ruleFile = joinPath(directory, llvm::sys::path::filename(unit.stem) + ".d");
    } else if (options.dependencies.isWanted) {
      unit.ruleFile = ruleFile.empty() ? replaceSuffix(unit.ruleTarget, ".d") : ruleFile;
    }
    return unit;
  }

  Input compile(const Input &input) {
    Unit unit = makeUnit(input.text);
    if (input.kind == InputKind::Cuda && isSpecialFile(unit.source))
      readOnce(unit);
    if (input.kind == InputKind::Ir)
      device.compileDevice(unit.source, unit.stem, unit.output);
    else if (input.kind != InputKind::Cuda)
      compilePlain(unit, input.kind);
    else if (options.goal <= Goal::Preprocess)
      preprocessCuda(unit);
    else
      compileCuda(unit);
    return {unit.output, InputKind::Linkable};
  }

  /// Both passes read the source, and a pipe would serve only one.
  void readOnce(Unit &unit) {
    const std::string pipe = std::exchange(unit.source, unit.stem + ".piped.cu");
    jobs.addStep("read-source", {pipe}, unit.source, [pipe, copy = unit.source]() -> Error {
      auto text = readFile(pipe);
      return text ? writeFile(copy, (*text)->getBuffer()) : text.takeError();
    });
  }

  void compilePlain(const Unit &unit, InputKind kind) {
    Command command = plainCompileCommand(invocation.compileSetup(), languageOf(kind));
    if (options.goal > Goal::Object)
      append(command, plainCoverageFlags(options, unit.namesake));
    if (!unit.ruleFile.empty())
      append(command, dependencyFlags(options.dependencies, unit.ruleFile, unit.ruleTarget));
    append(command,
           {options.goal <= Goal::Preprocess ? "-E" : "-c", unit.source, "-o", unit.output});
    jobs.addCommand(command);
  }

  void preprocessCuda(const Unit &unit) {
    if (options.isHostOnly)
      return runPasses(unit, {{Side::Host, {"-E", "-o", unit.output}}});
    const std::string device = sidePath(unit.stem, Side::Device, ".ii");
    const std::string host = sidePath(unit.stem, Side::Host, ".ii");
    runPasses(unit, {{Side::Device, {"-E", "-o", device}}, {Side::Host, {"-E", "-o", host}}});
    if (options.goal == Goal::Preprocess)
      jobs.addStep(
          "join-preprocessed", {device, host}, unit.output,
          [device, host, output = unit.output] { return joinPreprocessed(device, host, output); });
  }

  void runPasses(const Unit &unit, std::vector<FrontEndPass> passes) {
    FrontEndJob job{unit.source, unit.stem, std::move(passes), options.goal <= Goal::Preprocess};
    Arguments lines;
    Arguments rules;
    for (FrontEndPass &pass : job.passes) {
      if (!unit.ruleFile.empty()) {
        rules.push_back(sidePath(unit.stem, pass.side, ".d"));
        append(pass.flags, dependencyFlags(options.dependencies, rules.back(), unit.ruleTarget));
      }
      lines.push_back(formatCommand(frontEndCommand(invocation.compileSetup(), job, pass)));
    }
    jobs.add(lines, [&invocation = invocation, job] {
      return runFrontEnd(invocation.compileSetup(), job);
    });
    if (rules.empty())
      return;
    jobs.addStep("merge-rules", rules, unit.ruleFile, [&options = options, rules, unit]() -> Error {
      Expected<MakeRule> rule = readMakeRules(rules);
      if (!rule)
        return rule.takeError();
      return writeFile(unit.ruleFile, formatMakeRule(*rule, options.dependencies.hasPhonyTargets));
    });
  }

  void compileCuda(const Unit &unit) {
    const bool hasHostSide = options.goal != Goal::DeviceCode;
    const std::string deviceIr = unit.stem + ".device.bc";
    HostCodeJob host{unit.source, unit.stem + ".host.bc", options.deviceImage, "",
                     unit.stem + ".whole.bc"};
    Arguments common = {"-c", "-emit-llvm"};
    if (options.isRelocatable) {
      host.unitId = makeUnitId(options, unit.source);
      common.push_back("-cuid=" + host.unitId);
    }

    std::vector<FrontEndPass> passes;
    if (hasHostSide) {
      passes.push_back({Side::Host, common});
      if (!options.isHostOnly || !options.deviceImage.empty())
        append(passes.back().flags,
               {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null"});
      append(passes.back().flags, coverageFlags(options, unit.namesake));
      append(passes.back().flags, {"-o", host.input});
    }
    FrontEndPass devicePass{Side::Device, common};
    append(devicePass.flags, {"-o", deviceIr});
    if (!options.isHostOnly)
      passes.push_back(devicePass);
    runPasses(unit, passes);

    if (!hasHostSide)
      return device.compileDevice(deviceIr, unit.stem, unit.output);
    addVariableMatching(unit, {host.input, deviceIr, options.isHostOnly}, devicePass);
    if (options.isRelocatable) {
      host.deviceCode = deviceIr;
    } else if (!options.isHostOnly) {
      host.deviceCode = unit.stem + ".vxbin";
      device.compileDevice(deviceIr, unit.stem, host.deviceCode);
    }
    Arguments inputs = {host.input, host.deviceCode};
    std::erase(inputs, "");
    jobs.addStep("finish-host", inputs, host.output,
                 [&invocation = invocation, host] { return finishHostCode(invocation, host); });
    if (options.wrapsObjectInCxx)
      generateCxx(host.output, unit);
    else
      device.generateHostCode(host.output, unit.output);
  }

  /// nvcc would leave the host's code as source. Ours is compiled already, so it goes as assembly.
  void generateCxx(const std::string &bitcode, const Unit &unit) {
    const std::string assembly = unit.stem + ".s";
    Command command = hostCodeCommand(invocation.compileSetup());
    append(command, {"-S", "-fno-integrated-as", "-fno-addrsig", "-fno-verbose-asm", "-x", "ir",
                     bitcode, "-o", assembly});
    jobs.addCommand(command);
    jobs.addStep("wrap-assembly", {assembly}, unit.output,
                 [assembly, output = unit.output]() -> Error {
                   auto text = readFile(assembly);
                   if (!text)
                     return text.takeError();
                   return writeFile(output, ("asm(R\"vxcc-assembly(\n" + (*text)->getBuffer() +
                                             "\t.text\n)vxcc-assembly\");\n")
                                                .str());
                 });
  }

  void addVariableMatching(const Unit &unit, const VariablesJob &job, FrontEndPass devicePass) {
    // The warnings have been shown.
    append(devicePass.flags, {"-fkeep-persistent-storage-variables", "-w"});
    const FrontEndJob again{unit.source, unit.stem, {std::move(devicePass)}};
    const Arguments files = job.isHostOnly ? Arguments{job.host} : Arguments{job.host, job.device};
    jobs.add({"(match-variables) " + formatCommand(files)}, [&invocation = invocation, job, again] {
      return matchVariables(job, [&] { return runFrontEnd(invocation.compileSetup(), again); });
    });
  }

  Expected<bool> needsDeviceLink() const {
    auto isCuda = [](const Input &input) { return input.kind == InputKind::Cuda; };
    if (options.skipsDeviceLink)
      return false;
    if (options.isRelocatable && llvm::any_of(options.inputs, isCuda))
      return true;
    Arguments files = findStaticInputs(options, options.inputs);
    std::erase_if(files, [](const std::string &file) { return !llvm::sys::fs::exists(file); });
    auto units = readUnlinkedUnits(files);
    if (!units)
      return units.takeError();
    return !units->empty();
  }

  Error link() {
    Expected<std::vector<Input>> inputs = prepareLink();
    if (!inputs)
      return inputs.takeError();
    jobs.addCommand(hostLinkCommand(invocation, *inputs, jobs.claim(programPath(options))));
    return Error::success();
  }

  Invocation &invocation;
  const Options &options;
  JobList &jobs;
  DevicePlanner device;
};

} // namespace

Error planJobs(Invocation &invocation, JobList &jobs) { return Planner(invocation, jobs).plan(); }

void planDeviceCode(Invocation &invocation, JobList &jobs, const std::string &module,
                    const std::string &output) {
  DevicePlanner(invocation, jobs)
      .compileDevice(module, invocation.workspace.reserveStem(module), output);
}

Expected<std::vector<Input>> planLinkerInputs(Invocation &invocation, JobList &jobs) {
  return Planner(invocation, jobs).prepareLink();
}

Input planImageObject(Invocation &invocation, JobList &jobs, const std::string &image,
                      const std::string &symbol) {
  const std::string stem = invocation.workspace.reserveStem("image");
  const std::string bitcode = stem + ".bc";
  jobs.addStep("embed-image", {image}, bitcode, [&invocation, image, symbol, bitcode] {
    return writeImageCode(invocation, image, symbol, bitcode);
  });
  DevicePlanner(invocation, jobs).generateHostCode(bitcode, stem + ".o");
  return {stem + ".o", InputKind::Linkable};
}

void planArchive(Invocation &invocation, JobList &jobs, llvm::ArrayRef<Input> inputs,
                 const std::string &library) {
  Command command = {invocation.installation.tool("llvm-ar"), "qcsL", outputForTools(library)};
  for (const Input &input : inputs)
    if (input.kind == InputKind::Linkable)
      command.push_back(input.text);
  jobs.add({formatCommand(command)}, [command, library] {
    std::ignore = llvm::sys::fs::remove(library);
    return runCommand(command);
  });
}

std::string deviceOutputSuffix(const Options &options) {
  if (options.deviceOutput == DeviceOutput::Image)
    return options.imageSuffix;
  if (options.deviceOutput == DeviceOutput::Portable)
    return ".ptx";
  return options.deviceOutput == DeviceOutput::Assembly ? ".s" : ".ll";
}

std::string programPath(const Options &options) { return outputPath(options, "a.out"); }

Error runProgram(const Options &options) {
  Arguments command = {realPath(programPath(options))};
  append(command, options.runArguments);
  std::vector<char *> argv;
  for (std::string &argument : command)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(argv[0], argv.data());
  return failure("cannot run '" + command[0] + "': " + std::strerror(errno));
}

} // namespace vx
