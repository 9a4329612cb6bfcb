#include "core/results/value_column.hpp"

#include <bit>

namespace portune {
namespace {

bool identical(const Value& left, const Value& right) {
  if (std::holds_alternative<double>(left) && std::holds_alternative<double>(right)) {
    return std::bit_cast<std::uint64_t>(std::get<double>(left)) ==
           std::bit_cast<std::uint64_t>(std::get<double>(right));
  }
  return left == right;
}

}  // namespace

void ValueColumn::push_back(const Value& value) { m_codes.push_back(code_of(value)); }

ValueColumn::Code ValueColumn::code_of(const Value& value) {
  const std::size_t hash = std::hash<Value>()(value);
  for (auto [entry, end] = m_codes_by_hash.equal_range(hash); entry != end; ++entry) {
    if (identical(m_distinct[entry->second], value)) {
      return entry->second;
    }
  }
  const auto code = static_cast<Code>(m_distinct.size());
  m_distinct.push_back(value);
  m_codes_by_hash.emplace(hash, code);
  return code;
}

void append(ParameterColumns& columns, const Values& configuration) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i].push_back(configuration[i]);
  }
}

Values configuration_at(const ParameterColumns& columns, std::size_t index) {
  Values configuration;
  configuration.reserve(columns.size());
  for (const ValueColumn& column : columns) {
    configuration.push_back(column[index]);
  }
  return configuration;
}

}  // namespace portune
