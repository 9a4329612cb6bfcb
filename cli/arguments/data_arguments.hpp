// What the commands that read recorded results have in common.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/goal.hpp"
#include "cli/arguments/arguments.hpp"
#include "core/error.hpp"
#include "store/data.hpp"

namespace portune::cli {

/// `Paths` is one text, or a vector of them.
template <class Paths>
Argument& declare_data(Arguments& arguments, Paths& target) {
  return arguments.positional("DATA", target,
                              "A results file, finished or still being written, or a T4, Kernel "
                              "Tuner, KTT or CSV file, gzipped or not");
}

/// Reads DATA, and prints any notes about it.
[[nodiscard]] store::DataFile load_data(
    const std::string& path, const store::FallbackNames& names = {},
    store::LeadingColumns leading = store::LeadingColumns::parameters_if_telling);
[[nodiscard]] std::vector<Run> load_runs(std::span<const std::string> paths);

/// Says so where a problem is shown at one size, and the file also has it at others.
void note_hidden_sizes(const std::string& path, const Run& run);

/// Adds the files' names to any InputError of `work`.
auto blaming(std::span<const std::string> paths, const auto& work) {
  constexpr std::size_t most_named = 3;
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(paths.size() > most_named
                         ? fmt::format("{} and the other files: {}", paths.front(), error.what())
                         : fmt::format("{}: {}", fmt::join(paths, ", "), error.what()));
  }
}

/// `--metric`.
class MetricArguments {
 public:
  void declare(Arguments& arguments);

  [[nodiscard]] bool any() const { return !m_texts.empty(); }
  /// As add_metrics.
  void add_to(std::span<Run* const> runs) const;
  void add_to_each(std::span<Run> runs) const;
  [[nodiscard]] Run added_to(Run run) const;

 private:
  std::vector<std::string> m_texts;
};

/// `--objective` and `--limit`.
class GoalArguments {
 public:
  /// `usual` says what is sought without either flag.
  void declare(Arguments& arguments, const std::string& usual);

  /// Nothing if neither was given. Throws InputError if one is malformed.
  [[nodiscard]] std::optional<analysis::Goal> goal() const;

 private:
  std::optional<std::string> m_objective;
  std::vector<std::string> m_limits;
};

}  // namespace portune::cli
