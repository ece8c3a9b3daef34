#include "runtime/cuda/Streams.h"

#include <algorithm>

namespace vx::cuda {
namespace {

/// Makes `follower` wait for `leader`, if that has had work since `seen`.
void follow(Stream &follower, Stream &leader, uint64_t &seen) {
  if (std::exchange(seen, leader.submissions) != leader.submissions)
    enqueueWait(follower.queue.get(), markEnd(leader.queue.get()));
}

} // namespace

Streams::Streams(vx_device_h device) : device(device) { create(cudaStreamDefault); }

std::shared_ptr<Stream> Streams::create(unsigned flags) {
  removeFinished();
  const vx_queue_info_t info{sizeof info, nullptr, VX_QUEUE_PRIORITY_NORMAL,
                             VX_QUEUE_STOP_ON_FAULT | VX_QUEUE_DEFER_OUTPUT};
  auto stream = std::make_shared<Stream>();
  stream->queue = acquire<QueueRef>(vx_queue_release, vx_queue_create, device, &info);
  stream->id = ++created;
  stream->flags = flags;
  return all.emplace_back(stream);
}

Stream &Streams::find(cudaStream_t handle) const {
  const auto found = std::ranges::find(all, handle, &std::shared_ptr<Stream>::get);
  require(found != all.end() && !handle->isDestroyed, cudaErrorInvalidResourceHandle);
  return *handle;
}

vx_queue_h Streams::prepare(Stream &stream) {
  catchUp(stream);
  ++stream.submissions;
  return stream.queue.get();
}

void Streams::catchUp(Stream &stream) {
  if (&stream != &legacy()) {
    if (stream.isBlocking())
      follow(stream, legacy(), stream.seenOfLegacy);
    return;
  }
  for (const std::shared_ptr<Stream> &other : all) {
    if (other.get() == &stream || !other->isBlocking())
      continue;
    if (other->capture)
      other->capture->fail(cudaErrorStreamCaptureImplicit);
    follow(stream, *other, other->seenByLegacy);
  }
}

void Streams::removeFinished() {
  std::erase_if(all, [](const std::shared_ptr<Stream> &stream) {
    return stream->isDestroyed && !stream->capture &&
           vx_queue_finish(stream->queue.get(), 0) != VX_ERR_TIMEOUT;
  });
}

} // namespace vx::cuda
