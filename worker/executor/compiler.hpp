// The compiler's role: does ahead of time all the compiling that a configuration will need.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "worker/executor/build_shelf.hpp"
#include "worker/executor/builder.hpp"
#include "worker/executor/site.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

class Compiler {
 public:
  Compiler(const Site& site, std::optional<BuildShelf> shelf)
      : m_site(site), m_builder(site), m_shelf(std::move(shelf)) {}

  [[nodiscard]] Reply serve(const request::Compile& request);

 private:
  /// Makes a runtime that compiles at launch do so now, into its cache, by launching the least
  /// that it can on buffers that hold nothing. What the kernels then do means nothing.
  void rehearse(const std::vector<Launch>& launches, const BuiltPrograms& programs);

  const Site& m_site;
  Builder m_builder;
  std::optional<BuildShelf> m_shelf;
  std::vector<std::unique_ptr<Memory>> m_blanks;
};

}  // namespace portune::worker
