// The problems of a night: built in, in a folder, or listed by a manifest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace portune::orchestrator {

/// What can be set for one problem, for a whole manifest, or by flags.
struct SuiteSettings {
  /// As `--size` arguments.
  std::vector<std::string> sizes;
  /// Further sizes, each one `--size` argument after `sizes`. Only training uses their results.
  std::vector<std::string> also_at;
  std::optional<std::uint64_t> budget;
  /// As a fraction.
  std::optional<double> threshold;

  /// These, with those of `fallback` where they say nothing.
  [[nodiscard]] SuiteSettings over(const SuiteSettings& fallback) const;
};

struct SuiteEntry {
  /// As `tune` takes it.
  std::string problem;
  /// Replaces the problem's own.
  std::optional<std::string> name;
  /// As `--input` and `--arg` arguments.
  std::vector<std::string> inputs;
  std::vector<std::string> arguments;
  SuiteSettings settings;
};

struct Suite {
  /// Never empty.
  std::vector<SuiteEntry> entries;
  /// The run that every night is compared with, whatever other baselines it has.
  std::optional<std::string> pinned_baseline;
  /// Whether its purpose is to feed `train`. The devices are then probed and operations counted,
  /// and heats are held only if they are asked for or there is a baseline.
  bool is_training = false;
};

/// Loads no problem. Throws InputError, naming the file, the key and the cause.
[[nodiscard]] Suite read_suite(const std::string& name);

/// Reads `5%` or `0.05`. Throws InputError for anything else.
[[nodiscard]] double parse_threshold(std::string_view text);

}  // namespace portune::orchestrator
