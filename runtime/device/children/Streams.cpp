// Streams and events in kernels. Children run one at a time in the order of their launches, which
// meets whatever these could ask for. So a handle is only a number, and the calls only check it.

#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

namespace {

/// A handle's top byte, which none of the host's has.
enum class Kind : uint64_t { Stream = 0x51, Event = 0xE1 };
constexpr unsigned kKindShift = 56;

bool isOfKind(const void *handle, Kind kind) {
  return Kind{reinterpret_cast<uint64_t>(handle) >> kKindShift} == kind;
}

template <class Handle> cudaError_t create(Handle *handle, Kind kind, bool hasValidFlags) {
  isa::LaunchList *list = __vx_launch_list();
  if (!list || !handle || !hasValidFlags)
    return fail(cudaErrorInvalidValue);
  const uint64_t number = __atomic_fetch_add(&list->handles, 1, __ATOMIC_RELAXED);
  *handle = reinterpret_cast<Handle>(static_cast<uint64_t>(kind) << kKindShift | number);
  return cudaSuccess;
}

cudaError_t connect(cudaEvent_t event, cudaStream_t stream) {
  return succeedIf(isOfKind(event, Kind::Event) && isStream(stream) &&
                   stream != cudaStreamTailLaunch && stream != cudaStreamFireAndForget);
}

} // namespace

bool vx::device::isStream(cudaStream_t stream) {
  return stream <= cudaStreamFireAndForget || isOfKind(stream, Kind::Stream);
}

extern "C" {

cudaError_t __vx_cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return create(stream, Kind::Stream, flags <= cudaStreamNonBlocking);
}

cudaError_t __vx_cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return create(event, Kind::Event, (flags & ~cudaEventBlockingSync) == cudaEventDisableTiming);
}

cudaError_t __vx_cudaStreamDestroy(cudaStream_t stream) {
  return succeedIf(isOfKind(stream, Kind::Stream));
}

cudaError_t __vx_cudaEventDestroy(cudaEvent_t event) {
  return succeedIf(isOfKind(event, Kind::Event));
}

cudaError_t __vx_cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return connect(event, stream);
}

// The one flag is for captures, which kernels cannot make.
cudaError_t __vx_cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return flags == cudaEventRecordDefault ? connect(event, stream) : fail(cudaErrorInvalidValue);
}

cudaError_t __vx_cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return connect(event, stream);
}
}
