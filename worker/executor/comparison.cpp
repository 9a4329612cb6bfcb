#include "worker/executor/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/counters/checksums.hpp"
#include "core/support/statistics.hpp"
#include "portune/random.hpp"
#include "portune/workload.hpp"

namespace portune::worker {
namespace {

/// Wide enough for a reordered sum of thousands of terms and for fast maths functions.
double default_relative(ElementType type) {
  switch (type) {
    case ElementType::float16:
      return 1e-2;
    case ElementType::float32:
      return 1e-4;
    case ElementType::float64:
      return 1e-10;
    default:
      return 0;
  }
}

/// A total hides a lost term far better than an element hides an error, so it gets less room.
constexpr double sum_tightening = 0.1;

std::size_t sampling_stride(std::size_t count) {
  constexpr std::size_t most_samples = 10'000;
  // An odd stride does not stay in one column of a matrix whose width is a power of two.
  return (count / most_samples) | 1U;
}

double median_margin(std::span<const float> margins) {
  std::vector<double> sample;
  for (std::size_t i = 0; i < margins.size(); i += sampling_stride(margins.size())) {
    sample.push_back(margins[i]);
  }
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, middle);
  return *middle;
}

/// The median magnitude among a sample of the values that are finite and not zero.
double typical_magnitude(const Elements& values) {
  std::vector<double> magnitudes;
  for (std::size_t i = 0; i < values.size(); i += sampling_stride(values.size())) {
    if (const double magnitude = std::abs(values.as<double>(i)); std::isnormal(magnitude)) {
      magnitudes.push_back(magnitude);
    }
  }
  if (magnitudes.empty()) {
    return 0;
  }
  // A marker such as FLT_MAX may fill most of an output, and must not set the scale for the rest.
  const double of_all = median(magnitudes);
  std::ranges::sort(magnitudes);
  magnitudes.erase(std::ranges::unique(magnitudes).begin(), magnitudes.end());
  return std::min(of_all, magnitudes[(magnitudes.size() - 1) / 2]);
}

/// The terms' magnitudes, added up.
double total_magnitude(const Elements& values) {
  double total = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = values.as<double>(i);
    total += std::isfinite(value) ? std::abs(value) : 0;
  }
  return total;
}

/// `long double` holds every 64-bit integer.
long double total_of(const Elements& values) {
  long double total = 0;
  for (std::size_t i = 0; i < values.size() && !std::isnan(total); ++i) {
    total += values.as<long double>(i);
  }
  return total;
}

template <class Real>
bool within(Real actual, Real expected, const Agreement::Slack& slack) {
  if (!std::isfinite(actual) || !std::isfinite(expected)) {
    return actual == expected || (std::isnan(actual) && std::isnan(expected));
  }
  return std::abs(actual - expected) <= slack.absolute + slack.relative * std::abs(expected);
}

std::string allowance(double expected, const Agreement::Slack& slack, double margin = 0) {
  const double allowed = std::max(slack.absolute + slack.relative * std::abs(expected), margin);
  return allowed > 0 && std::isfinite(allowed) ? fmt::format(" within {:.3g}", allowed) : "";
}

std::optional<std::string> compare_elements(const OutputUnderTest& output, bool in_place) {
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    if (!output.agrees_at(i) && wrong++ == 0) {
      first = i;
    }
  }
  if (wrong == 0) {
    return std::nullopt;
  }
  const bool unwritten = in_place && output.buffer.access == Access::write_only &&
                         output.actual.bits(first) == output.initial.bits(first);
  return fmt::format(
      "{}{}[{}] {}, expected {}{} ({} of {} elements differ)", in_place ? "" : "sorted ",
      output.buffer.name, output.first + first,
      unwritten ? "was never written" : "is " + output.actual.text(first),
      output.expected.text(first),
      allowance(output.expected.as<double>(first), output.slack, output.margin_at(first)), wrong,
      output.actual.size());
}

Bytes sorted(const Elements& values) {
  Bytes bytes(values.bytes().begin(), values.bytes().end());
  with_element_type(values.type(), [&](auto zero) {
    using T = decltype(zero);
    const std::span<T> items = HostBuffer(bytes).as<T>();
    const auto is_number = [](T item) { return !std::isnan(static_cast<double>(item)); };
    std::sort(items.begin(), std::partition(items.begin(), items.end(), is_number));
  });
  return bytes;
}

/// Uniform from -1 to 1, by the low 32 bits.
double weight_from(std::uint64_t bits) { return static_cast<std::int32_t>(bits) * 0x1p-31; }

std::optional<std::string> compare_sorted(OutputUnderTest output) {
  const Bytes actual = sorted(output.actual);
  const Bytes expected = sorted(output.expected);
  output.actual = {output.buffer.type, actual};
  output.expected = {output.buffer.type, expected};
  return compare_elements(output, false);
}

std::optional<std::string> compare_sums(const OutputUnderTest& output) {
  const long double actual = total_of(output.actual);
  const long double expected = total_of(output.expected);
  // A reference that is only a total does not show how large the terms are.
  Agreement::Slack slack = output.slack;
  slack.absolute = std::max(slack.absolute, slack_for(output.buffer.check, output.actual).absolute);
  if (within(actual, expected, slack)) {
    return std::nullopt;
  }
  return fmt::format("the sum of {} is {}, expected {}{}", output.buffer.name,
                     static_cast<double>(actual), static_cast<double>(expected),
                     allowance(static_cast<double>(expected), slack));
}

