// The compiler's role: does ahead of time all the compiling that a configuration will need.
#pragma once

#include <memory>
#include <vector>

#include "worker/executor/builder.hpp"
#include "worker/executor/site.hpp"
#include "worker/protocol.hpp"

namespace portune::worker {

class Compiler {
 public:
  explicit Compiler(const Site& site) : m_site(site), m_builder(site) {}

  [[nodiscard]] Reply serve(const request::Compile& request);

 private:
  /// Makes a runtime that compiles at launch do so now, into its cache, by launching the least
  /// that it can on buffers that hold nothing. What the kernels then do means nothing.
  void rehearse(const std::vector<Launch>& launches, const BuiltPrograms& programs);

  const Site& m_site;
  Builder m_builder;
  std::vector<std::unique_ptr<Memory>> m_blanks;
};

}  // namespace portune::worker
