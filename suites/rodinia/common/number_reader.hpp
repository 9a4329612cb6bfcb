// Reads the text files that Rodinia's benchmarks take.
#pragma once

#include <cstdint>
#include <portune/workload.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace portune::suites {

/// Takes words that white space separates. Its errors name the file, the line and the cause.
class NumberReader {
 public:
  explicit NumberReader(const InputFile& file);

  /// Whether only white space is left.
  [[nodiscard]] bool at_end() const;
  /// Likewise, on the line of the last word.
  [[nodiscard]] bool at_end_of_line() const;

  /// `what` completes "expected ...", as "a latitude" does.
  std::string_view word(std::string_view what);
  /// Finite.
  float real(std::string_view what);
  std::int64_t integer(std::string_view what, std::int64_t least, std::int64_t most);
  /// All that are left, and one at least.
  [[nodiscard]] std::vector<float> reals(std::string_view what);

  void expect_end_of_line();
  void expect_end();
  /// Blames the line of the last word.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  [[noreturn]] void refuse(std::string_view expected, std::string_view found) const;

  InputFile m_file;
  /// What follows the last word.
  std::string_view m_rest;
};

}  // namespace portune::suites
