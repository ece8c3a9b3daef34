#include "simx/translation/Wire.h"

#include <cerrno>
#include <cstring>
#include <sys/socket.h>
#include <unistd.h>

namespace vx::simx::jit {
namespace {

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

template <class T> std::string_view bytesOf(const T *values, size_t count) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char *>(values), count * sizeof(T)};
}

uint64_t checksumOf(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

struct Writer {
  std::string bytes;

  template <class T> void operator()(const T &field) {
    if constexpr (Sequence<T>) {
      (*this)(uint64_t{field.size()});
      bytes += bytesOf(field.data(), field.size());
    } else {
      bytes += bytesOf(&field, 1);
    }
  }
};

struct Reader {
  std::string_view rest;
  bool isIntact = true;

  template <class T> void operator()(T &field) {
    if constexpr (Sequence<T>) {
      uint64_t count = 0;
      (*this)(count);
      field.resize(std::min<uint64_t>(count, rest.size()));
      take(field.data(), count * sizeof field[0]);
    } else {
      take(&field, sizeof field);
    }
  }

  void take(void *to, size_t count) {
    isIntact = isIntact && count <= rest.size();
    if (isIntact)
      rest.remove_prefix(rest.copy(static_cast<char *>(to), count));
  }
};

template <class Message, class Visitor> void visitFields(Message &message, Visitor &visit) {
  const auto each = [&](auto &...fields) { (visit(fields), ...); };
  each(message.specialization, message.profile.executed, message.profile.jumps,
       message.profile.warnings);
  if constexpr (std::is_same_v<const Message, const Request>)
    each(message.region, message.wantsListing);
  else
    each(message.failure, message.words, message.patterns, message.forms, message.bindings,
         message.checkpoints, message.resumptions, message.scopes, message.exits, message.sites,
         message.slots, message.homeCount, message.instructionCount, message.code,
         message.codeEntry, message.listing);
}

template <class Message> std::string encodeMessage(const Message &message) {
  Writer writer;
  visitFields(message, writer);
  writer(checksumOf(writer.bytes));
  return std::move(writer.bytes);
}

template <class Message> std::optional<Message> decodeMessage(std::string_view bytes) {
  uint64_t checksum = 0;
  if (bytes.size() < sizeof checksum)
    return std::nullopt;
  Reader reader{bytes.substr(0, bytes.size() - sizeof checksum)};
  Reader{bytes.substr(reader.rest.size())}(checksum);
  if (checksum != checksumOf(reader.rest))
    return std::nullopt;

  Message message;
  visitFields(message, reader);
  return reader.isIntact ? std::optional(std::move(message)) : std::nullopt;
}

/// `transfer` moves some of the bytes from the given position on, and returns how many.
template <class Transfer> bool transferAll(size_t count, Transfer transfer) {
  for (size_t done = 0; done < count;) {
    const ssize_t moved = TEMP_FAILURE_RETRY(transfer(done));
    if (moved <= 0)
      return false;
    done += moved;
  }
  return true;
}

bool sendAll(int socket, std::string_view bytes) {
  return transferAll(bytes.size(), [&](size_t done) {
    return send(socket, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
  });
}

bool receiveAll(int socket, void *to, size_t count) {
  return transferAll(count, [&](size_t done) {
    return recv(socket, static_cast<char *>(to) + done, count - done, 0);
  });
}

} // namespace

std::string encode(const Request &request) { return encodeMessage(request); }
std::string encode(const Translation &translation) { return encodeMessage(translation); }

std::optional<Request> decodeRequest(std::string_view bytes) {
  return decodeMessage<Request>(bytes);
}

std::optional<Translation> decodeTranslation(std::string_view bytes) {
  return decodeMessage<Translation>(bytes);
}

bool sendMessage(int socket, std::string_view bytes) {
  const uint64_t size = bytes.size();
  return sendAll(socket, bytesOf(&size, 1)) && sendAll(socket, bytes);
}

std::optional<std::string> receiveMessage(int socket) {
  uint64_t size = 0;
  if (!receiveAll(socket, &size, sizeof size))
    return std::nullopt;
  std::string bytes(size, 0);
  return receiveAll(socket, bytes.data(), size) ? std::optional(std::move(bytes)) : std::nullopt;
}

} // namespace vx::simx::jit
