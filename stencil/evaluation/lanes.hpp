// The values of a run of pixels, which the interpreter takes through a stencil side by side.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "core/workload/element.hpp"
#include "stencil/language/tree.hpp"

namespace portune::stencil::host {

/// Enough to hide the cost of walking the tree, and few enough to stay in the first cache.
constexpr std::size_t most_lanes = 512;

/// As with_element_type, for the types that a stencil has.
template <class Function>
void with_type(ElementType type, Function&& function) {
  with_element_type(type, [&]<class T>(T zero) {
    if constexpr (!std::is_same_v<T, Half>) {
      function(zero);
    }
  });
}

template <class T>
[[nodiscard]] T number_as(const Number& number) {
  return std::visit([](auto held) { return static_cast<T>(held); }, number);
}

/// The lanes that take part. Those past the end of the run never do.
class Mask {
 public:
  Mask() = default;
  /// The first `count` lanes.
  explicit Mask(std::size_t count);

  [[nodiscard]] std::size_t count() const { return m_count; }
  [[nodiscard]] bool empty() const { return m_count == 0; }
  [[nodiscard]] bool has(std::size_t lane) const { return m_on[lane] != 0; }
  /// The mask must not be empty.
  [[nodiscard]] std::size_t first() const;

  void clear() { *this = {}; }
  /// Moves all of `other`'s lanes here. None may be here already.
  void absorb(Mask& other);
  /// Removes and returns those below `length` that pass the test.
  template <class Test>
  [[nodiscard]] Mask extract(std::size_t length, Test test) {
    Mask passed;
    std::uint16_t count = 0;
    for (std::size_t lane = 0; lane < length; ++lane) {
      passed.m_on[lane] = m_on[lane] & (test(lane) ? 1U : 0U);
      m_on[lane] ^= passed.m_on[lane];
      count = static_cast<std::uint16_t>(count + passed.m_on[lane]);
    }
    passed.m_count = count;
    m_count -= count;
    return passed;
  }

 private:
  std::array<std::uint8_t, most_lanes> m_on{};
  std::size_t m_count = 0;
};

/// One value for each lane. A real also has a radius: the value on any right device lies within
/// that distance. A radius that is not finite means that it could be anything.
class Lanes {
 public:
  explicit Lanes(std::size_t width) : m_width(width) {}

  [[nodiscard]] ElementType type() const { return m_type; }
  /// Whether lane 0 stands for all. The others can be read only after `spread`.
  [[nodiscard]] bool uniform() const { return m_uniform; }
  /// False if all radii are zero.
  [[nodiscard]] bool rough() const { return m_rough; }

  /// Whether no device's value is negative, whatever the radii say. That holds for a square.
  [[nodiscard]] bool is_magnitude() const { return m_magnitude; }
  void mark_magnitude(bool holds) { m_magnitude = holds; }
  /// Likewise, or else as the values and radii of those lanes show.
  [[nodiscard]] bool is_never_negative(const Mask& mask) const;

  template <class T>
  [[nodiscard]] const T* values() const {
    return static_cast<const T*>(static_cast<const void*>(m_values.data()));
  }
  template <class T>
  [[nodiscard]] const T* radii() const {
    static constexpr std::array<T, most_lanes> zeros{};
    return m_rough ? static_cast<const T*>(static_cast<const void*>(m_radii.data())) : zeros.data();
  }

  /// Starts new contents without radii, and returns the values to be written.
  template <class T>
  [[nodiscard]] T* overwrite(ElementType type, bool uniform) {
    m_type = type;
    m_uniform = uniform;
    m_spread = !uniform;
    m_rough = false;
    m_magnitude = false;
    return storage<T>(m_values);
  }
  /// Adds radii to the new contents, and returns them to be written.
  template <class T>
  [[nodiscard]] T* roughen() {
    m_rough = true;
    return storage<T>(m_radii);
  }

  void set(ElementType type, const Number& value);
  void spread() {
    if (!m_spread) {
      copy_first_lane();
    }
  }
  /// Every lane takes the value of `other`'s.
  void assign(const Lanes& other);
  /// Only the lanes of `mask` do. Both have one type.
  void assign(Lanes& other, const Mask& mask);
  void assign_lane(std::size_t lane, const Lanes& other);

 private:
  template <class T>
  [[nodiscard]] T* storage(std::vector<std::byte>& bytes) {
    if (bytes.size() < m_width * sizeof(T)) {
      bytes.resize(m_width * sizeof(T));
    }
    return static_cast<T*>(static_cast<void*>(bytes.data()));
  }
  void copy_first_lane();
  /// Makes ready for some lanes to be taken from `other`.
  void diverge(const Lanes& other);

  std::size_t m_width;
  std::vector<std::byte> m_values;
  std::vector<std::byte> m_radii;
  ElementType m_type = ElementType::int32;
  bool m_uniform = false;
  bool m_spread = true;
  bool m_rough = false;
  bool m_magnitude = false;
};

}  // namespace portune::stencil::host
