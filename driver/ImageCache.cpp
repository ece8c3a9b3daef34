// An entry is a checksum and an image. Its key covers the inputs' contents, the options that change
// code, and the compiler.

#include "driver/ImageCache.h"

#include "driver/DeviceCode.h"
#include "support/CacheDirectory.h"
#include "support/tool/CacheKeys.h"
#include "support/tool/Files.h"

#include "llvm/Support/Path.h"

namespace vx {

llvm::Expected<std::string> cachedImagePath(const Invocation &invocation, const Arguments &inputs) {
  const Options &options = invocation.options;
  const std::string directory = cacheDirectory();
  if (directory.empty())
    return "";
  const bool hasLines = options.hasDebugInfo || options.debugsDevice || options.hasLineInfo;
  Arguments key = {options.target, options.independentThreads,
                   std::to_string(deviceOptLevel(options)), hasLines ? "lines" : ""};
  for (const char *part : {"bin/vxcc", "lib/vxcc/device.bc", "lib/vxcc/start.o"})
    key.push_back(describeVersion(invocation.installation.file(part)));
  for (const std::string &input : inputs) {
    auto file = readFile(input);
    if (!file)
      return file.takeError();
    // The name shows in the lines of PTX.
    append(key, {hasLines ? input : "", (*file)->getBuffer().str()});
  }
  return prunablePath(directory, key) + ".image";
}

bool takeCachedImage(const std::string &entry, const std::string &output) {
  const auto file = llvm::expectedToOptional(readFile(entry));
  if (!file)
    return false;
  const auto [checksum, image] = (*file)->getBuffer().split('\n');
  return checksum == digest({image.str()}) && !llvm::errorToBool(writeFile(output, image));
}

void cacheImage(const std::string &image, const std::string &entry) {
  const auto file = llvm::expectedToOptional(readFile(image));
  if (!file)
    return;
  const std::string bytes = (*file)->getBuffer().str();
  llvm::consumeError(writeFile(entry, digest({bytes}) + "\n" + bytes));
  pruneCache(llvm::sys::path::parent_path(entry).str());
}

} // namespace vx
