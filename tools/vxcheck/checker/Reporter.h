// Sends findings to vxcheck. One that comes again from the same instructions is only counted.
#pragma once

#include "tools/common/Records.h"
#include "tools/vxcheck/checker/Program.h"

#include <map>
#include <set>

namespace vx::check {

class Reporter {
public:
  /// Calls `make` for the Finding only if it is new. Only the thread that runs launches may use
  /// this.
  template <class Make> void report(Kind kind, const Site &site, const Site *other, Make make) {
    if (!countRepeat(kind, site, other))
      add(kind, site, other, make());
  }
  /// False if there has been no such finding yet.
  bool countRepeat(Kind kind, const Site &site, const Site *other);

  /// The findings that follow are in this kernel, whose name lasts until endLaunch.
  void enterKernel(const char *name) { kernel = name; }
  void endLaunch();

  // Any thread may use these. Each text is sent once.
  void send(const Finding &finding);
  void warn(const std::string &text);

private:
  using Key = std::tuple<Kind, uint64_t, uint64_t>;

  struct Entry {
    /// Among the findings that have been sent.
    std::optional<uint64_t> index;
    uint64_t unsentRepeats = 0;
  };

  /// A read that comes before the write that it races with is also of uninitialised memory. So such
  /// findings wait for the end of the launch, and give way to a race at the same place.
  struct Held {
    Entry *entry;
    std::pair<uint64_t, uint64_t> source;
    Finding finding;
  };

  static Key keyOf(Kind kind, const Site &site, const Site *other);
  void add(Kind kind, const Site &site, const Site *other, Finding finding);
  uint64_t write(const Finding &finding);

  tools::RecordWriter records;
  const char *kernel = "";
  std::map<Key, Entry> entries;
  std::vector<Entry *> repeated;
  std::vector<Held> held;
  std::set<std::pair<uint64_t, uint64_t>> racingSources;

  std::mutex mutex;
  uint64_t sentCount = 0;
  std::set<std::string> warnings;
};

} // namespace vx::check
