#include "runtime/request.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "core/error.hpp"

namespace portune::runtime {
namespace {

constexpr std::int64_t largest_count = 1'000'000'000'000'000;

struct Rule {
  std::string_view name;
  Option option;
  double least = 0;
  double most = 1e18;
  bool is_whole = false;
};

constexpr double least_ratio = 1e-12;

constexpr std::array job_rules{
    Rule{"work", Option::work, least_ratio},
    Rule{"repeats", Option::repeats, least_ratio},
    Rule{"exchanges", Option::exchanges, 1, largest_count, true},
    Rule{"halo_bytes", Option::halo_bytes},
    Rule{"reduced_bytes", Option::reduced_bytes},
    Rule{"reduce_in_tree", Option::reduce_in_tree, 0, 1, true},
    Rule{"overlap", Option::overlap, 0, 1, true},
    Rule{"slice_bytes", Option::slice_bytes},
    Rule{"whole_bytes", Option::whole_bytes},
    Rule{"upload_slice_bytes", Option::upload_slice_bytes},
    Rule{"upload_whole_bytes", Option::upload_whole_bytes},
    Rule{"download_slice_bytes", Option::download_slice_bytes},
    Rule{"download_whole_bytes", Option::download_whole_bytes},
    Rule{"latency_ms", Option::latency_ms},
    Rule{"bandwidth_gb_s", Option::bandwidth_gb_s, least_ratio, HUGE_VAL},
    Rule{"local_latency_ms", Option::local_latency_ms},
    Rule{"local_bandwidth_gb_s", Option::local_bandwidth_gb_s, least_ratio, HUGE_VAL},
    Rule{"move_ms", Option::move_ms},
};

constexpr std::array rank_rules{
    Rule{"node", Option::node, 0, INT32_MAX, true},
    Rule{"slowdown", Option::slowdown, least_ratio},
    Rule{"tile", Option::tile, 1, largest_count, true},
    Rule{"memory_bytes", Option::memory_bytes, 0, HUGE_VAL},
    Rule{"copy_latency_ms", Option::copy_latency_ms},
    Rule{"sync_ms", Option::sync_ms},
    Rule{"upload_gb_s", Option::upload_gb_s, least_ratio, HUGE_VAL},
    Rule{"download_gb_s", Option::download_gb_s, least_ratio, HUGE_VAL},
};

}  // namespace

void Options::set(std::string_view name, double value) {
  const bool is_job = m_owner == Owner::job;
  std::vector<std::string> known;
  for (const Rule& rule : is_job ? std::span<const Rule>(job_rules) : rank_rules) {
    known.emplace_back(rule.name);
    if (rule.name != name) {
      continue;
    }
    const bool is_in_range = value >= rule.least && value <= rule.most;
    if (!is_in_range || (rule.is_whole && value != std::floor(value))) {
      throw InputError(fmt::format("the option {} must be a {}number from {:g} to {:g}, not {}",
                                   name, rule.is_whole ? "whole " : "", rule.least, rule.most,
                                   value));
    }
    m_values[rule.option] = value;
    return;
  }
  throw InputError(fmt::format("a {} has no option '{}', only {}", is_job ? "job" : "rank", name,
                               fmt::join(known, ", ")));
}

double Options::get(Option option, double fallback) const {
  const auto found = m_values.find(option);
  return found == m_values.end() ? fallback : found->second;
}

std::int64_t checked_count(std::string_view name, std::int64_t value, std::int64_t least) {
  if (value < least || value > largest_count) {
    throw InputError(fmt::format("{} must be from {} to {:g}, not {}", name, least,
                                 static_cast<double>(largest_count), value));
  }
  return value;
}

}  // namespace portune::runtime
