#include "runtime/model_chooser.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "analysis/lookup/build_texts.hpp"
#include "analysis/lookup/device_list.hpp"
#include "analysis/lookup/model_evidence.hpp"
#include "core/results/class_labels.hpp"

namespace portune::runtime {
namespace {

namespace lookup = analysis::lookup;
namespace shapes = analysis::shapes;

class ModelChooser final : public Chooser {
 public:
  explicit ModelChooser(shapes::Model model)
      : m_model(std::move(model)),
        m_subject(lookup::subject_of(m_model)),
        m_compiler_options(lookup::compiler_options_of(m_subject)),
        m_classes(lookup::classes_in(m_model)),
        m_labels(class_labels(m_classes)) {
    for (const std::size_t position : lookup::by_preference(m_classes)) {
      m_devices.push_back(lookup::rule_device(m_classes[position], m_labels[position]));
      m_known.push_back(service_for(m_model.targets()[position]));
    }
    // The first pick pays for what Eigen and the loader set up on demand, so it is not the
    // caller's.
    std::ignore = m_known.front().picker.pick(m_model.shapes().front());
  }

  [[nodiscard]] const lookup::Subject& subject() const override { return m_subject; }

 private:
  struct Offer {
    portune_configuration configuration;
    lookup::BuildTexts texts;
  };

  struct Service {
    shapes::Picker picker;
    /// One for each of its candidates.
    std::vector<Offer> offers;
  };

  [[nodiscard]] const portune_configuration* find(const DeviceQuery& device,
                                                  std::span<const std::int64_t> sizes,
                                                  portune_answer& answer) const override {
    const portune_rule_match match =
        portune_rule_match_device(m_devices.data(), static_cast<int>(m_devices.size()), device.name,
                                  device.backend, device.compute_units);
    const int compute_units = std::max(device.compute_units, 0);
    const std::size_t position = match.device >= 0 ? static_cast<std::size_t>(match.device)
                                                   : nearest_kin(match, compute_units);
    const Service& service = service_with(position, compute_units);
    const std::optional<shapes::Pick> pick = service.picker.pick(sizes);
    if (!pick) {
      return nullptr;
    }
    const Offer& offer = service.offers[pick->candidate];
    const std::size_t language = match.backend == portune_rule_cuda ? 1 : 0;
    answer = {.device_match = match.kind,
              .size_match = pick->is_far ? PORTUNE_SIZE_GUESSED : PORTUNE_SIZE_PREDICTED,
              .device = match.device >= 0 ? m_devices[position].label : "",
              .sizes = "",
              .options = offer.texts.options.at(language).c_str(),
              .defines = offer.texts.defines.c_str(),
              .compiler_options = m_compiler_options.at(language).c_str()};
    return &offer.configuration;
  }

  [[nodiscard]] Service service_for(const shapes::Target& target) const {
    Service service{m_model.picker(target)};
    std::set<std::string> unheard;
    for (const Values& values : service.picker.candidates()) {
      service.offers.push_back(
          {{m_subject.space.parameters, values}, lookup::build_texts(m_subject, values, unheard)});
    }
    return service;
  }

  /// For a device whose name is like none that the model was trained on.
  [[nodiscard]] std::size_t nearest_kin(const portune_rule_match& match, int compute_units) const {
    const auto strangeness = [&](const portune_rule_device& known) {
      return std::tuple(known.family != match.family,
                        (known.family == portune_rule_cpu) != (match.family == portune_rule_cpu),
                        portune_rule_misfit(&known, match.backend, compute_units));
    };
    return static_cast<std::size_t>(std::ranges::min_element(m_devices, {}, strangeness) -
                                    m_devices.begin());
  }

  /// How groups fill the compute units decides many picks, so even the same chip with fewer of
  /// them is asked about as itself.
  [[nodiscard]] const Service& service_with(std::size_t position, int compute_units) const {
    if (compute_units == 0 || compute_units == m_devices[position].compute_units) {
      return m_known[position];
    }
    const std::scoped_lock lock(m_mutex);
    const std::pair key(position, compute_units);
    if (!m_resized.contains(key)) {
      shapes::Target target = m_known[position].picker.likeness();
      target.device_class.compute_units = static_cast<std::uint32_t>(compute_units);
      m_resized.emplace(key, service_for(target));
    }
    return m_resized.at(key);
  }

  shapes::Model m_model;
  lookup::Subject m_subject;
  lookup::TextByLanguage m_compiler_options;
  std::vector<DeviceClass> m_classes;
  std::vector<std::string> m_labels;
  /// Both are in the order of preference.
  std::vector<portune_rule_device> m_devices;
  std::vector<Service> m_known;

  mutable std::mutex m_mutex;
  /// By the position of the known device, and the compute units. An entry never changes.
  mutable std::map<std::pair<std::size_t, int>, Service> m_resized;
};

}  // namespace

std::unique_ptr<Chooser> chooser_by(analysis::shapes::Model model) {
  return std::make_unique<ModelChooser>(std::move(model));
}

}  // namespace portune::runtime
