#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "store/import/readers.hpp"

namespace portune::store {
namespace {

using t1::Node;
using Members = std::vector<std::pair<std::string, Node>>;

/// What the tuner spent on itself says nothing of a configuration.
constexpr std::array<std::string_view, 3> overheads = {"strategy_time", "framework_time",
                                                       "verification_time"};

Subject subject_of(const Node& header) {
  Subject subject{.problem = text_of(header.find("kernel_name")),
                  .device = text_of(header.find("device_name"))};
  for (const Node& name : header.at("tune_params_keys").items()) {
    subject.parameters.push_back(name.text());
  }
  if (const std::optional<Node> size = header.find("problem_size")) {
    std::size_t dimension = 0;
    for (const Node& extent : size->items_or_self()) {
      // Otherwise it is a formula of the parameters.
      if (const Value value = value_of(extent); std::holds_alternative<std::int64_t>(value)) {
        subject.sizes[fmt::format("problem_size_{}", dimension)] = std::get<std::int64_t>(value);
      }
      ++dimension;
    }
  }
  return subject;
}

/// Removes the parameters from `members`.
Values take_configuration(const Node& entry, const Subject& subject, Members& members) {
  Values configuration;
  for (const std::string& name : subject.parameters) {
    const auto member = std::ranges::find(members, name, &Members::value_type::first);
    if (member == members.end()) {
      entry.fail(fmt::format("the parameter '{}' is missing", name));
    }
    configuration.push_back(value_of(member->second));
    members.erase(member);
  }
  return configuration;
}

/// A failure stands under "__error__", or in older files in place of the objective's value.
Measurement outcome_of(const Members& members) {
  for (const auto& [name, node] : members) {
    if (node.is_text() && (name == "__error__" || node.text().ends_with("Config"))) {
      return Measurement::failure(find_status(node.text()).value_or(Status::runtime_failed),
                                  node.text());
    }
  }
  return {};
}

Measurement measurement_of(const Members& members) {
  Measurement measurement = outcome_of(members);
  for (const auto& [name, node] : members) {
    if (name == "times") {
      measurement.samples_ms = samples_of(node, TimeUnit());
    } else if (name == "time" && node.is_text() && measurement.status == Status::ok) {
      node.fail(fmt::format("'{:.60}' is a text, but no known failure", node.text()));
    } else if (!node.is_number() || std::ranges::count(overheads, name) > 0) {
      continue;
    } else if (name == "time") {
      measurement.time_ms = number_of(node);
    } else if (name == "compile_time") {
      measurement.compile_ms = number_of(node);
    } else if (name == "benchmark_time") {
      measurement.benchmark_ms = number_of(node);
    } else {
      add_counter(measurement, name, "", number_of(node));
    }
  }
  return measurement;
}

}  // namespace

void read_kernel_tuner_cache(const JsonFile& file, Recording& recording) {
  if (const std::optional<std::size_t> line = file.cut_line()) {
    recording.note(
        fmt::format("the cache breaks off in line {}; its whole entries were read", *line));
  }
  if (file.list_key().empty()) {
    return;
  }
  const Subject subject = subject_of(file.header());
  file.for_each_entry([&](const Node& entry) {
    Members members = file.members_in_order(entry);
    Values configuration = take_configuration(entry, subject, members);
    recording.add(subject, std::move(configuration), measurement_of(members));
  });
}

}  // namespace portune::store
