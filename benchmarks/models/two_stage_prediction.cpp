// The errors of two-stage prediction on held-out results, and what each part of it is worth:
//
//     two_stage_prediction TABLE...

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/two_stage/assessment.hpp"
#include "benchmarks/program.hpp"
#include "core/support/dice.hpp"
#include "store/data.hpp"

namespace portune::benchmarks {
namespace {

namespace two_stage = analysis::two_stage;
using two_stage::Knowledge;
using two_stage::Score;

struct Variant {
  const char* name;
  Knowledge knowledge;
  two_stage::Method method;
};

constexpr std::array<Variant, 4> variants = {{
    {"as trained", Knowledge::all_static, {}},
    {"all features", Knowledge::all_static, {.selects_features = false}},
    {"one stage", Knowledge::all_static, {.has_first_stage = false}},
    {"settings only", Knowledge::settings, {}},
}};

std::string percent_or_none(double share) {
  return std::isnan(share) ? "" : fmt::format("{:.1f}", 100 * share);
}

void print_score(std::string_view held_out, std::string_view subject, std::string_view variant,
                 const Score& score) {
  fmt::print("| {} | {} | {} | {} | {:.1f} of {:.1f} | {} | {} | {} | {} | {} |\n", held_out,
             subject, variant, score.results, score.kept_features, score.usable_features,
             percent_or_none(score.errors[0]), percent_or_none(score.errors[1]),
             percent_or_none(score.errors[2]), percent_or_none(score.chosen_block_loss),
             percent_or_none(score.any_block_loss));
}

/// A line for each problem and variant, and for the mean over the problems.
void compare_variants(const two_stage::DataSet& data, std::string_view held_out,
                      std::span<const two_stage::Split> splits) {
  for (const auto& [name, knowledge, method] : variants) {
    const std::vector<Score> scores = scores_of(data, splits, knowledge, method);
    for (const Score& score : scores) {
      print_score(held_out, score.problem, name, score);
    }
    if (scores.size() > 1) {
      print_score(held_out, "mean", name, mean_of(scores));
    }
  }
}

/// As after a short search: 100 results of each table that has twice as many configurations.
std::vector<two_stage::Split> sparse_splits(const two_stage::DataSet& data) {
  constexpr std::ptrdiff_t known = 100;
  std::vector<two_stage::Split> splits;
  for (const two_stage::DataSet::Subject& subject : data.subjects()) {
    for (auto [device, table] : subject.tables) {
      if (std::ssize(table.valid) >= 2 * known) {
        Dice(0).shuffle(table.valid);
        splits.push_back({{table.valid.begin(), table.valid.begin() + known},
                          {table.valid.begin() + known, table.valid.end()}});
      }
    }
  }
  return splits;
}

void measure_two_stage(const std::vector<std::string>& paths) {
  std::vector<Run> runs(paths.size());
  std::ranges::transform(paths, runs.begin(), store::read_data);
  std::vector<std::string> notes;
  const two_stage::DataSet data(two_stage::cases_of(runs, notes));
  fmt::print(
      "| Held out | Problem | Variant | Results | Features | Occupancy, % | Eligible warps, % | "
      "Time, % | Chosen block, % | Any block, % |\n|---|---|---|---|---|---|---|---|---|---|\n");
  compare_variants(data, "all but 100", sparse_splits(data));
  for (const two_stage::HeldOut held_out : two_stage::all_held_out) {
    compare_variants(data, to_text(held_out), splits_of(data, held_out));
  }
}

}  // namespace
}  // namespace portune::benchmarks

int main(int argc, char** argv) {
  return portune::benchmarks::run_main(argc, argv, portune::benchmarks::measure_two_stage);
}
