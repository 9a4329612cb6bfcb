#include "cli/arguments/shared_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/foreign_strategies.hpp"
#include "core/support/text.hpp"
#include "orchestrator/problem_request.hpp"
#include "orchestrator/strategies/strategy.hpp"

namespace portune::cli {
namespace {

/// As the flag takes it.
std::string default_of(Seconds usual) { return fmt::format("default: {:g}s", usual.count()); }

std::string own_strategy_for(const std::string& name) {
  if (is_one_of(name, unmatched_strategies)) {
    throw InputError(fmt::format("portune has nothing like '{}'; use auto, the default", name));
  }
  const auto* const known = std::ranges::find(foreign_strategies, name, &ForeignStrategy::theirs);
  if (known == foreign_strategies.end()) {
    return name;
  }
  if (!known->is_exact) {
    throw InputError(fmt::format("portune has no '{}'; use {}, the nearest, or auto, the default",
                                 name, known->ours));
  }
  return std::string(known->ours);
}

}  // namespace

Argument& declare_json(Arguments& arguments, bool& target) {
  return arguments.flag("--json", target, "Print the result as JSON");
}

Argument& declare_problem(Arguments& arguments, worker::ProblemRequest& request,
                          const std::string& size_remark) {
  request = orchestrator::request_for("");
  Argument& problem = arguments.positional(
      "PROBLEM", request.name,
      "A .json file for a kernel (T1) or a program, a stencil's .imcl file, a workload's .so file, "
      "or a name that `portune list` shows");
  if (Argument& size = declare_size(arguments, request.sizes); !size_remark.empty()) {
    size.here(size_remark);
  }
  declare_input(arguments, request.inputs);
  declare_arg(arguments, request.arguments);
  return problem;
}

Argument& declare_size(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option("--size", "SIZE", target,
                          "A preset, values such as 512x256, or assignments such as n=512");
}

Argument& declare_input(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option("--input", "NAME=PATH", target,
                          "A file for a workload or stencil to read in place of generated data");
}

Argument& declare_arg(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option(
      "--arg", "NAME=VALUE", target,
      "The value of a workload's or stencil's argument, such as gain=0.2 or w=1,2,1");
}

Argument& declare_set(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option("--set", "NAME=VALUE", target,
                          "Fix a parameter, or narrow it as in tile=8,16");
}

Argument& declare_strategy(Arguments& arguments, std::optional<std::string>& target) {
  Argument& strategy = arguments.option("--strategy", "NAME", target, "How to search");
  strategy.choices = orchestrator::strategy_names();
  strategy.respell = own_strategy_for;
  return strategy.here("default: auto, unless the problem names one");
}

Argument& declare_budget(Arguments& arguments, std::optional<std::uint64_t>& target) {
  return arguments
      .number("--budget", {.least = 1}, target,
              "How many configurations of a problem each class of device tries, stored results "
              "included")
      .here("default: the strategy decides");
}

Argument& declare_seed(Arguments& arguments, std::uint64_t& target) {
  return arguments.number("--seed", {}, target, "The seed of all random choices")
      .here("default: 0");
}

Argument& declare_prior(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option(
      "--prior", "DATA", target,
      "Results from other devices, sizes or sources, for the strategy auto to learn from");
}

Argument& declare_time_limit(Arguments& arguments, std::optional<Seconds>& target) {
  const auto take = [&target](const std::string& text) { target = parse_duration(text); };
  return arguments.option("--time-limit", "TIME", take, "End within this time, such as 10m or 2h");
}

Argument& declare_timeout(Arguments& arguments, Seconds& target) {
  return arguments
      .duration("--timeout", target,
                "How long a device may take for one launch, call or run of a program")
      .here(default_of(target));
}

void declare_timeouts(Arguments& arguments, worker::MeasuringSettings& settings) {
  declare_timeout(arguments, settings.launch_timeout);
  arguments.duration("--compile-timeout", settings.compile_timeout, "How long one build may take")
      .here(default_of(settings.compile_timeout));
}

Argument& declare_metric(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option("--metric", "NAME=EXPR", target,
                          "A column worked out from times, counters, sizes, parameters and other "
                          "metrics, such as 'GFLOP/s=2*n/time_ms/1e6'");
}

Argument& declare_objective(Arguments& arguments, std::optional<std::string>& target) {
  return arguments.option("--objective", "NAME", target,
                          "What to minimise: time, end_to_end with all copies, energy, a counter "
                          "or a metric; max:NAME maximises");
}

Argument& declare_limit(Arguments& arguments, std::vector<std::string>& target) {
  return arguments.option("--limit", "BOUND", target,
                          "What a winner must meet, such as 'energy_j<=0.5' or 'time_ms<=2'");
}

Argument& declare_meter_all(Arguments& arguments, bool& target) {
  return arguments.flag("--meter-all", target,
                        "Read the energy of every configuration, not only of those that could win");
}

Argument& declare_problem_name(Arguments& arguments, std::optional<std::string>& target) {
  return arguments.option("--problem", "NAME", target,
                          "Only this problem of those recorded; a part of its name will do");
}

void declare_selection(Arguments& arguments, analysis::Selection& selection) {
  declare_problem_name(arguments, selection.problem);
  arguments.option("--device", "NAME", selection.device,
                   "Only this class of device of those recorded; a part of its name will do");
}

}  // namespace portune::cli
