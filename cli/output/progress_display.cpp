#include "cli/output/progress_display.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>

#include "cli/output/messages.hpp"
#include "cli/output/wording.hpp"
#include "core/support/descriptor.hpp"
#include "core/support/environment.hpp"
#include "devices/launcher.hpp"

namespace portune::cli {
namespace {

using orchestrator::ClassProgress;

std::optional<std::size_t> terminal_columns() {
  // A rank writes to a pipe, and it is the launcher that may have the terminal.
  const pid_t writer =
      isatty(STDERR_FILENO) != 0 ? getpid() : devices::find_launcher().value_or(getpid());
  const std::string path = fmt::format("/proc/{}/fd/{}", writer, STDERR_FILENO);
  struct stat status {};
  if (environment_variable("TERM") == "dumb" || stat(path.c_str(), &status) != 0 ||
      !S_ISCHR(status.st_mode)) {
    return std::nullopt;
  }
  const Descriptor terminal(open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
  winsize size{};
  if (ioctl(terminal.number(), TIOCGWINSZ, &size) != 0) {
    return std::nullopt;
  }
  return size.ws_col > 0 ? size.ws_col : 80;
}

std::string counts(const ClassProgress& progress) {
  return fmt::format("{}/{}{}", std::min(progress.settled, progress.target), progress.target,
                     progress.failed > 0 ? fmt::format(" ({} failed)", progress.failed) : "");
}

std::string best_text(const ClassProgress& progress, const analysis::Goal& goal) {
  if (!progress.best_cost) {
    return goal.is_plain() ? "no valid result yet" : "no winner yet";
  }
  return fmt::format("best {} with {}",
                     analysis::quantity_text(goal.objective(), goal.oriented(*progress.best_cost)),
                     progress.best_configuration);
}

}  // namespace

ProgressDisplay::ProgressDisplay() : m_columns(terminal_columns()) {}

ProgressDisplay::~ProgressDisplay() { erase_lines(); }

void ProgressDisplay::note(const std::string& text) {
  erase_lines();
  print_note(text);
}

void ProgressDisplay::begin(const orchestrator::TuningPlan& plan,
                            std::span<const ClassProgress> classes) {
  erase_lines();
  m_time_limit = plan.time_limit;
  m_goal = plan.search.goal;
  m_marks.assign(classes.size(), std::nullopt);
  print_progress(fmt::format("Tuning {}: {}, strategy {}{}\n", plan.problem.name,
                             so_many(plan.space.size(), "valid configuration"),
                             plan.search.strategy,
                             m_goal.is_plain() ? "" : ", for the " + m_goal.text()));
  const std::vector<ParameterGroup> groups = orchestrator::separate_groups(plan.space, plan.search);
  for (const ParameterGroup& group : groups) {
    print_progress(fmt::format("  searched separately: {} of {}\n", group.space.size(),
                               fmt::join(group.names(plan.space), ", ")));
  }
  const char* roughly = groups.empty() ? "at least " : "about ";
  for (const ClassProgress& progress : classes) {
    print_progress(fmt::format(
        "  on {} x {}: {}{} to try{}\n", progress.devices, progress.label,
        progress.stops_itself && progress.reused < progress.target &&
                progress.target < plan.space.size()
            ? roughly
            : "",
        progress.target - std::min(progress.reused, progress.target),
        progress.reused > 0 ? fmt::format(", resuming with {} stored", progress.reused) : ""));
  }
}

void ProgressDisplay::progress(std::span<const ClassProgress> classes, Seconds elapsed) {
  std::string text;
  std::size_t lines = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const ClassProgress& progress = classes[i];
    const std::string state = fmt::format("{}: {}, {}", progress.label, counts(progress),
                                          outlook(progress, m_marks[i], elapsed));
    const std::string best = best_text(progress, m_goal);
    if (m_columns) {
      // A line that wrapped could not be erased.
      text += fmt::format("{0:.{2}}\n{1:.{2}}\n", state, "  " + best, *m_columns - 1);
      lines += 2;
    } else {
      text += fmt::format("[{}] {}; {}\n", to_text(elapsed), state, best);
    }
  }
  if (m_columns) {
    erase_lines();
    print_progress(text);
    m_lines_drawn = lines;
  } else if (elapsed >= m_next_log_line) {
    // The gaps grow, so that a night's log stays readable.
    m_next_log_line = elapsed + std::clamp(elapsed / 10, Seconds(5), Seconds(300));
    print_progress(text);
  }
}

std::string ProgressDisplay::outlook(const ClassProgress& progress, std::optional<Mark>& mark,
                                     Seconds elapsed) const {
  if (progress.complete) {
    return "done";
  }
  if (progress.racing) {
    return "timing the finalists";
  }
  if (m_goal.needs_meter() && progress.settled >= progress.target) {
    return "reading the energy of the last contenders";
  }
  if (!mark && progress.settled > progress.reused) {
    mark = {elapsed, progress.settled};
  }
  if (!mark || progress.settled == mark->settled) {
    return "starting";
  }
  const auto left =
      static_cast<double>(progress.target - std::min(progress.settled, progress.target));
  Seconds time_left =
      (elapsed - mark->elapsed) * left / static_cast<double>(progress.settled - mark->settled);
  if (m_time_limit) {
    time_left = std::min(time_left, *m_time_limit - elapsed);
  }
  return fmt::format("about {} left", to_text(std::chrono::ceil<std::chrono::seconds>(
                                          std::clamp(time_left, Seconds(1), Seconds(1e15)))));
}

void ProgressDisplay::erase_lines() {
  if (m_lines_drawn > 0) {
    print_progress(fmt::format("\x1b[{}F\x1b[J", m_lines_drawn));
    m_lines_drawn = 0;
  }
}

}  // namespace portune::cli
