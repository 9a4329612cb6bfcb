#include "core/t1/signature/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/space/space.hpp"
#include "core/t1/signature/signature.hpp"
#include "portune/random.hpp"

namespace portune::t1::signature {
namespace {

/// A larger space is sampled. If all of these mismatch, no search would find much else.
constexpr std::uint64_t most_inspections = 1000;

Findings findings_at(const Inspection& inspect, const SpaceDefinition& space,
                     const Values& values) {
  try {
    return inspect(Configuration(space.parameters, values));
  } catch (const InputError&) {
    // A launch size that cannot be worked out fails just that configuration, when its turn comes.
    return {};
  }
}

void require_one_match(const SpaceDefinition& definition, const Inspection& inspect) {
  const Space space(definition);
  std::optional<std::string> first;
  for (std::uint64_t i = 0; i < std::min(space.size(), most_inspections); ++i) {
    const PointIndex point = space.size() > most_inspections ? random_bits(0, i) % space.size() : i;
    const Findings findings = findings_at(inspect, definition, space.at(point));
    if (!findings.mismatch) {
      return;
    }
    first = first.value_or(*findings.mismatch);
  }
  if (first) {
    throw InputError(*first);
  }
}

}  // namespace

CallCheck::CallCheck(const Source& source, std::vector<Passed> arguments)
    : m_place(source.specification.find("Arguments").value_or(source.specification).place()),
      m_language(source.language),
      m_file(source.keys.at("KernelFile").text()),
      m_arguments(std::move(arguments)) {}

Findings CallCheck::findings(const Program& program, const std::string& kernel) const {
  const std::optional<std::vector<Declarator>> parameters =
      parameters_of(program, m_language, kernel);
  if (!parameters) {
    return {};
  }
  return compare(
      {m_place, m_language, fmt::format("kernel '{}' in {}", kernel, m_file), m_arguments},
      *parameters);
}

void inspect_space(const SpaceDefinition& space, const Inspection& inspect, bool may_refuse,
                   Notes& notes) {
  Values defaults;
  for (const Parameter& parameter : space.parameters) {
    defaults.push_back(parameter.default_value.value_or(parameter.values.front()));
  }
  Findings findings = findings_at(inspect, space, defaults);
  if (findings.mismatch && may_refuse) {
    require_one_match(space, inspect);
  }
  std::ranges::move(findings.notes, std::back_inserter(notes));
}

}  // namespace portune::t1::signature
