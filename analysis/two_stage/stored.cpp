#include "analysis/two_stage/stored.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/table_walk.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr std::uint32_t stored_version = 1;

// Each of these takes a TableWriter and a constant part, or a TableReader and an empty one.

void walk_feature(auto& tables, auto& feature) {
  tables.cell({"features", "origin"}, feature.origin, origin_count);
  tables.cell({"features", "name"}, feature.name);
}

void walk_features(auto& tables, ColumnName name, auto& features) {
  tables.each(name, features, [&](auto& feature) { walk_feature(tables, feature); });
}

template <class Tables>
void walk_trees(Tables& tables, auto& sum, std::size_t width) {
  std::vector<std::vector<RegressionTree::Node>> trees;
  trees.reserve(sum.trees.size());
  for (const RegressionTree& tree : sum.trees) {
    trees.push_back(tree.nodes());
  }
  walk_finite(tables, {"sums", "start"}, sum.start);
  tables.each({"sums", "trees"}, trees, [&](auto& nodes) {
    tables.each({"trees", "nodes"}, nodes, [&](auto& node) {
      tables.cell({"nodes", "left"}, node.left);
      tables.cell({"nodes", "feature"}, node.feature);
      walk_finite(tables, {"nodes", "value"}, node.is_leaf() ? node.mean : node.threshold);
    });
  });
  if constexpr (Tables::reads) {
    for (std::vector<RegressionTree::Node>& nodes : trees) {
      sum.trees.emplace_back(std::move(nodes), width);
    }
  }
}

void walk_estimator(auto& tables, auto& estimator, std::size_t width) {
  tables.each({"trends", "lines"}, estimator.trend.lines, [&](auto& line) {
    tables.cell({"lines", "is_open"}, line.is_open, 2);
    tables.each({"lines", "points"}, line.points, [&](auto& point) {
      walk_finite(tables, {"points", "x"}, point.x);
      walk_finite(tables, {"points", "y"}, point.y);
    });
    require_sense(
        !line.points.empty() && std::ranges::adjacent_find(line.points, std::greater_equal(),
                                                           &Trend::Point::x) == line.points.end(),
        "a line");
  });
  require_sense(estimator.trend.lines.size() <= width, "a trend");
  walk_trees(tables, estimator.trees, width);
}

/// Returns whether it has a value.
template <class Tables>
bool walk_presence(Tables& tables, ColumnName name, auto& optional) {
  bool has_value = optional.has_value();
  tables.cell(name, has_value, 2);
  if constexpr (Tables::reads) {
    if (has_value) {
      optional.emplace();
    }
  }
  return has_value;
}

void walk_stages(auto& tables, auto& stages) {
  walk_features(tables, {"stages", "kept"}, stages.kept);
  walk_features(tables, {"stages", "dropped"}, stages.dropped);
  std::size_t second_width = stages.kept.size();
  for (std::size_t target = 0; target < stages.first.size(); ++target) {
    if (walk_presence(tables, {"stages", target_names[target]}, stages.first[target])) {
      walk_estimator(tables, *stages.first[target], stages.kept.size());
      ++second_width;
    }
  }
  walk_estimator(tables, stages.second, second_width);
}

void walk_predictor(auto& tables, auto& predictor) {
  tables.cell({"predictors", "problem"}, predictor.problem);
  tables.cell({"predictors", "device"}, predictor.device);
  tables.each({"predictors", "stages"}, predictor.stages,
              [&](auto& stages) { walk_stages(tables, stages); });
  require_sense(!predictor.stages.empty(), "a predictor");
  tables.each({"predictors", "ranges"}, predictor.ranges, [&](auto& range) {
    walk_feature(tables, range.feature);
    tables.cell({"ranges", "low"}, range.low);
    tables.cell({"ranges", "high"}, range.high);
  });
  auto& failures = predictor.failures;
  tables.each({"predictors", "barred"}, failures.barred, [&](auto& key) {
    tables.cell({"barred", "configuration"}, key);
  });
  walk_features(tables, {"predictors", "risk_features"}, failures.features);
  walk_trees(tables, failures.risk, failures.features.size());
}

template <class Tables>
void walk_column(Tables& tables, auto& column) {
  tables.cell({"columns", "name"}, column.name);
  tables.cell({"columns", "role"}, column.role, role_count);
  std::string usual = column.usual ? to_text(*column.usual) : "";
  const bool has_usual = walk_presence(tables, {"columns", "has_usual"}, column.usual);
  tables.cell({"columns", "usual"}, usual);
  if constexpr (Tables::reads) {
    if (has_usual) {
      column.usual = value_from(usual);
    }
  }
}

void walk_score(auto& tables, auto& entry) {
  tables.cell({"scores", "held_out"}, entry.held_out, all_held_out.size());
  tables.cell({"scores", "knowledge"}, entry.knowledge, 2);
  tables.cell({"scores", "problem"}, entry.score.problem);
  tables.cell({"scores", "results"}, entry.score.results);
  for (std::size_t target = 0; target < target_names.size(); ++target) {
    tables.cell({"scores", target_names[target]}, entry.score.errors[target]);
  }
  tables.cell({"scores", "chosen_block_loss"}, entry.score.chosen_block_loss);
}

void walk_model(auto& tables, auto& model) {
  tables.each({"model", "layouts"}, model.layouts, [&](auto& layout) {
    tables.cell({"layouts", "problem"}, layout.problem);
    tables.each({"layouts", "columns"}, layout.columns,
                [&](auto& column) { walk_column(tables, column); });
  });
  tables.each({"model", "predictors"}, model.predictors,
              [&](auto& predictor) { walk_predictor(tables, predictor); });
  tables.each({"model", "scores"}, model.scores, [&](auto& entry) { walk_score(tables, entry); });
}

}  // namespace

StoredModel stored(const Model& model) {
  TableWriter writer;
  walk_model(writer, model);
  return {.kind = model_kind, .version = stored_version, .tables = std::move(writer).tables()};
}

Model restored(const ModelFile& file) {
  Model model;
  file.open(model_kind, stored_version, [&](const StoredModel& tables) {
    TableReader reader(tables);
    walk_model(reader, model);
  });
  return model;
}

}  // namespace portune::analysis::two_stage
