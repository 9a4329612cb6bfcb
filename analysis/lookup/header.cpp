#include "analysis/lookup/header.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "analysis/lookup/c_text.hpp"
#include "analysis/lookup/problem_code.hpp"
#include "answer.h.hpp"
#include "choice.h.hpp"
#include "core/error.hpp"
#include "core/expression/lexer.hpp"
#include "core/support/digest.hpp"
#include "core/support/text.hpp"
#include "devices.h.hpp"
#include "names.h.hpp"
#include "terms.h.hpp"

namespace portune::analysis::lookup {
namespace {

constexpr std::string_view header_pattern =
    R"(/* Tuned configurations, written by `portune export --format header`. For C99 and C++11.
 *
 * Each problem's `lookup` takes a device's name, as OpenCL or CUDA gives it, and the sizes. It
 * returns the configuration, or NULL if none is known that could run there. `answer` may be NULL;
 * otherwise it gets the build options, and how the device and the sizes were matched.
 * `lookup_class` also takes "opencl", "cuda" or NULL, and the compute units or 0, which tell apart
 * devices of one name. Nothing is allocated or changed, so any thread may call them. */
#ifndef PORTUNE_HEADER_{identity}
#define PORTUNE_HEADER_{identity}

#include <stddef.h>
#include <stdint.h>

{answer}
#ifndef PORTUNE_HEADER_FUNCTION
#ifdef __GNUC__
#define PORTUNE_HEADER_FUNCTION static inline __attribute__((unused))
#else
#define PORTUNE_HEADER_FUNCTION static inline
#endif
#endif
{declarations}
/* The rest is no concern of callers. Headers that have the same rule share it. */

#ifndef PORTUNE_RULE_{rule_identity}
#define PORTUNE_RULE_{rule_identity}
{rule}
#endif
{definitions}
#endif
)";

std::string short_digest(std::string_view text) {
  constexpr std::size_t length = 8;
  return digest(text).substr(0, length);
}

/// Without the lines that only our own build and linter need.
std::string self_contained(std::string_view source) {
  std::string text;
  for (const std::string_view line : split(source, '\n')) {
    const bool is_ours = line.starts_with("#pragma") || line.starts_with("#include") ||
                         line.starts_with("/* NOLINT");
    if (!is_ours && !(line.empty() && text.ends_with("\n\n"))) {
      text.append(line) += '\n';
    }
  }
  return text.substr(0, text.find_last_not_of('\n') + 1) + '\n';
}

}  // namespace

std::string header_of(std::span<const Table> tables, std::string_view prefix) {
  if (!expression::is_identifier(prefix)) {
    throw InputError(fmt::format(
        "--prefix '{}' must be letters, digits and underscores, with no digit first", prefix));
  }
  std::string rule =
      self_contained(fmt::format("\n{}\n{}\n{}\n{}", names_h, devices_h, terms_h, choice_h));
  // Named by its text, so that headers from different releases can stand side by side.
  const std::string rule_identity = short_digest(rule);
  const std::string rule_stem = "portune_" + rule_identity;
  boost::replace_all(rule, "portune_rule", rule_stem);

  Identifiers stems;
  std::string declarations;
  std::string definitions;
  for (const Table& table : tables) {
    const ProblemCode code = code_of(
        table, stems.distinct(fmt::format("{}_{}", prefix, c_word(table.subject.name))), rule_stem);
    declarations += code.declarations;
    definitions += code.definitions;
  }
  return fmt::format(header_pattern, fmt::arg("identity", short_digest(declarations + definitions)),
                     fmt::arg("answer", self_contained(answer_h)),
                     fmt::arg("declarations", declarations), fmt::arg("rule", rule),
                     fmt::arg("rule_identity", rule_identity),
                     fmt::arg("definitions", definitions));
}

}  // namespace portune::analysis::lookup
