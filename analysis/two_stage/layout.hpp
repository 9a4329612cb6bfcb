// The part that each of a problem's settings plays.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/two_stage/cases.hpp"

namespace portune::analysis::two_stage {

/// The numbers are stored in files.
enum class Role : std::uint8_t { size = 0, block = 1, parameter = 2 };

inline constexpr std::size_t role_count = 3;

/// The user's word on which settings are sizes, and which give the block size.
struct RoleHints {
  std::vector<std::string> sizes;
  std::vector<std::string> blocks;
};

/// Settings that follow from the others, as the grid usually does, are not among its columns.
struct Layout {
  struct Column {
    std::string name;
    Role role = Role::parameter;
    /// For a case that does not state it.
    std::optional<Value> usual;
  };

  std::string problem;
  std::vector<Column> columns;

  /// From all the cases of one problem. Throws InputError if they have different parameters.
  [[nodiscard]] static Layout of(std::span<const Case* const> cases, const RoleHints& hints = {});

  [[nodiscard]] std::vector<std::string> names(Role role) const;
  /// Whether the setting is one of its columns, or a fact that may follow from them.
  [[nodiscard]] bool accounts_for(const std::string& setting) const;
  /// Throws InputError if the case lacks it and there is no usual one.
  [[nodiscard]] const Value& value(const Case& one, const Column& column) const;
  /// The same for all cases that agree in the settings with those roles.
  [[nodiscard]] std::string key(const Case& one, std::initializer_list<Role> roles) const;
  /// As in `32x8`; empty if no parameter gives the block size.
  [[nodiscard]] std::string block_of(const Case& one) const;
};

}  // namespace portune::analysis::two_stage
