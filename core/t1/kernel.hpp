// The code that a T1 file names, and how it is built.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/t1/files.hpp"
#include "core/t1/geometry.hpp"
#include "core/t1/includes.hpp"
#include "core/t1/sources.hpp"

namespace portune::t1 {

class Kernel {
 public:
  /// Reads `KernelName`, `KernelFile` and `CompilerOptions`.
  Kernel(const Source& source, std::span<const Parameter> parameters, Files& files, Notes& notes);

  /// The positions of the parameters that may affect the program.
  [[nodiscard]] std::set<std::size_t> parameters_seen(std::span<const Parameter> parameters,
                                                      const Geometry& geometry) const;

  /// Words that this kernel is sure to use, whatever else its file holds.
  [[nodiscard]] Words words_used(std::span<const Parameter> parameters) const;

  /// The launch sizes are those of `launched`, which in a pipeline the source may see only part of.
  [[nodiscard]] Program program(const Configuration& configuration, const Geometry& geometry,
                                std::span<const Value> launched) const;
  [[nodiscard]] std::string name(const Configuration& configuration) const;
  /// For building it outside portune: its options, and Kernel Tuner's macro if it asks for that.
  [[nodiscard]] std::vector<std::string> standalone_options() const;
  /// False only if the compiler cannot meet the word.
  [[nodiscard]] bool may_mention(std::string_view word) const;
  /// The entries "kernel source", "kernel name" and "compiler options".
  [[nodiscard]] Identity identity() const;

 private:
  void read_options(const Node& keys, IncludeSettings& includes, const Files& files, Notes& notes);
  /// Whether the kernel reads one of Kernel Tuner's macros that no parameter supplies.
  [[nodiscard]] bool needs(const std::string& macro) const;
  /// Likewise for `<prefix>x`, `<prefix>y` or `<prefix>z`.
  [[nodiscard]] bool needs_extent(const std::string& prefix) const;
  [[nodiscard]] std::string define_extent(const std::string& prefix, const Extent& extent) const;

  Language m_language;
  std::string m_name;
  std::vector<std::string> m_options;
  Words m_parameters;
  /// Its words include those of the name and the options.
  ExpandedSource m_source;
};

}  // namespace portune::t1
