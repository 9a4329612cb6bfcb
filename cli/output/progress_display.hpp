#pragma once

#include <optional>
#include <string>
#include <vector>

#include "orchestrator/tuning/observer.hpp"

namespace portune::cli {

/// On standard error: a line for each class, redrawn in place on a terminal, and otherwise printed
/// now and then for a batch log.
class ProgressDisplay final : public orchestrator::Observer {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() override;

  void note(const std::string& text) override;
  void begin(const orchestrator::TuningPlan& plan,
             std::span<const orchestrator::ClassProgress> classes) override;
  void progress(std::span<const orchestrator::ClassProgress> classes, Seconds elapsed) override;

 private:
  /// When a class's first new result was seen; its pace is measured from there.
  struct Mark {
    Seconds elapsed{};
    std::uint64_t settled = 0;
  };

  [[nodiscard]] std::string outlook(const orchestrator::ClassProgress& progress,
                                    std::optional<Mark>& mark, Seconds elapsed) const;
  void erase_lines();

  /// The terminal's width; nothing for a log.
  std::optional<std::size_t> m_columns;
  std::optional<Seconds> m_time_limit;
  analysis::Goal m_goal;
  std::vector<std::optional<Mark>> m_marks;
  std::size_t m_lines_drawn = 0;
  Seconds m_next_log_line{5};
};

}  // namespace portune::cli
