// The Unix socket between the agent and the stub. It lies in a folder that only the user can enter,
// and each side also refuses a peer of another user.
#pragma once

#include "tools/common/Records.h"
#include "tools/vxgdb/Protocol.h"

#include <optional>
#include <utility>

namespace vx::debug {

inline constexpr const char *kSocketName = "socket";

/// Owns a file descriptor, or none.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number >= 0; }
  int get() const { return number; }

private:
  int number;
};

// These give no descriptor if they fail.
Descriptor listenIn(const std::string &folder);
Descriptor connectTo(const std::string &folder);
Descriptor acceptFrom(const Descriptor &listener);

struct Message {
  Tag tag;
  std::string bytes;

  template <class T> T as() const {
    T value{};
    Decoder(bytes).get(value);
    return value;
  }
};

class Channel {
public:
  explicit Channel(Descriptor socket = Descriptor()) : socket(std::move(socket)) {}

  /// False once the peer has gone.
  bool isOpen() const { return bool(socket); }
  int descriptor() const { return socket.get(); }

  /// The peer gets a copy of `file`, if that is open.
  template <class T> void send(Tag tag, const T &value, const Descriptor &file = Descriptor()) {
    sendBytes(tag, Encoder().put(value).bytes(), file);
  }

  /// Waits for more bytes, but not for a whole message: the peer may be frozen in the middle of
  /// one.
  void receive();
  std::optional<Message> takeMessage();
  Descriptor takeFile() { return std::move(receivedFile); }

private:
  void sendBytes(Tag tag, std::string_view bytes, const Descriptor &file);

  Descriptor socket;
  Descriptor receivedFile;
  std::string received;
};

} // namespace vx::debug
