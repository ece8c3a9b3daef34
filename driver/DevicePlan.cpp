#include "driver/DevicePlan.h"

#include "driver/HostCode.h"
#include "driver/ImageCache.h"
#include "driver/ImagePacker.h"
#include "driver/LinkCommands.h"
#include "driver/RelocatableCode.h"
#include "frontend/cuda/CompileCommands.h"
#include "frontend/cuda/CudaVersion.h"
#include "support/tool/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

namespace vx {
namespace {

using llvm::Error;
using llvm::Expected;

void printResources(const isa::Image &image) {
  for (const isa::Kernel &kernel : image.kernels)
    llvm::errs() << "vxcc: kernel '" << llvm::demangle(kernel.name) << "' uses "
                 << kernel.staticSharedBytes << " bytes of shared memory and "
                 << (kernel.hasDynamicStack ? "at least " : "") << kernel.stackBytes
                 << " bytes of stack\n";
}

Error writeImageFile(const Invocation &invocation, const std::string &elf,
                     const DeviceProgram &program, const std::string &output) {
  auto file = readFile(elf);
  if (!file)
    return file.takeError();
  Expected<isa::Image> image = packImage(**file, program);
  if (!image)
    return image.takeError();
  if (invocation.options.reportsResources)
    printResources(*image);
  return writeFile(output, llvm::toStringRef(isa::writeImage(*image)));
}

} // namespace

void DevicePlanner::compileDevice(const std::string &module, const std::string &stem,
                                  const std::string &output) {
  if (options.deviceOutput == DeviceOutput::Image)
    buildImage({module}, compilationOf(module), stem, output);
  else
    addDeviceCompilation({module}, compilationOf(module), output);
}

void DevicePlanner::generateHostCode(const std::string &bitcode, const std::string &object) {
  Command command = hostCodeCommand(invocation.compileSetup());
  append(command, {"-c", "-x", "ir", bitcode, "-o", object});
  jobs.addCommand(command);
}

DeviceCompilation DevicePlanner::compilationOf(const std::string &module) const {
  return [&invocation = invocation, module]() -> Expected<DeviceCode> {
    auto file = readFile(module);
    if (!file)
      return file.takeError();
    return compileDeviceCode(invocation, {**file}, invocation.options.deviceOutput);
  };
}

std::shared_ptr<DeviceProgram>
DevicePlanner::addDeviceCompilation(const Arguments &inputs, const DeviceCompilation &compilation,
                                    const std::string &output) {
  // CMake looks for the words "-arch compute_NN" to learn the default architecture.
  Arguments arguments = {
      "-arch", "compute_" + std::to_string(options.architecture.value_or(kComputeCapability)),
      "-O" + std::to_string(deviceOptLevel(options)),
      "--independent-threads=" + options.independentThreads, "--vortex=" + options.target};
  append(arguments, inputs);
  auto program = std::make_shared<DeviceProgram>();
  jobs.addStep("compile-device", arguments, output, [compilation, program, output]() -> Error {
    Expected<DeviceCode> code = compilation();
    if (!code)
      return code.takeError();
    *program = std::move(code->program);
    return writeFile(output, code->contents);
  });
  return program;
}

void DevicePlanner::buildImage(const Arguments &inputs, const DeviceCompilation &compilation,
                               const std::string &stem, const std::string &image) {
  const std::string object = stem + ".device.o";
  const std::string roots = stem + ".device.roots";
  const std::string elf = stem + ".device.elf";
  const auto program = addDeviceCompilation(inputs, compilation, object);
  const Command link = imageLinkCommand(invocation, object, roots, elf);
  jobs.add({formatCommand(link)}, [link, roots, program]() -> Error {
    if (Error error = writeFile(roots, formatRoots(*program)))
      return error;
    return runCommand(link);
  });
  jobs.addStep("pack-image", {elf}, image, [&invocation = invocation, elf, program, image] {
    return writeImageFile(invocation, elf, *program, image);
  });
}

DeviceCompilation DevicePlanner::linkOf(const Arguments &modules, const Arguments &objects,
                                        const std::shared_ptr<Arguments> &ids) const {
  return [&invocation = invocation, modules, objects, ids]() -> Expected<DeviceCode> {
    auto units = readUnlinkedUnits(objects);
    if (!units)
      return units.takeError();
    for (const std::string &module : modules) {
      auto file = readFile(module);
      if (!file)
        return file.takeError();
      units->push_back({"", module, (*file)->getBuffer().str()});
    }
    std::vector<llvm::MemoryBufferRef> buffers;
    for (const RelocatableUnit &unit : *units) {
      buffers.emplace_back(unit.bitcode, unit.origin);
      ids->push_back(unit.id);
    }
    return compileDeviceCode(invocation, buffers, DeviceOutput::Image);
  };
}

Error DevicePlanner::joinDeviceCode(const std::string &image) {
  const Arguments objects = findStaticInputs(options, options.inputs);
  Arguments modules;
  for (const Input &input : options.inputs)
    if (input.kind == InputKind::Ir)
      modules.push_back(input.text);
  Arguments files = modules;
  append(files, objects);

  std::string entry;
  if (options.cachesImage && !options.isDryRun)
    if (Error error = cachedImagePath(invocation, files).moveInto(entry))
      return error;
  if (!entry.empty() && takeCachedImage(entry, image))
    return Error::success();
  buildImage(files, linkOf(modules, objects, std::make_shared<Arguments>()),
             invocation.workspace.reserveStem("device-link"), image);
  if (!entry.empty())
    jobs.addStep("cache-image", {image}, entry, [image, entry] {
      cacheImage(image, entry);
      return Error::success();
    });
  return Error::success();
}

void DevicePlanner::linkDeviceCode(llvm::ArrayRef<Input> inputs, const std::string &object) {
  const Arguments files = findStaticInputs(options, inputs);
  const std::string stem = invocation.workspace.reserveStem("device-link");
  const std::string image = stem + ".vxbin";
  const std::string bitcode = stem + ".bc";
  const auto ids = std::make_shared<Arguments>();
  buildImage(files, linkOf({}, files, ids), stem, image);
  jobs.addStep("register-image", {image}, bitcode, [&invocation = invocation, image, ids, bitcode] {
    return writeDeviceLinkCode(invocation, image, *ids, bitcode);
  });
  generateHostCode(bitcode, object);
}

} // namespace vx
