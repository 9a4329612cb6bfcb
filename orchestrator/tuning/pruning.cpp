#include "orchestrator/tuning/pruning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/counters/attributes.hpp"
#include "core/error.hpp"
#include "core/results/class_labels.hpp"
#include "orchestrator/cluster/stop_signal.hpp"
#include "orchestrator/tuning/pruning_rule.hpp"
#include "worker/problems/previewer.hpp"

namespace portune::orchestrator {
namespace {

/// Either keeps the preview well under the time for which other ranks wait for the root.
constexpr std::uint64_t most_configurations = 4'000'000;
constexpr std::uint64_t most_launches = 40'000'000;
constexpr std::uint64_t batch_size = 256;
constexpr const char* way_out = "narrow the space with --set, or search it without --prune";

struct Judge {
  std::string label;
  Language language = Language::opencl;
  /// Absent if the class cannot be pruned.
  std::optional<PruningRule> rule;
};

std::vector<Judge> judges_for(std::span<const PlannedDevice> devices, Observer& observer) {
  const std::vector<DeviceClass> classes = classes_in(devices);
  std::vector<Judge> judges;
  for (const std::string& label : class_labels(classes)) {
    const PlannedDevice& device = first_of(devices, classes[judges.size()]);
    Judge& judge = judges.emplace_back(Judge{label, device.placed.info.language});
    const std::vector<Counter>& attributes = device.examination.attributes;
    const std::optional<double> width = value_of(attributes, attribute::batch_width);
    const std::optional<double> saturation = value_of(attributes, attribute::memory_saturation);
    if (width && saturation) {
      judge.rule.emplace(device.placed.info, *width, *saturation);
    } else {
      observer.note(fmt::format("nothing is pruned on {}, for want of its probe", label));
    }
  }
  return judges;
}

/// Goes by one batch from all over the space.
void require_few_launches(const Space& space, worker::Previewer& previewer) {
  const std::uint64_t count = std::min(space.size(), batch_size);
  std::vector<Values> sample;
  sample.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i) {
    sample.push_back(space.at(i * space.size() / count));
  }
  std::uint64_t launches = 0;
  for (const worker::Geometry& geometry : previewer.preview(std::move(sample))) {
    launches += geometry.size();
  }
  if (launches * space.size() / count > most_launches) {
    throw InputError(
        fmt::format("--prune: {} configurations of about {} launches each are past the limit of {} "
                    "launches; {}",
                    space.size(), launches / count, most_launches, way_out));
  }
}

/// Numbers the distinct values of the build-time parameters.
class BuildNumbers {
 public:
  explicit BuildNumbers(std::span<const Binding> bindings) : m_bindings(bindings) {}

  [[nodiscard]] std::size_t of(ValuePositions positions) {
    for (std::size_t axis = 0; axis < positions.size(); ++axis) {
      positions[axis] = m_bindings[axis] == Binding::launch ? 0 : positions[axis];
    }
    return m_numbers.try_emplace(std::move(positions), m_numbers.size()).first->second;
  }

 private:
  std::span<const Binding> m_bindings;
  std::map<ValuePositions, std::size_t> m_numbers;
};

/// Shows every configuration to the judges that have this language.
void show_space(const TuningPlan& plan, Language language, std::span<Judge> judges,
                const Stopwatch& since_start) {
  worker::Previewer previewer(plan.briefing.bundle, language);
  require_few_launches(plan.space, previewer);
  BuildNumbers builds(plan.briefing.bindings);
  for (PointIndex next = 0; next < plan.space.size();) {
    if (stop_signal() != 0) {
      throw SystemError("stopped by a signal");
    }
    if (plan.time_limit && since_start.elapsed() > *plan.time_limit / 2) {
      throw SystemError("half of the time limit has passed");
    }
    std::vector<Values> batch;
    while (next + batch.size() < plan.space.size() && batch.size() < batch_size) {
      batch.push_back(plan.space.at(next + batch.size()));
    }
    for (const worker::Geometry& geometry : previewer.preview(std::move(batch))) {
      const std::size_t build = builds.of(plan.space.positions_at(next++));
      for (Judge& judge : judges) {
        if (judge.rule && judge.language == language) {
          judge.rule->add(geometry, build);
        }
      }
    }
  }
}

std::string describe(const std::string& label, std::span<const Cull> culls) {
  constexpr std::array<std::pair<Cull, const char*>, 4> phrases = {
      {{Cull::limits, "past its limits"},
       {Cull::unit_load, "for unit load"},
       {Cull::batch_use, "for batch use"},
       {Cull::parallelism, "for parallelism"}}};
  std::vector<std::string> parts;
  for (const auto& [cull, phrase] : phrases) {
    if (const auto count = std::ranges::count(culls, cull); count > 0) {
      parts.push_back(fmt::format("{} {}", count, phrase));
    }
  }
  if (parts.empty()) {
    return fmt::format("nothing is pruned on {}: no launch's shape stands out as poor", label);
  }
  return fmt::format("{} of {} configurations are pruned on {}: {}",
                     std::ssize(culls) - std::ranges::count(culls, Cull::none), culls.size(), label,
                     fmt::join(parts, ", "));
}

}  // namespace

void require_prunable(const Space& space) {
  if (space.size() > most_configurations) {
    throw InputError(fmt::format("--prune: {} configurations are past the limit of {}; {}",
                                 space.size(), most_configurations, way_out));
  }
}

std::vector<std::vector<bool>> prune(const TuningPlan& plan, std::span<const PlannedDevice> devices,
                                     Observer& observer, const Stopwatch& since_start) {
  std::vector<Judge> judges = judges_for(devices, observer);
  try {
    for (const Language language : plan.briefing.languages) {
      if (std::ranges::any_of(judges, [&](const Judge& judge) {
            return judge.rule && judge.language == language;
          })) {
        show_space(plan, language, judges, since_start);
      }
    }
  } catch (const SystemError& error) {
    // The search will pin a crash on the configuration that causes it.
    observer.note(
        fmt::format("nothing is pruned, since the preview did not finish: {}", error.what()));
    return {};
  }

  const std::optional<PointIndex> always_tried = plan.space.find(plan.search.default_configuration);
  std::vector<std::vector<bool>> excluded;
  for (const Judge& judge : judges) {
    std::vector<bool>& flags = excluded.emplace_back();
    if (judge.rule) {
      std::vector<Cull> culls = judge.rule->culls();
      if (always_tried) {
        culls[*always_tried] = Cull::none;
      }
      observer.note(describe(judge.label, culls));
      std::ranges::transform(culls, std::back_inserter(flags),
                             [](Cull cull) { return cull != Cull::none; });
    }
  }
  return excluded;
}

}  // namespace portune::orchestrator
