#include "analysis/lookup/subject.hpp"

#include <algorithm>
#include <utility>

#include "analysis/versions.hpp"
#include "core/results/session_terms.hpp"
#include "core/workload/padding.hpp"

namespace portune::analysis::lookup {
namespace {

Subject bare_subject(const ProblemRecord& problem, const std::optional<SessionTerms>& terms) {
  Subject subject{.name = problem.name};
  for (const auto& [name, value] : problem.sizes) {
    subject.size_names.push_back(name);
  }
  for (const std::string& name : problem.parameters) {
    const bool is_launched =
        name == padding_parameter ||
        (terms && std::ranges::any_of(terms->space.parameters, [&](const Parameter& stored) {
           return stored.name == name && stored.binding == Binding::launch;
         }));
    subject.space.parameters.push_back(
        {.name = name, .binding = is_launched ? Binding::launch : Binding::build});
  }
  return subject;
}

/// A workload's code may work its sizes into its conditions and its values. What differs from one
/// size to another then says nothing of a third.
void keep_what_all_sizes_share(Subject& subject, const SessionTerms& current,
                               const std::optional<SessionTerms>& other) {
  if (!other) {
    return;
  }
  const SpaceDefinition& space = other->space;
  subject.has_all_conditions &= space.conditions == current.space.conditions &&
                                std::ranges::equal(space.parameters, current.space.parameters, {},
                                                   &Parameter::values, &Parameter::values);
  std::erase_if(subject.space.conditions, [&](const std::string& condition) {
    return std::ranges::count(space.conditions, condition) == 0;
  });
}

}  // namespace

Subject subject_of(const Run& run, std::span<const ProblemId> versions) {
  const ProblemRecord& problem = run.problems()[versions.back()];
  const SessionRecord& session = latest_session(run, versions.back());
  const std::optional<SessionTerms> terms = terms_of(session);
  Subject subject = bare_subject(problem, terms);
  const auto adopt = [&](const std::vector<std::string>& size_names, const SpaceDefinition& space) {
    if (std::ranges::is_permutation(size_names, subject.size_names)) {
      subject.size_names = size_names;
    }
    subject.space.conditions = space.conditions;
    subject.space.constants = space.constants;
    subject.has_all_conditions = true;
  };
  if (std::optional<t1::Recollection> file = t1::recollect(problem, session)) {
    adopt(file->space.size_names, file->space);
    subject.value_conditions = std::move(file->value_conditions);
    subject.launch_options = std::move(file->launch_options);
  } else if (terms) {
    adopt(terms->size_names, terms->space);
    for (const ProblemId version : versions) {
      keep_what_all_sizes_share(subject, *terms, terms_of(latest_session(run, version)));
    }
  }
  return subject;
}

}  // namespace portune::analysis::lookup
