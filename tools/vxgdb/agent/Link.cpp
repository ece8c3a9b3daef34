#include "tools/vxgdb/agent/Link.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>

namespace vx::debug {

bool Link::connect() {
  const char *folder = std::getenv(kFolderVariable);
  if (folder == nullptr)
    throw std::runtime_error("this library works only in a program that vxgdb has started");
  // The stub itself may lack the right to open it.
  const Descriptor memory(open("/proc/self/mem", O_RDWR | O_CLOEXEC));
  if (!memory)
    throw std::system_error(errno, std::generic_category(), "cannot open /proc/self/mem");

  channel = Channel(connectTo(folder));
  channel.send(Tag::Hello, reinterpret_cast<uint64_t>(&flags), memory);
  return awaitAnswer().as<bool>();
}

Message Link::awaitAnswer() {
  while (channel.isOpen()) {
    if (std::optional<Message> answer = channel.takeMessage())
      return std::move(*answer);
    channel.receive();
  }
  return {Tag::Answer, ""};
}

} // namespace vx::debug
