#include "analysis/shapes/portfolio.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "analysis/cover.hpp"

namespace portune::analysis::shapes {
namespace {

constexpr std::size_t most_contenders = 128;
constexpr std::size_t most_reserves = 128;

/// A configuration's valid results on one target.
struct Sightings {
  std::vector<const Attempt*> attempts;
  std::vector<Shape> shapes;
  double fewest_launches = std::numeric_limits<double>::infinity();
};

std::vector<Sightings> sightings_on(const DataSet& data, std::size_t target) {
  std::vector<Sightings> all(data.configurations.size());
  for (const ShapeCase& one : data.cases) {
    for (const Attempt& attempt : one.attempts) {
      if (one.target == target && attempt.status == Status::ok) {
        Sightings& own = all[attempt.configuration];
        own.attempts.push_back(&attempt);
        own.shapes.push_back(one.shape);
        own.fewest_launches = std::min(own.fewest_launches, attempt.launches);
      }
    }
  }
  return all;
}

/// The counters are those of the largest launch, which may be a helper's at some sizes. So two
/// values say nothing.
bool needs_grow(const Sightings& sightings) {
  return std::ranges::any_of(std::array{&Needs::group_items, &Needs::local_bytes}, [&](auto need) {
    std::set<double> values;
    for (const Attempt* attempt : sightings.attempts) {
      values.insert(attempt->needs.*need);
    }
    return values.size() > 2;
  });
}

bool contains_shape(std::span<const std::int64_t> outer, std::span<const std::int64_t> inner) {
  return std::ranges::equal(outer, inner, std::greater_equal());
}

/// Whether a larger value of the size never went with a smaller need, nor an equal with another.
bool explains_needs(std::size_t size, const Sightings& sightings) {
  std::vector<std::tuple<std::int64_t, double, double>> seen;
  seen.reserve(sightings.shapes.size());
  for (std::size_t i = 0; i < sightings.shapes.size(); ++i) {
    const Needs& needs = sightings.attempts[i]->needs;
    seen.emplace_back(sightings.shapes[i][size], needs.group_items, needs.local_bytes);
  }
  std::ranges::sort(seen);
  return std::ranges::adjacent_find(seen, [](const auto& one, const auto& next) {
           return get<0>(one) == get<0>(next)
                      ? one != next
                      : get<1>(one) > get<1>(next) || get<2>(one) > get<2>(next);
         }) == seen.end();
}

/// If some size alone explains all the needs: those that do not.
std::vector<std::size_t> sizes_beside_needs(std::span<const Sightings> all, std::size_t sizes) {
  std::vector<std::size_t> beside;
  for (std::size_t size = 0; size < sizes; ++size) {
    if (!std::ranges::all_of(all,
                             [&](const Sightings& one) { return explains_needs(size, one); })) {
      beside.push_back(size);
    }
  }
  return beside.size() < sizes ? beside : std::vector<std::size_t>();
}

std::vector<Shape> outermost(std::vector<Shape> shapes, std::span<const std::size_t> free_sizes) {
  for (Shape& shape : shapes) {
    for (const std::size_t size : free_sizes) {
      shape[size] = std::numeric_limits<std::int64_t>::max();
    }
  }
  std::vector<Shape> kept = shapes;
  std::erase_if(kept, [&](const Shape& shape) {
    return std::ranges::any_of(
        shapes, [&](const Shape& other) { return other != shape && contains_shape(other, shape); });
  });
  return kept;
}

Values build_values(const Values& configuration, std::span<const Parameter> parameters) {
  Values values;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].binding == Binding::build) {
      values.push_back(configuration[i]);
    }
  }
  return values;
}

/// Of the result that leaves a compute unit least room, which is the heaviest kernel's.
Needs main_needs(const Sightings& sightings) {
  return std::ranges::min(sightings.attempts, {},
                          [](const Attempt* attempt) {
                            return std::pair(attempt->launches, attempt->needs.resident_groups);
                          })
      ->needs;
}

}  // namespace

bool Candidate::is_proven_at(std::span<const std::int64_t> shape) const {
  return proven.empty() || std::ranges::any_of(proven, [&](const Shape& outer) {
           return contains_shape(outer, shape);
         });
}

std::vector<Candidate> candidates_on(const DataSet& data, std::size_t target) {
  const std::vector<Sightings> sightings = sightings_on(data, target);
  const bool grows = std::ranges::any_of(sightings, needs_grow);
  const std::vector<std::size_t> free_sizes = sizes_beside_needs(sightings, data.size_names.size());
  // Where a launch-time parameter adds a helper kernel, the same build without it shows the main.
  std::map<Values, const Sightings*> single_launches;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    if (sightings[i].fewest_launches == 1) {
      single_launches.emplace(build_values(data.configurations[i], data.space.parameters),
                              &sightings[i]);
    }
  }
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    const Sightings& own = sightings[i];
    Candidate& candidate = candidates.emplace_back(Candidate{data.configurations[i]});
    if (own.attempts.empty()) {
      continue;
    }
    const auto plain =
        single_launches.find(build_values(candidate.configuration, data.space.parameters));
    candidate.needs = main_needs(
        own.fewest_launches > 1 && plain != single_launches.end() ? *plain->second : own);
    candidate.most_group_items = candidate.needs.group_items;
    for (const Attempt* attempt : own.attempts) {
      candidate.most_group_items = std::max(candidate.most_group_items, attempt->needs.group_items);
      candidate.most_local_bytes = std::max(candidate.most_local_bytes, attempt->needs.local_bytes);
    }
    if (grows) {
      candidate.proven = outermost(own.shapes, free_sizes);
    }
  }
  return candidates;
}

Portfolio choose_portfolio(const DataSet& data, std::size_t target,
                           std::span<const Candidate> candidates) {
  std::vector<std::vector<Coverage>> options(candidates.size());
  std::vector<bool> unfit = data.barred;
  for (std::size_t number = 0; number < data.cases.size(); ++number) {
    const ShapeCase& one = data.cases[number];
    for (const Attempt& attempt :
         one.target == target ? one.attempts : std::span<const Attempt>()) {
      const Candidate& candidate = candidates[attempt.configuration];
      if (attempt.status == Status::ok) {
        options[attempt.configuration].push_back({number, one.merit(attempt)});
      } else if (candidate.is_proven_at(one.shape)) {
        unfit[attempt.configuration] = true;
      }
    }
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    options[i].resize(unfit[i] ? 0 : options[i].size());
  }
  Portfolio portfolio;
  const std::vector<double> weights(data.cases.size(), 1);
  for (const std::size_t chosen : cover(options, weights, most_contenders + most_reserves, 0)) {
    (portfolio.contenders.size() < most_contenders ? portfolio.contenders : portfolio.reserves)
        .push_back(candidates[chosen]);
  }
  return portfolio;
}

}  // namespace portune::analysis::shapes
