#include "analysis/two_stage/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "analysis/two_stage/vocabulary.hpp"
#include "core/counters/launch_counter_names.hpp"
#include "core/error.hpp"
#include "core/workload/padding.hpp"

namespace portune::analysis::two_stage {
namespace {

using Cases = std::span<const Case* const>;

/// 1, 1.0 and True are the same, as they are to a kernel.
std::string comparable(const Value& value) {
  const std::optional<double> number = number_in(value);
  return number ? fmt::format("{}", *number) : to_text(value);
}

bool may_be_derived(std::string_view setting) {
  return names_a_grid_size(setting) || fact_named(setting);
}

std::vector<Layout::Column> all_columns(Cases cases) {
  std::vector<Layout::Column> columns;
  for (const Case* one : cases) {
    for (const auto& [name, value, is_size] : one->settings) {
      const auto known = std::ranges::find(columns, name, &Layout::Column::name);
      if (known == columns.end()) {
        columns.push_back({name, is_size ? Role::size : Role::parameter, value});
      } else if (known->usual && known->usual != value) {
        known->usual.reset();
      }
    }
  }
  for (Layout::Column& column : columns) {
    if (column.name == padding_parameter) {
      column.usual = std::int64_t{0};
    } else if (!std::ranges::all_of(cases,
                                    [&](const Case* one) { return one->find(column.name); })) {
      throw InputError(fmt::format(
          "only some results of {} have '{}'; train on them apart, or name them apart with "
          "`portune import --as-problem`",
          cases.front()->problem, column.name));
    }
  }
  return columns;
}

/// Whether all cases on a device that agree in the layout's settings agree in this one too.
bool follows_from(const Layout& layout, Cases cases, const std::string& setting) {
  std::map<std::string, const Value*> values;
  return std::ranges::all_of(cases, [&](const Case* one) {
    const std::string key =
        layout.key(*one, {Role::size, Role::block, Role::parameter}) + one->device;
    return *values.try_emplace(key, one->find(setting)).first->second == *one->find(setting);
  });
}

/// Whether the column is the block's extent along one axis in every launch whose shape is recorded.
bool is_launched_as_block(const Layout& layout, Cases cases, const Layout::Column& column) {
  const std::array axes = {counted::group_x, counted::group_y, counted::group_z};
  return std::ranges::any_of(axes, [&](std::string_view axis) {
    std::optional<bool> always;
    for (const Case* one : cases) {
      if (const auto extent = one->facts.find(std::string(axis)); extent != one->facts.end()) {
        always = always.value_or(true) && number_in(layout.value(*one, column)) == extent->second;
      }
    }
    return always.value_or(false);
  });
}

Role role_of(const Layout& layout, Cases cases, const Layout::Column& column,
             const RoleHints& hints) {
  const auto is_among = [&](const std::vector<std::string>& names) {
    return std::ranges::count(names, column.name) > 0;
  };
  const bool is_numeric = std::ranges::all_of(
      cases, [&](const Case* one) { return number_in(layout.value(*one, column)).has_value(); });
  if (!is_numeric) {
    if (is_among(hints.sizes) || is_among(hints.blocks)) {
      throw InputError(fmt::format("'{}' of {} is not always a number, so it is no size",
                                   column.name, layout.problem));
    }
    return Role::parameter;
  }
  if (is_among(hints.blocks)) {
    return Role::block;
  }
  const bool guesses_sizes = hints.sizes.empty() && layout.names(Role::size).empty();
  if (column.role == Role::size || is_among(hints.sizes) ||
      (guesses_sizes && names_a_size(column.name))) {
    return Role::size;
  }
  // A constant can equal a launch's extent by chance.
  const bool is_block = names_a_block_size(column.name) ||
                        (!column.usual && is_launched_as_block(layout, cases, column));
  return hints.blocks.empty() && is_block ? Role::block : Role::parameter;
}

}  // namespace

Layout Layout::of(Cases cases, const RoleHints& hints) {
  const Layout all{.problem = cases.front()->problem, .columns = all_columns(cases)};
  Layout layout{.problem = all.problem};
  std::vector<Column> maybe_derived;
  for (Column column : all.columns) {
    column.role = role_of(all, cases, column, hints);
    const bool is_fact = column.role == Role::parameter && may_be_derived(column.name);
    (is_fact ? maybe_derived : layout.columns).push_back(std::move(column));
  }
  for (const Column& column : maybe_derived) {
    if (!follows_from(layout, cases, column.name)) {
      layout.columns.push_back(column);
    }
  }
  return layout;
}

std::vector<std::string> Layout::names(Role role) const {
  std::vector<std::string> found;
  for (const Column& column : columns) {
    if (column.role == role) {
      found.push_back(column.name);
    }
  }
  return found;
}

bool Layout::accounts_for(const std::string& setting) const {
  return std::ranges::count(columns, setting, &Column::name) > 0 || may_be_derived(setting);
}

const Value& Layout::value(const Case& one, const Column& column) const {
  if (const Value* stated = one.find(column.name)) {
    return *stated;
  }
  if (!column.usual) {
    throw InputError(
        fmt::format("{} needs a value for '{}', under just that name", problem, column.name));
  }
  return *column.usual;
}

std::string Layout::key(const Case& one, std::initializer_list<Role> roles) const {
  std::string text;
  for (const Column& column : columns) {
    if (std::ranges::count(roles, column.role) > 0) {
      text += comparable(value(one, column)) + ';';
    }
  }
  return text;
}

std::string Layout::block_of(const Case& one) const {
  std::vector<std::string> extents;
  for (const Column& column : columns) {
    if (column.role == Role::block) {
      extents.push_back(to_text(value(one, column)));
    }
  }
  return fmt::format("{}", fmt::join(extents, "x"));
}

}  // namespace portune::analysis::two_stage
