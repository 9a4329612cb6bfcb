#include "analysis/two_stage/assessment.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

namespace portune::analysis::two_stage {
namespace {

/// Of those values that are numbers.
class RunningMean {
 public:
  void add(double value) {
    if (!std::isnan(value)) {
      m_sum += value;
      ++m_count;
    }
  }
  [[nodiscard]] double value() const { return m_count > 0 ? m_sum / m_count : unmeasured; }

 private:
  double m_sum = 0;
  double m_count = 0;
};

struct Answer {
  const Case* source = nullptr;
  Outcome predicted = no_outcome;
  std::size_t kept_features = 0;
  std::size_t dropped_features = 0;

  [[nodiscard]] double measured_ms() const { return source->outcome[time_target]; }
  [[nodiscard]] double predicted_ms() const { return predicted[time_target]; }
};

/// As a model does, it goes by the settings alone for examples that lack another feature.
std::vector<Answer> answers_to(const Split& split, Knowledge knowledge, const Method& method) {
  const Stages stages = Stages::fit(split.training, knowledge, method);
  Examples known;
  Split rest{.training = split.training};
  for (const Example* example : split.held_out) {
    (stages.can_predict(*example) ? known : rest.held_out).push_back(example);
  }
  std::vector<Answer> answers;
  if (knowledge != Knowledge::settings && !rest.held_out.empty()) {
    answers = answers_to(rest, Knowledge::settings, method);
  }
  for (std::size_t i = 0; const Outcome& outcome : stages.predict(known)) {
    answers.push_back({known[i++]->source, outcome, stages.kept.size(), stages.dropped.size()});
  }
  return answers;
}

void score_block_choices(std::span<const Answer> answers, const Layout& layout, Score& score) {
  std::map<std::string, std::vector<Answer>> sweeps;
  for (const Answer& answer : answers) {
    sweeps[layout.key(*answer.source, {Role::size, Role::parameter})].push_back(answer);
  }
  RunningMean chosen;
  RunningMean any;
  for (const auto& [key, sweep] : sweeps) {
    if (sweep.size() < 2) {
      continue;
    }
    const double best_ms = std::ranges::min(sweep, {}, &Answer::measured_ms).measured_ms();
    chosen.add(std::ranges::min(sweep, {}, &Answer::predicted_ms).measured_ms() / best_ms - 1);
    RunningMean of_sweep;
    for (const Answer& answer : sweep) {
      of_sweep.add(answer.measured_ms() / best_ms - 1);
    }
    any.add(of_sweep.value());
  }
  score.chosen_block_loss = chosen.value();
  score.any_block_loss = any.value();
}

Score score_of(std::span<const Answer> answers, const Layout& layout) {
  std::vector<Score> singles;
  for (const Answer& answer : answers) {
    Score& single = singles.emplace_back(Score{
        .results = 1,
        .kept_features = static_cast<double>(answer.kept_features),
        .usable_features = static_cast<double>(answer.kept_features + answer.dropped_features)});
    std::ranges::transform(
        answer.predicted, answer.source->outcome, single.errors.begin(),
        [](double predicted, double measured) { return std::abs(predicted / measured - 1); });
  }
  Score score = mean_of(singles);
  score_block_choices(answers, layout, score);
  return score;
}

}  // namespace

std::vector<Score> scores_of(const DataSet& data, std::span<const Split> splits,
                             Knowledge knowledge, const Method& method) {
  std::map<std::string, std::map<std::string, std::vector<Answer>>> answers;
  for (const Split& split : splits) {
    for (const Answer& answer : answers_to(split, knowledge, method)) {
      answers[answer.source->problem][answer.source->device].push_back(answer);
    }
  }
  std::vector<Score> scores;
  for (const DataSet::Subject& subject : data.subjects()) {
    std::vector<Score> by_device;
    for (const auto& [device, of_device] : answers[subject.layout.problem]) {
      by_device.push_back(score_of(of_device, subject.layout));
    }
    if (!by_device.empty()) {
      scores.emplace_back(mean_of(by_device)).problem = subject.layout.problem;
    }
  }
  return scores;
}

Score mean_of(std::span<const Score> scores) {
  const auto mean = [&](const auto& figure_of) {
    RunningMean figures;
    for (const Score& score : scores) {
      figures.add(std::invoke(figure_of, score));
    }
    return figures.value();
  };
  Score all{.chosen_block_loss = mean(&Score::chosen_block_loss),
            .any_block_loss = mean(&Score::any_block_loss),
            .kept_features = mean(&Score::kept_features),
            .usable_features = mean(&Score::usable_features)};
  for (std::size_t target = 0; target < all.errors.size(); ++target) {
    all.errors[target] = mean([&](const Score& score) { return score.errors[target]; });
  }
  for (const Score& score : scores) {
    all.results += score.results;
  }
  return all;
}

}  // namespace portune::analysis::two_stage
