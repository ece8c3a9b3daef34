// Of nvJitLink's options only those for lines matter. The others tune NVIDIA's tools.

#include "runtime/compile/Link.h"

#include <cuda_runtime_api.h>
#include <nvJitLink.h>

#include <cstring>
#include <span>

using namespace vx::compile;

struct nvJitLink {
  Link link;
  std::string image;
  /// Each ends with its null.
  std::string errors{'\0'};
  std::string information{'\0'};
};

namespace {

nvJitLinkResult giveSize(nvJitLinkHandle handle, std::string nvJitLink::*part, size_t *size) {
  if (!handle || !size)
    return NVJITLINK_ERROR_INVALID_INPUT;
  *size = (handle->*part).size();
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult give(nvJitLinkHandle handle, std::string nvJitLink::*part, void *buffer) {
  if (!handle || !buffer)
    return NVJITLINK_ERROR_INVALID_INPUT;
  std::memcpy(buffer, (handle->*part).data(), (handle->*part).size());
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult refuse(nvJitLink &state, const std::string &name, const std::string &problem) {
  state.errors = "cannot link " + name + ": " + problem + "\n" + '\0';
  return NVJITLINK_ERROR_INVALID_INPUT;
}

} // namespace

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor) {
  if (!major || !minor)
    return NVJITLINK_ERROR_INVALID_INPUT;
  *major = CUDART_VERSION / 1000;
  *minor = CUDART_VERSION % 1000 / 10;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *handle, uint32_t numOptions,
                                const char **options) {
  if (!handle || (numOptions > 0 && !options))
    return NVJITLINK_ERROR_INVALID_INPUT;
  *handle = new nvJitLink;
  bool hasArchitecture = false;
  for (const char *given : std::span(options, numOptions)) {
    const std::string_view option = given ? given : "";
    hasArchitecture |= option.starts_with("-arch=");
    (*handle)->link.hasLines |= option == "-g" || option == "-lineinfo";
  }
  return hasArchitecture ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_MISSING_ARCH;
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *handle) {
  if (!handle || !*handle)
    return NVJITLINK_ERROR_INVALID_INPUT;
  delete *handle;
  *handle = nullptr;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle handle, nvJitLinkInputType, const void *data,
                                 size_t size, const char *name) {
  if (!handle || !data)
    return NVJITLINK_ERROR_INVALID_INPUT;
  const std::string shown = name ? name : "module";
  std::string problem;
  const bool isTaken = handle->link.add({static_cast<const char *>(data), size}, shown, problem);
  return isTaken ? NVJITLINK_SUCCESS : refuse(*handle, shown, problem);
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle handle, nvJitLinkInputType type,
                                 const char *path) {
  if (!handle || !path)
    return NVJITLINK_ERROR_INVALID_INPUT;
  const std::optional<std::string> code = readWhole(path);
  return code ? nvJitLinkAddData(handle, type, code->data(), code->size(), path)
              : refuse(*handle, path, "there is no such file");
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle handle) {
  if (!handle)
    return NVJITLINK_ERROR_INVALID_INPUT;
  const Outcome outcome = handle->link.finish();
  (outcome.output ? handle->information : handle->errors) = outcome.log + '\0';
  handle->image = outcome.output.value_or("");
  return outcome.output ? NVJITLINK_SUCCESS : NVJITLINK_ERROR_PTX_COMPILE;
}

nvJitLinkResult nvJitLinkGetLinkedCubinSize(nvJitLinkHandle handle, size_t *size) {
  return giveSize(handle, &nvJitLink::image, size);
}

nvJitLinkResult nvJitLinkGetLinkedCubin(nvJitLinkHandle handle, void *cubin) {
  return give(handle, &nvJitLink::image, cubin);
}

nvJitLinkResult nvJitLinkGetErrorLogSize(nvJitLinkHandle handle, size_t *size) {
  return giveSize(handle, &nvJitLink::errors, size);
}

nvJitLinkResult nvJitLinkGetErrorLog(nvJitLinkHandle handle, char *log) {
  return give(handle, &nvJitLink::errors, log);
}

nvJitLinkResult nvJitLinkGetInfoLogSize(nvJitLinkHandle handle, size_t *size) {
  return giveSize(handle, &nvJitLink::information, size);
}

nvJitLinkResult nvJitLinkGetInfoLog(nvJitLinkHandle handle, char *log) {
  return give(handle, &nvJitLink::information, log);
}
