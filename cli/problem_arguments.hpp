// The arguments of every command that takes a problem.
#pragma once

#include "cli/command.hpp"
#include "worker/problem_request.hpp"

namespace portune::cli {

/// PROBLEM, `--size`, `--input` and `--arg`.
void declare_problem(Arguments& arguments, worker::ProblemRequest& request);

}  // namespace portune::cli
