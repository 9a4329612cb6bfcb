#include "worker/program/output_judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/support/text.hpp"
#include "worker/executor/comparison.hpp"
#include "worker/program/text_comparison.hpp"

namespace portune::worker {
namespace {

std::string missing_output(const program::OutputCheck& check) {
  return fmt::format("the run wrote no file '{}'", check.output);
}

Elements elements_in(std::string_view bytes, ElementType type) {
  return {type, std::as_bytes(std::span(bytes))};
}

bool is_all_nan(const program::OutputCheck& check, std::string_view contents) {
  if (!check.type) {
    return has_only_nans(contents);
  }
  const Elements elements = elements_in(contents, *check.type);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!std::isnan(elements.as<double>(i))) {
      return false;
    }
  }
  return elements.size() > 0;
}

std::optional<std::string> compare_output(const program::OutputCheck& check,
                                          std::string_view actual, std::string_view expected) {
  if (actual == expected) {
    return std::nullopt;
  }
  if (!check.type) {
    const std::optional<std::string> difference =
        find_difference(actual, expected, check.tolerance);
    return difference ? std::optional(check.output + ", " + *difference) : std::nullopt;
  }
  if (actual.size() != expected.size()) {
    return fmt::format("{} has {} bytes, expected {}", check.output, actual.size(),
                       expected.size());
  }
  const Buffer buffer{
      .name = check.output, .type = *check.type, .check{.tolerance = check.tolerance}};
  const Elements found = elements_in(actual, buffer.type);
  const Elements right = elements_in(expected, buffer.type);
  return find_mismatch({.buffer = buffer,
                        .actual = found,
                        .initial = found,
                        .expected = right,
                        .slack = slack_for(buffer.check, right)});
}

}  // namespace

OutputJudge::OutputJudge(const program::Outputs& rules) : m_rules(rules) { forget_adopted(); }

bool OutputJudge::is_ready() const {
  return std::ranges::all_of(m_expected, [](const auto& known) { return known.has_value(); });
}

void OutputJudge::adopt(const Outputs& outputs) {
  for (std::size_t i = 0; i < m_expected.size(); ++i) {
    const program::OutputCheck& check = m_rules.checks[i];
    if (check.reference) {
      continue;
    }
    if (!outputs.contains(check.output)) {
      throw ConfigurationFailure(Status::wrong_result, missing_output(check));
    }
    const std::string& right = m_expected[i].emplace(comparable(check, outputs.at(check.output)));
    if (check.type && right.size() % size_of(*check.type) != 0) {
      throw ConfigurationFailure(Status::wrong_result,
                                 fmt::format("the {} bytes of {} are no whole number of elements",
                                             right.size(), check.output));
    }
    if (is_all_nan(check, right)) {
      throw ConfigurationFailure(Status::wrong_result, check.output + " has only NaNs");
    }
  }
}

void OutputJudge::forget_adopted() {
  m_expected.clear();
  for (const program::OutputCheck& check : m_rules.checks) {
    m_expected.push_back(check.reference ? std::optional(comparable(check, check.reference->bytes))
                                         : std::nullopt);
  }
}

std::vector<std::string> OutputJudge::notes() const {
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < m_expected.size(); ++i) {
    const program::OutputCheck& check = m_rules.checks[i];
    const std::optional<std::string>& right = m_expected[i];
    if (right && (check.type ? right->empty() : !find_difference(*right, "", {}))) {
      notes.push_back(check.place.locate(fmt::format(
          "{} holds no result to compare, so a wrong configuration could pass", check.output)));
    }
  }
  return notes;
}

std::optional<std::string> OutputJudge::find_fault(const Outputs& outputs) const {
  for (std::size_t i = 0; i < m_expected.size(); ++i) {
    const program::OutputCheck& check = m_rules.checks[i];
    const auto output = outputs.find(check.output);
    if (output == outputs.end()) {
      return missing_output(check);
    }
    if (!m_expected[i]) {
      continue;
    }
    if (auto fault = compare_output(check, comparable(check, output->second), *m_expected[i])) {
      return fault;
    }
  }
  return std::nullopt;
}

std::string OutputJudge::comparable(const program::OutputCheck& check,
                                    std::string_view output) const {
  std::string text(output);
  if (check.type) {
    return text;
  }
  // Blanks keep the lines and their numbers as they are.
  const auto blank = [&](std::size_t begin, std::size_t end) {
    std::ranges::fill(std::span(text).subspan(begin, end - begin), ' ');
  };
  const auto start_of = [&](const program::Pattern::Match& match) {
    return static_cast<std::size_t>(match.whole.data() - output.data());
  };
  blank(0, output.size() - without_byte_order_mark(output).size());
  for (const program::Reading* reading : m_rules.readings()) {
    if (reading->output == check.output) {
      for (const program::Pattern::Match& match : reading->pattern.matches_in(output)) {
        blank(start_of(match), start_of(match) + match.whole.size());
      }
    }
  }
  for (const program::Pattern& pattern : check.ignored_lines) {
    for (const program::Pattern::Match& match : pattern.matches_in(output)) {
      const std::size_t start = start_of(match);
      blank(output.substr(0, start).find_last_of("\r\n") + 1,
            std::min(output.find_first_of("\r\n", start), output.size()));
    }
  }
  return text;
}

}  // namespace portune::worker
