#include "runtime/knowledge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/balance/versions.hpp"
#include "analysis/history.hpp"
#include "analysis/prediction/size_scaling.hpp"
#include "analysis/standings.hpp"
#include "core/error.hpp"
#include "runtime/device_names.hpp"
#include "runtime/problem_choice.hpp"
#include "store/model_file.hpp"

namespace portune::runtime {
namespace {

namespace fs = std::filesystem;
using analysis::DeviceProfile;
using analysis::Observation;

/// Each class's winner in the nearest version that has one.
class Measured final : public Knowledge {
 public:
  /// Some version of the problem must have a winner.
  Measured(Run run, std::string_view problem)
      : m_run(std::move(run)),
        m_latest(m_run.problems()[*analysis::current_version(m_run, problem)]) {}

  [[nodiscard]] const balance::Sizes& latest_sizes() const override { return m_latest.sizes; }

  [[nodiscard]] Observation reference(const balance::Sizes& sizes) const override {
    const ProblemId nearest = m_run.problem(winners(sizes).front());
    return std::ranges::min(
        analysis::winners_of(m_run, nearest, analysis::standings(m_run, nearest)), {},
        &Observation::time_ms);
  }

  [[nodiscard]] DeviceCosts costs(std::span<const std::string> devices,
                                  const Observation& reference, const balance::Sizes& sizes,
                                  const balance::Scale& scale) const override {
    const std::vector<Row> rows = winners(sizes);
    std::vector<DeviceClass> classes;
    classes.reserve(rows.size());
    for (const Row row : rows) {
      classes.push_back(m_run.devices()[m_run.device(row)].device_class);
    }
    const analysis::Extent& known = reference.extent;
    std::vector<balance::Costs> costs;
    for (const std::string& device : devices) {
      const Row row = rows[class_named(classes, device)];
      const ProblemRecord& timed = m_run.problems()[m_run.problem(row)];
      costs.push_back(balance::costs_of(
          m_run, row,
          {scale.extent, scale.work * balance::work_ratio(timed, known.sizes, known.work),
           scale.launches * analysis::repeats_between(timed.sizes, known.sizes)}));
    }
    return {costs};
  }

 private:
  /// Those of nearer versions come first.
  [[nodiscard]] std::vector<Row> winners(const balance::Sizes& sizes) const {
    ProblemRecord job = m_latest;
    job.sizes = sizes;
    std::vector<Row> rows;
    std::set<ClassId> served;
    for (const balance::TunedVersion& version : balance::versions_by_nearness(m_run, job)) {
      for (const analysis::Standing& standing : analysis::standings(m_run, version.id)) {
        if (standing.winner && served.insert(standing.device_class).second) {
          rows.push_back(standing.winner->row);
        }
      }
    }
    return rows;
  }

  Run m_run;
  ProblemRecord m_latest;
};

class Predicted final : public Knowledge {
 public:
  /// `others` may have classes that the model lacks.
  Predicted(analysis::PortabilityModel model, std::vector<Observation> measured,
            std::span<const DeviceProfile> others)
      : m_model(std::move(model)), m_measured(std::move(measured)), m_targets(m_model.devices()) {
    m_model.add_probed(others, m_targets);
  }

  [[nodiscard]] const balance::Sizes& latest_sizes() const override {
    return m_measured.back().extent.sizes;
  }

  [[nodiscard]] Observation reference(const balance::Sizes& sizes) const override {
    return std::ranges::min(m_measured, {}, [&](const Observation& one) {
      return std::pair(balance::size_distance(one.extent.sizes, sizes), one.time_ms);
    });
  }

  [[nodiscard]] DeviceCosts costs(std::span<const std::string> devices,
                                  const Observation& reference, const balance::Sizes& sizes,
                                  const balance::Scale& scale) const override {
    analysis::Extent extent = sizes == reference.extent.sizes
                                  ? reference.extent
                                  : analysis::Extent{sizes, reference.extent.work};
    if (extent.work) {
      extent.work->amount *= scale.work;
      extent.work->bytes *= scale.work;
      extent.work->operations *= scale.work;
    }
    const analysis::Forecasts forecasts = m_model.predict({m_measured, extent}, m_targets);
    // Without declared work the model goes by the sizes, and the application may know better.
    const double unseen_work =
        extent.work
            ? 1
            : scale.work / balance::work_ratio({.sizes = reference.extent.sizes}, sizes, {});

    std::vector<DeviceClass> classes;
    std::vector<balance::Costs> known;
    for (std::size_t i = 0; i < m_targets.size(); ++i) {
      if (const std::optional<analysis::Forecast>& forecast = forecasts.times[i]) {
        classes.push_back(m_targets[i].device_class);
        known.push_back(balance::costs_of(*forecast, reference, m_targets[i].attributes, scale));
        known.back().slice_ms *= unseen_work;
      }
    }
    std::vector<balance::Costs> costs;
    for (const std::string& device : devices) {
      costs.push_back(known[class_named(classes, device)]);
    }
    return {costs, forecasts.warnings};
  }

 private:
  analysis::PortabilityModel m_model;
  std::vector<Observation> m_measured;
  std::vector<DeviceProfile> m_targets;
};

/// Those of the problem, which are at least one.
std::vector<Observation> observations_of(std::string_view problem, std::vector<Observation> all,
                                         const fs::path& path) {
  std::set<std::string> names;
  for (const Observation& observation : all) {
    names.insert(observation.workload);
  }
  const std::string chosen = chosen_problem(names, problem, path);
  std::erase_if(all, [&](const Observation& other) { return other.workload != chosen; });
  return all;
}

}  // namespace

std::unique_ptr<Knowledge> open_knowledge(const fs::path& path, std::string_view problem) {
  if (store::is_model_file(path)) {
    const analysis::PortabilityModel model(store::read_models(path));
    return std::make_unique<Predicted>(model, observations_of(problem, model.observations(), path),
                                       std::span<const DeviceProfile>());
  }
  Run run = read_results(path, problem);
  const std::string name =
      observations_of(problem, analysis::observations_in(run), path).back().workload;
  return std::make_unique<Measured>(std::move(run), name);
}

std::unique_ptr<Knowledge> predict_knowledge(const fs::path& model_path,
                                             const fs::path& results_path,
                                             std::string_view problem) {
  analysis::PortabilityModel model(store::read_models(model_path));
  const Run run = read_results(results_path, problem);
  return std::make_unique<Predicted>(
      std::move(model), observations_of(problem, analysis::observations_in(run), results_path),
      analysis::profiles_in(run));
}

balance::Sizes resized(balance::Sizes latest, const balance::Sizes& changes) {
  std::vector<std::string> names;
  names.reserve(latest.size());
  for (const auto& [name, value] : latest) {
    names.push_back(name);
  }
  for (const auto& [name, value] : changes) {
    if (!latest.contains(name)) {
      throw InputError(fmt::format("the problem has no size '{}'{}{}", name,
                                   names.empty() ? "" : ", only ", fmt::join(names, ", ")));
    }
    latest[name] = value;
  }
  return latest;
}

}  // namespace portune::runtime
