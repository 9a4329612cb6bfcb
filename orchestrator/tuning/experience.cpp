#include "orchestrator/tuning/experience.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "analysis/balance/versions.hpp"
#include "analysis/cover.hpp"
#include "analysis/history.hpp"
#include "analysis/judge.hpp"
#include "analysis/score.hpp"

namespace portune::orchestrator {
namespace {

/// Of the mean merit. Less is noise.
constexpr double least_cover_gain = 0.0005;

}  // namespace

Experience::Experience(const Run& run, analysis::Goal goal)
    : m_run(&run), m_goal(std::move(goal)) {}

void Experience::learn(ProblemId problem) {
  const std::vector<Row>& all_rows = m_run->results(problem).row;
  if (all_rows.empty()) {
    return;
  }
  const analysis::Judge judge(*m_run, problem, m_goal);
  Lesson lesson{all_rows.front(), all_rows.back()};
  for (const ClassId device_class : analysis::classes_of(*m_run, problem)) {
    const std::vector<Row> rows = analysis::current_rows(*m_run, problem, device_class);
    double best = std::numeric_limits<double>::infinity();
    for (const Row row : rows) {
      best = std::min(best, judge.score(row).value_or(best));
    }
    for (const Row row : rows) {
      const std::size_t number = number_of(m_run->configuration(row));
      const std::optional<double> cost = judge.score(row);
      lesson.showings.push_back(
          {device_class, number, cost ? analysis::efficiency(*cost, best) : 0});
      if (m_run->status(row) == Status::wrong_result) {
        m_ever_wrong.insert(number);
      }
    }
  }
  m_lessons[m_run->problems()[problem].sizes] = std::move(lesson);
}

std::vector<Values> Experience::favourites(const DeviceClass& device_class, const Sizes& sizes,
                                           std::size_t count) const {
  const std::optional<ClassId> own = analysis::find_class(*m_run, device_class);
  const bool has_own = std::ranges::any_of(m_lessons, [&](const auto& lesson) {
    return lesson.first != sizes &&
           std::ranges::count(lesson.second.showings, own, &Showing::device_class) > 0;
  });
  std::vector<std::vector<analysis::Coverage>> options(m_configurations.size());
  std::vector<double> weights;
  for (const auto& [other, lesson] : m_lessons) {
    if (other == sizes) {
      continue;
    }
    for (const auto& [showing_class, configuration, merit] : lesson.showings) {
      if (merit > 0 && (!has_own || showing_class == own) &&
          !m_ever_wrong.contains(configuration)) {
        options[configuration].push_back({weights.size(), merit});
      }
    }
    // Far sizes keep a say: a model must also see where their winners do badly.
    const double distance = analysis::balance::size_distance(other, sizes);
    weights.push_back(1 / (1 + distance * distance));
  }
  std::vector<Values> chosen;
  for (const std::size_t number : analysis::cover(options, weights, count, least_cover_gain)) {
    chosen.push_back(m_configurations[number]);
  }
  return chosen;
}

std::vector<Values> Experience::tried_at(const Sizes& sizes) const {
  std::vector<Values> tried;
  if (const auto lesson = m_lessons.find(sizes); lesson != m_lessons.end()) {
    for (const Showing& showing : lesson->second.showings) {
      tried.push_back(m_configurations[showing.configuration]);
    }
  }
  return tried;
}

bool Experience::has_news_for(const Sizes& sizes) const {
  const auto own = m_lessons.find(sizes);
  return own == m_lessons.end() || std::ranges::any_of(m_lessons, [&](const auto& other) {
           return other.second.first_row > own->second.last_row;
         });
}

std::size_t Experience::number_of(Values configuration) {
  const auto [entry, is_new] = m_numbers.try_emplace(configuration, m_configurations.size());
  if (is_new) {
    m_configurations.push_back(std::move(configuration));
  }
  return entry->second;
}

}  // namespace portune::orchestrator
