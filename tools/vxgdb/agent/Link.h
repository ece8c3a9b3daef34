// The agent's end of the channel. Any thread may use it. Once gdb has gone, it says nothing and
// gives empty answers, so the program runs on.
#pragma once

#include "tools/vxgdb/Channel.h"

#include <mutex>

#include <unistd.h>

namespace vx::debug {

class Link {
public:
  /// False if the stub serves another process, or has gone. Throws std::runtime_error if vxgdb did
  /// not start this one.
  bool connect();

  template <class T> void tell(Tag tag, const T &value) {
    if (getpid() != process)
      return;
    const std::lock_guard lock(mutex);
    channel.send(tag, value);
  }

  template <class Answer, class T> Answer ask(Tag tag, const T &value) {
    if (getpid() != process)
      return {};
    const std::lock_guard lock(mutex);
    channel.send(tag, value);
    return awaitAnswer().as<Answer>();
  }

  Flags flags;

private:
  Message awaitAnswer();

  /// A forked child has the socket too, and must keep quiet.
  const pid_t process = getpid();
  std::mutex mutex;
  Channel channel;
};

} // namespace vx::debug
