#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "analysis/name_matching.hpp"
#include "analysis/prediction/portability_model.hpp"
#include "analysis/prediction/validation.hpp"
#include "analysis/shapes/training.hpp"
#include "analysis/two_stage/stored.hpp"
#include "cli/arguments/data_arguments.hpp"
#include "cli/arguments/shared_flags.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/messages.hpp"
#include "cli/output/shapes_output.hpp"
#include "cli/output/train_output.hpp"
#include "cli/output/two_stage_output.hpp"
#include "cli/output/wording.hpp"
#include "core/error.hpp"
#include "core/results/session_terms.hpp"
#include "store/model_file.hpp"

namespace portune::cli {
namespace {

namespace shapes = analysis::shapes;
namespace two_stage = analysis::two_stage;

analysis::PortabilityModel portability_model_from(std::span<const std::string> paths) {
  std::vector<analysis::Observation> observations;
  std::vector<analysis::DeviceProfile> devices;
  for (const std::string& path : paths) {
    const Run run = load_data(path, {}, store::LeadingColumns::counters).run;
    if (!run.sessions().empty() && is_one_of_many(run.sessions().back()) &&
        !run.problems()[run.sessions().back().problem].sizes.empty()) {
      print_note(
          fmt::format("{} has many sizes; --shapes learns to pick a configuration for any", path));
    }
    std::ranges::move(analysis::observations_in(run), std::back_inserter(observations));
    std::ranges::move(analysis::profiles_in(run), std::back_inserter(devices));
  }
  return blaming(paths,
                 [&] { return analysis::PortabilityModel(std::move(observations), devices); });
}

std::size_t measured_device_named(const analysis::TrainingSet& training, const std::string& name) {
  const auto& labels = training.labels();
  std::set<std::string> measured;
  for (std::size_t device = 0; device < labels.size(); ++device) {
    if (training.is_measured(device)) {
      measured.insert(labels[device]);
    }
  }
  const std::set<std::string> matches = analysis::names_matching("--from-device", name, measured);
  if (matches.size() > 1) {
    throw InputError(fmt::format("--from-device '{}' matches several; choose one:\n  {}", name,
                                 fmt::join(matches, "\n  ")));
  }
  return static_cast<std::size_t>(std::ranges::find(labels, *matches.begin()) - labels.begin());
}

shapes::DataSet load_shapes(std::span<const std::string> paths,
                            const std::optional<std::string>& problem) {
  const std::vector<Run> runs = load_runs(paths);
  std::vector<std::string> notes;
  shapes::DataSet data = blaming(paths, [&] { return shapes::data_set_of(runs, problem, notes); });
  print_notes(notes);
  return data;
}

class Train final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {.name = "train",
            .summary = "Learn to predict every device from one, and print how well that works",
            .example = "portune bench synthetic -o suite.h5 && portune train suite.h5 -o model.h5"};
  }

  void declare(Arguments& arguments) override {
    declare_data(arguments, m_paths)
        .here(
            "also a probe, or a table with the columns workload, device and time_ms, whose other "
            "numbers are counters");
    declare_output(arguments, "MODEL.h5", m_output, "a model file to create or replace").required();
    arguments
        .option("--from-device", "NAME", m_source,
                "Judge the model by its predictions from this class of device alone; a part "
                "of its name will do")
        .formerly("--device")
        .excludes("--two-stage")
        .excludes("--shapes");
    declare_json(arguments, m_json);

    arguments.heading("A two-stage model");
    arguments.flag("--two-stage", m_is_two_stage,
                   "Learn instead to predict occupancy, eligible warps, time and the best block "
                   "size for configurations and sizes that have not run");
    arguments.option("--size-column", "NAME", m_size_columns, "A column of a table that is a size")
        .needs("--two-stage");
    arguments
        .option("--block-column", "NAME", m_block_columns,
                "A parameter that is the block size along one axis")
        .needs("--two-stage");

    arguments.heading("A shape model");
    arguments
        .flag("--shapes", m_is_of_shapes,
              "Learn instead to pick a configuration for any size, from runs of many sizes")
        .excludes("--two-stage");
    declare_problem_name(arguments, m_problem).needs("--shapes");
    arguments
        .option("--test", "RUN.h5", m_test_paths,
                "Judge the model by the shapes in this run, which it does not learn from")
        .here("default: by cross-validation")
        .needs("--shapes");
  }

  [[nodiscard]] Exit run(std::span<const std::string> command_line) override {
    m_command_line.assign(command_line.begin(), command_line.end());
    store::check_model_target(m_output);
    if (m_is_of_shapes) {
      train_shapes();
    } else if (m_is_two_stage) {
      train_two_stage();
    } else {
      train_portability();
    }
    return Exit::done;
  }

 private:
  void train_portability() const {
    const analysis::PortabilityModel model = portability_model_from(m_paths);
    const analysis::TrainingSet& training = model.training();
    const TrainingReport report = {
        .path = m_output,
        .training = training,
        .source =
            m_source ? std::optional(measured_device_named(training, *m_source)) : std::nullopt};
    const std::optional<analysis::Validation> validation =
        analysis::validate(training, report.source);
    save(model.stored());
    (m_json ? print_training_json : print_training_text)(report, validation);
  }

  void train_two_stage() const {
    const std::vector<Run> runs = load_runs(m_paths);
    std::vector<std::string> notes;
    const two_stage::Model model = blaming(m_paths, [&] {
      return two_stage::Model::train(two_stage::DataSet(
          two_stage::cases_of(runs, notes), {.sizes = m_size_columns, .blocks = m_block_columns}));
    });
    print_notes(notes);
    note_missing_targets(model);
    save(stored(model));
    fmt::print("{}", (m_json ? two_stage_training_json : two_stage_training_text)(model));
  }

  void train_shapes() const {
    // With fewer, a network has little to go by.
    constexpr std::size_t few_shapes = 20;
    const shapes::DataSet data = load_shapes(m_paths, m_problem);
    const std::optional<shapes::DataSet> test =
        m_test_paths.empty() ? std::nullopt
                             : std::optional(load_shapes(m_test_paths, data.problem.name));
    const shapes::GridFormula grid = find_grid_formula(data);
    const shapes::Model model = blaming(m_paths, [&] { return train(data, grid); });
    if (model.shapes().size() < few_shapes) {
      print_note(fmt::format(
          "there is little to learn from: {}. `portune tune` draws more from ranges, as in --size "
          "{}=16..4096",
          so_many(model.shapes().size(), "shape"), fmt::join(model.size_names(), "=16..4096,")));
    }
    ShapeReport report{.model = model, .is_cross_validated = !test};
    for (const shapes::ShapeCase& one : data.cases) {
      report.results += one.attempts.size();
    }
    report.verdicts = test ? blaming(m_test_paths, [&] { return assess(model, data, *test); })
                           : cross_validate(data, grid);
    save(model.stored());
    (m_json ? print_shape_json : print_shape_report)(report);
  }

  void save(StoredModel model) const {
    store::write_models(
        {.trained_by = PORTUNE_VERSION, .command = m_command_line, .models = {std::move(model)}},
        m_output);
  }

  std::vector<std::string> m_command_line;
  std::vector<std::string> m_paths;
  std::string m_output;
  std::optional<std::string> m_source;
  std::vector<std::string> m_size_columns;
  std::vector<std::string> m_block_columns;
  std::optional<std::string> m_problem;
  std::vector<std::string> m_test_paths;
  bool m_is_two_stage = false;
  bool m_is_of_shapes = false;
  bool m_json = false;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace portune::cli
