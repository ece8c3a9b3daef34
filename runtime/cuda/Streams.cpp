#include "runtime/cuda/Streams.h"

namespace vx::cuda {
namespace {

/// Holding a buffer takes a command in every busy stream. With more streams than this, buffers
/// gather until there are as many as streams.
constexpr size_t kFewStreams = 16;

void follow(const Stream &follower, const Stream &leader) {
  enqueueWait(follower.queue.get(), markEnd(leader.queue.get()));
}

} // namespace

Streams::Streams(vx_device_h device)
    : device(device), legacyStream(makeStream(cudaStreamDefault)) {}

std::shared_ptr<Stream> Streams::makeStream(unsigned flags) {
  const vx_queue_info_t info{sizeof info, nullptr, VX_QUEUE_PRIORITY_NORMAL,
                             VX_QUEUE_STOP_ON_FAULT | VX_QUEUE_DEFER_OUTPUT};
  auto stream = std::make_shared<Stream>();
  stream->queue = acquire<QueueRef>(vx_queue_release, vx_queue_create, device, &info);
  stream->id = ++created;
  stream->flags = flags;
  return stream;
}

std::shared_ptr<Stream> Streams::create(unsigned flags) {
  return live.add(makeStream(flags))->shared_from_this();
}

void Streams::destroy(Stream &stream) {
  const std::shared_ptr<Stream> kept = stream.shared_from_this();
  live.remove(&stream);
  forgetIfGone(stream);
  // So seldom that each destruction pays for two streams of the sweep.
  if (2 * ++destroyedSinceSweep < busy.size())
    return;
  destroyedSinceSweep = 0;
  for (auto next = busy.begin(); next != busy.end();)
    forgetIfGone(*(next++)->second);
}

void Streams::forgetIfGone(const Stream &stream) {
  if (!live.contains(&stream) && vx_queue_finish(stream.queue.get(), 0) != VX_ERR_TIMEOUT)
    forget(stream);
}

void Streams::forget(const Stream &stream) {
  // A copy, since the stream may go with its entry.
  const unsigned long long id = stream.id;
  aheadOfLegacy.erase(id);
  busy.erase(id);
}

vx_queue_h Streams::prepare(Stream &stream) {
  catchUp(stream);
  ++stream.submissions;
  if (&stream != &legacy()) {
    busy.try_emplace(stream.id, stream.shared_from_this());
    if (stream.isBlocking())
      aheadOfLegacy.try_emplace(stream.id, &stream);
  }
  return stream.queue.get();
}

void Streams::catchUp(Stream &stream) {
  if (&stream == &legacy()) {
    for (const auto &[id, leader] : aheadOfLegacy)
      follow(stream, *leader);
    aheadOfLegacy.clear();
  } else if (stream.isBlocking() && stream.seenOfLegacy != legacy().submissions) {
    follow(stream, legacy());
    stream.seenOfLegacy = legacy().submissions;
  }
}

std::vector<Backlog> Streams::backlogs() {
  handOverHeld();
  std::vector<Backlog> all = {{legacyStream, legacyStream->submissions}};
  for (const auto &[id, stream] : busy)
    all.push_back({stream, stream->submissions});
  return all;
}

void Streams::noteFinished(const Backlog &backlog) {
  if (backlog.submissions == backlog.stream->submissions)
    forget(*backlog.stream);
}

void Streams::holdForWorkInFlight(BufferRef buffer) {
  held.push_back(std::move(buffer));
  if (busy.size() <= std::max(kFewStreams, held.size()))
    handOverHeld();
}

void Streams::handOverHeld() {
  if (held.empty())
    return;
  const auto buffers = std::make_shared<std::vector<BufferRef>>(std::exchange(held, {}));
  const auto holdFor = [&](const Stream &stream) {
    if (!isIdle(stream.queue.get()))
      holdUntilReached(stream.queue.get(), buffers);
  };
  holdFor(legacy());
  for (const auto &[id, stream] : busy)
    holdFor(*stream);
}

} // namespace vx::cuda
