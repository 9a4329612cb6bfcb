#include "analysis/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "analysis/name_matching.hpp"
#include "analysis/sizes.hpp"
#include "analysis/versions.hpp"
#include "core/error.hpp"
#include "core/results/class_labels.hpp"

namespace portune::analysis {
namespace {

/// One way to tell scopes apart.
class Facet {
 public:
  static Facet problems(const Run& run) {
    return {"problem",
            [&run](const ProblemOnClass& scope) { return problem_label(run, scope.problem); }};
  }

  static Facet devices(const Run& run) {
    return {"device", [labels = class_labels(run.classes())](const ProblemOnClass& scope) {
              return labels[scope.device_class];
            }};
  }

  void narrow(std::vector<ProblemOnClass>& scopes, const std::optional<std::string>& wanted) const {
    if (!wanted) {
      return;
    }
    const std::set<std::string> names =
        names_matching(fmt::format("--{}", m_kind), *wanted, names_in(scopes));
    std::erase_if(scopes,
                  [&](const ProblemOnClass& scope) { return !names.contains(m_name_of(scope)); });
  }

  void require_one(std::span<const ProblemOnClass> scopes) const {
    if (const std::set<std::string> names = names_in(scopes); names.size() > 1) {
      throw InputError(fmt::format("there are {} {}s; choose one with --{}:\n  {}", names.size(),
                                   m_kind, m_kind, fmt::join(names, "\n  ")));
    }
  }

 private:
  using NameOf = std::function<std::string(const ProblemOnClass&)>;

  Facet(std::string_view kind, NameOf name_of) : m_kind(kind), m_name_of(std::move(name_of)) {}

  [[nodiscard]] std::set<std::string> names_in(std::span<const ProblemOnClass> scopes) const {
    std::set<std::string> names;
    std::ranges::transform(scopes, std::inserter(names, names.end()), m_name_of);
    return names;
  }

  std::string_view m_kind;
  NameOf m_name_of;
};

}  // namespace

std::vector<ProblemOnClass> select(const Run& run, const Selection& selection) {
  std::vector<ProblemOnClass> scopes;
  for (const ProblemId problem : current_versions(run)) {
    for (const ClassId device_class : classes_of(run, problem)) {
      scopes.push_back({problem, device_class});
    }
  }
  return narrowed(run, std::move(scopes), selection);
}

std::vector<ProblemOnClass> narrowed(const Run& run, std::vector<ProblemOnClass> scopes,
                                     const Selection& selection) {
  Facet::problems(run).narrow(scopes, selection.problem);
  Facet::devices(run).narrow(scopes, selection.device);
  return scopes;
}

ProblemOnClass select_one(const Run& run, const Selection& selection) {
  const std::vector<ProblemOnClass> scopes = select(run, selection);
  if (scopes.empty()) {
    throw InputError("there are no results");
  }
  Facet::problems(run).require_one(scopes);
  Facet::devices(run).require_one(scopes);
  return scopes.front();
}

}  // namespace portune::analysis
