// Tunable parameters, and one choice of their values.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace portune {

/// A parameter's value. Its `#define` gives a bool as 0 or 1.
using Value = std::variant<std::int64_t, double, bool, std::string>;

/// When a parameter takes effect. Configurations that differ only at launch share their programs.
enum class Binding : std::uint8_t { build, launch };

/// One axis of the space that is searched.
struct Parameter {
  std::string name;
  /// Distinct, and all of one type.
  std::vector<Value> values;
  /// What the kernel would use untuned. Gains are reported against it.
  std::optional<Value> default_value;
  Binding binding = Binding::build;
  /// Whether all parts of a split run must share the value, as when it sets the number of steps.
  bool uniform = false;
};

/// A view of one value for each parameter, which lasts as long as the call that it is passed to.
/// Asking for an unknown name, or for a value as another type than it has, throws.
class Configuration {
 public:
  Configuration(std::span<const Parameter> parameters, std::span<const Value> values)
      : m_parameters(parameters), m_values(values) {}

  [[nodiscard]] std::span<const Parameter> parameters() const { return m_parameters; }
  [[nodiscard]] std::span<const Value> values() const { return m_values; }

  [[nodiscard]] const Value& operator[](std::string_view name) const {
    const auto found = std::ranges::find(m_parameters, name, &Parameter::name);
    if (found == m_parameters.end()) {
      throw std::out_of_range("no parameter is named '" + std::string(name) + "'");
    }
    return m_values[static_cast<std::size_t>(found - m_parameters.begin())];
  }

  [[nodiscard]] std::int64_t integer(std::string_view name) const { return as<std::int64_t>(name); }
  [[nodiscard]] double real(std::string_view name) const { return as<double>(name); }
  [[nodiscard]] bool flag(std::string_view name) const { return as<bool>(name); }
  [[nodiscard]] const std::string& text(std::string_view name) const {
    return as<std::string>(name);
  }

 private:
  template <class T>
  [[nodiscard]] const T& as(std::string_view name) const {
    if (const T* value = std::get_if<T>(&(*this)[name])) {
      return *value;
    }
    throw std::invalid_argument("parameter '" + std::string(name) + "' is read as the wrong type");
  }

  std::span<const Parameter> m_parameters;
  std::span<const Value> m_values;
};

}  // namespace portune
