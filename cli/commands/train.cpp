#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "analysis/prediction/portability_model.hpp"
#include "analysis/prediction/validation.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/commands/commands.hpp"
#include "cli/modes/train_shapes.hpp"
#include "cli/modes/two_stage.hpp"
#include "cli/output/train_output.hpp"
#include "core/error.hpp"
#include "core/session_terms.hpp"
#include "store/model_file.hpp"

namespace portune::cli {
namespace {

analysis::PortabilityModel portability_model_from(std::span<const std::string> paths) {
  std::vector<analysis::Observation> observations;
  std::vector<analysis::DeviceProfile> devices;
  for (const std::string& path : paths) {
    const Run run = load_data(path, {}, store::LeadingColumns::counters).run;
    if (!run.sessions().empty() && is_one_of_many(run.sessions().back()) &&
        !run.problems()[run.sessions().back().problem].sizes.empty()) {
      fmt::print(stderr,
                 "note: {} has many sizes; --shapes learns to pick a configuration for any\n",
                 path);
    }
    std::ranges::move(analysis::observations_in(run), std::back_inserter(observations));
    std::ranges::move(analysis::profiles_in(run), std::back_inserter(devices));
  }
  try {
    return {std::move(observations), devices};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", fmt::join(paths, ", "), error.what()));
  }
}

/// The one measured device that `--device` names, by its whole name or by a part of it.
std::size_t measured_device_named(const analysis::TrainingSet& training, const std::string& name) {
  std::vector<std::size_t> matches;
  std::vector<std::string> choices;
  for (std::size_t device = 0; device < training.devices().size(); ++device) {
    if (!training.is_measured(device)) {
      continue;
    }
    choices.push_back(training.labels()[device]);
    if (choices.back() == name) {
      return device;
    }
    if (choices.back().find(name) != std::string::npos) {
      matches.push_back(device);
    }
  }
  if (matches.size() != 1) {
    throw InputError(fmt::format("--device '{}' matches {} of these:\n  {}", name,
                                 matches.empty() ? "none" : "several", fmt::join(choices, "\n  ")));
  }
  return matches.front();
}

class Train final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "train",
            .summary = "Learn to predict every device from one, and print how well that works",
            .example = "portune bench synthetic -o suite.h5 && portune train suite.h5 -o model.h5"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("DATA", m_paths,
                         "Results files, probes, or tables with the columns workload, device and "
                         "time_ms, whose other numbers are counters");
    arguments.option("-o,--output", "MODEL.h5", m_output, "The model file to create or replace");
    arguments.option("--device", "NAME", m_device,
                     "Judge the model by its predictions from this class of device alone; a part "
                     "of its name will do");
    m_two_stage.declare(arguments);
    m_shapes.declare(arguments);
    arguments.flag("--json", m_json, "Print the model's error as JSON");
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    if (!m_output) {
      throw InputError("say which file to write the model to, with -o MODEL.h5");
    }
    store::check_model_target(*m_output);
    m_two_stage.check(m_device.has_value());
    m_shapes.check(m_device || m_two_stage.is_wanted);
    if (m_shapes.is_wanted) {
      m_shapes.run(m_paths, m_json,
                   [&](StoredModel model) { save(std::move(model), command_line); });
      return Exit::done;
    }
    if (m_two_stage.is_wanted) {
      m_two_stage.run(m_paths, m_json,
                      [&](StoredModel model) { save(std::move(model), command_line); });
      return Exit::done;
    }
    const analysis::PortabilityModel model = portability_model_from(m_paths);
    const analysis::TrainingSet& training = model.training();
    const TrainingReport report = {
        .path = *m_output,
        .training = training,
        .source =
            m_device ? std::optional(measured_device_named(training, *m_device)) : std::nullopt};
    const std::optional<analysis::Validation> validation =
        analysis::validate(training, report.source);
    save(model.stored(), command_line);
    (m_json ? print_training_json : print_training_text)(report, validation);
    return Exit::done;
  }

 private:
  void save(StoredModel model, std::span<const std::string> command_line) const {
    store::write_models({.trained_by = PORTUNE_VERSION,
                         .command = {command_line.begin(), command_line.end()},
                         .models = {std::move(model)}},
                        m_output.value());
  }

  std::vector<std::string> m_paths;
  std::optional<std::string> m_output;
  std::optional<std::string> m_device;
  TwoStageTraining m_two_stage;
  ShapeTraining m_shapes;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace portune::cli
