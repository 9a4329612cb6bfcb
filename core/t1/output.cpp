#include "core/t1/output.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace portune::t1 {
namespace {

/// KTT's default threshold, and the difference that its relative comparison always allows.
constexpr double ktt_threshold = 1e-4;

enum class ValidationMethod : std::uint8_t { each_absolute, each_relative, total_absolute };

/// An output's argument and its reference, read as one object.
struct CheckKeys {
  const Node& argument;
  const std::optional<Node>& reference;

  [[nodiscard]] std::optional<Node> find(std::string_view key) const {
    std::optional<Node> on_argument = argument.find(key);
    std::optional<Node> on_reference = reference ? reference->find(key) : std::nullopt;
    if (on_argument && on_reference) {
      on_reference->fail("this is already given at " + on_argument->place().path);
    }
    return on_argument ? on_argument : on_reference;
  }
};

std::optional<double> read_margin(const std::optional<Node>& node, const Scope& scope) {
  if (!node) {
    return std::nullopt;
  }
  const auto margin = static_cast<double>(Formula(*node, scope).number());
  if (!std::isfinite(margin) || margin < 0) {
    node->fail("a tolerance must be finite and not negative");
  }
  return margin;
}

Check read_ktt_validation(const CheckKeys& keys, const Scope& scope) {
  const std::optional<Node> method = keys.find("ValidationMethod");
  const std::optional<double> written = read_margin(keys.find("ValidationThreshold"), scope);
  if (!method) {
    return {.tolerance = {.absolute = written}};
  }
  const auto kind = method->choice<ValidationMethod>(
      {{"SideBySideComparison", ValidationMethod::each_absolute},
       {"SideBySideRelativeComparison", ValidationMethod::each_relative},
       {"AbsoluteDifference", ValidationMethod::total_absolute}});
  const double threshold = written.value_or(ktt_threshold);
  if (kind == ValidationMethod::each_relative) {
    return {.tolerance = {.absolute = ktt_threshold, .relative = threshold}};
  }
  return {.comparison = kind == ValidationMethod::total_absolute ? Comparison::total_difference
                                                                 : Comparison::element_wise,
          .tolerance = {.absolute = threshold}};
}

/// Our keys win over KTT's, so that one file can serve both tools.
Check read_check(const CheckKeys& keys, const Scope& scope) {
  Check check = read_ktt_validation(keys, scope);
  check.expected = keys.reference ? Expected::reference : Expected::default_configuration;
  if (const std::optional<Node> comparison = keys.find("Comparison")) {
    check.comparison = comparison->choice<Comparison>({{"ElementWise", Comparison::element_wise},
                                                       {"Sum", Comparison::sum},
                                                       {"Sorted", Comparison::sorted},
                                                       {"Ignore", Comparison::ignore}});
  }
  if (const std::optional<Node> tolerance = keys.find("Tolerance")) {
    check.tolerance = read_tolerance(*tolerance, scope);
  }
  return check;
}

std::string margin_text(const std::optional<double>& margin) {
  return margin ? number_text(*margin) : "default";
}

}  // namespace

Tolerance read_tolerance(const Node& object, const Scope& scope) {
  object.reject_misspelt_keys({"Absolute", "Relative"});
  const Tolerance tolerance{.absolute = read_margin(object.find("Absolute"), scope),
                            .relative = read_margin(object.find("Relative"), scope)};
  if (!tolerance.absolute && !tolerance.relative) {
    object.fail("expected the key 'Absolute', 'Relative' or both");
  }
  return tolerance;
}

std::vector<std::string> check_keys() {
  return {"Comparison", "Tolerance", "CheckedRange", "ValidationMethod", "ValidationThreshold"};
}

Output::Output(const Node& argument, const std::optional<Node>& reference, FillTarget target,
               const Scope& scope, Files& files)
    : m_target(std::move(target)) {
  const CheckKeys keys{argument, reference};
  const Scope constants{.constants = scope.constants, .lists = scope.lists};
  m_check = read_check(keys, constants);
  if (const std::optional<Node> range = keys.find("CheckedRange")) {
    read_range(*range, scope);
  }
  if (reference) {
    read_reference(*reference, constants, files);
  }
}

std::optional<Range> Output::checked_range(std::span<const Value> configuration) const {
  if (!m_bounds) {
    return std::nullopt;
  }
  const Range range{m_bounds->begin.integer(configuration), m_bounds->end.integer(configuration)};
  if (range.begin < 0 || range.begin >= range.end || std::cmp_greater(range.end, m_target.size)) {
    m_bounds->place.fail(fmt::format("[{}, {}) is empty or not within the {} elements", range.begin,
                                     range.end, m_target.size));
  }
  const auto lanes = static_cast<std::int64_t>(m_target.type.lanes);
  return Range{range.begin * lanes, range.end * lanes};
}

std::string Output::check_meaning() const {
  return fmt::format(
      "{} {} {} {}", static_cast<int>(m_check.comparison), margin_text(m_check.tolerance.absolute),
      margin_text(m_check.tolerance.relative),
      m_bounds ? m_bounds->begin.meaning() + " to " + m_bounds->end.meaning() : "all");
}

void Output::read_range(const Node& range, const Scope& scope) {
  range.reject_misspelt_keys({"Begin", "End"});
  const std::optional<Node> begin = range.find("Begin");
  const Bounds& bounds = m_bounds.emplace(
      Bounds{.place = range.place(),
             .begin = begin ? Formula(*begin, scope) : Formula("0", {}, range.place()),
             .end = Formula(range.at("End"), scope)});
  if (bounds.begin.is_constant() && bounds.end.is_constant()) {
    // A fault that every configuration would meet is the file's.
    static_cast<void>(checked_range({}));
  }
}

void Output::read_reference(const Node& reference, const Scope& scope, Files& files) {
  const std::optional<Node> total = reference.find("Total");
  if (!total) {
    if (!reference.find("FillType") && !reference.find("FillValue")) {
      reference.fail("the key 'FillType' is missing");
    }
    m_reference.emplace(reference, m_target, scope, files);
  } else if (m_check.comparison != Comparison::sum) {
    total->fail("a total needs the Comparison 'Sum'");
  } else if (reference.find("FillType")) {
    total->fail("a reference has either a Total or a FillType");
  } else {
    m_reference.emplace(Formula(*total, scope), m_target);
  }
}

}  // namespace portune::t1
