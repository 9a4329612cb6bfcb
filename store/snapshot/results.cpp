// Each problem's table of results.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "store/snapshot/columns.hpp"
#include "store/snapshot/parameters.hpp"
#include "store/snapshot/parts.hpp"

namespace portune::store {
namespace {

struct Quantity {
  const char* name;
  const char* units;
  std::vector<double> ResultTable::*column;
};

constexpr std::array<Quantity, 6> quantities = {{
    {"time_ms", "ms", &ResultTable::time_ms},
    {"wall_ms", "ms", &ResultTable::wall_ms},
    {"transfer_ms", "ms", &ResultTable::transfer_ms},
    {"compile_ms", "ms", &ResultTable::compile_ms},
    {"benchmark_ms", "ms", &ResultTable::benchmark_ms},
    {"elapsed_s", "s", &ResultTable::elapsed_s},
}};

std::vector<std::string> status_names() {
  std::vector<std::string> names;
  names.reserve(status_count);
  for (std::size_t number = 0; number < status_count; ++number) {
    names.emplace_back(to_text(static_cast<Status>(number)));
  }
  return names;
}

void write_statuses(hdf5::Group& results, const std::vector<Status>& statuses) {
  std::vector<std::uint32_t> codes(statuses.size());
  std::ranges::transform(statuses, codes.begin(),
                         [](Status status) { return static_cast<std::uint32_t>(status); });
  results.add_column("status", status_names(), codes);
}

std::vector<Status> read_statuses(const hdf5::Column& stored) {
  const std::vector<std::string> names = status_names();
  std::vector<Status> statuses;
  stored.for_each_text([&](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      throw hdf5::Error(fmt::format("{}: there is no status '{}'", stored.path(), name));
    }
    statuses.push_back(static_cast<Status>(found - names.begin()));
  });
  return statuses;
}

void write_reasons(hdf5::Group& problem, hdf5::Group& results, const ValueColumn& reasons) {
  std::vector<std::string_view> texts;
  for (const Value& reason : reasons.distinct()) {
    texts.emplace_back(std::get<std::string>(reason));
  }
  problem.add_lines("reasons", texts);
  results.add_column("reason", reasons.codes());
}

ValueColumn read_reasons(const hdf5::Column& stored_texts, const hdf5::Column& stored_codes) {
  Values texts;
  stored_texts.for_each_line([&](std::string text) { texts.emplace_back(std::move(text)); });
  ValueColumn reasons;
  for (const std::uint32_t code : stored_codes.numbers<std::uint32_t>()) {
    if (code >= texts.size()) {
      throw hdf5::Error(fmt::format("{}: there is no reason {}", stored_codes.path(), code));
    }
    reasons.push_back(texts[code]);
  }
  return reasons;
}

void write_result_table(hdf5::Group problem, const ResultTable& table,
                        std::span<const std::string> parameters) {
  hdf5::Group results = problem.add_group("results");
  results.add_column("row", table.row);
  results.add_column("session", table.session);
  results.add_column("device", table.device);
  results.add_column("final_round", table.final_round);
  write_parameters(results, parameters, table.parameters);
  write_statuses(results, table.status);
  write_reasons(problem, results, table.reason);
  for (const Quantity& quantity : quantities) {
    results.add_column(quantity.name, table.*quantity.column).set("units", quantity.units);
  }
  results.add_column("samples_end", table.samples_end);
  problem.add_column("samples_ms", table.samples_ms).set("units", "ms");
  write_counters(results.add_group("counters"), table.counters);
}

ResultTable read_result_table(const hdf5::Group& problem, std::span<const std::string> parameters) {
  const hdf5::Group results = problem.group("results");
  ResultTable table;
  table.row = results.column("row").numbers<Row>();
  table.session = results.column("session").numbers<SessionId>();
  table.device = results.column("device").numbers<DeviceId>();
  table.final_round = results.column("final_round").numbers<std::uint32_t>();
  table.parameters = read_parameters(results, parameters);
  table.status = read_statuses(results.column("status"));
  table.reason = read_reasons(problem.column("reasons"), results.column("reason"));
  for (const Quantity& quantity : quantities) {
    table.*quantity.column = results.column(quantity.name).numbers<double>();
  }
  table.samples_end = results.column("samples_end").numbers<std::uint64_t>();
  table.samples_ms = problem.column("samples_ms").numbers<double>();
  table.counters = read_counters(results.group("counters"), table.row.size());
  return table;
}

}  // namespace

void write_results(hdf5::Group& root, const Run& run) {
  for (ProblemId id = 0; id < run.problems().size(); ++id) {
    write_result_table(problem_group(root, id), run.results(id), run.problems()[id].parameters);
  }
}

void read_results(const hdf5::Group& root, Run& run) {
  std::vector<ResultTable> tables(run.problems().size());
  for (ProblemId id = 0; id < tables.size(); ++id) {
    tables[id] = read_result_table(problem_group(root, id), run.problems()[id].parameters);
  }
  // This checks that the columns fit together.
  run.set_results(std::move(tables));
}

}  // namespace portune::store
