#include "orchestrator/tuning/experience.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "analysis/balance/versions.hpp"
#include "analysis/cover.hpp"
#include "analysis/history.hpp"
#include "analysis/judge.hpp"
#include "analysis/score.hpp"
#include "core/support/text.hpp"

namespace portune::orchestrator {
namespace {

/// Of the mean merit. Less is noise.
constexpr double least_cover_gain = 0.0005;

std::vector<std::size_t> defining_positions(const ProblemRecord& problem) {
  const Variant variant = variant_in(problem.identity);
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < problem.parameters.size(); ++i) {
    if (variant.contains(problem.parameters[i])) {
      positions.push_back(i);
    }
  }
  return positions;
}

Values in_variant_of(const TuningPlan& plan, Values configuration) {
  for (const std::size_t i : defining_positions(plan.problem)) {
    configuration[i] = plan.space.parameters()[i].values.front();
  }
  return configuration;
}

/// Numbers are compared by their magnitudes, as sizes are.
double value_distance(const std::string& one, const std::string& other) {
  const std::optional<double> first = parse_number<double>(one);
  const std::optional<double> second = parse_number<double>(other);
  if (first && second && std::isfinite(*first - *second)) {
    return std::abs(std::asinh(*first) - std::asinh(*second));
  }
  return one == other ? 0 : 1;
}

}  // namespace

double problem_distance(const ProblemRecord& one, const ProblemRecord& other) {
  double distance = analysis::balance::size_distance(one.sizes, other.sizes);
  Variant theirs = variant_in(other.identity);
  for (const auto& [name, text] : variant_in(one.identity)) {
    distance += value_distance(text, theirs[name]);
  }
  return distance;
}

Experience::Experience(const Run& run, analysis::Goal goal)
    : m_run(&run), m_goal(std::move(goal)) {}

void Experience::learn(ProblemId problem) {
  const std::vector<Row>& all_rows = m_run->results(problem).row;
  if (all_rows.empty()) {
    return;
  }
  const analysis::Judge judge(*m_run, problem, m_goal);
  const ProblemRecord& record = m_run->problems()[problem];
  const std::vector<std::size_t> defining = defining_positions(record);
  Lesson lesson{problem, all_rows.front(), all_rows.back()};
  for (const ClassId device_class : analysis::classes_of(*m_run, problem)) {
    const std::vector<Row> rows = analysis::current_rows(*m_run, problem, device_class);
    double best = std::numeric_limits<double>::infinity();
    for (const Row row : rows) {
      best = std::min(best, judge.score(row).value_or(best));
    }
    for (const Row row : rows) {
      Values configuration = m_run->configuration(row);
      for (const std::size_t i : defining) {
        configuration[i] = Value();
      }
      const std::size_t number = number_of(std::move(configuration));
      const std::optional<double> cost = judge.score(row);
      lesson.showings.push_back(
          {device_class, number, cost ? analysis::efficiency(*cost, best) : 0});
      if (m_run->status(row) == Status::wrong_result) {
        m_ever_wrong.insert(number);
      }
    }
  }
  m_lessons[place_of(record)] = std::move(lesson);
}

std::vector<Values> Experience::favourites(const DeviceClass& device_class, const TuningPlan& plan,
                                           std::size_t count) const {
  const Place place = place_of(plan.problem);
  const std::optional<ClassId> own = analysis::find_class(*m_run, device_class);
  const bool has_own = std::ranges::any_of(m_lessons, [&](const auto& lesson) {
    return lesson.first != place &&
           std::ranges::count(lesson.second.showings, own, &Showing::device_class) > 0;
  });
  std::vector<std::vector<analysis::Coverage>> options(m_configurations.size());
  std::vector<double> weights;
  for (const auto& [other, lesson] : m_lessons) {
    if (other == place) {
      continue;
    }
    for (const auto& [showing_class, configuration, merit] : lesson.showings) {
      if (merit > 0 && (!has_own || showing_class == own) &&
          !m_ever_wrong.contains(configuration)) {
        options[configuration].push_back({weights.size(), merit});
      }
    }
    // Far sizes keep a say: a model must also see where their winners do badly.
    const double distance = problem_distance(m_run->problems()[lesson.problem], plan.problem);
    weights.push_back(1 / (1 + distance * distance));
  }
  std::vector<Values> chosen;
  for (const std::size_t number : analysis::cover(options, weights, count, least_cover_gain)) {
    chosen.push_back(in_variant_of(plan, m_configurations[number]));
  }
  return chosen;
}

std::vector<Values> Experience::tried_at(const TuningPlan& plan) const {
  std::vector<Values> tried;
  if (const auto lesson = m_lessons.find(place_of(plan.problem)); lesson != m_lessons.end()) {
    for (const Showing& showing : lesson->second.showings) {
      tried.push_back(in_variant_of(plan, m_configurations[showing.configuration]));
    }
  }
  return tried;
}

bool Experience::has_news_for(const ProblemRecord& problem) const {
  const auto own = m_lessons.find(place_of(problem));
  return own == m_lessons.end() || std::ranges::any_of(m_lessons, [&](const auto& other) {
           return other.second.first_row > own->second.last_row;
         });
}

std::vector<ProblemId> Experience::teachers() const {
  std::vector<ProblemId> problems;
  problems.reserve(m_lessons.size());
  for (const auto& [place, lesson] : m_lessons) {
    problems.push_back(lesson.problem);
  }
  return problems;
}

Experience::Place Experience::place_of(const ProblemRecord& problem) {
  return {problem.sizes, variant_in(problem.identity)};
}

std::size_t Experience::number_of(Values configuration) {
  const auto [entry, is_new] = m_numbers.try_emplace(configuration, m_configurations.size());
  if (is_new) {
    m_configurations.push_back(std::move(configuration));
  }
  return entry->second;
}

}  // namespace portune::orchestrator
