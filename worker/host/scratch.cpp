#include "worker/host/scratch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/environment.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

/// $TMPDIR may be shared between hosts, whose locks need not see each other.
std::string prefix() { return fmt::format("portune-{}-{:.8}-", getuid(), digest(host_name())); }

bool is_our_folder(const fs::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid();
}

Descriptor open_presence(const fs::path& folder) {
  return Descriptor(open((folder / "presence").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
}

void remove_if_deserted(const fs::path& folder, const Descriptor& presence) {
  if (flock(presence.number(), LOCK_EX | LOCK_NB) == 0) {
    remove_tree(folder);
  }
}

bool is_linked(const Descriptor& file) {
  struct stat status {};
  return fstat(file.number(), &status) == 0 && status.st_nlink > 0;
}

/// The error number from claiming room for one build, or 0. Unlike statvfs, that sees quotas.
int try_for_room(const fs::path& folder) {
  constexpr off_t one_build = off_t{8} << 20U;
  std::string path = folder / "room-XXXXXX";
  const Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file.is_open()) {
    return errno;
  }
  unlink(path.c_str());
  return posix_fallocate(file.number(), 0, one_build);
}

}  // namespace

std::optional<std::string> shortage_of_room(const fs::path& scratch) {
  const fs::path cache = environment_variable("POCL_CACHE_DIR").value_or(scratch);
  for (const fs::path& folder : {scratch, cache}) {
    if (const int error = try_for_room(folder); error == ENOSPC || error == EDQUOT) {
      return fmt::format("its compiler cannot write in {}: {}", folder.string(),
                         std::generic_category().message(error));
    }
  }
  return std::nullopt;
}

void remove_tree(const fs::path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, ignored);
  for (fs::directory_iterator entry(folder, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (fs::is_directory(entry->symlink_status(ignored))) {
      remove_tree(*entry);
    }
  }
  fs::remove_all(folder, ignored);
}

void clear_away(const fs::path& scratch) {
  // A dead rank's other children end at the same moment. One may hold the lock, or take a file from
  // under the removal, which then stops halfway.
  constexpr int most_tries = 20;
  for (int attempt = 0; attempt < most_tries && is_our_folder(scratch); ++attempt) {
    remove_if_deserted(scratch, open_presence(scratch));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

Scratch::Scratch(const std::string& job) : m_path(fs::temp_directory_path() / (prefix() + job)) {
  // Another job's sweep may take the folder for deserted until the lock is held.
  constexpr int most_tries = 10;
  for (int attempt = 0; !is_linked(m_presence); ++attempt) {
    if (attempt == most_tries || (mkdir(m_path.c_str(), 0700) != 0 && errno != EEXIST)) {
      throw_errno("cannot create the scratch folder " + m_path.string());
    }
    if (is_our_folder(m_path)) {
      m_presence = open_presence(m_path);
      flock(m_presence.number(), LOCK_SH);
    }
  }

  const std::string ours = prefix();
  std::error_code unlistable;
  for (const fs::path& other : fs::directory_iterator(m_path.parent_path(), unlistable)) {
    if (other != m_path && other.filename().string().starts_with(ours) && is_our_folder(other)) {
      remove_if_deserted(other, open_presence(other));
    }
  }
}

Scratch::~Scratch() { remove_if_deserted(m_path, m_presence); }

}  // namespace portune::worker
