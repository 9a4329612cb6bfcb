#include "analysis/shapes/grid_formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/support/dice.hpp"

namespace portune::analysis::shapes {
namespace {

constexpr std::size_t most_axes = 3;
constexpr std::uint64_t constant_exponents = 11;
/// A square grid uses its size twice, and perhaps its tile.
constexpr std::size_t most_uses = 2;
/// With more launches than this the problem takes steps, each with a grid like the next.
constexpr double most_launches_in_a_step = 4;

constexpr std::size_t most_grid_examples = 160;
constexpr int annealings = 12;
constexpr int annealing_steps = 4000;
constexpr double first_temperature = 0.3;
constexpr double last_temperature = 0.005;
/// Errors in the logarithm below this hardly differ, and an exact match is worth that much more.
constexpr double error_floor = 0.01;
constexpr double cost_of_a_factor = 0.01;

double product_of(std::span<const Value> configuration, std::span<const std::size_t> parameters) {
  double product = 1;
  for (const std::size_t parameter : parameters) {
    product *= static_cast<double>(std::get<std::int64_t>(configuration[parameter]));
  }
  return product;
}

struct GridExample {
  const Shape* shape = nullptr;
  const Values* configuration = nullptr;
  double groups = 0;
};

std::vector<GridExample> grid_examples(const DataSet& data, Dice& dice) {
  bool takes_steps = false;
  for (const ShapeCase& one : data.cases) {
    takes_steps = takes_steps || std::ranges::max(one.attempts, {}, &Attempt::launches).launches >
                                     most_launches_in_a_step;
  }
  std::vector<GridExample> examples;
  for (const ShapeCase& one : data.cases) {
    for (const Attempt& attempt : one.attempts) {
      if (attempt.groups > 0 && attempt.launches > 0) {
        examples.push_back({&one.shape, &data.configurations[attempt.configuration],
                            attempt.groups / (takes_steps ? attempt.launches : 1)});
      }
    }
  }
  dice.shuffle(examples);
  examples.resize(std::min(examples.size(), most_grid_examples));
  return examples;
}

/// A formula as independent choices, so that a search can change one at a time.
class GridChoices {
 public:
  GridChoices(std::size_t sizes, std::vector<std::size_t> parameters)
      : m_sizes(sizes),
        m_parameters(std::move(parameters)),
        m_places(most_uses * (sizes + m_parameters.size()), unused),
        m_exponents(most_axes) {}

  void change(Dice& dice) {
    const std::size_t choice = dice.below(m_places.size() + most_axes);
    if (choice < m_places.size()) {
      m_places[choice] = dice.below(is_size(choice) ? multiplier : multiplier + 1);
    }
    // A size and its tile are of little use apart.
    if (choice < m_places.size() && is_size(choice) && !m_parameters.empty() && dice.chance(0.5)) {
      m_places[most_uses * m_sizes + dice.below(most_uses * m_parameters.size())] =
          m_places[choice];
    }
    // A factor that comes or goes needs the constant to make up for it.
    if (choice >= m_places.size() || dice.chance(0.3)) {
      m_exponents[dice.below(most_axes)] = dice.below(constant_exponents);
    }
    clear_unused_axes();
  }

  [[nodiscard]] GridFormula formula() const {
    GridFormula formula{.axes = std::vector<GridAxis>(most_axes)};
    for (std::size_t choice = 0; choice < m_places.size(); ++choice) {
      const std::size_t place = m_places[choice];
      const std::size_t factor = choice / most_uses;
      if (place == multiplier) {
        formula.multipliers.push_back(m_parameters[factor - m_sizes]);
      } else if (place != unused && is_size(choice)) {
        formula.axes[place].sizes.push_back(factor);
      } else if (place != unused) {
        formula.axes[place].divisors.push_back(m_parameters[factor - m_sizes]);
      }
    }
    for (std::size_t axis = 0; axis < most_axes; ++axis) {
      formula.axes[axis].constant = std::ldexp(1.0, static_cast<int>(m_exponents[axis]));
    }
    std::erase_if(formula.axes, [](const GridAxis& axis) { return axis.sizes.empty(); });
    return formula;
  }

 private:
  static constexpr std::size_t unused = most_axes;
  static constexpr std::size_t multiplier = most_axes + 1;

  [[nodiscard]] bool is_size(std::size_t choice) const { return choice / most_uses < m_sizes; }

  /// Their choices cost nothing, so they would drift, and spoil any size that came to them.
  void clear_unused_axes() {
    for (std::size_t axis = 0; axis < most_axes; ++axis) {
      if (std::ranges::count(std::span(m_places).first(most_uses * m_sizes), axis) == 0) {
        std::ranges::replace(m_places, axis, unused);
        m_exponents[axis] = 0;
      }
    }
  }

