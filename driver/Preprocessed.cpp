#include "driver/Preprocessed.h"

#include "support/tool/CacheKeys.h"
#include "support/tool/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace vx {

using llvm::StringRef;

llvm::Error joinPreprocessed(const std::string &device, const std::string &host,
                             const std::string &output) {
  auto deviceFile = readFile(device);
  if (!deviceFile)
    return deviceFile.takeError();
  auto hostFile = readFile(host);
  if (!hostFile)
    return hostFile.takeError();

  llvm::StringSet<> entered;
  const auto entersNewFile = [&](StringRef line) {
    return line.starts_with("# 1 \"") && entered.insert(line.rsplit('"').first).second;
  };
  std::string text = (*deviceFile)->getBuffer().str();
  llvm::for_each(llvm::split((*deviceFile)->getBuffer(), '\n'), entersNewFile);
  for (const StringRef line : llvm::split((*hostFile)->getBuffer(), '\n'))
    if (entersNewFile(line))
      text += line.rsplit('"').first.str() + "\"\n";
  text += "#pragma vxcc host_pass " + digest({(*hostFile)->getBuffer().str()}) + "\n";
  return writeFile(output, text);
}

} // namespace vx
