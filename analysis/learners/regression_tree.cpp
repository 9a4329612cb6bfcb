#include "analysis/learners/regression_tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.hpp"

namespace portune::analysis {
namespace {

using Node = RegressionTree::Node;
using NodeId = RegressionTree::NodeId;

/// A gain below this share of a node's squared error is rounding.
constexpr double least_gain = 1e-12;
/// Rows that descend side by side, so that none waits for a mispredicted branch.
constexpr std::size_t rows_abreast = 16;

struct Split {
  double gain = 0;
  double threshold = 0;
  std::size_t feature = 0;
};

/// Some rows of a node, and the sum of their targets' distances from its mean.
struct Tally {
  std::size_t count = 0;
  double sum = 0;
};

class Grower {
 public:
  Grower(const BinnedRows& rows, std::span<const double> targets, const TreeSettings& settings,
         Dice& dice)
      : m_features(rows.features()),
        m_targets(targets),
        m_settings(settings),
        m_dice(dice),
        m_feature_order(every_row(m_features.size())) {}

  [[nodiscard]] std::vector<Node> grow(std::span<std::size_t> sample) {
    struct Bud {
      std::span<std::size_t> rows;
      std::size_t depth = 0;
    };
    std::vector<Node> nodes;
    for (std::vector<Bud> buds{{.rows = sample}}; nodes.size() < buds.size();) {
      const auto [rows, depth] = buds[nodes.size()];
      Node& node = nodes.emplace_back(enter(rows));
      if (depth >= m_settings.max_depth || rows.size() < m_settings.min_split ||
          node.variance == 0) {
        continue;
      }
      const Split split = best_split();
      if (split.gain <= std::max(least_gain * node.variance * node.count, m_settings.min_gain)) {
        continue;
      }
      node.feature = static_cast<std::uint32_t>(split.feature);
      node.threshold = split.threshold;
      node.left = static_cast<NodeId>(buds.size());
      const std::size_t left = partition(rows, split);
      buds.push_back({rows.first(left), depth + 1});
      buds.push_back({rows.subspan(left), depth + 1});
    }
    return nodes;
  }

 private:
  /// Makes `rows` the ones to split, and returns them as a leaf.
  [[nodiscard]] Node enter(std::span<const std::size_t> rows) {
    m_rows = rows;
    if (rows.empty()) {
      return {};
    }
    // Measuring from one of the targets gives equal ones a variance of exactly 0.
    const double origin = m_targets[rows.front()];
    double sum = 0;
    for (const std::size_t row : rows) {
      sum += m_targets[row] - origin;
    }
    const auto count = static_cast<double>(rows.size());
    const double mean = origin + sum / count;
    m_residuals.resize(rows.size());
    std::ranges::transform(rows, m_residuals.begin(),
                           [&](std::size_t row) { return m_targets[row] - mean; });
    const double squares =
        std::inner_product(m_residuals.begin(), m_residuals.end(), m_residuals.begin(), 0.0);
    return {.mean = mean,
            .variance = squares / count,
            .count = static_cast<std::uint32_t>(rows.size())};
  }

  [[nodiscard]] Split best_split() {
    const double wanted = m_settings.feature_share * static_cast<double>(m_features.size());
    Split best;
    double tried = 0;
    m_dice.shuffle(m_feature_order);
    for (const std::size_t feature : m_feature_order) {
      const std::optional<Split> split = m_settings.thresholds == Thresholds::all
                                             ? best_threshold(feature)
                                             : random_threshold(feature);
      if (!split) {
        continue;
      }
      best = split->gain > best.gain ? *split : best;
      if (++tried >= wanted) {
        break;
      }
    }
    return best;
  }

  /// Nothing if the feature is the same in all rows.
  [[nodiscard]] std::optional<Split> best_threshold(std::size_t feature) {
    const auto& [bins, value_of_row, bin_of_row] = m_features[feature];
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
      Tally& tally = m_histogram[bin_of_row[m_rows[index]]];
      ++tally.count;
      tally.sum += m_residuals[index];
    }
    std::optional<Split> best;
    Tally left;
    double highest_left = 0;
    for (std::size_t bin = 0; left.count < m_rows.size(); ++bin) {
      const Tally tally = std::exchange(m_histogram[bin], {});
      if (tally.count == 0) {
        continue;
      }
      if (left.count > 0 && (!best || gain(left) > best->gain)) {
        // Between neighbouring doubles the midpoint can round up, and would send both left.
        const double middle = std::midpoint(highest_left, bins[bin].low);
        best = {gain(left), middle < bins[bin].low ? middle : highest_left, feature};
      }
      left = {left.count + tally.count, left.sum + tally.sum};
      highest_left = bins[bin].high;
    }
    return best;
  }

