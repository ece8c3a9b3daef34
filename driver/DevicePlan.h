// The jobs that lead from device code to an image, and from an image to a host object.
#pragma once

#include "driver/DeviceCode.h"
#include "driver/Jobs.h"

namespace vx {

/// Compiles device code when its job's turn has come, since only then do its inputs exist.
using DeviceCompilation = std::function<llvm::Expected<DeviceCode>()>;

class DevicePlanner {
public:
  DevicePlanner(Invocation &invocation, JobList &jobs)
      : invocation(invocation), options(invocation.options), jobs(jobs) {}

  /// One module, as far as the options say.
  void compileDevice(const std::string &module, const std::string &stem, const std::string &output);
  /// All inputs into one image, as for -dlink -cubin.
  llvm::Error joinDeviceCode(const std::string &image);
  /// The relocatable code among the inputs into an object that registers its image.
  void linkDeviceCode(llvm::ArrayRef<Input> inputs, const std::string &object);
  void generateHostCode(const std::string &bitcode, const std::string &object);

private:
  DeviceCompilation compilationOf(const std::string &module) const;
  /// Of whole modules, and of the relocatable code in objects, whose ids go to `ids`.
  DeviceCompilation linkOf(const Arguments &modules, const Arguments &objects,
                           const std::shared_ptr<Arguments> &ids) const;
  std::shared_ptr<DeviceProgram> addDeviceCompilation(const Arguments &inputs,
                                                      const DeviceCompilation &compilation,
                                                      const std::string &output);
  void buildImage(const Arguments &inputs, const DeviceCompilation &compilation,
                  const std::string &stem, const std::string &image);

  Invocation &invocation;
  const Options &options;
  JobList &jobs;
};

} // namespace vx
