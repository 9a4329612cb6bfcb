#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "worker/executor/site.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

struct BuiltProgram {
  std::string digest;
  std::shared_ptr<Module> module;
};

/// In the order of Workload::programs.
using BuiltPrograms = std::vector<BuiltProgram>;

/// The same for two programs only if they compile to the same.
[[nodiscard]] std::string digest_of(const Program& program);

/// The programs that were used last on one open device, which must outlive them.
struct RecentPrograms {
  std::size_t capacity = 16;
  /// The most recently used is last.
  BuiltPrograms programs;
};

/// Builds a configuration's programs, reusing those that recent configurations had too.
class Builder {
 public:
  explicit Builder(const Site& site,
                   std::shared_ptr<RecentPrograms> recent = std::make_shared<RecentPrograms>())
      : m_site(site), m_recent(std::move(recent)) {}

  /// Appends the compiler's messages to `log`.
  [[nodiscard]] BuiltPrograms build(const Candidate& candidate, std::string& log);
  [[nodiscard]] BuiltPrograms build(const Candidate& candidate);
  /// Builds unless its launches or their arguments rule it out, and then throws a
  /// ConfigurationFailure with Status::invalid if a kernel turns out to need more than the device
  /// has.
  [[nodiscard]] BuiltPrograms build_if_launchable(const Candidate& candidate);

 private:
  const Site& m_site;
  std::shared_ptr<RecentPrograms> m_recent;
};

}  // namespace portune::worker
