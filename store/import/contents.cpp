#include "store/import/contents.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <array>
#include <memory>
#include <string_view>

#include "core/error.hpp"
#include "core/support/text.hpp"
#include "store/files.hpp"

namespace portune::store {
namespace {

constexpr std::size_t most_mebibytes = 512;

}  // namespace

std::string read_contents(const std::filesystem::path& path) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) {
    throw_file_error("read", path);
  }
  std::string text;
  std::array<char, std::size_t{1} << 16U> piece{};
  while (const std::size_t count = gzfread(piece.data(), 1, piece.size(), file.get())) {
    if (text.size() + count > most_mebibytes << 20U) {
      throw InputError(fmt::format("{} holds more than the limit of {} MiB; split it",
                                   path.string(), most_mebibytes));
    }
    text.append(piece.data(), count);
  }
  int error = Z_OK;
  const char* path_and_cause = gzerror(file.get(), &error);
  if (error != Z_OK) {
    throw InputError(fmt::format("cannot read {}", path_and_cause));
  }
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  return text;
}

}  // namespace portune::store
