#include "worker/problems/previewer.hpp"

#include <utility>

#include "core/support/digest.hpp"
#include "core/support/file_io.hpp"

namespace portune::worker {
namespace {

constexpr Seconds longest_request{20};

}  // namespace

Previewer::Previewer(const ProblemBundle& bundle, Language language)
    : m_scratch(unique_name()),
      m_bundle_file(m_scratch.path() / "problem"),
      m_language(language),
      m_child(m_scratch.path(), {.compile_timeout = longest_request}) {
  write_file(m_bundle_file, wire::encode(bundle));
}

std::vector<Geometry> Previewer::preview(std::vector<Values> configurations) {
  m_child.ask(request::Preview{m_bundle_file, m_language, std::move(configurations)});
  return get<reply::Geometries>(reply_or_throw(m_child.await())).geometries;
}

}  // namespace portune::worker
