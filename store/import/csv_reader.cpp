// Reads a table in passes, since what a cell means can depend on the rest of its column.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "store/import/csv_cells.hpp"
#include "store/import/csv_columns.hpp"
#include "store/import/csv_lines.hpp"
#include "store/import/readers.hpp"

namespace portune::store {
namespace {

constexpr int most_title_lines = 100;

using Cells = std::span<const std::string>;

/// The lines under a header, each with a cell for every column.
class Table {
 public:
  /// Takes the first line that names a time for the header, and its separator for the file's.
  static Table find(std::string_view text);

  [[nodiscard]] const CsvLine& header() const { return m_header; }
  [[nodiscard]] char separator() const { return m_body.separator(); }

  /// Adds the line's number to any InputError.
  template <class Visit>
  void for_each_row(Visit visit) const {
    CsvLines lines = m_body;
    while (std::optional<CsvLine> line = lines.next()) {
      try {
        // Joining files repeats their header.
        if (line->cells != m_header.cells) {
          fit(*line);
          visit(Cells(line->cells));
        }
      } catch (const InputError& error) {
        throw InputError(fmt::format("line {}: {}", line->number, error.what()));
      }
    }
  }

 private:
  Table(CsvLine header, CsvLines body) : m_header(std::move(header)), m_body(body) {}

  void fit(CsvLine& line) const;

  CsvLine m_header;
  CsvLines m_body;
};

Table Table::find(std::string_view text) {
  // The separators advance together, since a wrong one could trip over the quotes of the body.
  std::array readings = {CsvLines(text, ','), CsvLines(text, ';'), CsvLines(text, '\t')};
  std::optional<Table> widest;
  for (int skipped = 0; !widest && skipped <= most_title_lines; ++skipped) {
    for (CsvLines& lines : readings) {
      const std::optional<CsvLine> line = lines.next();
      if (line && is_header(line->cells) &&
          (!widest || line->cells.size() > widest->m_header.cells.size())) {
        widest = Table(*line, lines);
      }
    }
  }
  if (!widest) {
    throw InputError(
        "this is not a portune results file, nor JSON, nor CSV with a column of times; name that "
        "column time_ms, time_us, time_ns or time_s");
  }
  return *widest;
}

void Table::fit(CsvLine& line) const {
  const std::size_t width = m_header.cells.size();
  while (line.cells.size() > width && line.cells.back().empty()) {
    line.cells.pop_back();
  }
  if (line.cells.size() > width) {
    throw InputError(fmt::format("{} cells stand under {} columns; quote any cell that holds '{}'",
                                 line.cells.size(), width, separator()));
  }
  // Spreadsheets may leave out the empty cells at the end of a line, but never the time's.
  if (line.cells.size() < width &&
      (!line.is_ended || !is_header(Cells(m_header.cells).first(line.cells.size())))) {
    throw InputError(
        fmt::format("'{:.60}' starts a line with {} of {} cells; complete or remove it",
                    line.cells.front(), line.cells.size(), width));
  }
  line.cells.resize(width);
}

std::vector<CsvColumn> columns_of(const Table& table, LeadingColumns leading) {
  try {
    return store::columns_of(table.header().cells, leading);
  } catch (const InputError& error) {
    throw InputError(fmt::format("line {}: {}", table.header().number, error.what()));
  }
}

bool is_measured(const CsvColumn& column) {
  return column.role == Role::time || column.role == Role::cost || column.role == Role::counter;
}

/// Parameters have a say only if no measured number does, and commas do not separate the cells:
/// otherwise "4,4" is more likely a list.
Notation notation_of(const Table& table, std::span<const CsvColumn> columns) {
  std::set<char> in_measurements;
  std::set<char> in_parameters;
  table.for_each_row([&](Cells cells) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::optional<char> mark = decimal_mark_in(cells[i]);
      if (mark && is_measured(columns[i])) {
        in_measurements.insert(*mark);
      } else if (mark && columns[i].role == Role::parameter && table.separator() != ',') {
        in_parameters.insert(*mark);
      }
    }
  });
  const std::set<char>& marks = in_measurements.empty() ? in_parameters : in_measurements;
  return {marks.size() == 1 ? std::optional(*marks.begin()) : std::nullopt, table.separator()};
}

