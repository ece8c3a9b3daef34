// Each record's fields are listed once, for a `Stream` that either writes or reads them.

#include "tools/vxcheck/Finding.h"

#include "tools/common/Records.h"

#include <charconv>
#include <concepts>

namespace vx::check {
namespace {

template <class T, class Wanted>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Wanted>;

template <class T>
concept Number = std::integral<T> || std::is_enum_v<T>;

void transfer(auto &stream, MaybeConst<Index3> auto &index) {
  stream(index[0], index[1], index[2]);
}
void transfer(auto &stream, MaybeConst<Place> auto &place) {
  stream(place.file, place.line, place.function, place.pc);
}
void transfer(auto &stream, MaybeConst<Event> auto &event) {
  stream(event.action, event.place, event.block, event.thread);
}
void transfer(auto &stream, MaybeConst<HostFrame> auto &frame) {
  stream(frame.module, frame.offset);
}
void transfer(auto &stream, MaybeConst<Object> auto &object) {
  stream(object.space, object.name, object.address, object.size, object.offset, object.allocatedBy,
         object.freedBy);
}
void transfer(auto &stream, MaybeConst<Finding> auto &finding) {
  stream(finding.kind, finding.message, finding.events, finding.object, finding.hint,
         finding.kernel);
}

struct Writer {
  tools::Encoder encoder;

  void operator()(const auto &...fields) { (write(fields), ...); }

  void write(const auto &record) { transfer(*this, record); }
  void write(const Number auto &value) { encoder.number(static_cast<uint64_t>(value)); }
  void write(const std::string &text) { encoder.text(text); }
  template <class T> void write(const std::optional<T> &value) {
    write(value.has_value());
    if (value)
      write(*value);
  }
  template <class T> void write(const std::vector<T> &list) {
    write(list.size());
    for (const T &element : list)
      write(element);
  }
};

struct Reader {
  tools::Decoder decoder;

  void operator()(auto &...fields) { (read(fields), ...); }

  void read(auto &record) { transfer(*this, record); }
  template <Number T> void read(T &value) { value = static_cast<T>(decoder.number()); }
  void read(std::string &text) { text = decoder.text(); }
  template <class T> void read(std::optional<T> &value) {
    if (decoder.number() != 0)
      read(value.emplace(T{}));
  }
  template <class T> void read(std::vector<T> &list) {
    for (uint64_t count = decoder.number(); count > 0 && !decoder.atEnd(); --count)
      read(list.emplace_back());
  }
};

} // namespace

std::string encode(const Finding &finding) {
  Writer writer;
  writer(finding);
  return std::string(writer.encoder.bytes());
}

Finding decodeFinding(std::string_view bytes) {
  Finding finding;
  Reader{tools::Decoder(bytes)}(finding);
  if (static_cast<size_t>(finding.kind) >= std::size(kKinds))
    finding.kind = Kind::Fault;
  return finding;
}

std::string countOf(uint64_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with("ch") ? "es" : "s";
  return (std::to_string(count) + " ").append(noun).append(count == 1 ? "" : plural);
}

std::string formatIndex(const Index3 &index) {
  return "(" + std::to_string(index[0]) + "," + std::to_string(index[1]) + "," +
         std::to_string(index[2]) + ")";
}

std::string formatAddress(uint64_t address) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

std::string describe(const Object &object) {
  const std::string size = " of " + countOf(object.size, "byte");
  if (!object.name.empty())
    return "the " + object.space + " variable '" + object.name + "'" + size;
  if (object.space == "shared")
    return "the block's shared memory" + size;
  return "a " + object.space + (object.space == "local" ? " variable" : " allocation") + size;
}

} // namespace vx::check
