// The languages that a T1 file has its kernel in.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/t1/node.hpp"
#include "portune/workload.hpp"

namespace portune::t1 {

/// Where the keys that describe the kernel in one language are.
struct Source {
  Language language = Language::opencl;
  /// `specification` itself, or an entry of its `OtherLanguages`.
  Node keys;
  /// The kernel's, or in a pipeline, one launch's.
  Node specification;

  /// For a key that an entry may leave to the specification.
  [[nodiscard]] std::optional<Node> find_shared(std::string_view key) const;
};

/// The specification's own comes first.
[[nodiscard]] std::vector<Source> read_sources(const Node& specification);

}  // namespace portune::t1
