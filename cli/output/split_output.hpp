// What `balance` and `run` print. docs/splitting.md describes the JSON.
#pragma once

#include <string>
#include <vector>

#include "orchestrator/split/execution.hpp"

namespace portune::cli {

struct OutputFile {
  BufferId buffer = 0;
  std::string path;
};

struct JobOutcome {
  orchestrator::Execution execution;
  orchestrator::Verdict verdict;
  std::vector<OutputFile> files;
};

/// `space` is the problem's, which tells the inactive parameters.
void print_split_plan(const orchestrator::SplitPlan& plan, const SpaceDefinition& space);
void print_split_plan_json(const orchestrator::SplitPlan& plan, const SpaceDefinition& space);
void print_job(const orchestrator::SplitPlan& plan, const SpaceDefinition& space,
               const JobOutcome& outcome);
void print_job_json(const orchestrator::SplitPlan& plan, const SpaceDefinition& space,
                    const JobOutcome& outcome);

/// Why a member has no share, as a clause.
[[nodiscard]] std::string reason_for_no_share(const orchestrator::SplitPlan& plan,
                                              std::size_t member);

/// What the part did itself, which leaves out its waiting for others.
[[nodiscard]] double busy_ms(const worker::PartTimes& times);

}  // namespace portune::cli
