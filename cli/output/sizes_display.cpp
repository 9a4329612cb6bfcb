#include "cli/output/sizes_display.hpp"

#include <fmt/core.h>

#include "cli/output/messages.hpp"
#include "cli/output/tune_summary.hpp"

namespace portune::cli {

void SizesDisplay::note(const std::string& text) {
  if (!m_noted.insert(text).second) {
    return;
  }
  if (m_search) {
    m_search->note(text);
  } else {
    print_note(text);
  }
}

void SizesDisplay::begin_size(const std::string& title, bool is_long) {
  m_title = title;
  m_watch.lap();
  if (is_long) {
    print_progress("Exploring " + title + '\n');
    m_search.emplace();
  }
}

void SizesDisplay::begin(const orchestrator::TuningPlan& plan,
                         std::span<const orchestrator::ClassProgress> classes) {
  if (m_search) {
    m_search->begin(plan, classes);
  }
}

void SizesDisplay::progress(std::span<const orchestrator::ClassProgress> classes, Seconds elapsed) {
  constexpr Seconds worth_watching{2};
  if (m_search && m_watch.elapsed() > worth_watching) {
    m_search->progress(classes, elapsed);
  }
}

void SizesDisplay::end_size(const orchestrator::SessionOutcome& outcome) {
  m_search.reset();
  std::uint64_t tried = 0;
  for (const orchestrator::ClassProgress& progress : outcome.classes) {
    tried += progress.settled - progress.reused;
    m_costs += progress.costs;
  }
  m_tried += tried;
  print_progress(
      fmt::format("Finished {}: {} tried in {}\n", m_title, tried, to_text(m_watch.elapsed())));
}

void SizesDisplay::show_totals(Seconds elapsed) const {
  print_progress(
      fmt::format("Took {}: {} tried\n  {}\n", to_text(elapsed), m_tried, costs_text(m_costs)));
}

}  // namespace portune::cli
