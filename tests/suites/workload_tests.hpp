// The tests that every Rodinia workload gets, from a description. This header leaves GoogleTest
// out, so that a description is quick to compile and to lint.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace portune::testing {

/// The first elements of a buffer, whatever its type.
struct Contents {
  std::string buffer;
  std::vector<double> values;
};

/// What the reference must compute, worked out without it.
struct KnownAnswer {
  std::string name;
  /// As `--size` takes it.
  std::string size;
  /// As `--input` takes them, with paths below Rodinia's data. The default configuration must pass
  /// on these files too.
  std::vector<std::string> inputs;
  /// Overwrites what the workload filled in.
  std::vector<Contents> given;
  std::vector<Contents> expected;
  double tolerance = 0;
};

/// A replacement in a kernel's source.
struct Bug {
  std::string name;
  /// Occurs once in the workload's library.
  std::string right;
  /// No longer than `right`.
  std::string wrong;
  /// A condition for a configuration that meets the bug. Without it, the default does.
  std::string where;
  /// What Oclgrind must say of it. Without it, `tune` must find a wrong result at the odd size.
  std::string oclgrind_report;
};

struct InputText {
  std::string input;
  std::string text;
};

/// A request that must be refused as the user's mistake.
struct Refusal {
  std::string name;
  std::string size = "tiny";
  /// Each goes into a file that has its input's name.
  std::vector<InputText> files;
  /// A part of the message.
  std::string complaint;
};

struct WorkloadTests {
  /// Without "rodinia/".
  std::string name;
  /// At the default size.
  std::uint64_t least_configurations = 0;
  /// Small, and a multiple of no tile.
  std::string odd_size;
  /// Likewise, but with about the work of `tiny`, since Oclgrind interprets it.
  std::string tiny_odd_size;
  /// The least of each size that is accepted.
  std::string smallest_size;
  /// Conditions that pick out code which the default does not run. Each is sampled on its own.
  std::vector<std::string> variants;
  std::vector<KnownAnswer> known_answers;
  std::vector<Bug> bugs;
  std::vector<Refusal> refusals;
};

/// Define one at namespace scope, and its tests are added to the suite of the workload's name.
class Registration {
 public:
  explicit Registration(const WorkloadTests& tests);
};

}  // namespace portune::testing