class CsvReader {
 public:
  CsvReader(Table table, LeadingColumns leading)
      : m_table(std::move(table)),
        m_columns(columns_of(m_table, leading)),
        m_notation(notation_of(m_table, m_columns)),
        m_contents(m_columns.size()) {
    m_table.for_each_row([this](Cells cells) { survey(cells); });
    if (compares_workloads()) {
      keep_parameters_that_tell_rows_apart();
      keep_named_sizes();
    }
  }

  void read(Recording& recording) const {
    m_table.for_each_row([&](Cells cells) { read_row(cells, recording); });
    note_oddities(recording);
  }

 private:
  /// What a column has anywhere in it.
  struct Contents {
    bool numbers = false;
    bool texts = false;
  };

  [[nodiscard]] bool compares_workloads() const {
    return std::ranges::count(m_columns, Role::workload, &CsvColumn::role) > 0;
  }

  void survey(Cells cells);
  void note_oddities(Recording& recording) const;
  void keep_parameters_that_tell_rows_apart();
  void keep_named_sizes();
  void read_row(Cells cells, Recording& recording) const;
  void read_measured(const std::string& cell, std::size_t column, Measurement& into) const;
  [[nodiscard]] Value read_parameter(const std::string& cell, std::size_t column) const;
  [[nodiscard]] Measurement read_outcome(Cells cells) const;
  [[nodiscard]] Subject read_names(Cells cells) const;
  /// Empty if no column has that role.
  [[nodiscard]] std::string text_of(Role role, Cells cells) const;

  Table m_table;
  std::vector<CsvColumn> m_columns;
  Notation m_notation;
  std::vector<Contents> m_contents;
  /// Each problem with each parameter's column that is not empty throughout its rows.
  std::set<std::pair<std::string, std::size_t>> m_parameters;
};

void CsvReader::survey(Cells cells) {
  if (keyword(cells.front()) == "total" && text_of(Role::status, cells).empty()) {
    throw InputError(
        fmt::format("'{}' starts a sum, not a result; remove the line", cells.front()));
  }
  const std::string problem = read_names(cells).problem;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const CsvColumn& column = m_columns[i];
    if (cells[i].empty()) {
      continue;
    }
    if (column.role == Role::unnamed) {
      throw InputError(fmt::format("'{:.60}' stands in column {}, which has no name; give it one",
                                   cells[i], i + 1));
    }
    if (column.role == Role::parameter || column.role == Role::application) {
      m_parameters.insert({problem, i});
      const bool is_text = std::holds_alternative<std::string>(m_notation.value(cells[i], false));
      m_contents[i].numbers |= !is_text;
      m_contents[i].texts |= is_text && !is_missing(cells[i]);
    } else if (is_measured(column) && !m_contents[i].numbers) {
      m_contents[i].numbers = m_notation.number(cells[i]).has_value();
      m_contents[i].texts |= !m_contents[i].numbers && !is_missing(cells[i]);
    }
  }
}

void CsvReader::note_oddities(Recording& recording) const {
  std::vector<std::string_view> remarks;
  for (std::size_t i = 0; i < m_columns.size(); ++i) {
    if (m_columns[i].role == Role::counter && m_contents[i].texts && !m_contents[i].numbers) {
      remarks.emplace_back(m_columns[i].name);
    }
  }
  if (!remarks.empty()) {
    recording.note(fmt::format("these columns {}hold no numbers, so are left out: {}",
                               compares_workloads() ? "" : "follow the time and ",
                               fmt::join(remarks, ", ")));
  }
  if (std::ranges::count(m_columns, Role::parameter, &CsvColumn::role) == 0 &&
      !compares_workloads()) {
    recording.note(
        "no column is a parameter, so all rows are of one configuration; parameters go before the "
        "time");
  }
}

