#include "runtime/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"

portune_configuration::portune_configuration(std::span<const portune::Parameter> parameters,
                                             portune::Values values)
    : m_parameters(parameters), m_values(std::move(values)) {
  for (const portune::Value& value : m_values) {
    m_texts.push_back(portune::to_text(value));
  }
}

std::int64_t portune_configuration::integer(std::string_view parameter) const {
  const portune::Value& value = m_values[position(parameter)];
  if (const bool* flag = std::get_if<bool>(&value)) {
    return *flag ? 1 : 0;
  }
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return *integer;
  }
  throw portune::InputError(
      fmt::format("the parameter '{}' is '{}', which is no integer", parameter, text(parameter)));
}

double portune_configuration::real(std::string_view parameter) const {
  const portune::Value& value = m_values[position(parameter)];
  if (std::holds_alternative<std::string>(value)) {
    throw portune::InputError(
        fmt::format("the parameter '{}' is '{}', which is no number", parameter, text(parameter)));
  }
  const double* real = std::get_if<double>(&value);
  return real != nullptr ? *real : static_cast<double>(integer(parameter));
}

const std::string& portune_configuration::text(std::string_view parameter) const {
  return m_texts[position(parameter)];
}

std::size_t portune_configuration::position(std::string_view parameter) const {
  const auto found = std::ranges::find(m_parameters, parameter, &portune::Parameter::name);
  if (found == m_parameters.end()) {
    throw portune::InputError(fmt::format("the problem has no parameter '{}', only: {}", parameter,
                                          fmt::join(portune::names_of(m_parameters), ", ")));
  }
  return static_cast<std::size_t>(found - m_parameters.begin());
}
