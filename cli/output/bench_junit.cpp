#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <span>

#include "analysis/failures.hpp"
#include "cli/output/bench_findings.hpp"
#include "cli/output/bench_output.hpp"

namespace portune::cli {
namespace {

using analysis::Comparison;
using analysis::Verdict;

/// Safe in an attribute and between tags. What XML cannot hold at all becomes U+FFFD.
std::string escaped(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string result;
  while (!text.empty()) {
    const auto* end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const bool is_utf8 = code != utf::illegal && code != utf::incomplete;
    const auto length = is_utf8 ? static_cast<std::size_t>(end - text.begin()) : 1;
    if (std::string_view("<>&\"\t\n\r").find(text.front()) != std::string_view::npos) {
      result += fmt::format("&#{};", code);
    } else if (!is_utf8 || code < ' ' || code == 0xFFFE || code == 0xFFFF) {
      result += "\uFFFD";
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return result;
}

struct TestCase {
  std::string problem;
  std::string name;
  /// `failure`, `error` or `skipped`; empty for a pass.
  std::string_view element;
  std::string message;
  std::string details;
};

/// What could not be judged is skipped, since a pass would claim that all is well.
std::string_view element_for(Verdict verdict, bool has_baseline) {
  if (is_failure(verdict)) {
    return "failure";
  }
  const bool passes = verdict == Verdict::steady || verdict == Verdict::faster ||
                      (verdict == Verdict::no_baseline && !has_baseline);
  return passes ? "" : "skipped";
}

TestCase case_of(const Run& run, const Comparison& comparison, bool has_baseline) {
  TestCase test{comparison.problem, comparison.device,
                element_for(comparison.verdict, has_baseline), finding_of(comparison)};
  if (const std::optional<analysis::Standing>& standing = comparison.tonight;
      standing && !standing->winner) {
    test.details = analysis::common_failure(run, standing->problem, standing->device_class);
  }
  return test;
}

std::string case_xml(const TestCase& test) {
  const std::string body = test.element.empty()
                               ? fmt::format("<system-out>{}</system-out>", escaped(test.message))
                               : fmt::format(R"(<{0} message="{1}">{2}</{0}>)", test.element,
                                             escaped(test.message), escaped(test.details));
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n      {}\n    </testcase>\n",
                     escaped(test.problem), escaped(test.name), body);
}

std::string suite_xml(const std::string& name, std::span<const TestCase> tests) {
  const auto count = [&](std::string_view element) {
    return std::ranges::count(tests, element, &TestCase::element);
  };
  std::string xml = fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n",
      escaped(name), tests.size(), count("failure"), count("error"), count("skipped"));
  for (const TestCase& test : tests) {
    xml += case_xml(test);
  }
  return xml + "  </testsuite>\n";
}

}  // namespace

std::string night_junit(const orchestrator::NightOutcome& outcome) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
  for (const auto& [baseline, comparisons] : outcome.reviews) {
    std::vector<TestCase> tests;
    tests.reserve(comparisons.size());
    for (const Comparison& comparison : comparisons) {
      tests.push_back(case_of(outcome.writer->run(), comparison, baseline.has_value()));
    }
    xml += suite_xml(baseline ? "against " + *baseline : "tonight", tests);
  }
  std::vector<TestCase> errors;
  errors.reserve(outcome.troubles.size());
  for (const auto& [problem, reason] : outcome.troubles) {
    errors.push_back({problem, "runs", "error", reason});
  }
  if (!errors.empty()) {
    xml += suite_xml("workloads", errors);
  }
  return xml + "</testsuites>\n";
}

}  // namespace portune::cli