  std::size_t m_sizes;
  std::vector<std::size_t> m_parameters;
  /// For each use of each size, and then of each parameter: an axis, `unused` or `multiplier`.
  std::vector<std::size_t> m_places;
  /// Of each axis' constant.
  std::vector<std::size_t> m_exponents;
};

/// Concave, so that a second kernel in some results cannot spoil the formula for the first.
double misfit_of(const GridFormula& formula, std::span<const GridExample> examples) {
  double sum = 0;
  for (const auto& [shape, configuration, groups] : examples) {
    sum +=
        std::log(error_floor + std::abs(std::log(formula.groups(*shape, *configuration) / groups)));
  }
  std::size_t factors = formula.multipliers.size();
  for (const GridAxis& axis : formula.axes) {
    factors += axis.sizes.size() + axis.divisors.size();
  }
  return sum / static_cast<double>(examples.size()) +
         cost_of_a_factor * static_cast<double>(factors);
}

std::string product_text(std::vector<std::string> factors, bool is_divisor) {
  const std::string text = fmt::format("{}", fmt::join(factors, " * "));
  return is_divisor && factors.size() > 1 ? '(' + text + ')' : text;
}

std::vector<std::string> names_at(std::span<const std::size_t> positions,
                                  std::span<const std::string> names) {
  std::vector<std::string> chosen;
  for (const std::size_t position : positions) {
    chosen.push_back(names[position]);
  }
  return chosen;
}

}  // namespace

double GridAxis::extent(std::span<const std::int64_t> shape) const {
  double product = 1;
  for (const std::size_t size : sizes) {
    product *= static_cast<double>(std::max<std::int64_t>(shape[size], 1));
  }
  return product;
}

double GridAxis::tile(std::span<const Value> configuration) const {
  return constant * product_of(configuration, divisors);
}

double GridFormula::copies(std::span<const Value> configuration) const {
  return product_of(configuration, multipliers);
}

double GridFormula::groups(std::span<const std::int64_t> shape,
                           std::span<const Value> configuration) const {
  double product = copies(configuration);
  for (const GridAxis& axis : axes) {
    product *= std::ceil(axis.extent(shape) / axis.tile(configuration));
  }
  return product;
}

std::vector<std::size_t> counting_parameters(const DataSet& data) {
  std::vector<std::size_t> counting;
  for (std::size_t parameter = 0; parameter < data.space.parameters.size(); ++parameter) {
    if (std::ranges::all_of(data.configurations, [&](const Values& configuration) {
          const auto* number = std::get_if<std::int64_t>(&configuration[parameter]);
          return number != nullptr && *number >= 1;
        })) {
      counting.push_back(parameter);
    }
  }
  return counting;
}

GridFormula find_grid_formula(const DataSet& data) {
  Dice dice(0);
  const std::vector<GridExample> examples = grid_examples(data, dice);
  const GridChoices empty(data.size_names.size(), counting_parameters(data));
  GridFormula best;
  double least_misfit = std::numeric_limits<double>::infinity();
  for (int annealing = 0; annealing < annealings && !examples.empty(); ++annealing) {
    GridChoices current = empty;
    double misfit = misfit_of(current.formula(), examples);
    for (int step = 0; step < annealing_steps; ++step) {
      const double temperature =
          first_temperature * std::pow(last_temperature / first_temperature,
                                       static_cast<double>(step) / annealing_steps);
      GridChoices next = current;
      next.change(dice);
      const double next_misfit = misfit_of(next.formula(), examples);
      if (dice.chance(std::exp((misfit - next_misfit) / temperature))) {
        current = std::move(next);
        misfit = next_misfit;
      }
      if (misfit < least_misfit) {
        least_misfit = misfit;
        best = current.formula();
      }
    }
  }
  return best;
}

std::string to_text(const GridFormula& formula, std::span<const std::string> sizes,
                    std::span<const std::string> parameters) {
  std::vector<std::string> factors;
  for (const GridAxis& axis : formula.axes) {
    std::vector<std::string> divisors = names_at(axis.divisors, parameters);
    if (axis.constant != 1) {
      divisors.insert(divisors.begin(), fmt::format("{}", axis.constant));
    }
    const std::string extent = product_text(names_at(axis.sizes, sizes), false);
    factors.push_back(divisors.empty()
                          ? extent
                          : fmt::format("ceil({} / {})", extent, product_text(divisors, true)));
  }
  std::ranges::move(names_at(formula.multipliers, parameters), std::back_inserter(factors));
  return factors.empty() ? "1" : product_text(factors, false);
}

}  // namespace portune::analysis::shapes
