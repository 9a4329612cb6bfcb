// `--size` arguments that stand for many sizes: lists, files and ranges. See docs/shapes.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace portune {

inline constexpr std::size_t most_listed_sizes = 2000;

struct SizeListOptions {
  /// How many sizes to draw from the ranges. With more, the first ones stay the same.
  std::optional<std::uint64_t> draws;
  std::uint64_t seed = 0;
  /// Python text over the sizes that are assigned by name. Those that fail it are left out.
  std::optional<std::string> filter;
};

struct ListedSize {
  /// As `--size` takes them for one size.
  std::vector<std::string> requests;
  /// For messages, if it comes from a file: "shapes.txt:3".
  std::string place;
  bool is_drawn = false;
};

/// False if the arguments can only mean one size.
[[nodiscard]] bool is_size_list(std::span<const std::string> arguments);

/// Every combination of one entry from each argument, and then those that are drawn. Throws
/// InputError for faulty syntax, and if there are none or more than `most_listed_sizes`.
[[nodiscard]] std::vector<ListedSize> list_sizes(std::span<const std::string> arguments,
                                                 const SizeListOptions& options = {});

}  // namespace portune
