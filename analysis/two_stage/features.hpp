// The static features of a launch: those that are known without running it.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/learners/feature_rows.hpp"
#include "analysis/two_stage/layout.hpp"
#include "analysis/two_stage/vocabulary.hpp"

namespace portune::analysis::two_stage {

struct Feature {
  Origin origin = Origin::size;
  std::string name;

  bool operator==(const Feature&) const = default;
  std::strong_ordering operator<=>(const Feature&) const = default;

  /// Whether it means something only to one problem.
  [[nodiscard]] bool is_own() const { return origin <= Origin::choice; }
  /// Whether the sizes and the parameters give it, without a compiler or a device.
  [[nodiscard]] bool is_setting() const { return origin <= Origin::block; }
};

/// The numbers are stored in files.
enum class Knowledge : std::uint8_t { all_static = 0, settings = 1 };

[[nodiscard]] constexpr std::string_view to_text(Knowledge knowledge) {
  return knowledge == Knowledge::settings ? "settings" : "static";
}

struct Example {
  const Case* source = nullptr;
  std::map<Feature, double> features;

  [[nodiscard]] bool has(const Feature& feature) const {
    return feature.origin == Origin::choice || feature.origin == Origin::device_name ||
           features.contains(feature);
  }
};

using Examples = std::vector<const Example*>;

/// That a parameter has this text.
[[nodiscard]] Feature choice_of(const std::string& parameter, const Value& text);

/// Whether they are of several problems, or of several devices.
[[nodiscard]] bool differ_in(const Examples& examples, std::string Case::*name);

/// It refers to the case, and reads nothing of its status or outcome. Throws InputError if the case
/// lacks a setting.
[[nodiscard]] Example example_of(const Case& one, const Layout& layout);

/// Those that all examples have and that tell them apart, less any that only repeats another. Of
/// examples of several problems, only those that mean the same in each.
[[nodiscard]] std::vector<Feature> usable_features(const Examples& examples, Knowledge knowledge);

/// On a scale that is logarithmic but for small numbers. The examples must have the features.
[[nodiscard]] FeatureRows rows_of(const Examples& examples, std::span<const Feature> features);

}  // namespace portune::analysis::two_stage
