#include "analysis/shapes/stored.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/shapes/conditions.hpp"
#include "analysis/table_walk.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/text.hpp"

namespace portune::analysis::shapes {
namespace {

constexpr std::uint32_t shapes_version = 1;
constexpr auto any_size = static_cast<std::size_t>(std::numeric_limits<std::int64_t>::max()) + 1;

template <class Number>
Value number_from(const std::string& text) {
  const std::optional<Number> number = parse_number<Number>(text);
  require_sense(number.has_value(), "a value");
  return number.value_or(0);
}

/// `type` is a position among Value's alternatives.
Value typed_value(std::size_t type, const std::string& text) {
  switch (type) {
    case 0:
      return number_from<std::int64_t>(text);
    case 1:
      return number_from<double>(text);
    case 2:
      return text == portune::to_text(Value(true));
    default:
      return text;
  }
}

// Each of these takes a TableWriter and a constant part, or a TableReader and an empty one.

template <class Tables>
void walk_value(Tables& tables, auto& value) {
  std::size_t type = value.index();
  std::string text = portune::to_text(value);
  tables.cell({"values", "type"}, type, std::variant_size_v<Value>);
  tables.cell({"values", "text"}, text);
  if constexpr (Tables::reads) {
    value = typed_value(type, text);
  }
}

template <class Tables, class Map>
void walk_map(Tables& tables, ColumnName name, Map& map, auto walk_mapped) {
  std::vector<std::pair<std::string, typename Map::mapped_type>> entries(map.begin(), map.end());
  tables.each(name, entries, [&](auto& entry) {
    tables.cell({name.second, "name"}, entry.first);
    walk_mapped(entry.second);
  });
  if constexpr (Tables::reads) {
    map.insert(entries.begin(), entries.end());
  }
}

void walk_shapes(auto& tables, ColumnName name, auto& shapes, std::size_t sizes) {
  tables.each(name, shapes, [&](auto& shape) {
    tables.each({"shapes", "sizes"}, shape, [&](auto& size) {
      tables.cell({"sizes", "value"}, size, any_size);
    });
    require_sense(shape.size() == sizes, "a shape");
  });
}

void walk_space(auto& tables, auto& space) {
  tables.each({"model", "parameters"}, space.parameters, [&](auto& parameter) {
    tables.cell({"parameters", "name"}, parameter.name);
    tables.cell({"parameters", "binds_at_launch"}, parameter.binding, 2);
  });
  tables.each({"model", "conditions"}, space.conditions, [&](auto& text) {
    tables.cell({"conditions", "text"}, text);
  });
  walk_map(tables, {"model", "constants"}, space.constants,
           [&](auto& value) { walk_value(tables, value); });
}

void walk_target(auto& tables, auto& target) {
  auto& device = target.device_class;
  tables.cell({"targets", "model"}, device.model);
  tables.cell({"targets", "kind"}, device.kind, device_kind_names.size());
  tables.cell({"targets", "backend"}, device.backend);
  tables.cell({"targets", "runtime"}, device.runtime);
  tables.cell({"targets", "driver"}, device.driver);
  tables.cell({"targets", "compute_units"}, device.compute_units);
  tables.cell({"targets", "power_limit_w"}, device.power_limit_w);
  tables.cell({"targets", "local_bytes"}, target.local_bytes, any_size);
  tables.cell({"targets", "group_items"}, target.group_items, any_size);
}

void walk_candidates(auto& tables, ColumnName name, auto& candidates, const ModelState& state) {
  tables.each(name, candidates, [&](auto& candidate) {
    tables.each({"candidates", "values"}, candidate.configuration,
                [&](auto& value) { walk_value(tables, value); });
    require_sense(candidate.configuration.size() == state.space.parameters.size(), "a candidate");
    walk_finite(tables, {"candidates", "group_items"}, candidate.needs.group_items);
    walk_finite(tables, {"candidates", "local_bytes"}, candidate.needs.local_bytes);
    walk_finite(tables, {"candidates", "registers"}, candidate.needs.registers);
    walk_finite(tables, {"candidates", "resident_groups"}, candidate.needs.resident_groups);
    walk_finite(tables, {"candidates", "most_group_items"}, candidate.most_group_items);
    walk_finite(tables, {"candidates", "most_local_bytes"}, candidate.most_local_bytes);
    walk_shapes(tables, {"candidates", "proven"}, candidate.proven, state.size_names.size());
  });
}

void walk_factors(auto& tables, ColumnName name, auto& positions, std::size_t limit) {
  tables.each(name, positions, [&](auto& position) {
    tables.cell({"factors", "position"}, position, limit);
  });
}

void walk_axes(auto& tables, ColumnName name, auto& axes, const ModelState& state) {
  tables.each(name, axes, [&](auto& axis) {
    walk_factors(tables, {"axes", "sizes"}, axis.sizes, state.size_names.size());
    walk_factors(tables, {"axes", "divisors"}, axis.divisors, state.space.parameters.size());
    walk_finite(tables, {"axes", "constant"}, axis.constant);
  });
}

template <class Tables>
void walk_feature_plan(Tables& tables, auto& plan, const ModelState& state) {
  const std::size_t parameters = state.space.parameters.size();
  tables.cell({"model", "featured_sizes"}, plan.sizes);
  tables.each({"model", "parameter_features"}, plan.parameters, [&](auto& feature) {
    bool has_choice = feature.choice.has_value();
    Value choice = feature.choice.value_or(Value());
    tables.cell({"parameter_features", "parameter"}, feature.parameter, parameters);
    tables.cell({"parameter_features", "has_choice"}, has_choice, 2);
    walk_value(tables, choice);
    if constexpr (Tables::reads) {
      feature.choice = has_choice ? std::optional(choice) : std::nullopt;
    }
  });
  walk_axes(tables, {"model", "grid_axes"}, plan.grid.axes, state);
  walk_factors(tables, {"model", "grid_multipliers"}, plan.grid.multipliers, parameters);
  walk_axes(tables, {"model", "cuts"}, plan.cuts, state);
}

void walk_network(auto& tables, auto& ensemble) {
  tables.each({"model", "scales"}, ensemble.features, [&](auto& scale) {
    walk_finite(tables, {"scales", "centre"}, scale.centre);
    walk_finite(tables, {"scales", "spread"}, scale.spread);
  });
  tables.each({"model", "networks"}, ensemble.networks, [&](auto& network) {
    tables.each({"networks", "weights"}, network.weights, [&](auto& weight) {
      double wide = weight;
      walk_finite(tables, {"weights", "value"}, wide);
      if constexpr (!std::is_const_v<std::remove_reference_t<decltype(weight)>>) {
        weight = static_cast<float>(wide);
      }
    });
  });
}

void walk_state(auto& tables, auto& state) {
  tables.cell({"model", "problem"}, state.problem);
  walk_map(tables, {"model", "identity"}, state.identity, [&](auto& text) {
    tables.cell({"identity", "value"}, text);
  });
  tables.each({"model", "size_names"}, state.size_names, [&](auto& name) {
    tables.cell({"size_names", "name"}, name);
  });
  walk_space(tables, state.space);
  walk_map(tables, {"model", "compiler_options"}, state.compiler_options, [&](auto& text) {
    tables.cell({"compiler_options", "text"}, text);
  });
  tables.each({"model", "targets"}, state.targets,
              [&](auto& target) { walk_target(tables, target); });
  tables.each({"model", "portfolios"}, state.portfolios, [&](auto& portfolio) {
    walk_candidates(tables, {"portfolios", "contenders"}, portfolio.contenders, state);
    walk_candidates(tables, {"portfolios", "reserves"}, portfolio.reserves, state);
  });
  walk_shapes(tables, {"model", "shapes"}, state.shapes, state.size_names.size());
  walk_finite(tables, {"model", "reach"}, state.reach);
  walk_feature_plan(tables, state.features, state);
  tables.each({"model", "ranges"}, state.ranges, [&](auto& range) {
    walk_finite(tables, {"ranges", "low"}, range.low);
    walk_finite(tables, {"ranges", "high"}, range.high);
    require_sense(range.low <= range.high, "a range");
  });
  walk_network(tables, state.network);
}

/// The parts must fit together, for a pick checks nothing.
void require_whole(const ModelState& state) {
  const FeaturePlan& plan = state.features;
  require_sense(!state.targets.empty() && state.portfolios.size() == state.targets.size(),
                "the list of devices");
  require_sense(!state.shapes.empty() && plan.sizes > 0 && plan.sizes == state.size_names.size(),
                "the list of shapes");
  require_sense(
      state.ranges.size() == plan.width() && state.network.features.size() == plan.width(),
      "the list of features");
  std::vector<std::size_t> counts = plan.grid.multipliers;
  for (const GridAxis& cut : plan.cuts) {
    counts.insert(counts.end(), cut.divisors.begin(), cut.divisors.end());
  }
  for (const Portfolio& portfolio : state.portfolios) {
    for (const Candidate& contender : portfolio.contenders) {
      require_sense(std::ranges::all_of(counts,
                                        [&](std::size_t parameter) {
                                          return std::holds_alternative<std::int64_t>(
                                              contender.configuration[parameter]);
                                        }),
                    "a tile");
    }
  }
  const NeuralEnsemble has_its_weights(state.network);
  const Conditions can_be_parsed(state.space, state.size_names);
}

}  // namespace

StoredModel stored(const ModelState& state) {
  TableWriter writer;
  walk_state(writer, state);
  return {.kind = model_kind, .version = shapes_version, .tables = std::move(writer).tables()};
}

ModelState restored(const ModelFile& file) {
  ModelState state;
  file.open(model_kind, shapes_version, [&](const StoredModel& tables) {
    TableReader reader(tables);
    walk_state(reader, state);
    state.parameters = names_of(state.space.parameters);
    require_whole(state);
  });
  return state;
}

}  // namespace portune::analysis::shapes
