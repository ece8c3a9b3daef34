// Each process is a process of the trace, and each of its streams a thread.

#include "tools/vxprof/Reports.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

#include <cinttypes>

namespace vx::prof {
namespace {

using llvm::StringRef;
using llvm::json::OStream;

/// Perfetto keeps thread 0 for the idle task.
uint64_t threadOf(uint32_t track) { return track + 1; }

void writeName(OStream &json, StringRef what, uint64_t pid, uint64_t thread, StringRef name) {
  json.object([&] {
    json.attribute("ph", "M");
    json.attribute("name", what);
    json.attribute("pid", pid);
    json.attribute("tid", thread);
    json.attributeObject("args", [&] { json.attribute("name", name); });
  });
}

/// In decimal, so that an event which starts as another ends does not seem to overlap it.
void writeMicroseconds(OStream &json, StringRef key, uint64_t nanoseconds) {
  json.attributeBegin(key);
  json.rawValue([&](llvm::raw_ostream &out) {
    out << llvm::format("%" PRIu64 ".%03" PRIu64, nanoseconds / 1000, nanoseconds % 1000);
  });
  json.attributeEnd();
}

void writeDetails(OStream &json, const Profile &profile, const Event &event) {
  if (event.kernel == nullptr) {
    json.attribute("bytes", event.bytes);
    return;
  }
  json.attribute("grid", llvm::json::Array(event.shape.grid));
  json.attribute("block", llvm::json::Array(event.shape.block));
  json.attribute("sharedBytes", event.shape.sharedBytes);
  if (event.kernel->isCounted)
    json.attribute("instructions", event.instructions);
  if (profile.hasCycles())
    json.attribute("cycles", event.cycles);
  if (!event.problem.empty())
    json.attribute("problem", StringRef(event.problem));
}

void writeEvent(OStream &json, const Profile &profile, const Event &event) {
  json.attribute("ph", "X");
  json.attribute("name", StringRef(event.name()));
  json.attribute("cat", event.kernel != nullptr ? "kernel" : "copy");
  json.attribute("pid", profile.tracks[event.track].pid);
  json.attribute("tid", threadOf(event.track));
  writeMicroseconds(json, "ts", event.begin);
  writeMicroseconds(json, "dur", event.end - event.begin);
  json.attributeObject("args", [&] { writeDetails(json, profile, event); });
}

void writeEvents(OStream &json, const Profile &profile) {
  for (uint32_t index = 0; index < profile.tracks.size(); ++index) {
    const Track &track = profile.tracks[index];
    if (track.stream == 0)
      writeName(json, "process_name", track.pid, threadOf(index), track.process);
    writeName(json, "thread_name", track.pid, threadOf(index),
              "stream " + std::to_string(track.stream));
  }
  for (const Event &event : profile.events)
    json.object([&] { writeEvent(json, profile, event); });
}

} // namespace

std::string timelineReport(const Profile &profile) {
  std::string text;
  llvm::raw_string_ostream out(text);
  OStream json(out);
  json.object([&] {
    json.attribute("displayTimeUnit", "ns");
    json.attributeArray("traceEvents", [&] { writeEvents(json, profile); });
  });
  out << '\n';
  return text;
}

} // namespace vx::prof
