#include "support/HostStack.h"

#include <array>
#include <filesystem>

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

namespace vx {
namespace {

struct Walk {
  std::array<void *, 48> addresses;
  size_t count = 0;
};

_Unwind_Reason_Code addFrame(_Unwind_Context *context, void *erased) {
  Walk &walk = *static_cast<Walk *>(erased);
  // A frame that a signal has interrupted is at its instruction, where any other is just past one.
  int isInterrupted = 0;
  const uintptr_t address = _Unwind_GetIPInfo(context, &isInterrupted);
  walk.addresses[walk.count++] = reinterpret_cast<void *>(address + isInterrupted);
  return walk.count < walk.addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

} // namespace

HostStack HostStack::captureNative() {
  Walk walk{};
  _Unwind_Backtrace(addFrame, &walk);
  HostStack stack;
  stack.addresses.assign(walk.addresses.begin(), walk.addresses.begin() + walk.count);
  return stack;
}

HostStack HostStack::capture(Effort effort) {
  HostStack stack = captureNative();
  stack.python = capturePythonStack(effort);
  return stack;
}

PortableStack HostStack::portable() const {
  std::error_code ignored;
  const std::string executable = std::filesystem::read_symlink("/proc/self/exe", ignored);
  PortableStack stack{{}, python};
  for (void *address : addresses) {
    Dl_info symbol;
    link_map *object = nullptr;
    if (dladdr1(address, &symbol, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) != 0)
      stack.native.push_back({*object->l_name != '\0'
                                  ? std::filesystem::absolute(object->l_name, ignored).string()
                                  : executable,
                              reinterpret_cast<uint64_t>(address) - object->l_addr});
  }
  return stack;
}

uint64_t HostStack::digest() const {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  uint64_t digest = 0;
  for (void *address : addresses)
    digest = (digest ^ reinterpret_cast<uint64_t>(address)) * kMultiplier;
  for (const SourceFrame &frame : python)
    digest = (digest ^ frame.line ^ std::hash<std::string>()(frame.file)) * kMultiplier;
  return digest;
}

} // namespace vx
