#include "store/journal_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/error.hpp"
#include "store/files.hpp"
#include "store/journal.hpp"

namespace portune::store {
namespace {

bool is_named(const Descriptor& file, const std::filesystem::path& path) {
  struct stat held {};
  struct stat named {};
  return ::fstat(file.number(), &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace

JournalFile::JournalFile(const std::filesystem::path& run_file)
    : m_run_file(run_file), m_path(journal_path(run_file)) {
  // Another writer may replace or remove the file between our opening and locking it.
  do {
    const std::filesystem::path& culprit = has_regular_file(m_path) ? m_path : m_run_file;
    m_file = Descriptor(::open(m_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE));
    if (!m_file.is_open()) {
      throw_file_error("write", culprit);
    }
    lock(m_file);
  } while (!is_named(m_file, m_path));
}

JournalFile::~JournalFile() {
  if (is_named(m_file, m_path) && ::lseek(m_file.number(), 0, SEEK_END) == 0) {
    ::unlink(m_path.c_str());
  }
}

void JournalFile::restart(const std::string& snapshot_id) {
  const std::string header = journal_header(snapshot_id);
  Replacement next(m_path);
  lock(next.descriptor());
  next.append(header);
  m_file = next.install();
  m_size = header.size();
  sync_name(m_path);
}

void JournalFile::append(std::string_view bytes) {
  write_at(m_file, m_size, bytes, m_path);
  sync(m_file, m_path);
  m_size += bytes.size();
}

void JournalFile::remove() {
  if (::unlink(m_path.c_str()) != 0 && errno != ENOENT) {
    throw_file_error("remove", m_path);
  }
  m_file = Descriptor();
}

void JournalFile::lock(const Descriptor& file) {
  m_locked = ::flock(file.number(), LOCK_EX | LOCK_NB) == 0;
  if (!m_locked && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("{} is being written by another process", m_run_file.string()));
  }
}

}  // namespace portune::store
