#include "orchestrator/tuning/unpadded_results.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "analysis/history.hpp"
#include "core/workload/padding.hpp"
#include "orchestrator/tuning/resume.hpp"

namespace portune::orchestrator {
namespace {

const Value no_padding = std::int64_t{0};

/// Gives it the padding's place, or takes that away.
template <class T>
std::vector<T> with_last_toggled(std::vector<T> items, bool add, const T& last) {
  if (add) {
    items.push_back(last);
  } else {
    items.pop_back();
  }
  return items;
}

ProblemRecord counterpart_of(const TuningPlan& plan) {
  const bool is_plain = !plan.briefing.bundle.padded;
  ProblemRecord other = plan.problem;
  other.parameters = with_last_toggled(other.parameters, is_plain, std::string(padding_parameter));
  if (const auto baseline = other.identity.find("default configuration");
      baseline != other.identity.end()) {
    baseline->second =
        to_text(other.parameters,
                with_last_toggled(plan.search.default_configuration, is_plain, no_padding));
  }
  return other;
}

std::vector<ResultRecord> missing_results(const Run& run, ProblemId source,
                                          std::optional<ProblemId> target, bool to_padded) {
  const analysis::CumulativeResults cumulative(run, source);
  std::vector<ResultRecord> results;
  for (const ClassId device_class : analysis::classes_of(run, source)) {
    std::map<Values, Status> known;
    for (const Row row :
         target ? analysis::current_rows(run, *target, device_class) : std::vector<Row>()) {
      known.emplace(run.configuration(row), run.status(row));
    }
    for (const Row row : analysis::current_rows(run, source, device_class)) {
      ResultRecord result = run.result(row);
      const bool is_unpadded = to_padded || result.configuration.back() == no_padding;
      result.configuration = with_last_toggled(result.configuration, to_padded, no_padding);
      // A timeout holds only under its own session's limits, and a wrong result holds always.
      const Status status = run.status(row);
      const auto own = known.find(result.configuration);
      const bool is_news = status == Status::wrong_result
                               ? own == known.end() || own->second != status
                               : own == known.end() && is_unpadded && status != Status::timeout;
      if (is_news) {
        known[result.configuration] = status;
        result.measurement = cumulative.at(row);
        result.final_round = 0;
        results.push_back(std::move(result));
      }
    }
  }
  return results;
}

}  // namespace

void adopt_unpadded_results(const TuningPlan& plan, store::RunWriter& writer) {
  const Run& run = writer.run();
  const bool to_padded = plan.briefing.bundle.padded;
  const std::optional<ProblemId> source = find_version(run, counterpart_of(plan));
  const std::optional<ProblemId> target = find_version(run, plan.problem);
  std::vector<ResultRecord> results =
      source ? missing_results(run, *source, target, to_padded) : std::vector<ResultRecord>();
  if (results.empty()) {
    return;
  }
  SessionRecord session = analysis::latest_session(run, *source);
  session.problem = target.value_or(run.problems().size());
  session.default_configuration = plan.search.default_configuration;
  session.excluded_rows.clear();
  if (!target) {
    writer.add(plan.problem);
  }
  writer.add(session);
  for (ResultRecord& result : results) {
    result.session = static_cast<SessionId>(run.sessions().size() - 1);
    writer.add(result);
  }
  if (to_padded) {
    spread_wrong_results(session.problem, writer);
  }
}

void spread_wrong_results(ProblemId padded, store::RunWriter& writer) {
  const Run& run = writer.run();
  const auto unpadded = [&](Row row) {
    return without_padding(run.problems()[padded].parameters, run.configuration(row));
  };
  for (const ClassId device_class : analysis::classes_of(run, padded)) {
    const std::vector<Row> rows = analysis::current_rows(run, padded, device_class);
    std::map<Values, Row> wrong;
    for (const Row row : rows) {
      if (run.status(row) == Status::wrong_result) {
        wrong.emplace(unpadded(row), row);
      }
    }
    for (const Row row : rows) {
      const auto witness = wrong.find(unpadded(row));
      if (witness != wrong.end() && run.status(row) == Status::ok) {
        ResultRecord result = run.result(witness->second);
        result.measurement.reason =
            fmt::format("with a padding of {} bytes: {}", to_text(result.configuration.back()),
                        result.measurement.reason);
        result.configuration = run.configuration(row);
        result.final_round = 0;
        writer.add(result);
      }
    }
  }
}

}  // namespace portune::orchestrator
