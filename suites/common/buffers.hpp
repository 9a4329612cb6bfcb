// Declares buffers, and views their contents on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <portune/workload.hpp>
#include <span>
#include <string>
#include <utility>

namespace portune::suites {

/// For reals that kernels and reference round alike.
inline constexpr Tolerance exactly{.absolute = 0};

[[nodiscard]] inline Buffer input_buffer(std::string name, ElementType type, std::int64_t length) {
  return {std::move(name), type, static_cast<std::size_t>(length), Access::read_only};
}

[[nodiscard]] inline Buffer output_buffer(std::string name, ElementType type, std::int64_t length,
                                          const Tolerance& tolerance = {}) {
  return {std::move(name),
          type,
          static_cast<std::size_t>(length),
          Access::write_only,
          {.tolerance = tolerance}};
}

/// Both an input and an output.
[[nodiscard]] inline Buffer updated_buffer(std::string name, ElementType type, std::int64_t length,
                                           const Tolerance& tolerance = {}) {
  return {std::move(name),
          type,
          static_cast<std::size_t>(length),
          Access::read_write,
          {.tolerance = tolerance}};
}

/// Holds anything when a run starts, and is not checked.
[[nodiscard]] inline Buffer scratch_buffer(std::string name, ElementType type,
                                           std::int64_t length) {
  return {std::move(name),
          type,
          static_cast<std::size_t>(length),
          Access::write_only,
          {Comparison::ignore}};
}

/// Starts each run as it was filled, which is with zeros unless `fill` writes it. It is not
/// checked.
[[nodiscard]] inline Buffer working_buffer(std::string name, ElementType type,
                                           std::int64_t length) {
  return {std::move(name),
          type,
          static_cast<std::size_t>(length),
          Access::read_write,
          {Comparison::ignore}};
}

[[nodiscard]] inline Buffer partitioned(Buffer buffer, std::int64_t halo = 0) {
  buffer.distribution = Distribution::partitioned;
  buffer.halo = halo;
  return buffer;
}

/// Each part of a split run holds its own, and a phase that shares it combines them in that way.
[[nodiscard]] inline Buffer reduced(Buffer buffer, Distribution way) {
  buffer.distribution = way;
  return buffer;
}

/// A span whose indices are signed, as sizes and a kernel's indices are.
template <class T>
class Elements : public std::span<T> {
 public:
  explicit Elements(std::span<T> elements) : std::span<T>(elements) {}
  explicit Elements(const HostBuffer& buffer) : std::span<T>(buffer.as<T>()) {}

  [[nodiscard]] T& operator[](std::int64_t index) const {
    return std::span<T>::operator[](static_cast<std::size_t>(index));
  }
};

}  // namespace portune::suites
