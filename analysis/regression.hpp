// Whether tonight's winners are slower than those of a baseline. docs/nightly.md has the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/slowdown.hpp"
#include "analysis/standings.hpp"

namespace portune::analysis {

/// The slowdown that is tolerated, as a fraction, where a run does not say.
inline constexpr double default_threshold = 0.05;
/// Where it does say: this entry among the files of a problem's latest session that has it.
inline constexpr const char* threshold_file = "<threshold>";

enum class Verdict : std::uint8_t {
  /// Shown to be no slower than the threshold allows.
  steady,
  /// Shown to be faster by more than the threshold.
  faster,
  /// A regression: shown to be slower than the threshold allows, and again by rechecks alone.
  slower,
  /// It looks slower, and has not been measured again.
  suspect,
  /// The times vary too much to tell, or there are too few heats.
  inconclusive,
  /// Some configuration works, but there are `failures`. Only `slower` takes precedence.
  failing,
  /// Configurations were tried tonight, and none works.
  broken,
  /// The baseline has it, and tonight has no result.
  missing,
  /// The baseline has no winner for it, or one for other sizes or another measuring method.
  no_baseline,
};

/// As the enumerator is spelt.
[[nodiscard]] std::string_view to_text(Verdict verdict);

/// One problem on one class.
struct Comparison {
  std::string problem;
  /// The class's label in tonight's run or, failing that, in the baseline.
  std::string device;
  Verdict verdict = Verdict::no_baseline;
  /// The ids and rows in each are those of its own run. At least one is present.
  std::optional<Standing> tonight;
  std::optional<Standing> baseline;
  /// Tonight's winner against the baseline's, if both exist and can be compared.
  std::optional<Slowdown> slowdown;
  double threshold = default_threshold;
  /// A phrase for each: "kernel source", "driver 550.54, now 560.28".
  std::vector<std::string> changes;
  /// A phrase each for the baseline's winner and the default, if it worked then and fails tonight
  /// while another works: "the default (X=1) now fails with wrong_result". Another is for
  /// `changed_outputs`.
  std::vector<std::string> failures;
  /// Whether it is missing because nothing tonight is the baseline's hardware.
  bool is_class_missing = false;
};

/// Tonight's problems and classes in order, and then those that only the baseline has. A class is
/// matched even if its driver has changed. Either run may be empty, or come from `tune`.
[[nodiscard]] std::vector<Comparison> compare(const Run& tonight, const Run& baseline);

/// How the problem of that name stood in the baseline, on the hardware that `device` is.
[[nodiscard]] std::optional<Standing> standing_before(const Run& baseline, std::string_view problem,
                                                      const DeviceRecord& device);

}  // namespace portune::analysis
