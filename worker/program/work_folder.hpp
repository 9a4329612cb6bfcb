#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/program/recipe.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

/// The folder of one build or one run, which goes with this object. A process has one at a time.
class WorkFolder {
 public:
  /// It starts with the files and the sources, which must outlive it, and what a build made.
  WorkFolder(const std::filesystem::path& scratch, const program::PlainFiles& files,
             const std::map<std::string, std::string>& sources, const Binaries& products = {});
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  [[nodiscard]] std::filesystem::path path() const { return m_root / "work"; }
  /// What keeps a command's temporary files within it.
  [[nodiscard]] program::Variables variables() const;
  /// All that is new or changed. Throws ConfigurationFailure if that is too much to pass on.
  [[nodiscard]] Binaries products() const;

 private:
  std::filesystem::path m_root;
  std::map<std::string, std::string_view> m_given;
};

/// Removes the folders of processes that were killed. Throws SystemError if `scratch` forbids
/// running programs.
void prepare_work_folders(const std::filesystem::path& scratch);

}  // namespace portune::worker
