#include "tools/vxgdb/Channel.h"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace vx::debug {
namespace {

constexpr size_t kChunkBytes = 64 << 10;

/// A socket's path must be short, and the folder's need not be.
Descriptor openSocket(const std::string &folder, int (*attach)(int, const sockaddr *, socklen_t)) {
  const Descriptor directory(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!directory)
    return Descriptor();
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  std::snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s", directory.get(),
                kSocketName);
  Descriptor end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!end || attach(end.get(), reinterpret_cast<sockaddr *>(&address), sizeof address) != 0)
    return Descriptor();
  return end;
}

Descriptor ifPeerIsUser(Descriptor end) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (!end || getsockopt(end.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
      peer.uid != geteuid())
    return Descriptor();
  return end;
}

/// Bytes for sendmsg or recvmsg, with room for one descriptor.
struct Parcel {
  Parcel(char *bytes, size_t size) : data{bytes, size} {
    header.msg_iov = &data;
    header.msg_iovlen = 1;
  }
  void makeRoomForFile() {
    header.msg_control = control;
    header.msg_controllen = sizeof control;
  }

  iovec data;
  msghdr header{};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
};

} // namespace

Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

Descriptor listenIn(const std::string &folder) {
  Descriptor end = openSocket(folder, bind);
  return end && listen(end.get(), SOMAXCONN) == 0 ? std::move(end) : Descriptor();
}

Descriptor connectTo(const std::string &folder) {
  return ifPeerIsUser(openSocket(folder, connect));
}

Descriptor acceptFrom(const Descriptor &listener) {
  return ifPeerIsUser(Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
}

void Channel::sendBytes(Tag tag, std::string_view bytes, const Descriptor &file) {
  const tools::RecordHeader header{static_cast<uint32_t>(tag), static_cast<uint32_t>(bytes.size())};
  std::string record(reinterpret_cast<const char *>(&header), sizeof header);
  record += bytes;
  for (size_t done = 0; done < record.size() && isOpen();) {
    Parcel parcel(&record[done], record.size() - done);
    if (file && done == 0) {
      parcel.makeRoomForFile();
      cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
      rights->cmsg_level = SOL_SOCKET;
      rights->cmsg_type = SCM_RIGHTS;
      rights->cmsg_len = CMSG_LEN(sizeof(int));
      const int number = file.get();
      std::memcpy(CMSG_DATA(rights), &number, sizeof number);
    }
    if (const ssize_t sent = sendmsg(socket.get(), &parcel.header, MSG_NOSIGNAL); sent >= 0)
      done += sent;
    else if (errno != EINTR)
      socket = Descriptor();
  }
}

void Channel::receive() {
  std::string chunk(kChunkBytes, '\0');
  Parcel parcel(chunk.data(), chunk.size());
  parcel.makeRoomForFile();
  const ssize_t count = recvmsg(socket.get(), &parcel.header, MSG_CMSG_CLOEXEC);
  if (count <= 0) {
    if (count == 0 || errno != EINTR)
      socket = Descriptor();
    return;
  }
  received.append(chunk, 0, count);
  if (const cmsghdr *rights = CMSG_FIRSTHDR(&parcel.header);
      rights != nullptr && rights->cmsg_type == SCM_RIGHTS) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    receivedFile = Descriptor(number);
  }
}

std::optional<Message> Channel::takeMessage() {
  tools::RecordHeader header{};
  if (received.size() < sizeof header)
    return std::nullopt;
  std::memcpy(&header, received.data(), sizeof header);
  if (received.size() - sizeof header < header.size)
    return std::nullopt;
  Message message{Tag{header.tag}, received.substr(sizeof header, header.size)};
  received.erase(0, sizeof header + header.size);
  return message;
}

} // namespace vx::debug
