// The values that a look-up hands to an application.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.hpp"

/// Each function throws InputError unless there is such a parameter, with a value of that kind.
// NOLINTNEXTLINE(readability-identifier-naming): C's name
struct portune_configuration {
 public:
  /// `parameters` must outlive it.
  portune_configuration(std::span<const portune::Parameter> parameters, portune::Values values);

  /// A bool counts as 0 or 1.
  [[nodiscard]] std::int64_t integer(std::string_view parameter) const;
  /// Any number will do.
  [[nodiscard]] double real(std::string_view parameter) const;
  /// Any value will do, as `portune best` prints it.
  [[nodiscard]] const std::string& text(std::string_view parameter) const;

 private:
  [[nodiscard]] std::size_t position(std::string_view parameter) const;

  std::span<const portune::Parameter> m_parameters;
  portune::Values m_values;
  std::vector<std::string> m_texts;
};