/// The other numbers describe the workload, so they are counters wherever they stand.
void CsvReader::keep_parameters_that_tell_rows_apart() {
  std::map<Subject, std::vector<std::string>> first_rows;
  std::vector<bool> varies(m_columns.size());
  m_table.for_each_row([&](Cells cells) {
    const auto first = first_rows.try_emplace(read_names(cells), cells.begin(), cells.end()).first;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      varies[i] = varies[i] || cells[i] != first->second[i];
    }
  });
  for (std::size_t i = 0; i < m_columns.size(); ++i) {
    if (m_columns[i].role == Role::parameter && !m_contents[i].texts && !varies[i]) {
      m_columns[i].role = Role::counter;
    }
  }
}

/// Left out as a remark, "small" and "large" would make repeats of different sizes.
void CsvReader::keep_named_sizes() {
  for (std::size_t i = 0; i < m_columns.size(); ++i) {
    if (m_columns[i].role == Role::counter && m_columns[i].name == "size" && m_contents[i].texts &&
        !m_contents[i].numbers) {
      m_columns[i].role = Role::parameter;
      m_table.for_each_row([this](Cells cells) { survey(cells); });
    }
  }
}

void CsvReader::read_row(Cells cells, Recording& recording) const {
  Subject subject = read_names(cells);
  Values configuration;
  Measurement measurement = read_outcome(cells);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (m_columns[i].role == Role::parameter && m_parameters.contains({subject.problem, i})) {
      subject.parameters.push_back(m_columns[i].name);
      configuration.push_back(read_parameter(cells[i], i));
    } else if (m_columns[i].role == Role::application &&
               m_parameters.contains({subject.problem, i})) {
      subject.parameters.emplace_back(application_column);
      configuration.emplace_back(cell_text(cells[i]));
    } else if (is_measured(m_columns[i])) {
      read_measured(cells[i], i, measurement);
    }
  }
  recording.add(subject, std::move(configuration), std::move(measurement));
}

void CsvReader::read_measured(const std::string& cell, std::size_t column,
                              Measurement& into) const {
  const auto& [name, role, unit, cost] = m_columns[column];
  const std::optional<double> number = m_notation.number(cell);
  if (!number) {
    const bool is_remark = role == Role::counter && !m_contents[column].numbers;
    if (!is_remark && !is_missing(cell) && into.status == Status::ok) {
      throw InputError(fmt::format(
          "{} is '{:.60}'; write a plain number without a unit, or nothing", name, cell));
    }
  } else if (role == Role::time) {
    into.time_ms = unit.to_ms(*number);
  } else if (role == Role::cost) {
    into.*cost = *number;
  } else {
    add_counter(into, name, "", *number);
  }
}

Value CsvReader::read_parameter(const std::string& cell, std::size_t column) const {
  const Contents& contents = m_contents[column];
  if (cell.empty() && contents.numbers && !contents.texts) {
    throw InputError(fmt::format("the parameter {} is empty; fill it in, or remove the line",
                                 m_columns[column].name));
  }
  return m_notation.value(cell, contents.numbers);
}

Measurement CsvReader::read_outcome(Cells cells) const {
  std::string status = text_of(Role::status, cells);
  // Kernel Tuner writes a failure in place of the time.
  if (const std::string time = text_of(Role::time, cells); status.empty() && find_status(time)) {
    status = time;
  }
  Measurement measurement = measurement_with_status(status.empty() ? "ok" : status);
  if (std::string reason = text_of(Role::reason, cells); !reason.empty()) {
    measurement.reason = std::move(reason);
  }
  return measurement;
}

Subject CsvReader::read_names(Cells cells) const {
  return {.problem = text_of(Role::problem, cells) + text_of(Role::workload, cells),
          .device = text_of(Role::device, cells)};
}

std::string CsvReader::text_of(Role role, Cells cells) const {
  const auto column = std::ranges::find(m_columns, role, &CsvColumn::role);
  return column == m_columns.end()
             ? ""
             : cell_text(cells[static_cast<std::size_t>(column - m_columns.begin())]);
}

}  // namespace

std::string_view read_csv(std::string_view text, LeadingColumns leading, Recording& recording) {
  const Table table = Table::find(text);
  CsvReader(table, leading).read(recording);
  return is_ktt_header(table.header().cells) ? "KTT CSV" : "CSV";
}

}  // namespace portune::store
