#include "orchestrator/prediction/launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "analysis/name_matching.hpp"
#include "analysis/two_stage/variation.hpp"
#include "core/error.hpp"
#include "core/space/activity.hpp"
#include "core/space/space.hpp"
#include "orchestrator/problem_request.hpp"
#include "orchestrator/tuning/pins.hpp"
#include "store/data.hpp"
#include "store/import/contents.hpp"
#include "worker/problems/survey.hpp"

namespace portune::orchestrator {
namespace {

namespace fs = std::filesystem;
using analysis::two_stage::Case;
using analysis::two_stage::check_launch_count;
using TwoStageModel = analysis::two_stage::Model;

/// Results can be JSON too, but have no space.
bool is_problem_to_predict(const fs::path& path) {
  if (path.extension() == ".json") {
    return store::read_contents(path).find("\"ConfigurationSpace\"") != std::string::npos;
  }
  std::error_code unreachable;
  return path.extension() == ".so" || (!path.has_extension() && !fs::exists(path, unreachable));
}

/// Every valid configuration, on no device in particular. Hands its space to `definition`.
std::vector<Case> launches_of_problem(const LaunchRequest& request, SpaceDefinition& definition) {
  ProblemDescription problem = worker::describe_problem(
      worker::gather_problem(request_for(request.data, request.size_requests)));
  apply_pins(request.pins, problem.space);
  const Space space(std::move(problem.space));
  definition = space.definition();
  check_launch_count(space.size());
  std::vector<Case> launches(space.size(), Case{.problem = problem.name});
  for (PointIndex point = 0; point < space.size(); ++point) {
    for (const auto& [name, size] : problem.sizes) {
      launches[point].settings.push_back({name, size, true});
    }
    for (std::size_t i = 0; const Value& value : space.at(point)) {
      launches[point].settings.push_back({space.parameters()[i++].name, value});
    }
  }
  return launches;
}

std::vector<Case> launches_in_file(const std::string& path, AskedLaunches& asked) {
  const store::DataFile file = store::read_launches(path);
  std::vector<std::string> notes;
  std::vector<Case> launches = analysis::two_stage::cases_of({&file.run, 1}, notes);
  // The reader notes rows without a time, which are just what is expected here.
  if (std::ranges::none_of(launches, [](const Case& launch) {
        return launch.status == Status::ok &&
               std::isnan(launch.outcome[analysis::two_stage::time_target]);
      })) {
    notes.insert(notes.end(), file.notes.begin(), file.notes.end());
  }
  for (const std::string& note : notes) {
    asked.notes.push_back(fmt::format("{}: {}", path, note));
  }
  return launches;
}

std::set<std::string> names_selected(const std::set<std::string>& names, std::string_view flag,
                                     const std::optional<std::string>& wanted) {
  return wanted ? analysis::names_matching(flag, *wanted, names) : names;
}

std::set<std::string> names_among(std::span<const Case> launches, std::string Case::*name) {
  std::set<std::string> names;
  for (const Case& launch : launches) {
    names.insert(launch.*name);
  }
  return names;
}

void settle_problems(const TwoStageModel& model, const LaunchRequest& request,
                     AskedLaunches& asked) {
  std::vector<Case>& launches = asked.cases;
  const std::vector<std::string> known = model.problems();
  const std::set<std::string> stated = names_among(launches, &Case::problem);
  // A table is named after its folder, which need not be that of the tables trained on.
  const bool is_misnamed = stated.size() == 1 && known.size() == 1 && !stated.contains(known[0]);
  if (!is_misnamed && stated != std::set<std::string>{""}) {
    const std::set<std::string> wanted =
        names_selected(stated, "--problem", request.selection.problem);
    std::erase_if(launches, [&](const Case& launch) { return !wanted.contains(launch.problem); });
    return;
  }
  const std::set<std::string> wanted =
      names_selected({known.begin(), known.end()}, "--problem", request.selection.problem);
  if (wanted.size() != 1) {
    throw InputError(fmt::format("{} names no problem; choose one with --problem:\n  {}",
                                 request.data, fmt::join(wanted, "\n  ")));
  }
  if (!stated.contains("")) {
    asked.warnings.push_back(fmt::format(
        "{} is taken for {}, the only problem that the model knows", *stated.begin(), known[0]));
  }
  for (Case& launch : launches) {
    launch.problem = *wanted.begin();
  }
}

/// A launch with no device is put on each that the model knows its problem on, or else on all.
std::vector<Case> on_devices(const TwoStageModel& model, const LaunchRequest& request,
                             std::span<const Case> launches) {
  std::map<std::string, std::set<std::string>> devices_by_problem;
  for (const analysis::two_stage::Predictor& predictor : model.predictors) {
    if (!predictor.device.empty()) {
      devices_by_problem[predictor.problem].insert(predictor.device);
      devices_by_problem[""].insert(predictor.device);
    }
  }
  const auto devices_for = [&](const Case& launch) {
    return !launch.device.empty()
               ? std::set{launch.device}
               : devices_by_problem[devices_by_problem.contains(launch.problem) ? launch.problem
                                                                                : ""];
  };
  std::set<std::string> all;
  for (const Case& launch : launches) {
    all.merge(devices_for(launch));
  }
  const std::set<std::string> wanted = names_selected(all, "--device", request.selection.device);
  std::vector<Case> placed;
  for (const Case& launch : launches) {
    for (const std::string& device : devices_for(launch)) {
      if (wanted.contains(device)) {
        placed.emplace_back(launch).device = device;
        check_launch_count(placed.size());
      }
    }
  }
  return placed;
}

/// A size that the model lacks is refused if it was asked for, since it would change nothing.
void report_unknown_settings(const TwoStageModel& model, const LaunchRequest& request,
                             AskedLaunches& asked) {
  std::set<std::string> unknown;
  for (const Case& launch : asked.cases) {
    const analysis::two_stage::Layout* layout = model.layout_of(launch.problem);
    for (const auto& [name, value, is_size] : launch.settings) {
      if (layout == nullptr || layout->accounts_for(name)) {
        continue;
      }
      if (is_size && !request.size_requests.empty()) {
        throw InputError(fmt::format("--size: the model was not trained on the size {} of {}", name,
                                     launch.problem));
      }
      unknown.insert(name);
    }
  }
  if (!unknown.empty()) {
    asked.warnings.push_back(
        fmt::format("{}: the model was not trained on these, and ignores them: {}", request.data,
                    fmt::join(unknown, ", ")));
  }
}

std::vector<std::vector<std::string>> inactive_in_launches(std::span<const Case> launches,
                                                           const SpaceDefinition& space) {
  const ActivityTests tests(space);
  std::vector<std::vector<std::string>> names(launches.size());
  for (std::size_t i = 0; i < launches.size() && !tests.empty(); ++i) {
    Values configuration;
    for (const Parameter& parameter : space.parameters) {
      configuration.push_back(*launches[i].find(parameter.name));
    }
    for (const std::size_t position : tests.inactive_in(configuration)) {
      names[i].push_back(space.parameters[position].name);
    }
  }
  return names;
}

}  // namespace

AskedLaunches launches_asked_about(const TwoStageModel& model, const LaunchRequest& request) {
  const bool is_problem = is_problem_to_predict(request.data);
  AskedLaunches asked;
  SpaceDefinition space;
  asked.cases =
      is_problem ? launches_of_problem(request, space) : launches_in_file(request.data, asked);
  if (asked.cases.empty()) {
    throw InputError(fmt::format("{} holds no configuration to predict", request.data));
  }
  settle_problems(model, request, asked);
  asked.cases = on_devices(model, request, asked.cases);
  report_unknown_settings(model, request, asked);
  if (!is_problem) {
    asked.cases = varied(model, std::move(asked.cases), request.size_requests, request.pins);
  }
  asked.inactive = inactive_in_launches(asked.cases, space);
  return asked;
}

}  // namespace portune::orchestrator
