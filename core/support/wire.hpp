// The binary form of messages and journal records: little-endian, with lengths before sequences.
//
// A structure takes part by listing its members:
//   static auto fields(auto& self) { return std::tie(self.name, self.value); }
#pragma once

#include <bit>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/error.hpp"

namespace portune::wire {

static_assert(std::endian::native == std::endian::little);

/// The bytes are not the encoding of the type that was asked for.
class Malformed : public SystemError {
 public:
  Malformed() : SystemError("malformed record") {}
};

/// Specialise this for a type that cannot list its own members.
template <class T>
struct Fields {
  static auto of(auto& value) { return T::fields(value); }
};

template <class First, class Second>
struct Fields<std::pair<First, Second>> {
  static auto of(auto& pair) { return std::tie(pair.first, pair.second); }
};

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Writer {
 public:
  /// Appends to `bytes`.
  explicit Writer(std::string& bytes) : m_bytes(bytes) {}

  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      m_bytes.append(static_cast<const char*>(static_cast<const void*>(&value)), sizeof value);
    } else {
      std::apply([this](const auto&... field) { (this->put(field), ...); }, Fields<T>::of(value));
    }
  }
  void put(const std::string& text) {
    put(std::uint64_t{text.size()});
    m_bytes += text;
  }
  template <class Count, class Period>
  void put(const std::chrono::duration<Count, Period>& duration) {
    put(duration.count());
  }
  template <class T>
  void put(const std::optional<T>& optional) {
    put(optional.has_value());
    if (optional) {
      put(*optional);
    }
  }
  template <class... Types>
  void put(const std::variant<Types...>& variant) {
    put(static_cast<std::uint8_t>(variant.index()));
    std::visit([this](const auto& held) { this->put(held); }, variant);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put_all(items);
  }
  template <class Key, class T>
  void put(const std::map<Key, T>& items) {
    put_all(items);
  }

 private:
  void put_all(const auto& items) {
    put(std::uint64_t{items.size()});
    for (const auto& item : items) {
      put(item);
    }
  }

  std::string& m_bytes;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : m_rest(bytes) {}

  [[nodiscard]] bool at_end() const { return m_rest.empty(); }

  template <class T>
  [[nodiscard]] T take() {
    T value{};
    get(value);
    return value;
  }

 private:
  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    } else {
      std::apply([this](auto&... field) { (this->get(field), ...); }, Fields<T>::of(value));
    }
  }
  void get(bool& flag) { flag = take<std::uint8_t>() != 0; }
  void get(std::string& text) { text = bytes(length()); }
  template <class Count, class Period>
  void get(std::chrono::duration<Count, Period>& duration) {
    duration = std::chrono::duration<Count, Period>(take<Count>());
  }
  template <class T>
  void get(std::optional<T>& optional) {
    optional = take<bool>() ? std::optional<T>(take<T>()) : std::nullopt;
  }
  template <class... Types>
  void get(std::variant<Types...>& variant) {
    const std::size_t wanted = take<std::uint8_t>();
    std::size_t index = 0;
    if (!((index++ == wanted && (get(variant.template emplace<Types>()), true)) || ...)) {
      throw Malformed();
    }
  }
  template <class T>
  void get(std::vector<T>& items) {
    items.resize(length());
    for (T& item : items) {
      get(item);
    }
  }
  template <class Key, class T>
  void get(std::map<Key, T>& items) {
    items.clear();
    for (std::size_t left = length(); left > 0; --left) {
      items.insert(take<std::pair<Key, T>>());
    }
  }

  /// Every item takes a byte at least, so a damaged length cannot ask for unbounded memory.
  std::size_t length() {
    const auto count = take<std::uint64_t>();
    if (count > m_rest.size()) {
      throw Malformed();
    }
    return count;
  }
  std::string_view bytes(std::size_t count) {
    if (count > m_rest.size()) {
      throw Malformed();
    }
    const std::string_view taken = m_rest.substr(0, count);
    m_rest.remove_prefix(count);
    return taken;
  }

  std::string_view m_rest;
};

template <class T>
[[nodiscard]] std::string encode(const T& value) {
  std::string bytes;
  Writer(bytes).put(value);
  return bytes;
}

template <class T>
[[nodiscard]] T decode(std::string_view bytes) {
  Reader reader(bytes);
  T value = reader.take<T>();
  if (!reader.at_end()) {
    throw Malformed();
  }
  return value;
}

}  // namespace portune::wire
