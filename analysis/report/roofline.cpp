#include "analysis/report/roofline.hpp"

#include "analysis/history.hpp"
#include "analysis/report/page/axis.hpp"
#include "core/counters/attributes.hpp"
#include "core/counters/counts.hpp"

namespace portune::analysis::report {
namespace {

Work counted_work(std::span<const Counter> counters) {
  const auto total = [&](Count count) { return value_of(counters, name_of(count)).value_or(0); };
  const double real = total(Count::fp32_operations) + total(Count::fp64_operations) +
                      total(Count::special_functions);
  // Beside real arithmetic, that on integers is mostly for indices.
  return {.bytes = total(Count::compulsory_bytes),
          .operations = real > 0 ? real : total(Count::integer_operations)};
}

}  // namespace

std::optional<Roof> roof_of(std::span<const Counter> attributes) {
  const auto value = [&](std::string_view name) { return value_of(attributes, name).value_or(0); };
  Roof roof{value(attribute::global_bandwidth),
            std::max(value(attribute::fp32_rate), value(attribute::fp32_interleaved_rate))};
  if (const double cache = value(attribute::cache_bandwidth);
      is_drawable(cache) && cache > roof.bandwidth) {
    roof.cache_bandwidth = cache;
  }
  return is_drawable(roof.bandwidth) && is_drawable(roof.peak) ? std::optional(roof) : std::nullopt;
}

std::optional<Attainment> attainment_of(const Run& run, const Standing& standing) {
  if (!standing.winner) {
    return std::nullopt;
  }
  const std::optional<Work>& declared = run.problems()[standing.problem].work;
  const bool is_counted = !declared || declared->operations <= 0 || declared->bytes <= 0;
  const Work work =
      is_counted
          ? counted_work(CumulativeResults(run, standing.problem).at(standing.winner->row).counters)
          : *declared;
  const Attainment attainment{work.operations / work.bytes,
                              work.operations / standing.winner->time_ms / 1e6, is_counted};
  return is_drawable(attainment.intensity) && is_drawable(attainment.rate)
             ? std::optional(attainment)
             : std::nullopt;
}

}  // namespace portune::analysis::report
