#include "worker/program/work_folder.hpp"

#include <fmt/core.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <csignal>

#include "core/error.hpp"
#include "core/support/file_io.hpp"
#include "core/support/text.hpp"
#include "worker/host/scratch.hpp"

namespace portune::worker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view work_folder_prefix = "program-";
constexpr std::size_t most_product_mebibytes = 1024;

/// A product is one of these, followed by a file's contents or a link's target.
constexpr char file_mark = 'f';
constexpr char link_mark = 'l';
constexpr char folder_mark = 'd';

/// Any of them may be a script.
void write_executable(const fs::path& file, std::string_view contents) {
  fs::create_directories(file.parent_path());
  write_file(file, contents);
  fs::permissions(file, fs::perms::owner_all);
}

void restore_product(const fs::path& path, std::string_view product) {
  if (product.front() == file_mark) {
    write_executable(path, product.substr(1));
  } else if (product.front() == link_mark) {
    fs::create_symlink(product.substr(1), path);
  } else {
    fs::create_directories(path);
  }
}

}  // namespace

WorkFolder::WorkFolder(const fs::path& scratch, const program::PlainFiles& files,
                       const std::map<std::string, std::string>& sources, const Binaries& products)
    : m_root(fs::absolute(scratch) / fmt::format("{}{}", work_folder_prefix, getpid())),
      m_given(sources.begin(), sources.end()) {
  for (const auto& [name, file] : files) {
    m_given.emplace(name, file.bytes);
  }
  remove_tree(m_root);
  // Not the scratch folder itself, if it has gone.
  fs::create_directory(m_root);
  fs::create_directory(path());
  fs::create_directory(m_root / "tmp");
  for (const auto& [name, contents] : m_given) {
    if (!products.contains(name)) {
      write_executable(path() / name, contents);
    }
  }
  for (const auto& [name, product] : products) {
    restore_product(path() / name, product);
  }
}

WorkFolder::~WorkFolder() { remove_tree(m_root); }

program::Variables WorkFolder::variables() const {
  return {{"PWD", path()}, {"TMPDIR", m_root / "tmp"}};
}

Binaries WorkFolder::products() const {
  Binaries products;
  std::uintmax_t bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path())) {
    const std::string name = entry.path().lexically_relative(path());
    if (entry.is_symlink()) {
      products[name] = link_mark + fs::read_symlink(entry).string();
    } else if (entry.is_directory()) {
      products[name] = folder_mark;
    } else if (entry.is_regular_file()) {
      const auto given = m_given.find(name);
      if (given != m_given.end() && given->second.size() == entry.file_size() &&
          given->second == read_file(entry)) {
        continue;
      }
      if (bytes += entry.file_size(); bytes > most_product_mebibytes << 20U) {
        throw ConfigurationFailure(
            Status::compile_failed,
            fmt::format("the build left more than {} MiB of files", most_product_mebibytes));
      }
      products[name] = file_mark + read_file(entry);
    }
  }
  return products;
}

void prepare_work_folders(const fs::path& scratch) {
  if (struct statvfs volume{};
      statvfs(scratch.c_str(), &volume) == 0 && (volume.f_flag & ST_NOEXEC) != 0) {
    throw SystemError(
        fmt::format("programs may not run in {}; set TMPDIR to a folder where they may",
                    scratch.parent_path().string()));
  }
  for (const fs::path& folder : fs::directory_iterator(scratch)) {
    if (const std::string name = folder.filename(); name.starts_with(work_folder_prefix)) {
      const auto owner = parse_number<pid_t>(name.substr(work_folder_prefix.size()));
      if (owner && kill(*owner, 0) != 0) {
        remove_tree(folder);
      }
    }
  }
}

}  // namespace portune::worker
