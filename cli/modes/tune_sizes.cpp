#include "cli/modes/tune_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "cli/arguments/option_checks.hpp"
#include "cli/output/progress_display.hpp"
#include "cli/output/search_endings.hpp"
#include "cli/output/standings_output.hpp"
#include "cli/output/tune_summary.hpp"
#include "core/error.hpp"
#include "core/variants.hpp"
#include "orchestrator/tuning/pins.hpp"

namespace portune::cli {
namespace {

using orchestrator::ClassProgress;
using orchestrator::SessionOutcome;

/// A long search shows its progress as that of one size does. A note is given only once.
class SizesDisplay final : public orchestrator::SizesObserver {
 public:
  void note(const std::string& text) override {
    if (!m_noted.insert(text).second) {
      return;
    }
    if (m_search) {
      m_search->note(text);
    } else {
      show("note: " + text);
    }
  }

  void begin_size(const std::string& title, bool is_long) override {
    m_title = title;
    m_watch.lap();
    if (is_long) {
      show("Exploring " + title);
      m_search.emplace();
    }
  }

  void begin(const orchestrator::TuningPlan& plan,
             std::span<const ClassProgress> classes) override {
    if (m_search) {
      m_search->begin(plan, classes);
    }
  }

  void progress(std::span<const ClassProgress> classes, Seconds elapsed) override {
    constexpr Seconds worth_watching{2};
    if (m_search && m_watch.elapsed() > worth_watching) {
      m_search->progress(classes, elapsed);
    }
  }

  void end_size(const SessionOutcome& outcome) override {
    m_search.reset();
    std::uint64_t tried = 0;
    for (const ClassProgress& progress : outcome.classes) {
      tried += progress.settled - progress.reused;
      m_costs += progress.costs;
    }
    m_tried += tried;
    show(fmt::format("Finished {}: {} tried in {}", m_title, tried, to_text(m_watch.elapsed())));
  }

  void show_totals(Seconds elapsed) const {
    show(fmt::format(
        "Took {}: {} tried\n  compiling {} (side by side), preparing {}, verifying {}, timing {}",
        to_text(elapsed), m_tried, to_text(m_costs.compiling), to_text(m_costs.preparing),
        to_text(m_costs.verifying), to_text(m_costs.timing)));
  }

 private:
  /// A failed write is ignored: a closed terminal is no reason to lose a run.
  static void show(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

  std::set<std::string> m_noted;
  std::optional<ProgressDisplay> m_search;
  std::string m_title;
  Stopwatch m_watch;
  std::uint64_t m_tried = 0;
  worker::Costs m_costs;
};

Exit summarise_sizes(const orchestrator::SizesOutcome& outcome, std::string_view noun,
                     const std::filesystem::path& output, bool json) {
  const Run& run = outcome.writer->run();
  std::vector<analysis::Standing> all;
  std::vector<SearchEnding> endings;
  std::size_t unserved = 0;
  Exit status = Exit::done;
  for (const std::optional<orchestrator::SizeOutcome>& size : outcome.sizes) {
    if (!size) {
      ++unserved;
      continue;
    }
    const std::vector<analysis::Standing> standings = analysis::standings(run, size->problem);
    all.insert(all.end(), standings.begin(), standings.end());
    std::ranges::move(endings_of(*size, size->space_size), std::back_inserter(endings));
    unserved += has_winner(standings) ? 0U : 1U;
    status = std::max(status, report_lost_classes(*size));
  }
  print_tuned(run, all, endings, json);
  std::fflush(stdout);

  if (unserved > 0) {
    fmt::print(stderr, "No winner at {} of {} {}s.\n", unserved, outcome.sizes.size(), noun);
  }
  const bool was_cut_short = report_interruption(outcome.out_of_time, output);
  const bool has_failed = was_cut_short ? !has_winner(all) : unserved > 0;
  return std::max(status, has_failed ? Exit::no_valid_result : Exit::done);
}

}  // namespace

void ManySizesArguments::declare(Arguments& arguments) {
  arguments.option("--draw", "N", m_draws,
                   "How many sizes to draw from ranges such as --size m=16..4096,n=16..4096 "
                   "(default 100). --size also takes a list, as in 256,512, and @FILE");
  arguments.option("--where", "CONDITION", m_filter,
                   "Of many sizes, only those that meet this, such as 'm * n <= 2**24'");
  arguments.option("--explore", "N", m_explored,
                   "Of many sizes, search the whole space at the first N, and at the rest only "
                   "what needs no new build (default: all that are listed, and 12 that are drawn)");
}

std::optional<orchestrator::ManySizes> ManySizesArguments::sizes_of(
    const worker::ProblemRequest& request, const orchestrator::TuneOptions& options) const {
  const std::vector<Parameter> defining = orchestrator::pinned_defining(request, options.pins);
  if (!is_size_list(request.sizes) && variants_at({request.sizes}, defining).size() == 1) {
    if (m_draws || m_filter || m_explored) {
      throw InputError(
          "--draw, --where and --explore need many sizes, as in --size 256,512 or --size 16..4096");
    }
    return std::nullopt;
  }
  require_range("--draw", m_draws, 1, most_listed_sizes);
  const std::vector<ListedSize> listed =
      list_sizes(request.sizes, {m_draws, options.seed, m_filter});
  worker::PossibleVariants possible = worker::possible_variants(request, listed, defining);
  return orchestrator::ManySizes{worker::describe_at(request, possible.sizes), m_explored,
                                 std::move(possible.notes)};
}

Exit tune_many_sizes(const orchestrator::TuneOptions& options, const orchestrator::ManySizes& sizes,
                     orchestrator::Cluster& cluster, const Stopwatch& since_start, bool json) {
  SizesDisplay display;
  const orchestrator::SizesOutcome outcome =
      tune_sizes(options, sizes, cluster, display, since_start);
  display.show_totals(since_start.elapsed());
  return summarise_sizes(outcome, sizes.noun(), options.output, json);
}

}  // namespace portune::cli
