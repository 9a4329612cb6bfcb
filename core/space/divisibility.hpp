// The commonest kind of condition, solved for a variable instead of being tried on its values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/space/box.hpp"

namespace portune::space {

/// What a divisibility clause asks of one variable.
struct Demand {
  /// From the kind that usually admits the fewest values.
  enum class Kind : std::uint8_t { impossible, divisor, multiple };

  Kind kind = Kind::impossible;
  /// Positive: what the value must be a divisor or a multiple of.
  std::int64_t number = 1;
  /// Whether the clause holds for every value that meets the demand.
  bool sufficient = false;
};

/// Replaces `ranks` by those of the values that meet all demands, of which there must be one.
/// `values` is ascending.
void select(std::span<const Demand> demands, std::span<const std::int64_t> values,
            std::vector<Rank>& ranks, Budget& budget);

/// `a % b == 0`, `not a % b` or `a // b * b == a`, where both are integers and may be products.
class Divisibility {
 public:
  /// `whole` holds the whole space.
  [[nodiscard]] static std::optional<Divisibility> match(const expression::Node& clause,
                                                         const Box& whole);

  /// Nothing if the box leaves too much open to tell.
  [[nodiscard]] std::optional<Demand> demand_on(std::size_t variable, const Box& box) const;

 private:
  std::vector<const expression::Node*> m_dividend_factors;
  std::vector<const expression::Node*> m_divisor_factors;
};

}  // namespace portune::space
