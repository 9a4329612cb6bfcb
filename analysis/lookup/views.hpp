// For each class of device, and for each family of unknown ones: what to try first at each shape.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/lookup/compromise.hpp"

namespace portune::analysis::lookup {

struct Preference {
  std::size_t shape = 0;
  /// Best first.
  std::vector<Trial> ranking;
  /// What a single class made of this shape; null in a compromise.
  const Outcome* outcome = nullptr;
  bool is_guess = false;
};

/// It points into its evidence.
struct View {
  /// In the order of their shapes' values.
  std::vector<Preference> preferences;
  /// By configuration: whether it is known to fail there.
  std::vector<bool> fails;
};

/// `fails` goes by all classes of the same model, since a caller's name may not tell them apart.
[[nodiscard]] View view_of_class(const Evidence& evidence, const TunedClass& tuned);

/// The compromise that suits an unknown member. The evidence must have a winner. `fails` goes by
/// the family's classes, or by all if it has none.
[[nodiscard]] View view_of_family(const Evidence& evidence, int family);

/// As the rule measures it.
[[nodiscard]] double shape_distance(const Evidence& evidence, std::size_t one, std::size_t other);

}  // namespace portune::analysis::lookup
