#include "analysis/explanation_features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

namespace portune::analysis {
namespace {

/// Only the commonest values of a parameter get a flag, or a column of labels would fill memory.
constexpr std::size_t most_flags = 64;

std::optional<double> number_in(const Value& value) {
  if (const auto* const integer = std::get_if<std::int64_t>(&value)) {
    return static_cast<double>(*integer);
  }
  const auto* const real = std::get_if<double>(&value);
  return real != nullptr && !std::isnan(*real) ? std::optional(*real) : std::nullopt;
}

/// Nothing unless all are numbers.
std::optional<std::vector<double>> ranks_of(const Values& values) {
  std::vector<double> numbers;
  for (const Value& value : values) {
    const std::optional<double> number = number_in(value);
    if (!number) {
      return std::nullopt;
    }
    numbers.push_back(*number);
  }
  std::vector<double> sorted = numbers;
  std::ranges::sort(sorted);
  for (double& number : numbers) {
    number = static_cast<double>(std::ranges::lower_bound(sorted, number) - sorted.begin());
  }
  return numbers;
}

}  // namespace

std::string to_text(Relation relation) {
  constexpr std::array symbols = {"==", "!=", "<=", ">"};
  return symbols.at(static_cast<std::size_t>(relation));
}

std::string to_text(const Criterion& criterion) {
  return fmt::format("{0} {1} {2}{3}{2}", criterion.parameter, to_text(criterion.relation),
                     std::holds_alternative<std::string>(criterion.value) ? "'" : "",
                     portune::to_text(criterion.value));
}

std::string to_text(std::span<const Criterion> criteria) {
  std::string text;
  for (const Criterion& criterion : criteria) {
    text += (text.empty() ? "" : " and ") + to_text(criterion);
  }
  return text;
}

ExplanationFeatures::ExplanationFeatures(std::span<const std::string> names,
                                         const ParameterColumns& columns,
                                         std::vector<std::size_t> entries)
    : m_names(names), m_columns(columns), m_entries(std::move(entries)) {
  for (std::size_t parameter = 0; parameter < columns.size(); ++parameter) {
    add_features(parameter);
  }
  m_rows = FeatureRows(m_features.size());
  std::vector<double> row(m_features.size());
  for (const std::size_t entry : m_entries) {
    std::ranges::transform(m_features, row.begin(), [&](const Feature& feature) {
      return feature.levels[columns[feature.parameter].codes()[entry]];
    });
    m_rows.push_back(row);
  }
}

void ExplanationFeatures::add_features(std::size_t parameter) {
  const ValueColumn& column = m_columns[parameter];
  std::map<ValueColumn::Code, std::size_t> counts;
  for (const std::size_t entry : m_entries) {
    ++counts[column.codes()[entry]];
  }
  if (counts.size() < 2) {
    return;
  }
  if (std::optional<std::vector<double>> ranks = ranks_of(column.distinct())) {
    m_features.push_back({.parameter = parameter, .levels = std::move(*ranks)});
    return;
  }
  std::vector<std::pair<ValueColumn::Code, std::size_t>> flagged(counts.begin(), counts.end());
  std::ranges::stable_sort(flagged, std::greater(), [](const auto& entry) { return entry.second; });
  flagged.resize(std::min(flagged.size(), most_flags));
  for (const auto& [code, count] : flagged) {
    std::vector<double> levels(column.distinct().size());
    levels[code] = 1;
    m_features.push_back({.parameter = parameter, .is_flag = true, .levels = std::move(levels)});
  }
}

const std::string& ExplanationFeatures::parameter_of(std::size_t feature) const {
  return m_names[m_features[feature].parameter];
}

std::array<Criterion, 2> ExplanationFeatures::criteria(std::size_t feature,
                                                       const Sides& sides) const {
  const auto& [low, high] = sides;
  const std::string& name = parameter_of(feature);
  std::array<Criterion, 2> criteria;
  if (m_features[feature].is_flag) {
    const Value& flagged = value_at(feature, high.front());
    criteria = {{{name, Relation::unequal, flagged}, {name, Relation::equal, flagged}}};
  } else {
    const Value& bound = value_at(
        feature, std::ranges::max(low, {}, [&](std::size_t row) { return m_rows[row][feature]; }));
    criteria = {{{name, Relation::at_most, bound}, {name, Relation::above, bound}}};
  }
  // Where a side has only one value, naming that says more.
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const Value& first = value_at(feature, sides[side].front());
    if (std::ranges::all_of(sides[side],
                            [&](std::size_t row) { return value_at(feature, row) == first; })) {
      criteria[side] = {name, Relation::equal, first};
    }
  }
  return criteria;
}

const Value& ExplanationFeatures::value_at(std::size_t feature, std::size_t row) const {
  return m_columns[m_features[feature].parameter][m_entries[row]];
}

}  // namespace portune::analysis
