#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace portune::analysis {

/// What a learner sees: a row of finite numbers for each example, all of one width.
class FeatureRows {
 public:
  explicit FeatureRows(std::size_t width) : m_width(width) {}

  [[nodiscard]] std::size_t width() const { return m_width; }
  [[nodiscard]] std::size_t size() const { return m_size; }
  [[nodiscard]] std::span<const double> operator[](std::size_t row) const {
    return values().subspan(row * m_width, m_width);
  }
  /// Row after row.
  [[nodiscard]] std::span<const double> values() const { return m_values; }

  /// `row` must have `width()` entries.
  void push_back(std::span<const double> row) {
    m_values.insert(m_values.end(), row.begin(), row.end());
    ++m_size;
  }

 private:
  std::size_t m_width;
  std::size_t m_size = 0;
  std::vector<double> m_values;
};

}  // namespace portune::analysis
