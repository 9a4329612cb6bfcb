#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "cli/output/progress_display.hpp"
#include "orchestrator/tuning/tune_sizes.hpp"

namespace portune::cli {

/// On standard error: a line for each size. A long search shows its progress as that of one size
/// does. A note is given only once.
class SizesDisplay final : public orchestrator::SizesObserver {
 public:
  void note(const std::string& text) override;
  void begin_size(const std::string& title, bool is_long) override;
  void begin(const orchestrator::TuningPlan& plan,
             std::span<const orchestrator::ClassProgress> classes) override;
  void progress(std::span<const orchestrator::ClassProgress> classes, Seconds elapsed) override;
  void end_size(const orchestrator::SessionOutcome& outcome) override;

  void show_totals(Seconds elapsed) const;

 private:
  std::set<std::string> m_noted;
  std::optional<ProgressDisplay> m_search;
  std::string m_title;
  Stopwatch m_watch;
  std::uint64_t m_tried = 0;
  worker::Costs m_costs;
};

}  // namespace portune::cli
