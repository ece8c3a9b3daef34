// How a tool's library, inside the user's program, tells the tool what it has seen.
//
// Each process appends records to a file of its own, in a folder that the tool names. A record is
// in the file once `write` returns, so a crash loses nothing that came before it. The tool reads
// the files while the program runs; see Attach.h. Nothing here needs LLVM.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

namespace vx::tools {

inline constexpr const char *kRecordFolderVariable = "VORTEX_TOOL_RECORDS";

/// In a file, each record's bytes follow one of these.
struct RecordHeader {
  uint32_t tag;
  uint32_t size;
};

/// Tools number their own kinds of record from 0. These two are handled for them.
inline constexpr uint32_t kProcessTag = 0xFFFF'0000;
inline constexpr uint32_t kImageTag = 0xFFFF'0001;

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

/// A struct that lists its members: `static auto fields(auto &self) { return std::tie(...); }`.
template <class T>
concept HasFields = requires(T value) { T::fields(value); };

template <class T>
concept Resizable = requires(T value) { value.resize(0); };

/// Builds a record from numbers and texts.
class Encoder {
public:
  /// Small values take few bytes.
  Encoder &number(uint64_t value);
  Encoder &text(std::string_view value);

  /// Takes numbers, strings, and any arrays, vectors and structs with fields that are made of them.
  template <class T> Encoder &put(const T &value) {
    if constexpr (Number<T>) {
      number(static_cast<uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      text(value);
    } else if constexpr (HasFields<T>) {
      std::apply([&](const auto &...field) { (put(field), ...); }, T::fields(value));
    } else {
      if constexpr (Resizable<T>)
        number(value.size());
      for (const auto &element : value)
        put(element);
    }
    return *this;
  }

  std::string_view bytes() const { return buffer; }

private:
  std::string buffer;
};

/// Reads what an Encoder built, in the same order. Past the end, it gives zeros and empty texts.
class Decoder {
public:
  explicit Decoder(std::string_view bytes) : rest(bytes) {}

  uint64_t number();
  std::string_view text();

  /// The inverse of Encoder::put.
  template <class T> void get(T &value) {
    if constexpr (Number<T>) {
      value = static_cast<T>(number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = text();
    } else if constexpr (HasFields<T>) {
      std::apply([&](auto &...field) { (get(field), ...); }, T::fields(value));
    } else {
      if constexpr (Resizable<T>)
        value.resize(number());
      for (auto &element : value)
        get(element);
    }
  }

  bool atEnd() const { return rest.empty(); }

private:
  std::string_view rest;
};

/// This process's file. Any thread may use it.
class RecordWriter {
public:
  /// Throws std::runtime_error if no tool started this process.
  RecordWriter();

  /// Ends the process if the record cannot be written, since the tool's results would be wrong.
  void write(uint32_t tag, std::string_view bytes);

  /// Sends a whole image file. Returns its index in Process::images.
  uint32_t writeImage(std::span<const uint8_t> file);

private:
  void append(uint32_t tag, std::string_view bytes);

  std::mutex mutex;
  std::string path;
  uint32_t imageCount = 0;
};

} // namespace vx::tools
