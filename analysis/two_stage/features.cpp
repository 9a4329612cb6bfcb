#include "analysis/two_stage/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/numbers.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/counters/occupancy.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr double warp_threads = 32;
/// Two features that are correlated this closely are one.
constexpr double repeating_correlation = 0.99999;

using Features = std::map<Feature, double>;

/// Returns the threads in a block, if parameters give them.
std::optional<double> add_settings(const Case& one, const Layout& layout, Features& features) {
  std::optional<double> threads;
  for (const Layout::Column& column : layout.columns) {
    const Value& value = layout.value(one, column);
    const std::optional<double> number = number_in(value);
    if (!number) {
      features[choice_of(column.name, value)] = 1;
    } else if (column.role == Role::size || names_a_grid_size(column.name)) {
      features[{Origin::size, column.name}] = *number;
    } else {
      int exponent = 0;
      features[{Origin::parameter, column.name}] = *number;
      features[{Origin::parameter, column.name + " is 2^k"}] =
          std::frexp(*number, &exponent) == 0.5 ? 1 : 0;
      threads = column.role == Role::block ? threads.value_or(1) * *number : threads;
    }
  }
  return threads;
}

/// Where sizes have only grown together, as those of a square do, this one stands for them all, and
/// an oblong is predicted by its area.
void add_product_of_sizes(const Layout& layout, Features& features) {
  std::vector<std::string> names;
  double product = 1;
  for (const Layout::Column& column : layout.columns) {
    const auto size = features.find({Origin::size, column.name});
    if (column.role == Role::size && !column.usual && size != features.end()) {
      names.push_back(column.name);
      product *= size->second;
    }
  }
  if (names.size() > 1) {
    // The bracket sorts it before its factors, so it is they that count as repetitions.
    features[{Origin::size, fmt::format("({})", fmt::join(names, "*"))}] = product;
  }
}

void add_facts(const Case& one, std::optional<double> block_threads, Features& features) {
  for (const auto& [name, value] : one.facts) {
    features[{fact_named(name).value().origin, name}] = value;
  }
  const auto fact = [&](std::string_view name) {
    const auto found = one.facts.find(std::string(name));
    return found == one.facts.end() ? unmeasured : found->second;
  };
  const double launched = fact(counted::group_x) * fact(counted::group_y) * fact(counted::group_z);
  const double threads = std::isnan(launched) ? block_threads.value_or(unmeasured) : launched;
  features[{Origin::resources, "launched_group_items"}] = threads;
  features[{Origin::resources, "registers_per_block"}] = fact(counted::registers) * threads;
  features[{Origin::resources, "local_bytes_per_thread"}] = fact(counted::local_memory) / threads;
  features.try_emplace({Origin::grid, std::string(counted::items)},
                       fact(counted::groups) * threads);
  features[{Origin::grid, "blocks_per_unit"}] = fact(counted::groups) / fact(compute_units_fact);
}

/// Centred and of length 1, or empty if it never varies.
std::vector<double> direction_of(const Examples& examples, const Feature& feature) {
  const FeatureRows rows = rows_of(examples, {&feature, 1});
  std::vector<double> values(rows.values().begin(), rows.values().end());
  if (std::ranges::min(values) == std::ranges::max(values)) {
    return {};
  }
  const double mean = arithmetic_mean(values);
  std::ranges::for_each(values, [&](double& value) { value -= mean; });
  const double length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  std::ranges::for_each(values, [&](double& value) { value /= length; });
  return values;
}

std::set<Feature> common_features(const Examples& examples, Knowledge knowledge) {
  const bool spans_problems = differ_in(examples, &Case::problem);
  std::set<Feature> features;
  for (const Example* example : examples) {
    for (const auto& [feature, value] : example->features) {
      features.insert(feature);
    }
  }
  std::erase_if(features, [&](const Feature& feature) {
    return (spans_problems && feature.is_own()) ||
           (knowledge == Knowledge::settings && !feature.is_setting()) ||
           !std::ranges::all_of(examples, [&](const Example* one) { return one->has(feature); });
  });
  return features;
}

}  // namespace

Feature choice_of(const std::string& parameter, const Value& text) {
  return {Origin::choice, parameter + '=' + to_text(text)};
}

bool differ_in(const Examples& examples, std::string Case::*name) {
  return std::ranges::any_of(examples, [&](const Example* example) {
    return example->source->*name != examples.front()->source->*name;
  });
}

Example example_of(const Case& one, const Layout& layout) {
  Example example{.source = &one};
  Features& features = example.features;
  const std::optional<double> threads = add_settings(one, layout, features);
  add_product_of_sizes(layout, features);
  if (threads) {
    features[{Origin::block, "block_threads"}] = *threads;
    features[{Origin::block, "warp_fill"}] = share_filled(*threads, warp_threads);
  }
  features[{Origin::device_name, "device=" + one.device}] = 1;
  add_facts(one, threads, features);
  std::erase_if(features, [](const auto& feature) { return !std::isfinite(feature.second); });
  return example;
}

std::vector<Feature> usable_features(const Examples& examples, Knowledge knowledge) {
  std::vector<Feature> features;
  std::vector<std::vector<double>> directions;
  // Settings come first, so it is never they that count as the repetition.
  for (const Feature& feature : common_features(examples, knowledge)) {
    std::vector<double> direction = direction_of(examples, feature);
    const auto is_repeated = [&](const std::vector<double>& other) {
      return std::abs(std::inner_product(other.begin(), other.end(), direction.begin(), 0.0)) >
             repeating_correlation;
    };
    if (!direction.empty() &&
        (feature.origin == Origin::device_name || std::ranges::none_of(directions, is_repeated))) {
      features.push_back(feature);
      if (feature.origin != Origin::device_name) {
        directions.push_back(std::move(direction));
      }
    }
  }
  // In a pool, names take up the devices' differences, and leave an unknown device in the middle.
  // Attributes can place it better.
  if (!differ_in(examples, &Case::problem) &&
      std::ranges::count(features, Origin::device, &Feature::origin) > 0) {
    std::erase_if(features, [](const Feature& one) { return one.origin == Origin::device_name; });
  }
  return features;
}

FeatureRows rows_of(const Examples& examples, std::span<const Feature> features) {
  FeatureRows rows(features.size());
  std::vector<double> row(features.size());
  for (const Example* example : examples) {
    std::ranges::transform(features, row.begin(), [&](const Feature& feature) {
      const auto found = example->features.find(feature);
      return found == example->features.end() ? 0 : std::asinh(found->second);
    });
    rows.push_back(row);
  }
  return rows;
}

}  // namespace portune::analysis::two_stage
