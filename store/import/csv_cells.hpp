// What the text of a CSV cell stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace portune::store {

/// Less the apostrophe with which `write_csv` keeps a spreadsheet from running the text.
[[nodiscard]] std::string cell_text(std::string_view cell);

/// Whether the cell is empty, or says that it is: "N/A", "-".
[[nodiscard]] bool is_missing(std::string_view cell);

/// The decimal mark that the cell must have if it is a number. "1,5" tells; "1,500" does not.
[[nodiscard]] std::optional<char> decimal_mark_in(std::string_view cell);

/// How one file writes numbers.
class Notation {
 public:
  /// `shown_mark` is the decimal mark that the file's cells show, if they agree on one.
  Notation(std::optional<char> shown_mark, char separator);

  /// Nothing if the cell is not a number. Throws InputError if it could be either of two.
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;

  /// An integer, a float, a boolean or a text. With decimal points, "16,128" is a text unless it
  /// stands `among_numbers`.
  [[nodiscard]] Value value(std::string_view cell, bool among_numbers) const;

 private:
  /// The cell with a decimal point, and without marks between thousands.
  [[nodiscard]] std::string plain(std::string_view cell) const;

  char m_decimal_mark;
  char m_group_mark;
  bool m_is_shown;
};

}  // namespace portune::store
