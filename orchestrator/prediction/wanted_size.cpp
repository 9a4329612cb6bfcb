#include "orchestrator/prediction/wanted_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "analysis/sizes.hpp"
#include "analysis/versions.hpp"
#include "core/error.hpp"
#include "core/results/imported.hpp"
#include "core/results/session_terms.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/text.hpp"
#include "core/t1/t1.hpp"
#include "core/workload/element.hpp"
#include "orchestrator/problem_request.hpp"
#include "worker/host/installation.hpp"
#include "worker/problems/survey.hpp"

namespace portune::orchestrator {
namespace {

using SizeTexts = std::vector<std::string>;

/// A T1 file declares no work.
analysis::Extent t1_extent(ProblemBundle bundle, SizeTexts requests) {
  bundle.size_requests = std::move(requests);
  const Problem problem = t1::load(bundle);
  analysis::Extent extent{.sizes = problem.description.sizes};
  if (problem.description.program) {
    return extent;
  }
  for (const Buffer& buffer : problem.workload->declare().buffers) {
    extent.buffer_bytes += static_cast<double>(buffer.length * size_of(buffer.type));
  }
  return extent;
}

/// A run keeps a T1 problem's text, and only a digest of its data. A library that a run names is
/// never loaded on its word.
std::optional<ProblemBundle> stored_t1_bundle(const Run& run, const std::string& name) {
  if (const std::optional<ProblemId> problem = analysis::current_version(run, name)) {
    const SessionRecord& session = analysis::latest_session(run, *problem);
    const bool lacks_data = std::ranges::any_of(
        session.files, [](const auto& file) { return file.first.ends_with(".digest"); });
    for (const auto& [path, text] : session.files) {
      if (!lacks_data && std::filesystem::path(path).filename() == name + ".json") {
        return ProblemBundle{.path = path, .files = session.files};
      }
    }
  }
  return std::nullopt;
}

analysis::Extent with_measured_sizes(const analysis::Observation& measured,
                                     const SizeTexts& requests) {
  const std::string_view remedy = is_imported(measured.device)
                                      ? "in a table, a size is the column 'size' or the one that "
                                        "--size COLUMN=VALUE names"
                                      : "name its file with --workload";
  std::vector<Size> sizes;
  sizes.reserve(measured.extent.sizes.size());
  for (const auto& [name, value] : measured.extent.sizes) {
    sizes.push_back({.name = name, .value = value});
  }
  if (sizes.empty()) {
    throw InputError(
        fmt::format("--size {}: no such size was recorded; {}", requests.front(), remedy));
  }
  for (const std::string& request : requests) {
    if (sizes.size() > 1 && request.find('=') == std::string::npos) {
      throw InputError(
          fmt::format("--size {}: the results tell neither presets nor the order of the sizes; "
                      "write {}=..., or {}",
                      request, sizes.front().name, remedy));
    }
  }
  const std::vector<std::int64_t> values = SizeRequests(requests).apply(sizes, {});
  analysis::Extent extent;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    extent.sizes[sizes[i].name] = values[i];
  }
  return extent.sizes == measured.extent.sizes ? measured.extent : extent;
}

SizeTexts requests_in(const std::vector<std::string>& command) {
  constexpr std::string_view joined = "--size=";
  SizeTexts requests;
  for (std::size_t i = 1; i < command.size(); ++i) {
    if (command[i - 1] == "--size") {
      requests.push_back(command[i]);
    } else if (command[i].starts_with(joined)) {
      requests.push_back(command[i].substr(joined.size()));
    }
  }
  return requests;
}

}  // namespace

WantedSize::WantedSize(SizeTexts requests, const std::optional<std::string>& problem)
    : m_requests(std::move(requests)) {
  if (problem) {
    m_problem = worker::gather_problem(request_for(*problem, m_requests));
    m_problem_name = worker::describe_problem(*m_problem).name;
  }
}

std::vector<std::string> WantedSize::names() const {
  std::vector<std::string> assigned;
  for (const std::string& request : m_requests) {
    for (const std::string_view assignment : split(request, ',')) {
      if (const std::size_t equals = assignment.find('='); equals != std::string_view::npos) {
        assigned.emplace_back(assignment.substr(0, equals));
      }
    }
  }
  return assigned;
}

analysis::Query WantedSize::query_for(std::vector<analysis::Observation> measured,
                                      const Run& run) const {
  const std::string name = measured.back().workload;
  try {
    std::optional<ProblemBundle> bundle =
        name == m_problem_name ? m_problem : stored_t1_bundle(run, name);
    if (!bundle && !is_imported(measured.back().device) &&
        worker::built_in_workloads().contains(name)) {
      bundle = worker::gather_problem(name, m_requests);
    }
    analysis::Extent extent;
    if (!bundle) {
      extent = with_measured_sizes(measured.back(), m_requests);
    } else if (bundle->format == ProblemFormat::plugin) {
      const ProblemDescription description = worker::describe_problem(*bundle);
      extent = {description.sizes, description.work};
    } else {
      extent = t1_extent(*bundle, m_requests);
      for (analysis::Observation& observation : measured) {
        if (!observation.extent.sizes.empty()) {
          observation.extent = t1_extent(*bundle, {assignments_of(observation.extent.sizes)});
        }
      }
    }
    return {std::move(measured), std::move(extent)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
}

std::optional<ProblemId> WantedSize::version_in(const Run& run, const std::string& name) const {
  const ProblemRecord& latest = run.problems()[analysis::current_version(run, name).value()];
  std::optional<analysis::Extent> wanted;
  try {
    wanted = query_for({{.workload = name, .extent = {.sizes = latest.sizes}}}, run).extent;
  } catch (const InputError&) {
    // The size may be meant for another problem, or be in terms that the run does not hold.
  }
  std::optional<ProblemId> with_same_words;
  for (const SessionId id : analysis::sessions_by_size(run, name)) {
    const SessionRecord& session = run.sessions()[id];
    if (wanted && run.problems()[session.problem].sizes == wanted->sizes) {
      return session.problem;
    }
    if (requests_in(session.command) == m_requests && !is_one_of_many(session)) {
      with_same_words = session.problem;
    }
  }
  return with_same_words;
}

}  // namespace portune::orchestrator
