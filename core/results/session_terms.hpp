// What a session stores so that its results can be applied at other sizes without the problem. It
// goes among the text files, under names in angle brackets.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/problem.hpp"

namespace portune {

struct SessionTerms {
  /// In their declared order.
  std::vector<std::string> size_names;
  /// Stored without the sizes among its constants and without defaults, and if there are very many
  /// values, without those.
  SpaceDefinition space;
};

/// A session keeps its bundle's text files.
void store_terms(const SessionTerms& terms, ProblemBundle& bundle);
/// Nothing for a session that was imported. Throws InputError if they are damaged.
[[nodiscard]] std::optional<SessionTerms> terms_of(const SessionRecord& session);

/// The most that one work-group may have. Zero where unknown.
struct GroupLimits {
  std::int64_t local_bytes = 0;
  std::int64_t items = 0;
};

/// Both take one for each of SessionRecord::devices.
void store_limits(std::span<const GroupLimits> limits, SessionRecord& session);
[[nodiscard]] std::vector<GroupLimits> limits_of(const SessionRecord& session);

/// Says that its size is one of many that are tuned together. Workers then keep their processes and
/// their builds for the next, and in the run no size supersedes another.
void mark_as_one_of_many(ProblemBundle& bundle);
[[nodiscard]] bool is_one_of_many(const ProblemBundle& bundle);
[[nodiscard]] bool is_one_of_many(const SessionRecord& session);

}  // namespace portune
