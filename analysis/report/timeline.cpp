#include "analysis/report/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>

namespace portune::analysis::report {
namespace {

/// The part of a device's time that one result took.
struct Job {
  double end_s = 0;
  double length_s = 0;
};

/// Calls `visit(table, index)` for each result that says when it arrived.
template <class Visit>
void for_each_clocked(const Run& run, Visit visit) {
  for (ProblemId problem = 0; problem < run.problems().size(); ++problem) {
    const ResultTable& table = run.results(problem);
    for (std::size_t index = 0; index < table.row.size(); ++index) {
      if (std::isfinite(table.elapsed_s[index]) && table.elapsed_s[index] > 0) {
        visit(table, index);
      }
    }
  }
}

/// Where each session begins on the timeline, to which it adds their turns. Sessions that ran side
/// by side stay so.
std::vector<double> lay_out_sessions(const Run& run, std::span<const double> lengths_s,
                                     Timeline& timeline) {
  const std::vector<SessionRecord>& sessions = run.sessions();
  std::multimap<double, SessionId> by_start;
  for (SessionId id = 0; id < sessions.size(); ++id) {
    if (lengths_s[id] > 0 && std::isfinite(sessions[id].started)) {
      by_start.emplace(sessions[id].started, id);
    }
  }
  std::vector<double> begins_s(sessions.size());
  double origin = std::numeric_limits<double>::lowest();
  for (const auto& [started, id] : by_start) {
    origin = std::max(origin, started - timeline.length_s);
    begins_s[id] = started - origin;
    timeline.length_s = std::max(timeline.length_s, begins_s[id] + lengths_s[id]);
    if (timeline.turns.empty() || timeline.turns.back().problem != sessions[id].problem) {
      timeline.turns.push_back({sessions[id].problem, begins_s[id]});
    }
    timeline.turns.back().end_s = timeline.length_s;
  }
  return begins_s;
}

/// Results may arrive together, though a device does one job at a time. So each is taken to have
/// ended when it arrived, or when the next began if that is sooner.
std::vector<double> busy_shares(std::vector<Job>& jobs, double length_s, std::size_t slice_count) {
  std::ranges::sort(jobs, std::greater(), &Job::end_s);
  const double slices_per_s = static_cast<double>(slice_count) / length_s;
  std::vector<double> shares(slice_count);
  auto begin = static_cast<double>(slice_count);
  for (const Job& job : jobs) {
    const double end = std::min(job.end_s * slices_per_s, begin);
    begin = std::max(end - job.length_s * slices_per_s, 0.0);
    for (auto slice = static_cast<std::size_t>(begin); static_cast<double>(slice) < end; ++slice) {
      const auto edge = static_cast<double>(slice);
      shares[slice] += std::min(end, edge + 1) - std::max(begin, edge);
    }
  }
  return shares;
}

}  // namespace

Timeline timeline(const Run& run, std::size_t slice_count) {
  std::vector<double> lengths_s(run.sessions().size());
  for_each_clocked(run, [&](const ResultTable& table, std::size_t index) {
    double& length_s = lengths_s[table.session[index]];
    length_s = std::max(length_s, table.elapsed_s[index]);
  });
  Timeline result;
  const std::vector<double> begins_s = lay_out_sessions(run, lengths_s, result);
  if (result.length_s == 0) {
    return result;
  }

  std::map<DeviceId, std::vector<Job>> jobs;
  for (SessionId id = 0; id < lengths_s.size(); ++id) {
    for (const DeviceId device : run.sessions()[id].devices) {
      if (lengths_s[id] > 0) {
        jobs.try_emplace(device);
      }
    }
  }
  for_each_clocked(run, [&](const ResultTable& table, std::size_t index) {
    if (table.benchmark_ms[index] > 0) {
      jobs[table.device[index]].push_back({begins_s[table.session[index]] + table.elapsed_s[index],
                                           table.benchmark_ms[index] / 1e3});
    }
  });
  for (auto& [device, its_jobs] : jobs) {
    result.devices.push_back({device, busy_shares(its_jobs, result.length_s, slice_count)});
  }
  return result;
}

}  // namespace portune::analysis::report
