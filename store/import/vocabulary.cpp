#include "store/import/vocabulary.hpp"

#include <fmt/core.h>

#include <cctype>
#include <map>

#include "core/error.hpp"

namespace portune::store {

std::string keyword(std::string_view text) {
  std::string words;
  bool starts_word = false;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (std::ispunct(code) != 0 || std::isspace(code) != 0) {
      starts_word = !words.empty();
      continue;
    }
    words.append(starts_word ? 1 : 0, '_');
    words += static_cast<char>(std::tolower(code));
    starts_word = false;
  }
  return words;
}

std::optional<Status> find_status(std::string_view name) {
  using enum Status;
  static const std::map<std::string_view, Status> statuses = {
      // Ours.
      {"ok", ok},
      {"invalid", invalid},
      {"compile_failed", compile_failed},
      {"runtime_failed", runtime_failed},
      {"wrong_result", wrong_result},
      {"timeout", timeout},
      // T4's.
      {"correct", ok},
      {"constraints", invalid},
      {"compile", compile_failed},
      {"runtime", runtime_failed},
      {"correctness", wrong_result},
      // Kernel Tuner's.
      {"invalidconfig", invalid},
      {"compilationfailedconfig", compile_failed},
      {"runtimefailedconfig", runtime_failed},
      {"errorconfig", runtime_failed},
      // KTT's.
      {"devicelimitsexceeded", invalid},
      {"compilationfailed", compile_failed},
      {"computationfailed", runtime_failed},
      {"validationfailed", wrong_result},
  };
  const auto found = statuses.find(keyword(name));
  return found == statuses.end() ? std::nullopt : std::optional(found->second);
}

Measurement measurement_with_status(std::string_view name) {
  const std::optional<Status> status = find_status(name);
  if (!status) {
    throw InputError(
        fmt::format("'{:.60}' is not a status; write ok, invalid, compile_failed, runtime_failed, "
                    "wrong_result or timeout",
                    name));
  }
  const bool says_more = status != Status::ok && keyword(name) != to_text(*status);
  return {.status = *status, .reason = std::string(says_more ? name : "")};
}

std::optional<Resource> find_resource(std::string_view name) {
  static const std::map<std::string_view, Resource> resources = {
      {"registers", {"registers", "count"}},
      {"registerscount", {"registers", "count"}},
      {"localmemorysize", {"local_memory_bytes", "B"}},
      {"privatememorysize", {"private_memory_bytes", "B"}},
      {"constantmemorysize", {"constant_memory_bytes", "B"}},
      {"maxworkgroupsize", {"max_work_group_size", "count"}},
      {"maximumworkgroupsize", {"max_work_group_size", "count"}},
  };
  std::string word = keyword(name);
  std::erase(word, '_');
  const auto found = resources.find(word);
  return found == resources.end() ? std::nullopt : std::optional(found->second);
}

std::optional<TimeUnit> TimeUnit::find(std::string_view name) {
  const std::string word = keyword(name);
  if (word == "ns" || word == "nanoseconds") {
    return TimeUnit(1, 1e6);
  }
  if (word == "us" || word == "µs" || word == "microseconds") {
    return TimeUnit(1, 1e3);
  }
  // The benchmark hub's files have the second spelling.
  if (word == "ms" || word == "milliseconds" || word == "miliseconds") {
    return TimeUnit();
  }
  if (word == "s" || word == "seconds") {
    return TimeUnit(1e3, 1);
  }
  return std::nullopt;
}

TimeUnit TimeUnit::named(std::string_view name) {
  if (const std::optional<TimeUnit> unit = find(name)) {
    return *unit;
  }
  throw InputError(fmt::format(
      "'{:.60}' is not a unit of time; write nanoseconds, microseconds, milliseconds or seconds",
      name));
}

}  // namespace portune::store