  [[nodiscard]] std::optional<Split> random_threshold(std::size_t feature) {
    const std::vector<double>& values = m_features[feature].value_of_row;
    double low = values[m_rows.front()];
    double high = low;
    for (const std::size_t row : m_rows) {
      low = std::min(low, values[row]);
      high = std::max(high, values[row]);
    }
    if (low == high) {
      return std::nullopt;
    }
    const double threshold = std::lerp(low, high, m_dice.unit());
    Tally left;
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
      const auto goes_left = static_cast<int>(values[m_rows[index]] <= threshold);
      left.count += static_cast<std::size_t>(goes_left);
      left.sum += goes_left * m_residuals[index];
    }
    return Split{gain(left), threshold, feature};
  }

  /// The residuals add up to 0, so one side tells all.
  [[nodiscard]] double gain(Tally left) const {
    const std::size_t right = m_rows.size() - left.count;
    if (right == 0 || std::min(left.count, right) < m_settings.min_leaf) {
      return 0;
    }
    return left.sum * left.sum * static_cast<double>(m_rows.size()) /
           static_cast<double>(left.count * right);
  }

  /// Returns how many go left. Unlike std::partition it does not branch, and leaves the same order
  /// with every library.
  [[nodiscard]] std::size_t partition(std::span<std::size_t> rows, const Split& split) const {
    const std::vector<double>& values = m_features[split.feature].value_of_row;
    std::size_t left = 0;
    for (std::size_t& row : rows) {
      const bool goes_left = values[row] <= split.threshold;
      std::swap(row, rows[left]);
      left += static_cast<std::size_t>(goes_left);
    }
    return left;
  }

  std::span<const BinnedRows::Feature> m_features;
  std::span<const double> m_targets;
  TreeSettings m_settings;
  Dice& m_dice;
  std::vector<std::size_t> m_feature_order;

  std::span<const std::size_t> m_rows;
  /// For each of `m_rows`, its target less their mean.
  std::vector<double> m_residuals;
  /// Empty between uses.
  std::array<Tally, BinnedRows::max_bins> m_histogram{};
};

}  // namespace

RegressionTree::RegressionTree(const FeatureRows& rows, std::span<const double> targets,
                               const TreeSettings& settings, std::uint64_t seed) {
  Dice dice(seed);
  *this = RegressionTree(BinnedRows(rows), targets, every_row(rows.size()), settings, dice);
}

RegressionTree::RegressionTree(const BinnedRows& rows, std::span<const double> targets,
                               std::vector<std::size_t> sample, const TreeSettings& settings,
                               Dice& dice)
    : m_nodes(Grower(rows, targets, settings, dice).grow(sample)) {}

RegressionTree::RegressionTree(std::vector<Node> nodes, std::size_t width)
    : m_nodes(std::move(nodes)) {
  bool sound = !m_nodes.empty();
  for (std::size_t id = 0; id < m_nodes.size(); ++id) {
    const Node& node = m_nodes[id];
    sound = sound && (node.is_leaf() ? node.feature == 0
                                     : node.feature < width && node.left > id &&
                                           node.left < m_nodes.size() - 1);
  }
  if (!sound) {
    throw InputError("the nodes of a regression tree do not fit together");
  }
}

std::vector<Prediction> RegressionTree::predict(const FeatureRows& rows) const {
  std::vector<Prediction> predictions;
  predictions.reserve(rows.size());
  for (const NodeId leaf : leaves(rows)) {
    predictions.push_back({m_nodes[leaf].mean, std::sqrt(m_nodes[leaf].variance)});
  }
  return predictions;
}

std::vector<NodeId> RegressionTree::leaves(const FeatureRows& rows) const {
  std::vector<NodeId> places(rows.size());
  for (std::size_t first = 0; first < rows.size(); first += rows_abreast) {
    const std::size_t end = std::min(first + rows_abreast, rows.size());
    for (NodeId moving = m_nodes.front().left; moving != 0;) {
      moving = 0;
      for (std::size_t row = first; row < end; ++row) {
        const Node& node = m_nodes[places[row]];
        const auto goes_right = static_cast<NodeId>(rows[row][node.feature] > node.threshold);
        // A leaf points back to the top, so the larger number is the child or the leaf itself.
        places[row] = std::max(places[row], node.left + goes_right);
        moving |= m_nodes[places[row]].left;
      }
    }
  }
  return places;
}

double RegressionTree::gain(NodeId node) const {
  const Node& parent = m_nodes.at(node);
  if (parent.is_leaf()) {
    return 0;
  }
  const Node& left = m_nodes[parent.left];
  const Node& right = m_nodes[parent.right()];
  const double gap = left.mean - right.mean;
  return gap * gap * left.count * right.count / parent.count;
}

std::vector<std::size_t> every_row(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace portune::analysis
