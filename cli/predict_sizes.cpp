#include "cli/predict_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "analysis/history.hpp"
#include "core/error.hpp"
#include "core/imported.hpp"
#include "core/sizes.hpp"
#include "core/t1/t1.hpp"
#include "core/text.hpp"
#include "worker/installation.hpp"
#include "worker/survey.hpp"

namespace portune::cli {
namespace {

using Requests = std::vector<std::string>;

ProblemDescription described_at(const std::string& problem, const Requests& requests) {
  return worker::describe_problem(worker::gather_problem(problem, requests));
}

/// A run keeps a T1 problem's text. A library that it names is never loaded on its word.
std::optional<ProblemBundle> stored_t1_bundle(const Run& run, const std::string& name) {
  if (const std::optional<ProblemId> problem = analysis::current_version(run, name)) {
    const SessionRecord& session = analysis::latest_session(run, *problem);
    for (const auto& [path, text] : session.files) {
      if (std::filesystem::path(path).filename() == name + ".json") {
        return ProblemBundle{.path = path, .files = session.files};
      }
    }
  }
  return std::nullopt;
}

analysis::Extent with_measured_sizes(const analysis::Observation& measured,
                                     const Requests& requests) {
  const std::string_view remedy = is_imported(measured.device)
                                      ? "in a table, a size is the column 'size' or the one that "
                                        "--size COLUMN=VALUE names"
                                      : "name its file with --workload";
  std::vector<Size> sizes;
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

}  // namespace

WantedSize::WantedSize(Requests requests, const std::optional<std::string>& problem)
    : m_requests(std::move(requests)) {
  if (problem) {
    const ProblemDescription description = described_at(*problem, m_requests);
    m_problem_name = description.name;
    m_problem_extent = {description.sizes, description.work};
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

analysis::Extent WantedSize::extent_of(const analysis::Observation& measured,
                                       const Run& run) const {
  if (measured.workload == m_problem_name) {
    return m_problem_extent;
  }
  try {
    if (!is_imported(measured.device) && worker::built_in_workloads().contains(measured.workload)) {
      const ProblemDescription description = described_at(measured.workload, m_requests);
      return {description.sizes, description.work};
    }
    if (std::optional<ProblemBundle> bundle = stored_t1_bundle(run, measured.workload)) {
      bundle->size_requests = m_requests;
      return {t1::load(*bundle).description.sizes};
    }
    return with_measured_sizes(measured, m_requests);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", measured.workload, error.what()));
  }
}

}  // namespace portune::cli
