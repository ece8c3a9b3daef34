// Turns plain data into bytes for another of our processes, and back.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

namespace vx {

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

/// A struct that lists its members: `static auto fields(auto &self) { return std::tie(...); }`.
template <class T>
concept HasFields = requires(T value) { T::fields(value); };

template <class T>
concept Resizable = requires(T value) { value.resize(0); };

template <class T>
concept Optional = requires(T value) { value.has_value(); };

/// Builds a record from numbers and texts.
class Encoder {
public:
  /// Small values take few bytes.
  Encoder &number(uint64_t value);
  Encoder &text(std::string_view value);

  /// Takes numbers, strings, and any arrays, vectors, optionals and structs with fields that are
  /// made of them.
  template <class T> Encoder &put(const T &value) {
    if constexpr (Number<T>) {
      number(static_cast<uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      text(value);
    } else if constexpr (Optional<T>) {
      number(value.has_value());
      if (value)
        put(*value);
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
    } else if constexpr (Optional<T>) {
      if (number() != 0)
        get(value.emplace(typename T::value_type{}));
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

} // namespace vx
