#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "analysis/balance/versions.hpp"
#include "analysis/prediction/observation.hpp"
#include "core/results/run.hpp"
#include "orchestrator/tuning/tuning_plan.hpp"

namespace portune::orchestrator {

struct TunedChoice {
  Values configuration;
  Row row = 0;
  /// Scaled to the job's size.
  double time_ms = 0;
};

/// What became of configurations on one class, in terms of the job's parameters.
struct ClassResults {
  /// Those that the problem allows, whatever `--set` says. The winner is first, and then the
  /// faster.
  std::vector<TunedChoice> valid;
  std::set<Values> failed;
  /// How the version or the class that they were measured on differs from the job's.
  std::vector<std::string> caveats;
};

/// What tuning results say of one job. They may be of other sizes, or of an earlier kernel.
class TunedResults {
 public:
  /// The run must have had a session of the problem. `source` names its files.
  TunedResults(Run run, std::string source, const TuningPlan& plan);

  [[nodiscard]] const Run& run() const { return m_run; }
  [[nodiscard]] const std::string& source() const { return m_source; }
  /// The problem's versions: first those of the job's own code, and among equals the nearer in
  /// size.
  [[nodiscard]] std::span<const analysis::balance::TunedVersion> versions() const {
    return m_versions;
  }

  /// From the first version that has a valid result for the class, or for the same hardware under
  /// another driver.
  [[nodiscard]] ClassResults on(const DeviceRecord& device) const;
  /// Whether the result is of the job's own size.
  [[nodiscard]] bool has_same_size(Row row) const;
  /// The winners at every size, to ask a model with.
  [[nodiscard]] std::vector<analysis::Observation> observations() const;

 private:
  using Version = analysis::balance::TunedVersion;

  [[nodiscard]] std::optional<ClassId> class_for(const DeviceRecord& device) const;
  [[nodiscard]] Values configuration(Row row) const;
  [[nodiscard]] std::set<Values> ever_wrong(ClassId device_class) const;
  [[nodiscard]] std::vector<Row> ranked_rows(ProblemId version, ClassId device_class) const;
  void add_caveats(const Version& version, std::vector<std::string>& caveats) const;

  Run m_run;
  std::string m_source;
  ProblemRecord m_problem;
  Space m_allowed;
  Values m_defaults;
  std::vector<Version> m_versions;
};

}  // namespace portune::orchestrator
