#include "analysis/prediction/portability_model.hpp"

#include <algorithm>
#include <utility>

#include "analysis/prediction/by_attributes.hpp"
#include "analysis/prediction/forecaster.hpp"
#include "analysis/prediction/stored_form.hpp"
#include "core/error.hpp"
#include "core/results/imported.hpp"

namespace portune::analysis {
namespace {

bool teaches_anything(const TrainingSet& training) {
  return std::ranges::any_of(training.cases(), &Case::is_shared) ||
         std::ranges::any_of(training.observations(),
                             [](const Observation& one) { return !is_imported(one.device); }) ||
         std::ranges::any_of(training.devices(), tells_speed, &DeviceProfile::attributes);
}

}  // namespace

PortabilityModel::PortabilityModel(std::vector<Observation> observations,
                                   std::span<const DeviceProfile> devices)
    : m_training(std::make_shared<const TrainingSet>(std::move(observations), devices)) {
  if (!teaches_anything(*m_training)) {
    throw InputError(m_training->cases().empty()
                         ? "there is no valid result to learn from"
                         : "no workload was measured on two devices, so there is nothing to learn");
  }
}

PortabilityModel::PortabilityModel(const ModelFile& file) {
  file.open(kind, portability_version,
            [&](const StoredModel& model) { m_training = training_in(model); });
}

StoredModel PortabilityModel::stored() const {
  return {std::string(kind), portability_version, tables_of(*m_training)};
}

const std::vector<DeviceProfile>& PortabilityModel::devices() const {
  return m_training->devices();
}

const std::vector<Observation>& PortabilityModel::observations() const {
  return m_training->observations();
}

std::optional<std::size_t> PortabilityModel::find(const DeviceClass& device_class) const {
  return m_training->find(device_class);
}

bool PortabilityModel::add_probed(std::span<const DeviceProfile> profiles,
                                  std::vector<DeviceProfile>& targets) const {
  bool has_probe = false;
  for (const DeviceProfile& profile : profiles) {
    if (!tells_speed(profile.attributes)) {
      continue;
    }
    has_probe = true;
    const auto added =
        std::ranges::find(targets, profile.device_class, &DeviceProfile::device_class);
    const std::size_t place =
        find(profile.device_class).value_or(static_cast<std::size_t>(added - targets.begin()));
    if (place == targets.size()) {
      targets.push_back(profile);
    } else if (targets[place].attributes.empty()) {
      targets[place].attributes = profile.attributes;
    }
  }
  return has_probe;
}

Forecasts PortabilityModel::predict(const Query& query,
                                    std::span<const DeviceProfile> targets) const {
  return predict({&query, 1}, targets).front();
}

std::vector<Forecasts> PortabilityModel::predict(std::span<const Query> queries,
                                                 std::span<const DeviceProfile> targets) const {
  return forecast_all(*m_training, queries, targets);
}

}  // namespace portune::analysis
