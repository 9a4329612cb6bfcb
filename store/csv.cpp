#include "store/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/metrics/stored_metrics.hpp"
#include "core/results/class_labels.hpp"
#include "core/support/text.hpp"
#include "core/workload/padding.hpp"

namespace portune::store {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 16U;

constexpr std::array<std::string_view, 2> before_parameters = {"problem", "device"};
constexpr std::array<std::string_view, 7> after_parameters = {
    "time_ms", "status", "reason", "wall_ms", "transfer_ms", "compile_ms", "benchmark_ms"};

/// Keeps a spreadsheet from running the text as a formula.
std::string defuse(std::string_view text) {
  return (needs_apostrophe(text) ? "'" : "") + std::string(text);
}

void append_number(std::string& line, double number) {
  line += ',';
  if (!std::isnan(number)) {
    fmt::format_to(std::back_inserter(line), "{}", number);
  }
}

/// The position of `item`, which is added if it is new.
template <class T>
std::size_t enlist(std::vector<T>& items, const T& item) {
  const auto position = static_cast<std::size_t>(std::ranges::find(items, item) - items.begin());
  if (position == items.size()) {
    items.push_back(item);
  }
  return position;
}

/// Empty unless the configuration needs more than its values to be applied.
std::string advice_for(const Run& run, Row row) {
  const std::vector<std::string>& names = run.problems()[run.problem(row)].parameters;
  if (names.empty() || names.back() != padding_parameter) {
    return {};
  }
  return padding_advice(names, run.configuration(row),
                        run.devices()[run.device(row)].device_class.backend)
      .value_or("");
}

/// The columns of all the problems together.
class Sheet {
 public:
  Sheet(const Run& run, std::span<const Row> rows, std::span<const std::string> sizes)
      : m_run(run), m_devices(class_labels(run.classes())), m_sizes(sizes) {
    for (const Row row : rows) {
      if (const ProblemId problem = run.problem(row); !m_sources.contains(problem)) {
        m_sources[problem] = add_columns(problem);
      }
      m_has_advice = m_has_advice || !advice_for(run, row).empty();
    }
  }

  [[nodiscard]] std::string header() const;
  void append_line(std::string& text, Row row) const;

 private:
  /// What one problem has in each of the sheet's columns.
  struct Sources {
    std::map<std::size_t, const ValueColumn*> parameters;
    std::multimap<std::size_t, std::vector<double>> counters;
  };

  Sources add_columns(ProblemId problem);

  const Run& m_run;
  std::vector<std::string> m_devices;
  std::span<const std::string> m_sizes;
  std::vector<std::string> m_parameters;
  /// Name and unit. Back ends that report the same quantity share a column.
  std::vector<std::pair<std::string, std::string>> m_counters;
  std::map<ProblemId, Sources> m_sources;
  bool m_has_advice = false;
};

Sheet::Sources Sheet::add_columns(ProblemId problem) {
  const ResultTable& table = m_run.results(problem);
  const std::vector<std::string>& names = m_run.problems()[problem].parameters;
  Sources sources;
  for (std::size_t i = 0; i < names.size(); ++i) {
    sources.parameters.emplace(enlist(m_parameters, names[i]), &table.parameters[i]);
  }
  for (CounterColumn& counter : counters_and_metrics(m_run, problem)) {
    sources.counters.emplace(enlist(m_counters, {counter.name, counter.unit}),
                             std::move(counter.values));
  }
  return sources;
}

std::string Sheet::header() const {
  std::set<std::string> taken(before_parameters.begin(), before_parameters.end());
  for (const std::string_view name : after_parameters) {
    taken.emplace(name);
  }
  const auto unique_cell = [&](std::string name, const char* prefix) {
    while (!taken.insert(text_cell(name)).second) {
      name.insert(0, prefix);
    }
    return text_cell(name);
  };
  std::vector<std::string> cells(before_parameters.begin(), before_parameters.end());
  for (const std::string& name : m_sizes) {
    cells.push_back(unique_cell(name, "size_"));
  }
  for (const std::string& name : m_parameters) {
    cells.push_back(unique_cell(name, "parameter_"));
  }
  cells.insert(cells.end(), after_parameters.begin(), after_parameters.end());
  for (const auto& [name, unit] : m_counters) {
    cells.push_back(unique_cell(name, "counter_"));
  }
  if (m_has_advice) {
    cells.push_back(unique_cell(advice_column, "counter_"));
  }
  return fmt::format("{}\n", fmt::join(cells, ","));
}

void Sheet::append_line(std::string& text, Row row) const {
  const ProblemId problem = m_run.problem(row);
  const ResultTable& table = m_run.results(problem);
  const Sources& sources = m_sources.at(problem);
  const std::size_t index = m_run.index_in_table(row);

  text += text_cell(m_run.problems()[problem].name) + ',' +
          text_cell(m_devices[m_run.class_of(table.device[index])]);
  const std::map<std::string, std::int64_t>& sizes = m_run.problems()[problem].sizes;
  for (const std::string& name : m_sizes) {
    text += sizes.contains(name) ? fmt::format(",{}", sizes.at(name)) : ",";
  }
  for (std::size_t column = 0; column < m_parameters.size(); ++column) {
    text += ',';
    if (const auto source = sources.parameters.find(column); source != sources.parameters.end()) {
      text += text_cell(to_text((*source->second)[index]));
    }
  }
  append_number(text, table.time_ms[index]);
  text += fmt::format(",{},{}", to_text(table.status[index]), text_cell(m_run.reason(row)));
  for (const auto* times :
       {&table.wall_ms, &table.transfer_ms, &table.compile_ms, &table.benchmark_ms}) {
    append_number(text, (*times)[index]);
  }
  for (std::size_t column = 0; column < m_counters.size(); ++column) {
    double value = unmeasured;
    for (auto [source, end] = sources.counters.equal_range(column);
         source != end && std::isnan(value); ++source) {
      value = source->second[index];
    }
    append_number(text, value);
  }
  if (m_has_advice) {
    text += ',' + text_cell(advice_for(m_run, row));
  }
  text += '\n';
}

}  // namespace

std::string quoted_cell(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    quoted.append(letter == '"' ? 2 : 1, letter);
  }
  return quoted + '"';
}

std::string text_cell(std::string_view text) {
  std::string plain = defuse(text);
  const bool is_padded = plain.starts_with(' ') || plain.ends_with(' ');
  if (plain.find_first_of(",\"\t\r\n") == std::string::npos && !is_padded) {
    return plain;
  }
  return quoted_cell(plain);
}

bool needs_apostrophe(std::string_view text) {
  // Apostrophes of the text's own are looked past, so that a reader can tell them from ours.
  const std::size_t start = text.find_first_not_of('\'');
  return start != std::string_view::npos && text.find_first_of("=+-@\t\r") == start &&
         !parse_number<double>(text);
}

void write_csv(const Run& run, std::span<const Row> rows,
               const std::function<void(std::string_view)>& write,
               std::span<const std::string> sizes) {
  const Sheet sheet(run, rows, sizes);
  std::string piece = sheet.header();
  for (const Row row : rows) {
    if (piece.size() >= piece_bytes) {
      write(piece);
      piece.clear();
    }
    sheet.append_line(piece, row);
  }
  write(piece);
}

}  // namespace portune::store
