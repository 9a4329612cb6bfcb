#include "analysis/two_stage/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/error.hpp"

namespace portune::analysis::two_stage {
namespace {

/// The most particular one that serves.
const Predictor& predictor_for(const Model& model, const Case& one) {
  // A problem's only device stands in for a pool.
  const std::vector<std::string> devices = model.devices(one.problem);
  for (const Predictor* predictor :
       {model.find(one.problem, one.device),
        model.find(one.problem, devices.size() == 1 ? devices.front() : ""), model.find("", "")}) {
    if (predictor != nullptr) {
      return *predictor;
    }
  }
  throw InputError(fmt::format("the model knows nothing of {}, only of {}", one.problem,
                               fmt::join(model.problems(), ", ")));
}

bool is_extrapolated(const Predictor& predictor, const Example& example) {
  bool is_beyond = false;
  for (const auto& [feature, value] : example.features) {
    const auto known = std::ranges::find(predictor.ranges, feature, &Predictor::Range::feature);
    if (known == predictor.ranges.end()) {
      is_beyond = is_beyond || feature.is_own();
      continue;
    }
    const auto& [same, low, high] = *known;
    if (feature.origin == Origin::size && low == high && value != low) {
      throw InputError(fmt::format(
          "{} on {} was trained at {}={} alone, which tells nothing of {}={}; train "
          "on a second size too",
          predictor.problem, example.source->device, feature.name, low, feature.name, value));
    }
    is_beyond = is_beyond || value < low || value > high;
  }
  return is_beyond;
}

/// Even where the predictor makes no use of it, a text in place of a number is a mistake.
void require_numbers(const Predictor& predictor, const Layout& layout, const Case& one) {
  const auto knows = [&](const Feature& feature) {
    return std::ranges::count(predictor.ranges, feature, &Predictor::Range::feature) > 0;
  };
  for (const Layout::Column& column : layout.columns) {
    const Value& value = layout.value(one, column);
    if (!number_in(value) && !knows(choice_of(column.name, value)) &&
        (knows({Origin::parameter, column.name}) || knows({Origin::size, column.name}))) {
      throw InputError(fmt::format("{} needs a number for '{}', not '{:.60}'", one.problem,
                                   column.name, to_text(value)));
    }
  }
}

Caution caution_for(const Predictor& predictor, const Layout& layout, const Example& example,
                    bool is_suspect) {
  const Case& one = *example.source;
  const bool is_beyond = !predictor.problem.empty() && is_extrapolated(predictor, example);
  if (one.status != Status::ok || predictor.failures.bars(one, layout)) {
    return Caution::fails;
  }
  if (is_suspect) {
    return Caution::may_fail;
  }
  if (predictor.problem != one.problem) {
    return Caution::new_problem;
  }
  if (predictor.device != one.device) {
    return Caution::new_device;
  }
  return is_beyond ? Caution::extrapolated : Caution::none;
}

/// Each by the first stages that have all that they need.
void add_outcomes(const Predictor& predictor, const Examples& examples,
                  std::span<Forecast> forecasts) {
  std::vector<std::size_t> open = every_row(examples.size());
  std::erase_if(open, [&](std::size_t row) { return forecasts[row].caution == Caution::fails; });
  for (const Stages& stages : predictor.stages) {
    const auto rest = std::stable_partition(open.begin(), open.end(), [&](std::size_t row) {
      return stages.can_predict(*examples[row]);
    });
    const bool is_from_settings = std::ranges::all_of(stages.kept, &Feature::is_setting);
    const std::span rows(open.begin(), rest);
    for (std::size_t i = 0; const Outcome& outcome : stages.predict(pick(examples, rows))) {
      Forecast& one = forecasts[rows[i++]];
      one.outcome = outcome;
      one.knowledge = is_from_settings ? Knowledge::settings : Knowledge::all_static;
    }
    open.erase(open.begin(), rest);
  }
  if (!open.empty()) {
    const Example& example = *examples[open.front()];
    const Feature& lacking = *std::ranges::find_if_not(
        predictor.stages.back().kept, [&](const Feature& feature) { return example.has(feature); });
    throw InputError(
        fmt::format("{} needs a number for '{}'", example.source->problem, lacking.name));
  }
}

void add_choices(const Layout& layout, std::span<const Case* const> cases,
                 std::span<Forecast> forecasts) {
  std::vector<std::size_t> order = every_row(cases.size());
  std::erase_if(order,
                [&](std::size_t row) { return forecasts[row].caution >= Caution::may_fail; });
  std::ranges::stable_sort(order, {},
                           [&](std::size_t row) { return forecasts[row].outcome[time_target]; });
  const auto sweep_of = [&](std::size_t row) {
    return layout.key(*cases[row], {Role::size, Role::parameter});
  };
  std::map<std::string, std::size_t> ranked_by_size;
  std::map<std::string, std::string> best_blocks;
  for (const std::size_t row : order) {
    forecasts[row].rank = ++ranked_by_size[layout.key(*cases[row], {Role::size})];
    best_blocks.try_emplace(sweep_of(row), layout.block_of(*cases[row]));
  }
  for (std::size_t row = 0; row < cases.size(); ++row) {
    forecasts[row].best_block = best_blocks[sweep_of(row)];
  }
}

/// The cases are of one problem on one device.
std::vector<Forecast> forecast_table(const Model& model, std::span<const Case* const> cases) {
  const Predictor& predictor = predictor_for(model, *cases.front());
  const Layout* known = model.layout_of(cases.front()->problem);
  const Layout layout = known != nullptr ? *known : Layout::of(cases);
  std::vector<Example> owned;
  owned.reserve(cases.size());
  Examples examples;
  for (const Case* one : cases) {
    require_numbers(predictor, layout, *one);
    examples.push_back(&owned.emplace_back(example_of(*one, layout)));
  }

  const std::vector<bool> suspects = predictor.failures.suspects(examples);
  std::vector<Forecast> forecasts;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    Forecast& one = forecasts.emplace_back(
        Forecast{.problem = cases[row]->problem,
                 .device = cases[row]->device,
                 .caution = caution_for(predictor, layout, owned[row], suspects[row])});
    for (const Layout::Column& column : layout.columns) {
      one.settings.push_back(
          {column.name, layout.value(*cases[row], column), column.role == Role::size});
    }
  }
  add_outcomes(predictor, examples, forecasts);
  add_choices(layout, cases, forecasts);
  return forecasts;
}

}  // namespace

std::string_view to_text(Caution caution) {
  constexpr std::array<std::string_view, 6> names = {
      "", "extrapolated", "new_device", "new_problem", "may_fail", "fails"};
  return names.at(static_cast<std::size_t>(caution));
}

std::vector<Forecast> forecast(const Model& model, std::span<const Case> cases) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Case*>> tables;
  for (const Case& one : cases) {
    tables[{one.problem, one.device}].push_back(&one);
  }
  std::vector<Forecast> forecasts(cases.size());
  for (const auto& [subject, table] : tables) {
    for (std::size_t row = 0; Forecast & one : forecast_table(model, table)) {
      forecasts.begin()[table[row++] - cases.data()] = std::move(one);
    }
  }
  return forecasts;
}

}  // namespace portune::analysis::two_stage
