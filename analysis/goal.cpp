#include "analysis/goal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/support/text.hpp"

namespace portune::analysis {
namespace {

/// By Limit::Relation. A sign comes before any that it begins with.
constexpr std::array<std::string_view, 4> signs = {"<=", ">=", "<", ">"};

struct Quantity {
  std::string_view word;
  std::string_view metric;
  std::string_view unit;
};

constexpr std::array quantities = {
    Quantity{"time", metric::time, "ms"},
    Quantity{"energy", metric::energy, "J"},
    Quantity{"power", metric::power, "W"},
};

std::string_view metric_called(std::string_view word) {
  const auto* const found = std::ranges::find(quantities, word, &Quantity::word);
  if (found != quantities.end()) {
    return found->metric;
  }
  return word == "end_to_end" ? metric::end_to_end : word;
}

std::optional<double> value_in(const Measurement& measurement, std::string_view name) {
  const std::array times = {measurement.time_ms, measurement.wall_ms, measurement.transfer_ms,
                            measurement.compile_ms, measurement.benchmark_ms};
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (name == metric::member_times.at(i)) {
      return times.at(i);
    }
  }
  return value_of(measurement.counters, name);
}

/// "141.85 million" is easier to take in than an exponent.
std::string readable(double value) {
  for (const auto& [scale, word] :
       {std::pair{1e6, "million"}, {1e9, "billion"}, {1e12, "trillion"}}) {
    const double scaled = value / scale;
    if (std::abs(scaled) >= 1 && std::abs(scaled) < 1e3) {
      return fmt::format("{:.5g} {}", scaled, word);
    }
  }
  return fmt::format("{:.6g}", value);
}

/// A unit that was left out is as likely a slip as a wrong letter.
std::string suggest_metric(const std::string& name, std::span<const std::string> known) {
  std::string text = suggestion(metric_called(name), known);
  for (const Quantity& quantity : quantities) {
    if (text.empty() && !suggestion(name, std::array{std::string(quantity.word)}).empty()) {
      text = suggestion(quantity.metric, known);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> time_metrics() { return {metric::time, metric::wall}; }

bool is_metered(std::string_view metric) {
  return metric == metric::energy || metric == metric::power;
}

bool is_timed(std::string_view metric) { return metric.ends_with("_ms"); }

std::string quantity_text(std::string_view metric, double value) {
  const auto* const quantity = std::ranges::find(quantities, metric, &Quantity::metric);
  if (quantity == quantities.end()) {
    return fmt::format("{} {}", readable(value), metric);
  }
  constexpr double long_time_ms = 10'000;
  if (metric == metric::time && value >= long_time_ms) {
    return value < 1e6 ? fmt::format("{:#.4g} s", value / 1000)
                       : fmt::format("{:.0f} s", value / 1000);
  }
  return value < 1000 ? fmt::format("{:#.4g} {}", value, quantity->unit)
                      : fmt::format("{:.0f} {}", value, quantity->unit);
}

std::string figures_text(const Figures& figures) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : figures) {
    texts.insert(name == metric::time ? texts.begin() : texts.end(), quantity_text(name, value));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

Limit Limit::parse(std::string_view text) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("--limit '{}': {}", text, cause));
  };
  const std::size_t place = std::min(text.find_first_of("<>="), text.size());
  const auto* const sign = std::ranges::find_if(
      signs, [&](std::string_view any) { return text.substr(place).starts_with(any); });
  const std::string_view name = without_outer_spaces(text.substr(0, place));
  if (sign == signs.end() || name.empty()) {
    throw refusal(
        "write a metric, one of <=, <, >= and >, and a number, in quotes for the shell, as in "
        "'energy_j<=0.5'");
  }
  const std::string_view rest = without_outer_spaces(text.substr(place + sign->size()));
  if (rest.find_first_of("<>") != std::string_view::npos) {
    throw refusal("give each bound a --limit of its own");
  }
  const std::optional<double> bound = parse_number<double>(rest);
  if (!bound || !std::isfinite(*bound)) {
    throw refusal(fmt::format(
        "'{}' is not a plain number; the metric's name gives the unit, as in 'time_ms<=2.5'",
        rest));
  }
  return {std::string(name), static_cast<Relation>(sign - signs.begin()), *bound};
}

std::string Limit::text() const {
  return fmt::format("{}{}{}", metric, signs.at(static_cast<std::size_t>(relation)), bound);
}

double Limit::excess(double value) const {
  const bool is_ceiling = relation == Relation::at_most || relation == Relation::below;
  const bool is_strict = relation == Relation::below || relation == Relation::above;
  const double beyond = is_ceiling ? value - bound : bound - value;
  if (beyond < 0 || (beyond == 0 && !is_strict)) {
    return 0;
  }
  return std::max(beyond / (bound == 0 ? 1 : std::abs(bound)), std::numeric_limits<double>::min());
}

Goal::Goal(const std::optional<std::string>& objective, std::span<const std::string> limits) {
  std::string_view name = objective ? without_outer_spaces(*objective) : metric::time;
  m_maximises = name.starts_with(metric::maximise);
  if (m_maximises || name.starts_with(metric::minimise)) {
    name = without_outer_spaces(name.substr(name.find(':') + 1));
  }
  m_objective = metric_called(name);
  if (m_objective.empty() || m_objective.find_first_of("<>=") != std::string::npos) {
    throw InputError(fmt::format(
        "--objective '{}': name a metric, as in energy or max:GFLOP/s; a bound goes in --limit",
        *objective));
  }
  std::ranges::transform(limits, std::back_inserter(m_limits), Limit::parse);
  std::ranges::sort(m_limits, {}, &Limit::text);
  m_limits.erase(std::unique(m_limits.begin(), m_limits.end()), m_limits.end());
  analyse();
}

Goal Goal::with(DerivedMetrics derived) const {
  Goal goal = *this;
  goal.m_derived = std::move(derived);
  goal.analyse();
  return goal;
}

void Goal::analyse() {
  m_sources = {};
  for (const std::string& name : metrics()) {
    m_sources.add(m_derived.sources_of(name));
  }
  const DerivedMetrics::Sources own = m_derived.sources_of(m_objective);
  m_follows_timer = !own.has_parameter &&
                    own.measured == std::set<std::string>{metric::of(timer()).median} &&
                    (own.metrics.empty() ? !m_maximises : worsens_steadily());
}

std::optional<double> Goal::score_at(double level, std::span<const Value> configuration) const {
  Figures figures;
  for (const std::string& name : m_derived.sources_of(m_objective).measured) {
    figures[name] = level;
  }
  m_derived.evaluate(configuration, figures);
  return figures.contains(m_objective) ? std::optional(score_of(figures)) : std::nullopt;
}

// An expression can be anything, so it is tried on times from 100 ns to three hours.
bool Goal::worsens_steadily() const {
  constexpr double shortest_ms = 1e-4;
  constexpr double longest_ms = 1e7;
  constexpr double step = 1.2;
  std::optional<double> before = score_at(shortest_ms, {});
  for (double time_ms = shortest_ms * step; before && time_ms < longest_ms; time_ms *= step) {
    const std::optional<double> score = score_at(time_ms, {});
    before = score > before ? score : std::nullopt;
  }
  return before.has_value();
}

std::string Goal::objective_text() const {
  return fmt::format("{}{}", m_maximises ? metric::maximise : "", m_objective);
}

std::vector<std::string> Goal::limit_texts() const {
  std::vector<std::string> texts(m_limits.size());
  std::ranges::transform(m_limits, texts.begin(), &Limit::text);
  return texts;
}

std::vector<std::string> Goal::metrics() const {
  std::vector<std::string> names{m_objective};
  for (const Limit& limit : m_limits) {
    if (std::ranges::count(names, limit.metric) == 0) {
      names.push_back(limit.metric);
    }
  }
  return names;
}

std::string Goal::text() const {
  return fmt::format("{} {}{}{}", m_maximises ? "most" : "least", m_objective,
                     m_limits.empty() ? "" : " with ", fmt::join(limit_texts(), " and "));
}

bool Goal::needs_meter() const { return std::ranges::any_of(inputs(), is_metered); }

bool Goal::has_metered_objective() const {
  return std::ranges::any_of(m_derived.sources_of(m_objective).measured, is_metered);
}

Timer Goal::timer() const {
  if (inputs().contains(metric::end_to_end)) {
    return Timer::end_to_end;
  }
  return inputs().contains(metric::wall) ? Timer::wall : Timer::kernels;
}

bool Goal::ranks_like(const Goal& other) const {
  if (m_follows_timer && other.m_follows_timer) {
    return timer() == other.timer();
  }
  return m_objective == other.m_objective && m_maximises == other.m_maximises &&
         m_derived.sources_of(m_objective) == other.m_derived.sources_of(m_objective);
}

bool Goal::operator==(const Goal& other) const {
  return ranks_like(other) && m_limits == other.m_limits &&
         std::ranges::all_of(m_limits, [&](const Limit& limit) {
           return m_derived.sources_of(limit.metric) == other.m_derived.sources_of(limit.metric);
         });
}

std::optional<std::string> Goal::caution(std::span<const Value> configuration) const {
  const std::optional<double> quick = score_at(1, configuration);
  const std::optional<double> slow = score_at(2, configuration);
  const bool is_rate = std::ranges::all_of(
      m_derived.sources_of(m_objective).measured,
      [](const std::string& name) { return is_timed(name) || is_metered(name); });
  if (m_maximises || !is_rate || !quick || !slow || *slow >= *quick) {
    return std::nullopt;
  }
  return fmt::format(
      "the least {0} is sought, which favours what is slow or wasteful; for the most, give "
      "--objective 'max:{0}'",
      m_objective);
}

void Goal::require_metrics(std::span<const std::string> known, std::string_view holder) const {
  constexpr std::size_t most_listed = 24;
  for (const std::string& name : metrics()) {
    if (std::ranges::count(known, name) > 0) {
      continue;
    }
    std::string help = suggest_metric(name, known);
    if (help.empty()) {
      help = fmt::format(", only {}{}",
                         fmt::join(known.first(std::min(known.size(), most_listed)), ", "),
                         known.size() > most_listed ? " and others" : "");
    }
    throw InputError(fmt::format("{}: {} has no '{}'{}",
                                 name == m_objective ? "--objective" : "--limit", holder, name,
                                 help));
  }
}

Figures Goal::figures_in(std::span<const Value> configuration,
                         const Measurement& measurement) const {
  Figures figures;
  const auto take = [&](const std::string& name) {
    if (const std::optional<double> value = value_in(measurement, name);
        value && std::isfinite(*value)) {
      figures.emplace(name, *value);
    }
  };
  std::ranges::for_each(std::array{metric::time, metric::energy, metric::power}, take);
  std::ranges::for_each(inputs(), take);
  std::ranges::for_each(m_derived.inputs(), take);
  m_derived.evaluate(configuration, figures);
  for (const std::string& name : m_derived.inputs()) {
    if (name != metric::time && !is_metered(name) && !inputs().contains(name)) {
      figures.erase(name);
    }
  }
  return figures;
}

// Half of x + sqrt(x^2 + d^2) is x for a positive x, and d^2 / 4|x| for a negative one. So ratios
// survive on either side of 0, and order does across it.
double Goal::cost_of(double score) const {
  constexpr double near_zero = 2e-9;
  const double value = oriented(score);
  const double magnitude = (std::abs(value) + std::hypot(value, near_zero)) / 2;
  const double positive = value >= 0 ? magnitude : near_zero * near_zero / 4 / magnitude;
  return m_maximises ? 1 / positive : positive;
}

std::optional<Merit> Goal::merit_of(const Figures& figures) const {
  const auto objective = figures.find(m_objective);
  if (objective == figures.end()) {
    return std::nullopt;
  }
  Merit merit{.objective = oriented(objective->second)};
  for (const Limit& limit : m_limits) {
    const auto figure = figures.find(limit.metric);
    if (figure == figures.end()) {
      return std::nullopt;
    }
    merit.excess += limit.excess(figure->second);
  }
  return merit;
}

bool Goal::allows(const Figures& figures) const {
  const std::optional<Merit> merit = merit_of(figures);
  return merit && merit->meets_limits();
}

std::vector<std::string> Goal::breaches(const Figures& figures) const {
  std::vector<std::string> texts;
  for (const Limit& limit : m_limits) {
    const auto figure = figures.find(limit.metric);
    if (figure == figures.end() || limit.excess(figure->second) == 0) {
      continue;
    }
    const double percent = 100 * limit.excess(figure->second);
    // Of a bound near zero, a share says less than the figure that is printed beside it.
    const bool has_share = limit.bound != 0 && figure->second != limit.bound && percent < 1000;
    texts.push_back(limit.text() + (has_share
                                        ? fmt::format(" by {:.{}f}%", percent, percent < 1 ? 2 : 1)
                                        : std::string()));
  }
  return texts;
}

}  // namespace portune::analysis
