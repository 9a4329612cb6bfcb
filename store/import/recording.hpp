// Gathers the entries of a foreign file into a run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/data.hpp"

namespace portune::store {

/// What an entry was measured of, and on. A name is empty if the file does not give it.
struct Subject {
  std::string problem;
  std::vector<std::string> parameters;
  std::map<std::string, std::int64_t> sizes;
  std::string device;
  /// The programming interface, such as "CUDA".
  std::string api;

  auto operator<=>(const Subject&) const = default;
};

/// Adds nothing if the value is not finite.
void add_counter(Measurement& measurement, std::string name, std::string unit, double value);

class Recording {
 public:
  /// The names serve for subjects that lack their own.
  Recording(std::filesystem::path path, std::string problem, std::string device);

  /// Adds the next row. A measurement that claims success without a positive time fails.
  void add(const Subject& subject, Values configuration, Measurement measurement);
  void note(std::string text) { m_file.notes.push_back(std::move(text)); }

  [[nodiscard]] DataFile finish(std::string_view format) &&;

 private:
  SessionId session_of(const Subject& subject);
  ProblemId problem_of(const Subject& subject);
  DeviceId device_of(const Subject& subject);

  std::filesystem::path m_path;
  std::string m_problem;
  std::string m_device;
  DataFile m_file;
  std::map<Subject, SessionId> m_sessions;
  std::map<Subject, ProblemId> m_problems;
  /// How many problems the file has under each name.
  std::map<std::string, std::size_t> m_namesakes;
  std::size_t m_untimed = 0;
};

/// What the `count`-th foreign problem of one name is called, lest it pass for a new version of
/// the first and hide it: "blur", "blur#2".
[[nodiscard]] std::string numbered_name(const std::string& name, std::size_t count);

}  // namespace portune::store
