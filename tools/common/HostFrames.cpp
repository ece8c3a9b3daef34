#include "tools/common/HostFrames.h"

#include "support/tool/Files.h"
#include "tools/common/Sources.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace vx::tools {
namespace {

using llvm::StringRef;

bool isOurModule(StringRef path) {
  static const llvm::Regex kNames("^lib(vortex|vxcheck|vxops)\\.so");
  return kNames.match(llvm::sys::path::filename(path));
}

/// Our libraries may be linked into the executable, so their frames are also known by their names.
bool isOurFunction(const SourceFrame &frame) {
  static const llvm::Regex kNames(
      "^(vx_|vxops|__cuda|__vx|cu(da|blas|fft|rand)?[A-Z])|(^|[ <])vx::|__device_stub__");
  return kNames.match(frame.function);
}

bool isInHeaderLibrary(const SourceFrame &frame) {
  return isSystemHeader(frame.file) || StringRef(frame.file).contains("/cccl/");
}

std::string withoutRustHash(StringRef function) {
  static const llvm::Regex kHash("::h[0-9a-f]{16}$");
  return kHash.sub("", function);
}

/// Python itself, and what is installed for it.
bool isOfPython(StringRef path) {
  static const llvm::Regex kPaths(
      "^<frozen "
      "|/(site|dist)-packages/|/lib(64)?/python3|/(lib)?python[0-9.]*(\\.so[0-9.]*)?$|/libffi|/"
      "(torch_vortex|triton_vortex|tilelang_vortex|python/vxcc)/");
  return kPaths.match(path);
}

std::vector<SourceFrame> findInPython(const std::vector<SourceFrame> &stack) {
  std::vector<SourceFrame> own;
  llvm::copy_if(stack, std::back_inserter(own),
                [](const SourceFrame &frame) { return !isOfPython(frame.file); });
  // The program may itself be an installed package.
  return own.empty() ? stack : own;
}

} // namespace

std::string formatCallers(llvm::ArrayRef<SourceFrame> callers, unsigned indent) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const SourceFrame &caller : callers.take_front(kMaxCallers))
    out.indent(indent) << "called from " << displayPath(caller.file) << ":" << caller.line
                       << ", in " << printable(caller.function) << "\n";
  if (callers.size() > kMaxCallers)
    out.indent(indent) << "and " << callers.size() - kMaxCallers << " more\n";
  return text;
}

HostFrames::HostFrames() : symbolizer(std::make_unique<llvm::symbolize::LLVMSymbolizer>()) {}
HostFrames::~HostFrames() = default;

std::vector<SourceFrame> HostFrames::framesAt(const HostFrame &frame) {
  // A return address lies just after its call.
  auto inlined = symbolizer->symbolizeInlinedCode(
      frame.module, {frame.offset - 1, llvm::object::SectionedAddress::UndefSection});
  std::vector<SourceFrame> frames;
  if (!inlined) {
    llvm::consumeError(inlined.takeError());
    return frames;
  }
  for (uint32_t index = 0; index < inlined->getNumberOfFrames(); ++index)
    if (const llvm::DILineInfo &info = inlined->getFrame(index);
        info.FunctionName != llvm::DILineInfo::BadString)
      frames.push_back(
          {info.Line != 0 ? info.FileName : "", info.Line, withoutRustHash(info.FunctionName)});
  return frames;
}

auto HostFrames::findNative(const PortableStack &stack) -> Callers {
  Callers callers;
  Callers nameless;
  for (const HostFrame &native : stack.native) {
    // Beyond the program's frames, ours are those that have called it back.
    if (isOurModule(native.module) && !callers.frames.empty())
      break;
    if (isOurModule(native.module) || (!stack.python.empty() && isOfPython(native.module)) ||
        StringRef(native.module).contains("/libc.so"))
      continue;
    for (const SourceFrame &frame : framesAt(native)) {
      // All that our code has called, such as a destructor of the standard library, is its own.
      if (isOurFunction(frame))
        callers = nameless = {};
      else if (frame.line != 0 && !isInHeaderLibrary(frame))
        callers.frames.push_back(frame);
      // Without a line, a function of some library tells the user nothing.
      else if (frame.line == 0 && nameless.frames.empty() &&
               !StringRef(native.module).contains(".so"))
        nameless = {{frame}, native.offset};
    }
  }
  return callers.frames.empty() && stack.python.empty() ? nameless : callers;
}

auto HostFrames::find(const PortableStack &stack) -> Callers {
  Callers callers = findNative(stack);
  llvm::append_range(callers.frames, findInPython(stack.python));
  return callers;
}

std::string HostFrames::findEntryPoint(const PortableStack &stack) {
  const auto outside = llvm::find_if(
      stack.native, [](const HostFrame &frame) { return !isOurModule(frame.module); });
  const std::vector<SourceFrame> frames =
      outside != stack.native.begin() ? framesAt(*std::prev(outside)) : std::vector<SourceFrame>();
  return !frames.empty() && frames.back().function.starts_with("cu") ? frames.back().function : "";
}

} // namespace vx::tools
