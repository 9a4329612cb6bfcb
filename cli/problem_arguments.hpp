// The arguments of every command that takes a problem.
#pragma once

#include "cli/command.hpp"
#include "worker/problem_request.hpp"

namespace portune::cli {

/// PROBLEM, `--size`, `--input` and `--arg`.
void declare_problem(Arguments& arguments, worker::ProblemRequest& request);

/// The files that the problem was read from, which no output may replace.
[[nodiscard]] std::vector<std::string> paths_in(const ProblemBundle& bundle);

}  // namespace portune::cli
