#include "analysis/two_stage/variation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/sizes/sizes.hpp"
#include "core/support/text.hpp"

namespace portune::analysis::two_stage {
namespace {

constexpr std::uint64_t most_launches = 100'000;

/// Several may stand in one argument, apart by spaces or commas.
std::vector<Parameter> assignments_in(std::span<const std::string> pins) {
  std::vector<Parameter> assignments;
  for (std::string pin : pins) {
    std::ranges::replace(pin, ' ', ',');
    const std::size_t before = assignments.size();
    for (std::string_view word : split(pin, ',')) {
      if (const std::size_t equals = word.find('='); equals != std::string_view::npos) {
        assignments.push_back({.name = std::string(word.substr(0, equals))});
        word.remove_prefix(equals + 1);
      }
      if (assignments.size() > before && !word.empty()) {
        assignments.back().values.push_back(value_from(word));
      }
    }
    if (assignments.size() == before ||
        std::ranges::any_of(assignments, [](const Parameter& one) { return one.values.empty(); })) {
      throw InputError(fmt::format("--set: '{}' is not of the form name=value", pin));
    }
  }
  return assignments;
}

/// A failure at one size is held against every size, but not against another configuration.
void change(Case& one, const Layout::Column& column, const Value& value) {
  auto setting = std::ranges::find(one.settings, column.name, &Setting::name);
  if (setting == one.settings.end()) {
    setting = one.settings.insert(setting, {column.name, column.usual.value_or(value)});
  }
  if (setting->value == value ||
      (number_in(value) && number_in(value) == number_in(setting->value))) {
    return;
  }
  setting->value = value;
  one.status = column.role == Role::size ? one.status : Status::ok;
  std::erase_if(one.facts,
                [](const auto& fact) { return fact_named(fact.first)->origin != Origin::device; });
}

void resize(Case& one, const Layout& layout, const std::vector<std::string>& requests) {
  // A run keeps its sizes by name, and not in the order in which the problem declares them.
  if (std::ranges::count(one.settings, true, &Setting::is_size) > 1 &&
      std::ranges::any_of(requests, [](const std::string& request) {
        return request.find('=') == std::string::npos;
      })) {
    throw InputError(
        fmt::format("--size: write name=value for the sizes of {} ({}), or give the "
                    "problem itself in place of its results",
                    one.problem, fmt::join(layout.names(Role::size), ", ")));
  }
  // No request can give this, so it marks the sizes that none has touched.
  constexpr std::int64_t untouched = -1;
  std::vector<Size> sizes;
  for (const std::string& name : layout.names(Role::size)) {
    sizes.push_back({.name = name, .value = untouched});
  }
  SizeRequests resolver(requests);
  resolver.apply(sizes, {});
  for (const Size& size : resolver.resolved()) {
    if (size.value != untouched) {
      change(one, {.name = size.name, .role = Role::size}, size.value);
    }
  }
}

std::vector<Case> with_each_value(std::span<const Case> cases, const Model& model,
                                  const Parameter& assignment) {
  check_launch_count(cases.size() * assignment.values.size());
  std::vector<Case> all;
  for (const Case& one : cases) {
    const Layout& layout = *model.layout_of(one.problem);
    const auto column = std::ranges::find(layout.columns, assignment.name, &Layout::Column::name);
    if (column == layout.columns.end()) {
      std::vector<std::string> names = layout.names(Role::block);
      std::ranges::copy(layout.names(Role::parameter), std::back_inserter(names));
      throw InputError(fmt::format("--set: {} has no parameter '{}'{}", one.problem,
                                   assignment.name, suggestion(assignment.name, names)));
    }
    for (const Value& value : assignment.values) {
      if (column->role != Role::parameter && !(number_in(value) > 0)) {
        throw InputError(fmt::format("--set: {} must be a positive number, not '{}'", column->name,
                                     to_text(value)));
      }
      change(all.emplace_back(one), *column, value);
    }
  }
  return all;
}

/// Of cases that have become the same, one that has failed or still has its facts stands for all.
std::vector<Case> without_repeats(std::vector<Case> cases) {
  const auto worth = [](const Case& one) {
    return std::pair(one.status != Status::ok, one.facts.size());
  };
  std::map<std::vector<Value>, std::size_t> places;
  std::vector<Case> distinct;
  for (Case& one : cases) {
    std::vector<Value> key = {one.problem, one.device};
    for (const Setting& setting : one.settings) {
      key.push_back(setting.value);
    }
    const auto [place, is_new] = places.try_emplace(std::move(key), distinct.size());
    if (is_new) {
      distinct.push_back(std::move(one));
    } else if (worth(one) > worth(distinct[place->second])) {
      distinct[place->second] = std::move(one);
    }
  }
  return distinct;
}

}  // namespace

void check_launch_count(std::uint64_t count) {
  if (count > most_launches) {
    throw InputError(
        fmt::format("that is more than the limit of {} launches; ask for fewer with --set, "
                    "--problem or --device",
                    most_launches));
  }
}

std::vector<Case> varied(const Model& model, std::vector<Case> cases,
                         const std::vector<std::string>& size_requests,
                         std::span<const std::string> pins) {
  if (size_requests.empty() && pins.empty()) {
    return cases;
  }
  for (Case& one : cases) {
    const Layout* layout = model.layout_of(one.problem);
    if (layout == nullptr) {
      throw InputError(fmt::format(
          "--size and --set need a problem that the model was trained on, and {} is none",
          one.problem));
    }
    // The others follow from these, and would keep cases apart that have become the same.
    std::erase_if(one.settings, [&](const Setting& setting) {
      return std::ranges::count(layout->columns, setting.name, &Layout::Column::name) == 0;
    });
    resize(one, *layout, size_requests);
  }
  cases = without_repeats(std::move(cases));
  for (const Parameter& assignment : assignments_in(pins)) {
    cases = without_repeats(with_each_value(cases, model, assignment));
  }
  return cases;
}

}  // namespace portune::analysis::two_stage
