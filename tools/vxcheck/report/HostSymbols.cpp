#include "tools/vxcheck/report/HostSymbols.h"

#include "support/tool/Files.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace vx::check {
namespace {

using llvm::DILineInfo;

/// The runtime is often linked into the executable, so its frames are known by their names.
bool isInRuntime(const DILineInfo &frame) {
  static const llvm::Regex kEntryPoint("^(vx_|__cuda|cuda[A-Z]|cu[A-Z]|__vx)|(^|[ <])vx::");
  return kEntryPoint.match(frame.FunctionName);
}

bool isInLibrary(const DILineInfo &frame) {
  return isSystemHeader(frame.FileName) || llvm::StringRef(frame.FileName).contains("/cccl/");
}

} // namespace

HostSymbols::HostSymbols() : symbolizer(std::make_unique<llvm::symbolize::LLVMSymbolizer>()) {}
HostSymbols::~HostSymbols() = default;

std::optional<Place> HostSymbols::findCaller(const std::vector<HostFrame> &stack) {
  std::optional<Place> caller;
  // Without a line, a function of some library, such as PyTorch or libc, tells the user nothing.
  llvm::StringRef callerFile;
  for (const auto &[module, offset] : stack) {
    const llvm::StringRef file = llvm::sys::path::filename(module);
    if (file == "libvxcheck.so" || file == "libvortex.so")
      continue;
    if (caller && file != callerFile)
      break;
    // A return address lies just after its call.
    auto frames = symbolizer->symbolizeInlinedCode(
        module, {offset - 1, llvm::object::SectionedAddress::UndefSection});
    if (!frames) {
      llvm::consumeError(frames.takeError());
      continue;
    }
    for (uint32_t index = 0; index < frames->getNumberOfFrames(); ++index) {
      const DILineInfo &frame = frames->getFrame(index);
      // All that the runtime has called, such as a destructor of the standard library, is its own.
      if (isInRuntime(frame)) {
        caller.reset();
      } else if (!caller && !isInLibrary(frame) && frame.FunctionName != DILineInfo::BadString) {
        caller = Place{frame.Line != 0 ? frame.FileName : "", frame.Line, frame.FunctionName,
                       frame.Line != 0 ? 0 : offset};
        callerFile = file;
      }
    }
  }
  return caller && (caller->line != 0 || !callerFile.contains(".so")) ? caller : std::nullopt;
}

} // namespace vx::check
