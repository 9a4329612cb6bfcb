#include "cli/modes/predict_shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/shapes/state.hpp"
#include "analysis/sizes.hpp"
#include "cli/output/json_text.hpp"
#include "cli/output/standings_json.hpp"
#include "core/class_labels.hpp"
#include "core/error.hpp"
#include "core/sizes.hpp"
#include "core/space/space.hpp"
#include "core/text.hpp"
#include "core/variants.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "store/csv.hpp"
#include "worker/sized_problems.hpp"

namespace portune::cli {
namespace {

using analysis::shapes::Model;
using analysis::shapes::Picker;
using analysis::shapes::Shape;
using analysis::shapes::Target;

struct NamedTarget {
  std::string label;
  Target target;
};

struct PickLine {
  std::string device;
  Shape shape;
  /// Empty if nothing may be picked.
  Values configuration;
  bool is_far = false;
};

void apply_hardware(const std::string& hardware, Target& target) {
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

std::vector<NamedTarget> targets_asked_about(const Model& model, const ShapeQuery& query) {
  std::vector<DeviceClass> classes;
  for (const Target& target : model.targets()) {
    classes.push_back(target.device_class);
  }
  const std::vector<std::string> labels = class_labels(classes);
  const std::string wanted = query.device.value_or("");
  const bool is_whole_name = std::ranges::count(labels, wanted) > 0;
  std::vector<NamedTarget> targets;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (is_whole_name ? labels[i] == wanted : labels[i].find(wanted) != std::string::npos) {
      NamedTarget& named = targets.emplace_back(NamedTarget{labels[i], model.targets()[i]});
      if (query.hardware) {
        apply_hardware(*query.hardware, named.target);
        named.label += " with " + *query.hardware;
      }
    }
  }
  if (targets.empty()) {
    throw InputError(fmt::format("--device '{}' matches none of these:\n  {}", wanted,
                                 fmt::join(labels, "\n  ")));
  }
  return targets;
}

void require_its_problem(const Model& model, const ModelFile& file,
                         const ProblemDescription& problem) {
  const std::vector<std::string> parameters = names_of(problem.space.parameters);
  if (problem.name != model.problem()) {
    throw InputError(
        fmt::format("{} is a model of {}, not of {}", file.path, model.problem(), problem.name));
  }
  const auto has_size = [&](const std::string& name) { return problem.sizes.contains(name); };
  if (parameters != model.parameters() || !std::ranges::all_of(model.size_names(), has_size)) {
    throw InputError(fmt::format("{} has other parameters or sizes than when {} was trained",
                                 problem.name, file.path));
  }
  if (!analysis::is_same_code({model.problem(), model.state().identity, parameters},
                              {problem.name, problem.identity, parameters, problem.sizes})) {
    fmt::print(stderr,
               "warning: the code of {} has changed since {} was trained, so no pick is known to "
               "be right\n",
               problem.name, file.path);
  }
}

std::vector<PickLine> picks_for(const Model& model, std::span<const worker::SizedProblem> problems,
                                const ShapeQuery& query) {
  const std::vector<NamedTarget> targets = targets_asked_about(model, query);
  std::vector<Picker> pickers;
  for (const NamedTarget& named : targets) {
    pickers.push_back(model.picker(named.target));
    if (!pickers.back().knows_device()) {
      fmt::print(stderr,
                 "warning: the model was not trained on {}, so its picks there are a guess\n",
                 named.label);
    }
  }
  std::vector<PickLine> lines;
  for (const auto& [size, description] : problems) {
    // The problem may have gained a condition since the training.
    SpaceDefinition definition = description.space;
    orchestrator::apply_pins(query.pins, definition);
    const Space space(std::move(definition));
    Shape shape;
    for (const std::string& name : model.size_names()) {
      shape.push_back(description.sizes.at(name));
    }
    for (std::size_t i = 0; i < pickers.size(); ++i) {
      const auto pick = pickers[i].pick(
          shape, [&](const Values& values) { return space.find(values).has_value(); });
      lines.push_back({targets[i].label, shape,
                       pick ? pickers[i].candidates()[pick->candidate] : Values(),
                       pick && pick->is_far});
      if (!pick) {
        fmt::print(stderr,
                   "warning: at {}, the model knows no configuration that is safe on {}: each "
                   "breaks a condition or a limit, or has not run at sizes as large and needs more "
                   "of the device as they grow\n",
                   assignments_of(description.sizes), targets[i].label);
      } else if (pick->is_far && i == 0) {
        fmt::print(stderr,
                   "warning: {} is far from the shapes that the model was trained on, so the pick "
                   "is a guess\n",
                   assignments_of(description.sizes));
      }
    }
  }
  return lines;
}

std::string picks_csv(const Model& model, std::span<const PickLine> lines) {
  std::string text = "problem,device";
  for (const auto* names : {&model.size_names(), &model.parameters()}) {
    for (const std::string& name : *names) {
      text += ',' + store::text_cell(name);
    }
  }
  text += ",far\n";
  for (const PickLine& line : lines) {
    text += fmt::format("{},{},{}", store::text_cell(model.problem()),
                        store::text_cell(line.device), fmt::join(line.shape, ","));
    for (std::size_t i = 0; i < model.parameters().size(); ++i) {
      text += ',' +
              (line.configuration.empty() ? "" : store::text_cell(to_text(line.configuration[i])));
    }
    text += line.configuration.empty() ? ",\n" : fmt::format(",{:d}\n", line.is_far);
  }
  return text;
}

std::string picks_json(const Model& model, std::span<const PickLine> lines) {
  nlohmann::ordered_json picks = nlohmann::ordered_json::array();
  for (const PickLine& line : lines) {
    picks.push_back(
        {{"problem", model.problem()},
         {"device", line.device},
         {"sizes",
          configuration_json(model.size_names(), Values(line.shape.begin(), line.shape.end()))},
         {"configuration", line.configuration.empty()
                               ? nlohmann::ordered_json()
                               : configuration_json(model.parameters(), line.configuration)},
         {"far", line.is_far}});
  }
  return json_text({{"picks", picks}}) + '\n';
}

}  // namespace

bool has_shape_model(const ModelFile& file) { return file.has(analysis::shapes::model_kind); }

ShapeAnswer predict_shapes(const ModelFile& file, const ShapeQuery& query, bool as_json) {
  const Model model(file);
  if (query.problem.name.ends_with(".h5")) {
    throw InputError(fmt::format("{} is a shape model, so give its problem, {}, and not results",
                                 file.path, model.problem()));
  }
  std::vector<ListedSize> sizes = list_sizes(query.problem.sizes);
  const std::vector<std::string> variant = requests_for(variant_in(model.state().identity));
  for (ListedSize& size : sizes) {
    size.requests.insert(size.requests.begin(), variant.begin(), variant.end());
  }
  const std::vector<worker::SizedProblem> problems =
      worker::describe_at(query.problem, sizes).problems;
  require_its_problem(model, file, problems.front().description);
  const std::vector<PickLine> lines = picks_for(model, problems, query);
  return {
      (as_json ? picks_json : picks_csv)(model, lines),
      std::ranges::none_of(lines, [](const PickLine& line) { return line.configuration.empty(); })};
}

}  // namespace portune::cli
