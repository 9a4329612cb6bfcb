// The arguments of every command that takes a problem.
#pragma once

#include "cli/command.hpp"
#include "worker/problem_request.hpp"

namespace portune::cli {

inline constexpr const char* any_problem_help =
    "A .json file for a kernel (T1) or a program, a stencil's .imcl file, a workload's .so file, "
    "or a name that `portune list` shows";

/// PROBLEM, `--size`, `--input` and `--arg`.
void declare_problem(Arguments& arguments, worker::ProblemRequest& request,
                     const char* help = any_problem_help);

/// The files that the problem was read from, which no output may replace.
[[nodiscard]] std::vector<std::string> paths_in(const ProblemBundle& bundle);

}  // namespace portune::cli
