#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/support/descriptor.hpp"

namespace portune::worker {

[[nodiscard]] std::string host_name();

/// Says so if a compiler has no room to write: in `scratch`, or where the user has put its cache.
[[nodiscard]] std::optional<std::string> shortage_of_room(const std::filesystem::path& scratch);

/// As far as it can, and also where a program has left folders that cannot be written.
void remove_tree(const std::filesystem::path& folder);

/// For a child that has outlived its rank: removes that Scratch, unless other ranks still use it.
void clear_away(const std::filesystem::path& scratch);

/// A folder under $TMPDIR that a job's ranks on one host share, for compiler caches and locks.
/// The last to leave removes it, and each newcomer removes those that killed jobs left.
class Scratch {
 public:
  explicit Scratch(const std::string& job);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

 private:
  std::filesystem::path m_path;
  /// Under a shared lock while the folder is in use.
  Descriptor m_presence;
};

}  // namespace portune::worker
