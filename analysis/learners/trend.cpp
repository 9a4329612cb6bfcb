#include "analysis/learners/trend.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace portune::analysis {
namespace {

constexpr std::size_t most_pieces = 5;
/// A bend is believed less readily than a slope.
constexpr double bend_scale = 0.5;
/// An open line goes on at its mean slope over this stretch, since its last piece may be short and
/// noisy. If the feature is a logarithm, that is the last doubling.
constexpr double run_up = std::numbers::ln2;
constexpr std::array ridge_penalties = {1e-5, 1e-3, 1e-2, 1e-1, 1.0, 10.0};

double interpolate(std::span<const Trend::Point> points, double x) {
  if (points.size() == 1) {
    return points.front().y;
  }
  const auto end =
      std::ranges::upper_bound(points.begin() + 1, points.end() - 1, x, {}, &Trend::Point::x);
  const Trend::Point& start = *(end - 1);
  return std::lerp(start.y, end->y, (x - start.x) / (end->x - start.x));
}

/// A level line whose corners share the feature's distinct values equally among its pieces.
Trend::Line level_line(const FeatureRows& rows, std::size_t feature, Trend::Reach reach) {
  if (reach == Trend::Reach::none) {
    return {.points = {Trend::Point{}}};
  }
  std::vector<double> values(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    values[row] = rows[row][feature];
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const std::size_t pieces = std::min(values.size() - 1, most_pieces);
  Trend::Line line{.points = {{.x = values.front()}}, .is_open = reach == Trend::Reach::open};
  for (std::size_t piece = 1; piece <= pieces; ++piece) {
    line.points.push_back({.x = values[piece * (values.size() - 1) / pieces]});
  }
  return line;
}

/// A line is a weighted sum of these: 0 up to the start of a piece, and rising from there.
double ramp(const Trend::Line& line, std::size_t piece, double x) {
  const double span = line.points.back().x - line.points.front().x;
  return std::max(x - line.points[piece].x, 0.0) / span * (piece == 0 ? 1 : bend_scale);
}

/// The bases and the targets have means of 0.
Eigen::VectorXd ridge_weights(const Eigen::MatrixXd& bases, const Eigen::VectorXd& targets) {
  const Eigen::MatrixXd products = bases.transpose() * bases;
  const double own_share_of_mean = 1 / static_cast<double>(bases.rows());
  Eigen::VectorXd best = Eigen::VectorXd::Zero(bases.cols());
  double least_error = std::numeric_limits<double>::infinity();
  for (const double penalty : ridge_penalties) {
    const Eigen::LLT<Eigen::MatrixXd> factors(
        products + penalty * Eigen::MatrixXd::Identity(bases.cols(), bases.cols()));
    const Eigen::VectorXd weights = factors.solve(bases.transpose() * targets);
    const Eigen::ArrayXd leverages =
        factors.matrixL().solve(bases.transpose()).colwise().squaredNorm().transpose();
    const double error =
        ((targets - bases * weights).array() / (1 - own_share_of_mean - leverages)).abs().sum();
    if (error < least_error) {
      least_error = error;
      best = weights;
    }
  }
  return best;
}

}  // namespace

double Trend::Line::at(double x) const {
  const double inside = std::clamp(x, points.front().x, points.back().x);
  const double run = std::min(run_up, points.back().x - points.front().x);
  if (is_open && x != inside && run > 0) {
    const double rise =
        interpolate(points, inside) - interpolate(points, inside - std::copysign(run, x - inside));
    return interpolate(points, inside) + rise / run * std::abs(x - inside);
  }
  return interpolate(points, inside);
}

Trend Trend::fit(const FeatureRows& rows, std::span<const double> targets,
                 std::span<const Reach> reaches) {
  Trend trend;
  /// A feature and a piece of its line.
  std::vector<std::pair<std::size_t, std::size_t>> ramps;
  for (std::size_t feature = 0; feature < reaches.size(); ++feature) {
    const Line& line = trend.lines.emplace_back(level_line(rows, feature, reaches[feature]));
    for (std::size_t piece = 0; piece + 1 < line.points.size(); ++piece) {
      ramps.emplace_back(feature, piece);
    }
  }
  if (ramps.empty()) {
    return trend;
  }

  Eigen::MatrixXd bases(std::ssize(targets), std::ssize(ramps));
  double* cell = bases.data();
  for (const auto& [feature, piece] : ramps) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      *cell++ = ramp(trend.lines[feature], piece, rows[row][feature]);
    }
  }
  bases.rowwise() -= Eigen::RowVectorXd(bases.colwise().mean());
  const Eigen::Map<const Eigen::ArrayXd> values(targets.data(), std::ssize(targets));
  const Eigen::VectorXd weights = ridge_weights(bases, values - values.mean());

  for (Eigen::Index basis = 0; const auto& [feature, piece] : ramps) {
    Line& line = trend.lines[feature];
    for (Point& point : line.points) {
      point.y += weights[basis] * ramp(line, piece, point.x);
    }
    ++basis;
  }
  return trend;
}

std::vector<double> Trend::at(const FeatureRows& rows) const {
  std::vector<double> sums(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t feature = 0; feature < lines.size(); ++feature) {
      sums[row] += lines[feature].at(rows[row][feature]);
    }
  }
  return sums;
}

}  // namespace portune::analysis
