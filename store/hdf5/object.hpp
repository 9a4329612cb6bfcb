// What HDF5's groups and datasets have in common. Any bytes can be stored as a text.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"

namespace portune::store::hdf5 {

class Error : public SystemError {
 public:
  using SystemError::SystemError;
};

/// A bool that can be an element of an array.
enum class Flag : std::int8_t { no = 0, yes = 1 };

template <class T>
concept Element =
    std::same_as<T, Flag> || std::same_as<T, std::uint32_t> || std::same_as<T, std::uint64_t> ||
    std::same_as<T, std::int64_t> || std::same_as<T, double>;

/// Owns one of the library's identifiers.
class Handle {
 public:
  explicit Handle(std::int64_t id) : m_id(id) {}
  Handle(Handle&& other) noexcept : m_id(std::exchange(other.m_id, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(m_id, other.m_id);
    return *this;
  }
  ~Handle();

  [[nodiscard]] std::int64_t id() const { return m_id; }

 private:
  std::int64_t m_id;
};

class Object {
 public:
  /// `path` is for errors.
  Object(Handle handle, std::string path) : m_handle(std::move(handle)), m_path(std::move(path)) {}

  [[nodiscard]] std::int64_t id() const { return m_handle.id(); }
  [[nodiscard]] const std::string& path() const { return m_path; }

  template <Element T>
  void set(const std::string& attribute, T value);
  void set(const std::string& attribute, std::string_view text);

  [[nodiscard]] bool has_text(const std::string& attribute) const;
  template <Element T>
  [[nodiscard]] T number(const std::string& attribute) const;
  [[nodiscard]] std::string text(const std::string& attribute) const;

 private:
  [[nodiscard]] std::string path_of_attribute(const std::string& name) const {
    return m_path + "@" + name;
  }
  [[nodiscard]] Handle type_of(const std::string& attribute) const;
  void write_attribute(const std::string& name, const Handle& type, const void* value);
  void read_attribute(const std::string& name, const Handle& type, void* value) const;

  Handle m_handle;
  std::string m_path;
};

}  // namespace portune::store::hdf5
