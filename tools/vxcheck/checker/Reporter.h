// Sends findings to vxcheck. One that comes again from the same instructions is only counted.
#pragma once

#include "tools/common/Records.h"
#include "tools/vxcheck/checker/Program.h"

#include <map>
#include <set>

namespace vx::check {

/// What a finding is told apart by.
struct Topic {
  Kind kind;
  const Site &site;
  const Site *other = nullptr;
  /// It waits for the end of the launch, so that a wider race between the same lines comes first.
  bool isWithinWarp = false;
};

class Reporter {
public:
  /// The launch whose findings follow. All of it lasts until endLaunch.
  struct Source {
    const char *kernel = "";
    /// Differs between the kernels of an image, which may share functions.
    uint64_t entry = 0;
    const HostStack *launchedBy = nullptr;
    bool isSkipped = false;
  };

  /// Calls `make` for the Finding only if it is new. Only the thread that runs launches may use
  /// this.
  template <class Make> void report(const Topic &topic, Make make) {
    if (!countRepeat(topic))
      add(topic, make());
  }
  /// False if there has been no such finding yet.
  bool countRepeat(const Topic &topic);

  void enterLaunch(const Source &launch) { source = launch; }
  void endLaunch(const Source &launch);

  // Any thread may use these.

  /// The same as `report`, for a finding that is known by two numbers.
  template <class Make> void reportAnywhere(Kind kind, uint64_t first, uint64_t second, Make make) {
    const Key key{kind, first, second, 0, false};
    if (!sendRepeat(key))
      sendFirst(key, make());
  }
  void send(const Finding &finding) { write(finding); }
  void send(Record record, std::string_view bytes = {});
  uint32_t sendDebugFile(std::string_view file);
  /// Each text is sent once.
  void warn(const std::string &text);

private:
  using Key = std::tuple<Kind, uint64_t, uint64_t, uint64_t, bool>;

  struct Entry {
    /// Among the findings that have been sent.
    std::optional<uint64_t> index;
    uint64_t unsentRepeats = 0;
  };

  /// A read that comes before the write that it races with is also of uninitialised memory. So such
  /// findings wait for the end of the launch too, and give way to a race at the same place.
  struct Held {
    Entry *entry;
    std::pair<uint64_t, uint64_t> source;
    Finding finding;
  };

  Key keyOf(const Topic &topic) const;
  void add(const Topic &topic, Finding finding);
  bool sendRepeat(const Key &key);
  void sendFirst(const Key &key, Finding finding);
  uint64_t write(const Finding &finding);

  tools::RecordWriter records;
  Source source;
  std::map<Key, Entry> entries;
  std::vector<Entry *> repeated;
  std::vector<Held> held;
  std::set<std::pair<uint64_t, uint64_t>> racingSources;

  std::mutex mutex;
  uint64_t sentCount = 0;
  uint32_t debugFileCount = 0;
  std::map<Key, uint64_t> sentFromAnywhere;
  std::set<std::string> warnings;
};

} // namespace vx::check
