// Every flag that several commands have is declared here, or by one of the classes in this folder.
// So it means the same, takes the same forms and has the same help everywhere.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/selection.hpp"
#include "cli/arguments/arguments.hpp"
#include "worker/problems/problem_request.hpp"
#include "worker/settings.hpp"

namespace portune::cli {

Argument& declare_json(Arguments& arguments, bool& target);

/// `what` says what the command writes there.
template <class Path>
Argument& declare_output(Arguments& arguments, const std::string& placeholder, Path& target,
                         const std::string& what) {
  return arguments.option("-o,--output", placeholder, target, "Where to write").here(what);
}

/// PROBLEM, `--size`, `--input` and `--arg`. `size_remark` is as for Argument::here.
Argument& declare_problem(Arguments& arguments, worker::ProblemRequest& request,
                          const std::string& size_remark = "");
Argument& declare_size(Arguments& arguments, std::vector<std::string>& target);
Argument& declare_input(Arguments& arguments, std::vector<std::string>& target);
Argument& declare_arg(Arguments& arguments, std::vector<std::string>& target);
Argument& declare_set(Arguments& arguments, std::vector<std::string>& target);

Argument& declare_strategy(Arguments& arguments, std::optional<std::string>& target);
Argument& declare_budget(Arguments& arguments, std::optional<std::uint64_t>& target);
Argument& declare_seed(Arguments& arguments, std::uint64_t& target);
Argument& declare_prior(Arguments& arguments, std::vector<std::string>& target);
Argument& declare_time_limit(Arguments& arguments, std::optional<Seconds>& target);
/// `target` holds the default.
Argument& declare_timeout(Arguments& arguments, Seconds& target);
/// `--timeout` and `--compile-timeout`.
void declare_timeouts(Arguments& arguments, worker::MeasuringSettings& settings);

Argument& declare_metric(Arguments& arguments, std::vector<std::string>& target);
Argument& declare_objective(Arguments& arguments, std::optional<std::string>& target);
Argument& declare_limit(Arguments& arguments, std::vector<std::string>& target);
Argument& declare_meter_all(Arguments& arguments, bool& target);

Argument& declare_problem_name(Arguments& arguments, std::optional<std::string>& target);
/// `--problem` and `--device`.
void declare_selection(Arguments& arguments, analysis::Selection& selection);

}  // namespace portune::cli
