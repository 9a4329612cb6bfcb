#include "orchestrator/prediction/picks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/name_matching.hpp"
#include "analysis/shapes/state.hpp"
#include "analysis/sizes.hpp"
#include "core/error.hpp"
#include "core/results/class_labels.hpp"
#include "core/sizes/sizes.hpp"
#include "core/sizes/variants.hpp"
#include "core/space/activity.hpp"
#include "core/space/space.hpp"
#include "core/support/text.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "worker/problems/sized_problems.hpp"

namespace portune::orchestrator {
namespace {

using ShapeModel = analysis::shapes::Model;

struct NamedTarget {
  std::string label;
  analysis::shapes::Target target;
};

void apply_hardware(const std::string& hardware, analysis::shapes::Target& target) {
  for (const std::string_view assignment : split(hardware, ',')) {
    const std::vector<std::string_view> sides = split(assignment, '=');
    const std::optional<std::int32_t> value = parse_number<std::int32_t>(sides.back());
    const bool is_sound = sides.size() == 2 && value && *value > 0;
    if (is_sound && sides.front() == "compute_units") {
      target.device_class.compute_units = static_cast<std::uint32_t>(*value);
    } else if (is_sound && sides.front() == "local_bytes") {
      target.local_bytes = *value;
    } else if (is_sound && sides.front() == "group_items") {
      target.group_items = *value;
    } else {
      throw InputError(
          fmt::format("--hardware: '{}' does not set compute_units, local_bytes or group_items to "
                      "a number from 1 up",
                      assignment));
    }
  }
}

std::vector<NamedTarget> targets_asked_about(const ShapeModel& model, const PickRequest& request) {
  std::vector<DeviceClass> classes;
  for (const analysis::shapes::Target& target : model.targets()) {
    classes.push_back(target.device_class);
  }
  const std::vector<std::string> labels = class_labels(classes);
  const std::set<std::string> wanted = analysis::names_matching(
      "--device", request.device.value_or(""), {labels.begin(), labels.end()});
  std::vector<NamedTarget> targets;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (wanted.contains(labels[i])) {
      NamedTarget& named = targets.emplace_back(NamedTarget{labels[i], model.targets()[i]});
      if (request.hardware) {
        apply_hardware(*request.hardware, named.target);
        named.label += " with " + *request.hardware;
      }
    }
  }
  return targets;
}

void require_its_problem(const ShapeModel& model, const std::string& path,
                         const ProblemDescription& problem, std::vector<std::string>& warnings) {
  const std::vector<std::string> parameters = names_of(problem.space.parameters);
  if (problem.name != model.problem()) {
    throw InputError(
        fmt::format("{} is a model of {}, not of {}", path, model.problem(), problem.name));
  }
  const auto has_size = [&](const std::string& name) { return problem.sizes.contains(name); };
  if (parameters != model.parameters() || !std::ranges::all_of(model.size_names(), has_size)) {
    throw InputError(fmt::format("{} has other parameters or sizes than when {} was trained",
                                 problem.name, path));
  }
  if (!analysis::is_same_code({model.problem(), model.state().identity, parameters},
                              {problem.name, problem.identity, parameters, problem.sizes})) {
    warnings.push_back(
        fmt::format("the code of {} has changed since {} was trained, so no pick is known to "
                    "be right",
                    problem.name, path));
  }
}

void add_picks(const ShapeModel& model, std::span<const worker::SizedProblem> problems,
               const PickRequest& request, ShapePicks& answer) {
  const std::vector<NamedTarget> targets = targets_asked_about(model, request);
  std::vector<analysis::shapes::Picker> pickers;
  for (const NamedTarget& named : targets) {
    pickers.push_back(model.picker(named.target));
    if (!pickers.back().knows_device()) {
      answer.warnings.push_back(fmt::format(
          "the model was not trained on {}, so its picks there are a guess", named.label));
    }
  }

  for (const auto& [size, description] : problems) {
    // The problem may have gained a condition since the training.
    SpaceDefinition definition = description.space;
    apply_pins(request.pins, definition);
    const Space space(std::move(definition));
    analysis::shapes::Shape shape;
    for (const std::string& name : model.size_names()) {
      shape.push_back(description.sizes.at(name));
    }
    for (std::size_t i = 0; i < pickers.size(); ++i) {
      const auto pick = pickers[i].pick(
          shape, [&](const Values& values) { return space.find(values).has_value(); });
      ShapePick& line = answer.picks.emplace_back(ShapePick{targets[i].label, shape});
      if (pick) {
        line.configuration = pickers[i].candidates()[pick->candidate];
        line.inactive = inactive_names(space.definition(), line.configuration);
        line.is_far = pick->is_far;
      }
      if (!pick) {
        answer.warnings.push_back(fmt::format(
            "at {}, the model knows no configuration that is safe on {}: each "
            "breaks a condition or a limit, or has not run at sizes as large and needs more "
            "of the device as they grow",
            assignments_of(description.sizes), targets[i].label));
      } else if (pick->is_far && i == 0) {
        answer.warnings.push_back(
            fmt::format("{} is far from the shapes that the model was trained on, so the pick "
                        "is a guess",
                        assignments_of(description.sizes)));
      }
    }
  }
}

}  // namespace

ShapePicks pick_for_shapes(const ShapeModel& model, const std::string& path,
                           const PickRequest& request) {
  if (request.problem.name.ends_with(".h5")) {
    throw InputError(fmt::format("{} is a shape model, so give its problem, {}, and not results",
                                 path, model.problem()));
  }
  std::vector<ListedSize> sizes = list_sizes(request.problem.sizes);
  const std::vector<std::string> variant = requests_for(variant_in(model.state().identity));
  for (ListedSize& size : sizes) {
    size.requests.insert(size.requests.begin(), variant.begin(), variant.end());
  }
  const std::vector<worker::SizedProblem> problems =
      worker::describe_at(request.problem, sizes).problems;
  ShapePicks answer;
  require_its_problem(model, path, problems.front().description, answer.warnings);
  add_picks(model, problems, request, answer);
  return answer;
}

}  // namespace portune::orchestrator