std::optional<std::string> compare_total_difference(const OutputUnderTest& output) {
  double total = 0;
  for (std::size_t i = 0; i < output.actual.size(); ++i) {
    if (!agree_at(output.actual, output.expected, i, {output.buffer.type})) {
      total += static_cast<double>(
          std::abs(output.actual.as<long double>(i) - output.expected.as<long double>(i)));
    }
  }
  const double allowed =
      output.slack.absolute + output.slack.relative * total_magnitude(output.expected);
  if (total <= allowed) {
    return std::nullopt;
  }
  return fmt::format("the differences in {} add up to {:.6g}, and {:.6g} is allowed",
                     output.buffer.name, total, allowed);
}

}  // namespace

Agreement::Slack slack_for(const Check& check, const Elements& expected,
                           std::span<const float> margins) {
  const ElementType type = expected.type();
  if (!margins.empty()) {
    return {type, std::min(median_margin(margins), slack_for({}, expected).absolute), 0};
  }
  const auto [absolute, relative] = check.tolerance;
  if (absolute || relative) {
    return {type, absolute.value_or(0), relative.value_or(0)};
  }
  // Where terms cancel, the rounding error follows the size of the terms, not of the result.
  const double suitable = default_relative(type);
  if (check.comparison == Comparison::sum) {
    return {type, suitable * sum_tightening * total_magnitude(expected), 0};
  }
  return {type, suitable * typical_magnitude(expected), suitable};
}

std::optional<std::string> note_on_margins(const Buffer& buffer, const Elements& expected,
                                           std::span<const float> margins) {
  if (margins.empty()) {
    return std::nullopt;
  }
  const double typical = typical_magnitude(expected);
  const double wide = typical > 0 ? typical / 10 : std::numeric_limits<float>::epsilon();
  const auto count = std::ranges::count_if(margins, [wide](float margin) { return margin > wide; });
  if (count <= std::ssize(margins) / 10) {
    return std::nullopt;
  }
  return fmt::format(
      "right kernels may differ widely in {} of the {} elements of {}, so a fault there could "
      "pass; use fewer steps or other inputs",
      count, margins.size(), buffer.name);
}

bool agree_at(const Elements& actual, const Elements& expected, std::size_t index,
              const Agreement::Slack& slack) {
  if (actual.bits(index) == expected.bits(index)) {
    return true;
  }
  if (is_integer(slack.type)) {
    return within(actual.as<long double>(index), expected.as<long double>(index), slack);
  }
  return actual.bits(index) != poison_of(slack.type) &&
         within(actual.as<double>(index), expected.as<double>(index), slack);
}

bool OutputUnderTest::agrees_at(std::size_t index) const {
  if (agree_at(actual, expected, index, slack)) {
    return true;
  }
  const double margin = margin_at(index);
  if (std::isinf(margin)) {
    return is_integer(slack.type) || actual.bits(index) != poison_of(slack.type);
  }
  return margin > 0 && agree_at(actual, expected, index, {slack.type, margin});
}

std::optional<std::string> find_mismatch(const OutputUnderTest& output) {
  switch (output.buffer.check.comparison) {
    case Comparison::element_wise:
      return compare_elements(output, true);
    case Comparison::sorted:
      return compare_sorted(output);
    case Comparison::sum:
      return compare_sums(output);
    case Comparison::total_difference:
      return compare_total_difference(output);
    case Comparison::ignore:
      break;
  }
  return std::nullopt;
}

// Each element gets a random weight from -1 to 1, which no rounding error can know. Such weights
// are sub-Gaussian with variance 1/3, so errors within their slack move a sum by over 3.5 times the
// slacks' Euclidean norm with a chance below 1e-7, however they are distributed. A plain sum would
// miss a permutation. Baselines hold these sums, so the weights must never change.
std::vector<Counter> checksums_of(const std::string& name, Comparison comparison,
                                  const Elements& values, const Agreement::Slack& slack) {
  constexpr double deviations = 3.5;
  // For the rounding of the sums themselves.
  constexpr double least_relative = 1e-12;
  const double relative = slack.relative + least_relative;
  const auto counters = [&](double margin, double non_finite, double first, double second) {
    const auto counter = [&](std::string_view prefix, double value) {
      return Counter{std::string(prefix) + name, "", checksum::source, value};
    };
    return std::vector{counter(checksum::margin, margin), counter(checksum::non_finite, non_finite),
                       counter(checksum::sums[0], first), counter(checksum::sums[1], second)};
  };
  const auto margin_of_total = [&] { return slack.absolute + relative * total_magnitude(values); };
  if (comparison == Comparison::sum) {
    // Which terms are not finite, and how many, is each configuration's own affair.
    const long double total = total_of(values);
    const auto rounded = static_cast<double>(total);
    return counters(margin_of_total(), std::isfinite(total) ? 0 : 1, rounded, rounded);
  }

  const Bytes in_order = comparison == Comparison::sorted ? sorted(values) : Bytes();
  const Elements terms = in_order.empty() ? values : Elements(values.type(), in_order);
  double first_sum = 0;
  double second_sum = 0;
  double squared_slack = 0;
  std::uint32_t non_finite = 0;
  terms.for_each([&](auto element, std::size_t i) {
    const auto term = static_cast<double>(element);
    if (std::isfinite(term)) {
      const std::uint64_t bits = random_bits(0, i);
      first_sum += term * weight_from(bits);
      second_sum += term * weight_from(bits >> 32U);
      const double room = slack.absolute + relative * std::abs(term);
      squared_slack += room * room;
    } else {
      const std::uint64_t kind = std::isnan(term) ? 0 : term > 0 ? 1 : 2;
      non_finite += static_cast<std::uint32_t>(random_bits(kind, i));
    }
  });
  const double margin = comparison == Comparison::total_difference
                            ? margin_of_total()
                            : deviations * std::sqrt(squared_slack);
  return counters(margin, non_finite, first_sum, second_sum);
}

}  // namespace portune::worker
