#include "store/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "core/support/digest.hpp"
#include "core/support/similar_file.hpp"

namespace portune::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_mark = ".portune-tmp-";
constexpr std::size_t temporary_tag_length = 8;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::string advice_on_absent(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(folder_of(path), unreachable)
             ? suggest_file(path)
             : "; there is no folder " + path.parent_path().string();
}

}  // namespace

void throw_file_error(std::string_view verb, const fs::path& path) {
  const int error = errno;
  const std::string message =
      fmt::format("cannot {} {}: {}", verb, path.string(), std::generic_category().message(error));
  for (const int of_path : {EACCES, EISDIR, ELOOP, ENAMETOOLONG, ENOENT, ENOTDIR, EPERM, EROFS}) {
    if (error == of_path) {
      throw InputError(error == ENOENT ? message + advice_on_absent(path) : message);
    }
  }
  throw SystemError(message);
}

fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int followed = 0; followed < most_links; ++followed) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) {
      return path;
    }
    path = path.parent_path() / target;
  }
  errno = ELOOP;
  throw_file_error("follow", path);
}

bool has_regular_file(const fs::path& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0) {
    if (errno == ENOENT && path.has_filename()) {
      return false;
    }
    throw_file_error("reach", path);
  }
  if (!S_ISREG(status.st_mode)) {
    throw InputError(
        fmt::format("{} is not a regular file{}", path.string(),
                    S_ISDIR(status.st_mode) ? " but a folder; name a file in it" : ""));
  }
  return true;
}

void write_at(const Descriptor& file, std::uint64_t offset, std::string_view bytes,
              const fs::path& path) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(
        ::pwrite(file.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset)));
    if (written < 0) {
      throw_file_error("write", path);
    }
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::uint64_t>(written);
  }
}

void sync(const Descriptor& file, const fs::path& path) {
  if (::fdatasync(file.number()) != 0) {
    throw_file_error("write", path);
  }
}

void sync_name(const fs::path& path) {
  const Descriptor folder(::open(folder_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some network file systems cannot sync a folder, and say so with EINVAL.
  if (!folder.is_open() || (::fsync(folder.number()) != 0 && errno != EINVAL)) {
    throw_file_error("sync the folder of", path);
  }
}

Replacement::Replacement(fs::path target)
    : m_target(std::move(target)),
      m_temporary(fmt::format("{}{}{}", m_target.string(), temporary_mark,
                              unique_name().substr(0, temporary_tag_length))),
      m_file(::open(m_temporary.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE)) {
  if (!m_file.is_open()) {
    throw_file_error("write", m_target);
  }
  if (struct stat old{}; ::stat(m_target.c_str(), &old) == 0) {
    // This fails only where the file system keeps no permissions.
    ::fchmod(m_file.number(), old.st_mode & ACCESSPERMS);
  }
}

Replacement::~Replacement() {
  if (m_file.is_open()) {
    ::unlink(m_temporary.c_str());
  }
}

void Replacement::append(std::string_view bytes) {
  write_at(m_file, m_size, bytes, m_target);
  m_size += bytes.size();
}

Descriptor Replacement::install() {
  sync(m_file, m_target);
  if (std::rename(m_temporary.c_str(), m_target.c_str()) != 0) {
    throw_file_error("replace", m_target);
  }
  return std::move(m_file);
}

void Replacement::clear_abandoned(const fs::path& target) {
  const std::string prefix = target.filename().string().append(temporary_mark);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_of(target))) {
    const std::string name = entry.path().filename();
    if (name.starts_with(prefix) && name.size() == prefix.size() + temporary_tag_length) {
      ::unlink(entry.path().c_str());
    }
  }
}

}  // namespace portune::store
