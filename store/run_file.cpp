#include "store/run_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <utility>

#include "core/support/digest.hpp"
#include "store/files.hpp"
#include "store/journal.hpp"
#include "store/snapshot.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;

/// The pause after a snapshot, as a multiple of its duration. 19 would make 5%; the rest allows
/// for the next one being larger.
constexpr int pause_factor = 24;
constexpr std::chrono::seconds shortest_pause{1};

/// The stream is closed if there is no journal.
std::ifstream open_journal(const fs::path& path) {
  std::ifstream stream;
  if (has_regular_file(path)) {
    stream.open(path, std::ios::binary);
    if (!stream && errno != ENOENT) {
      throw_file_error("read", path);
    }
  }
  return stream;
}

/// Absolute, so that the writer does not depend on the working directory.
fs::path writable_target(const fs::path& path) {
  const fs::path target = follow_links(path);
  // Renaming would replace even a file that the user has protected.
  if (has_regular_file(target) && ::access(target.c_str(), W_OK) != 0) {
    throw_file_error("write", target);
  }
  return fs::absolute(target);
}

}  // namespace

Run read_run(const fs::path& path) {
  const fs::path target = follow_links(path);
  // The writer replaces the snapshot first and the journal second. Opened in the other order, the
  // snapshot either is the one that the journal continues or already holds all of the journal.
  std::ifstream stream = open_journal(journal_path(target));
  Snapshot snapshot = read_snapshot(target);
  if (stream.is_open()) {
    JournalReader journal(stream, journal_path(target));
    if (journal.snapshot_id() == snapshot.lineage.id) {
      journal.replay(snapshot.run);
    }
  }
  return std::move(snapshot.run);
}

RunWriter::RunWriter(const fs::path& path) : m_path(writable_target(path)), m_journal(m_path) {
  if (!m_journal.is_locked()) {
    m_notes.push_back(
        fmt::format("the file system of {} has no locks, so a second writer would go unnoticed",
                    m_path.string()));
  }
  recover();
  Replacement::clear_abandoned(m_path);
  Replacement::clear_abandoned(m_journal.path());
  snapshot();
}

void RunWriter::add(const Record& record) {
  if (!m_journal.is_open()) {
    throw std::logic_error("a record was added to a closed run");
  }
  m_run.add(record);
  append_record(m_pending, record);
  m_has_news = true;
}

void RunWriter::commit() {
  if (m_pending.empty()) {
    return;
  }
  if (m_journal_id != m_snapshot_id) {
    restart_journal();
  }
  m_journal.append(m_pending);
  m_pending.clear();
}

void RunWriter::snapshot() {
  if (!m_journal.is_open()) {
    throw std::logic_error("a snapshot was taken of a closed run");
  }
  commit();
  const Clock::time_point start = Clock::now();
  replace_snapshot(m_run);
  restart_journal();
  const Clock::time_point end = Clock::now();
  m_snapshot_due = end + std::max<Clock::duration>(shortest_pause, (end - start) * pause_factor);
}

void RunWriter::snapshot_if_due() {
  if (m_has_news && Clock::now() >= m_snapshot_due) {
    snapshot();
  }
}

void RunWriter::replace(Run run) {
  if (!m_journal.is_open()) {
    throw std::logic_error("a closed run was replaced");
  }
  commit();
  replace_snapshot(run);
  m_run = std::move(run);
}

void RunWriter::close() {
  if (!m_journal.is_open()) {
    return;
  }
  commit();
  if (m_has_news) {
    replace_snapshot(m_run);
  }
  sync_name(m_path);
  m_journal.remove();
}

void RunWriter::recover() {
  Snapshot snapshot;
  if (has_regular_file(m_path) && !fs::is_empty(m_path)) {
    snapshot = read_snapshot(m_path);
  }
  m_run = std::move(snapshot.run);
  m_snapshot_id = snapshot.lineage.id;

  std::ifstream stream = open_journal(m_journal.path());
  JournalReader journal(stream, m_journal.path());
  m_journal_id = journal.snapshot_id();
  m_was_interrupted = !m_journal_id.empty();
  if (journal.bytes_left() == 0 || m_journal_id == snapshot.lineage.absorbed_journal) {
    return;
  }
  if (m_journal_id != m_snapshot_id) {
    set_journal_aside(m_journal_id);
    return;
  }
  journal.replay(m_run);
  if (journal.bytes_left() > 0) {
    m_notes.push_back(fmt::format("dropped an unfinished record of {} bytes from the end of {}",
                                  journal.bytes_left(), m_journal.path().string()));
  }
}

void RunWriter::set_journal_aside(const std::string& its_snapshot_id) {
  // A copy, because moving the journal would take the lock with it.
  const fs::path kept =
      fmt::format("{}.{}.old", m_journal.path().string(), digest(its_snapshot_id).substr(0, 8));
  fs::copy_file(m_journal.path(), kept, fs::copy_options::overwrite_existing);
  m_notes.push_back(fmt::format("{} was deleted or replaced; its old journal is kept as {}",
                                m_path.string(), kept.string()));
}

void RunWriter::replace_snapshot(const Run& run) {
  const Lineage lineage{.id = unique_name(), .absorbed_journal = m_journal_id};
  Replacement file(m_path);
  write_snapshot(run, lineage, file);
  file.install();
  m_snapshot_id = lineage.id;
  m_has_news = false;
}

void RunWriter::restart_journal() {
  // The old journal may go only once the snapshot that absorbed it is sure to stay.
  sync_name(m_path);
  m_journal.restart(m_snapshot_id);
  m_journal_id = m_snapshot_id;
}

}  // namespace portune::store
