#include "runtime/knowledge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/history.hpp"
#include "core/error.hpp"
#include "runtime/device_names.hpp"
#include "store/data.hpp"
#include "store/model_file.hpp"

namespace portune::runtime {
namespace {

namespace fs = std::filesystem;
using analysis::DeviceProfile;
using analysis::Observation;

/// Each class's winner.
class Measured final : public Knowledge {
 public:
  Measured(Run run, std::string problem) : m_run(std::move(run)), m_problem(std::move(problem)) {}

  [[nodiscard]] Observation reference(const balance::Sizes& sizes) const override {
    const ProblemId current = *analysis::current_version(m_run, m_problem);
    return analysis::observation_at(
        m_run, winners(resized(m_run.problems()[current].sizes, sizes)).front());
  }

  [[nodiscard]] std::vector<balance::Costs> costs(std::span<const std::string> devices,
                                                  const Observation& reference,
                                                  const balance::Sizes& /*sizes*/,
                                                  const balance::Scale& scale) const override {
    const std::vector<Row> rows = winners(reference.extent.sizes);
    std::vector<DeviceClass> classes;
    classes.reserve(rows.size());
    for (const Row row : rows) {
      classes.push_back(m_run.devices()[m_run.device(row)].device_class);
    }
    std::vector<balance::Costs> costs;
    for (const std::string& device : devices) {
      costs.push_back(balance::costs_of(m_run, rows[class_named(classes, device)], scale));
    }
    return costs;
  }

 private:
  [[nodiscard]] std::vector<Row> winners(const balance::Sizes& sizes) const {
    const ProblemId version = balance::tuned_version(m_run, m_problem, sizes);
    std::vector<Row> rows;
    for (const ClassId device_class : analysis::classes_of(m_run, version)) {
      if (const std::optional<Row> row = balance::winning_row(m_run, version, device_class)) {
        rows.push_back(*row);
      }
    }
    if (rows.empty()) {
      throw InputError(fmt::format("'{}' has no valid result on any device", m_problem));
    }
    return rows;
  }

  Run m_run;
  std::string m_problem;
};

class Predicted final : public Knowledge {
 public:
  /// `others` may have classes that the model lacks.
  Predicted(analysis::PortabilityModel model, std::vector<Observation> measured,
            std::span<const DeviceProfile> others)
      : m_model(std::move(model)), m_measured(std::move(measured)), m_targets(m_model.devices()) {
    for (const DeviceProfile& other : others) {
      const std::optional<std::size_t> known = m_model.find(other.device_class);
      if (!known) {
        m_targets.push_back(other);
      } else if (m_targets[*known].attributes.empty()) {
        m_targets[*known].attributes = other.attributes;
      }
    }
  }

  [[nodiscard]] Observation reference(const balance::Sizes& sizes) const override {
    const balance::Sizes wanted = resized(m_measured.back().extent.sizes, sizes);
    const auto found =
        std::find_if(m_measured.rbegin(), m_measured.rend(),
                     [&](const Observation& one) { return one.extent.sizes == wanted; });
    return found == m_measured.rend() ? m_measured.back() : *found;
  }

  [[nodiscard]] std::vector<balance::Costs> costs(std::span<const std::string> devices,
                                                  const Observation& reference,
                                                  const balance::Sizes& sizes,
                                                  const balance::Scale& scale) const override {
    analysis::Extent extent{sizes, reference.extent.work};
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
    return costs;
  }

 private:
  analysis::PortabilityModel m_model;
  std::vector<Observation> m_measured;
  std::vector<DeviceProfile> m_targets;
};

/// A table that names no problem is taken to be of this one.
Run read_results(const fs::path& path, std::string_view problem) {
  store::FallbackNames names;
  if (!problem.empty()) {
    names.problem = problem;
  }
  return store::read_data_file(path, names).run;
}

/// Those of the problem, which are at least one.
std::vector<Observation> observations_of(std::string_view problem, std::vector<Observation> all,
                                         const fs::path& path) {
  std::set<std::string> names;
  for (const Observation& observation : all) {
    names.insert(observation.workload);
  }
  if (names.empty()) {
    throw InputError(fmt::format("{} has no valid result", path.string()));
  }
  if (problem.empty() && names.size() == 1) {
    return all;
  }
  std::erase_if(all, [&](const Observation& other) { return other.workload != problem; });
  if (all.empty()) {
    throw InputError(fmt::format("{} has {}:\n  {}", path.string(),
                                 problem.empty()
                                     ? "several problems; name one"
                                     : fmt::format("no valid result for '{}', only for", problem),
                                 fmt::join(names, "\n  ")));
  }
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
  std::string name = observations_of(problem, analysis::observations_in(run), path).back().workload;
  return std::make_unique<Measured>(std::move(run), std::move(name));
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
