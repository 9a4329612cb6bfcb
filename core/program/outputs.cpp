#include "core/program/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/metrics/definitions.hpp"
#include "core/program/keys.hpp"
#include "core/program/recipe.hpp"
#include "core/support/digest.hpp"
#include "core/t1/formula.hpp"
#include "core/t1/output.hpp"
#include "core/t1/source_text.hpp"
#include "core/workload/element.hpp"

namespace portune::program {
namespace {

std::string output_named_in(const t1::Node& object) {
  const std::optional<t1::Node> name = object.find("Output");
  const std::optional<std::string> path = inner_path(name ? name->text() : standard_output);
  if (!path) {
    name->fail("expected stdout, stderr, or a relative path that stays in the working folder");
  }
  return *path;
}

Reading read_reading(const t1::Node& object) {
  const t1::Node text = object.at("Pattern");
  const Pattern pattern(text);
  if (pattern.group_count() != 1) {
    text.fail(fmt::format("it has {} groups, and needs one, around the number: 'time: (\\S+)'",
                          pattern.group_count()));
  }
  return {text.place(), output_named_in(object), pattern};
}

TimeReading read_time(const t1::Node& object) {
  reject_other_keys(object, {"Pattern", "Unit", "Output"});
  return {read_reading(object),
          object.at("Unit").choice<double>({{"s", 1e3}, {"ms", 1}, {"us", 1e-3}, {"ns", 1e-6}})};
}

CounterReading read_counter(const t1::Node& object, std::span<const CounterReading> earlier) {
  reject_other_keys(object, {"Name", "Pattern", "Unit", "Output"});
  const t1::Node name = object.at("Name");
  if (!t1::is_identifier(name.text())) {
    name.fail(fmt::format("'{}' is not an identifier", name.text()));
  }
  if (const std::optional<std::string> objection = objection_to_metric_name(name.text())) {
    name.fail(*objection);
  }
  if (std::ranges::count(earlier, name.text(), &CounterReading::name) > 0) {
    name.fail(fmt::format("the name '{}' is taken", name.text()));
  }
  const std::optional<t1::Node> unit = object.find("Unit");
  return {read_reading(object), name.text(), unit ? unit->text() : ""};
}

std::optional<ElementType> read_format(const t1::Node& format) {
  using enum ElementType;
  return format.choice<std::optional<ElementType>>({{"text", std::nullopt},
                                                    {"bytes", uint8},
                                                    {"float", float32},
                                                    {"double", float64},
                                                    {"half", float16},
                                                    {"int8", int8},
                                                    {"int16", int16},
                                                    {"int32", int32},
                                                    {"int64", int64},
                                                    {"uint8", uint8},
                                                    {"uint16", uint16},
                                                    {"uint32", uint32},
                                                    {"uint64", uint64}});
}

OutputCheck read_output_check(const t1::Node& object, const Scope& constants, t1::Files& files) {
  reject_other_keys(object, {"Output", "Format", "Tolerance", "Ignore", "Reference"});
  OutputCheck check{object.place(), output_named_in(object)};
  if (const std::optional<t1::Node> format = object.find("Format")) {
    check.type = read_format(*format);
  }
  if (const std::optional<t1::Node> tolerance = object.find("Tolerance")) {
    check.tolerance = t1::read_tolerance(*tolerance, constants);
  }
  for (const t1::Node& pattern : all_of_key(object, "Ignore")) {
    if (check.type) {
      pattern.fail("only text has lines to ignore");
    }
    check.ignored_lines.emplace_back(pattern);
  }
  if (const std::optional<t1::Node> name = object.find("Reference")) {
    const std::size_t bytes = check.reference.emplace(files.data(*name)).bytes.size();
    if (check.type && bytes % size_of(*check.type) != 0) {
      name->fail(fmt::format("its {} bytes are no whole number of elements", bytes));
    }
  }
  return check;
}

}  // namespace

std::vector<const Reading*> Outputs::readings() const {
  std::vector<const Reading*> all;
  if (time) {
    all.push_back(&*time);
  }
  for (const CounterReading& counter : counters) {
    all.push_back(&counter);
  }
  return all;
}

std::vector<std::string> output_keys() {
  return {"Time", "Counters", "Check", "WrongResultStatus"};
}

Outputs read_outputs(const t1::Node& object, const Scope& constants, t1::Files& files) {
  Outputs outputs;
  if (const std::optional<t1::Node> time = object.find("Time")) {
    outputs.time = read_time(*time);
  }
  for (const t1::Node& counter : all_of_key(object, "Counters")) {
    outputs.counters.push_back(read_counter(counter, outputs.counters));
  }
  for (const t1::Node& check : all_of_key(object, "Check")) {
    outputs.checks.push_back(read_output_check(check, constants, files));
  }
  if (!object.find("Check")) {
    outputs.checks.push_back({object.place(), standard_output});
  }
  constexpr std::size_t highest_status = 255;
  for (const t1::Node& status : all_of_key(object, "WrongResultStatus")) {
    outputs.wrong_statuses.push_back(
        static_cast<int>(t1::Formula(status, constants).count(highest_status)));
  }

  std::string meaning;
  for (const std::string& key : output_keys()) {
    const std::optional<t1::Node> node = object.find(key);
    meaning += (node ? node->json_text() : "") + '\n';
  }
  for (const OutputCheck& check : outputs.checks) {
    meaning += check.reference ? check.reference->digest : "";
  }
  outputs.digest = digest(meaning);
  return outputs;
}

}  // namespace portune::program
