// What is read from a program's outputs, and how they are checked.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/expression/expression.hpp"
#include "core/program/pattern.hpp"
#include "core/t1/files.hpp"
#include "portune/buffer.hpp"

namespace portune::program {

/// An output is one of these, or a file by its path within the working folder.
inline constexpr const char* standard_output = "stdout";
inline constexpr const char* standard_error = "stderr";

/// A number that the program prints.
struct Reading {
  t1::Place place;
  std::string output;
  /// It has one group.
  Pattern pattern;
};

struct TimeReading : Reading {
  double unit_ms = 1;
};

struct CounterReading : Reading {
  std::string name;
  std::string unit;
};

struct OutputCheck {
  t1::Place place;
  std::string output;
  /// Nothing for text.
  std::optional<ElementType> type;
  Tolerance tolerance;
  std::vector<Pattern> ignored_lines;
  std::optional<t1::DataFile> reference;
};

struct Outputs {
  /// Without it, the wall time counts.
  std::optional<TimeReading> time;
  std::vector<CounterReading> counters;
  std::vector<OutputCheck> checks;
  /// The exit statuses that mean a wrong result.
  std::vector<int> wrong_statuses;
  /// Of all that they were read from.
  std::string digest;

  /// The time's, then the counters'.
  [[nodiscard]] std::vector<const Reading*> readings() const;
};

/// The keys that `read_outputs` reads.
[[nodiscard]] std::vector<std::string> output_keys();
/// Throws InputError. `constants` are for the tolerances.
[[nodiscard]] Outputs read_outputs(const t1::Node& object, const Scope& constants,
                                   t1::Files& files);

}  // namespace portune::program
