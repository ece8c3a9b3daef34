// Finding the driver API's functions by name, as libraries do that avoid linking it.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/PerThread.h"

#include <string_view>

using namespace vx::cuda;

namespace {

/// Programs written for CUDA 13 build too, and ask for its functions.
constexpr int kLatestVersion = 13990;

/// Where cuda.h has several forms of a function, the version from which a name means each.
struct Revision {
  std::string_view name;
  unsigned since;
  std::string_view meaning;
};

constexpr Revision kRevisions[] = {
    {"cuCtxCreate", 11040, "cuCtxCreate_v3"},
    {"cuCtxCreate", 12050, "cuCtxCreate_v4"},
    {"cuGraphAddDependencies", 12030, "cuGraphAddDependencies_v2"},
    {"cuGraphAddNode", 12030, "cuGraphAddNode_v2"},
    {"cuGraphGetEdges", 12030, "cuGraphGetEdges_v2"},
    {"cuGraphNodeGetDependencies", 12030, "cuGraphNodeGetDependencies_v2"},
    {"cuGraphNodeGetDependentNodes", 12030, "cuGraphNodeGetDependentNodes_v2"},
    {"cuGraphRemoveDependencies", 12030, "cuGraphRemoveDependencies_v2"},
    {"cuMemAdvise", 12020, "cuMemAdvise_v2"},
    {"cuMemPrefetchAsync", 12020, "cuMemPrefetchAsync_v2"},
    {"cuStreamGetCaptureInfo", 12030, "cuStreamGetCaptureInfo_v3"},
    {"cuStreamGetCtx", 12050, "cuStreamGetCtx_v2"},
    {"cuStreamUpdateCaptureDependencies", 12030, "cuStreamUpdateCaptureDependencies_v2"},
};

std::string_view nameIn(unsigned version, std::string_view name) {
  std::string_view meaning = name;
  for (const Revision &revision : kRevisions)
    if (revision.name == name && revision.since <= version)
      meaning = revision.meaning;
  return meaning;
}

struct EntryPoint {
  std::string_view name;
  void *plain;
  void *perThread;
};

template <class Function> void *erase(Function *function) {
  return reinterpret_cast<void *>(function);
}

/// Picks the C function out of cuCtxCreate's overloads.
void *erase(CUresult (*function)(CUcontext *, unsigned, CUdevice)) { return erase<>(function); }

void *find(std::string_view wanted, bool isPerThread) {
  static const EntryPoint kEntryPoints[] = {
#define VX_FUNCTION(name) {#name, erase(name), erase(name)},
#define VX_STREAM_FUNCTION(name)                                                                   \
  {#name, erase(name), erase<decltype(name)>(callWithOwnStream<name>)},
#include "runtime/cuda/DriverFunctions.def"
#define VX_UNSUPPORTED(name, parameters) {#name, erase(name), erase(name)},
#include <vxcc/unsupported_driver.def>
  };
  const auto *found = std::ranges::find(kEntryPoints, wanted, &EntryPoint::name);
  if (found == std::end(kEntryPoints))
    return nullptr;
  return isPerThread ? found->perThread : found->plain;
}

} // namespace

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
  if (!name || !function || version > kLatestVersion ||
      flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return CUDA_ERROR_INVALID_VALUE;
  *function = find(nameIn(version, name), flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  reportIfAsked(status,
                *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *status) {
  return api([&](Call &call) {
    require(name && version <= kLatestVersion && flags <= cudaEnablePerThreadDefaultStream);
    required(function) =
        find(nameIn(version, name), flags == cudaEnableDefault
                                        ? call.thread.defaultsToOwnStream
                                        : flags == cudaEnablePerThreadDefaultStream);
    reportIfAsked(status,
                  *function ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound);
  });
}

// As in CUDA 12, this gives the forms of the release's first version.
cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION / 1000 * 1000, flags,
                                          status);
}
