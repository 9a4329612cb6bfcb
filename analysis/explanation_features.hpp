// From parameters' values to the features that a tree splits on, and from its splits back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/learners/feature_rows.hpp"
#include "core/results/value_column.hpp"

namespace portune::analysis {

enum class Relation : std::uint8_t { equal, unequal, at_most, above };

/// A condition on one parameter, in its own values.
struct Criterion {
  std::string parameter;
  Relation relation = Relation::equal;
  Value value;
};

/// As in a problem's conditions: `<=`, and `unroll <= 4` or `layout == 'tiled'`.
[[nodiscard]] std::string to_text(Relation relation);
[[nodiscard]] std::string to_text(const Criterion& criterion);
/// Joined by "and".
[[nodiscard]] std::string to_text(std::span<const Criterion> criteria);

/// A parameter of numbers is one feature, their rank. Any other has a flag for each value.
class ExplanationFeatures {
 public:
  /// The rows below a split's threshold, and those above. Neither is empty.
  using Sides = std::array<std::vector<std::size_t>, 2>;

  /// `names` and `columns` must outlive it. `entries` are the positions in the columns to use; a
  /// row is a position in `entries`.
  ExplanationFeatures(std::span<const std::string> names, const ParameterColumns& columns,
                      std::vector<std::size_t> entries);

  [[nodiscard]] const FeatureRows& rows() const { return m_rows; }
  /// The features of one parameter are adjacent.
  [[nodiscard]] const std::string& parameter_of(std::size_t feature) const;

  /// What the rows on each side of a split on `feature` have in common.
  [[nodiscard]] std::array<Criterion, 2> criteria(std::size_t feature, const Sides& sides) const;

 private:
  struct Feature {
    std::size_t parameter = 0;
    bool is_flag = false;
    /// For each of the column's distinct values.
    std::vector<double> levels;
  };

  void add_features(std::size_t parameter);
  [[nodiscard]] const Value& value_at(std::size_t feature, std::size_t row) const;

  std::span<const std::string> m_names;
  const ParameterColumns& m_columns;
  std::vector<std::size_t> m_entries;
  std::vector<Feature> m_features;
  FeatureRows m_rows{0};
};

}  // namespace portune::analysis
