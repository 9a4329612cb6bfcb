#include <fmt/core.h>

#include <algorithm>

#include "analysis/two_stage/stored.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/output_file.hpp"
#include "cli/output/predict_output.hpp"
#include "cli/output/shapes_output.hpp"
#include "cli/output/two_stage_output.hpp"
#include "orchestrator/prediction/launches.hpp"
#include "orchestrator/prediction/picks.hpp"
#include "orchestrator/prediction/queries.hpp"
#include "orchestrator/problem_request.hpp"
#include "store/model_file.hpp"

namespace portune::cli {
namespace {

using analysis::DeviceProfile;

class Predict final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {
        .name = "predict",
        .summary = "Predict times on other devices, or the best configuration for an untuned size",
        .example = "portune predict model.h5 small.h5 --size 4096x4096"};
  }

  void declare(Arguments& arguments) override {
    arguments.positional("MODEL.h5", m_model, "What `portune train` wrote");
    declare_data(arguments, m_data)
        .here(
            "for a two-stage model also a problem, or a CSV without times; for a shape model, its "
            "problem");
    declare_size(arguments, m_sizes).here("default: each size that was measured");
    declare_set(arguments, m_pins).here("for a two-stage or shape model");
    declare_selection(arguments, m_selection);
    declare_output(arguments, "FILE", m_output, "default: standard output");
    declare_json(arguments, m_json).here("in place of CSV");

    arguments.heading("For a portability model");
    arguments.option("--workload", "PROBLEM", m_workload,
                     "The .so or .json file that was measured, to ask for its sizes and its work");
    arguments.option("--probed", "PROBE.h5", m_probe_paths,
                     "Predict the devices that `portune devices --probe -o` wrote here too");

    arguments.heading("For a shape model");
    arguments.option(
        "--hardware", "ATTRIBUTES", m_hardware,
        "Pick for another device, as in compute_units=108,local_bytes=49152,group_items=1024");
    declare_input(arguments, m_inputs);
    declare_arg(arguments, m_arguments);
  }

  [[nodiscard]] Exit run(std::span<const std::string> /*command_line*/) override {
    const ModelFile file = store::read_models(m_model);
    const bool has_portability_flag = m_workload || !m_probe_paths.empty();
    if (file.has(analysis::shapes::model_kind)) {
      refuse_if(has_portability_flag || m_selection.problem, "shape",
                "--workload, --probed or --problem");
      return pick_for_shapes(file);
    }
    const bool has_shape_flag = m_hardware || !m_inputs.empty() || !m_arguments.empty();
    if (file.has(analysis::two_stage::model_kind)) {
      refuse_if(has_portability_flag || has_shape_flag, "two-stage",
                "--workload, --probed, --hardware, --input or --arg");
      return forecast_launches(file);
    }
    refuse_if(has_shape_flag || !m_pins.empty(), "portability",
              "--set, --hardware, --input or --arg");
    return predict_times(file);
  }

 private:
  void refuse_if(bool is_given, std::string_view kind, std::string_view flags) const {
    if (is_given) {
      throw InputError(fmt::format(
          "{} is a {} model, which takes no {}; `portune train --help` shows the other kinds",
          m_model, kind, flags));
    }
  }

  [[nodiscard]] Exit predict_times(const ModelFile& file) const {
    const analysis::PortabilityModel model(file);
    const Run run = load_data(m_data, {}, store::LeadingColumns::counters).run;
    std::vector<analysis::Query> queries =
        orchestrator::queries_in(run, {m_data, m_selection, m_sizes, m_workload});
    if (queries.empty()) {
      print_error(m_data + " holds no valid time to predict from; `portune best` says why");
      return Exit::no_valid_result;
    }
    if (const std::optional<std::string> warning = orchestrator::match_counters(queries, model)) {
      print_warning(*warning);
    }
    const std::vector<DeviceProfile> targets = targets_of(model, run);
    const std::vector<analysis::Forecasts> answers =
        blaming({&m_data, 1}, [&] { return model.predict(queries, targets); });
    const std::vector<std::string> labels = analysis::labels_of(targets);
    const Predictions predictions{queries, answers, labels};
    print_prediction_warnings(predictions);
    write((m_json ? predictions_json : predictions_csv)(predictions));
    return Exit::done;
  }

  [[nodiscard]] Exit forecast_launches(const ModelFile& file) const {
    const analysis::two_stage::Model model = analysis::two_stage::restored(file);
    const orchestrator::AskedLaunches asked =
        orchestrator::launches_asked_about(model, {m_data, m_sizes, m_pins, m_selection});
    print_notes(asked.notes);
    std::ranges::for_each(asked.warnings, print_warning);
    const auto forecasts = blaming({&m_data, 1}, [&] { return forecast(model, asked.cases); });
    warn_of_forecasts(model, forecasts);
    write((m_json ? two_stage_forecasts_json : two_stage_forecasts_csv)(forecasts, asked.inactive));
    return Exit::done;
  }

  [[nodiscard]] Exit pick_for_shapes(const ModelFile& file) const {
    const analysis::shapes::Model model(file);
    orchestrator::PickRequest request{orchestrator::request_for(m_data, m_sizes), m_pins,
                                      m_selection.device, m_hardware};
    request.problem.inputs = m_inputs;
    request.problem.arguments = m_arguments;
    const auto [picks, warnings] = orchestrator::pick_for_shapes(model, m_model, request);
    std::ranges::for_each(warnings, print_warning);
    write((m_json ? picks_json : picks_csv)(model, picks));
    const auto is_empty = [](const auto& pick) { return pick.configuration.empty(); };
    return std::ranges::any_of(picks, is_empty) ? Exit::no_valid_result : Exit::done;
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

  void write(std::string text) const {
    std::vector<std::string> inputs = m_probe_paths;
    inputs.insert(inputs.end(), {m_model, m_data, m_workload.value_or(m_data)});
    emit(m_output, inputs, document_of(std::move(text)));
  }

  std::string m_model;
  std::string m_data;
  std::vector<std::string> m_sizes;
  std::vector<std::string> m_pins;
  analysis::Selection m_selection;
  std::optional<std::string> m_output;
  std::optional<std::string> m_workload;
  std::vector<std::string> m_probe_paths;
  std::optional<std::string> m_hardware;
  std::vector<std::string> m_inputs;
  std::vector<std::string> m_arguments;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace portune::cli
