#include "core/sizes/size_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/expression/expression.hpp"
#include "core/sizes/size_file.hpp"
#include "core/sizes/size_ranges.hpp"
#include "core/support/text.hpp"

namespace portune {
namespace {

constexpr std::uint64_t usual_draws = 100;
/// A filter or a narrow range may leave so few of the draws.
constexpr std::uint64_t tries_per_draw = 200;

using SizeEntries = std::vector<ListedSize>;

void require_few_sizes(std::size_t count) {
  if (count > most_listed_sizes) {
    throw InputError(fmt::format("--size: past the limit of {} sizes", most_listed_sizes));
  }
}

bool has_assignment(std::string_view text) { return text.find('=') != std::string_view::npos; }

SizeEntries combinations_of(const SizeEntries& earlier, const SizeEntries& later) {
  require_few_sizes(earlier.size() * later.size());
  SizeEntries all;
  for (const ListedSize& first : earlier) {
    for (const ListedSize& second : later) {
      ListedSize& both = all.emplace_back(first);
      both.requests.insert(both.requests.end(), second.requests.begin(), second.requests.end());
      both.place = second.place.empty() ? first.place : second.place;
    }
  }
  return all;
}

/// "m=64,128,n=32" is m=64 and m=128, each with n=32.
SizeEntries assignment_entries(std::string_view text) {
  std::vector<SizeEntries> by_name;
  std::string name;
  for (const std::string_view piece : split(text, ',')) {
    if (has_assignment(piece) || by_name.empty()) {
      name = piece.substr(0, piece.find('=') + 1);
      by_name.push_back({{.requests = {std::string(piece)}}});
    } else {
      by_name.back().push_back({.requests = {name + std::string(piece)}});
    }
  }
  SizeEntries all(1);
  for (const SizeEntries& values : by_name) {
    all = combinations_of(all, values);
  }
  return all;
}

SizeEntries entries_in_argument(std::string_view argument) {
  SizeEntries all;
  for (const std::string_view part : split(argument, ';')) {
    if (has_assignment(part)) {
      std::ranges::move(assignment_entries(part), std::back_inserter(all));
    } else {
      for (const std::string_view entry : split(part, ',')) {
        if (entry.empty() && entry != argument) {
          throw InputError(fmt::format("--size {}: an entry is empty", argument));
        }
        all.push_back({.requests = {std::string(entry)}});
      }
    }
    require_few_sizes(all.size());
  }
  return all;
}

bool passes_filter(const ListedSize& size, const std::optional<std::string>& filter) {
  if (!filter) {
    return true;
  }
  Scope scope;
  for (const std::string& request : size.requests) {
    for (const std::string_view assignment : split(request, ',')) {
      const std::vector<std::string_view> sides = split(assignment, '=');
      if (const auto value = parse_number<std::int64_t>(sides.back()); value && sides.size() == 2) {
        scope.constants[std::string(sides.front())] = *value;
      }
    }
  }
  try {
    return Expression(fmt::format("not ({})", Expression(*filter, scope).text()), scope)
               .evaluate() == Value(false);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("--where knows the sizes that --size names, as in n=1..99: {}", error.what()));
  }
}

void add_draws(const SizeEntries& ranges, const SizeListOptions& options, SizeEntries& all) {
  const std::uint64_t wanted = options.draws.value_or(usual_draws);
  require_few_sizes(wanted);
  require_few_sizes(all.size() + wanted);
  std::set<std::vector<std::string>> seen;
  for (std::uint64_t draw = 0; seen.size() < wanted && draw < wanted * tries_per_draw; ++draw) {
    ListedSize size = ranges[draw % ranges.size()];
    size.requests = draw_sizes(size.requests, options.seed, draw);
    size.is_drawn = true;
    if (passes_filter(size, options.filter) && seen.insert(size.requests).second) {
      all.push_back(std::move(size));
    }
  }
}

}  // namespace

bool is_size_list(std::span<const std::string> arguments) {
  return std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument.starts_with('@') || has_size_range(argument) ||
           entries_in_argument(argument).size() > 1;
  });
}

std::vector<ListedSize> list_sizes(std::span<const std::string> arguments,
                                   const SizeListOptions& options) {
  SizeEntries entries(1);
  for (const std::string& argument : arguments) {
    entries = combinations_of(entries, argument.starts_with('@') ? sizes_in_file(argument.substr(1))
                                                                 : entries_in_argument(argument));
  }
  SizeEntries all;
  SizeEntries ranges;
  for (ListedSize& entry : entries) {
    if (std::ranges::any_of(entry.requests, has_size_range)) {
      ranges.push_back(std::move(entry));
    } else if (passes_filter(entry, options.filter)) {
      all.push_back(std::move(entry));
    }
  }
  if (!ranges.empty()) {
    add_draws(ranges, options, all);
  } else if (options.draws) {
    throw InputError("--draw needs a range to draw from, as in --size n=16..4096");
  }
  if (all.empty()) {
    throw InputError("no size is left to use, after --draw and --where");
  }
  return all;
}

}  // namespace portune
