#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/prediction/portability_model.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/modes/predict_shapes.hpp"
#include "cli/modes/predict_sizes.hpp"
#include "cli/modes/two_stage.hpp"
#include "cli/output/output_file.hpp"
#include "cli/output/predict_output.hpp"
#include "core/error.hpp"
#include "store/dataset.hpp"
#include "store/import/vocabulary.hpp"
#include "store/model_file.hpp"

namespace portune::cli {
namespace {

using analysis::DeviceProfile;
using analysis::Observation;

/// The observations of each workload, in the order in which the workloads first appear.
std::vector<std::vector<Observation>> by_workload(std::vector<Observation> observations) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Observation>> workloads;
  for (Observation& observation : observations) {
    const std::size_t place = places.try_emplace(observation.workload, places.size()).first->second;
    workloads.resize(places.size());
    workloads[place].push_back(std::move(observation));
  }
  return workloads;
}

std::vector<analysis::Extent> measured_extents(std::span<const Observation> measured) {
  std::vector<analysis::Extent> extents;
  for (const Observation& observation : measured) {
    if (std::ranges::count(extents, observation.extent) == 0) {
      extents.push_back(observation.extent);
    }
  }
  return extents;
}

/// Gives counters the model's names where they differ only in case and punctuation, and warns if
/// even then the model knows none.
void match_counters(std::span<analysis::Query> queries, const analysis::PortabilityModel& model) {
  std::set<std::string> trained;
  for (const Observation& observation : model.observations()) {
    for (const Counter& counter : observation.counters) {
      trained.insert(counter.name);
    }
  }
  std::map<std::string, std::string> spellings;
  for (const std::string& name : trained) {
    spellings.emplace(store::keyword(name), name);
  }
  std::set<std::string> asked;
  for (analysis::Query& query : queries) {
    for (Observation& observation : query.measured) {
      for (Counter& counter : observation.counters) {
        const auto known = spellings.find(store::keyword(counter.name));
        // A size's counter is found by its name when it is scaled.
        if (known != spellings.end() && !trained.contains(counter.name) &&
            !observation.extent.sizes.contains(counter.name)) {
          counter.name = known->second;
        }
        asked.insert(counter.name);
      }
    }
  }
  if (!trained.empty() && !asked.empty() &&
      std::ranges::none_of(asked,
                           [&](const std::string& name) { return trained.contains(name); })) {
    fmt::print(stderr,
               "warning: the model ignores all the counters, since it was trained on none of them: "
               "it has '{}', and the query '{}'\n",
               *trained.begin(), *asked.begin());
  }
}

void note_unreachable(const Predictions& predictions) {
  for (std::size_t device = 0; device < predictions.devices.size(); ++device) {
    if (std::ranges::any_of(predictions.answers,
                            [&](const auto& answer) { return !answer.times[device]; })) {
      fmt::print(stderr,
                 "warning: {} lacks predictions, which take a probe of a device that has times\n",
                 predictions.devices[device]);
    }
  }
}

class Predict final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "predict",
            .summary = "From times on one device, predict those on every device that a model knows",
            .example = "portune predict model.h5 small.h5 --size 4096x4096"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("MODEL.h5", m_model, "What `portune train` wrote");
    arguments.positional("DATA", m_data,
                         std::string(data_help) +
                             ". For a two-stage model also a problem, or a CSV without times. For "
                             "a shape model, its problem");
    arguments.option("--size", "SIZE", m_size_requests,
                     std::string(size_help) + " (default: each size that was measured)");
    arguments.option("--workload", "PROBLEM", m_workload,
                     "The .so or .json file that was measured, to ask for its sizes and its work");
    arguments.option("--probed", "PROBE.h5", m_probe_paths,
                     "Predict the devices that `portune devices --probe -o` wrote here too");
    arguments.option(
        "--set", "NAME=VALUE", m_pins,
        "With a two-stage or shape model: a parameter's values to predict, as in size=8,16");
    arguments.option("--hardware", "ATTRIBUTES", m_shapes.hardware,
                     "With a shape model: pick for another device, as in "
                     "compute_units=108,local_bytes=49152,group_items=1024");
    arguments.option("--input", "NAME=PATH", m_shapes.problem.inputs,
                     "With a shape model: as for `tune`");
    arguments.option("--arg", "NAME=VALUE", m_shapes.problem.arguments,
                     "With a shape model: as for `tune`");
    declare_selection(arguments, m_selection);
    arguments.option("-o,--output", "FILE", m_output, "Write here instead of to standard output");
    arguments.flag("--json", m_json, "Print JSON in place of CSV");
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const ModelFile file = store::read_models(m_model);
    if (has_shape_model(file)) {
      return pick_for_shapes(file);
    }
    if (m_shapes.hardware || !m_shapes.problem.inputs.empty() ||
        !m_shapes.problem.arguments.empty()) {
      throw InputError("--hardware, --input and --arg need a model from `portune train --shapes`");
    }
    if (has_two_stage_model(file)) {
      if (m_workload || !m_probe_paths.empty()) {
        throw InputError(m_model + " is a two-stage model, which takes no --workload or --probed");
      }
      write(predict_two_stage(file, {m_data, m_size_requests, m_pins, m_selection}, m_json));
      return Exit::done;
    }
    if (!m_pins.empty()) {
      throw InputError("--set needs a model from `portune train --two-stage`");
    }
    const analysis::PortabilityModel model(file);
    const Run run = load_data(m_data, {}, store::LeadingColumns::counters).run;
    std::vector<analysis::Query> queries = queries_in(run);
    if (queries.empty()) {
      fmt::print(stderr, "portune: {} holds no valid time to predict from\n", m_data);
      return Exit::no_valid_result;
    }
    match_counters(queries, model);
    const std::vector<DeviceProfile> targets = targets_of(model, run);
    const std::vector<analysis::Forecasts> answers = answered(model, queries, targets);
    const std::vector<std::string> labels = analysis::labels_of(targets);
    const Predictions predictions{queries, answers, labels};
    print_prediction_warnings(predictions);
    note_unreachable(predictions);
    write((m_json ? predictions_json : predictions_csv)(predictions));
    return Exit::done;
  }

 private:
  [[nodiscard]] Exit pick_for_shapes(const ModelFile& file) {
    if (m_workload || !m_probe_paths.empty() || m_selection.problem) {
      throw InputError(m_model +
                       " is a shape model, which takes no --workload, --probed or --problem");
    }
    m_shapes.problem.name = m_data;
    m_shapes.problem.sizes = m_size_requests;
    m_shapes.problem.read_dataset = store::read_dataset;
    m_shapes.pins = m_pins;
    m_shapes.device = m_selection.device;
    const ShapeAnswer answer = predict_shapes(file, m_shapes, m_json);
    write(answer.text);
    return answer.is_complete ? Exit::done : Exit::no_valid_result;
  }

  [[nodiscard]] std::vector<analysis::Query> queries_in(const Run& run) const {
    const WantedSize size(m_size_requests, m_workload);
    const std::vector<Observation> observations =
        analysis::observations_in(run, m_selection, size.names());
    if (size.problem_name() &&
        std::ranges::count(observations, *size.problem_name(), &Observation::workload) == 0) {
      throw InputError(fmt::format("--workload {}: {} holds no time of '{}'", *m_workload, m_data,
                                   *size.problem_name()));
    }
    std::vector<analysis::Query> queries;
    for (const std::vector<Observation>& measured : by_workload(observations)) {
      if (!m_size_requests.empty() || measured.front().workload == size.problem_name()) {
        queries.push_back(size.query_for(measured, run));
        continue;
      }
      for (analysis::Extent& extent : measured_extents(measured)) {
        queries.push_back({measured, std::move(extent)});
      }
    }
    return queries;
  }

  [[nodiscard]] std::vector<DeviceProfile> targets_of(const analysis::PortabilityModel& model,
                                                      const Run& run) const {
    std::vector<DeviceProfile> targets = model.devices();
    model.add_probed(analysis::profiles_in(run), targets);
    for (const std::string& path : m_probe_paths) {
      if (!model.add_probed(analysis::profiles_in(load_data(path).run), targets)) {
        throw InputError(fmt::format(
            "--probed {} holds no probe; `portune devices --probe -o FILE` makes one", path));
      }
    }
    return targets;
  }

  [[nodiscard]] std::vector<analysis::Forecasts> answered(
      const analysis::PortabilityModel& model, std::span<const analysis::Query> queries,
      std::span<const DeviceProfile> targets) const {
    try {
      return model.predict(queries, targets);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", m_data, error.what()));
    }
  }

  void write(const std::string& text) const {
    if (!m_output) {
      fmt::print("{}", text);
      return;
    }
    std::vector<std::string> inputs = m_probe_paths;
    inputs.insert(inputs.end(), {m_model, m_data, m_workload.value_or(m_data)});
    write_output(*m_output, inputs, [&](const Write& put) { put(text); });
  }

  std::string m_model;
  std::string m_data;
  std::vector<std::string> m_size_requests;
  std::vector<std::string> m_pins;
  std::optional<std::string> m_workload;
  std::vector<std::string> m_probe_paths;
  analysis::Selection m_selection;
  ShapeQuery m_shapes;
  std::optional<std::string> m_output;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace portune::cli
