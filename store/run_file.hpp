// A run on disk: an HDF5 snapshot at PATH, and the records made since in PATH.journal.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "core/results/run.hpp"
#include "store/journal_file.hpp"

namespace portune::store {

/// Everything that was committed before the call, whether or not a writer is live. Throws
/// InputError if a file is missing, foreign, newer than this program or damaged.
[[nodiscard]] Run read_run(const std::filesystem::path& path);

/// The one writer of a run. Destroying it without `close` is like a kill: what was committed
/// stays, and the next writer resumes from there. A call that fails for lack of space throws
/// SystemError, loses nothing and can be repeated.
class RunWriter {
 public:
  /// Creates the run or resumes it; an empty file counts as none. Throws InputError, and alters
  /// nothing, if the path cannot be written, another writer is live, or `read_run` would refuse
  /// what is there.
  explicit RunWriter(const std::filesystem::path& path);

  /// Includes records that are not committed yet.
  [[nodiscard]] const Run& run() const { return m_run; }
  /// What the user should hear about the state in which the files were found.
  [[nodiscard]] const std::vector<std::string>& notes() const { return m_notes; }
  /// Whether the last writer ended without `close`.
  [[nodiscard]] bool was_interrupted() const { return m_was_interrupted; }

  void add(const Record& record);
  /// Makes everything that was added durable.
  void commit();
  /// Commits, and brings the HDF5 file up to date.
  void snapshot();
  /// Takes a snapshot if there is news, and the last one was long enough ago to keep snapshots
  /// under 5% of the time.
  void snapshot_if_due();
  /// Puts `run` in the place of all records. If that fails, the files hold what they held.
  void replace(Run run);
  /// Takes the last snapshot and removes the journal. Nothing can be added afterwards.
  void close();

 private:
  using Clock = std::chrono::steady_clock;

  void recover();
  void set_journal_aside(const std::string& its_snapshot_id);
  void replace_snapshot(const Run& run);
  void restart_journal();

  std::filesystem::path m_path;
  JournalFile m_journal;
  Run m_run;
  std::vector<std::string> m_notes;
  /// Journal bytes that await a commit.
  std::string m_pending;
  std::string m_snapshot_id;
  /// The snapshot that the journal continues. While it is not the latest, readers ignore it.
  std::string m_journal_id;
  bool m_was_interrupted = false;
  bool m_has_news = false;
  Clock::time_point m_snapshot_due;
};

}  // namespace portune::store
