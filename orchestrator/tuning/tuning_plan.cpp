#include "orchestrator/tuning/tuning_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/verification.hpp"
#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "core/support/digest.hpp"
#include "core/workload/padding.hpp"
#include "orchestrator/tuning/goal_plan.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "orchestrator/tuning/program_options.hpp"
#include "worker/executor/sampling.hpp"

namespace portune::orchestrator {
namespace {

/// Tried in turn where the user's defaults leave a choice, since the first may not fit a device.
constexpr std::uint64_t most_baselines = 16;

Space space_of(SpaceDefinition definition, const std::string& problem) {
  try {
    return Space(std::move(definition));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", problem, error.what()));
  }
}

Space possible_defaults(SpaceDefinition definition, const Space& allowed,
                        std::vector<std::string>& notes) {
  for (Parameter& parameter : definition.parameters) {
    if (parameter.default_value &&
        std::ranges::count(parameter.values, *parameter.default_value) > 0) {
      parameter.values = {*parameter.default_value};
    }
  }
  Space agreeing(std::move(definition));
  if (agreeing.size() > 0) {
    return agreeing;
  }
  notes.emplace_back("the defaults break a condition, so they are ignored");
  return allowed;
}

Space pinned_space(const TuneOptions& options, SpaceDefinition definition, const Space& allowed) {
  if (options.pins.empty() && !options.limit_occupancy) {
    return allowed;
  }
  apply_pins(options.pins, definition);
  if (options.limit_occupancy) {
    leave_unpadded(definition.parameters);
  }
  Space pinned = space_of(std::move(definition), options.problem);
  if (pinned.size() == 0) {
    throw InputError(fmt::format("--set {}: no such configuration meets the conditions of {}",
                                 fmt::join(options.pins, " "), options.problem));
  }
  return pinned;
}

std::optional<std::uint64_t> budget_of(const TuneOptions& options, const SearchHints& hints,
                                       std::uint64_t size) {
  if (options.budget || !hints.budget_fraction) {
    return options.budget ? options.budget : hints.budget;
  }
  const auto share = static_cast<std::uint64_t>(
      std::ceil(std::min(*hints.budget_fraction, 1.0) * static_cast<double>(size)));
  return std::min(share, hints.budget.value_or(share));
}

}  // namespace

TuningPlan plan_tuning(const TuneOptions& options, ProblemBundle bundle,
                       const ProblemDescription& description) {
  const Space allowed = space_of(description.space, options.problem);
  if (allowed.size() == 0) {
    throw InputError(options.problem + ": no configuration meets all the conditions");
  }
  std::vector<std::string> notes = description.notes;
  store_terms({description.space.size_names, description.space}, bundle);

  TuningPlan plan{
      .problem = {description.name, description.identity, names_of(description.space.parameters),
                  description.sizes, description.work},
      .allowed = allowed,
      .space = pinned_space(options, description.space, allowed),
      .possible_defaults = possible_defaults(description.space, allowed, notes),
      .briefing = {.job = unique_name(),
                   .bundle = std::move(bundle),
                   .settings = options.measuring,
                   .languages = description.languages,
                   .program = description.program},
      .unreferenced = description.outputs_without_reference,
      .compares_outputs = description.compares_outputs,
      .notes = std::move(notes)};
  plan.alone =
      !options.pins.empty() && plan.space.size() == 1 && !awaits_limiter(plan.space.parameters());
  plan.briefing.settings.keep_builds = plan.alone;
  plan.briefing.parameters = plan.problem.parameters;
  for (const Parameter& parameter : description.space.parameters) {
    plan.briefing.bindings.push_back(parameter.binding);
  }
  plan.problem.identity["measuring method"] = fmt::format(
      "{}, {} cache", worker::method_version, options.measuring.cold_cache ? "cold" : "warm");
  if (const std::filesystem::path referee = options.measuring.referee; !referee.empty()) {
    plan.problem.identity["referee"] = referee.filename();
  }

  const SearchHints& hints = description.hints;
  plan.search = {.strategy = options.strategy.value_or(hints.strategy.value_or("auto")),
                 .seed = options.seed,
                 .budget = budget_of(options, hints, plan.space.size()),
                 .finals = !plan.alone,
                 // Pruning judges whole configurations, and could leave a group no company.
                 .joint = options.joint || options.prune,
                 .work = description.work};
  choose_default(plan, plan.possible_defaults.at(0));
  plan_goal(plan, options, description);
  plan.search.meter_all = options.meter_all || (plan.alone && plan.search.goal.needs_meter());
  if (description.program) {
    refuse_kernel_options(options, plan);
  }
  // An unknown name should be refused before anything is started or stored.
  check_strategy_name(plan.search.strategy);
  plan.time_limit = options.time_limit;
  if (!plan.time_limit && hints.time_limit_s) {
    plan.time_limit = Seconds(*hints.time_limit_s);
  }
  return plan;
}

void choose_default(TuningPlan& plan, const Values& configuration) {
  plan.search.default_configuration = configuration;
  if (plan.unreferenced.empty()) {
    return;
  }
  plan.problem.identity["default configuration"] = to_text(plan.problem.parameters, configuration);
  plan.briefing.baselines = {configuration};
  const Space& others = plan.possible_defaults;
  const std::uint64_t count = std::min(others.size(), most_baselines);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (Values other = others.at(i * (others.size() / count)); other != configuration) {
      plan.briefing.baselines.push_back(std::move(other));
    }
  }
}

std::string verified_against(const TuningPlan& plan) {
  if (!plan.compares_outputs) {
    return plan.briefing.settings.referee.empty() ? std::string(analysis::verified_words::nothing)
                                                  : "a referee";
  }
  if (plan.unreferenced.empty()) {
    return "the reference";
  }
  return fmt::format("{}{} (no reference for {})", analysis::verified_words::defaults,
                     plan.briefing.baselines.size() > 1
                         ? ", or a stand-in's where the default cannot be built or launched"
                         : "",
                     fmt::join(plan.unreferenced, ", "));
}

}  // namespace portune::orchestrator
